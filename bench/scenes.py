"""Runs a scene of examples/ in pleat, or its twin in Blender, on two threads."""

import json
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from bench.quality import run_quality
from bench.ratios import Ratio
from bench.runs import (PLEAT, ROOT, Figures, Series, Settings, Unavailable, alternate, run_timed,
                        words)

THREADS = 2
BLENDER_CELLS = 100  # a metre


def simulate(program: Path, scene: Path, output: Path, options: Sequence[str] = ()) -> Figures:
    """The seconds of a frame count the whole process, with its start and its output."""
    shutil.rmtree(output, ignore_errors=True)
    command = words(program, "simulate", scene, "-o", output, "--quiet")
    figures = run_timed(command + words("--device", "cpu", "--threads", THREADS, *options))
    frames = json.loads((output / "report.json").read_text())["frames"]
    return figures | {"seconds": figures["seconds"] / frames[-1]["frame"]}


def frame_options(settings: Settings) -> list[str]:
    return words("--frames", settings.frames) if settings.frames else []


def run_pleat(scene: str, settings: Settings, options: Sequence[str] = ()) -> Figures:
    return simulate(PLEAT, ROOT / f"examples/{scene}.json", settings.folder / "pleat",
                    [*options, *frame_options(settings)])


def judge_run(output: Path) -> Figures:
    subprocess.run(words(PLEAT, "export", output, "--obj", output), check=True, capture_output=True)
    return run_quality(output)


def run_pleat_and_judge(scene: str, settings: Settings) -> Figures:
    return run_pleat(scene, settings) | judge_run(settings.folder / "pleat")


def run_blender(scene: str, settings: Settings) -> Figures:
    """The seconds of a frame count only Blender's simulation."""
    output = settings.folder / "blender"
    command = words("blender", "-b", "--factory-startup", "-t", THREADS, "--python-exit-code", 1)
    command += words("-P", ROOT / "bench/blender_cloth.py", "--", scene, BLENDER_CELLS, output)
    figures = run_timed(command + (words(settings.frames) if settings.frames else []))
    timing = json.loads((output / "timing.json").read_text())
    return figures | {"seconds": timing["wall_s_per_frame"]} | run_quality(output)


def race_blender(twin: str, scenes: list[str], settings: Settings) -> dict[str, Series]:
    """Runs Blender's `twin` and pleat's `scenes` in turns."""
    if not shutil.which("blender"):
        raise Unavailable("blender is not installed")
    runs = {scene: partial(run_pleat_and_judge, scene, settings) for scene in scenes}
    return alternate(runs | {"Blender": partial(run_blender, twin, settings)},
                     settings.rounds or 2)


def describe(name: str, run: Series) -> str:
    worst = {figure: max(values) for figure, values in run.items()}
    return (f"{name}: {worst['faces']:.0f} faces, {worst['crossings']:.0f} crossings, stretch "
            f"{worst['stretch']:.3f}, faceting {worst['faceting']:.1f}, "
            f"{worst['megabytes']:.0f} MB")


def speedups(results: Mapping[str, Series], goals: Mapping[tuple[str, str], float],
             settings: Settings) -> Iterator[Ratio]:
    """`goals` has the least ratio for each pair of a slower run and a faster one."""
    for (slow, fast), goal in goals.items():
        yield Ratio(f"{slow} over {fast}", results[slow]["seconds"], results[fast]["seconds"],
                    "s a frame", at_least=None if settings.frames else goal,
                    notes=(describe(slow, results[slow]), describe(fast, results[fast])))
