"""Cloth with a thin rim is let go level from one side, and must hang flat as a sheet does."""

from typing import Any

import numpy as np

from bench.quality import Triangles, crossings
from tests.cli.physics.stage import CUBE, StageTest, placed


def extruded(profile: Any, length: float) -> Triangles:
    """A line of (x, z) points, drawn along y."""
    count = len(profile)
    positions = np.array([(x, y, z) for y in (0, length) for x, z in profile])
    faces = [face for low in range(count - 1)
             for face in ((low, low + 1, low + count + 1), (low, low + count + 1, low + count))]
    return Triangles(positions, np.array(faces), np.zeros(0))


class ThinRims(StageTest):
    def assert_hangs_flat(self, shape: Triangles, size: float) -> None:
        cloth = {"mesh": self.mesh(shape), "pins": [{"box": [[-9, -1e-6, -1], [9, 1e-6, 1]]}]}
        self.assertEqual(self.simulate(frames=72, cloths=[cloth]), set())
        last = self.frame(72)
        offsets = last.positions - last.positions.mean(axis=0)
        normal = np.linalg.svd(offsets, full_matrices=False)[2][2]
        self.assertLess(abs(offsets @ normal).max(), size / 20)
        self.assertAlmostEqual(last.positions[:, 2].min() / size, -1, delta=0.03)
        self.assertEqual(crossings(last), 0)

    def test_a_solidified_sheet(self) -> None:
        for size, thickness in (0.5, 0.001), (2, 0.0005):
            with self.subTest(size=size, thickness=thickness):
                self.assert_hangs_flat(placed(CUBE, (size, size, thickness), (0, size / 2, 0)),
                                       size)

    def test_a_sheet_with_hems(self) -> None:
        side = [(0.25, 0), (0.25, 0.001), (0.23, 0.001)]
        self.assert_hangs_flat(extruded([(-x, z) for x, z in side[::-1]] + side, 0.5), 0.5)

    def test_a_sheet_with_rolled_hems(self) -> None:
        turns = np.linspace(0, np.pi, 7)
        side = [*zip(0.25 + 0.001 * np.sin(turns), 0.001 - 0.001 * np.cos(turns)), (0.23, 0.002)]
        self.assert_hangs_flat(extruded([(-x, z) for x, z in side[::-1]] + side, 0.5), 0.5)
