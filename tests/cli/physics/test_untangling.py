"""Input that starts crossed comes apart before frame 0."""

import numpy as np

from bench.quality import Triangles, crossings, read_triangles, stretch
from tests.cli.harness import EXAMPLES
from tests.cli.physics.stage import (BALL, CUBE, FLOOR, StageTest, cap, crossings_with, joined,
                                     placed, sheet)

MANNEQUIN = EXAMPLES / "meshes" / "mannequin.obj"
ON_MANNEQUIN = {"gravity": [0, -9.81, 0], "colliders": [{"mesh": str(MANNEQUIN), "friction": 0.5}]}
COARSE = {"min_edge": 0.025}


def turned_over(shape: Triangles) -> Triangles:
    return Triangles(shape.positions, shape.faces[:, ::-1], shape.rest)


class UntanglingTest(StageTest):
    def test_a_cloth_that_starts_in_a_table_ends_on_it(self) -> None:
        for width, depth, table in ((1.4, 1e-4, CUBE), (0.6, 2e-5, CUBE), (0.6, 0.05, CUBE),
                                    (1.1, 0.2, CUBE), (1.4, 0.02, turned_over(CUBE))):
            cloth = {"mesh": self.mesh(sheet(width, width, 4, (0, 0, 0.5 - depth))),
                     "remesh": {"min_edge": 0.05}}
            self.assertEqual(self.simulate(frames=24, cloths=[cloth],
                                           colliders=[{"mesh": self.mesh(table)}]), set())
            for frame in 0, 24:
                self.assertEqual(crossings_with(self.frame(frame), CUBE), 0)
            self.assertAlmostEqual(self.frame(24).positions[:, 2].max(), 0.525, delta=0.025)

    def test_cloth_stays_in_a_room_or_drum(self) -> None:
        for height, room in (0, CUBE), (0.35, CUBE), (-0.49, CUBE), (0.49, turned_over(CUBE)):
            cloth = {"mesh": self.mesh(sheet(0.7, 0.7, 2, (0, 0, height))), "remesh": COARSE}
            self.simulate(frames=24, cloths=[cloth], colliders=[{"mesh": self.mesh(room)}])
            self.assertTrue(np.allclose(self.frame(0).positions[:, 2], height))
            self.assertLess(abs(self.frame(24).positions).max(), 0.5)

    def test_a_solid_that_starts_in_the_floor_or_in_another_comes_out(self) -> None:
        for depth in 0.0005, 0.05:
            solids = [{"mesh": self.mesh(placed(CUBE, 0.2, (0, 0, 0.1 - depth)))},
                      {"mesh": self.mesh(placed(CUBE, 0.1, (0.013, 0.007, 0.24 - 2 * depth)))}]
            self.assertEqual(self.simulate(frames=24, solids=solids, colliders=[FLOOR]), set())
            self.assertEqual(crossings(self.frame(0)), 0)
            self.assertGreater(self.frame(0).positions[:, 2].min(), 0)
            self.assertAlmostEqual(self.frame(24).positions[:, 2].min(), 0.0015, delta=0.0015)

    def test_crossed_sheets_part_and_lie_flat(self) -> None:
        for tilt, count in (10, 2), (45, 2), (10, 3):
            cloths = [{"mesh": self.mesh(sheet(0.5, 0.5)), "remesh": {"min_edge": 0.02},
                       "transform": {"rotate": [turn, 0, 17 * k],
                                     "translate": [0.013 * k, 0.02 * k, 0.2]}}
                      for k, turn in enumerate(np.linspace(-tilt, tilt, count))]
            self.assertEqual(self.simulate(frames=36, cloths=cloths, colliders=[FLOOR]), set())
            self.assertEqual([crossings(self.frame(frame)) for frame in (0, 36)], [0, 0])
            self.assertLess(stretch(self.frame(0)), 1.02)
            self.assertLess(self.frame(36).positions[:, 2].max(), 0.05)

    def test_a_cloth_comes_out_of_itself(self) -> None:
        ribbon = sheet(0.1, 0.6, 12)
        along = 2.4 * ribbon.positions[:, 1] / 0.3  # a loop whose ends pass through each other
        loop = np.c_[ribbon.positions[:, 0] + 0.002 * along, 0.1 * np.sin(1.35 * along),
                     0.08 * np.cos(0.9 * along)]
        self.assertGreater(crossings(Triangles(loop, ribbon.faces, ribbon.rest)), 0)
        cloth = {"mesh": self.mesh(Triangles(loop, ribbon.faces, np.zeros(0))), "remesh": COARSE}
        self.assertEqual(self.simulate(frames=0, cloths=[cloth]), set())
        self.assertEqual(crossings(self.frame(0)), 0)

    def test_the_higher_layer_ends_outside(self) -> None:
        """Two caps on a ball, each under the other on one side."""
        for layers in (0, 1), (1, 0):
            cloths = [{"mesh": self.mesh(cap(0.21, 0.1, (side * 0.004, 0.0003 * side, 0))),
                       "layer": layer, "remesh": COARSE} for side, layer in zip((-1, 1), layers)]
            ball = {"mesh": self.mesh(placed(BALL, 0.2))}
            self.assertEqual(self.simulate(frames=12, cloths=cloths, colliders=[ball]), set())
            self.assertEqual(crossings(self.frame(0)), 0)
            tops = [positions[:, 2].max() for positions in self.cloths(12)]
            self.assertEqual(np.argmax(tops), np.argmax(layers))

    def test_a_dress_that_is_put_back_too_low_comes_out_of_its_body(self) -> None:
        pattern = {"pattern": str(EXAMPLES / "patterns" / "dress.json"), "remesh": COARSE}
        self.simulate("drape", frames=36, cloths=[pattern], **ON_MANNEQUIN)
        body, drape = read_triangles(MANNEQUIN), self.frame(36, "drape")
        self.assertGreater(crossings_with(placed(drape, 1, (0, -0.012, 0)), body), 50)
        low = {"mesh": "drape/frame_0036.obj", "transform": {"translate": [0, -0.012, 0]},
               "remesh": COARSE}
        self.assertEqual(self.simulate(frames=12, cloths=[low], **ON_MANNEQUIN), set())
        self.assertEqual([crossings_with(self.frame(frame), body) for frame in (0, 12)], [0, 0])
        self.assertAlmostEqual(self.frame(12).positions[:, 1].max(), drape.positions[:, 1].max(),
                               delta=0.01)

    def test_pins_that_start_in_a_collider_come_out(self) -> None:
        cape = {"mesh": self.mesh(sheet(0.3, 0.4, 2, (0, -0.494, 0), "xz")), "remesh": COARSE,
                "pins": [{"nodes": [6, 7, 8]}]}
        self.assertEqual(self.simulate(frames=12, cloths=[cape],
                                       colliders=[{"mesh": self.mesh(CUBE)}]), set())
        pins = self.input_nodes(12)[6:]
        self.assertTrue(np.allclose(pins, [(x, -0.501, 0.2) for x in (-0.15, 0, 0.15)], atol=0.001))
        self.assertEqual(crossings_with(self.frame(12), CUBE), 0)

    def test_pins_that_are_put_on_a_surface_stay_there(self) -> None:
        flag = sheet(0.5, 0.5, 2, (0.75, 0.02, 0), "xz")
        cloth = {"mesh": self.mesh(flag), "remesh": COARSE, "pins": [{"nodes": [0, 3, 6]}]}
        self.assertEqual(self.simulate(frames=1, cloths=[cloth],
                                       colliders=[{"mesh": self.mesh(CUBE)}]), set())
        for frame in 0, 1:
            pinned = self.input_nodes(frame)[::3]
            self.assertTrue(np.allclose(pinned, flag.positions[::3], atol=1e-6))

    def test_a_tangle_leaves_other_cloth_as_it_was_given(self) -> None:
        taut = placed(sheet(1, 1), 1.3, (5, 0, 1))
        cloths = [{"mesh": self.mesh(sheet(0.3, 0.3, 2, (0, 0, -0.01))), "remesh": COARSE},
                  {"mesh": self.mesh(taut), "rest": "uv", "remesh": {"mode": "off"}}]
        self.simulate(frames=0, cloths=cloths, colliders=[FLOOR])
        sunk, far = self.cloths(0)
        self.assertGreater(sunk[:, 2].min(), 0)
        self.assertAlmostEqual(np.ptp(far[:, 0]), 1.3, delta=1e-6)

    def test_what_cannot_come_out_runs_and_says_where(self) -> None:
        rim = [node for node in range(25) if node < 5 or node > 19 or node % 5 in (0, 4)]
        cloth = {"mesh": self.mesh(sheet(0.6, 0.6)), "pins": [{"nodes": rim}], "remesh": COARSE}
        pole = placed(CUBE, (0.05, 0.05, 4), (0.1, 0.05, 0))
        self.assertEqual(self.simulate(frames=12, cloths=[cloth],
                                       colliders=[{"mesh": self.mesh(pole)}]), {"starts_crossed"})
        place = self.report("run")["warnings"][0]["position"]
        self.assertLess(np.linalg.norm(np.subtract(place[:2], (0.1, 0.05))), 0.04)
        self.assertLess(stretch(self.frame(12)), 1.3)

    def test_a_part_of_weight_zero_neither_holds_cloth_nor_throws_it_out(self) -> None:
        boxes = joined(placed(CUBE, 0.5, (0, 0, 0.25)), placed(CUBE, (2, 2, 0.1), (0, 0, -0.06)))
        body = {"mesh": self.mesh(boxes), "contact_weights": [0] * 8 + [1] * 8}
        for height in 0.49, 0.55:
            cloth = {"mesh": self.mesh(sheet(0.7, 0.7, 2, (0, 0, height))), "remesh": COARSE}
            self.assertEqual(self.simulate(frames=24, air_density=0, cloths=[cloth],
                                           colliders=[body]), set())
            self.assertTrue(np.allclose(self.frame(24).positions[:, 2], -0.008, atol=0.001))

    def test_cloth_of_weight_zero_falls_through(self) -> None:
        cases = ([0] * 25, True), ([0] * 5 + [1] * 20, True), ([1] * 25, False)
        for weights, hem_is_through in cases:
            cloth = {"mesh": self.mesh(sheet(0.4, 0.4, 4, (0, 0, 0.01))), "remesh": COARSE,
                     "contact_weights": weights}
            self.simulate(frames=8, cloths=[cloth], colliders=[FLOOR])
            heights = self.input_nodes(8)[:, 2]
            self.assertEqual(heights[:5].max() < -0.02, hem_is_through)
            self.assertEqual(heights[20:].min() > 0, weights[-1] == 1)

    def test_a_seam_does_not_close_on_the_edge_of_a_third_panel(self) -> None:
        for dip in 0.004, 0.012:
            with self.subTest(dip):
                panels = joined(sheet(0.1, 0.1, 4, (-0.09, 0, 0)), sheet(0.1, 0.1, 4, (0.09, 0, 0)),
                                sheet(0.14, 0.1, 4, (0, 0, 0.05 - dip), "yz"))
                name = self.mesh(panels)
                with (self.folder / name).open("a") as file:
                    file.writelines(f"l {5 * row + 5} {5 * row + 26}\n" for row in range(5))
                self.assertEqual(self.simulate(frames=36, gravity=[0, 0, 0],
                                               cloths=[{"mesh": name, "remesh": COARSE}]), set())
                self.assertEqual(crossings(self.frame(36)), 0)
