"""Sewing patterns that are imported onto a body."""

import json
import math
import subprocess
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix
from mathutils.bvhtree import BVHTree

from tests.blender.harness import (Array, BlenderTest, activate, ball, column, crossings, evaluated,
                                   key, messages, module, play, points, points_at, weights)
from tests.blender.test_character import armature, skinned
from tests.blender.test_window import Layout, stand_in, window_context
from tests.cli.harness import EXAMPLES, PROGRAM, read_obj

DRESS = EXAMPLES / "patterns/dress.json"
MANNEQUIN = EXAMPLES / "meshes/mannequin.obj"
Y_UP = Matrix.Rotation(math.pi / 2, 4, "X")
# Where the corners of `two_panels` are on a body at the origin that faces -y, in metres.
CORNERS = np.array([(x, y, z) for x in (0, 0.2) for y in (-0.15, 0.1) for z in (1, 1.3)])


def two_panels(folder: Path, back: tuple[float, ...] = (0, 100, -10), edge: int = 1,
               is_sewn: bool = True) -> str:
    """Each is 20 by 30 cm."""
    def panel(translation: tuple[float, ...]) -> dict[str, Any]:
        return {"vertices": [[0, 0], [20, 0], [20, 30], [0, 30]], "translation": translation,
                "edges": [{"endpoints": [at, (at + 1) % 4]} for at in range(4)]}

    stitch = [{"panel": "front", "edge": 1}, {"panel": "pin tuck", "edge": edge}, "right_wrong"]
    file = folder / "sleeve.json"
    file.write_text(json.dumps({"pattern": {
        "panels": {"front": panel((0, 100, 15)), "pin tuck": panel(back)},
        "stitches": [stitch] if is_sewn else []}}))
    return str(file)


def import_pattern(file: str | Path, **arguments: str) -> Object:
    assert bpy.ops.pleat.import_pattern(filepath=str(file), **arguments) == {"FINISHED"}
    return bpy.context.object


def mannequin(placing: Matrix = Matrix()) -> Object:
    """As Blender's importer leaves an OBJ file: its mesh is y up, and its object is turned."""
    file, mesh = read_obj(MANNEQUIN), bpy.data.meshes.new("Body")
    mesh.from_pydata(file.positions, [], file.faces)
    body = bpy.data.objects.new("Body", mesh)
    bpy.context.collection.objects.link(body)
    body.matrix_world = placing @ Y_UP
    return activate(body)


def moved(matrix: Matrix, places: Any) -> Array:
    rows = np.array(matrix)
    return np.array(np.array(places) @ rows[:3, :3].T + rows[:3, 3])


def placed(owner: Object) -> Array:
    """Its own vertices, in the world."""
    return moved(owner.matrix_world, column(owner.data.vertices, "co"))


def loose_edges(owner: Object) -> int:
    mesh = evaluated(owner)
    return len(mesh.edges) - len({loop.edge_index for loop in mesh.loops})


