"""Sewing, from the command line."""

import json
import math
from collections import Counter

from tests.cli.harness import EXAMPLES, Obj, ProgramTest, Word, read_obj

COARSE = ("--set", "cloths.0.remesh.min_edge=0.03")


def boundary_of(mesh: Obj) -> list[tuple[int, int]]:
    sides = {(face[k - 1], face[k]) for face in mesh.faces for k in range(3)}
    assert len(sides) == 3 * len(mesh.faces), "an edge has three faces, or mixed winding"
    return [side for side in sides if side[::-1] not in sides]


def count_loops(mesh: Obj) -> int:
    following = dict(boundary_of(mesh))
    loops = 0
    while following:
        loops += 1
        node = next(iter(following))
        while node in following:
            node = following.pop(node)
    return loops


def euler_number(mesh: Obj) -> int:
    edges = (3 * len(mesh.faces) + len(boundary_of(mesh))) // 2
    return len(mesh.positions) - edges + len(mesh.faces)


def litres(mesh: Obj) -> float:
    corners = ([mesh.positions[node] for node in face] for face in mesh.faces)
    return 1000 / 6 * sum(a[k] * (b[k - 2] * c[k - 1] - b[k - 1] * c[k - 2])
                          for a, b, c in corners for k in range(3))


def hooked_panels() -> str:
    """The first panel's edge is folded back under it, and the second panel lies on top."""
    first = [(0.01 * k, 0.0) for k in range(7)] + [(0.06, -0.003), (0.05, -0.003)]
    second = [(0.05 + 0.01 * k, 0.003) for k in range(9)]
    lines = []
    for panel, path in enumerate((first, second)):
        along = 0.0
        for column, (x, z) in enumerate(path):
            along += math.dist((x, z), path[max(column - 1, 0)])
            for row in range(4):
                lines += [f"v {x - 0.002 * (column == 8)} {0.01 * row + 0.0003 * column} {z}",
                          f"vt {along} {0.01 * row}"]
                low = 36 * panel + 4 * column + row + 1
                if column < 8 and row < 3:
                    lines.append("f " + " ".join(f"{low + k}/{low + k}" for k in (0, 4, 5, 1)))
    lines.sort(key=lambda line: line[0] == "f")
    return "\n".join(lines + [f"l {33 + row} {37 + row}" for row in range(4)]) + "\n"


class SewingTest(ProgramTest):
    def read(self, name: str) -> tuple[Obj, list[list[int]]]:
        lines = (self.folder / name).read_text().splitlines()
        threads = [[int(word) - 1 for word in line.split()[1:]]
                   for line in lines if line.startswith("l ")]
        return read_obj(self.folder / name), threads

    def sew(self, scene: Word, frames: int, *words: Word) -> tuple[Obj, list[list[int]]]:
        self.pleat("simulate", scene, "-o", "run", "--obj", "--frames", frames, "--device", "cpu",
                   "--threads", 1, "--overwrite", *words)
        self.assertEqual(self.report("run")["warnings"], [])
        return self.read(f"run/frame_{frames:04}.obj")

    def test_remeshing_threads_every_node_of_both_seams_and_no_other(self) -> None:
        for flags in ((), ("--force-split-sewing",)):
            self.pleat("remesh", EXAMPLES / "meshes/two_panels.obj", "-o", "fine.obj",
                       "--edge", "0.02", *flags)
            mesh, threads = self.read("fine.obj")
            on_seams = [node for node, at in enumerate(mesh.positions) if abs(at[0]) == 0.25]
            self.assertEqual(Counter(node for ends in threads for node in ends), Counter(on_seams))
            for start, end in threads:
                self.assertLess(math.dist(mesh.positions[start][::2], mesh.positions[end][::2]),
                                1e-8)

    def test_two_panels_weld_into_a_tube(self) -> None:
        mesh, threads = self.sew(EXAMPLES / "tube.json", 24, *COARSE)
        self.assertEqual((len(threads), count_loops(mesh), euler_number(mesh)), (0, 2, 0))

    def test_a_seam_that_is_not_welded_closes_to_about_the_thickness(self) -> None:
        mesh, threads = self.sew(EXAMPLES / "tube.json", 30, *COARSE,
                                 "--set", "cloths.0.sewing.weld=false")
        self.assertGreaterEqual(len(threads), 10)
        for start, end in threads:
            self.assertLess(math.dist(mesh.positions[start], mesh.positions[end]), 0.004)

    def test_a_pillow_closes_and_fills_in_every_mode(self) -> None:
        for mode in ("dynamic", "static", "off"):
            mesh, threads = self.sew(EXAMPLES / "pillow.json", 14, *COARSE,
                                     "--set", f"cloths.0.remesh.mode={mode}")
            self.assertEqual((len(threads), count_loops(mesh), euler_number(mesh)), (0, 0, 2))
            self.assertTrue((7 if mode == "off" else 10) < litres(mesh) < 14, litres(mesh))

    def test_an_edge_tucked_behind_its_own_panel_unrolls_and_welds(self) -> None:
        cloth = {"mesh": self.write("hook.obj", hooked_panels()), "rest": "uv",
                 "remesh": {"mode": "off"}}
        scene = self.write("hook.json", json.dumps({"gravity": [0, 0, 0], "cloths": [cloth]}))
        for seconds in (0.15, 0.25, 0.28, 0.3, 0.4):
            with self.subTest(seconds):
                mesh, threads = self.sew(scene, 12, "--set", f"cloths.0.sewing.time={seconds}")
                self.assertEqual((len(threads), count_loops(mesh)), (0, 1))

    def test_a_run_resumes_bit_for_bit_while_its_seams_weld(self) -> None:
        run = ("simulate", EXAMPLES / "pillow.json", *COARSE, "--device", "cpu", "--obj")
        self.pleat(*run, "-o", "whole", "--frames", 12)
        for frames in (5, 7, 8, 12):
            self.pleat(*run, "-o", "parts", "--frames", frames, "--resume")
        self.assert_same_run("whole", "parts")

    def test_snapshots_name_welds(self) -> None:
        self.sew(EXAMPLES / "pillow.json", 12, "--set", "cloths.0.remesh.mode=off",
                 "--snapshots", "steps")
        packed_name = b"\xa4weld"
        paths = sorted((self.folder / "steps").glob("*.msgpack"))
        self.assertEqual(sum(path.read_bytes().count(packed_name) for path in paths), 16)
        self.pleat("view", "steps", "-o", "steps.html")
