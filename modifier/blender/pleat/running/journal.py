"""What the add-on keeps in a cache folder, beside the library's own files."""

import json
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import BadZipFile

from ..geometry.surface import Surface
from ..library import Json
from ..reading.scene_state import SceneState
from .origin import Origin

VERSION = 1
# A line of JSON for the run, then one for each frame.
LOG_FILE = "blender.jsonl"
BAKED_FILE = "blender.baked"
CACHE_FILES = ("blender.*", "scene.pleat", "state_*.pleat", "report.*")


@dataclass(frozen=True)
class Header:
    version: int = VERSION
    plan: str = ""
    vertex_counts: dict[str, int] = field(default_factory=dict)  # by the library's path
    serials: dict[str, int] = field(default_factory=dict)  # of the bodies, likewise
    topologies: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Row:
    frame: int
    digest: str  # of the SceneState that it was made from
    placements: dict[str, list[list[float]]]
    warnings: list[Json]


def _cache_files(folder: Path) -> list[Path]:
    return [path for pattern in CACHE_FILES for path in folder.glob(pattern)]


def remove_cache(folder: Path) -> None:
    """Leaves any file that is not ours."""
    for path in _cache_files(folder):
        path.unlink()


def copy_cache(origin: Path, target: Path) -> None:
    files = _cache_files(origin)
    if target.exists() and origin.exists() and target.samefile(origin):
        return
    remove_cache(target)
    if files:
        target.mkdir(parents=True, exist_ok=True)
    # Not their modes: Windows cannot remove a copy that is read-only.
    for path in files:
        shutil.copyfile(path, target / path.name)


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.header = Header()
        self.rows: list[Row] = []
        self.origin = Origin(folder)
        self._surfaces: dict[str, Surface] = {}
        try:
            self._read()
        except (OSError, ValueError, TypeError):
            pass  # The frames from the damage on are simulated again, unless it is a whole bake.

    def _read(self) -> None:
        first, *lines = (self.folder / LOG_FILE).read_text("utf-8").splitlines()
        self.header = Header(**json.loads(first))
        for line in lines if self.header.version == VERSION else ():
            row = Row(**json.loads(line))
            if row.frame == len(self.rows):
                self.rows.append(row)

    @property
    def last_frame(self) -> int:
        return len(self.rows) - 1

    @property
    def is_baked(self) -> bool:
        return os.path.exists(self.folder / BAKED_FILE)

    def is_unusable_bake(self, serials: Iterable[int]) -> bool:
        """Whether it is a bake with nothing to show for any of these entries."""
        return self.is_baked and not any(map(self.path_of, serials))

    def set_baked(self) -> None:
        (self.folder / BAKED_FILE).touch()

    def path_of(self, serial: int) -> str | None:
        paths = (path for path, each in self.header.serials.items() if each == serial)
        return next(paths, None) if self.rows else None

    def _surface_file(self, path: str) -> Path:
        return self.folder / f"blender.{self.header.serials[path]:d}.npz"

    def surface(self, path: str) -> Surface:
        """A body's input as it was at the start, for when it is no longer there to read."""
        if path not in self._surfaces:
            try:
                self._surfaces[path] = Surface.load(self._surface_file(path))
            except (ValueError, EOFError, BadZipFile) as error:
                raise OSError(f"{self._surface_file(path)} is damaged; free the cache") from error
        return self._surfaces[path]

    def begin(self, state: SceneState) -> None:
        bodies = state.bodies.items()
        self.header = Header(VERSION, state.plan, state.vertex_counts,
                             {path: item.serial or 0 for path, item in bodies},
                             {path: item.shape.surface.topology.digest for path, item in bodies})
        self._surfaces = {path: item.shape.surface for path, item in bodies}
        for path, surface in self._surfaces.items():
            surface.save(self._surface_file(path))
        self.origin.begin(state)
        self.cut(-1)

    def discard(self) -> None:
        (self.folder / LOG_FILE).unlink(missing_ok=True)

    def cut(self, last_frame: int) -> None:
        del self.rows[last_frame + 1:]
        lines = (json.dumps(vars(each)) + "\n" for each in (self.header, *self.rows))
        # A bake is lost with its log, so that is never half written.
        draft = self.folder / f"{LOG_FILE}.new"
        draft.write_bytes("".join(lines).encode())
        draft.replace(self.folder / LOG_FILE)

    def append(self, state: SceneState, warnings: list[Json]) -> None:
        placements = {path: item.placement.tolist() for path, item in state.bodies.items()}
        row = Row(len(self.rows), state.digest, placements, warnings)
        with (self.folder / LOG_FILE).open("ab") as log:
            log.write(json.dumps(vars(row)).encode() + b"\n")
        self.rows.append(row)
