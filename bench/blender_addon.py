"""Times the add-on inside Blender, and writes its figures to FOLDER/timing.json.

Run it in Blender, or in a Python that has bpy, with: -- play|scrub ZIP FOLDER FRAMES THREADS
"""

import importlib
import json
import statistics
import sys
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

SCRUB_FACES = 50_000
SCRUB_TURNS = 15


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def play(folder: Path, frames: int) -> dict[str, float]:
    """The sphere drape of examples/, with every default. It is exported as scene.json."""
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=5, radius=0.25)
    bpy.ops.object.modifier_add(type="COLLISION")
    bpy.ops.mesh.primitive_plane_add(size=3, location=(0, 0, -0.6))
    bpy.ops.object.modifier_add(type="COLLISION")
    bpy.ops.mesh.primitive_plane_add(size=1, location=(0, 0, 0.3))
    scene = bpy.context.scene
    scene.frame_end = 1 + frames
    total = seconds(bpy.ops.pleat.add_cloth)
    total += sum(seconds(partial(scene.frame_set, 2 + frame)) for frame in range(frames))
    bpy.ops.pleat.export_scene(filepath=str(folder / "scene.json"))
    return {"seconds": total}


def builder(shown: Any) -> Callable[[], None]:
    """Builds a copy of the mesh from arrays, in the way that this Blender takes them fastest."""
    versions, layers = map(importlib.import_module, ("pleat.versions", "pleat.geometry.layers"))
    positions = layers.read_positions(shown).ravel()
    velocities = layers.read_array(shown.attributes["velocity"].data, "vector", np.float32, 3)
    corners = layers.read_indices(*versions.mesh_array(shown, "corners"))
    uvs = layers.read_array(*versions.uv_array(shown.uv_layers[0]), np.float32, 2)
    by_polygon = {"loop_start": layers.read_array(shown.polygons, "loop_start", np.uintc)}
    if versions.STORES_POLYGON_SIZES:
        by_polygon["loop_total"] = layers.read_array(shown.polygons, "loop_total", np.uintc)
        by_polygon["use_smooth"] = layers.read_array(shown.polygons, "use_smooth", np.bool_)
    mesh = bpy.data.meshes.new("built")

    def put(collection: Any, name: str, values: Any) -> None:
        collection.foreach_set(name, values.ravel())

    def build() -> None:
        mesh.clear_geometry()
        mesh.vertices.add(len(positions) // 3)
        collection, name = versions.mesh_array(mesh, "positions")
        put(collection, name, positions)
        mesh.loops.add(len(corners))
        layers.write_indices(*versions.mesh_array(mesh, "corners"), corners)
        mesh.polygons.add(len(by_polygon["loop_start"]))
        for name, values in by_polygon.items():
            put(mesh.polygons, name, values)
        mesh.update(calc_edges=True)
        collection, name = versions.uv_array(mesh.uv_layers.new(do_init=False))
        put(collection, name, uvs)
        put(mesh.attributes.new("velocity", "FLOAT_VECTOR", "POINT").data, "vector", velocities)

    return build


def scrub() -> dict[str, float]:
    """Goes back and forth between two cached frames, each with a topology of its own."""
    bpy.ops.mesh.primitive_ico_sphere_add(radius=0.01, location=(0, 0, -0.025))
    bpy.ops.object.modifier_add(type="COLLISION")
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=7, y_subdivisions=7, size=1)
    bpy.ops.object.shade_smooth()
    sheet, scene = bpy.context.object, bpy.context.scene
    sheet.pleat.cloth.min_edge, sheet.pleat.cloth.max_edge = 0.004, 0.0105
    bpy.ops.pleat.add_cloth()
    counts = []
    for frame in (3, 4):
        scene.frame_set(frame)
        shown = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        counts.append(len(shown.polygons))
    if counts[0] == counts[1] or min(counts) < SCRUB_FACES:
        raise RuntimeError(f"the frames have {counts} faces, which is not the case to time")
    build = builder(shown)
    turns = [(seconds(partial(scene.frame_set, 3 + turn % 2)), seconds(build))
             for turn in range(SCRUB_TURNS)]
    showing, building = (statistics.median(each) for each in zip(*turns))
    return {"show": showing * 1000, "build": building * 1000, "faces": max(counts)}


def main() -> None:
    task, archive, folder, frames, threads = sys.argv[sys.argv.index("--") + 1 :]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    zipfile.ZipFile(archive).extractall(folder)
    sys.path.insert(0, folder)
    addon, scene = importlib.import_module("pleat"), bpy.context.scene
    addon.register()
    scene.pleat.device = "cpu"
    scene.render.threads_mode, scene.render.threads = "FIXED", int(threads)
    try:
        figures = play(Path(folder), int(frames)) if task == "play" else scrub()
    finally:
        addon.unregister()  # else the module never lets Python end
    Path(folder, "timing.json").write_text(json.dumps(figures))


if __name__ == "__main__":
    main()
