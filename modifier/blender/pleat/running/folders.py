"""Where each scene's cache is."""

import contextlib
import filecmp
import os
import shutil
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

import bpy
from bpy.types import Scene

# In NAME_pleat within a chosen folder: the path of the file whose caches those are.
OWNER_FILE = "owner"
# No folder can have these names on Windows.
DEVICE_NAMES = {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt")
                                              for n in range(10))}


@cache
def scratch() -> Path:
    """For an unsaved file. Blender removes the folder above it when it quits."""
    return Path(tempfile.mkdtemp(prefix="pleat_", dir=bpy.app.tempdir or None))


def remove_scratch() -> None:
    if scratch.cache_info().currsize:
        shutil.rmtree(scratch(), ignore_errors=True)
        scratch.cache_clear()


def name_cache(scene: Scene) -> None:
    """The name outlives a renaming of the scene. A copy of a scene gets another."""
    scenes = list(bpy.data.scenes)
    name = scene.pleat.cache_name
    if not name or name in {each.pleat.cache_name for each in scenes[:scenes.index(scene)]}:
        # To Windows and macOS, names that differ only in case are one folder.
        taken = {each.pleat.cache_name.lower() for each in scenes} | DEVICE_NAMES
        names = (bpy.path.clean_name(scene.name) + (f"_{n}" if n else "") for n in count())
        scene.pleat.cache_name = next(each for each in names if each.lower() not in taken)


def _claim(folder: Path, file: Path) -> bool:
    """False if it is another file's. One that has moved keeps it, and an exact copy shares it."""
    with contextlib.suppress(OSError, ValueError):
        owner = Path(os.fsdecode((folder / OWNER_FILE).read_bytes()))
        if owner == file:
            return True
        if owner.exists():
            return filecmp.cmp(owner, file, shallow=False) if file.is_file() else False
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / OWNER_FILE).write_bytes(os.fsencode(file))
    return True


def cache_folder(scene: Scene) -> Path:
    """It has the file's name in it, so that files can share a chosen folder."""
    chosen, saved = scene.pleat.cache_folder, bpy.data.filepath
    file = Path(saved) if saved else scratch()
    root = beside = file.parent if saved else file
    if chosen and (saved or not chosen.startswith("//")):
        # The file may have been saved on a system with the other slash.
        chosen = "//" + chosen[2:].replace("\\", "/") if chosen.startswith("//") else chosen
        root = Path(bpy.path.abspath(chosen)).absolute()
    stem = file.stem if saved else "untitled"
    folders = (root / (f"{stem}_pleat" + (f"_{n}" if n > 1 else "")) for n in count(1))
    own = next(each for each in folders if root == beside or _claim(each, file))
    return own / str(bpy.path.clean_name(scene.pleat.cache_name))