class Placing(BlenderTest):
    def assert_has_corners(self, owner: Object, corners: Array, tolerance: float = 1e-5) -> None:
        distances = np.linalg.norm(placed(owner)[:, None] - corners, axis=2).min(axis=0)
        self.assert_close(distances, 0, tolerance)

    def test_panels_have_their_names_sizes_and_threads(self) -> None:
        bpy.context.scene.cursor.location = (1, 2, 3)
        sleeve = import_pattern(two_panels(self.folder))
        self.assert_has_corners(sleeve, CORNERS + (1, 2, 3))
        self.assertEqual((sleeve.name, sleeve.pleat.cloth.pin_group), ("sleeve", ""))
        for name, y in ("front", 1.85), ("pin tuck", 2.1):
            self.assert_close(weights(sleeve, name), np.abs(points(sleeve)[:, 1] - y) < 0.01)
        mesh, places = sleeve.data, placed(sleeve)
        uvs = column(mesh.uv_layers[0].data, "uv").reshape(-1, 3, 2)
        corners = places[column(mesh.polygons, "vertices")]
        sides = [each - np.roll(each, 1, axis=1) for each in (uvs, corners)]
        self.assert_close(np.abs(sides[0]), np.abs(sides[1][:, :, [2, 0]]), 1e-5)  # warp is up
        threads = places[[edge.vertices[:] for edge in mesh.edges if edge.is_loose]]
        self.assertGreater(len(threads), 2)
        self.assert_close(threads[:, :, 0], 1.2)
        self.assert_close(np.abs(threads[:, 0] - threads[:, 1]) - (0, 0.25, 0), 0, 1e-5)

    def test_it_stands_where_the_body_does_however_that_was_imported(self) -> None:
        stance = Matrix.Translation((3, -2, 0.5)) @ Matrix.Rotation(2, 4, "Z")
        in_centimetres, mirrored = Y_UP @ Matrix.Scale(0.01, 4), Matrix.Scale(-1, 4, (1, 0, 0))
        about_its_middle = Matrix.Translation((0, 0, 0.9))
        for own in Matrix(), Y_UP, in_centimetres, mirrored, about_its_middle:
            bpy.ops.wm.read_homefile(use_empty=True)
            bpy.ops.mesh.primitive_cylinder_add(radius=0.05, depth=1.8)
            body = bpy.context.object
            body.data.transform(own.inverted() @ about_its_middle)
            body.matrix_world = stance @ own
            self.assert_has_corners(import_pattern(two_panels(self.folder)), moved(stance, CORNERS))
            self.assertEqual([each.type for each in body.modifiers], ["COLLISION"])

    def test_it_is_in_the_scenes_units(self) -> None:
        bpy.context.scene.unit_settings.scale_length = 0.01
        mannequin(Matrix.Translation((50, 0, 0)) @ Matrix.Scale(100, 4))
        sleeve = import_pattern(two_panels(self.folder))
        self.assert_has_corners(sleeve, CORNERS * 100 + (50, 0, 0), 1e-3)

    def test_the_body_is_the_named_one_at_the_start_frame_and_then_the_same_again(self) -> None:
        body = mannequin()
        key(body, "location", {1: (4, 0, 0), 9: (8, 0, 0)})
        other = ball()
        bpy.context.scene.frame_set(9)
        for arguments in {"body": "Body"}, {}:
            sleeve = import_pattern(two_panels(self.folder), **arguments)
            self.assert_has_corners(sleeve, CORNERS + (4, 0, 0))
        self.assertEqual((len(body.modifiers), len(other.modifiers)), (1, 0))

    def test_a_rigged_body_takes_it_to_its_first_pose(self) -> None:
        rig = armature()
        body = skinned(mannequin(), rig)
        rig.pose.bones[0].location = (5, 0, 0)
        bpy.context.scene.pleat.preroll_time = 0.05
        dress = import_pattern(DRESS, body=body.name)
        dress.pleat.cloth.remesh_mode = "off"
        self.assert_close(points_at(dress, 1).mean(axis=0) - placed(dress).mean(axis=0), (5, 0, 0),
                          0.05)

    def test_the_import_menu_opens_a_file_browser_that_offers_the_active_body(self) -> None:
        importing, menu = module("operators.importing"), Layout()
        self.assertIn(importing.draw_import_menu,
                      bpy.types.TOPBAR_MT_file_import.draw._draw_funcs)
        importing.draw_import_menu(SimpleNamespace(layout=menu), None)
        self.assertIn("pleat.import_pattern", menu.buttons)
        mannequin()
        operator, context = stand_in(importing.PLEAT_OT_import_pattern), window_context()
        operator.body = ""
        self.assertEqual((operator.invoke(context, None), operator.body),
                         ({"RUNNING_MODAL"}, "Body"))
        context.window_manager.fileselect_add.assert_called_once_with(operator)


