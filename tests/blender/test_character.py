"""The preroll, contact groups and layers."""

import math
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from tests.blender.harness import (Array, BlenderTest, add_cloth, bake, ball, collide, curtain,
                                   grid, key, messages, module, paint, play, points, points_at,
                                   render_elsewhere, session)


def armature() -> Object:
    """One bone from the origin along y, so that its axes are the world's."""
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    rig.data.edit_bones[0].tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.pose.bones[0].rotation_mode = "XYZ"
    return rig


def skinned(owner: Object, rig: Object) -> Object:
    paint(owner, "Bone", lambda at: 1)
    owner.modifiers.new("Armature", "ARMATURE").object = rig
    return owner


def tray(rig: Object) -> Object:
    owner = collide(skinned(grid(2, 2), rig))
    owner.collision.cloth_friction = 20
    return owner


def napkin(**settings: Any) -> Object:
    """It lies on a tray, off its middle, and follows no armature."""
    return add_cloth(grid(2, 0.5, location=(0.5, 0, 0.01)), remesh_mode="off", **settings)


def start_of_run() -> Any:
    scene = bpy.context.scene
    with module("playing").exclusive():
        with session().timeline.visit(scene, bpy.context.view_layer) as visit:
            return visit.start()


def turned(places: Array, axis: int, angle: float) -> Array:
    one, other = (axis + 1) % 3, (axis + 2) % 3
    result = places.copy()
    result[:, one] = math.cos(angle) * places[:, one] - math.sin(angle) * places[:, other]
    result[:, other] = math.sin(angle) * places[:, one] + math.cos(angle) * places[:, other]
    return result


class Preroll(BlenderTest):
    def test_it_is_automatic_with_a_rigged_collider_only(self) -> None:
        floor, sheet = collide(grid(2, 2)), napkin()
        self.assert_close(points_at(sheet, 1)[:, 2], 0.01)
        skinned(floor, armature())
        self.assertLess(points_at(sheet, 1)[:, 2].max(), 0.002)
        bpy.context.scene.pleat.preroll_mode = "off"
        self.assert_close(points_at(sheet, 1)[:, 2], 0.01)

    def test_it_lasts_as_long_as_it_is_asked_to(self) -> None:
        settings = bpy.context.scene.pleat
        settings.preroll_mode, settings.preroll_time = "on", 0.25
        sheet = add_cloth(grid(rotation=(math.pi / 2, 0, 0)), remesh_mode="off")
        self.assert_close(points_at(sheet, 1)[:, 2].mean(), -9.81 * 0.25**2 / 2, 0.01)

    def test_a_file_from_before_it_keeps_its_bake(self) -> None:
        settings = bpy.context.scene.pleat
        tray(armature())
        napkin()
        settings.property_unset("preroll_mode")
        bake(2)
        self.assertNotIn("preroll", session().simulation.at(0).query("scene"))
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "old.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / "old.blend"))
        play(2)
        self.assertFalse(session().is_stale)

    def test_loose_cloth_goes_along_to_a_root_that_is_far_and_turned(self) -> None:
        rig = armature()
        key(rig.pose.bones[0], "location", {1: (30, 5, 2), 3: (30.02, 5, 2)})
        key(rig.pose.bones[0], "rotation_euler", {1: (0, 0, 3)})
        tray(rig)
        worn, aside = napkin(), add_cloth(grid(2, 0.5, location=(0, 9, 0)), remesh_mode="off")
        rest = points(worn) * (1, 1, 0)
        self.assert_close(points_at(worn, 1), turned(rest, 2, 3) + (30, 5, 2), 0.003)
        self.assert_close(points(aside).mean(axis=0)[:2], (0, 9), 0.05)
        self.assertEqual(messages(), "")
        self.assert_exports_alike([worn, aside], 3)

    def test_a_limb_keeps_its_length_on_the_way_and_a_constraint_counts(self) -> None:
        rig = armature()
        bpy.ops.object.empty_add(rotation=(0, 2.5, 0))
        rig.pose.bones[0].constraints.new("COPY_ROTATION").target = bpy.context.object
        body = tray(rig)
        napkin()
        posed = points(body)
        poses = start_of_run().items["colliders.0"].lead_in
        for step, pose in enumerate(poses):
            angle = 2.5 * step / len(poses)
            self.assert_close(np.linalg.norm(pose[2] - pose[0]), 2, 1e-5)
            self.assert_close(pose[2, 2] - pose[0, 2], -2 * math.sin(angle), 1e-5)
        self.assertGreater(len(poses), 8)
        self.assertFalse(rig.pose.bones[0].constraints[0].mute)
        self.assert_close(points(body), posed, 0)

    def test_pins_blend_with_the_body_from_the_shape_at_rest(self) -> None:
        rig = armature()
        key(rig.pose.bones[0], "rotation_euler", {1: (0.3, 0, 1), 3: (0.32, 0, 1)})
        key(rig.pose.bones[0], "scale", {1: (1, 1.5, 1)})
        tray(rig)
        sheet = grid(2, 0.5)
        for vertex in sheet.data.vertices:
            vertex.co.z = 0.01
        paint(sheet, "Pin", lambda at: at.y > 0.24)
        skinned(sheet, rig)
        wanted = points(sheet)
        shown = points_at(add_cloth(sheet, remesh_mode="off", keep_topology=True), 1)
        self.assert_close(shown[6:], wanted[6:], 1e-5)
        self.assert_close(np.linalg.norm(shown[1] - shown[7]), 0.5, 0.01)
        sheet.pleat.cloth.keep_topology = False
        self.assert_exports_alike([sheet], 3)

    def test_a_pose_without_a_keyframe_is_kept_and_an_edit_does_not_run_it(self) -> None:
        rig = armature()
        tray(rig)
        sheet = napkin()
        rig.pose.bones[0].location = (0.25, 0, 0)
        bpy.context.view_layer.update()
        self.assertEqual(session().simulation.last_frame, -1)
        self.assert_close(points_at(sheet, 1).mean(axis=0), (0.75, 0, 0), 0.003)
        self.assertEqual(tuple(rig.pose.bones[0].location), (0.25, 0, 0))

    def test_a_render_from_the_command_line_makes_the_same_frames(self) -> None:
        rig = armature()
        key(rig.pose.bones[0], "rotation_euler", {1: (0.2, 0, 1), 3: (0.2, 0, 1.05)})
        tray(rig)
        napkin()
        bpy.ops.object.camera_add()
        scene = bpy.context.scene
        scene.camera, scene.render.engine, scene.cycles.samples = bpy.context.object, "CYCLES", 1
        scene.render.resolution_percentage, scene.cycles.use_denoising = 1, False
        file = self.folder / "shot.blend"
        bpy.ops.wm.save_as_mainfile(filepath=str(file))
        self.assertEqual(render_elsewhere(file, self.folder / "shot", 2).returncode, 0)
        state = self.folder / "shot_pleat/Scene/state_0001.pleat"
        rendered = state.read_bytes()
        bpy.ops.pleat.free_cache()
        play(2)
        self.assertEqual(state.read_bytes(), rendered)


