"""A window while frames are made. Its clock is turned by hand, and the library waits at a gate."""

import math
import threading
from collections.abc import Callable
from typing import Any
from unittest.mock import Mock, patch

import bpy

from tests.blender.harness import (BlenderTest, ball, collide, curtain, is_stale, key, messages,
                                   module, play, points, points_at, session)
from tests.blender.test_window import draw_all, stand_in, window_context

LAST = 5
MOST_TURNS = 50


class InWindow(BlenderTest):
    def replace(self, holder: object, name: str, value: object) -> None:
        patcher = patch.object(holder, name, value)
        patcher.start()
        self.addCleanup(patcher.stop)

    def gated(self, call: Callable[..., None]) -> Callable[..., None]:
        def wait_and_call(*arguments: Any, **options: Any) -> None:
            if threading.current_thread() is not threading.main_thread():
                self.gate.acquire()
                if self.failure:
                    raise module("library").PleatError(self.failure)
            call(*arguments, **options)

        return wait_and_call

    def setUp(self) -> None:
        super().setUp()
        self.scene, self.playing = bpy.context.scene, module("playing")
        self.scene.frame_end, self.scene.render.threads = LAST, 2
        key(collide(ball(0.1)), "location", {1: (0, 0, -0.2), LAST: (0, 0, -0.1)})
        self.sheet = curtain()
        self.expected = {frame: points_at(self.sheet, frame) for frame in range(LAST, 0, -1)}
        bpy.ops.pleat.free_cache()
        self.gate, self.failure, self.is_playing = threading.Semaphore(0), "", False
        pleat, job = module("library").Pleat, module("running.job").Job
        for name in ("start", "advance"):
            self.replace(pleat, name, self.gated(getattr(pleat, name)))
        wait = job.wait

        def open_for_a_long_wait(own: Any, seconds: float) -> bool:
            if seconds == math.inf and not wait(own, 0):
                self.gate.release()
            return bool(wait(own, seconds))

        self.replace(job, "wait", open_for_a_long_wait)
        self.replace(self.playing, "TURN_SECONDS", 0)
        self.replace(self.playing, "_is_playing", lambda: self.is_playing)
        self.addCleanup(module("sessions").close_all)

    def go_to(self, frame: int) -> None:
        """As Blender itself does."""
        with patch.object(module("handlers"), "_is_from_window", lambda: True):
            self.scene.frame_set(frame)

    def let_it_finish(self) -> None:
        if job := session().simulation._job:
            job.wait(math.inf)

    def assert_shows(self, frame: int) -> None:
        self.assertEqual(self.scene.frame_current, frame)
        self.assert_close(points(self.sheet), self.expected[frame], 0)


