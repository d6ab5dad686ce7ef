"""Blender's cloth, pleat on its mesh, and pleat remeshing, on two threads. It takes minutes."""

from collections.abc import Iterator

from bench.ratios import Ratio
from bench.runs import Settings
from bench.scenes import race_blender, speedups

GOALS = {
    ("Blender", "sphere_uniform"): 4,
    ("Blender", "sphere"): 10,
    ("sphere_uniform", "sphere"): 2,
}


def measure(settings: Settings) -> Iterator[Ratio]:
    return speedups(race_blender("sphere", ["sphere", "sphere_uniform"], settings), GOALS, settings)
