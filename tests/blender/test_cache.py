"""Playing, scrubbing, baking, saving and rendering."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import bpy
import numpy as np

from tests.blender.harness import (Array, BlenderTest, bake, ball, collide, curtain, is_stale, key,
                                   messages, module, play, points, points_at, render_elsewhere,
                                   session)
from tests.cli.harness import PROGRAM


def stamps(folder: Path | None = None) -> dict[str, int]:
    """Each frame's file is a new one whenever the frame is made."""
    files = Path(folder or session().simulation.folder).glob("state*")
    return {path.name: path.stat().st_mtime_ns for path in files}


class Playing(BlenderTest):
    def test_scrubbing_reads_the_cache_and_a_jump_equals_playing(self) -> None:
        sheet = curtain()
        key(sheet, "location", {1: (0, 0, 0), 4: (0.1, 0, 0), 8: (0, 0, 0)})
        played = {frame: points_at(sheet, frame) for frame in range(1, 9)}
        made = stamps()
        for frame in (3, 8, 1, 5, 2):
            self.assert_close(points_at(sheet, frame), played[frame], 0)
        self.assert_close(points_at(sheet, -5), played[1], 0)
        self.assertEqual(stamps(), made)
        bpy.ops.pleat.free_cache()
        self.assert_close(points_at(sheet, 8), played[8], 0)
        self.assertEqual(bpy.context.scene.frame_current, 8)

    def test_frames_made_ahead_on_two_threads_give_way_to_what_moves_later(self) -> None:
        key(collide(ball(0.1)), "location", {4: (0, 0, -0.2), 6: (0, 0, -0.1)})
        key(bpy.context.scene, "gravity", {6: (0, 0, -9), 7: (0, 0, -5)})
        sheet = curtain()
        expected = {frame: points_at(sheet, frame) for frame in range(1, 9)}
        bpy.context.scene.render.threads = 2
        bpy.ops.pleat.free_cache()
        play(1)
        for frame in (2, 1, 3, 4, 5, 6, 7, 8):
            self.assert_close(points_at(sheet, frame), expected[frame], 0)
            self.assertEqual(len(stamps()), max(frame, 2))

    def test_a_run_ends_with_the_scene_but_can_be_played_past_that(self) -> None:
        bpy.context.scene.frame_end = 3
        sheet = curtain()
        play(3)
        self.assertEqual(session().simulation.at(2).query("scene")["frames"], 2)
        past = points_at(sheet, 6)
        bpy.context.scene.frame_end = 9
        bpy.ops.pleat.free_cache()
        self.assert_close(points_at(sheet, 6), past, 0)

    def test_what_stays_as_it_is_is_not_set_again(self) -> None:
        """The library would drop each frame that it has made ahead."""
        sheet = curtain(detail_group="Pin")
        sheet.pleat.cloth.pin_group = ""
        key(sheet, "location", {1: (0, 0, 0), 5: (1, 0, 0)})
        play(1)
        pleat = module("library").Pleat
        with patch.object(pleat, "set") as set_key, patch.object(pleat, "set_arrays") as set_arrays:
            play(3)
        set_key.assert_not_called()
        self.assertEqual([call.args[1] for call in set_arrays.call_args_list], [{}, {}])

    def test_each_kind_of_change_makes_the_cache_stale(self) -> None:
        sphere = collide(ball(0.1, location=(0, 0, -0.2)))
        sheet = curtain()
        changes: dict[str, Callable[[], object]] = {
            "setting": lambda: setattr(sheet.pleat.cloth, "fabric", "denim"),
            "gravity": lambda: setattr(bpy.context.scene, "gravity", (0, 0, -12)),
            "collider": lambda: setattr(sphere, "location", (0, 0, -0.15)),
            "vertex": lambda: setattr(sheet.data.vertices[0], "co", (-0.6, -0.6, 0)),
            "weight": lambda: sheet.vertex_groups[0].add([0], 1, "REPLACE"),
            "earlier key": lambda: key(sphere, "scale", {1: (1, 1, 1), 4: (1.4, 1.4, 1.4),
                                                         5: (1, 1, 1)}),
            "removal": lambda: bpy.data.objects.remove(sphere),
        }
        for name, change in changes.items():
            with self.subTest(name):
                before = points_at(sheet, 5)
                self.assertFalse(is_stale())
                change()
                self.assertTrue(is_stale())
                self.assert_close(points(sheet), before, 0)
                play(6, 6)
                self.assert_differ(points_at(sheet, 5), before)

    def test_other_edits_leave_it_fresh(self) -> None:
        sheet = curtain()
        sheet.modifiers.new("Solidify", "SOLIDIFY")
        play(4)
        made = stamps()
        key(ball(), "location", {1: (0, 0, 0), 5: (1, 1, 1)})
        sheet.modifiers["Solidify"].thickness = 0.1
        sheet.data.materials.append(bpy.data.materials.new("New"))
        bpy.context.scene.frame_start, bpy.context.scene.name = 3, "Renamed"
        self.assertFalse(is_stale())
        sheet.pleat.cloth.pressure = 1
        self.assertTrue(is_stale())
        sheet.pleat.cloth.pressure = 0
        self.assertFalse(is_stale())
        play(4)
        self.assertEqual(stamps(), made)

    def test_nothing_is_simulated_in_edit_mode_or_while_disabled(self) -> None:
        sheet = curtain()
        expected = points_at(sheet, 5)
        bpy.ops.pleat.free_cache()
        play(2)
        bpy.ops.object.mode_set(mode="EDIT")
        play(4, 3)
        self.assertIn("Edit Mode", messages())
        bpy.ops.object.mode_set(mode="OBJECT")
        sheet.hide_viewport = True
        play(4, 3)
        self.assertEqual(len(stamps()), 2)
        sheet.hide_viewport = False
        self.assert_close(points_at(sheet, 5), expected, 0)

    def test_damage_to_the_cache_is_mended(self) -> None:
        sheet = curtain()
        expected = points_at(sheet, 4)
        folder = session().simulation.folder
        for name in ("state_0003.pleat", "state_0000.pleat", "scene.pleat", "blender.jsonl", ""):
            with self.subTest(name):
                points_at(sheet, 6)
                session().simulation.close()
                if name:
                    (folder / name).write_text("{")
                else:
                    shutil.rmtree(folder)
                self.assert_close(points_at(sheet, 4), expected, 0)
                self.assertIsNone(session().error)


