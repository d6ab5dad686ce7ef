"""How far the defaults are from a tenth of the step and a hundredth of the tolerance."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bench.quality import Floats, Triangles, read_triangles
from bench.ratios import Ratio
from bench.runs import Settings
from bench.scenes import run_pleat

DEFAULTS: list[str] = []
FINE = ["--set", f"solver.max_step={1 / 960}", "--set", "solver.tolerance=0.0005"]
SWING_FRAMES = 26  # hang's free edge turns back at frame 23
SWING_ERROR = 0.05  # m
DEPTH_ERROR = 0.02  # m


def frames_of(scene: str, settings: Settings, options: list[str], count: int) -> list[Triangles]:
    """The last `count` of them."""
    run_pleat(scene, settings, ["--obj", *options])
    paths = sorted((settings.folder / "pleat").glob("frame_*.obj"))
    return [read_triangles(path) for path in paths[-count:]]


def free_edge_middle(mesh: Triangles) -> Floats:
    uvs, points = mesh.rest.reshape(-1, 2), mesh.positions[mesh.faces].reshape(-1, 3)
    edge = np.flatnonzero(uvs[:, 1] > uvs[:, 1].max() - 1e-6)
    edge = edge[np.argsort(uvs[edge, 0])]
    along = uvs[edge, 0]
    return np.array([np.interp((along[0] + along[-1]) / 2, along, axis) for axis in points[edge].T])


def measure(settings: Settings) -> Iterator[Ratio]:
    swing = replace(settings, frames=SWING_FRAMES)
    usual, fine = (np.array([free_edge_middle(mesh)
                             for mesh in frames_of("hang", swing, options, SWING_FRAMES)])
                   for options in (DEFAULTS, FINE))
    farthest = float(np.linalg.norm(usual - fine, axis=1).max())
    yield Ratio("hang's free edge, over what is allowed", [farthest], [SWING_ERROR], "m", at_most=1)
    depths = [float(frames_of("sphere", settings, options, 1)[0].positions[:, 2].min())
              for options in (DEFAULTS, FINE)]
    yield Ratio("sphere's depth, over what is allowed", [abs(depths[0] - depths[1])],
                [DEPTH_ERROR], "m", at_most=None if settings.frames else 1)
