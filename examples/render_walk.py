"""Renders a run of walk.json as an animated WebP picture. Needs Blender, and img2webp from libwebp.

    build/pleat simulate examples/walk.json -o out/walk --obj
    blender -b --factory-startup -P examples/render_walk.py -- out/walk walk.webp

By default it takes the last stride, which makes a loop.
"""

import argparse
import math
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

WALKER = Path(__file__).resolve().parent / "meshes" / "walker.glb"
FPS = 24
SPEED = 1.1  # m/s: the camera keeps up with the walker
SIZE = 720, 560
CLOTH_COLOURS = [(0.5, 0.02, 0.035), (0.62, 0.58, 0.5)]
TILE = SPEED / 2  # m: so that the floor too is the same after a stride

Colour = tuple[float, float, float]


def paint(owner: Any, colour: Colour) -> Any:
    material = bpy.data.materials.new(owner.name)
    material.use_nodes = True
    tree = material.node_tree
    shader = tree.nodes.new("ShaderNodeBsdfDiffuse")
    shader.inputs["Color"].default_value = (*colour, 1)
    tree.links.new(shader.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    owner.data.materials.clear()
    owner.data.materials.append(material)
    owner.data.polygons.foreach_set("use_smooth", [True] * len(owner.data.polygons))
    return tree


def add_walker() -> None:
    setattr(np, "bool", np.bool_)  # Blender 3.4's importer uses this name, which NumPy 1.24 dropped
    bpy.ops.import_scene.gltf(filepath=str(WALKER), import_shading="SMOOTH")
    paint(bpy.data.objects["walker"], (0.42, 0.27, 0.15))


def add_floor() -> None:
    bpy.ops.mesh.primitive_plane_add(size=200, location=(0, 0, -0.003))
    tree = paint(bpy.context.object, (1, 1, 1))
    place, tiles = tree.nodes.new("ShaderNodeNewGeometry"), tree.nodes.new("ShaderNodeTexChecker")
    tiles.inputs["Scale"].default_value = 1 / TILE
    tiles.inputs["Color1"].default_value = (0.075, 0.085, 0.11, 1)
    tiles.inputs["Color2"].default_value = (0.06, 0.068, 0.09, 1)
    tree.links.new(place.outputs["Position"], tiles.inputs["Vector"])
    tree.links.new(tiles.outputs["Color"], tree.nodes["Diffuse BSDF"].inputs["Color"])


def add_sun(tilt: float, heading: float, strength: float, casts_shadow: bool) -> None:
    bpy.ops.object.light_add(type="SUN", rotation=(math.radians(tilt), 0, math.radians(heading)))
    sun = bpy.context.object.data
    sun.energy, sun.angle, sun.use_shadow = strength, 0.05, casts_shadow
    if bpy.app.version < (4, 2):
        sun.cycles.cast_shadow = casts_shadow


def set_stage(scene: Any) -> None:
    """Suns and no bounced light, so that a few samples leave no noise for the picture to store."""
    bpy.data.batch_remove(list(bpy.data.objects))
    scene.render.fps = FPS
    add_walker()
    add_floor()
    add_sun(50, -5, 3.2, True)
    add_sun(75, -80, 0.9, False)
    add_sun(65, 150, 2, False)
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    scene.camera.data.lens = 65
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0, 0, 0, 1)
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = SIZE
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 16, 0, False
    scene.render.dither_intensity = 0
    scene.view_settings.view_transform = "Filmic"
    scene.view_settings.look = "Medium High Contrast"


def render_frame(scene: Any, run: Path, frame: int, picture: Path) -> None:
    scene.frame_set(frame)
    target = Vector((0, 0.13 - SPEED * frame / FPS, 0.82))
    away = Vector((-3.2, -2.6, 1.3))
    scene.camera.location = target + away
    scene.camera.rotation_euler = away.to_track_quat("Z", "Y").to_euler()
    bpy.ops.wm.obj_import(filepath=str(run / f"frame_{frame:04}.obj"))
    cloths = sorted(bpy.context.selected_objects, key=lambda cloth: str(cloth.name))
    for cloth, colour in zip(cloths, CLOTH_COLOURS):
        paint(cloth, colour)
    scene.render.filepath = str(picture)
    bpy.ops.render.render(write_still=True)
    bpy.data.batch_remove(cloths)


def main() -> None:
    parser = argparse.ArgumentParser(prog="render_walk.py")
    parser.add_argument("run", type=Path, help="a run's folder, with its OBJ frames")
    parser.add_argument("output", type=Path)
    parser.add_argument("--frames", type=int, nargs=2, default=[49, 72], metavar=("FIRST", "LAST"))
    options = parser.parse_args(sys.argv[sys.argv.index("--") + 1:])
    if not shutil.which("img2webp"):
        sys.exit("render_walk.py needs img2webp; on Debian, install the package webp.")
    set_stage(bpy.context.scene)
    with tempfile.TemporaryDirectory() as scratch:
        pictures = []
        for frame in range(options.frames[0], options.frames[1] + 1):
            pictures.append(Path(scratch) / f"{frame}.png")
            render_frame(bpy.context.scene, options.run.resolve(), frame, pictures[-1])
        subprocess.run(["img2webp", "-lossy", "-q", "80", "-m", "6", "-d", str(round(1000 / FPS)),
                        *pictures, "-o", options.output], check=True)


main()
