"""Solids as files: fill, info, the cache and export."""

import json
import shutil
from typing import Any

import numpy as np
from numpy.testing import assert_allclose

from tests.cli.harness import EXAMPLES, PROJECT, ProgramTest, Word, read_obj
from tests.cli.test_export import read_usd

CUBE = EXAMPLES / "meshes" / "cube.obj"
BALL = EXAMPLES / "meshes" / "ball.obj"

# A bar that is pulled until it yields and then breaks.
BAR = {
    "mesh": str(CUBE), "edge": 0.025, "transform": {"scale": [0.03, 0.12, 0.03]},
    "material": {"young": 3e4, "yield_strain": 0.05, "tear_strain": 0.3},
    "pins": [{"box": [[-1, -1, -1], [1, -0.059, 1]]},
             {"box": [[-1, 0.059, -1], [1, 1, 1]],
              "keys": [{"time": 0}, {"time": 0.25, "translate": [0, 0.12, 0]}]}],
}


def corner(*elements: str) -> str:
    """The corner of a unit cube, and a point in the plane of its base."""
    nodes = "1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n5 1 1 0\n"
    lines = "".join(f"{tag} 4 0 {element}\n" for tag, element in enumerate(elements, 1))
    return (f"$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n5\n{nodes}$EndNodes\n"
            f"$Elements\n{len(elements)}\n{lines}$EndElements\n")


class SolidFiles(ProgramTest):
    def info(self, path: str) -> Any:
        return json.loads(self.pleat("info", path, "--json").stdout)

    def simulate(self, solid: dict[str, Any], run: str, *words: Word, status: int = 0) -> str:
        self.write("scene.json", json.dumps({"gravity": [0, 0, 0], "solids": [solid]}))
        return self.pleat("simulate", "scene.json", "-o", run, "--device", "cpu", *words,
                          status=status).stderr

    def test_a_filled_file_gives_the_run_that_its_surface_does(self) -> None:
        self.pleat("fill", CUBE, "-o", "cube.msh", "--edge", "0.3")
        facts = self.info("cube.msh")
        assert_allclose([facts["volume"], facts["area"], facts["islands"]], [1, 6, 1])
        self.simulate({"mesh": "cube.msh", "velocity": [1, 0, 0]}, "a", "--frames", 1, "--obj")
        self.simulate({"mesh": str(CUBE), "edge": 0.3, "velocity": [1, 0, 0]}, "b",
                      "--frames", 1, "--obj")
        self.assertEqual(read_obj(self.folder / "a/frame_0001.obj"),
                         read_obj(self.folder / "b/frame_0001.obj"))

    def test_a_refused_fill_writes_nothing(self) -> None:
        for output, edge, words in [("a.msh", 5, "too coarse"), ("a.msh", 0.004, "too fine"),
                                    ("a.obj", 0.5, "is named as OBJ")]:
            refusal = self.pleat("fill", CUBE, "-o", output, "--edge", str(edge), status=1)
            self.assertIn(words, refusal.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_bad_tetrahedra_are_counted_and_repaired_but_a_mirror_is_no_fault(self) -> None:
        self.write("bad.msh", corner("1 2 4 3", "1 2 3 5"))
        self.assertEqual(self.info("bad.msh")["problems"],
                         {"unused_nodes": 1, "inverted_tetrahedra": 1, "flat_tetrahedra": 1,
                          "duplicate_tetrahedra": 0})
        self.simulate({"mesh": "bad.msh"}, "bad", "--frames", 1)
        self.assertEqual([warning["code"] for warning in self.report("bad")["warnings"]],
                         ["inverted_tetrahedra", "flat_tetrahedra"])
        self.write("good.msh", corner("1 2 3 4"))
        self.simulate({"mesh": "good.msh", "transform": {"scale": [-1, 1, 1]}}, "good",
                      "--frames", 1)
        self.assertEqual(self.report("good")["warnings"], [])
        self.assertAlmostEqual(self.info("good")["volume"], 1 / 6)

    def test_other_tetrahedra_on_the_same_nodes_do_not_resume(self) -> None:
        self.write("a.msh", corner("1 2 3 4"))
        self.simulate({"mesh": "a.msh"}, "run", "--frames", 1)
        self.write("a.msh", corner("2 5 3 4"))
        self.assertIn("solids.0.mesh has other tetrahedra",
                      self.simulate({"mesh": "a.msh"}, "run", "--resume", status=1))

    def test_a_bar_resumes_bit_for_bit_as_it_breaks_and_exports_its_pieces(self) -> None:
        self.simulate(BAR, "straight", "--frames", 6, "--obj")
        self.simulate(BAR, "resumed", "--frames", 1, "--obj")
        for frames in range(2, 7):
            self.pleat("simulate", "resumed", "--resume", "--frames", frames, "--obj",
                       "--device", "cpu")
        self.assert_same_run("straight", "resumed")

        self.pleat("export", "straight", "--obj", "frames", "--usd", "bar.usda")
        last = read_obj(self.folder / "straight/frame_0006.obj")
        self.assertEqual(read_obj(self.folder / "frames/frame_0006.obj"), last)
        mesh, = read_usd(self.folder / "bar.usda")
        assert_allclose(mesh["points"][6], last.positions, atol=1e-7)
        self.assertEqual(set(mesh["primvars:island"][0]), {0})
        islands = np.array(mesh["primvars:island"][6])
        self.assertGreater(islands.max(), 0)
        self.assertEqual(np.ptp(islands[last.faces], axis=1).max(), 0)
        self.assertIn("solids.0 tears here", self.pleat(
            "export", "straight", "--obj", "original", "--original-topology").stderr)

    def test_the_original_topology_is_the_input_as_the_solid_has_moved_it(self) -> None:
        self.simulate({"mesh": str(BALL), "edge": 0.4, "velocity": [0, 2.4, 0]}, "run",
                      "--frames", 1)
        self.pleat("export", "run", "--obj", "frames", "--original-topology")
        ball, moved = read_obj(BALL), read_obj(self.folder / "frames/frame_0001.obj")
        self.assertEqual(moved.faces, ball.faces)
        assert_allclose(moved.positions, np.add(ball.positions, [0, 0.1, 0]), atol=1e-3)

    def test_a_stored_run_of_a_broken_bar_goes_on(self) -> None:
        shutil.copytree(PROJECT / "tests/scene/fixtures/cache_solid", self.folder / "run")
        before = self.info("run")
        self.pleat("simulate", "run", "--resume", "--frames", 2)
        after = self.info("run")
        self.assertEqual((before["frame"], after["frame"]), (1, 2))
        self.assertEqual(after["tetrahedra"], before["tetrahedra"])
        self.assertEqual(after["problems"]["broken_frames"], [])
