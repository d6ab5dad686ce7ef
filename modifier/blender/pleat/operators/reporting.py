"""The button beside a warning."""

from bpy.props import FloatVectorProperty
from bpy.types import Context, Operator

from ..reading import world
from .base import Action


class PLEAT_OT_show_place(Action, Operator):
    """Put the 3D cursor where this happened"""

    bl_idname = "pleat.show_place"
    bl_label = "Show the Place"
    bl_options = {"INTERNAL"}

    position: FloatVectorProperty(name="Position", description="In metres", size=3)

    def act(self, context: Context) -> None:
        unit = world.metres_per_unit(context.scene)
        context.scene.cursor.location = [each / unit for each in self.position]


CLASSES = (PLEAT_OT_show_place,)
