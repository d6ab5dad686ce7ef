"""Drapes a sheet with the add-on, and renders it beside a copy that shows its mesh.

With the add-on enabled: blender -b -P examples/blender_render.py -o drape -F WEBP -f 48
"""

import math
from typing import Any

import bpy

LAST_FRAME = 48
RADIUS = 0.25
APART = 0.42


def paint(owner: Any, colour: tuple[float, float, float], **inputs: float) -> Any:
    material = bpy.data.materials.new(owner.name)
    material.use_nodes = True
    shader = material.node_tree.nodes["Principled BSDF"]
    shader.inputs["Base Color"].default_value = (*colour, 1)
    for name, value in inputs.items():
        shader.inputs[name].default_value = value
    owner.data.materials.clear()
    owner.data.materials.append(material)
    return material.node_tree


def draw_edges(tree: Any) -> None:
    wire, mix = tree.nodes.new("ShaderNodeWireframe"), tree.nodes.new("ShaderNodeMixRGB")
    wire.inputs["Size"].default_value = 0.0009
    mix.inputs["Color1"].default_value = (0.85, 0.82, 0.75, 1)
    mix.inputs["Color2"].default_value = (0.02, 0.03, 0.06, 1)
    tree.links.new(wire.outputs[0], mix.inputs["Fac"])
    tree.links.new(mix.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])


def drape() -> Any:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=5, radius=RADIUS, location=(-APART, 0, 0))
    bpy.ops.object.modifier_add(type="COLLISION")
    bpy.context.object.hide_render = True
    bpy.ops.mesh.primitive_plane_add(size=1, location=(-APART, 0, 0.3), rotation=(0, 0, 0.5))
    bpy.ops.object.shade_smooth()
    bpy.ops.pleat.add_cloth()
    bpy.context.scene.frame_set(LAST_FRAME)
    bpy.ops.pleat.apply()
    return bpy.context.object


def light(location: tuple[float, float, float], watts: float, size: float) -> None:
    bpy.ops.object.light_add(type="AREA", location=location)
    lamp = bpy.context.object
    lamp.rotation_euler = lamp.location.to_track_quat("Z", "Y").to_euler()
    lamp.data.energy, lamp.data.size = watts, size


def main() -> None:
    bpy.data.batch_remove(list(bpy.data.objects))
    sheet = drape()
    paint(sheet, (0.45, 0.012, 0.025), Roughness=0.62)
    bpy.ops.object.duplicate()
    bpy.context.object.location.x = APART
    draw_edges(paint(bpy.context.object, (1, 1, 1), Roughness=0.8))
    light((-2, -1.8, 2), 75, 1.2)
    light((2.4, -0.3, 0.9), 28, 1)
    bpy.ops.object.camera_add(location=(0, -2.7, 0.56), rotation=(math.radians(76.5), 0, 0))
    scene = bpy.context.scene
    scene.camera = bpy.context.object
    scene.camera.data.lens = 60
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.03, 0.035, 0.05, 1)
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = 1280, 640
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 48, 2, False
    scene.view_settings.view_transform = "Filmic"
    scene.view_settings.look = "Medium High Contrast"


main()
