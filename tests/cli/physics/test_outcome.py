"""What the report says of garments and of rest, in scenes whose end is known."""

import json
import math
from typing import Any

import numpy as np

from bench.quality import Triangles
from tests.cli.harness import EXAMPLES, Word
from tests.cli.physics.stage import BALL, FLOOR, StageTest, keys, placed, sheet

SIDES = 16


def lathe(profile: list[tuple[float, float]]) -> Triangles:
    """Rings of (radius, height), from the lowest up. Each has a last node on top of its first."""
    turns = np.linspace(0, 2 * math.pi, SIDES + 1)
    lows = [ring * (SIDES + 1) + side for ring in range(len(profile) - 1) for side in range(SIDES)]
    return Triangles(
        np.array([(r * math.cos(turn), r * math.sin(turn), z)
                  for r, z in profile for turn in turns]),
        np.array([face for low in lows for face in ((low, low + 1, low + SIDES + 2),
                                                    (low, low + SIDES + 2, low + SIDES + 1))]),
        np.zeros(0))


class Garments(StageTest):
    """A band with one seam, round a cone that is 1 m high and from 0.3 m to 0.1 m in radius."""

    def scene(self, radius: float = 0.16, size: float = 1, **cloth: Any) -> dict[str, Any]:
        """The band is placed at a height of 0.8, and fits at 1.5 - 5 `radius`."""
        band = lathe([(0.17, 0.75), (0.16, 0.8), (0.15, 0.85)])
        band.positions[SIDES::SIDES + 1, 1] -= 0.01
        rows = np.array([(2 * math.pi * side / SIDES * radius, 0.05 * row)
                         for row in range(3) for side in range(SIDES + 1)])
        name = self.mesh(Triangles(band.positions * size, band.faces, rows[band.faces] * size))
        threads = [f"l {row * (SIDES + 1) + 1} {(row + 1) * (SIDES + 1)}\n" for row in range(3)]
        self.write(name, (self.folder / name).read_text() + "".join(threads))
        cone = lathe([(0.001, 0), (0.3, 0), (0.1, 1), (0.001, 1)])
        cone.faces[cone.faces % (SIDES + 1) == SIDES] -= SIDES
        return {"frames": 36,
                "cloths": [{"mesh": name, "rest": "uv", "remesh": {"mode": "off"},
                            "material": {"thickness": 0.002 * size}, "sewing": {"time": 0.25}}
                           | cloth],
                "colliders": [{"mesh": self.mesh(placed(cone, size)), "friction": 0.1}]}

    def judge(self, scene: dict[str, Any]) -> Any:
        self.simulate(**scene)
        [garment] = self.report("run")["garments"]
        self.assertEqual(garment["dressed"], not garment["reasons"])
        return garment

    def test_a_band_that_fits_is_dressed_and_a_wide_one_slides_off_at_any_size(self) -> None:
        for size in 0.2, 1, 3:
            for radius, reasons in (0.15, []), (0.2, ["slid_off"]):
                with self.subTest(size=size, radius=radius):
                    garment = self.judge(self.scene(radius, size))
                    self.assertEqual((garment["object"], garment["reasons"]), ("cloths.0", reasons))
                    drop = 0.8 * size - self.frame(36).positions[:, 2].mean()
                    self.assertAlmostEqual(garment["slip"], drop, delta=0.03 * size)

    def test_a_body_that_sinks_and_leans_keeps_its_garment(self) -> None:
        scene = self.scene(0.15)
        scene["colliders"][0]["keys"] = [
            {"time": 0.5}, {"time": 1.5, "translate": [0, 0, -0.5], "rotate": [20, 0, 0]}]
        scene["colliders"].insert(0, {"mesh": self.mesh(sheet(30, 30, 1, (0, 0, -2)))})
        self.assertEqual(self.judge(scene)["reasons"], [])
        self.assertLess(self.frame(36).positions[:, 2].max(), 0.45)
        self.assertFalse(self.report("run")["at_rest"])

    def test_each_fault_is_named(self) -> None:
        unsewn = self.scene(sewing={"time": 100, "weld": False}) | {"frames": 2}
        self.assertEqual(self.judge(unsewn)["reasons"], ["seam_open"])
        self.assertEqual(self.judge(self.scene(0.15, sewing={"time": 0.25, "weld": False}))
                         ["reasons"], [])
        self.assertEqual(self.judge(self.scene() | {"colliders": [FLOOR]})["reasons"], ["no_body"])

        fallen = self.scene()
        fallen["colliders"][0]["transform"] = {"translate": [2, 0, 0]}
        garment = self.judge(fallen)
        self.assertEqual((garment["reasons"], garment["slip"]), (["slid_off"], None))

        held = [{"nodes": list(range(3 * (SIDES + 1)))}]
        garment = self.judge(self.scene(0.1, pins=held) | {"frames": 0})
        self.assertIn("overstretched", garment["reasons"])
        self.assertAlmostEqual(garment["stretch"], 1.7, delta=0.3)

        pierced = self.scene(pins=held) | {"frames": 1}
        wall = sheet(1, 1, 1, (0.013, 0.03, 0.8), "yz")
        pierced["cloths"].append({"mesh": self.mesh(wall), "remesh": {"mode": "off"},
                                  "pins": [{"nodes": [0, 1, 2, 3]}]})
        self.assertIn("crossed", self.judge(pierced)["reasons"])

    def test_a_seam_that_has_ripped_is_not_closed(self) -> None:
        for weld in True, False:
            for shift, is_torn in (0, False), (0.6, True):
                with self.subTest(weld=weld, shift=shift):
                    pins = [{"nodes": [4, 21, 38],
                             "keys": keys({0.5: (0, 0, 0), 1: (0, shift, 0)})},
                            {"nodes": [12, 29, 46]}]
                    scene = self.scene(pins=pins, material={"tear_strain": 0.3},
                                       sewing={"time": 0.25, "weld": weld})
                    self.assertEqual("torn" in self.judge(scene | {"colliders": []})["reasons"],
                                     is_torn)

    def test_a_resumed_run_stops_at_the_same_frame_with_the_same_verdict(self) -> None:
        run: tuple[Word, ...] = (
            "simulate", EXAMPLES / "dress.json", "--threads", 1, "--until-rest", "--resume",
            "--set", "cloths.0.pattern=patterns/top.json", "--set", "cloths.0.remesh.min_edge=0.04")
        self.pleat(*run, "-o", "straight", "--frames", 200)
        straight = self.report("straight")
        last = len(straight["frames"])
        self.assertLess(last, 200)
        [garment] = straight["garments"]
        self.assertTrue(straight["at_rest"] and garment["at_rest"] and garment["dressed"])
        self.pleat(*run, "-o", "parts", "--frames", last - 3)
        self.assertFalse(self.report("parts")["at_rest"])
        for _ in range(2):
            (self.folder / "parts/report.json").unlink()
            self.pleat(*run, "-o", "parts", "--frames", 200)
            self.assert_same_run("straight", "parts")
            self.assertEqual(self.report("parts")["garments"], [garment])