class ContactSettings(BlenderTest):
    def given_weights(self, path: str) -> Any:
        play(2)
        return start_of_run().items[path].arrays().get(module("library").Doubles.CONTACT_WEIGHTS)

    def test_a_colliders_group_is_read_again_when_it_changes(self) -> None:
        floor = collide(grid(1, 2))
        paint(floor, "Left", lambda at: at.x < 0)
        sheet, settings = napkin(), floor.pleat.collider
        self.assertIsNone(self.given_weights("colliders.0"))
        settings.contact_group = "Left"
        bpy.context.view_layer.update()
        self.assertTrue(session().is_stale)
        self.assert_close(self.given_weights("colliders.0"), [1, 0, 1, 0])
        settings.invert_contact_group = True
        self.assert_close(self.given_weights("colliders.0"), [0, 1, 0, 1])
        self.assert_exports_alike([sheet], 4)
        settings.contact_group = "Right"
        play(2)
        self.assertIn('has no vertex group "Right"', messages())

    def test_cloth_falls_through_what_is_left_out(self) -> None:
        floor = collide(grid(4, 2))
        paint(floor, "Right", lambda at: at.x >= 0)
        floor.pleat.collider.contact_group = "Right"
        held, dropped = napkin(), napkin()
        dropped.location.x = -0.5
        self.assertGreater(points_at(held, 8)[:, 2].min(), 0)
        self.assertLess(points(dropped)[:, 2].max(), -0.05)
        paint(held, "All", lambda at: 1)
        held.pleat.cloth.contact_group, held.pleat.cloth.invert_contact_group = "All", True
        self.assertLess(points_at(held, 8)[:, 2].max(), -0.05)

    def test_a_cloth_has_its_group_and_layer(self) -> None:
        collide(ball(location=(0, 0, -1)))
        sheet = curtain(contact_group="Pin", layer=2)
        self.assert_close(self.given_weights("cloths.0"), [0] * 20 + [1] * 5)
        self.assertEqual(session().simulation.at(0).query("scene")["cloths"][0]["layer"], 2)
        self.assert_exports_alike([sheet], 2)