class Baking(BlenderTest):
    def test_a_bake_resumes_and_outlives_edits(self) -> None:
        sheet = curtain()
        expected = points_at(sheet, 8)
        bpy.ops.pleat.free_cache()
        bake(4)
        made = stamps()
        bake(8)
        self.assertLessEqual(made.items(), stamps().items())
        sheet.pleat.cloth.fabric = "leather"
        sheet.modifiers.new("Subdivision", "SUBSURF")
        bpy.ops.object.modifier_move_to_index(modifier="Subdivision", index=0)
        play(1)
        self.assertTrue(is_stale())
        self.assert_close(points_at(sheet, 8), expected, 0)
        bake(8)
        self.assert_differ(points_at(sheet, 8), expected)

    def test_a_bake_that_fails_unlocks_the_folder_and_returns_to_its_frame(self) -> None:
        sphere = collide(ball(0.1, location=(0, 0, -1)))
        key(sphere.modifiers.new("Subdivision", "SUBSURF"), "show_viewport", {1: False, 4: True})
        curtain()
        play(2)
        with self.assertRaisesRegex(RuntimeError, "must keep its own"):
            bake(6)
        self.assertEqual((bpy.context.scene.frame_current, len(stamps())), (2, 3))
        done = subprocess.run([PROGRAM, "simulate", session().simulation.folder, "--resume",
                               "--frames", "2"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_a_bake_that_cannot_begin_stays_at_its_frame(self) -> None:
        curtain(max_edge=0.01)
        play(3)
        with self.assertRaisesRegex(RuntimeError, "above max edge"):
            bake(6)
        self.assertEqual(bpy.context.scene.frame_current, 3)

    def test_a_baked_file_moves_with_its_cache_folder(self) -> None:
        sheet = curtain()
        bake(6)
        expected = [points_at(sheet, frame) for frame in (5, 2)]
        (self.folder / "a").mkdir()
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "a/shot.blend"))
        bpy.ops.wm.read_homefile(use_empty=True)
        (self.folder / "a").rename(self.folder / "b")
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / "b/shot.blend"))
        sheet = bpy.data.objects["Grid"]
        self.assert_close(points(sheet), expected[1], 0)
        made = stamps()
        self.assertEqual((len(made), session().simulation.folder.parent),
                         (6, self.folder / "b/shot_pleat"))
        self.assert_close(points_at(sheet, 5), expected[0], 0)
        self.assertFalse(is_stale())
        play(8)
        self.assertLess(made.items(), stamps().items())

    def test_a_second_file_has_a_cache_of_its_own(self) -> None:
        sheet = curtain()
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "one.blend"))
        bake(3)
        first, kept = session().simulation.folder, stamps()
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "two.blend"))
        self.assertEqual(stamps().keys(), kept.keys())
        sheet.pleat.cloth.pressure = 1
        bake(5)
        self.assertEqual(stamps(first), kept)

    def test_a_folder_that_cannot_be_written_is_an_error(self) -> None:
        (self.folder / "file").touch()
        bpy.context.scene.pleat.cache_folder = str(self.folder / "file")
        sheet = curtain()
        self.assertEqual(len(points_at(sheet, 2)), 25)
        self.assertRegex(messages(), "Not a directory|already exists")


