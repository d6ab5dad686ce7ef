"""Motion that a step could get wrong without a word: drifts, limits and bounces."""

import numpy as np

from bench.quality import Triangles, read_triangles, stretch
from tests.cli.harness import EXAMPLES
from tests.cli.physics.stage import (BALL, CUBE, FLOOR, StageTest, centre, joined, keys, placed,
                                     sheet)

ENDS = [{"box": [[-1, -1, -1], [-0.299, 1, 1]]}, {"box": [[0.299, -1, -1], [1, 1, 1]]}]


class MotionTest(StageTest):
    def column(self, key: str, run: str = "run"):
        return np.array([row[key] for row in self.report(run)["frames"] if row["frame"] > 0])

    def first_object(self, frame: int) -> Triangles:
        text = "\n" + (self.folder / f"run/frame_{frame:04}.obj").read_text()
        return read_triangles(self.folder / self.write("first.obj", text.rsplit("\no ", 1)[0]))

    def test_a_sheet_that_is_remeshed_keeps_spinning(self):
        pins = {"box": [[-1, -1, -1], [1, 1, 1]], "until": 0.25,
                "keys": [{"time": 0}, {"time": 1, "rotate": [0, 0, 1800]}]}
        cloth = {"mesh": self.mesh(sheet(0.3, 0.3)), "material": "leather", "pins": [pins],
                 "remesh": {"min_edge": 0.05}}
        self.simulate(frames=54, air_density=0, gravity=[0, 0, 0], cloths=[cloth])
        spin = np.sqrt(2 * self.column("kinetic_energy")[-1] / (0.6 * 0.3**4 / 6))
        self.assertAlmostEqual(spin / (2 * np.pi), 5, delta=0.25)

    def test_cloth_that_hangs_by_a_corner_comes_to_rest(self):
        cloth = {"mesh": self.mesh(sheet(0.4, 0.4)), "pins": [{"nodes": [0]}],
                 "remesh": {"min_edge": 0.01}}
        self.simulate(frames=504, cloths=[cloth])
        energies = self.column("kinetic_energy").reshape(7, 72).mean(axis=1)
        self.assertTrue((np.diff(energies) < 0).all(), energies)
        self.assertLess(np.sqrt(2 * energies[-1] / (0.187 * 0.16)), 0.02)

    def test_a_strain_limit_holds_under_a_falling_ball(self):
        for radius, limit in (0.1, 0.05), (0.13, 0.03), (0.07, 0.2):
            cloth = {"mesh": self.mesh(sheet(0.6, 0.6)), "rest": "uv", "pins": ENDS,
                     "remesh": {"min_edge": 0.025},
                     "material": {"preset": "jersey", "strain_limit": limit}}
            ball = {"mesh": self.mesh(placed(BALL, radius, (0, 0, radius + 0.05))),
                    "edge": radius / 2, "material": {"young": 1e7}}
            self.assertEqual(self.simulate(frames=24, cloths=[cloth], solids=[ball]), set())
            worst = max(stretch(self.first_object(frame)) for frame in range(25))
            self.assertLess(worst, 1.005 + limit)
            self.assertGreater(worst, 1 + min(limit, 0.1) - 0.005)

    def test_pins_that_pull_past_the_limit_stretch_the_cloth_evenly(self):
        pins = [ENDS[0], ENDS[1] | {"keys": keys({0: (0, 0, 0), 0.5: (0.2, 0, 0)})}]
        cloth = {"mesh": self.mesh(sheet(0.6, 0.6)), "rest": "uv", "pins": pins,
                 "material": {"preset": "jersey", "strain_limit": 0.03}}
        self.assertEqual(self.simulate(frames=24, cloths=[cloth]), set())
        self.assertAlmostEqual(stretch(self.frame(24)), 0.8 / 0.6, delta=0.01)

    def rebound(self, young: float, damping_ratio: float) -> float:
        """The share of its speed that a cube keeps, when it falls flat from 20 cm."""
        frequency = np.pi * np.sqrt(young / 1000) / (2 * 0.1)
        cube = {"mesh": self.mesh(placed(CUBE, 0.1, (0, 0, 0.252))), "edge": 0.025,
                "material": {"young": young, "damping": 2 * damping_ratio / frequency}}
        self.simulate(frames=14, solids=[cube], colliders=[FLOOR])
        heights = [centre(self.frame(frame))[2] - 0.052 for frame in range(6, 15)]
        return float(np.sqrt(max(*heights, 0) / 0.2))

    def test_a_stiff_solid_bounces_as_a_damped_spring_does(self):
        for damping_ratio in 0, 0.1, 0.3, 5:
            place, speed, tick = 0.0, -1.0, 1e-4
            while place <= 0 and place + 2 * damping_ratio * speed <= 0:
                speed -= (place + 2 * damping_ratio * speed) * tick
                place += speed * tick
            for young in 3e7, 2e11:
                self.assertAlmostEqual(self.rebound(young, damping_ratio), speed, delta=0.03)

    def block(self, size, place, **more):
        mesh = self.mesh(placed(CUBE, size, place))
        return {"mesh": mesh, "edge": max(np.ravel(size)) / 2} | more

    def highest_after(self, first: int, last: int, nodes: slice) -> float:
        return max(self.frame(frame).positions[nodes, 2].mean() for frame in range(first, last + 1))

    def test_a_block_bounces_off_a_pinned_slab_as_off_the_floor(self):
        base = [{"box": [[-9, -9, -9], [9, 9, -0.19]]}]
        for damping, low, high in (0.002, 0.04, 0.06), (0, 0.5, 0.56):
            material = {"young": 1e10, "damping": damping}
            block = self.block(0.1, (0, 0, 0.55), material=material)
            self.simulate(frames=0, solids=[block])
            nodes = slice(len(self.frame(0).positions))
            slab = self.block((1, 1, 0.2), (0, 0, -0.1), material=material, pins=base)
            self.simulate(frames=20, solids=[block, slab])
            self.assertTrue(low < self.highest_after(9, 20, nodes) < high)

    def test_a_thickly_damped_jelly_does_not_bounce(self):
        block = self.block(0.3, (0, 0, 1.15), material={"damping": 1})
        self.simulate(frames=20, solids=[block], colliders=[FLOOR])
        self.assertLess(self.highest_after(12, 20, slice(None)), 0.17)

    def test_a_bouncing_block_changes_nothing_far_away(self):
        square = sheet(0.3, 0.3, 1, (0.15, 0, 2))
        plate = {"mesh": self.mesh(joined(square)), "pins": [{"nodes": [0, 2]}],
                 "material": {"density": 7.85, "stretch": 2e8, "bend": 18.3},
                 "remesh": {"mode": "off"}}
        ball = {"mesh": self.mesh(joined(placed(BALL, 0.11, (-2, 0, 1)))), "material": "leather",
                "pressure": 5e3, "remesh": {"mode": "off"}}
        block = self.block(0.1, (3, 0, 0.3), material={"young": 1e10, "damping": 0},
                           transform={"rotate": [20, 0, 0]})
        figures = []
        for solids in [], [block]:
            self.simulate(frames=48, air_density=0, cloths=[plate, ball], solids=solids,
                          colliders=[FLOOR], solver={"max_step": 0.002})
            swing = max(self.frame(frame).positions[1, 2] for frame in range(34, 49)) - 1.7
            figures.append((swing, self.highest_after(13, 24, slice(4, 4 + len(BALL.positions)))))
        np.testing.assert_allclose(figures[0], figures[1], rtol=0.1)

    def test_ripple_damping_spares_a_flag_faces_and_leaves_a_rest_alone(self):
        faces, tips = [], []
        for strength in 0, 1:
            setting = f"cloths.0.material.ripple_damping={strength}"
            self.pleat("simulate", EXAMPLES / "flag.json", "-o", "flag", "--overwrite", "--frames",
                       30, "--set", setting, "--threads", 1)
            faces.append(self.column("faces", "flag")[-6:].mean())
            self.pleat("simulate", EXAMPLES / "cantilever.json", "-o", "run", "--overwrite",
                       "--obj", "--set", setting, "--threads", 1)
            tips.append(self.frame(len(self.column("faces"))).positions[:, 2].min())
        self.assertGreater(faces[0], 1.5 * faces[1])
        self.assertAlmostEqual(tips[0] / tips[1], 1, delta=0.005)
