"""A frame of `walk`, whose arms press into its sides, over the same with its arms held clear."""

import json
from functools import partial
from pathlib import Path

from bench.ratios import Ratio
from bench.runs import PLEAT, ROOT, Figures, Settings, alternate, run_timed, words
from bench.scenes import THREADS
from examples.meshes.walker.body import make_skin
from examples.meshes.walker.gait import make_walk
from examples.meshes.walker.glb import pack

ALLOWED_RATIO = 1.5
CLEAR_SPREAD = 25  # degrees


def run_walk(body: Path, settings: Settings) -> Figures:
    """The preroll is frame 0's, and does not count."""
    output = settings.folder / "walk"
    command = words(PLEAT, "simulate", ROOT / "examples/walk.json", "-o", output, "--overwrite")
    command += words("--quiet", "--device", "cpu", "--threads", THREADS)
    command += words("--set", f"colliders.0.mesh={body}")
    run_timed(command + (words("--frames", settings.frames) if settings.frames else []))
    frames = json.loads((output / "report.json").read_text())["frames"][1:]
    return {key: sum(frame[key] for frame in frames) / len(frames) for key in ("seconds", "faces")}


def measure(settings: Settings) -> list[Ratio]:
    clear = settings.folder / "clear.glb"
    clear.write_bytes(pack(make_skin(), make_walk(CLEAR_SPREAD)))
    bodies = {"pressing": ROOT / "examples/meshes/walker.glb", "clear": clear}
    results = alternate({name: partial(run_walk, body, settings) for name, body in bodies.items()},
                        settings.rounds or 2)
    notes = tuple(f"{name}: {run['faces'][0]:.0f} faces" for name, run in results.items())
    pressing, free = (results[name]["seconds"] for name in bodies)
    return [Ratio("pressing over clear", pressing, free, "s a frame",
                  at_most=None if settings.frames else ALLOWED_RATIO, notes=notes)]