class Playback(InWindow):
    def tick(self) -> None:
        self.is_playing = True
        self.go_to(self.scene.frame_current % LAST + 1)

    def settle(self) -> None:
        for _ in range(MOST_TURNS):
            self.let_it_finish()
            if self.playing._take_turn() is None:
                return
        self.fail("the timer never rests")

    def test_it_waits_at_each_frame_until_the_next_is_made(self) -> None:
        for frame in range(1, LAST):
            for _ in range(2):
                self.tick()
                self.assertIsNotNone(self.playing._take_turn())
                self.assert_shows(frame)
            self.assertIn(f"Simulating frame {frame + 1}", draw_all().labels)
            self.let_it_finish()
            self.playing._take_turn()
        self.assert_shows(LAST)
        self.assertIsNone(self.playing._take_turn())
        self.tick()
        self.assert_shows(1)

    def test_stopping_drops_the_frame_in_hand(self) -> None:
        self.tick()
        self.is_playing = False
        self.playing._take_turn()
        self.settle()
        self.assert_shows(1)
        self.assertEqual((session().simulation.last_frame, messages()), (0, ""))
        self.assert_close(points_at(self.sheet, LAST), self.expected[LAST], 0)

    def test_whoever_reads_the_result_gets_the_right_frame(self) -> None:
        def save() -> None:
            bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "shot.blend"))

        def bake() -> None:
            bpy.ops.pleat.bake()
            self.assertEqual(session().simulation.last_frame, LAST - 1)

        for interruption in (lambda: None, save, bake):
            for frame in (1, 3, LAST):
                with self.subTest(interruption.__name__, frame=frame):
                    play(1)
                    bpy.ops.pleat.free_cache()
                    play(2)
                    self.tick()
                    self.assertTrue(session().simulation.is_busy)
                    interruption()
                    self.scene.frame_set(frame)
                    self.assert_shows(frame)

    def test_an_edit_starts_it_again_and_it_comes_back_to_its_frame(self) -> None:
        self.sheet.pleat.cloth.pressure = 5
        play(3)
        self.tick()
        self.sheet.pleat.cloth.pressure = 0
        self.assertTrue(is_stale())
        self.settle()
        self.assert_shows(LAST)

    def test_an_edit_during_the_start_is_not_lost(self) -> None:
        self.sheet.location.x = 1
        bpy.context.view_layer.update()
        session().free()
        self.go_to(2)
        self.sheet.location.x = 0
        bpy.context.view_layer.update()
        self.settle()
        self.assert_shows(2)

    def test_a_start_that_is_dropped_leaves_no_log_of_the_frames_before(self) -> None:
        play(3)
        self.sheet.pleat.cloth.pressure = 5
        self.assertTrue(is_stale())
        self.go_to(2)
        session().simulation.close()
        self.assertEqual(module("running.journal").Journal(session().simulation.folder).rows, [])

    def test_a_failure_is_shown_and_lets_it_go_on(self) -> None:
        self.tick()
        self.failure = "the cloth is stuck"
        self.settle()
        self.tick()
        self.assertEqual((self.scene.frame_current, messages()), (3, "The cloth is stuck"))
        self.assertFalse(session().simulation.is_busy)

    def test_a_jump_shows_the_frames_as_they_come(self) -> None:
        self.go_to(4)
        for frame in (1, 2, 3):
            self.assert_close(points(self.sheet), self.expected[frame], 0)
            self.let_it_finish()
            self.playing._take_turn()
        self.assert_shows(4)
        self.assertIsNone(self.playing._take_turn())

    def test_a_tool_of_blenders_waits(self) -> None:
        self.go_to(2)
        with bpy.context.temp_override(area=bpy.context.window.screen.areas[0]):
            self.go_to(LAST)
        self.assert_shows(LAST)


class ModalBake(InWindow):
    def start(self) -> None:
        caching = module("operators.caching")
        self.baker, self.context = stand_in(caching.PLEAT_OT_bake), window_context()
        self.baker.report = Mock()
        with patch.object(caching, "bpy", Mock(app=Mock(background=False))):
            self.assertEqual(self.baker.invoke(self.context, None), {"RUNNING_MODAL"})

    def send(self, event: str) -> str:
        return str(self.baker.modal(self.context, Mock(type=event)).pop())

    def bake_until(self, is_reached: Callable[[], bool]) -> str:
        for _ in range(MOST_TURNS):
            self.let_it_finish()
            if (outcome := self.send("TIMER")) == "FINISHED" or is_reached():
                return outcome
        self.fail("the bake never ends")

    def test_it_shows_progress_stops_within_a_frame_and_goes_on(self) -> None:
        self.start()
        self.bake_until(lambda: self.scene.frame_current == 4)
        self.assertEqual([self.send("MOUSEMOVE"), self.send("TIMER")], ["RUNNING_MODAL"] * 2)
        status = self.context.workspace.status_text_set
        status.assert_called_with("Baking frame 4 of 5. Esc stops.")
        self.assertEqual(self.send("ESC"), "FINISHED")
        status.assert_called_with(None)
        self.context.window_manager.event_timer_remove.assert_called_once()
        self.assert_shows(1)
        self.assertIn("Baked frames 1 to 3", draw_all().labels)
        self.start()
        self.bake_until(lambda: False)
        self.assertIn("Baked frames 1 to 5", draw_all().labels)
        self.assert_close(points_at(self.sheet, LAST), self.expected[LAST], 0)
        self.baker.report.assert_not_called()

    def test_a_preroll_can_be_stopped_or_fail(self) -> None:
        self.scene.pleat.preroll_mode = "on"
        self.start()
        self.assertEqual([self.send("TIMER"), self.send("ESC")], ["RUNNING_MODAL", "FINISHED"])
        self.failure = "the cloth is stuck"
        self.start()
        self.bake_until(lambda: False)
        self.baker.report.assert_called_once_with({"ERROR"}, "The cloth is stuck")
        journal = session().simulation.journal
        self.assertEqual((journal.rows, journal.is_baked), ([], False))
