"""What arrives on the new mesh. Each layer is a known function of the first UV map."""

import bpy
import numpy as np
from bpy.types import Object

from tests.blender.harness import (BlenderTest, add_cloth, column, curtain, evaluated, grid, key,
                                   paint, play, points, points_at, weights)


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
        if all(mesh.vertices[end].co.y == 0 for end in edge.vertices):
            edge.crease, edge.bevel_weight = 0.5, 0.25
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
        self.assert_close(column(mesh.edges, "crease"), 0.5 * is_middle)
        self.assert_close(column(mesh.edges, "bevel_weight"), 0.25 * is_middle)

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
