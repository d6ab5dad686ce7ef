"""Where each scene's cache is."""

import shutil
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

import bpy
from bpy.types import Scene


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
        taken = {each.pleat.cache_name for each in scenes}
        names = (bpy.path.clean_name(scene.name) + (f"_{n}" if n else "") for n in count())
        scene.pleat.cache_name = next(each for each in names if each not in taken)


def cache_folder(scene: Scene) -> Path:
    """It has the file's name in it, so that files can share a chosen folder."""
    chosen, saved = scene.pleat.cache_folder, bpy.data.filepath
    if chosen and (saved or not chosen.startswith("//")):
        root = Path(bpy.path.abspath(chosen)).absolute()
    else:
        root = Path(saved).parent if saved else scratch()
    stem = Path(saved).stem if saved else "untitled"
    return root / f"{stem}_pleat" / str(bpy.path.clean_name(scene.pleat.cache_name))
