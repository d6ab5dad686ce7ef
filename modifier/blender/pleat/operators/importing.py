"""The operator that puts a sewing pattern on a body."""

import math
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.props import StringProperty
from bpy.types import Context, Event, Object, Operator
from mathutils import Matrix

from .. import stack, versions
from ..geometry.layers import read_positions
from ..geometry.pattern import Pattern
from ..library import PleatError, fabric_presets
from ..reading import scene_state, world
from .base import Action, refresh
from .modifiers import add_body


def _can_wear(owner: Object | None) -> bool:
    return bool(owner and owner.type == "MESH" and owner.data.polygons and not stack.body(owner))


def _usual_body(context: Context) -> Object | None:
    """After one import the garment is active, and the next goes on the same body."""
    if _can_wear(active := context.view_layer.objects.active):
        return active
    colliders = scene_state.colliders(context.scene)
    return colliders[0] if len(colliders) == 1 else None


def _named_body(context: Context, name: str) -> Object:
    body = context.scene.objects.get(name)
    if body is None:
        raise PleatError(f'The scene has no object "{name}"')
    if not _can_wear(body):
        raise PleatError(f'"{name}" cannot be the body, which is a mesh with faces that is not '
                         "simulated itself")
    return body


def _make_collider(body: Object) -> None:
    if body in scene_state.colliders(bpy.context.scene):
        return
    if body.library:
        raise PleatError(f'"{body.name}" is linked; give it a Collision modifier in its own file')
    if all(modifier.type != "COLLISION" for modifier in body.modifiers):
        body.modifiers.new("Collision", "COLLISION")
    body.collision.use = True


def _stance(body: Object) -> Matrix:
    """Upright, on the floor under the body's origin, and facing its way.

    Only its x axis tells that: importers leave a y-up body turned about x, and others not.
    """
    matrix = world.matrix_of(body)
    across = matrix[:, 0] * np.sign(np.linalg.det(matrix[:, :3]))
    at_rest = world.transform(matrix, read_positions(body.data))
    x, y, z = matrix[:, 3]
    return (Matrix.Translation((x, y, at_rest[:, 2].min(initial=z)))
            @ Matrix.Rotation(math.atan2(across[1], across[0]), 4, "Z"))


def _select_alone(context: Context, owner: Object) -> None:
    for each in context.view_layer.objects.selected[:]:
        each.select_set(False)
    owner.select_set(True)
    context.view_layer.objects.active = owner


class PLEAT_OT_import_pattern(Action, Operator):
    """Place a GarmentCode sewing pattern on a body, as cloth that sews itself when played"""

    bl_idname = "pleat.import_pattern"
    bl_label = "Import Sewing Pattern"
    bl_options = {"REGISTER", "UNDO"}

    filepath: StringProperty(name="File Path", subtype="FILE_PATH", options=versions.PATH_OPTIONS)
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})
    body: StringProperty(name="Body", options={"SKIP_SAVE"}, description="The object that wears "
                         "it; by default the active mesh, or else the scene's only collider")

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(context.mode == "OBJECT")

    def invoke(self, context: Context, _: Event) -> set[str]:
        if not self.body and (body := _usual_body(context)):
            self.body = body.name
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Context) -> None:
        self.layout.prop_search(self, "body", context.scene, "objects")

    def act(self, context: Context) -> None:
        scene, path = context.scene, Path(bpy.path.abspath(self.filepath))
        if not path.name or path.is_dir():
            raise PleatError("Choose a pattern's JSON file")
        body = _named_body(context, self.body) if self.body else _usual_body(context)
        pattern = Pattern.read(path)
        if body:
            _make_collider(body)
        # The body is dressed where it stands then.
        start = scene.pleat.start_frame if scene_state.bodies(scene) else scene.frame_start
        scene.frame_set(start)
        unit = world.metres_per_unit(scene)
        garment = pattern.to_object(path.stem, unit)
        garment.matrix_world = _stance(body) if body else Matrix.Translation(scene.cursor.location)
        context.collection.objects.link(garment)
        _select_alone(context, garment)
        settings = add_body(scene, garment, "cloth", start).settings
        settings.use_pattern = True
        settings.thickness = fabric_presets()[settings.fabric]["thickness"] / unit
        settings.pin_group = ""  # a panel may have "pin" in its name
        refresh(context)


def draw_import_menu(self: Any, _: Context) -> None:
    self.layout.operator(PLEAT_OT_import_pattern.bl_idname, text="Sewing Pattern (.json)")


CLASSES = (PLEAT_OT_import_pattern,)
