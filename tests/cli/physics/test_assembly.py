"""Garments are put on their bodies between the first frame and the next."""

import json
import math
import re
from typing import Any

import numpy as np
from numpy.testing import assert_allclose

from bench.quality import Triangles, read_triangles, stretch
from tests.cli.harness import EXAMPLES
from tests.cli.physics.stage import BALL, CUBE, StageTest, crossings_with, joined, placed, sheet

MANNEQUIN = EXAMPLES / "meshes" / "mannequin.obj"
BODY = read_triangles(MANNEQUIN)
SHOULDER, WRIST = np.array([0.175, 1.335, -0.008]), np.array([0.45, 1.13, 0])
DOWN = [0, -9.81, 0]


def pattern(name: str, **keys: Any) -> dict[str, Any]:
    return {"pattern": str(EXAMPLES / "patterns" / f"{name}.json"),
            "remesh": {"min_edge": 0.03}} | keys


def tube(width: float, height: float, depth: float, corner: Any, **keys: Any) -> dict[str, Any]:
    """Two panels in metres, either side of z = 0. Their upright sides are sewn to each other."""
    panel = {"vertices": [[0, 0], [width, 0], [width, height], [0, height]],
             "edges": [{"endpoints": [k, (k + 1) % 4]} for k in range(4)]} | keys
    x, y = corner
    return {"properties": {"units_in_meter": 1}, "pattern": {
        "panels": {"front": panel | {"translation": [x, y, depth]},
                   "back": panel | {"translation": [x + width, y, -depth],
                                    "rotation": [0, 180, 0]}},
        "stitches": [[{"panel": "front", "edge": k}, {"panel": "back", "edge": 4 - k}]
                     for k in (1, 3)]}}


def outline(corners: Any, place: Any, turn: float, **keys: Any) -> dict[str, Any]:
    edges = [{"endpoints": [k, (k + 1) % len(corners)]} for k in range(len(corners))]
    return {"vertices": corners, "edges": edges, "translation": place,
            "rotation": [0, turn, 0]} | keys


def sewn(panels: list[Any], stitches: list[Any]) -> str:
    """A pattern in metres. Each side of a stitch is the numbers of a panel and of its edge."""
    return json.dumps({"properties": {"units_in_meter": 1}, "pattern": {
        "panels": {f"p{k}": panel for k, panel in enumerate(panels)},
        "stitches": [[{"panel": f"p{k}", "edge": edge} for k, edge in own] for own in stitches]}})


def hits(cloth: Triangles, start: Any, way: Any) -> Any:
    """How far along the ray each face is that it meets."""
    a, b, c = cloth.positions[cloth.faces].transpose(1, 0, 2)
    matrices = np.stack([b - a, c - a, np.broadcast_to(-np.asarray(way), a.shape)], axis=2)
    u, v, far = np.linalg.solve(matrices, (start - a)[..., None])[..., 0].T
    return far[(u >= 0) & (v >= 0) & (u + v <= 1) & (far > 0)]


def ways_round(axis: Any) -> list[Any]:
    first = np.cross(axis, (0.1, 0.2, 1))
    second = np.cross(axis, first)
    return [math.cos(turn) * first / np.linalg.norm(first)
            + math.sin(turn) * second / np.linalg.norm(second) for turn in np.arange(0.1, 6.3, 0.5)]


