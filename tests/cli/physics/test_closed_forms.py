"""Sliding, swinging, rolling, spinning and inflating, with default settings, against closed forms.

Each is drawn over sizes, moduli and frame rates. PLEAT_DRAWS and PLEAT_SEED ask for more draws.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import ellipk

from bench.quality import Triangles
from tests.cli.physics.stage import (BALL, CUBE, FLOOR, GRAVITY, StageTest, area, centre, placed,
                                     sheet)

DRAWS = int(os.environ.get("PLEAT_DRAWS", 1))
SEED = int(os.environ.get("PLEAT_SEED", 1))
JELLY, WOOD, STEEL = 1e4, 1e10, 2e11
THICKNESS = 0.002


@dataclass
class Draw:
    size: float
    young: float
    density: float
    fps: int

    def material(self):
        return {"young": self.young, "density": self.density}

    def plate(self):
        """As cloth: a plate a hundredth as thick as it is wide."""
        thick = self.size / 100
        return {"density": self.density * thick, "stretch": self.young * thick,
                "bend": self.young * thick**3 / 11}

    def frames(self, seconds):
        return int(np.ceil(seconds * self.fps))


def rounder(ball: Triangles) -> Triangles:
    """Splits each face of a unit ball in four."""
    sides = np.sort(np.stack([ball.faces, np.roll(ball.faces, -1, axis=1)], axis=2), axis=2)
    ends, middles = np.unique(sides.reshape(-1, 2), axis=0, return_inverse=True)
    middles = middles.reshape(-1, 3) + len(ball.positions)
    positions = np.vstack([ball.positions, ball.positions[ends].sum(axis=1)])
    corners = np.stack([ball.faces, middles, np.roll(middles, 1, axis=1)], axis=2).reshape(-1, 3)
    return Triangles(positions / np.linalg.norm(positions, axis=1, keepdims=True),
                     np.vstack([corners, middles]), np.zeros(0))


class ClosedFormTest(StageTest):
    def draws(self, stiffness: float, *given: Draw) -> Iterator[Draw]:
        """The closed forms are of rigid bodies, so a modulus is at least `stiffness` times the
        stress of the body's own weight. Four draws are always at the ends of the ranges."""
        random = np.random.default_rng([SEED, *self.id().encode()])
        shares = [(0, 0, 1), (0, 1, 0), (1, 1, 1), (1, 0, 0), *random.random((DRAWS, 3))]
        yield from given
        for size, modulus, rate in shares:
            size = 0.01 * 100**size
            least = max(JELLY, stiffness * 1000 * GRAVITY * size)
            yield Draw(size, least * (STEEL / least)**modulus, 1000 * 7.85**modulus**4,
                       round(12 * 20**rate))

    def assert_near(self, draw, got, right, share):
        with self.subTest(draw):
            self.assertAlmostEqual(got / right, 1, delta=share)

    def run_quietly(self, draw, frames, **scene):
        warnings = self.simulate(fps=draw.fps, frames=frames, **scene)
        with self.subTest(draw):
            self.assertEqual(warnings, set())

    def test_a_block_slides_to_a_stop(self):
        for draw in self.draws(50, Draw(0.05, WOOD, 600, 24)):
            speed = 2 * (draw.size / 0.05)**0.25
            block = {"mesh": self.mesh(placed(CUBE, draw.size, (0, 0, draw.size / 2 + THICKNESS))),
                     "edge": draw.size / 3, "velocity": [speed, 0, 0], "material": draw.material()}
            frames = draw.frames(speed / (0.3 * GRAVITY) + 0.2)
            self.run_quietly(draw, frames, solids=[block], colliders=[FLOOR])
            self.assert_near(draw, centre(self.frame(frames))[0], speed**2 / (0.6 * GRAVITY), 0.05)

    def period(self, draw, right, **scene):
        """Of a swing from level. Frames may be far apart, so it goes by the angle's phase."""
        frames = draw.frames(1.5 * right)
        self.run_quietly(draw, frames, **scene)
        places = np.array([centre(self.frame(frame)) for frame in range(frames + 1)])
        angles = np.arctan2(places[:, 0], -places[:, 2])
        times = np.arange(frames + 1) / draw.fps
        periods = right * np.linspace(0.85, 1.2, 351)
        misfits = [np.abs(angles - angles[0] * np.cos(2 * np.pi * times / period)).sum()
                   for period in periods]
        return periods[np.argmin(misfits)]

    def test_a_bar_swings(self):
        for draw in self.draws(300, Draw(0.1, WOOD, 600, 24)):
            length, side = draw.size, draw.size / 10
            near = length / 1000
            shape = placed(CUBE, (length, side, side), (length / 2, 0, -side / 2))
            bar = {"mesh": self.mesh(shape), "edge": side / 2, "material": draw.material(),
                   "pins": [{"box": [[-near, -1, -near], [near, 1, near]]}]}
            reach, start = np.hypot(length, side) / 2, np.arctan2(length, side)
            right = 4 * np.sqrt(4 * reach / 3 / GRAVITY) * ellipk(np.sin(start / 2)**2)
            self.assert_near(draw, self.period(draw, right, solids=[bar]), right, 0.03)

    def test_a_plate_swings(self):
        for draw in self.draws(1e4, Draw(0.08, STEEL, 7850, 24)):
            plate = {"mesh": self.mesh(sheet(draw.size, draw.size, 1, (draw.size / 2, 0, 0))),
                     "pins": [{"nodes": [0, 2]}], "material": draw.plate()}
            right = 4 * np.sqrt(2 * draw.size / 3 / GRAVITY) * ellipk(0.5)
            self.assert_near(draw, self.period(draw, right, air_density=0, cloths=[plate]), right,
                             0.03)

    def test_a_ball_rolls_down_a_slope(self):
        along, into = GRAVITY * np.sin(np.radians(15)), GRAVITY * np.cos(np.radians(15))
        for draw in self.draws(300, Draw(0.06, 1e6, 1000, 24)):
            radius = draw.size / 2
            # Facets that stand out from contact's gap would make it a polyhedron, which is slower.
            shape, edge = (BALL, radius / 4) if radius < 0.1 else (rounder(BALL), radius / 7)
            ball = {"mesh": self.mesh(placed(shape, radius, (0, 0, radius + THICKNESS))),
                    "edge": edge, "material": draw.material()}
            frames = draw.frames(4 * np.sqrt(radius))
            self.run_quietly(draw, frames, gravity=[along, 0, -into], solids=[ball],
                             colliders=[FLOOR | {"friction": 0.8}])
            self.assert_near(draw, centre(self.frame(frames))[0],
                             5 / 14 * along * (frames / draw.fps)**2, 0.08)

    def test_a_sheet_keeps_spinning(self):
        for draw in self.draws(300, Draw(0.3, 1.3e6, 200, 24)):
            turns = 5 * np.sqrt(0.3 / draw.size)
            pins = {"box": [[-1, -1, -1], [1, 1, 1]], "until": 1 / turns,
                    "keys": [{"time": 0}, {"time": 10, "rotate": [0, 0, 3600 * turns]}]}
            cloth = {"mesh": self.mesh(sheet(draw.size, draw.size, 12)), "material": draw.plate(),
                     "pins": [pins], "remesh": {"mode": "off"}}
            self.run_quietly(draw, draw.frames(11 / turns), air_density=0, gravity=[0, 0, 0],
                             cloths=[cloth])
            inertia = draw.plate()["density"] * draw.size**4 / 6
            energy = self.report("run")["frames"][-1]["kinetic_energy"]
            self.assert_near(draw, np.sqrt(2 * energy / inertia) / (2 * np.pi), turns, 0.05)

    def test_a_balloon_swells_and_rests(self):
        for draw in self.draws(1, Draw(0.4, 1.25e5, 47, 24)):
            radius, material = draw.size / 2, draw.plate() | {"bend": 1e-5, "poisson": 0.3}
            stiffness = material["stretch"] / (1 - 0.3)
            # Jelly would breathe for longer than the run. This is half of critical damping.
            material["damping"] = radius * np.sqrt(material["density"] / (2 * stiffness))
            stretch = 1 + min(0.4, 1e6 * radius / (2 * stiffness))
            pressure = stiffness * (stretch**2 - 1) / (radius * stretch)
            balloon = {"mesh": self.mesh(placed(BALL, radius)), "material": material,
                       "pressure": pressure, "remesh": {"min_edge": 0.15 * radius}}
            frames = draw.frames(2)
            self.run_quietly(draw, frames, gravity=[0, 0, 0], cloths=[balloon])
            swelling = np.sqrt(area(self.frame(frames)) / area(self.frame(0))) - 1
            self.assert_near(draw, swelling, stretch - 1, 0.05)
            mass = material["density"] * 4 * np.pi * radius**2
            energy = self.report("run")["frames"][-1]["kinetic_energy"]
            with self.subTest(draw):
                self.assertLess(np.linalg.norm(centre(self.frame(frames))), radius / 40)
                self.assertLess(np.sqrt(2 * energy / mass), 0.05)
