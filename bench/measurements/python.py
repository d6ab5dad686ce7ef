"""Stepping from Python against the command line, on the dress and the sphere drape."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from bench.ratios import Ratio
from bench.runs import BUILD, PLEAT, ROOT, Figures, Settings, alternate, run_timed, words
from bench.scenes import THREADS, frame_options

SCENES = ("dress", "sphere")
ALLOWANCE = 1.03


def fresh_output(settings: Settings) -> Path:
    shutil.rmtree(settings.folder / "run", ignore_errors=True)
    return settings.folder / "run"


def run_command(scene: Path, settings: Settings) -> Figures:
    return run_timed(words(PLEAT, "simulate", scene, "-o", fresh_output(settings), "--quiet",
                           "--device", "cpu", "--threads", THREADS, *frame_options(settings)))


def run_python(scene: Path, settings: Settings) -> Figures:
    """The seconds run from reading the scene to writing the report. Python's own start, with the
    import of numpy, is paid once however much is simulated, and is given apart."""
    command = words(sys.executable, ROOT / "bench/python_steps.py", scene, fresh_output(settings),
                    THREADS, settings.frames or "")
    began = time.perf_counter()
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": f"{BUILD}/python"})
    figures: Figures = json.loads(printed)
    return figures | {"start": time.perf_counter() - began - figures["seconds"]}


def measure(settings: Settings) -> Iterator[Ratio]:
    for name in SCENES:
        scene = ROOT / f"examples/{name}.json"
        runs = alternate({"python": partial(run_python, scene, settings),
                          "command": partial(run_command, scene, settings)}, settings.rounds or 15)
        python = runs["python"]
        yield Ratio(f"{name}: Python over the command line", python["seconds"],
                    runs["command"]["seconds"], "s", at_most=None if settings.frames else ALLOWANCE,
                    notes=(f"{python['faces'][0]:.0f} faces; starting Python takes "
                           f"{median(python['start']):.2f} s more",))
