"""What a frame holds. All of it is copied out of the library, so it may be kept and pickled."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from .library import BadInputError, Doubles, Ints, Json, Pleat
from .mesh import Floats, Indices, Mesh, copy_surface
from .notices import PleatWarning

Extra = Literal["islands", "input_positions", "input_velocities"]

EXTRAS: dict[Extra, tuple[Doubles | Ints, int]] = {
    "islands": (Ints.ISLANDS, 1),
    "input_positions": (Doubles.INPUT_POSITIONS, 3),
    "input_velocities": (Doubles.INPUT_VELOCITIES, 3),
}


@dataclass(eq=False, repr=False, kw_only=True)
class Shape(Mesh):
    """A cloth or a solid in one frame, in the world. Remeshing changes the number of its nodes.

    velocities        (n, 3)

    These take time to find, so they are None unless they are named in `extras`:

    islands           (n,) each node's piece, from 0
    input_positions   Where each node of the input is now: the result on a mesh that never changes
    input_velocities  Likewise
    """

    velocities: Floats
    islands: Indices | None = None
    input_positions: Floats | None = None
    input_velocities: Floats | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """Frame 0 is the start. `time` is in seconds, and `report` is the frame's row of the report."""

    number: int
    time: float
    cloths: list[Shape]
    solids: list[Shape]
    report: Json
    warnings: list[PleatWarning]

    def __repr__(self) -> str:
        return f"<Frame {self.number}: cloths {self.cloths}, solids {self.solids}>"


def check_extras(extras: Collection[Extra]) -> tuple[Extra, ...]:
    if not set(extras) <= set(EXTRAS):
        raise BadInputError(f"extras: must be a list of any of {list(EXTRAS)}, not {extras!r}")
    return tuple(extras)


def _copy_shape(pleat: Pleat, kind: str, index: int, extras: Collection[Extra]) -> Shape:
    item = f"{kind}.{index}"
    fields = copy_surface(pleat, item) | {name: pleat.get(item, *EXTRAS[name]) for name in extras}
    if kind == "solids":
        fields["tetrahedra"] = pleat.get(item, Ints.TETRAHEDRON_NODES, 4)
    return Shape(velocities=pleat.get(item, Doubles.VELOCITIES, 3), **fields)


def copy_frame(pleat: Pleat, scene: Json, extras: Collection[Extra],
               warnings: list[PleatWarning]) -> Frame:
    row = pleat.query("frame")
    cloths, solids = ([_copy_shape(pleat, kind, index, extras)
                       for index in range(len(scene.get(kind, ())))]
                      for kind in ("cloths", "solids"))
    return Frame(row["frame"], row["frame"] / scene["fps"], cloths, solids, row, warnings)
