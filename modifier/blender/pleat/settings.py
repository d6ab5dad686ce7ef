"""The properties that are stored in .blend files. Names and numbers of choices never change."""

import math
from typing import Any

import bpy
from bpy.props import (BoolProperty, CollectionProperty, EnumProperty, FloatProperty,
                       FloatVectorProperty, IntProperty, IntVectorProperty, PointerProperty,
                       StringProperty)
from bpy.types import Context, PropertyGroup

from .library import fabric_presets
from .versions import PATH_OPTIONS

MICRO = 1e-6

FABRICS = [
    ("cotton", "Cotton", "A plain weave of medium weight", 0),
    ("silk", "Silk", "Light and limp, with fine folds", 1),
    ("jersey", "Jersey", "A stretchy knit", 2),
    ("wool", "Wool", "A suiting twill", 3),
    ("denim", "Denim", "Heavy and stiff", 4),
    ("leather", "Leather", "Very heavy, with broad folds", 5),
    ("custom", "Custom", "Your own numbers, starting from the last fabric's", 6),
]
REMESH_MODES = [
    ("off", "Off", "Keep the mesh, as triangles", 0),
    ("static", "Static", "Remesh once, to edges of one length", 1),
    ("dynamic", "Dynamic", "Fine where the surface bends, and coarse where it is flat", 2),
]
OPERATIONS = [
    ("split", "Split", "Put a vertex in the middle of the edge", 0),
    ("collapse", "Collapse", "Merge the edge's ends", 1),
    ("flip", "Flip", "Turn the edge to join the other corners of its two faces", 2),
]
DEVICES = [
    ("auto", "Automatic", "The processor, until a graphics card is known to be faster", 0),
    ("cpu", "CPU", "The processor", 1),
    ("opencl", "OpenCL", "The first OpenCL device", 2),
]
PREROLL_MODES = [
    ("off", "Off", "Start with everything as it is at the start frame", 0),
    ("auto", "Automatic", "On if a collider follows an armature", 1),
    ("on", "On", "Sew and settle in the armatures' rest pose, then blend into the start frame", 2),
]
BY_SIZE = "; 0 suits the object's size"


def _changed(self: PropertyGroup, _: Context) -> None:
    self.id_data.update_tag()


def _fabric_changed(self: PropertyGroup, context: Context) -> None:
    if self.fabric != "custom":
        preset = fabric_presets()[self.fabric]
        for name in ("density", "stretch", "shear", "poisson", "damping", "friction"):
            setattr(self, name, preset[name])
        self.bend = [each / MICRO for each in preset["bend"]]
    _changed(self, context)


def _setting(kind: Any, name: str, description: str, default: Any, **details: Any) -> Any:
    """A setting cannot be keyframed, and a change to it updates its object."""
    details = {"update": _changed, "options": set()} | details
    return kind(name=name, description=description, default=default, **details)


def _length(name: str, description: str) -> Any:
    return _setting(FloatProperty, name, description + BY_SIZE, 0, min=0, soft_max=1, step=0.1,
                    precision=4, subtype="DISTANCE")


class Remeshing:
    min_edge: _length("Min Edge", "The finest length of edge, and the only one of a static remesh")
    max_edge: _length("Max Edge", "The coarsest length of edge")
    max_angle: _setting(FloatProperty, "Max Angle", "How far the surface may turn over one edge",
                        math.radians(17), min=math.radians(0.1), max=math.radians(179),
                        subtype="ANGLE")
    min_aspect: _setting(FloatProperty, "Min Aspect", "A face's short extent over its long one",
                         0.25, min=0.01, max=1, subtype="FACTOR")
    max_faces: _setting(IntProperty, "Max Faces", "Edges are lengthened evenly to stay within this",
                        250_000, min=100)
    detail_group: _setting(StringProperty, "Detail Group",
                           "A vertex group whose weights ask for finer edges", "")


class Simulated:
    pin_group: _setting(StringProperty, "Pin Group", "A vertex group that holds vertices to the "
                        "modifiers above: fully at weight 1, and softly below", "")
    thickness: _length("Thickness", "The gap at which contact starts to push")
    friction: _setting(FloatProperty, "Friction", "Against itself, and other cloths and soft "
                       "bodies", 0.4, min=0, max=100, soft_max=2)
    use_tearing: _setting(BoolProperty, "Tearing", "Break where it is stretched too far", False)
    keep_topology: _setting(BoolProperty, "Keep Topology",
                            "Show the result on the input's own mesh", False)


class Colliding:
    contact_group: _setting(StringProperty, "Contact Group", "A vertex group: faces with a vertex "
                            "of weight 0 collide with nothing", "")
    invert_contact_group: _setting(BoolProperty, "Invert", "Leave out faces with a vertex of "
                                   "weight 1 instead", False)


