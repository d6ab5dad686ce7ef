"""The add-on in Blender 5.2 LTS: against the command line, and against Blender at 50,000 faces."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial

from bench.ratios import Ratio
from bench.runs import (BUILD, PLEAT, ROOT, Figures, Settings, Unavailable, alternate, run_timed,
                        words)
from bench.scenes import THREADS

ZIP = BUILD / "pleat-blender.zip"
BLENDER = "5.2"
FRAMES = 48
PLAY_ALLOWANCE = 1.15
SHOW_ALLOWANCE = 2


def run_addon(python: str, task: str, settings: Settings) -> Figures:
    command = words(python, "-B", ROOT / "bench/blender_addon.py", task, ZIP, settings.folder,
                    settings.frames or FRAMES, THREADS)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    figures: Figures = json.loads((settings.folder / "timing.json").read_text())
    return figures


def run_exported(settings: Settings) -> Figures:
    """The scene that the add-on has just played, which gives the same frames."""
    output = settings.folder / "pleat"
    shutil.rmtree(output, ignore_errors=True)
    return run_timed(words(PLEAT, "simulate", settings.folder / "scene.json", "-o", output,
                           "--quiet", "--device", "cpu", "--threads", THREADS))


def measure(settings: Settings) -> Iterator[Ratio]:
    if not ZIP.exists():
        raise Unavailable("the add-on cannot be built here; the target `addon` says why")
    installed = subprocess.run([ROOT / "scripts/install-blender", BLENDER], stdout=subprocess.PIPE,
                               text=True)
    if installed.returncode:
        raise Unavailable(f"Blender {BLENDER} could not be installed")
    run_task = partial(run_addon, installed.stdout.strip())
    runs = alternate({"play": partial(run_task, "play", settings),
                      "command": partial(run_exported, settings),
                      "scrub": partial(run_task, "scrub", settings)}, settings.rounds or 3)
    yield Ratio("play over the command line", runs["play"]["seconds"], runs["command"]["seconds"],
                "s", at_most=None if settings.frames else PLAY_ALLOWANCE)
    scrub = runs["scrub"]
    yield Ratio("a cached frame over building its mesh", scrub["show"], scrub["build"], "ms",
                at_most=SHOW_ALLOWANCE, notes=(f"{scrub['faces'][0]:.0f} faces",))
