"""All that differs between versions of Blender."""

from typing import Any

import bpy
from bpy.types import Action, Mesh, NodeTree

VERSION = bpy.app.version

# The domain and name of each flag that is not an attribute.
FLAGS = [("EDGE", "use_seam")]
if VERSION < (4, 1):
    FLAGS += [("FACE", "use_smooth"), ("EDGE", "use_edge_sharp")]

# Numbers on edges that are not attributes.
EDGE_NUMBERS = ("crease", "bevel_weight") if VERSION < (4, 0) else ()

# Properties of a mesh as a whole that say how it is shaded.
SHADING = ("use_auto_smooth", "auto_smooth_angle") if VERSION < (4, 1) else ()

STORES_POLYGON_SIZES = VERSION < (3, 6)


def add_modifier_menu() -> Any:
    """Before 4.0 the menu takes no more entries, so ours stands below it."""
    return bpy.types.DATA_PT_modifiers if VERSION < (4, 0) else bpy.types.OBJECT_MT_modifier_add


def add_geometry_sockets(tree: NodeTree) -> None:
    if VERSION < (4, 0):
        tree.inputs.new("NodeSocketGeometry", "Geometry")
        tree.outputs.new("NodeSocketGeometry", "Geometry")
    else:
        for side in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")


def position_data(mesh: Mesh) -> tuple[Any, str]:
    """The collection and the property that hold the positions."""
    if VERSION < (4, 1) or not mesh.vertices:
        return mesh.vertices, "co"
    return mesh.attributes["position"].data, "vector"


def action_curves(action: Action) -> list[Any]:
    if VERSION < (4, 4):
        return list(action.fcurves)
    return [curve for layer in action.layers for strip in layer.strips
            for bag in strip.channelbags for curve in bag.fcurves]