class ClothSettings(Remeshing, Simulated, Colliding, PropertyGroup):
    fabric: _setting(EnumProperty, "Fabric", "", "cotton", items=FABRICS, update=_fabric_changed)
    density: _setting(FloatProperty, "Density", "In kg/m²", 0.187, min=1e-4, max=1e4, precision=3)
    stretch: _setting(FloatVectorProperty, "Stretch", "Stiffness along U and V of the first UV "
                      "map, in N/m", (500, 500), size=2, min=1e-3, max=1e9)
    shear: _setting(FloatProperty, "Shear", "Stiffness in N/m", 192.3, min=1e-3, max=1e9)
    bend: _setting(FloatVectorProperty, "Bend", "Stiffness along U and V of the first UV map, in "
                   "µN·m", (10, 10), size=2, min=0, max=1e12)
    poisson: _setting(FloatProperty, "Narrowing", "Poisson's ratio", 0.3, min=-0.9, max=0.9)
    damping: _setting(FloatProperty, "Damping", "In seconds", 0.001, min=0, max=100, step=0.1,
                      precision=4)
    strain_limit: _setting(FloatProperty, "Stretch Limit", "0.05 keeps stretch within 5%; 0 is no "
                           "limit", 0, min=0, max=100, soft_max=1, precision=3)
    tear_strain: _setting(FloatProperty, "Strain", "0.15 tears past a stretch of 15%", 0.15,
                          min=1e-3, max=100, soft_max=2, precision=3)
    remesh_mode: _setting(EnumProperty, "Remeshing", "", "dynamic", items=REMESH_MODES)
    use_pattern: _setting(BoolProperty, "Pattern", "The cloth is flat at rest, with its first UV "
                          "map as metres, and only threads join its panels", False)
    use_sewing: _setting(BoolProperty, "Sewing", "Loose edges pull their ends together", True)
    sewing_time: _setting(FloatProperty, "Time", "Seconds within which seams close", 1, min=0.01,
                          max=1000)
    use_weld: _setting(BoolProperty, "Weld", "A closed seam becomes one edge", True)
    pressure: _setting(FloatProperty, "Pressure", "Along the normals, in pascals", 0, min=-1e6,
                       max=1e6, step=100)
    layer: _setting(IntProperty, "Layer", "Of two cloths that have one, the higher goes outside; 0 "
                    "is none", 0, min=0, max=1000)


class SoftBodySettings(Simulated, PropertyGroup):
    edge: _length("Edge", "The length of the edges of the tetrahedra that fill the mesh")
    density: _setting(FloatProperty, "Density", "In kg/m³", 1000, min=0.01, max=1e6, step=1000)
    young: _setting(FloatProperty, "Stiffness", "Young's modulus, in pascals" + BY_SIZE, 0, min=0,
                    max=1e12, step=100000, precision=0)
    poisson: _setting(FloatProperty, "Bulging", "Poisson's ratio", 0.4, min=0, max=0.49)
    damping: _setting(FloatProperty, "Damping", "In seconds", 0.002, min=0, max=100, step=0.1,
                      precision=4)
    yield_strain: _setting(FloatProperty, "Yield Strain", "0.05 stays deformed past a strain of "
                           "5%; 0 always springs back", 0, min=0, max=100, soft_max=1, precision=3)
    tear_strain: _setting(FloatProperty, "Strain", "0.5 breaks past a stretch of 50%", 0.5,
                          min=1e-3, max=100, soft_max=2, precision=3)


class ColliderSettings(Colliding, PropertyGroup):
    pass


class EdgeEdit(PropertyGroup):
    operation: EnumProperty(items=OPERATIONS)
    vertices: IntVectorProperty(size=2)


class RemeshSettings(Remeshing, PropertyGroup):
    remesh_mode: _setting(EnumProperty, "Remeshing", "", "dynamic", items=REMESH_MODES[1:])
    edits: CollectionProperty(type=EdgeEdit)


class ObjectSettings(PropertyGroup):
    cloth: PointerProperty(type=ClothSettings)
    soft_body: PointerProperty(type=SoftBodySettings)
    remesh: PointerProperty(type=RemeshSettings)
    collider: PointerProperty(type=ColliderSettings)
    is_proxy: BoolProperty(options={"HIDDEN"})


class SceneSettings(PropertyGroup):
    start_frame: _setting(IntProperty, "Start Frame", "Where the simulation starts", 1)
    # A file from before this setting has none, so the first modifier is what makes it automatic.
    preroll_mode: _setting(EnumProperty, "Preroll", "", "off", items=PREROLL_MODES)
    preroll_time: _setting(FloatProperty, "Preroll Time", "Seconds that are simulated before the "
                           "start frame", 2, min=0.01, max=1000, soft_max=10)
    device: _setting(EnumProperty, "Device", "What simulates", "auto", items=DEVICES)
    cache_folder: _setting(StringProperty, "Cache Folder", "Where frames are kept; by default, "
                           "beside the .blend file", "", subtype="DIR_PATH", options=PATH_OPTIONS)
    cache_name: StringProperty(options={"HIDDEN"})


class GroupMark(PropertyGroup):
    kind: StringProperty(options={"HIDDEN"})
    serial: IntProperty(options={"HIDDEN"})


CLASSES = (ClothSettings, SoftBodySettings, ColliderSettings, EdgeEdit, RemeshSettings,
           ObjectSettings, SceneSettings, GroupMark)
HOLDERS = {"Object": ObjectSettings, "Scene": SceneSettings, "NodeTree": GroupMark}


def attach() -> None:
    for holder, group in HOLDERS.items():
        getattr(bpy.types, holder).pleat = PointerProperty(type=group)


def detach() -> None:
    for holder in HOLDERS:
        del getattr(bpy.types, holder).pleat
