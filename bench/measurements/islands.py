"""Finding the islands of 150,000 tetrahedra that lose 50 a frame, over one BIN-CSR product."""

from collections.abc import Iterator
from functools import partial

from bench.ratios import Ratio
from bench.runs import Settings, alternate, input_mesh, run_program


def measure(settings: Settings) -> Iterator[Ratio]:
    runs = {"islands": partial(run_program, "islands", input_mesh())}
    figures = alternate(runs, settings.rounds or 3)["islands"]
    note = (f"{input_mesh().name}: {figures['tetrahedra'][0]:.0f} tetrahedra, in "
            f"{figures['islands'][0]:.0f} islands after {figures['frames'][0]:.0f} frames")
    yield Ratio("each frame, from the last", figures["frame"], figures["product"], "s", at_most=2,
                notes=(note,))
    yield Ratio("once, from nothing", figures["afresh"], figures["product"], "s")
