"""Small scenes for the package's tests."""

import numpy as np

import pleat_cloth
from tests.cli.harness import EXAMPLES

HANG = EXAMPLES / "hang.json"
COARSE = {"cloths.0.remesh.min_edge": 0.04}


def grid(cells=4, height=0.0, size=1.0):
    """A level square of quads about the z axis."""
    side = np.linspace(-size / 2, size / 2, cells + 1)
    x, y = np.meshgrid(side, side)
    first = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    return pleat_cloth.Mesh(np.column_stack([x.flat, y.flat, np.full(x.size, height)]),
                            first + [0, 1, cells + 2, cells + 1])


def falling(mesh=None, frames=6, **cloth):
    """With no air and no remeshing."""
    return {"frames": frames, "air_density": 0,
            "cloths": [{"mesh": mesh or grid(), "remesh": {"mode": "off"}} | cloth]}


def hang(frames=6, **options):
    return pleat_cloth.Simulation(HANG, settings=COARSE, frames=frames, **options)


def assert_same_frames(found, expected):
    assert [each.number for each in found] == [each.number for each in expected]
    for one, other in zip(found, expected):
        for name in ("positions", "faces", "velocities"):
            np.testing.assert_array_equal(getattr(one.cloths[0], name),
                                          getattr(other.cloths[0], name))
