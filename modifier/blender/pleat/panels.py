"""The panels, in the Modifiers tab beside the stack."""

import textwrap
from collections.abc import Iterable
from typing import Any

from bpy.types import Context, Menu, Panel, UILayout

from . import sessions, stack, versions
from .notices import Notice
from .reading import scene_state, world
from .session import Session
from .settings import BY_SIZE, OPERATIONS
from .stack import Entry

# For wrapping text, in pixels at an interface scale of 1.
LETTER_WIDTH = 6.2
MARGINS = 90


class PLEAT_MT_add(Menu):
    bl_label = "Add Pleat Modifier"

    def draw(self, _: Context) -> None:
        self.layout.operator("pleat.add_cloth", icon="MOD_CLOTH")
        self.layout.operator("pleat.add_soft_body", icon="MOD_SOFT")
        self.layout.operator("pleat.add_remesh", icon="MOD_REMESH")
        self.layout.separator()
        self.layout.operator("pleat.convert_from_cloth")
        self.layout.operator("pleat.import_pattern", text="Dress in a Sewing Pattern...")


def draw_add_menu(self: Any, context: Context) -> None:
    if context.object and context.object.type == "MESH":
        self.layout.menu("PLEAT_MT_add", **versions.ADD_MENU_LOOK)


def _draw_notices(layout: UILayout, context: Context, notices: Iterable[Notice]) -> None:
    width = context.region.width / context.preferences.system.ui_scale
    letters = max(int((width - MARGINS) / LETTER_WIDTH), 20)
    for notice in notices:
        row = layout.box().row()
        text = row.column(align=True)
        text.alert = notice.is_error
        for number, line in enumerate(textwrap.wrap(notice.message, letters)):
            text.label(text=line, icon="BLANK1" if number else "ERROR", translate=False)
        if notice.position:
            row.operator("pleat.show_place", text="", icon="CURSOR").position = notice.position


def _draw_settings(layout: UILayout, settings: Any, *names: str) -> None:
    for name in names:
        if name == "contact_group":
            row = layout.row(align=True)
            row.prop_search(settings, name, settings.id_data, "vertex_groups")
            row.prop(settings, "invert_contact_group", text="", icon="ARROW_LEFTRIGHT")
        elif name.endswith("_group"):
            layout.prop_search(settings, name, settings.id_data, "vertex_groups")
        else:
            described = settings.bl_rna.properties[name]
            is_auto = described.description.endswith(BY_SIZE) and not getattr(settings, name)
            layout.prop(settings, name, text=described.name + (" (Auto)" if is_auto else ""))


def _draw_remeshing(layout: UILayout, settings: Any) -> None:
    layout.row().prop(settings, "remesh_mode", text="Mode", expand=True)
    if settings.remesh_mode == "static":
        _draw_settings(layout, settings, "min_edge", "max_faces")
    elif settings.remesh_mode == "dynamic":
        _draw_settings(layout, settings, "min_edge", "max_edge", "max_angle", "min_aspect",
                       "max_faces", "detail_group")


def _describe_cache(session: Session | None, start: int) -> tuple[str, str]:
    """Words and an icon."""
    if session and session.simulation.is_busy:
        return f"Simulating frame {start + session.simulation.last_frame + 1}", "TIME"
    if session is None or not session.simulation.journal.rows:
        return "Play to simulate", "PLAY"
    is_baked = session.simulation.journal.is_baked
    if session.is_stale:
        return f"Stale: {'bake' if is_baked else 'play'} to simulate again", "FILE_REFRESH"
    frames = f"frames {start} to {start + session.simulation.last_frame}"
    return (f"Baked {frames}", "LOCKED") if is_baked else (f"Cached {frames}", "DISK_DRIVE")


class _ModifierTab:
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "modifier"

    layout: UILayout


class _EntryPanel(_ModifierTab):
    kinds: tuple[str, ...]
    names: tuple[str, ...] = ()  # of the settings that it shows
    switch = ""  # the setting in its header

    @classmethod
    def poll(cls, context: Context) -> bool:
        return stack.find(context.object, *cls.kinds) is not None

    def draw_header(self, context: Context) -> None:
        if self.switch and (entry := stack.find(context.object, *self.kinds)):
            self.layout.prop(entry.settings, self.switch, text="")

    def draw(self, context: Context) -> None:
        if entry := stack.find(context.object, *self.kinds):
            self.layout.use_property_split = True
            self.layout.use_property_decorate = False
            self.layout.active = not self.switch or getattr(entry.settings, self.switch)
            self.draw_entry(context, entry)

    def draw_entry(self, context: Context, entry: Entry) -> None:
        _draw_settings(self.layout, entry.settings, *self.names)


class _BodyPanel(_EntryPanel):
    def draw_entry(self, context: Context, entry: Entry) -> None:
        session = sessions.find(context.scene)
        _draw_notices(self.layout, context, session.notices(context.scene) if session else ())
        super().draw_entry(context, entry)
        text, icon = _describe_cache(session, context.scene.pleat.start_frame)
        self.layout.label(text=text, icon=icon)
        row = self.layout.row(align=True)
        row.operator("pleat.bake")
        row.operator("pleat.free_cache")
        row.operator("pleat.apply").modifier = entry.modifier.name


