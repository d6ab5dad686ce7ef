"""Cloth that is squeezed between colliders and pins travels with them, or is let go."""

import json

import numpy as np

from bench.quality import crossings, stretch
from tests.cli.harness import EXAMPLES
from tests.cli.physics.stage import BALL, CUBE, FLOOR, StageTest, cap, joined, keys, placed, sheet

STILL = (0, 0, 0)


class SqueezingTest(StageTest):
    def grip(self, overlap: float, travel: float, friction: float = 0.3) -> float:
        """Two balls close on a hanging sheet and carry it off. Gives how far it slips."""
        balls = []
        for side in -1, 1:
            shut = -side * (0.006 + overlap / 2)
            path = {0: STILL, 0.125: (shut, 0, 0), 0.25: (shut, 0, 0), 1.25: (shut, travel, 0)}
            balls.append({"mesh": self.mesh(placed(BALL, 0.05, (side * 0.056, 0, 0))),
                          "friction": friction, "keys": keys(path)})
        cloth = {"mesh": self.mesh(sheet(0.2, 0.2, 2, axes="yz")), "remesh": {"min_edge": 0.015},
                 "pins": [{"nodes": [6, 8], "until": 0.2}]}
        self.assertEqual(self.simulate(frames=30, cloths=[cloth], colliders=balls), set())
        across, *along = self.input_nodes(30)[4] - (0, travel, 0)
        if overlap > 0:  # both balls give way, so they may meet anywhere in their overlap
            self.assertLess(abs(across), overlap / 2 + 0.002)
        return float(np.linalg.norm(along))

    def test_a_gripped_sheet_travels(self) -> None:
        self.assertLess(self.grip(0.01, 1), 0.02)

    def test_a_grip_holds_better_the_harder_it_presses(self) -> None:
        self.assertLess(self.grip(-0.002, 0), 0.002)
        self.assertGreater(self.grip(-0.002, 0, friction=0.006), 1)
        self.assertLess(self.grip(0.02, 0, friction=0.006), 0.006)

    def test_a_sequence_that_starts_late_carries_cloth_at_any_thread_count(self) -> None:
        for frame in range(13):
            plate = placed(CUBE, (1, 1, 0.1), (0, 0, 0.02 * max(frame - 4, 0) - 0.05))
            self.mesh(plate, f"plate_{frame:04}.obj")
        scene = self.write("late.json", json.dumps({
            "frames": 12, "colliders": [{"sequence": "plate_%04d.obj"}],
            "cloths": [{"mesh": self.mesh(sheet(0.3, 0.3, 2, (0, 0, 0.003)))}]}))
        for name, threads in ("alone", 1), ("run", 2):
            self.pleat("simulate", scene, "-o", name, "--obj", "--threads", threads)
        self.assert_same_run("alone", "run")
        self.assertGreater(self.frame(12).positions[:, 2].min(), 0.16)

    def test_pins_that_dip_into_a_collider_stay_on_it_and_travel(self) -> None:
        for dip, warnings in (0.006, set()), (0.04, {"pinched"}):
            path = {0: STILL, 0.125: (0, dip, 0), 0.25: (0, dip, 0), 1.25: (0, dip + 1, 0)}
            cape = {"mesh": self.mesh(sheet(0.3, 0.4, 1, (0, -0.103, 0), "xz")),
                    "pins": [{"nodes": [2, 3], "keys": keys(path)}], "remesh": {"min_edge": 0.02}}
            torso = {"mesh": self.mesh(placed(CUBE, (0.4, 0.2, 0.6))),
                     "keys": keys({0.25: STILL, 1.25: (0, 1, 0)})}
            self.assertEqual(self.simulate(frames=30, cloths=[cape], colliders=[torso]), warnings)
            outside = 0.9 - self.input_nodes(30)[2:, 1]
            self.assertTrue(((outside > 0) & (outside < 0.002)).all(), outside)

    def test_fingers_press_cloth_to_a_table_and_lift_it(self) -> None:
        """The fold slips by about 2 mm with steps of 2 ms, as the fingers start and stop."""
        for seconds, travel in (1, 0.0235), (0.25, 0.024), (0.25, 0.025):
            fingers = []
            for side in -1, 1:
                shut, down = -side * travel, -0.0095
                path = {0: STILL, 0.25: (0, 0, down), 0.75: (shut, 0, down), 1: (shut, 0, down),
                        1 + seconds: (shut, 0, 0.3)}
                finger = placed(CUBE, (0.01, 0.02, 0.06), (side * 0.03, 0, 0.04))
                fingers.append({"mesh": self.mesh(finger), "friction": 1, "keys": keys(path)})
            last = int(30 + 24 * seconds)
            self.simulate(frames=last, colliders=[*fingers, FLOOR],
                          cloths=[{"mesh": self.mesh(sheet(0.3, 0.3, 1, (0, 0, 0.002)))}])
            tops = []
            for frame in 24, last:
                nodes = self.frame(frame).positions
                tops.append(nodes[(abs(nodes[:, :2]) < 0.01).all(axis=1), 2].max())
            self.assertAlmostEqual(tops[1] - tops[0], 0.3 - down, delta=0.005, msg=travel)

    def test_a_ball_bursts_through_a_pinned_sheet_which_recovers(self) -> None:
        rim = [node for node in range(25) if node < 5 or node > 19 or node % 5 in (0, 4)]
        ball = {"mesh": self.mesh(placed(BALL, 0.1, (0, 0, -0.2))),
                "keys": keys({0: STILL, 1: (0, 0, 2)})}
        for material in "cotton", "jersey", "leather":
            cloth = {"mesh": self.mesh(sheet(0.6, 0.6)), "rest": "uv", "material": material,
                     "pins": [{"nodes": rim}], "remesh": {"min_edge": 0.04}}
            self.assertIn("pinched", self.simulate(frames=48, cloths=[cloth], colliders=[ball]))
            stretches = [stretch(self.frame(frame)) for frame in range(0, 49, 2)]
            self.assertLess(max(stretches), 3)
            self.assertLess(stretches[-1], 1.05)

    def test_a_ball_that_goes_right_through_a_table_leaves_the_cloth_on_it(self) -> None:
        table = {"mesh": self.mesh(placed(CUBE, (1, 1, 0.1), (0, 0, -0.05)))}
        ball = {"mesh": self.mesh(placed(BALL, 0.04, (0, 0, 0.05))),
                "keys": keys({0: STILL, 1: (0, 0, -0.4)})}
        cloth = {"mesh": self.mesh(sheet(0.3, 0.3, 2, (0, 0, 0.002))),
                 "remesh": {"min_edge": 0.015}}
        self.assertEqual(self.simulate(frames=30, cloths=[cloth], colliders=[table, ball]),
                         {"pinched"})
        heights = self.frame(30).positions[:, 2]
        self.assertGreater(heights.min(), 0)
        self.assertLess(heights.max(), 0.01)

    def test_pins_that_are_driven_into_other_pins_warn_and_do_not_cross(self) -> None:
        everything = {"box": [[-9, -9, -9], [9, 9, 9]]}
        cloths = [{"mesh": self.mesh(sheet(0.2, 0.2, 2, (0.01, 0.02, height))),
                   "remesh": {"mode": "off"}, "pins": [everything | pin]}
                  for height, pin in ((0, {}), (0.02, {"keys": keys({0: STILL, 1: (0, 0, -0.3)})}))]
        self.assertEqual(self.simulate(frames=12, cloths=cloths), {"pinched"})
        self.assertEqual(crossings(self.frame(12)), 0)

    def test_cloth_in_an_armpit_walks_along_and_is_hidden_only_there(self) -> None:
        """One body: an arm that closes 2 cm into the torso, swings, and opens again."""
        radii = np.array([0.15, 0.15, 0.15]), np.array([0.04, 0.04, 0.1])
        centres = []
        for frame in range(41):
            closing = 0.04 * np.clip(min(frame - 10, 38 - frame) / 4, 0, 1)
            torso = np.array([0, 0.04 * max(frame - 16, 0), 0])
            centres.append((torso, torso + (0.21 - closing, 0.02 * np.sin(frame / 3), 0)))
            body = joined(*(placed(BALL, *part) for part in zip(radii, centres[-1])))
            self.mesh(body, f"body_{frame:04}.obj")
        self.assertEqual(self.simulate(
            frames=40, cloths=[{"mesh": self.mesh(cap(0.154, -0.6)),
                                "remesh": {"min_edge": 0.015}}],
            colliders=[{"sequence": "body_%04d.obj", "friction": 0.5}]), set())
        for frame in range(0, 41, 4):
            cloth = self.frame(frame)
            in_torso, in_arm = (np.linalg.norm((cloth.positions - centre) / size, axis=1)
                                for centre, size in zip(centres[frame], radii))
            self.assertLess(in_torso.max(), 1.2)
            self.assertGreater(in_torso[in_arm > 1.6].min(), 0.99)
            self.assertEqual(in_torso.min() < 0.99, 14 <= frame <= 34, frame)
            self.assertEqual(crossings(cloth), 0)

    def test_the_example_walks_in_its_clothes(self) -> None:
        self.pleat("simulate", EXAMPLES / "walk.json", "-o", "run", "--obj", "--frames", 24,
                   "--device", "cpu", "--threads", 1, "--set", "cloths.0.remesh.min_edge=0.025",
                   "--set", "cloths.1.remesh.min_edge=0.025")
        self.assertEqual(self.report("run")["warnings"], [])
        self.assertEqual(crossings(self.frame(24)), 0)
        for start, end in zip(self.cloths(0), self.cloths(24)):
            self.assertAlmostEqual(end[:, 1].max(), start[:, 1].max(), delta=0.03)
            # A stride of 1.1 m, less what setting off takes.
            self.assertAlmostEqual(end[:, 2].mean() - start[:, 2].mean(), 0.97, delta=0.06)
