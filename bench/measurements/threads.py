"""What a second thread gains on `sphere_uniform`, over what it gains on arithmetic alone."""

from collections.abc import Callable, Iterator
from functools import partial

from bench.ratios import Ratio
from bench.runs import Figures, Settings, alternate, run_program
from bench.scenes import run_pleat


def measure(settings: Settings) -> Iterator[Ratio]:
    runs: dict[str, Callable[[], Figures]] = {}
    for threads in ("1", "2"):
        runs[f"loop {threads}"] = partial(run_program, "compute", threads)
        runs[threads] = partial(run_pleat, "sphere_uniform", settings, ["--threads", threads])
    results = {name: run["seconds"] for name, run in alternate(runs, settings.rounds or 3).items()}
    loop = Ratio("one thread over two: arithmetic", results["loop 1"], results["loop 2"], "s")
    scene = Ratio("one thread over two: sphere_uniform", results["1"], results["2"], "s a frame")
    yield from (loop, scene)
    yield Ratio("the second over the first", scene.rounds(), loop.rounds(), "times",
                at_least=None if settings.frames else 0.8)
