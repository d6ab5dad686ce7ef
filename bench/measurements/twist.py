"""Blender's cloth over pleat on `twist`, on two threads. It takes minutes."""

from collections.abc import Iterator

from bench.ratios import Ratio
from bench.runs import Settings
from bench.scenes import race_blender, speedups


def measure(settings: Settings) -> Iterator[Ratio]:
    results = race_blender("twist", ["twist"], settings)
    return speedups(results, {("Blender", "twist"): 6}, settings)
