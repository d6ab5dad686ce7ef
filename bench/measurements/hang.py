"""Blender's cloth over pleat on `hang`, on two threads. It takes minutes."""

from collections.abc import Iterator

from bench.ratios import Ratio
from bench.runs import Settings
from bench.scenes import race_blender, speedups


def measure(settings: Settings) -> Iterator[Ratio]:
    results = race_blender("hang", ["hang"], settings)
    return speedups(results, {("Blender", "hang"): 150}, settings)
