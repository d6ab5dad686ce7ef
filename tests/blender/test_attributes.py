"""What arrives on the new mesh. Each layer is a known function of the first UV map."""

import math
import unittest

import bpy
import numpy as np
from bpy.types import Object

from tests.blender.harness import (BlenderTest, add_cloth, column, curtain, edge_numbers, evaluated,
                                   grid, key, paint, play, points, points_at, weights)


def decorate(sheet: Object) -> Object:
    """Borders run along u = 1/4, u = 1/2, v = 1/4, v = 1/2 and v = 3/4."""
    mesh = sheet.data
    uvs = column(mesh.uv_layers[0].data, "uv")
    centres = uvs.reshape(-1, 4, 2).mean(axis=1)
    is_right = np.repeat(centres[:, 0] > 0.5, 4)
    islands = uvs * 2 + np.outer(np.repeat(centres[:, 1] > 0.25, 4), (5, 0))
    mesh.uv_layers.new(name="Islands").data.foreach_set("uv", islands.ravel())
    mesh.uv_layers["Islands"].active_render = True
    for name in ("Red", "Blue"):
        mesh.materials.append(bpy.data.materials.new(name))
    mesh.polygons.foreach_set("material_index", (centres[:, 0] > 0.25).astype(int))
    mesh.polygons.foreach_set("use_smooth", centres[:, 1] > 0.5)
    halves = mesh.color_attributes.new("Halves", "BYTE_COLOR", "CORNER")
    halves.data.foreach_set("color", np.repeat(is_right, 4).astype(float))
    ramp = mesh.color_attributes.new("Ramp", "FLOAT_COLOR", "POINT")
    ramp.data.foreach_set("color", np.repeat(column(mesh.vertices, "co")[:, 0] + 0.5, 4))
    for edge in mesh.edges:
        edge.use_edge_sharp = all(mesh.vertices[end].co.y == 0.25 for end in edge.vertices)
    is_middle = (column(mesh.vertices, "co")[column(mesh.edges, "vertices"), 1] == 0).all(axis=1)
    for name, numbers in (("crease", 0.5 * is_middle), ("bevel_weight", 0.25 * is_middle)):
        if bpy.app.version < (4, 0):
            mesh.edges.foreach_set(name, numbers)
        else:
            mesh.attributes.new(f"{name}_edge", "FLOAT", "EDGE").data.foreach_set("value", numbers)
    sheet.vertex_groups.new(name="Empty")
    paint(sheet, "Slope", lambda at: at.y + 0.5)
    return sheet