class Mistakes(BlenderTest):
    def test_each_is_an_error_that_leaves_the_scene_alone(self) -> None:
        body = mannequin()
        bpy.ops.object.camera_add()
        activate(body)
        (self.folder / "cut.json").write_text('{"pattern": {\n"panels": ')
        for file, words in [(self.folder / "none.json", "none.json: "),
                            (self.folder, "Choose a pattern"),
                            (self.folder / "cut.json", "cut.json:2: "),
                            (EXAMPLES / "dress.json", "dress.json.*pattern"),
                            (MANNEQUIN, "mannequin.obj:1: "),
                            (two_panels(self.folder, edge=7), 'edge 7 of panel "pin tuck"')]:
            with self.assertRaisesRegex(RuntimeError, words):
                import_pattern(file)
        for name, words in ("Nobody", 'no object "Nobody"'), ("Camera", "cannot be the body"):
            with self.assertRaisesRegex(RuntimeError, words):
                import_pattern(DRESS, body=name)
        self.assertEqual((len(bpy.data.objects), len(bpy.data.meshes), len(body.modifiers)),
                         (2, 1, 0))

    def test_a_pattern_without_uvs_says_so(self) -> None:
        sleeve = import_pattern(two_panels(self.folder))
        sleeve.data.uv_layers.remove(sleeve.data.uv_layers[0])
        play(2)
        self.assertEqual(messages(), '"sleeve" has no UV map; unwrap it, or turn Pattern off')


class Playing(BlenderTest):
    def area_after_a_second(self, owner: Object) -> float:
        play(24)
        corners = points(owner)[column(evaluated(owner).polygons, "vertices")]
        sides = corners[:, 1:] - corners[:, :1]
        return float(np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).sum() / 2)

    def weightless_panels(self, **pattern: Any) -> Object:
        bpy.context.scene.use_gravity = False
        panels = import_pattern(two_panels(self.folder, is_sewn=False, **pattern))
        panels.pleat.cloth.remesh_mode = "off"
        return panels

    def test_its_size_at_rest_follows_its_object_but_not_its_vertices(self) -> None:
        panels = self.weightless_panels()
        panels.data.transform(Matrix.Scale(1.1, 4))
        panels.scale = (2, 2, 2)
        self.assert_close(self.area_after_a_second(panels), 4 * 0.12, 0.002)

    def test_panels_that_lie_edge_to_edge_stay_apart(self) -> None:
        panels = self.weightless_panels(back=(20, 100, 15))
        self.assertEqual(len(points_at(panels, 1)), len(panels.data.vertices))

    def test_an_exported_scene_is_sewn_alike(self) -> None:
        sleeve = import_pattern(two_panels(self.folder))
        sleeve.scale = (1.5, 1.5, 1.5)
        sleeve.pleat.cloth.min_edge = 0.05
        self.assert_exports_alike([sleeve], 4)

    def test_a_dress_is_sewn_as_the_command_line_sews_it(self) -> None:
        frames, edge, unit = 40, 0.03, 0.01
        scene = self.folder / "scene.json"
        scene.write_text(json.dumps({
            "frames": frames, "gravity": [0, -9.81, 0],
            "cloths": [{"pattern": str(DRESS), "remesh": {"min_edge": edge}}],
            "colliders": [{"mesh": str(MANNEQUIN), "friction": 0.4}]}))
        subprocess.run([PROGRAM, "simulate", scene, "-o", self.folder / "run", "--obj", "--quiet",
                        "--threads", "1"], check=True)
        made = read_obj(self.folder / f"run/frame_{frames:04d}.obj")

        bpy.context.scene.unit_settings.scale_length = unit
        stance = Matrix.Translation((200, 100, 30)) @ Matrix.Rotation(1, 4, "Z")
        body = mannequin(stance @ Matrix.Scale(1 / unit, 4))
        dress = import_pattern(DRESS)
        dress.pleat.cloth.min_edge = edge / unit
        self.assertGreater(loose_edges(dress), 20)
        play(1 + frames)
        self.assertEqual((loose_edges(dress), crossings(dress, body), messages()), (0, 0, ""))
        shown = moved(body.matrix_world.inverted(), points(dress))
        tree = BVHTree.FromPolygons(made.positions, made.faces)
        apart = [tree.find_nearest(point)[3] for point in shown.tolist()]
        # Folds fall differently after rounding, by less than an edge.
        self.assertLess(np.median(apart), edge / 10)
        self.assert_close([shown[:, 1].min(), shown[:, 1].max()],
                          np.sort(np.array(made.positions)[:, 1])[[0, -1]], edge / 3)
