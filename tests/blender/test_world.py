"""What a cloth takes from the scene around it."""

import math

import bpy
import numpy as np

from tests.blender.harness import (BlenderTest, add_cloth, ball, collide, crossings, curtain, grid,
                                   key, messages, paint, play, points, points_at, session, weights)

UPRIGHT = (math.pi / 2, 0, 0)


def fall(sheet: bpy.types.Object, frame: int) -> list[float]:
    """How far an edge-on sheet has gone, which air does not slow."""
    start = points_at(sheet, 1).min(axis=0)
    return list(points_at(sheet, frame).min(axis=0) - start)


class Weights(BlenderTest):
    def test_a_lighter_pin_gives_more(self) -> None:
        sags = []
        for weight in (1, 0.5, 0.1, 0):
            sheet = grid(rotation=UPRIGHT)
            paint(sheet, "Pin", lambda at: weight * (at.y > 0.49))
            sags.append(0.5 - points_at(add_cloth(sheet), 6)[:, 2].max())
            bpy.data.objects.remove(sheet)
        self.assert_close(sags[0], 0)
        self.assertTrue((np.diff(sags) > 1e-5).all(), sags)

    def test_animated_weights_let_go(self) -> None:
        sheet = grid(rotation=UPRIGHT)
        paint(sheet, "Pin", lambda at: at.y > 0.49)
        mix = sheet.modifiers.new("Mix", "VERTEX_WEIGHT_MIX")
        mix.vertex_group_a, mix.mix_set = "Pin", "A"
        key(mix, "mask_constant", {3: 0, 4: 1})
        add_cloth(sheet)
        self.assert_close(points_at(sheet, 3)[:, 2].max(), 0.5)
        self.assertLess(points_at(sheet, 8)[:, 2].max(), 0.4)
        self.assert_exports_alike([sheet], 8)

    def test_a_group_paints_detail(self) -> None:
        sheet = grid()
        paint(sheet, "Fine", lambda at: at.x > 0.2)
        shown = points_at(add_cloth(sheet, detail_group="Fine", min_edge=0.03), 2)
        self.assertGreater((shown[:, 0] > 0.24).sum(), 8 * (shown[:, 0] < -0.24).sum())
        sheet.vertex_groups["Fine"].name = "Other"
        points(sheet)
        self.assertIn('has no vertex group "Fine"', messages())


class Colliders(BlenderTest):
    def test_a_deforming_collider_lifts_the_cloth_even_when_hidden(self) -> None:
        table = grid(2, 2)
        table.shape_key_add()
        raised = table.shape_key_add()
        for point in raised.data:
            point.co.z = 0.2
        key(raised, "value", {1: 0, 9: 1})
        collide(table).hide_set(True)
        sheet = add_cloth(grid(location=(0, 0, 0.01)))
        self.assert_close(points_at(sheet, 5)[:, 2], 0.1, 0.01)
        self.assertEqual(crossings(sheet, table), 0)
        self.assert_exports_alike([sheet], 6)

    def test_a_moving_collider_drags_by_its_friction(self) -> None:
        table = collide(grid(1, 3))
        key(table, "location", {3: (0, 0, 0), 12: (0.2, 0, 0)})
        sheet = add_cloth(grid(location=(0, 0, 0.003)))
        self.assertGreater(points_at(sheet, 9)[:, 0].min(), -0.45)
        table.collision.cloth_friction = 0
        self.assert_close(points_at(sheet, 9)[:, 0].min(), -0.5, 0.002)
        table.collision.use = False
        self.assertLess(points_at(sheet, 9)[:, 2].max(), -0.1)

    def test_cloths_collide_with_each_other(self) -> None:
        net = grid()
        paint(net, "Pin", lambda at: max(abs(at.x), abs(at.y)) > 0.49)
        collide(add_cloth(net))
        towel = add_cloth(grid(size=0.5, location=(0, 0, 0.05)))
        play(12)
        self.assertGreater(points(towel)[:, 2].min(), points(net)[:, 2].min())
        self.assertEqual(crossings(net, towel), 0)
        self.assert_exports_alike([net, towel], 12)

    def test_a_warning_names_the_objects_and_shows_the_place(self) -> None:
        bpy.context.scene.unit_settings.scale_length = 0.5
        collide(ball(location=(5, 0, 0))).name = "Head"
        sheet = grid(location=(5, 0, 0.1))
        paint(sheet, "Pin", lambda at: 1)  # so that it cannot be untangled
        add_cloth(sheet)
        self.assertIn('"Grid" starts through "Head"', messages())
        bpy.ops.pleat.show_place(position=session().notices(bpy.context.scene)[0].position)
        self.assert_close(math.dist(bpy.context.scene.cursor.location, (5, 0, 0)), 0.25, 0.1)

    def test_a_collider_that_gains_vertices_is_an_error(self) -> None:
        table = grid(1, 2, location=(0, 0, -1))
        key(table.modifiers.new("Array", "ARRAY"), "count", {3: 1, 4: 2})
        collide(table)
        sheet = curtain()
        self.assert_close(points_at(sheet, 6), points_at(sheet, 3))
        self.assertIn('"Grid" goes from 4 vertices to 8', messages())


class Scene(BlenderTest):
    def test_gravity_and_frame_rate(self) -> None:
        scene, sheet = bpy.context.scene, add_cloth(grid(rotation=UPRIGHT))
        scene.gravity, scene.render.fps, scene.render.fps_base = (2, 0, -1), 20, 2
        self.assert_close(fall(sheet, 6), [0.25, 0, -0.125], 0.003)
        scene.use_gravity = False
        self.assert_close(fall(sheet, 6), 0)

    def test_units_of_a_centimetre(self) -> None:
        bpy.context.scene.unit_settings.scale_length = 0.01
        sheet = add_cloth(grid(size=100, rotation=UPRIGHT), min_edge=8)
        self.assert_close(fall(sheet, 7), [0, 0, -981 / 32], 0.4)
        bpy.context.scene.gravity.z = -160
        self.assert_close(fall(sheet, 7), [0, 0, -160 / 32], 0.1)
        self.assert_exports_alike([sheet], 3, unit=0.01)

    def test_wind_blows_along_its_field_and_within_its_reach(self) -> None:
        sheet = curtain()
        sheet.rotation_euler = UPRIGHT
        bpy.ops.object.effector_add(type="WIND", rotation=UPRIGHT, location=(0, 2, 0))
        field = bpy.context.object.field
        key(field, "strength", {1: 0, 4: 9})
        self.assertLess(points_at(sheet, 8)[:, 1].min(), -0.1)
        self.assert_exports_alike([sheet], 8)
        field.use_max_distance, field.distance_max = True, 1
        self.assert_close(points_at(sheet, 8)[:, 1], 0, 1e-3)

    def test_an_unapplied_transform_is_as_good_as_an_applied_one(self) -> None:
        sheet = curtain(remesh_mode="off")
        sheet.scale, sheet.rotation_euler, sheet.location = (0.5, 2, 3), (0.2, 0, 1), (1, 2, 3)
        unapplied = points_at(sheet, 5)
        bpy.ops.object.transform_apply()
        self.assert_close(points_at(sheet, 5), unapplied, 1e-3)

    def test_only_pins_follow_a_moving_owner(self) -> None:
        sheet = curtain()
        key(sheet, "location", {1: (0, 0, 0), 5: (0, 0, 0.2)})
        heights = points_at(sheet, 5)[:, 2]
        self.assert_close(heights[weights(sheet, "Pin") > 0.9999], 0.2)
        self.assertLess(heights.min(), 0)