class _ScenePanel(_EntryPanel):
    bl_label = "Whole Scene"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_entry(self, context: Context, entry: Entry) -> None:
        _draw_settings(self.layout, context.scene.pleat, "start_frame", "preroll_mode",
                       "preroll_time", "device", "cache_folder")
        self.layout.operator("pleat.export_scene", icon="EXPORT")


class _TearingPanel(_EntryPanel):
    bl_label = "Tearing"
    bl_options = {"DEFAULT_CLOSED"}
    switch = "use_tearing"
    names = ("tear_strain",)


class _InCloth:
    bl_parent_id = "PLEAT_PT_cloth"
    kinds: tuple[str, ...] = ("cloth",)


class _InSoftBody:
    bl_parent_id = "PLEAT_PT_soft_body"
    kinds: tuple[str, ...] = ("soft_body",)


class PLEAT_PT_cloth(_BodyPanel, Panel):
    bl_label = stack.TITLES["cloth"]
    kinds = ("cloth",)
    names = ("fabric", "pin_group", "pressure", "use_pattern", "keep_topology")


class PLEAT_PT_cloth_remeshing(_InCloth, _EntryPanel, Panel):
    bl_label = "Remeshing"

    def draw_entry(self, context: Context, entry: Entry) -> None:
        _draw_remeshing(self.layout, entry.settings)


class PLEAT_PT_cloth_fabric(_InCloth, _EntryPanel, Panel):
    bl_label = "Fabric"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_entry(self, context: Context, entry: Entry) -> None:
        _draw_settings(self.layout, entry.settings, "thickness", "friction", "strain_limit")
        custom = self.layout.column()
        custom.enabled = entry.settings.fabric == "custom"
        _draw_settings(custom, entry.settings, "density", "stretch", "shear", "bend", "poisson",
                       "damping")


class PLEAT_PT_cloth_contact(_InCloth, _EntryPanel, Panel):
    bl_label = "Contact"
    bl_options = {"DEFAULT_CLOSED"}
    names = ("layer", "contact_group")


class PLEAT_PT_cloth_sewing(_InCloth, _EntryPanel, Panel):
    bl_label = "Sewing"
    bl_options = {"DEFAULT_CLOSED"}
    switch = "use_sewing"
    names = ("sewing_time", "use_weld")


class PLEAT_PT_cloth_tearing(_InCloth, _TearingPanel, Panel):
    pass


class PLEAT_PT_cloth_scene(_InCloth, _ScenePanel, Panel):
    pass


class PLEAT_PT_soft_body(_BodyPanel, Panel):
    bl_label = stack.TITLES["soft_body"]
    kinds = ("soft_body",)
    names = ("young", "density", "yield_strain", "edge", "pin_group", "keep_topology")


class PLEAT_PT_soft_body_material(_InSoftBody, _EntryPanel, Panel):
    bl_label = "Material"
    bl_options = {"DEFAULT_CLOSED"}
    names = ("poisson", "damping", "thickness", "friction")


class PLEAT_PT_soft_body_tearing(_InSoftBody, _TearingPanel, Panel):
    pass


class PLEAT_PT_soft_body_scene(_InSoftBody, _ScenePanel, Panel):
    pass


class PLEAT_PT_remesh(_EntryPanel, Panel):
    bl_label = stack.TITLES["remesh"]
    kinds = ("remesh",)

    def draw_entry(self, context: Context, entry: Entry) -> None:
        if session := sessions.find(context.scene):
            unit = world.metres_per_unit(context.scene)
            _draw_notices(self.layout, context, session.timeline.remesher.notices(entry, unit))
        _draw_remeshing(self.layout, entry.settings)
        self.layout.operator("pleat.apply").modifier = entry.modifier.name


class PLEAT_PT_remesh_debug(_EntryPanel, Panel):
    bl_label = "Debug"
    bl_parent_id = "PLEAT_PT_remesh"
    bl_options = {"DEFAULT_CLOSED"}
    kinds = ("remesh",)

    def draw_entry(self, context: Context, entry: Entry) -> None:
        self.layout.label(text="The edge nearest to the 3D cursor:")
        row = self.layout.row(align=True)
        for operation, title, *_ in OPERATIONS:
            row.operator("pleat.edit_edge", text=title).operation = operation
        if count := len(entry.settings.edits):
            self.layout.operator("pleat.clear_edits", text=f"Clear Edits ({count})")
        row = self.layout.row(align=True)
        row.operator("pleat.dump_snapshots")
        row.operator("pleat.open_viewer")


class PLEAT_PT_collider(_ModifierTab, Panel):
    bl_label = "Pleat Collider"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.object in scene_state.colliders(context.scene) and stack.is_in_use()

    def draw(self, context: Context) -> None:
        self.layout.use_property_split = True
        self.layout.use_property_decorate = False
        _draw_settings(self.layout, context.object.pleat.collider, "contact_group")


CLASSES = (PLEAT_MT_add, PLEAT_PT_cloth, PLEAT_PT_cloth_remeshing, PLEAT_PT_cloth_fabric,
           PLEAT_PT_cloth_contact, PLEAT_PT_cloth_sewing, PLEAT_PT_cloth_tearing,
           PLEAT_PT_cloth_scene, PLEAT_PT_soft_body, PLEAT_PT_soft_body_material,
           PLEAT_PT_soft_body_tearing, PLEAT_PT_soft_body_scene, PLEAT_PT_remesh,
           PLEAT_PT_remesh_debug, PLEAT_PT_collider)