class Attributes(BlenderTest):
    def assert_decorated(self, sheet: Object) -> None:
        slope, mesh = weights(sheet, "Slope"), evaluated(sheet)
        uvs = column(mesh.uv_layers["UVMap"].data, "uv")
        nodes, sides = column(mesh.loops, "vertex_index"), mesh.polygons[0].loop_total
        centres = uvs.reshape(-1, sides, 2).mean(axis=1)
        by_corner = np.repeat(centres, sides, axis=0)
        self.assert_close(column(mesh.uv_layers["Islands"].data, "uv"),
                          uvs * 2 + np.outer(by_corner[:, 1] > 0.25, (5, 0)), 1e-5)
        self.assertTrue(mesh.uv_layers["Islands"].active_render)
        self.assertEqual([each.name for each in mesh.materials], ["Red", "Blue"])
        self.assert_close(column(mesh.polygons, "material_index"), centres[:, 0] > 0.25)
        self.assertEqual(list(column(mesh.polygons, "use_smooth")), list(centres[:, 1] > 0.5))
        colours = mesh.color_attributes
        self.assert_close(column(colours["Halves"].data, "color")[:, 0], by_corner[:, 0] > 0.5)
        self.assert_close(column(colours["Ramp"].data, "color")[nodes, 1], uvs[:, 0], 1e-5)
        self.assert_close(slope[nodes], uvs[:, 1], 1e-5)
        ends = slope[column(mesh.edges, "vertices")]
        self.assertEqual(list(column(mesh.edges, "use_edge_sharp")),
                         list((np.abs(ends - 0.75) < 1e-5).all(axis=1)))
        is_middle = (np.abs(ends - 0.5) < 1e-5).all(axis=1)
        self.assert_close(edge_numbers(mesh, "crease"), 0.5 * is_middle)
        self.assert_close(edge_numbers(mesh, "bevel_weight"), 0.25 * is_middle)

    def test_every_layer_arrives_unblurred_after_many_remeshes(self) -> None:
        sheet = decorate(grid(8))
        paint(sheet, "Pin", lambda at: at.y > 0.49 and abs(at.x) > 0.49)
        add_cloth(sheet, min_edge=0.04)
        play(14)
        self.assertGreater(len(evaluated(sheet).polygons), 150)
        self.assert_decorated(sheet)
        bpy.context.scene.frame_set(1)
        self.assert_decorated(sheet)

    def test_adaptive_remesh_carries_them_too(self) -> None:
        sheet = decorate(grid(8))
        for vertex in sheet.data.vertices:
            vertex.co.z = 0.2 * vertex.co.x ** 2
        bpy.ops.pleat.add_remesh()
        self.assert_decorated(sheet)

    def test_keep_topology_shows_the_same_cloth_on_the_input(self) -> None:
        sheet = decorate(grid(8))
        paint(sheet, "Pin", lambda at: at.y > 0.49)
        remeshed = points_at(add_cloth(sheet), 6)
        sheet.pleat.cloth.keep_topology = True
        kept = points(sheet)
        self.assertEqual([list(face.vertices) for face in evaluated(sheet).polygons],
                         [list(face.vertices) for face in sheet.data.polygons])
        self.assert_close(kept[:, 2].min(), remeshed[:, 2].min(), 1e-3)
        self.assert_decorated(sheet)

    def test_a_group_drives_a_modifier_below(self) -> None:
        sheet = decorate(curtain())
        mask = sheet.modifiers.new("Mask", "MASK")
        mask.vertex_group, mask.threshold = "Slope", 0.49
        bpy.context.scene.frame_set(3)
        self.assert_close(column(evaluated(sheet).uv_layers[0].data, "uv")[:, 1].min(), 0.5)

    def test_repainting_shows_without_simulating_again(self) -> None:
        sheet = decorate(curtain())
        before = points_at(sheet, 4)
        sheet.vertex_groups["Slope"].add(range(25), 0.5, "REPLACE")
        self.assert_close(weights(sheet, "Slope"), 0.5)
        self.assert_close(points(sheet), before)

    def test_velocity_is_the_change_of_the_local_positions(self) -> None:
        bpy.context.scene.render.fps = 240
        sheet = curtain(keep_topology=True)
        sheet.scale, sheet.rotation_euler = (2, 1, 1), (0.3, 0, 1)
        key(sheet, "location", {1: (0, 0, 0), 40: (0, 0, 0.05)})
        local = []
        for frame in (21, 19, 20):
            bpy.context.scene.frame_set(frame)
            local.append(column(evaluated(sheet).vertices, "co"))
        velocities = column(evaluated(sheet).attributes["velocity"].data, "vector")
        self.assertGreater(np.abs(velocities).max(), 0.8)
        self.assert_close(velocities, (local[0] - local[1]) * 120, 0.06)


def own_property(attribute: bpy.types.Attribute) -> bpy.types.Property:
    return next(each for each in attribute.data[0].bl_rna.properties if not each.is_readonly)


