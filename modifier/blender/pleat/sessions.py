"""The session of each scene of the open file."""

from pathlib import Path

import bpy
from bpy.types import Scene

from . import stack
from .notices import Notice
from .running import folders
from .running.journal import Journal, copy_cache
from .running.simulation import Simulation
from .session import Session

# By the name of the scene's cache, which survives undo and renaming.
_sessions: dict[str, Session] = {}
# An object in several scenes has one proxy. By the entry's serial, the session that last took it.
_holders: dict[int, Session] = {}


def find(scene: Scene) -> Session | None:
    return _sessions.get(scene.pleat.cache_name)


def get(scene: Scene) -> Session:
    """It may name the scene's cache, so it is not for panels."""
    folders.name_cache(scene)
    folder = folders.cache_folder(scene)
    session = find(scene)
    if session is None:
        session = _sessions[scene.pleat.cache_name] = Session(folder)
    elif session.simulation.folder != folder:
        _open_folder(session, folder)
    if has_lost_proxies(scene):
        session.forget()
    _holders.update((entry.serial, session) for entry in stack.in_scene(scene))
    return session


def has_lost_proxies(scene: Scene) -> bool:
    """Whether another scene has shown one of this scene's objects since it did."""
    session = find(scene)
    return any(_holders.get(entry.serial, session) is not session
               for entry in stack.in_scene(scene))


def _open_folder(session: Session, folder: Path) -> None:
    session.simulation.close()
    session.simulation = Simulation(folder)
    session.retry()


def forget() -> None:
    for session in _sessions.values():
        session.forget()


def open_all() -> None:
    """Before saving, so that a scene that has not been looked at keeps its cache too."""
    for scene in bpy.data.scenes:
        if scene.pleat.cache_name:
            get(scene)


def _may_be_another_files(folder: Path, scene: Scene) -> bool:
    """Files of one name can meet in a chosen folder. Beside the file, it was the replaced one's."""
    serials = (each.serial for each in stack.in_scene(scene))
    return bool(scene.pleat.cache_folder) and Journal(folder).is_unusable_bake(serials)


def follow_file() -> None:
    """After saving. Each cache is unlocked, and copied if the file has a new place."""
    for scene in bpy.data.scenes:
        if session := find(scene):
            session.simulation.close()
            origin, target = session.simulation.folder, folders.cache_folder(scene)
            if origin != target:
                try:
                    if not _may_be_another_files(target, scene):
                        copy_cache(origin, target)
                    _open_folder(session, target)
                except OSError as error:
                    _open_folder(session, target)
                    session.error = Notice(f"The cache could not be saved: {error}", is_error=True)


def close_all() -> None:
    for session in _sessions.values():
        session.simulation.close()
    _sessions.clear()
    _holders.clear()
