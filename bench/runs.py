"""Runs programs in turns, and takes their figures."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PLEAT = BUILD / "pleat"

Command = Sequence[str | Path]
Figures = dict[str, float]
Series = dict[str, list[float]]


class Unavailable(Exception):
    """A measurement needs something that is not installed."""


@dataclass(frozen=True)
class Settings:
    folder: Path  # empty, and removed afterwards
    rounds: int | None
    frames: int | None


def words(*command: object) -> list[str]:
    return [str(word) for word in command]


def has_opencl() -> bool:
    return "opencl:" in subprocess.check_output([PLEAT, "devices"], text=True)


def input_mesh() -> Path:
    return Path(os.environ.get("PLEAT_MESH", ROOT / "examples/meshes/mannequin.obj"))


def run_program(name: str, *arguments: object) -> Figures:
    """Runs a program or a peer, with PoCL on one thread. It prints its figures as JSON."""
    one_thread = {"POCL_MAX_PTHREAD_COUNT": "1", "POCL_CPU_MAX_CU_COUNT": "1"}
    command = words(BUILD / "bench" / name, *arguments)
    figures: Figures = json.loads(subprocess.check_output(command, env=os.environ | one_thread))
    return figures


def run_timed(command: Command) -> Figures:
    """Wall seconds and peak megabytes."""
    # A child's peak starts at its parent's, so the small GNU time stands between them.
    with tempfile.NamedTemporaryFile("r") as kilobytes:
        timed = words("time", "--format=%M", "--output", kilobytes.name, *command)
        start = time.perf_counter()
        subprocess.run(timed, stdout=subprocess.DEVNULL, check=True)
        return {"seconds": time.perf_counter() - start, "megabytes": int(kilobytes.read()) / 1024}


def alternate(runs: Mapping[str, Callable[[], Figures]], rounds: int) -> dict[str, Series]:
    """Gives each run a turn in each round, so that all meet the same load on the machine."""
    results: dict[str, Series] = {name: {} for name in runs}
    for _ in range(rounds):
        for name, run in runs.items():
            for figure, value in run().items():
                results[name].setdefault(figure, []).append(value)
    return results
