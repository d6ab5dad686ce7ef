"""Sewing patterns, through the commands and the scene."""

import json
import math
import shutil
from typing import Any

from tests.cli.harness import EXAMPLES, ProgramTest, read_obj

DRESS = EXAMPLES / "patterns" / "dress.json"


class PatternTest(ProgramTest):
    def info(self, path: object) -> Any:
        return json.loads(self.pleat("info", str(path), "--json").stdout)

    def scene(self, **cloth: object) -> str:
        cloth = {"pattern": str(DRESS), "remesh": {"min_edge": 0.05}, **cloth}
        return self.write("scene.json", json.dumps({"frames": 1, "cloths": [cloth]}))

    def test_remeshing_keeps_the_cloth_and_its_threads(self) -> None:
        self.pleat("remesh", DRESS, "-o", "fine.obj", "--edge", "0.03")
        pattern, fine = self.info(DRESS), self.info("fine.obj")
        self.assertAlmostEqual(fine["area"], pattern["area"], places=3)
        self.assertGreater(fine["faces"], pattern["faces"])
        self.assertGreaterEqual(fine["threads"], pattern["threads"])
        self.assertGreater(pattern["threads"], 0)

    def test_a_run_needs_no_pattern_file_to_be_exported(self) -> None:
        shutil.copy(DRESS, self.folder / "copy.json")
        self.pleat("simulate", self.scene(pattern="copy.json"), "-o", "run", "--device", "cpu")
        (self.folder / "copy.json").unlink()
        self.pleat("export", "run", "--obj", "frames", "--original-topology")
        self.assertAlmostEqual(self.info("frames/frame_0000.obj")["area"], self.info(DRESS)["area"],
                               places=2)

    def test_a_patterns_original_topology_is_as_fine_as_its_drape(self) -> None:
        self.pleat("simulate", self.scene(remesh={"min_edge": 0.02}), "-o", "run", "--frames", 0)
        self.pleat("export", "run", "--obj", "fine", "--original-topology")
        fine = read_obj(self.folder / "fine" / "frame_0000.obj")
        longest = max(math.dist(fine.positions[face[k - 1]], fine.positions[face[k]])
                      for face in fine.faces for k in range(3))
        self.assertAlmostEqual(longest, 0.0195, delta=0.0005)

        self.pleat("simulate", self.scene(remesh={"mode": "off"}), "-o", "off", "--frames", 0)
        self.pleat("export", "off", "--obj", "cut", "--original-topology")
        self.assertEqual(self.info("cut/frame_0000.obj")["faces"], self.info(DRESS)["faces"])

    def test_scaling_a_pattern_scales_its_size_at_rest(self) -> None:
        self.pleat("simulate", self.scene(transform={"scale": 0.5}), "-o", "run", "--frames", 0,
                   "--obj", "--device", "cpu")
        lines = (self.folder / "run" / "frame_0000.obj").read_text().splitlines()
        warp = [float(line.split()[1]) for line in lines if line.startswith("vt ")]
        # The front is 86 cm up to its neck, and its hem dips 2.2 cm below zero.
        self.assertAlmostEqual(max(warp) - min(warp), 0.882 / 2, delta=0.001)

    def test_a_cloth_is_a_mesh_or_a_pattern(self) -> None:
        done = self.pleat("simulate", self.scene(mesh="a.obj"), status=1)
        self.assertIn('cloths.0.pattern: does not go with "mesh"', done.stderr)
