"""Writes a scene for the command line, which gives the same frames as Blender does."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from .library import Array, Arrays, Doubles, Ints, Json
from .moment import Moment

WEIGHT_KEYS = {Doubles.PIN_WEIGHTS: "pin_weights", Doubles.DETAIL_WEIGHTS: "detail"}


def _obj_lines(arrays: Arrays, positions: Array) -> Iterator[str]:
    """Every digit is written, since cloth makes much of a small difference."""
    yield from ("v {!r} {!r} {!r}\n".format(*point) for point in positions.tolist())
    corners = [str(node + 1) for node in arrays[Ints.CORNER_NODES].tolist()]
    if Doubles.UVS in arrays:
        yield from ("vt {!r} {!r}\n".format(*pair) for pair in arrays[Doubles.UVS].tolist())
        uvs = arrays[Ints.CORNER_UVS].tolist()
        corners = [f"{node}/{uv + 1}" for node, uv in zip(corners, uvs)]
    ends = np.cumsum(arrays[Ints.POLYGON_SIZES]).tolist()
    yield from (f"f {' '.join(corners[start:end])}\n" for start, end in zip([0, *ends], ends))
    yield from (f"l {a + 1} {b + 1}\n" for a, b in arrays.get(Ints.THREAD_NODES, ()))


def _once_or_each(values: list[Any]) -> Any:
    return values[0] if all(value == values[0] for value in values) else values


class _Track:
    """One item through the frames. Its mesh is written again only once it has moved."""

    def __init__(self, path: str, start: Moment, folder: Path) -> None:
        self.path = path
        self.arrays = start.items[path].arrays()
        self.folder = folder
        self.stem = path.replace("s.", "_")
        self.written = 0
        self.has_moved = False
        self.values: dict[str, list[Any]] = {}

    def _write(self, frame: int, positions: Array) -> None:
        with (self.folder / f"{self.stem}_{frame:04d}.obj").open("w") as file:
            file.writelines(_obj_lines(self.arrays, positions))
        self.written = frame + 1

    def add(self, frame: int, moment: Moment) -> None:
        item, first = moment.items[self.path], self.arrays[Doubles.POSITIONS]
        positions = item.changing_arrays().get(Doubles.POSITIONS, first)
        self.has_moved |= not np.array_equal(positions, first)
        if self.has_moved or frame == 0:
            for still in range(self.written, frame):
                self._write(still, first)
            self._write(frame, positions)
        for array, key in WEIGHT_KEYS.items():
            if array in item.weights:
                self.values.setdefault(key, []).append(item.weights[array].tolist())
        if item.wind is not None:
            self.values.setdefault("wind", []).append(item.wind)

    def keys(self) -> Json:
        keys = {key: _once_or_each(values) for key, values in self.values.items()}
        if Ints.KEPT_EDGES in self.arrays:
            keys["kept_edges"] = self.arrays[Ints.KEPT_EDGES].tolist()
        if self.has_moved:
            folder = self.folder.name.replace("%", "%%")
            return {"sequence": f"{folder}/{self.stem}_%04d.obj", **keys}
        return {"mesh": f"{self.folder.name}/{self.stem}_0000.obj", **keys}


def _lay_out(value: object, indent: str = "") -> str:
    """JSON with a key on each line, but a list of numbers on one."""
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}: {_lay_out(part, inner)}"
                 for key, part in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[" + ", ".join(_lay_out(each, indent) for each in value) + "]"
    return json.dumps(value, ensure_ascii=False)


def write_scene(file: Path, start: Moment, later: Iterable[Moment]) -> None:
    """The meshes go into a folder beside the file, which is written last."""
    scene = start.scene_keys()
    folder = file.with_name(f"{file.stem}_meshes")
    folder.mkdir(parents=True, exist_ok=True)
    tracks = [_Track(path, start, folder) for path in start.items]
    gravities = []
    for frame, moment in enumerate(chain([start], later)):
        moment.check_fits(start.vertex_counts)
        gravities.append(moment.gravity)
        for track in tracks:
            track.add(frame, moment)
    for track in tracks:
        kind, index = track.path.split(".")
        scene[kind][int(index)] = scene[kind][int(index)] | track.keys()
    scene |= {"frames": len(gravities) - 1, "gravity": _once_or_each(gravities)}
    file.write_text(_lay_out(scene) + "\n", "utf-8")