class Rest(StageTest):
    def stop(self, **scene: Any) -> int:
        """The frame that a run stops at."""
        self.pleat("simulate", self.write("run.json", json.dumps({"frames": 96} | scene)), "-o",
                   "run", "--overwrite", "--until-rest", "--threads", 1)
        report = self.report("run")
        self.assertEqual(report["at_rest"], len(report["frames"]) < 96)
        return len(report["frames"])

    def mat(self, **cloth: Any) -> dict[str, Any]:
        return {"mesh": self.mesh(sheet(0.3, 0.3, 2, (0, 0, 0.003))),
                "remesh": {"mode": "off"}} | cloth

    def test_it_waits_for_all_that_the_scene_has_in_store(self) -> None:
        self.assertLess(self.stop(cloths=[self.mat()], colliders=[FLOOR]), 24)
        self.assertEqual(self.report("run")["garments"], [])
        late = keys({1.9: (0, 0, 0), 2: (0, 0, 0.01), 50: (0, 0, 0.01)})
        ball = {"mesh": self.mesh(placed(BALL, 0.1, (2, 0, 1))), "keys": late}
        changes: list[dict[str, Any]] = [
            {"cloths": [self.mat(pins=[{"nodes": [0], "keys": late}])]},
            {"cloths": [self.mat(pins=[{"nodes": [0], "until": 2}])]},
            {"colliders": [FLOOR, ball]},
            {"wind": [[0, 0, 0]] * 48 + [[0.01, 0, 0]] * 40},
            {"cloths": [self.mat(wind=[[0, 0, 0]] * 48 + [[0.01, 0, 0]])]},
        ]
        for change in changes:
            with self.subTest(change=str(change)[:80]):
                self.assertIn(self.stop(**{"cloths": [self.mat()], "colliders": [FLOOR]} | change),
                              range(60, 90))

    def test_it_waits_for_slow_sewing(self) -> None:
        panels = {"mesh": str(EXAMPLES / "meshes/two_panels.obj"), "remesh": {"mode": "off"},
                  "sewing": {"time": 1000}}
        self.assertEqual(self.stop(cloths=[panels], gravity=[0, 0, 0]), 96)
        [garment] = self.report("run")["garments"]
        self.assertLess(garment["speed"], 0.002)
        self.assertFalse(garment["at_rest"])
        self.assertIn("seam_open", garment["reasons"])

    def test_a_slow_swing_is_not_at_rest_where_it_turns_however_much_else_is(self) -> None:
        # A tenth of the usual gravity, so that it takes over half a second to turn.
        flap = {"mesh": self.mesh(sheet(1, 1, 1, (0, 0, 2), "xz")), "remesh": {"mode": "off"},
                "pins": [{"nodes": [2, 3]}], "velocity": [0, 0.03, 0]}
        carpet = self.mat(transform={"scale": [30, 30, 1]})
        self.assertEqual(self.stop(cloths=[carpet, flap], colliders=[FLOOR], air_density=0,
                                   gravity=[0, 0, -1]), 96)

    def test_a_solid_is_at_rest_once_it_has_landed(self) -> None:
        cube = {"mesh": str(EXAMPLES / "meshes/cube.obj"), "edge": 0.1,
                "transform": {"scale": 0.2, "translate": [0, 0, 1.3]},
                "material": {"damping": 0.05}}
        self.assertIn(self.stop(solids=[cube], colliders=[FLOOR]), range(24, 96))