class AssemblyTest(StageTest):
    def dress(self, *cloths: Any, body: Triangles = BODY, frames: int = 1, **scene: Any) -> None:
        """Its seams must be shut, with nothing crossed and nothing to warn of."""
        colliders = [{"mesh": self.mesh(body), "friction": 0.5}] + scene.pop("floors", [])
        self.assertEqual(self.simulate(frames=frames, gravity=DOWN, cloths=cloths,
                                       colliders=colliders, **scene), set())
        self.assertNotIn("\nl ", (self.folder / f"run/frame_{frames:04}.obj").read_text())
        self.assertEqual(crossings_with(self.frame(frames), body), 0)

    def assert_encloses(self, cloth: Triangles, place: Any, axis: Any, within: float) -> None:
        for way in ways_round(axis):
            self.assertLess(hits(cloth, place, way).min(initial=np.inf), within)

    def test_a_top_that_is_placed_off_has_each_arm_in_its_sleeve(self) -> None:
        for shift in np.vstack([np.eye(3), -np.eye(3)]) * 0.03:
            with self.subTest(shift=shift):
                self.dress(pattern("top", transform={"translate": list(shift)}))
                self.assert_encloses(self.frame(1), np.array([0, 1.05, 0]), (0, 1, 0), 0.3)
                for side in (1, 1, 1), (-1, 1, 1):
                    place = (SHOULDER + 0.28 * (WRIST - SHOULDER)) * side
                    for way in (0, 1, 0), (0, -0.3, 1), (0, -0.3, -1):
                        self.assertLess(hits(self.frame(1), place, way).min(initial=1), 0.2)
                        self.assertEqual(len(hits(self.frame(1), WRIST * side, way)), 0)

    def test_a_body_of_any_size_is_dressed_alike(self) -> None:
        boxes = []
        for size in 0.1, 1, 10:
            self.dress(pattern("top", transform={"scale": size}, remesh={"min_edge": 0.03 * size},
                               material={"thickness": 0.001 * size}),
                       body=placed(BODY, size), fps=24 / math.sqrt(size))
            positions = self.frame(1).positions / size
            boxes.append([positions.min(axis=0), positions.max(axis=0)])
        assert_allclose(boxes, [boxes[1]] * 3, atol=0.03)

    def test_a_sleeve_that_is_cut_level_goes_on_an_arm_that_hangs(self) -> None:
        """It reaches out from the shoulder, and its cuff starts over 15 cm above the arm."""
        for keys in {}, {"label": "arm"}:
            sleeve = tube(0.16, 0.22, 0.08, (-0.08, 0), **keys)
            cloth = {"pattern": self.write("sleeve.json", json.dumps(sleeve)),
                     "transform": {"rotate": [0, 0, -90], "translate": [0.24, 1.29, 0]},
                     "remesh": {"min_edge": 0.02}}
            with self.subTest(keys=keys):
                self.dress(cloth)
                for share in 0.4, 0.75:
                    self.assert_encloses(self.frame(1), SHOULDER + share * (WRIST - SHOULDER),
                                         WRIST - SHOULDER, 0.12)

    def test_a_wide_skirt_does_not_close_round_the_hands(self) -> None:
        skirt = self.write("wide.json", json.dumps(tube(1.0, 0.4, 0.15, (-0.5, 0.78))))
        self.dress({"pattern": skirt, "remesh": {"min_edge": 0.03}})
        for side in (1, 1, 1), (-1, 1, 1):
            self.assertEqual(len(hits(self.frame(1), WRIST * side, (side[0], 0.01, 0.02))), 0)

    def test_gores_that_close_to_a_cone_do_not_draw_their_waistband_down(self) -> None:
        band = [outline([(0, 0), (0.2, 0), (0.4, 0), (0.4, 0.1), (0, 0.1)], (0.2 - x, 1, z), turn)
                for x, z, turn in ((0.4, 0.2, 0), (0, -0.2, 180))]
        gores = []
        for turn in -45, 45, 135, 225:
            sine, cosine = math.sin(math.radians(turn)), math.cos(math.radians(turn))
            gores.append(outline([(-0.6, -0.6), (0.6, -0.6), (0.1, 0), (-0.1, 0)],
                                 (0.8 * sine, 1, 0.8 * cosine), turn))
        stitches = [((0, 2), (1, 4)), ((0, 4), (1, 2))]
        stitches += [((2 + k, 1), (2 + (k + 1) % 4, 3)) for k in range(4)]
        stitches += [((2 + k, 2), (k // 2, k % 2)) for k in range(4)]
        self.dress({"pattern": self.write("cone.json", sewn(band + gores, stitches)),
                    "remesh": {"min_edge": 0.03}})
        self.assertGreater(self.frame(1).positions[:, 1].max(), 0.98)

    def test_shorts_whose_crotch_is_placed_high_close_round_each_leg(self) -> None:
        corners = [(0.01, 0), (0.32, 0), (0.31, 0.34), (0.08, 0.34), (0.08, 0.14), (0, 0.1)]
        panels = [outline([(side * x, y) for x, y in corners[::side * face]],
                          (-0.03 * side, 0.75, 0.2 * face), 0, label="leg")
                  for side in (1, -1) for face in (1, -1)]
        stitches = [((a, side), (b, (4 - side) % 6))
                    for a, b in ((0, 1), (3, 2)) for side in (1, 5)]
        stitches += [((a, edge), (b, 4 - edge)) for a, b in ((0, 2), (3, 1)) for edge in (3, 4)]
        shorts = {"pattern": self.write("shorts.json", sewn(panels, stitches)),
                  "remesh": {"min_edge": 0.02}}
        body = {"mesh": str(EXAMPLES / "meshes" / "walker.glb")}
        self.assertEqual(self.simulate(frames=1, gravity=DOWN, cloths=[shorts], colliders=[body]),
                         set())
        self.assertEqual((self.folder / "run/frame_0001.obj").read_text().count("\nl "), 0)
        hem = self.frame(1).positions[:, 1].min()
        for side in 1, -1:
            self.assert_encloses(self.frame(1), np.array([side * 0.09, hem + 0.06, 0]), (0, 1, 0),
                                 0.15)

    def test_the_longer_side_of_a_gather_does_not_stretch_the_shorter(self) -> None:
        sizes = (0.4, 0.06, 1), (0.8, 0.1, 0.88)
        panels = [outline([(0, 0), (wide, 0), (wide, high), (0, high)],
                          (-side * wide / 2, y, side * 0.2), 90 - 90 * side)
                  for wide, high, y in sizes for side in (1, -1)]
        stitches = [((k, edge), (k + 1, 4 - edge)) for k in (0, 2) for edge in (1, 3)]
        stitches += [((k, 0), (k + 2, 2)) for k in (0, 1)]
        self.dress({"pattern": self.write("frill.json", sewn(panels, stitches)),
                    "remesh": {"min_edge": 0.02}}, frames=4)
        self.assertLess(stretch(self.frame(4)), 1.12)

    def test_the_floor_may_be_a_plane_or_a_mesh(self) -> None:
        plane = {"plane": {"point": [0, 0.3, 0], "normal": [0, 1, 0]}}
        mesh = {"mesh": self.mesh(sheet(6, 6, 1, (0, 0.3, 0), "zx"))}
        boxes = []
        for floor in plane, mesh:
            self.dress(pattern("dress"), floors=[floor])
            boxes.append(np.ptp(self.frame(1).positions, axis=0))
            self.simulate(frames=1, gravity=DOWN, cloths=[pattern("dress")], colliders=[floor])
            self.assertGreater(np.ptp(self.frame(1).positions[:, 2]), 0.25)  # still two panels
        assert_allclose(boxes[0], boxes[1], atol=0.02)

    def test_the_state_of_the_body_and_what_stands_near_it_change_nothing(self) -> None:
        corners = BODY.positions[BODY.faces]
        loose = Triangles(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3),
                          np.zeros(0))
        is_left = corners[:, 0, :1] > 0
        bodies = {
            "loose triangles": loose,
            "half inside out": Triangles(
                BODY.positions, np.where(is_left, BODY.faces[:, ::-1], BODY.faces), np.zeros(0)),
            "two-sided": Triangles(BODY.positions, np.vstack([BODY.faces, BODY.faces[:, ::-1]]),
                                   np.zeros(0)),
            "open": Triangles(BODY.positions, BODY.faces[abs(corners[:, 0, 1] - 1.15) < 0.33],
                              np.zeros(0)),
            "in a room": joined(BODY, placed(CUBE, (6, 3, 6), (0, 1.5, 0))),
            "by a shelf": joined(BODY, sheet(0.4, 0.4, 1, (0.9, 1.3, 0), "xz")),
            "on a floor": joined(BODY, sheet(2, 2, 1, (0, 0.6, 0), "xz")),
        }
        self.dress(pattern("top"))
        clean = self.frame(1).positions
        for name, body in bodies.items():
            with self.subTest(name):
                self.assertEqual(self.simulate(frames=1, gravity=DOWN, cloths=[pattern("top")],
                                               colliders=[{"mesh": self.mesh(body)}]), set())
                top = self.frame(1)
                self.assertEqual(crossings_with(top, BODY), 0)
                for bound in np.min, np.max:
                    assert_allclose(bound(top.positions, axis=0), bound(clean, axis=0), atol=0.02)

    def test_what_is_already_draped_or_is_round_nothing_is_left_to_its_threads(self) -> None:
        body = [{"mesh": str(MANNEQUIN), "friction": 0.5}]
        self.simulate("drape", frames=14, gravity=DOWN, colliders=body,
                      cloths=[pattern("dress", sewing={"weld": False, "time": 0.2})])
        draped = {"mesh": "drape/frame_0014.obj", "rest": "uv", "sewing": {"weld": False}}
        pillow = {"mesh": str(EXAMPLES / "meshes" / "pillow.obj"),
                  "transform": {"rotate": [35, 0, 0]}}
        slope = {"mesh": self.mesh(sheet(3, 3, 1, (0, 0, -0.25))),
                 "transform": {"rotate": [35, 0, 0]}}
        for cloth, colliders in (draped, body), (pillow, [slope]):
            self.simulate(frames=1, gravity=DOWN, colliders=colliders,
                          cloths=[cloth | {"remesh": {"mode": "off"}}])
            self.assertLess(abs(self.frame(1).positions - self.frame(0).positions).max(), 0.02)

    def test_a_garment_with_a_pin_is_assembled_round_it(self) -> None:
        self.dress(pattern("top", pins=[{"box": [[-0.03, 1.1, 0.1], [0.03, 1.2, 0.3]]}]))
        self.assertAlmostEqual(self.frame(1).positions[:, 2].max(), 0.18, delta=0.01)

    def test_a_limit_on_strain_or_a_fixed_mesh_is_no_obstacle(self) -> None:
        for keys in ({"material": {"strain_limit": 0.05}}, {"remesh": {"mode": "off"}},
                     {"remesh": {"mode": "static", "min_edge": 0.012}}):
            with self.subTest(keys=keys):
                self.dress(pattern("dress", **keys), frames=2)
                self.assertLess(stretch(self.frame(2)), 1.1)

    def test_the_higher_layer_is_outside_wherever_two_overlap(self) -> None:
        for names in ("top", "top"), ("top", "skirt"):
            for layers in (0, 1), (1, 0):
                with self.subTest(names=names, layers=layers):
                    self.dress(*(pattern(name, layer=k) for name, k in zip(names, layers)),
                               frames=3)
                    both, first = self.frame(3), len(self.cloths(3)[0])
                    cloths = [Triangles(both.positions, both.faces[own], both.rest) for own in
                              (both.faces[:, 0] < first, both.faces[:, 0] >= first)]
                    inner, outer = (cloths[index] for index in np.argsort(layers))
                    for way in ways_round((0, 1, 0)):
                        start = np.array([0, 0.97, 0])
                        self.assertLess(hits(inner, start, way).max(),
                                        hits(outer, start, way).min())

    def test_a_tube_that_is_far_too_small_says_by_how_much(self) -> None:
        """Each panel must span half of a post that is 80 cm round."""
        post = {"mesh": self.mesh(placed(BALL, (0.4 / math.pi, 3, 0.4 / math.pi)))}
        for width in 0.38, 0.3, 0.24:
            band = self.write("band.json", json.dumps(tube(width, 0.3, 0.15, (-width / 2, -0.15))))
            codes = self.simulate(frames=1, gravity=DOWN, colliders=[post],
                                  cloths=[{"pattern": band, "remesh": {"min_edge": 0.02}}])
            self.assertEqual(codes, {"too_small"} if width < 0.35 else set())
            for warning in self.report("run")["warnings"]:
                found = re.search(r'panel "(front|back)" it needs about (\d+)%', warning["message"])
                assert found
                self.assertAlmostEqual(1 + int(found[2]) / 100, 0.4 / width, delta=0.025 / width)

    def test_a_run_resumes_bit_for_bit_from_before_its_assembly(self) -> None:
        run = ("simulate", EXAMPLES / "dress.json", "--set", "cloths.0.remesh.min_edge=0.03",
               "--device", "cpu", "--obj")
        self.pleat(*run, "-o", "whole", "--frames", 3, "--threads", 2)
        for frames in 0, 1, 3:
            self.pleat(*run, "-o", "parts", "--frames", frames, "--resume", "--threads", 1)
        self.assert_same_run("whole", "parts")
