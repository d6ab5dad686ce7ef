"""Tearing, and Pleat Soft Body."""

import bmesh
import bpy
import numpy as np
from bpy.types import Object

from tests.blender.harness import (Array, BlenderTest, activate, add_cloth, collide, column,
                                   crossings, evaluated, grid, key, messages, paint, play, points,
                                   points_at)


def pull_apart(owner: Object, distance: float, last: int) -> None:
    """Pins both ends along y, and draws the far one away."""
    end = max(vertex.co.y for vertex in owner.data.vertices)
    paint(owner, "Pin", lambda at: abs(at.y) > 0.99 * end)
    owner.shape_key_add()
    pulled = owner.shape_key_add()
    for point in pulled.data:
        point.co.y += distance * (point.co.y > 0)
    key(pulled, "value", {1: 0, last: 1})
    bpy.context.scene.use_gravity = False


def islands(owner: Object) -> Array:
    return column(evaluated(owner).attributes["island"].data, "value")


def volume(owner: Object) -> float:
    whole = bmesh.new()
    whole.from_mesh(evaluated(owner))
    return float(whole.calc_volume(signed=True))


def cube(size: float, **placing: object) -> Object:
    bpy.ops.mesh.primitive_cube_add(size=size, **placing)
    return bpy.context.object


def add_soft_body(owner: Object, **settings: object) -> Object:
    for name, value in settings.items():
        setattr(owner.pleat.soft_body, name, value)
    activate(owner)
    assert bpy.ops.pleat.add_soft_body() == {"FINISHED"}
    return owner


class Breaking(BlenderTest):
    def assert_in_pieces(self, owner: Object) -> None:
        numbers, heights = islands(owner), points(owner)[:, 1]
        self.assertNotEqual(numbers[heights.argmin()], numbers[heights.argmax()])
        ends = numbers[column(evaluated(owner).edges, "vertices")]
        self.assert_close(ends[:, 0], ends[:, 1], 0)

    def test_cloth_tears_into_islands_and_loses_none(self) -> None:
        strip = grid(size=0.4)
        pull_apart(strip, 0.2, 10)
        add_cloth(strip, min_edge=0.04, use_tearing=True)
        play(2)
        self.assertEqual(set(islands(strip)), {0})
        play(10)
        self.assert_in_pieces(strip)
        uvs = column(evaluated(strip).uv_layers[0].data, "uv").reshape(-1, 3, 2)
        self.assert_close(np.linalg.det(uvs[:, 1:] - uvs[:, :1]).sum() / 2, 1, 1e-5)
        self.assert_exports_alike([strip], 10)
        strip.pleat.cloth.use_tearing = False
        self.assert_close(np.ptp(points_at(strip, 10)[:, 1]), 0.6)
        self.assertNotIn("island", evaluated(strip).attributes)

    def test_a_soft_body_breaks_into_closed_islands(self) -> None:
        bar = cube(0.1)
        bar.modifiers.new("Subdivision", "SUBSURF").subdivision_type = "SIMPLE"
        bar.modifiers["Subdivision"].levels = 3
        bpy.ops.object.modifier_apply(modifier="Subdivision")
        pull_apart(bar, 0.08, 8)
        add_soft_body(bar, edge=0.02, damping=0.01, use_tearing=True, tear_strain=0.2)
        self.assertEqual(set(islands(bar)), {0})
        play(12)
        self.assert_in_pieces(bar)
        mesh = evaluated(bar)
        self.assertEqual(set(column(mesh.loops, "vertex_index")), set(range(len(mesh.vertices))))
        self.assertFalse((np.bincount(column(mesh.loops, "edge_index")) % 2).any())
        self.assert_close(volume(bar), 0.001, 5e-5)
        self.assert_exports_alike([bar], 12)

    def test_a_soft_body_that_yields_stays_longer(self) -> None:
        bar = cube(0.1)
        pull_apart(bar, 0.03, 4)
        mix = bar.modifiers.new("Let go", "VERTEX_WEIGHT_MIX")
        mix.vertex_group_a, mix.mix_set = "Pin", "A"
        key(mix, "mask_constant", {4: 0, 5: 1})
        add_soft_body(bar, edge=0.04, damping=0.01)
        self.assert_close(np.ptp(points_at(bar, 14)[:, 1]), 0.1, 0.003)
        bar.pleat.soft_body.yield_strain = 0.05
        self.assertGreater(np.ptp(points_at(bar, 14)[:, 1]), 0.11)


class SoftBody(BlenderTest):
    def test_the_default_cube_lands_and_keeps_its_volume(self) -> None:
        floor = collide(grid(1, 10))
        jelly = cube(2, location=(0, 0, 1.2))
        jelly.data.materials.append(bpy.data.materials.new("Jelly"))
        add_soft_body(jelly)
        self.assert_close(volume(jelly), 8, 0.01)
        tops = [points_at(jelly, frame)[:, 2].max() for frame in range(1, 13)]
        self.assertTrue(1.6 < min(tops) < 1.95, tops)
        self.assert_close(volume(jelly), 8, 0.4)
        self.assertEqual((crossings(jelly, floor), messages()), (0, ""))
        mesh = evaluated(jelly)
        self.assertEqual(len(mesh.vertices) - len(mesh.edges) + len(mesh.polygons), 2)
        self.assertEqual((mesh.materials[0].name, set(islands(jelly))), ("Jelly", {0}))
        uvs = column(mesh.uv_layers[0].data, "uv").reshape(-1, 3, 2)
        self.assertLess(np.ptp(uvs, axis=1).max(), 0.1)
        shown = points(jelly)
        jelly.pleat.soft_body.keep_topology = True
        self.assertEqual(len(points(jelly)), 8)
        self.assert_close(points(jelly)[:, 2].max(), shown[:, 2].max(), 0.1)

    def test_a_cloth_holds_a_soft_body(self) -> None:
        hammock = grid()
        paint(hammock, "Pin", lambda at: abs(at.x) > 0.49)
        add_cloth(hammock)
        cushion = add_soft_body(cube(0.2, location=(0, 0, 0.12)), edge=0.07, density=100)
        play(8)
        self.assertEqual(crossings(hammock, cushion), 0)
        self.assertGreater(points(cushion)[:, 2].min(), points(hammock)[:, 2].min())
        self.assertLess(points(cushion)[:, 2].min(), 0)
        self.assert_exports_alike([hammock, cushion], 4)

    def test_a_mesh_that_encloses_nothing_is_an_error(self) -> None:
        sheet = add_soft_body(grid())
        self.assertRegex(messages(), '^"Grid".*enclose')
        self.assertEqual(len(points_at(sheet, 3)), 25)

    def test_edges_far_too_short_are_an_error(self) -> None:
        add_soft_body(cube(1), edge=1e-4)
        self.assertRegex(messages(), '^"Cube".*tetrahedra')
