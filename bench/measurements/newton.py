"""Newton's VBD solver over pleat on `sphere_uniform`, each on one thread."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bench.quality import run_quality
from bench.ratios import Ratio
from bench.runs import ROOT, Figures, Settings, Unavailable, alternate, run_timed, words
from bench.scenes import BLENDER_CELLS, describe, judge_run, run_pleat

FRAMES = 12  # the cloth has wrapped the ball by then, and Newton has taken minutes


def run_newton(python: str, settings: Settings) -> Figures:
    output = settings.folder / "newton"
    figures = run_timed(words(python, ROOT / "bench/newton_cloth.py", "sphere", BLENDER_CELLS,
                              output, settings.frames))
    timing = json.loads((output / "timing.json").read_text())
    return figures | {"seconds": timing["wall_s_per_frame"]} | run_quality(output)


def run_own(settings: Settings) -> Figures:
    figures = run_pleat("sphere_uniform", settings, ["--threads", "1"])
    return figures | judge_run(settings.folder / "pleat")


def measure(settings: Settings) -> Iterator[Ratio]:
    python = os.environ.get("PLEAT_NEWTON_PYTHON", sys.executable)
    if subprocess.run([python, "-I", "-c", "import newton"], capture_output=True).returncode:
        raise Unavailable("PLEAT_NEWTON_PYTHON must name a Python with newton and warp-lang")
    settings = replace(settings, frames=settings.frames or FRAMES)
    results = alternate({"Newton": partial(run_newton, python, settings),
                         "pleat": partial(run_own, settings)}, settings.rounds or 1)
    yield Ratio("Newton over pleat", results["Newton"]["seconds"], results["pleat"]["seconds"],
                "s a frame", notes=tuple(describe(name, run) for name, run in results.items()))
