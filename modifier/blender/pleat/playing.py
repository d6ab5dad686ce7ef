"""Keeps a window alive while frames are made.

The library works on a thread of its own, and a timer takes each frame from it. Meanwhile playback
is held at the frame before, so that the cloth is always seen with the colliders of its own frame.
"""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Depsgraph, Scene, ViewLayer

from . import sessions
from .reading import world
from .session import Session, frame_index

# A window waits this many seconds for frames before it draws again.
TURN_SECONDS = 0.03
# Between two looks at a frame that is being made.
POLL_SECONDS = 0.005

# Held while we evaluate, which makes Blender call the handlers again.
_busy = threading.Lock()


@contextmanager
def exclusive() -> Iterator[None]:
    """Within it, a change of frame neither simulates nor shows."""
    with _busy:
        yield


def is_exclusive() -> bool:
    return _busy.locked()


def is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def view_layer(scene: Scene) -> ViewLayer:
    """The one that inputs are read from."""
    is_active = is_main_thread() and bpy.context.scene == scene
    return bpy.context.view_layer if is_active else scene.view_layers[0]


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()


def _is_scrubbing() -> bool:
    return any(window.screen.is_scrubbing for window in bpy.context.window_manager.windows)


def _is_playing() -> bool:
    windows = bpy.context.window_manager.windows
    return any(window.screen.is_animation_playing for window in windows) and not _is_scrubbing()


def _is_rendering() -> bool:
    """Or exporting, or baking: whatever steps through frames on a thread of its own."""
    return bool(bpy.app.is_job_running("RENDER") or bpy.context.window_manager.is_interface_locked)


def _is_in_operator() -> bool:
    """A jump is evaluated later, outside any editor."""
    return bpy.context.area is not None


def may_lag() -> bool:
    """Of a change of frame by Blender itself. Its tools, as a viewport render, read each frame."""
    return is_main_thread() and not _is_rendering() and (
        _is_playing() or _is_scrubbing() or not _is_in_operator())


def play_to(scene: Scene, frame: int, deadline: float = math.inf) -> bool:
    """Goes to a frame and simulates it, even if no viewport shows it. False if it needs longer."""
    session = sessions.get(scene)
    if session.simulation.is_busy:
        is_free = session.collect(frame_index(scene, frame), deadline)
        if not is_free or session.error:
            return is_free
    with exclusive():
        scene.frame_set(frame)
        layer = view_layer(scene)
        session.play(scene, layer, True, deadline)
        session.show(scene, layer.depsgraph)
    return not (session.simulation.is_busy or session.is_under_way(scene))


def _playback_range(scene: Scene) -> range:
    if scene.use_preview_range:
        return range(scene.frame_preview_start, scene.frame_preview_end + 1)
    return range(scene.frame_start, scene.frame_end + 1)


def _held_frame(scene: Scene, awaited: int) -> int:
    return awaited - 1 if awaited - 1 in _playback_range(scene) else awaited


def hold(scene: Scene) -> None:
    """Before Blender evaluates a new frame. Playback may go back, but not on."""
    session = sessions.find(scene)
    if session and session.awaited is not None:
        held = _held_frame(scene, session.awaited)
        if scene.frame_current < held or not _is_playing() or _is_rendering():
            session.awaited = None
        elif scene.frame_current > held:
            scene.frame_current = held


def follow(session: Session, scene: Scene, depsgraph: Depsgraph) -> None:
    """After Blender has evaluated a frame. What takes longer than a turn is left to the timer."""
    if session.awaited is None:
        session.play(scene, depsgraph.view_layer, True, time.monotonic() + TURN_SECONDS)
        if session.is_under_way(scene) and _is_playing():
            session.awaited = scene.frame_current
            scene.frame_set(_held_frame(scene, session.awaited))
    if session.simulation.is_busy or session.is_under_way(scene, session.awaited):
        start_timer(0)


def _go_on(session: Session, scene: Scene, awaited: int) -> float:
    """Shows the awaited frame, and begins the next. Gives the seconds to show it for."""
    scene.frame_set(awaited)
    layer, following = view_layer(scene), awaited + 1
    session.show(scene, layer.depsgraph)
    session.awaited = None
    if following in _playback_range(scene) and session.is_under_way(scene, following):
        session.awaited = following
        session.play(scene, layer, True, time.monotonic(), following)
    return 1 / world.frames_per_second(scene)


def _take_turn() -> float | None:
    """The timer. It gives the seconds until its next turn."""
    scene = bpy.context.scene
    session = sessions.find(scene)
    if not session or _is_rendering():
        return None
    if not _is_playing():
        session.awaited = None
    awaited, was_busy = session.awaited, session.simulation.is_busy
    if not session.collect(frame_index(scene, awaited), time.monotonic()):
        return POLL_SECONDS
    if not (was_busy or awaited is not None or session.is_behind(scene)):
        return None
    depsgraph = bpy.context.evaluated_depsgraph_get()
    redraw()
    with exclusive():
        session = sessions.get(scene)
        if awaited is not None and not session.is_under_way(scene, awaited):
            return _go_on(session, scene, awaited)
        session.show(scene, depsgraph)
        if not (was_busy and session.error):
            session.play(scene, view_layer(scene), True, time.monotonic() + TURN_SECONDS, awaited)
            session.show(scene, depsgraph)
    return 0 if awaited is not None or session.is_under_way(scene) else None


def stop_timer() -> None:
    if is_main_thread() and bpy.app.timers.is_registered(_take_turn):
        bpy.app.timers.unregister(_take_turn)


def start_timer(seconds: float) -> None:
    """A later start puts off one that is still to come."""
    if seconds:
        stop_timer()
    if not bpy.app.timers.is_registered(_take_turn):
        bpy.app.timers.register(_take_turn, first_interval=seconds)