class Types(BlenderTest):
    def test_every_type_that_blender_has_arrives_on_every_domain(self) -> None:
        sheet, expected = grid(), {}
        for kind in bpy.types.Attribute.bl_rna.properties["data_type"].enum_items.keys():
            for domain in ("POINT", "FACE", "CORNER"):
                attribute = sheet.data.attributes.new(f"{kind} {domain}", kind, domain)
                own = own_property(attribute)
                if kind == "STRING":
                    is_text = isinstance(attribute.data[0].value, str)
                    for element in attribute.data:
                        element.value = "seam é" if is_text else "seam é".encode()
                else:
                    value = {"BOOLEAN": [True], "INT": [3, -4], "FLOAT": [0.5, 0.1, 0.7, 0.5] * 4}
                    row = value[own.type][:own.array_length or 1]
                    attribute.data.foreach_set(own.identifier, row * len(attribute.data))
                expected[attribute.name] = column(attribute.data, own.identifier)[0]
        add_cloth(sheet)
        play(2)
        for name, value in expected.items():
            with self.subTest(name):
                attribute = evaluated(sheet).attributes[name]
                self.assertEqual(f"{attribute.data_type} {attribute.domain}", name)
                self.assertTrue((column(attribute.data, own_property(attribute).identifier)
                                 == value).all())

    @unittest.skipIf(bpy.app.version < (4, 2), "there are no such types")
    def test_rotations_and_matrices_are_blended_and_pairs_are_not(self) -> None:
        sheet = grid()
        across = column(sheet.data.vertices, "co")[:, 0]
        for name, kind in (("Turn", "QUATERNION"), ("Shift", "FLOAT4X4"), ("Cell", "INT32_2D")):
            sheet.data.attributes.new(name, kind, "POINT")
        for index, x in enumerate(across):
            sign = (-1) ** index
            sheet.data.attributes["Turn"].data[index].value = (
                sign * math.cos(x), 0, 0, sign * math.sin(x))
            sheet.data.attributes["Cell"].data[index].value = (round(4 * x), 7)
        shifts = np.tile(np.eye(4).ravel(), (len(across), 1))
        shifts[:, 12] = across
        sheet.data.attributes["Shift"].data.foreach_set("value", shifts.ravel())
        mesh = evaluated(add_cloth(sheet, remesh_mode="static"))
        across = column(mesh.vertices, "co")[:, 0]
        turns = column(mesh.attributes["Turn"].data, "value")
        self.assertGreater(len(across), 100)
        self.assert_close(np.abs(turns[:, 0] * np.cos(across) + turns[:, 3] * np.sin(across)), 1,
                          1e-5)
        self.assert_close(column(mesh.attributes["Shift"].data, "value")[:, 0, 3], across, 1e-5)
        cells = column(mesh.attributes["Cell"].data, "value")
        self.assertLess(np.abs(cells[:, 0] - 4 * across).max(), 1)
        self.assertEqual(set(cells[:, 1]), {7})


@unittest.skipIf(bpy.app.version < (4, 5), "normals cannot be vectors")
class Normals(BlenderTest):
    def leaning(self, domain: str) -> Object:
        """Its normals lean along x, as far as it is from its middle."""
        sheet = grid()
        mesh = sheet.data
        across = column(mesh.vertices, "co")[:, 0]
        across = across if domain == "POINT" else across[column(mesh.loops, "vertex_index")]
        normals = np.column_stack([np.sin(across), 0 * across, np.cos(across)])
        mesh.attributes.new("custom_normal", "FLOAT_VECTOR", domain).data.foreach_set(
            "vector", normals.ravel())
        return sheet

    def test_cloth_is_shaded_as_it_lies(self) -> None:
        for domain, keeps_topology in (("POINT", False), ("CORNER", True), ("packed", False)):
            with self.subTest(domain):
                bpy.ops.wm.read_homefile(use_empty=True)
                if domain == "packed":
                    (sheet := grid()).data.normals_split_custom_set_from_vertices([(1, 0, 1)] * 25)
                else:
                    sheet = self.leaning(domain)
                paint(sheet, "Pin", lambda at: at.y > 0.49)
                add_cloth(sheet, keep_topology=keeps_topology)
                play(10)
                mesh = evaluated(sheet)
                faces = column(mesh.polygons, "normal")
                self.assertLess(faces[:, 2].min(), 0.5)
                self.assert_close(column(mesh.corner_normals, "vector"),
                                  faces.repeat(mesh.polygons[0].loop_total, axis=0), 1e-3)

    def test_adaptive_remesh_keeps_them(self) -> None:
        sheet = self.leaning("POINT")
        bpy.ops.pleat.add_remesh()
        mesh = evaluated(sheet)
        normals = column(mesh.corner_normals, "vector")
        across = column(mesh.vertices, "co")[column(mesh.loops, "vertex_index"), 0]
        self.assert_close(normals[:, 0], np.sin(across), 1e-3)
        self.assert_close(np.linalg.norm(normals, axis=1), 1, 1e-5)
