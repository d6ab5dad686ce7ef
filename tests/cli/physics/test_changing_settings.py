"""Settings that take a value for each frame act from that frame."""

import json

import numpy as np

from tests.cli.physics.stage import BALL, CUBE, GRAVITY, StageTest, centre, placed, sheet

FIXED = {"mode": "off"}


class ChangingSettingsTest(StageTest):
    def test_a_sheet_slides_by_coulombs_law_once_friction_falls(self):
        slope, friction = np.radians(25), 0.2
        self.simulate(frames=24, air_density=0,
                      gravity=[GRAVITY * np.sin(slope), 0, -GRAVITY * np.cos(slope)],
                      cloths=[{"mesh": self.mesh(sheet(0.2, 0.2, centre=(0, 0, 0.001))),
                               "remesh": FIXED}],
                      colliders=[{"plane": {}, "friction": [1] * 13 + [friction]}])
        self.assertLess(abs(centre(self.frame(12))[0]), 0.002)
        places = [centre(self.frame(frame))[0] for frame in (14, 19, 24)]
        pull = GRAVITY * (np.sin(slope) - friction * np.cos(slope))
        self.assertAlmostEqual(np.diff(places, 2)[0] / (5 / 24) ** 2 / pull, 1, delta=0.02)

    def test_a_rigid_block_slides_on_another_once_their_friction_falls(self):
        slope, friction = np.radians(20), 0.1
        material = {"friction": [1] * 7 + [friction]}
        gravity = [GRAVITY * np.sin(slope), 0, -GRAVITY * np.cos(slope)]
        block = placed(CUBE, (0.1, 0.1, 0.02), (0, 0, 0.062))
        self.simulate(frames=16, gravity=gravity, rigids=[
            {"mesh": self.mesh(block), "material": material},
            {"mesh": self.mesh(placed(CUBE, (4, 1, 0.1))), "material": material,
             "pins": [{"nodes": list(range(8))}]}])
        places = [self.frame(frame).positions[:8, 0].mean() for frame in (6, 8, 12, 16)]
        pull = GRAVITY * (np.sin(slope) - friction * np.cos(slope))
        self.assertLess(abs(places[0]), 0.001)
        self.assertAlmostEqual(np.diff(places[1:], 2)[0] / (4 / 24) ** 2 / pull, 1, delta=0.02)

    def test_a_hanging_strip_sags_by_hookes_law_at_each_stiffness(self):
        material = {"density": 1, "poisson": 0, "damping": 0.1, "stretch": [1000] * 25 + [250]}
        self.simulate(frames=48, cloths=[{
            "mesh": self.mesh(sheet(0.2, 1, 8, axes="xz")), "material": material, "remesh": FIXED,
            "pins": [{"box": [[-1, -1, 0.499], [1, 1, 1]]}]}])
        for frame, stretch in ((24, 1000), (48, 250)):
            sag = -0.5 - self.frame(frame).positions[:9, 2].mean()
            self.assertAlmostEqual(sag / (GRAVITY / 2 / stretch), 1, delta=0.06)

    def test_a_hanging_block_sags_by_hookes_law_at_each_stiffness(self):
        material = {"poisson": 0, "damping": 0.05, "young": [4e5] * 13 + [1e5]}
        self.simulate(frames=30, solids=[{
            "mesh": self.mesh(placed(CUBE, 0.2)), "edge": 0.05, "material": material,
            "pins": [{"box": [[-1, -1, 0.099], [1, 1, 1]]}]}])
        bottom = self.frame(0).positions[:, 2] < -0.099
        for frame, young in ((12, 4e5), (30, 1e5)):
            sag = -0.1 - self.frame(frame).positions[bottom, 2].mean()
            self.assertAlmostEqual(sag / (1000 * GRAVITY * 0.2 ** 2 / 2 / young), 1, delta=0.1)

    def test_a_ball_swells_by_laplaces_law_and_resumes_alike(self):
        radius, pressure, stretch = 0.2, 100, 500
        scene = {"frames": 12, "gravity": [0, 0, 0], "cloths": [{
            "mesh": self.mesh(placed(BALL, radius)), "remesh": FIXED,
            "material": {"stretch": stretch, "poisson": 0, "damping": 0.02},
            "pressure": [0, 0, 0, 0, pressure / 2, pressure]}]}
        self.simulate(**scene)
        strains = [np.linalg.norm(self.frame(frame).positions, axis=1).mean() / radius - 1
                   for frame in (3, 12)]
        self.assertAlmostEqual(strains[0], 0, delta=1e-4)
        self.assertAlmostEqual(strains[1] / (pressure * radius / 2 / stretch), 1, delta=0.05)
        self.simulate("part", **scene | {"frames": 4})
        self.pleat("simulate", "run.json", "-o", "part", "--resume", "--obj", "--device", "cpu")
        self.assertEqual((self.folder / "part/frame_0012.obj").read_bytes(),
                         (self.folder / "run/frame_0012.obj").read_bytes())

    def test_contacts_that_outlast_a_frame_are_those_that_a_resumed_run_finds(self):
        scene = {"frames": 10, "solver": {"max_step": 1 / 24},
                 "cloths": [{"mesh": self.mesh(sheet(0.2, 0.2, 8, (0, 0, 0.103))),
                             "remesh": FIXED}],
                 "colliders": [{"mesh": self.mesh(placed(BALL, 0.1)), "friction": [1] * 7 + [0]}]}
        self.simulate(**scene)
        self.simulate("part", **scene | {"frames": 1})
        for frames in range(2, 11):
            self.pleat("simulate", "run.json", "-o", "part", "--resume", "--obj", "--device", "cpu",
                       "--frames", frames)
        self.assertEqual((self.folder / "part/frame_0010.obj").read_bytes(),
                         (self.folder / "run/frame_0010.obj").read_bytes())

    def test_a_shear_that_follows_the_stretch_does_so_in_each_frame_and_region(self):
        cloth = {"mesh": self.mesh(sheet(0.2, 0.2)), "pins": [{"nodes": [0]}], "remesh": FIXED}
        soft = {"stretch": [5, 5, 5, 20]}
        shear = {"shear": [each / 2.6 for each in soft["stretch"]]}
        self.simulate(frames=6, cloths=[cloth | {"material": soft | shear}])
        for other in ({"material": soft}, {"regions": [{"weights": [1] * 25, "material": soft}]}):
            self.simulate("other", frames=6, cloths=[cloth | other])
            np.testing.assert_allclose(self.frame(6, "other").positions, self.frame(6).positions,
                                       atol=1e-4)

    def test_a_bad_frame_is_named(self):
        scene = {"cloths": [{"mesh": self.mesh(sheet(1, 1)), "material": {"bend": [1, 2, -3, 4]}}]}
        result = self.pleat("simulate", self.write("a.json", json.dumps(scene)), status=1)
        self.assertIn("cloths.0.material.bend.2: must be from 0", result.stderr)
