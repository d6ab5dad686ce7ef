"""Operators on a scene's whole simulation: bake it, free it, export it."""

from pathlib import Path

import bpy
from bpy.props import StringProperty
from bpy.types import Context, Event, Operator

from .. import handlers, sessions, versions
from ..library import PleatError
from ..reading import scene_state
from ..running import export
from .base import Action, refresh

# Between two frames of a bake, in which the window redraws and takes Esc.
BREATH_SECONDS = 0.01


class _OnSimulation(Action):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(scene_state.bodies(context.scene))


class PLEAT_OT_bake(_OnSimulation, Operator):
    """Simulate to the scene's end, and keep the frames whatever is edited. Esc stops"""

    bl_idname = "pleat.bake"
    bl_label = "Bake"

    def _begin(self, context: Context) -> None:
        self._frame = context.scene.frame_current
        self._session = refresh(context)
        self._session.retry()
        try:
            # Some edits show only at the start, and some only later.
            for is_last in (False, True):
                self._make(context, max(self._session.simulation.last_frame, 0) * is_last)
                if self._session.is_stale:
                    self._session.free()
                    self._make(context, 0)
        except (PleatError, OSError):
            context.scene.frame_set(self._frame)
            self._session.simulation.close()
            raise

    def _make(self, context: Context, index: int) -> None:
        handlers.play_to(context.scene, context.scene.pleat.start_frame + index)
        if hindrance := self._session.error or self._session.pause:
            raise PleatError(hindrance.message)

    def _frames_left(self, context: Context) -> int:
        scene = context.scene
        return int(scene.frame_end - scene.pleat.start_frame - self._session.simulation.last_frame)

    def _end(self, context: Context) -> None:
        simulation = self._session.simulation
        simulation.close()
        if simulation.journal.rows:
            simulation.journal.set_baked()
        context.scene.frame_set(min(self._frame, context.scene.frame_current))

    def act(self, context: Context) -> None:
        self._begin(context)
        try:
            while self._frames_left(context) > 0:
                self._make(context, self._session.simulation.last_frame + 1)
        finally:
            self._end(context)

    def invoke(self, context: Context, _: Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        if not self.attempt(self._begin, context):
            return {"CANCELLED"}
        bpy.ops.screen.animation_cancel(restore_frame=False)
        self._timer = context.window_manager.event_timer_add(BREATH_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def _take_turn(self, context: Context) -> None:
        scene = context.scene
        self._make(context, self._session.simulation.last_frame + 1)
        context.workspace.status_text_set(
            f"Baking frame {scene.frame_current} of {scene.frame_end}. Esc stops.")
        handlers.redraw()

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type != "ESC" and self._frames_left(context) > 0:
            if event.type != "TIMER" or self.attempt(self._take_turn, context):
                return {"RUNNING_MODAL"}
        self.cancel(context)
        self.attempt(self._end, context)
        handlers.redraw()
        return {"FINISHED"}

    def cancel(self, context: Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)


class PLEAT_OT_free_cache(_OnSimulation, Operator):
    """Delete the scene's simulated frames, baked or not"""

    bl_idname = "pleat.free_cache"
    bl_label = "Free"

    def act(self, context: Context) -> None:
        sessions.get(context.scene).free()
        refresh(context)


class PLEAT_OT_export_scene(_OnSimulation, Operator):
    """Write a scene that `pleat simulate` runs to the same result"""

    bl_idname = "pleat.export_scene"
    bl_label = "Export Scene"

    filepath: StringProperty(name="File Path", subtype="FILE_PATH", options=versions.PATH_OPTIONS)
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def invoke(self, context: Context, _: Event) -> set[str]:
        if not self.filepath:
            self.filepath = str(Path(bpy.data.filepath or "scene").with_suffix(".json"))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Context) -> None:
        if not Path(self.filepath).name:
            raise PleatError("The scene needs a file name")
        scene, session = context.scene, refresh(context)
        if session.pause:
            raise PleatError(session.pause.message)
        file = Path(bpy.path.ensure_ext(bpy.path.abspath(self.filepath), ".json"))
        later = range(1, scene.frame_end - scene.pleat.start_frame + 1)
        with handlers.exclusive(), session.timeline.visit(scene, context.view_layer) as visit:
            export.write_scene(file, visit.start(), map(visit.state, later))


CLASSES = (PLEAT_OT_bake, PLEAT_OT_free_cache, PLEAT_OT_export_scene)
