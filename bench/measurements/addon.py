"""The add-on against the command line on the sphere drape, and against Blender at 50,000 faces."""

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
LTS = "5.2"
FRAMES = 48
PLAY_ALLOWANCE = 1.15
SHOW_ALLOWANCE = 2


def run_addon(blender: list[str], task: str, settings: Settings) -> Figures:
    command = words(*blender, ROOT / "bench/blender_addon.py", "--", task, ZIP, settings.folder,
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


def scrub_ratio(name: str, blender: list[str], goal: float | None, settings: Settings) -> Ratio:
    run = partial(run_addon, blender, "scrub", settings)
    scrub = alternate({name: run}, settings.rounds or 3)[name]
    return Ratio(f"a cached frame over building it, in {name}", scrub["show"], scrub["build"], "ms",
                 at_most=goal, notes=(f"{scrub['faces'][0]:.0f} faces",))


def measure(settings: Settings) -> Iterator[Ratio]:
    if not ZIP.exists():
        raise Unavailable("the add-on cannot be built here; the target `addon` says why")
    installed = subprocess.run([ROOT / "scripts/install-blender", LTS], stdout=subprocess.PIPE,
                               text=True)
    if installed.returncode:
        raise Unavailable(f"Blender {LTS} could not be installed")
    lts, rounds = [installed.stdout.strip(), "-B"], settings.rounds or 3
    runs = alternate({"play": partial(run_addon, lts, "play", settings),
                      "command": partial(run_exported, settings)}, rounds)
    yield Ratio(f"play in {LTS} over the command line", runs["play"]["seconds"],
                runs["command"]["seconds"], "s",
                at_most=None if settings.frames else PLAY_ALLOWANCE)
    yield scrub_ratio(LTS, lts, None, settings)
    if not shutil.which("blender"):
        raise Unavailable("Debian's blender is not installed")
    debian = words("blender", "-b", "--factory-startup", "-t", THREADS, "--python-exit-code", 1)
    yield scrub_ratio("Debian's", [*debian, "-P"], SHOW_ALLOWANCE, settings)
