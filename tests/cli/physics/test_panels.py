"""Meshes as exporters leave them: split at seams, as loose triangles, or with two sides."""

import itertools
import json
from typing import Any

import numpy as np

from bench.quality import Triangles, read_triangles
from tests.cli.physics.stage import StageTest, joined, sheet

TOP = {"box": [[-1, -1, -1e-6], [1, 1, 1]]}


def banner(pieces: int, cells: tuple[int, ...] = (4,)) -> Triangles:
    """Panels of 0.4 m by 0.2 m, each under the last."""
    return joined(*(sheet(0.4, 0.2, cells[k % len(cells)], (0, 0, -0.1 - 0.2 * k), "xz")
                    for k in range(pieces)))


def loose(shape: Triangles) -> Triangles:
    return Triangles(shape.positions[shape.faces].reshape(-1, 3),
                     np.arange(shape.faces.size).reshape(-1, 3), shape.rest)


class PanelTest(StageTest):
    def hang(self, shape: Triangles, **keys: Any) -> Any:
        """Where the input's nodes are after half a second."""
        cloth = {"mesh": self.mesh(shape), "remesh": {"min_edge": 0.02}, **keys}
        self.assertEqual(self.simulate(frames=12, cloths=[cloth]), set())
        return self.input_nodes(12)

    def test_split_panels_and_loose_triangles_hang_as_one(self) -> None:
        for shape in (banner(3), banner(5, (2, 3, 1)), loose(banner(2)),
                      loose(sheet(0.4, 0.4, 3, (0, 0, -0.2), "xz"))):
            np.testing.assert_allclose(self.hang(shape, pins=[TOP]), shape.positions, atol=0.005)

    def test_remeshing_keeps_the_line_between_panels_but_not_those_between_triangles(self) -> None:
        self.pleat("remesh", self.mesh(banner(2, (4, 3))), "-o", "a.obj", "--edge", 0.07)
        result = read_triangles(self.folder / "a.obj")
        heights = result.positions[result.faces][:, :, 2]
        self.assertFalse(((heights.min(axis=1) < -0.2001) & (heights.max(axis=1) > -0.1999)).any())
        self.pleat("remesh", self.mesh(loose(banner(2))), "-o", "a.obj", "--edge", 2)
        self.assertEqual(len(read_triangles(self.folder / "a.obj").faces), 2)

    def test_a_merge_distance_of_0_lets_them_fall_apart(self) -> None:
        heights = self.hang(banner(2), pins=[TOP], merge_distance=0)[:, 2]
        self.assertGreater(heights[:25].min(), -0.21)
        self.assertLess(heights[25:].max(), -1)

    def test_a_pin_on_either_copy_of_a_vertex_holds(self) -> None:
        shape = banner(2)
        for seam in (range(5), range(45, 50)):
            weights = [float(node in seam) for node in range(50)]
            for keys in ({"pins": [{"nodes": list(seam)}]}, {"pin_weights": weights}):
                np.testing.assert_allclose(self.hang(shape, **keys)[:5], shape.positions[:5],
                                           atol=1e-6)

    def test_of_two_equal_layers_the_unpinned_one_falls(self) -> None:
        shape = joined(banner(2), banner(2))
        heights = self.hang(shape, pins=[{"nodes": list(range(20, 25))}],
                            material={"friction": 0})[:, 2]
        self.assertGreater(heights[:50].min(), -0.41)
        self.assertLess(heights[50:].max(), -0.5)

    def test_two_sided_quads_are_one_sheet(self) -> None:
        points = ["v {} {} {}".format(*point) for point in sheet(0.6, 0.4, 6).positions]
        quads = [(a + 1, a + 2, a + 9, a + 8) for a in range(42) if a % 7 < 6]
        for turn, way in itertools.product(range(4), (1, -1)):
            faces = ["f {} {} {} {}".format(*quad)
                     for quad in quads + [np.roll(quad[::way], turn) for quad in quads]]
            mesh = self.write("quads.obj", "\n".join(points + faces))
            self.assertEqual(self.simulate(frames=0, cloths=[{"mesh": mesh}]), {"duplicate_faces"})
            a, b, c = self.frame(0).positions[self.frame(0).faces.T]
            self.assertAlmostEqual(np.cross(b - a, c - a)[:, 2].sum() / 2, 0.24)
            info = json.loads(self.pleat("info", mesh, "--json").stdout)
            self.assertEqual(info["problems"]["duplicate_faces"], 72)
