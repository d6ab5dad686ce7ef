"""Adaptive Remesh, and its debug panel."""

import json
import subprocess

import bpy
import numpy as np
from bpy.types import Object

from tests.blender.harness import (Array, BlenderTest, add_cloth, column, curtain, evaluated, grid,
                                   key, module, paint, points, points_at, session)
from tests.cli.harness import PROGRAM


def add_remesh(owner: Object, **settings: object) -> Object:
    for name, value in settings.items():
        setattr(owner.pleat.remesh, name, value)
    assert bpy.ops.pleat.add_remesh() == {"FINISHED"}
    return owner


def edge_ends(owner: Object) -> Array:
    return np.array(points(owner)[column(evaluated(owner).edges, "vertices")])


def longest_edge(owner: Object) -> float:
    return float(np.linalg.norm(np.diff(edge_ends(owner), axis=1), axis=2).max())


class Remeshing(BlenderTest):
    def test_it_follows_the_curvature_of_an_animated_input(self) -> None:
        sheet = grid(32)
        sheet.shape_key_add()
        wave = sheet.shape_key_add()
        for point in wave.data:
            point.co.z = 0.05 * np.sin(12 * point.co.x) ** 2 * (point.co.x > 0)
        key(wave, "value", {1: 0, 2: 1})
        flat = points_at(add_remesh(sheet), 1)
        self.assertLess(len(flat), 150)
        wavy = points_at(sheet, 2)
        self.assertGreater((wavy[:, 0] > 0).sum(), 3 * (wavy[:, 0] < 0).sum())
        self.assert_close(wavy[:, 2].max(), 0.05, 0.002)
        self.assert_close(points_at(sheet, 1), flat, 0)

    def test_static_edges_are_measured_in_the_world(self) -> None:
        sheet = add_remesh(grid(1), remesh_mode="static", min_edge=0.2)
        count = len(points(sheet))
        sheet.scale.x = 3
        self.assertTrue(0.15 < longest_edge(sheet) < 0.2001)
        self.assertGreater(len(points(sheet)), 2 * count)

    def test_an_object_in_two_scenes_is_remeshed_for_each(self) -> None:
        sheet = add_remesh(grid(), remesh_mode="static", min_edge=0.2)
        sheet.shape_key_add()
        raised = sheet.shape_key_add()
        for point in raised.data:
            point.co.z = 1
        key(raised, "value", {1: 0, 2: 1})
        first = bpy.context.scene
        self.assert_close(points_at(sheet, 1)[:, 2], 0)
        bpy.ops.scene.new(type="LINK_COPY")
        self.assert_close(points_at(sheet, 2)[:, 2], 1)
        bpy.context.window.scene = first
        self.assert_close(points_at(sheet, 1)[:, 2], 0)

    def test_a_closed_mesh_stays_closed(self) -> None:
        bpy.ops.mesh.primitive_uv_sphere_add(segments=48, ring_count=24)
        sphere = add_remesh(bpy.context.object)
        mesh = evaluated(sphere)
        self.assertEqual(len(mesh.vertices) - len(mesh.edges) + len(mesh.polygons), 2)
        self.assertEqual(set(column(mesh.polygons, "loop_total")), {3})
        self.assert_close(np.linalg.norm(points(sphere), axis=1), 1, 0.005)

    def test_above_and_below_a_cloth(self) -> None:
        sheet = grid()
        paint(sheet, "Pin", lambda at: at.y > 0.49)
        count = len(points(add_remesh(sheet, remesh_mode="static", min_edge=0.15)))
        self.assertEqual(len(points_at(add_cloth(sheet, remesh_mode="off"), 4)), count)
        bpy.data.objects.remove(sheet)
        sheet = curtain()
        lowest = [points_at(sheet, frame)[:, 2].min() for frame in (4, 5)]
        add_remesh(sheet, remesh_mode="static", min_edge=0.05)
        self.assert_close([points_at(sheet, frame)[:, 2].min() for frame in (4, 5)], lowest, 0.003)
        self.assertLess(longest_edge(sheet), 0.0501)
        self.assertIn("velocity", evaluated(sheet).attributes)


class Debugging(BlenderTest):
    def setUp(self) -> None:
        super().setUp()
        self.sheet = add_remesh(grid(location=(2, 0, 0)), remesh_mode="static", min_edge=0.3)
        self.middles = edge_ends(self.sheet).mean(axis=1)
        self.inner = int(np.linalg.norm(self.middles - (2, 0, 0), axis=1).argmin())

    def test_split_at_the_cursor_then_clear(self) -> None:
        before = points(self.sheet)
        bpy.context.scene.cursor.location = self.middles[self.inner] + (0, 0, 0.1)
        bpy.ops.pleat.edit_edge(operation="split")
        after = points(self.sheet)
        self.assertEqual(len(after), len(before) + 1)
        self.assert_close(np.linalg.norm(after - self.middles[self.inner], axis=1).min(), 0)
        bpy.ops.pleat.clear_edits()
        self.assert_close(points(self.sheet), before, 0)

    def test_edits_end_with_their_modifier_and_a_second_is_refused(self) -> None:
        before = points(self.sheet)
        bpy.ops.pleat.edit_edge(operation="split", edge=self.inner)
        with self.assertRaisesRegex(RuntimeError, "has an Adaptive Remesh modifier already"):
            bpy.ops.pleat.add_remesh()
        self.assertEqual(len(points(self.sheet)), len(before) + 1)
        self.sheet.modifiers.clear()
        self.assert_close(points(add_remesh(self.sheet)), before, 0)

    def test_flip_and_collapse_by_index(self) -> None:
        def pairs() -> set[frozenset[int]]:
            return {frozenset(edge.vertices) for edge in evaluated(self.sheet).edges}

        before, chosen = pairs(), frozenset(evaluated(self.sheet).edges[self.inner].vertices)
        bpy.ops.pleat.edit_edge(operation="flip", edge=self.inner)
        self.assertEqual((before - pairs(), len(pairs() - before)), ({chosen}, 1))
        bpy.ops.pleat.clear_edits()
        bpy.ops.pleat.edit_edge(operation="collapse", edge=self.inner)
        self.assertEqual(len(pairs()), len(before) - 3)

    def test_a_refusal_is_a_warning_at_the_edge(self) -> None:
        outer = int(self.middles[:, 0].argmax())
        bpy.ops.pleat.edit_edge(operation="flip", edge=outer)
        entry = module("stack").find(self.sheet, "remesh")
        (notice,) = session().timeline.remesher.notices(entry, 1)
        self.assertIn("flip", notice.message)
        self.assert_close(notice.position, self.middles[outer])
        with self.assertRaisesRegex(RuntimeError, "no edge 9999"):
            bpy.ops.pleat.edit_edge(operation="flip", edge=9999)

    def test_snapshots_and_the_viewer(self) -> None:
        bpy.ops.pleat.dump_snapshots(directory=str(self.folder / "steps"))
        last = max((self.folder / "steps").glob("*.msgpack"))
        printed = subprocess.check_output([PROGRAM, "inspect", last, "--node", "7", "--json"])
        node = json.loads(printed)
        self.assert_close(node["position"], evaluated(self.sheet).vertices[7].co)
        bpy.ops.pleat.open_viewer(filepath=str(self.folder / "page.html"))
        self.assertIn("<canvas", (self.folder / "page.html").read_text())
