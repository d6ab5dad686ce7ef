"""export --edge, against the adaptive frames and against shapes that are known."""

import json
import re
from typing import Any

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from bench.quality import Triangles, read_triangles
from tests.cli.harness import EXAMPLES, PROJECT, SMALL_RUN, Word, read_obj
from tests.cli.physics.stage import StageTest, area, crossings_with, joined, sheet
from tests.cli.physics.test_sewing import count_loops
from tests.cli.test_export import read_usd

MESHES = EXAMPLES / "meshes"


def sides(shape: Triangles) -> Any:
    corners = shape.positions[shape.faces]
    return np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2)


def at_uvs(shape: Triangles, uvs: Any) -> Any:
    """Where the shape has each UV, by trying every face."""
    frames = np.linalg.inv(np.dstack([shape.rest, np.ones(shape.faces.shape)]))
    weights = np.einsum("pi,fij->pfj", np.c_[uvs, np.ones(len(uvs))], frames)
    best = weights.min(axis=2).argmax(axis=1)
    return np.einsum("pk,pkx->px", weights[np.arange(len(uvs)), best],
                     shape.positions[shape.faces[best]])


class EvenExport(StageTest):
    def export(self, edge: float, *more: Word) -> str:
        return self.pleat("export", "run", "--obj", "even", "--edge", edge, *more).stderr

    def threads(self, number: int) -> Any:
        text = (self.folder / f"even/frame_{number:04}.obj").read_text()
        return np.array(re.findall(r"^l (\d+) (\d+)", text, re.MULTILINE), int) - 1

    def test_each_vertex_is_where_the_adaptive_mesh_has_its_uv(self) -> None:
        self.pleat(*SMALL_RUN, "--frames", 12, "--obj", "-o", "run")
        self.export(0.06, "--usd", "even.usda")
        first, last = self.frame(0, "even"), self.frame(12, "even")
        self.assertNotEqual(len(self.frame(0).faces), len(self.frame(12).faces))
        assert_array_equal(first.faces, last.faces)
        assert_array_equal(first.rest, last.rest)
        self.assertAlmostEqual(area(first), area(self.frame(0)), places=6)
        self.assertLessEqual(sides(first).max(), 0.06)
        self.assertGreater(np.percentile(sides(first), 5), 0.03)
        assert_allclose(last.positions[last.faces].reshape(-1, 3),
                        at_uvs(self.frame(12), last.rest.reshape(-1, 2)), atol=1e-6)
        [mesh] = read_usd(self.folder / "even.usda")
        self.assertEqual(mesh["faceVertexIndices"], last.faces.ravel().tolist())
        assert_allclose(mesh["points"][12], last.positions, atol=1e-6)

    def test_layers_that_share_their_uvs_each_keep_to_their_own(self) -> None:
        upper, lower = sheet(1, 1), sheet(1, 1, centre=(0, 0, -0.01))
        both = joined(upper, lower)
        both = Triangles(both.positions, both.faces, np.vstack([upper.rest, lower.rest]))
        self.simulate(frames=6, air_density=0, cloths=[
            {"mesh": self.mesh(both), "rest": "uv", "remesh": {"min_edge": 0.2},
             "pins": [{"nodes": list(range(25))}]}])
        self.export(0.11)
        start, end = (self.frame(number, "even").positions[:, 2] for number in (0, 6))
        self.assertEqual(set(start.round(6)), {0, -0.01})
        assert_allclose(end, np.where(start == 0, 0, -0.01 - 9.81 / 2 / 16), atol=0.02)

    def test_a_sewn_skirt_has_no_gap_and_stays_outside_the_body(self) -> None:
        self.pleat("simulate", EXAMPLES / "dress.json", "-o", "run", "--frames", 24, "--obj",
                   "--threads", 1, "--set", "cloths.0.pattern=patterns/skirt.json",
                   "--set", "cloths.0.remesh.min_edge=0.03")
        self.export(0.015)
        first, last, threads = self.frame(0, "even"), self.frame(24, "even"), self.threads(24)
        assert_allclose(np.ptp(first.positions[threads][:, :, 2], axis=1), 0.3, atol=0.02)
        assert_array_equal(last.positions[threads[:, 0]], last.positions[threads[:, 1]])
        points, merged = np.unique(last.positions, axis=0, return_inverse=True)
        welded = Triangles(points, merged.ravel()[last.faces], last.rest)
        self.assertEqual(count_loops(read_obj(self.folder / self.mesh(welded))), 2)
        self.assertEqual(crossings_with(welded, read_triangles(MESHES / "mannequin.obj")), 0)

    def test_a_hook_goes_with_its_pin(self) -> None:
        name = self.mesh(sheet(1, 1, 1, axes="xz"))
        self.write(name, (self.folder / name).read_text() + "v 0.5 0 0.6\nl 4 5\n")
        self.simulate(frames=6, cloths=[{"mesh": name, "remesh": {"min_edge": 0.2}, "pins": [
            {"nodes": [4], "keys": [{"time": 0}, {"time": 0.25, "translate": [0, 0.1, 0]}]}]}])
        self.export(0.2)
        ends = self.frame(6, "even").positions[self.threads(6)[0]]
        assert_allclose(ends[ends[:, 2].argmax()], [0.5, 0.1, 0.6], atol=1e-8)
        self.assertGreater(np.linalg.norm(ends[0] - ends[1]), 0.01)

    def test_a_solid_carries_an_even_copy_of_its_surface(self) -> None:
        for mesh in MESHES / "cube.obj", PROJECT / "tests/mesh/io/fixtures/block_41.msh":
            with self.subTest(mesh=mesh.name):
                self.simulate(frames=1, gravity=[0, 0, 0], air_density=0,
                              solids=[{"mesh": str(mesh), "velocity": [0, 2.4, 0]}
                                      | ({"edge": 0.3} if mesh.suffix == ".obj" else {})])
                edge = np.ptp(self.frame(0).positions, axis=0).max() / 12
                self.pleat("export", "run", "--obj", mesh.stem, "--edge", str(edge))
                first, last = self.frame(0, mesh.stem), self.frame(1, mesh.stem)
                self.assertLessEqual(sides(first).max(), edge)
                self.assertAlmostEqual(area(first) / area(self.frame(0)), 1, delta=0.05)
                assert_allclose(last.positions, first.positions + [0, 0.1, 0], atol=1e-3)

    def test_an_edge_that_cannot_work_is_refused_before_anything_is_written(self) -> None:
        self.pleat(*SMALL_RUN, "--frames", 0, "-o", "run")
        for words, status, cause in ((("1e-5",), 1, "an edge of at least 0.000"),
                                     (("0",), 2, "--edge"),
                                     (("0.1", "--original-topology"), 2, "does not go with")):
            done = self.pleat("export", "run", "--obj", "even", "--edge", *words, status=status)
            self.assertIn(cause, done.stderr)
        self.assertIn("holds a run",
                      self.pleat("export", "run", "--obj", "run", "--edge", "1", status=1).stderr)
        self.assertFalse((self.folder / "even").exists())

    def test_even_frames_are_replaced_by_their_own_run_and_only_if_not_edited(self) -> None:
        self.pleat(*SMALL_RUN, "--frames", 1, "-o", "run")
        self.pleat(*SMALL_RUN, "--frames", 1, "-o", "silk", "--set", "cloths.0.material=silk")
        self.export(0.2)
        self.pleat("export", "run", "--obj", "even")
        self.export(0.3)
        self.pleat("export", "silk", "--obj", "even", "--edge", "0.3", status=1)
        frame = self.folder / "even/frame_0001.obj"
        info = json.loads(self.pleat("info", frame, "--json").stdout)
        self.assertFalse(any(info["problems"].values()))
        frame.write_text(frame.read_text().replace("cloth_0", "cloth_9"))
        self.pleat("export", "run", "--obj", "even", "--edge", "0.3", status=1)
        self.assertIn("cloth_9", frame.read_text())
