"""One scene's run and its cache. Frames count from 0, at the start."""

from pathlib import Path

from ..digest import is_close
from ..library import Pleat, PleatError
from ..reading.scene_state import SceneState
from .journal import Journal, remove_cache

# The library's limit. A run goes on for as long as it is played.
MOST_FRAMES = 1_000_000


class Simulation:
    def __init__(self, folder: Path) -> None:
        self.journal = Journal(folder)
        self._pleat: Pleat | None = None
        self._is_writing = False
        self._frame: int | None = None  # the one that the library is at
        self._fed: SceneState | None = None  # the one that it was last given
        self._same_plan = ""  # today's digest of a plan that the first release stored
        self._alike: set[tuple[int, str]] = set()  # frames, and digests that were found to fit them

    @property
    def folder(self) -> Path:
        return self.journal.folder

    @property
    def last_frame(self) -> int:
        return self.journal.last_frame

    def close(self) -> None:
        """Unlocks the folder. It is opened again when it is needed."""
        if self._pleat:
            self._pleat.close()
        self._pleat, self._is_writing, self._frame, self._fed = None, False, None, None

    def free(self) -> None:
        self.close()
        remove_cache(self.folder)
        self.journal = Journal(self.folder)

    def has_plan(self, state: SceneState) -> bool:
        stored = self.journal.header.plan
        if state.plan != stored and not self.journal.origin.is_this_blender:
            if state.plan_with(state.whole_actions) == stored:
                self._same_plan = state.plan
            return state.plan == self._same_plan
        return state.plan == stored

    def is_made_from(self, state: SceneState, frame: int) -> bool:
        if state.digest == self.journal.rows[frame].digest or (frame, state.digest) in self._alike:
            return True
        if self.journal.origin.is_this_blender or not self.has_plan(state):
            return False
        if is_alike := self._is_alike(state, frame):
            self._alike.add((frame, state.digest))
        return is_alike

    def _is_alike(self, state: SceneState, frame: int) -> bool:
        journal = self.journal
        return all(is_close(item.placement, journal.rows[frame].placements[path])
                   and item.shape.surface.is_like(journal.surface(path))
                   for path, item in state.bodies.items()) and journal.origin.agrees(
                       self.at(frame), state, frame, journal.rows[0].placements)

    def _open(self, start: SceneState | None, **options: object) -> Pleat:
        """Without a `start`, the scene is the one in the folder."""
        self.close()
        pleat = Pleat()
        try:
            if start:
                _give_scene(pleat, start)
            elif not options.get("read_only"):
                pleat.load(self.folder)
            pleat.start(directory=str(self.folder), **options)
        except PleatError:
            pleat.close()
            raise
        self._pleat, self._is_writing = pleat, not options.get("read_only")
        return pleat

    def restart(self, state: SceneState, **options: object) -> None:
        self.close()
        self.journal.rows.clear()
        self._alike.clear()
        self.folder.mkdir(parents=True, exist_ok=True)
        pleat = self._open(state, overwrite=True, **options)
        self.journal.begin(state)
        self.journal.append(state, pleat.query("warnings"))
        self._frame, self._fed = 0, state

    def resume(self, **options: object) -> None:
        """Gets ready to go on. The last frame falls back to the one before any that is damaged."""
        if not self._is_writing:
            pleat = self._open(None, resume=True, **options)
            self.journal.cut(min(self.last_frame, pleat.query("progress")["cached"]))
            self.journal.origin.go_on()

    def advance(self, state: SceneState) -> None:
        """Makes the frame after the last. It follows a restart or a resume."""
        state.check_fits(self.journal.header.vertex_counts)
        pleat = self.at(self.last_frame)
        _give_changes(pleat, state, self._fed)
        # After a kill the library may have a frame more than the journal, and takes no input then.
        is_new = pleat.query("progress")["cached"] == self.last_frame
        self._frame, self._fed = None, state if is_new else None
        pleat.advance()
        self.journal.append(state, pleat.query("warnings"))
        self._frame = self.last_frame

    def at(self, frame: int) -> Pleat:
        """The library, at a frame of the cache. Reading alone leaves the folder unlocked."""
        pleat = self._pleat or self._open(None, read_only=True)
        if frame != self._frame:
            self._frame = None
            pleat.seek(frame)
            self._frame = frame
        return pleat


def _give_scene(pleat: Pleat, state: SceneState) -> None:
    pleat.set("", state.scene_keys() | {"frames": MOST_FRAMES})
    for path, item in state.items.items():
        # Drivers, constraints and scripts can move anything.
        pleat.set(f"{path}.animated", True)
        pleat.set_arrays(path, item.arrays())


def _give_changes(pleat: Pleat, state: SceneState, before: SceneState | None) -> None:
    pleat.set("gravity", state.gravity)
    for path, item in state.items.items():
        if before and before.items[path].digest == item.digest:
            continue
        pleat.set_arrays(path, item.changing_arrays())
        if item.wind is not None:
            pleat.set(f"{path}.wind", item.wind)
