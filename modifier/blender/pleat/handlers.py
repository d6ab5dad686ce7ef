"""What happens when Blender changes frame, is edited, undoes, saves or opens a file."""

import inspect
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene, ViewLayer

from . import sessions, stack
from .reading import scene_state
from .running import folders
from .session import Session

# A jump in a window simulates for this many seconds at a time, and redraws in between.
TURN_SECONDS = 0.5
# At the start frame, a window starts again once edits have stopped for this many seconds.
SETTLE_SECONDS = 0.3

# Held while we evaluate, which makes Blender call these handlers again.
_busy = threading.Lock()


@contextmanager
def exclusive() -> Iterator[None]:
    """Within it, a change of frame neither simulates nor shows."""
    with _busy:
        yield


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def view_layer(scene: Scene) -> ViewLayer:
    """The one that inputs are read from."""
    is_active = _is_main_thread() and bpy.context.scene == scene
    return bpy.context.view_layer if is_active else scene.view_layers[0]


def _session(scene: Scene) -> Session | None:
    if not stack.is_in_use():
        return None
    if _is_main_thread():
        stack.remove_leftovers()
        stack.separate_copies(scene)
    if not stack.in_scene(scene):
        return None
    # A render from a window writes the proxies on its own thread, while nothing may draw them.
    if not scene.render.use_lock_interface:
        scene.render.use_lock_interface = True
    return sessions.get(scene)


def _is_shown(scene: Scene, depsgraph: Depsgraph) -> bool:
    return any(entry.is_on(depsgraph.mode == "RENDER") for entry in scene_state.bodies(scene))


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()


def play_to(scene: Scene, frame: int) -> None:
    """Goes to a frame and simulates it, even if no viewport shows the result."""
    with exclusive():
        scene.frame_set(frame)
        layer, session = view_layer(scene), sessions.get(scene)
        session.play(scene, layer, True, math.inf)
        session.show(scene, layer.depsgraph)


def _catch_up() -> float | None:
    """A timer, which simulates towards the current frame while the window stays alive."""
    scene = bpy.context.scene
    session = sessions.find(scene)
    if not session or not session.is_behind(scene) or bpy.app.is_job_running("RENDER"):
        return None
    depsgraph = bpy.context.evaluated_depsgraph_get()
    with exclusive():
        session = sessions.get(scene)
        session.play(scene, bpy.context.view_layer, True, time.monotonic() + TURN_SECONDS)
        session.show(scene, depsgraph)
    redraw()
    return 0 if session.is_behind(scene) and not session.error else None


def _stop_catching_up() -> None:
    if _is_main_thread() and bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.unregister(_catch_up)


def _catch_up_after(seconds: float) -> None:
    _stop_catching_up()
    bpy.app.timers.register(_catch_up, first_interval=seconds)


def _play_in_viewport(session: Session, scene: Scene, depsgraph: Depsgraph, may_lag: bool) -> None:
    session.timeline.note_updates(depsgraph, may_be_edits=True)
    if _is_shown(scene, depsgraph):
        deadline = time.monotonic() + TURN_SECONDS if may_lag else math.inf
        session.play(scene, depsgraph.view_layer, True, deadline)
        if may_lag and session.is_behind(scene) and not session.error:
            _catch_up_after(0)
    session.show(scene, depsgraph)


def _play_in_render(session: Session, scene: Scene, depsgraph: Depsgraph) -> None:
    """Exporters come here too. From a window, the viewport has checked the cache already."""
    if _is_shown(scene, depsgraph) and (_is_main_thread() or session.is_behind(scene)):
        session.play(scene, view_layer(scene), False, math.inf)
    session.show(scene, depsgraph)


@persistent
def on_frame(scene: Scene, depsgraph: Depsgraph) -> None:
    is_viewport = depsgraph == depsgraph.view_layer.depsgraph
    if is_viewport and depsgraph.view_layer != view_layer(scene):
        return
    if _busy.locked():
        if is_viewport and (session := sessions.find(scene)):
            session.timeline.note_updates(depsgraph, may_be_edits=False)
        return
    # Motion blur visits subframes, and takes the motion from the velocities.
    if not is_viewport and scene.frame_subframe:
        return
    # A script that sets the frame reads the result next, so only Blender's own calls may lag.
    is_from_script = (caller := inspect.currentframe()) is None or caller.f_back is not None
    with exclusive():
        if (session := _session(scene)) and is_viewport:
            _play_in_viewport(session, scene, depsgraph, not (bpy.app.background or is_from_script))
        elif session:
            _play_in_render(session, scene, depsgraph)


@persistent
def on_edit(scene: Scene, depsgraph: Depsgraph) -> None:
    if _busy.locked() or depsgraph != view_layer(scene).depsgraph:
        return
    # Each write to a shared proxy is an edit of the other scene, so two windows would never rest.
    if scene != bpy.context.scene and sessions.has_lost_proxies(scene):
        return
    with exclusive():
        if (session := _session(scene)) is None:
            return
        session.timeline.note_updates(depsgraph, may_be_edits=True)
        if _is_shown(scene, depsgraph):
            session.review(scene, depsgraph.view_layer)
            if scene.frame_current == scene.pleat.start_frame and session.is_behind(scene):
                _start_again(session, scene, depsgraph)
        session.show(scene, depsgraph)


def _start_again(session: Session, scene: Scene, depsgraph: Depsgraph) -> None:
    # A preroll takes too long to follow every edit.
    if scene_state.preroll_seconds(scene):
        return
    if bpy.app.background or not session.simulation.journal.rows:
        session.play(scene, depsgraph.view_layer, True, math.inf)
    else:
        _catch_up_after(SETTLE_SECONDS)


@persistent
def after_reload(*_: object) -> None:
    """An undo or a new file fires no other handler, until something is updated."""
    sessions.forget()
    if stack.is_in_use():
        # A depsgraph's first evaluation does not count as an update.
        bpy.context.evaluated_depsgraph_get()
        bpy.context.scene.update_tag()


@persistent
def before_render(scene: Scene, *_: object) -> None:
    """A script may have edited the scene without updating the viewport."""
    if session := sessions.find(scene):
        session.timeline.forget()


@persistent
def before_save(*_: object) -> None:
    stack.remove_leftovers()
    sessions.open_all()


@persistent
def after_save(*_: object) -> None:
    sessions.follow_file()


@persistent
def before_load(*_: object) -> None:
    _stop_catching_up()
    sessions.close_all()
    folders.remove_scratch()


HANDLERS = {
    "frame_change_post": on_frame,
    "depsgraph_update_post": on_edit,
    "undo_post": after_reload,
    "redo_post": after_reload,
    "render_init": before_render,
    "save_pre": before_save,
    "save_post": after_save,
    "load_pre": before_load,
    "load_post": after_reload,
}


def attach() -> None:
    for event, handler in HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)


def detach() -> None:
    for event, handler in HANDLERS.items():
        if handler in getattr(bpy.app.handlers, event):
            getattr(bpy.app.handlers, event).remove(handler)
    before_load()
