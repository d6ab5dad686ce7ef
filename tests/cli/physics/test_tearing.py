"""Cloth tears past its threshold, across the pull, and loses nothing."""

import json
import math
import re

from tests.cli.harness import EXAMPLES, SQUARE, ProgramTest, Word, read_obj
from tests.cli.physics.torn import Frame, Point, grid

STRIP = ("simulate", EXAMPLES / "tear.json", "--device", "cpu", "--threads", 1, "--obj")
COARSE = ("--set", "cloths.0.remesh.min_edge=0.03")


def setting(key: str, value: object) -> tuple[str, str]:
    return "--set", f"cloths.0.{key}={json.dumps(value)}"


class TearingTest(ProgramTest):
    def pull(self, run: str, frames: int, *words: Word) -> Frame:
        """Pulls a mesh that reaches from y = -0.5 to 0.5, by 1.25% a frame."""
        self.pleat(*STRIP, "-o", run, "--frames", frames, *words)
        return self.frame(run, frames)

    def frame(self, run: str, number: int) -> Frame:
        return Frame(self.folder / run / f"frame_{number:04}.obj")

    def mesh(self, text: str) -> tuple[str, str]:
        return setting("mesh", str(self.folder / self.write("mesh.obj", text)))

    def assert_no_cloth_lost(self, run: str, frame: Frame) -> None:
        self.assertAlmostEqual(frame.uv_area() / self.frame(run, 0).uv_area(), 1, delta=1e-7)

    def test_the_strip_is_whole_then_parts_and_coarsens_behind_the_tear(self) -> None:
        last = self.pull("run", 30)
        rows = self.report("run")["frames"]
        self.assertEqual([row["islands"] for row in rows[:10]], [1] * 10)
        self.assertEqual((last.pieces(), rows[-1]["islands"]), (2, 2))
        self.assertEqual(rows[-1]["faces"], len(last.faces))
        self.assertEqual(self.report("run")["warnings"], [])
        self.assert_no_cloth_lost("run", last)
        just_torn = self.frame("run", next(row["frame"] for row in rows if row["islands"] > 1))
        self.assertLess(len(last.faces), len(just_torn.faces) / 3)
        self.assertLess(len(last.boundary_uvs()), len(just_torn.boundary_uvs()) * 0.7)

    def test_nothing_tears_below_the_threshold(self) -> None:
        held = {"time": 0.4, "translate": [0, 0.13, 0]}
        last = self.pull("run", 14, *setting("pins.1.keys.1", held))
        self.assertEqual([(u, v) for u, v in last.boundary_uvs() if 0 < u < 0.5 and 0 < v < 1], [])

    def drift(self, run: str, frames: int, material: dict[str, float], *words: Word) -> Frame:
        """A sheet that is rolled up uncurls, with nothing acting on it."""
        def place(u: float, v: float) -> Point:
            return 0.1 * math.sin(5 * u), v / 2, 0.1 * math.cos(5 * u)

        mesh = self.write("roll.obj", grid(24, 24, place, lambda u, v: (u / 2, v / 2)))
        cloth = {"mesh": mesh, "rest": "uv", "material": material, "remesh": {"min_edge": 0.015}}
        scene = self.write("roll.json", json.dumps({"gravity": [0, 0, 0], "cloths": [cloth]}))
        self.pleat("simulate", scene, "-o", run, "--frames", frames, "--obj", "--device", "cpu",
                   "--threads", 1, *words)
        return self.frame(run, frames)

    def assert_whole(self, frame: Frame, side: float) -> None:
        inner = [uv for uv in frame.boundary_uvs() if 1e-6 < min(uv) and max(uv) < side - 1e-6]
        self.assertEqual(inner, [])

    def test_remeshing_does_not_tear_cloth_that_bears_no_load(self) -> None:
        for stretch, damping in ((500, 0.05), (50000, 0.02)):
            with self.subTest(stretch=stretch):
                material = {"stretch": stretch, "damping": damping, "tear_strain": 0.001}
                self.assert_whole(self.drift(f"run{stretch}", 20, material), 0.5)

    def test_a_run_resumes_with_the_strain_that_remeshing_left(self) -> None:
        material = {"damping": 0.2, "tear_strain": 0.001}
        self.drift("straight", 12, material)
        for frames in (7, 12):
            self.drift("resumed", frames, material, "--resume")
        self.assert_same_run("resumed", "straight")

    def test_stiff_cloth_crumples_whole(self) -> None:
        """An impact at v strains it by v over its speed of sound: 0.2% here."""
        cloth = {"mesh": str(SQUARE), "remesh": {"min_edge": 0.03},
                 "transform": {"rotate": [80, 10, 0], "translate": [0, 0, 0.6]},
                 "material": {"stretch": 5e5, "damping": 0.02, "tear_strain": 0.01}}
        scene = self.write("a.json", json.dumps({"cloths": [cloth], "colliders": [{"plane": {}}]}))
        self.pleat("simulate", scene, "-o", "run", "--frames", 16, "--obj", "--device", "cpu",
                   "--threads", 1)
        self.assert_whole(self.frame("run", 16), 1)

    def test_a_tiny_tear_strain_is_met_on_time(self) -> None:
        slow = setting("pins.1.keys.1", {"time": 1, "translate": [0, 0.012, 0]})
        self.pull("run", 24, *slow, *COARSE, *setting("material.tear_strain", 0.008))
        inner = [[uv for uv in self.frame("run", frame).boundary_uvs()
                  if 0 < uv[0] < 0.5 and 0 < uv[1] < 1] for frame in (11, 17)]
        self.assertEqual([len(uvs) > 0 for uvs in inner], [False, True])

    def test_a_notched_sheet_tears_across_the_pull_whichever_way_its_edges_run(self) -> None:
        for mode, slope in (("dynamic", 0), ("dynamic", 0.3), ("dynamic", -0.6), ("static", 0.5),
                            ("off", 0.25), ("off", -0.45), ("off", 0.7)):
            def chart(u: float, v: float) -> Point:
                return u / 2 - 0.25, v - 0.5 + slope * (u / 2 - 0.1) * min(2 * v, 2 - 2 * v)

            with self.subTest(mode=mode, slope=slope):
                run = f"{mode}{slope}"
                text = grid(10, 20, lambda u, v: (*chart(u, v), 0), chart, slit=2)
                last = self.pull(run, 12, *self.mesh(text), *setting("remesh.mode", mode),
                                 *setting("remesh.min_edge", 0.04 if mode == "static" else 0.015))
                self.assertEqual(last.pieces(), 2)
                self.assertGreater(last.smallest_uv_angle(), 5)
                self.assert_no_cloth_lost(run, last)
                angles = [abs(math.degrees(math.atan2(y, x + 0.15)))
                          for x, y in last.boundary_uvs() if -0.05 < x < 0.249 and abs(y) < 0.49]
                self.assertLess(max(angles), 10)

    def test_a_curved_tube_tears_across_its_uv_seam_and_keeps_its_warped_uvs(self) -> None:
        def place(u: float, v: float) -> Point:
            radius = 0.1 + 0.04 * math.cos(math.tau * v)
            return radius * math.cos(math.tau * u), v - 0.5, -radius * math.sin(math.tau * u)

        text = grid(16, 12, place, lambda u, v: (u * (1 + v) + 0.2 * u * u, v**1.5), wraps=True)
        last = self.pull("run", 18, *self.mesh(text), *setting("rest", "shape"), *COARSE)
        self.assertEqual(last.pieces(), 2)
        self.assert_no_cloth_lost("run", last)

    def test_a_seam_rips_whether_or_not_it_is_welded(self) -> None:
        def panel(low: float, first: int) -> str:
            return grid(1, 1, lambda u, v: (u / 4, low + v * 0.49, 0),
                        lambda u, v: (first + u / 4, v / 2), first=first)

        mesh = self.mesh(panel(-0.5, 1) + panel(0.01, 5) + "l 4 5\nl 3 6\n")
        for weld in (True, False):
            with self.subTest(weld=weld):
                run = f"weld_{weld}"
                sewing = setting("sewing", {"time": 0.1, "weld": weld})
                last = self.pull(run, 22, *mesh, *COARSE, *sewing)
                sewn = self.frame(run, 6)
                self.assertEqual((sewn.pieces(), sewn.threads > 0), (2 - weld, not weld))
                self.assertEqual((last.pieces(), last.threads), (2, 0))
                inner = [(u, v) for u, v in last.boundary_uvs()
                         if 0.001 < u % 1 < 0.249 and 0.001 < v < 0.499]
                self.assertEqual(inner, [])

    def test_a_balloon_bursts_and_its_air_gets_out(self) -> None:
        balloon = {"mesh": str(EXAMPLES / "meshes" / "ball.obj"), "transform": {"scale": 0.2},
                   "pressure": 900, "material": {"tear_strain": 0.1}, "remesh": {"mode": "off"}}
        scene = self.write("balloon.json", json.dumps({"gravity": [0, 0, 0], "cloths": [balloon]}))
        self.pleat("simulate", scene, "-o", "run", "--frames", 8, "--device", "cpu")
        rows = self.report("run")["frames"]
        self.assertLessEqual(rows[-1]["islands"], 3)
        self.assertGreater(rows[-1]["faces"], self.report("run")["start"]["faces"])
        self.assertLess(rows[-1]["kinetic_energy"], rows[0]["kinetic_energy"] / 4)

    def test_a_run_resumes_in_the_middle_of_a_tear(self) -> None:
        whole = len(self.pull("straight", 16).faces)
        middle = max((row["steps"], row["frame"]) for row in self.report("straight")["frames"])[1]
        for frames in (middle - 1, middle, 16):
            last = self.pull("resumed", frames, "--resume")
        self.assertEqual(len(last.faces), whole)
        self.assert_same_run("resumed", "straight")

    def test_snapshots_hold_each_separation_and_end_at_the_frame(self) -> None:
        last = self.pull("run", 16, *setting("remesh.mode", "off"), "--snapshots", "steps")
        kinds = set()
        files = sorted((self.folder / "steps").glob("*_tear_*"))
        for file in files:
            summary = json.loads(self.pleat("inspect", file, "--json").stdout)
            for step in range(1, summary["steps"]):
                state = json.loads(self.pleat("inspect", file, "--step", step, "--json").stdout)
                self.assertTrue(state["valid"])
                kinds.add((state["operation"] or {}).get("kind"))
        self.assertIn("separate", kinds)
        self.assertEqual((summary["islands"], summary["faces"]), (2, len(last.faces)))
        self.pleat("view", "steps", "-o", "steps.html")

    def test_exports_number_the_pieces(self) -> None:
        self.pull("run", 16, *COARSE)
        for flags in ((), ("--original-topology",), ("--edge=0.02",)):
            with self.subTest(flags=flags):
                done = self.pleat("export", "run", "--usd", "run.usda", "--obj", "frames", *flags)
                self.assertEqual(done.stderr.count("across the tear"), len(flags))
                samples = (self.folder / "run.usda").read_text().split("island.timeSamples")[1]
                islands = json.loads(re.findall(r"\[.*\]", samples)[16])
                positions = read_obj(self.folder / "frames" / "frame_0016.obj").positions
                self.assertEqual(len(islands), len(positions))
                heights = sorted([y for (_, y, _), own in zip(positions, islands) if own == island]
                                 for island in set(islands))
                self.assertEqual(len(heights), 2)
                self.assertLess(max(heights[0]), min(heights[1]))