def aim_camera(output: Path) -> None:
    """From the side, onto a clear film."""
    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=(3, 0, 0.5), rotation=(np.pi / 2.3, 0, np.pi / 2))
    scene.camera, scene.render.engine = bpy.context.object, "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = 4, False
    scene.render.resolution_x = scene.render.resolution_y = 32
    scene.render.film_transparent, scene.render.filepath = True, str(output)


def coverage(path: Path) -> Array:
    return np.array(bpy.data.images.load(str(path)).pixels)[3::4]


class Rendering(BlenderTest):
    def test_a_render_simulates_as_the_viewport_does(self) -> None:
        collide(ball(0.1, location=(0, 0, -0.15))).hide_render = True
        sheet = curtain()
        sheet.modifiers.new("Subdivision", "SUBSURF").render_levels = 3
        bpy.ops.object.modifier_move_to_index(modifier="Subdivision", index=0)
        scene = bpy.context.scene
        aim_camera(self.folder / "cold")
        scene.render.use_motion_blur = True
        scene.frame_start, scene.frame_end = 5, 7
        bpy.ops.render.render(animation=True)
        rendered = points_at(sheet, 7)
        bpy.ops.pleat.free_cache()
        self.assert_close(points_at(sheet, 7), rendered, 0)
        for name, has_blur in (("warm", True), ("sharp", False)):
            scene.render.filepath, scene.render.use_motion_blur = str(self.folder / name), has_blur
            bpy.ops.render.render(write_still=True)
        cold = coverage(self.folder / "cold0007.png")
        self.assert_close(coverage(self.folder / "warm.png"), cold, 0)
        self.assert_differ(coverage(self.folder / "sharp.png"), cold)
        self.assert_differ(coverage(self.folder / "cold0006.png"), cold)

    def test_another_blender_renders_any_frame_of_a_bake(self) -> None:
        sheet = curtain()
        bake(8)
        aim_camera(self.folder / "here")
        play(7, 7)
        bpy.ops.render.render(write_still=True)
        play(1)
        sheet.hide_viewport = True
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "shot.blend"))
        made = stamps()
        done = render_elsewhere(self.folder / "shot.blend", self.folder / "there", 7)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assert_close(coverage(self.folder / "there0007.png"),
                          coverage(self.folder / "here.png"), 0)
        self.assertEqual(stamps(), made)
