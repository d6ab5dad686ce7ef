"""Drapes each sewing pattern of a folder on a body, one on each core.

Run again, it finishes what was stopped. The exit status is 1 if any pattern is not dressed.
"""

import argparse
import signal
import sys
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import Any

import pleat_cloth

MANNEQUIN = pleat_cloth.EXAMPLES / "meshes" / "mannequin.obj"


def drape(pattern: Path, output: Path, body: Path = MANNEQUIN, frames: int = 200,
          min_edge: float = 0.01) -> tuple[pleat_cloth.Shape, dict[str, Any]]:
    """The garment once it is at rest, and its row of the report. The run is kept in `output`."""
    scene = {
        "frames": frames,
        "gravity": [0, -9.81, 0],
        "cloths": [{"pattern": pattern, "remesh": {"min_edge": min_edge, "max_edge": 0.08}}],
        "colliders": [{"mesh": body, "friction": 0.5}],
    }
    with pleat_cloth.Simulation(scene, directory=output / pattern.stem, resume=True,
                                until_rest=True, threads=1, progress=False) as simulation:
        return simulation.run().cloths[0], simulation.report["garments"][0]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", type=Path, help="a folder of .json patterns")
    parser.add_argument("output", type=Path, help="gets a run's folder for each")
    parser.add_argument("--body", type=Path, default=MANNEQUIN, help="in metres, with y up")
    parser.add_argument("--frames", type=int, default=200, help="the most that a drape may take")
    parser.add_argument("--min-edge", type=float, default=0.01, help="in metres")
    arguments = parser.parse_args()
    if not any(arguments.patterns.glob("*.json")):
        parser.error(f"{arguments.patterns}: has no .json pattern")
    return arguments


def main() -> int:
    given = parse_arguments()
    all_dressed = True
    # Ctrl-C ends a worker, which would otherwise go on to its next pattern. No frame is lost.
    with ProcessPoolExecutor(initializer=signal.signal,
                             initargs=(signal.SIGINT, signal.SIG_DFL)) as pool:
        jobs = {pool.submit(drape, path, given.output, given.body, given.frames, given.min_edge):
                path.stem for path in sorted(given.patterns.glob("*.json"))}
        for job in as_completed(jobs):
            try:
                cloth, garment = job.result()
                faults = ", ".join(garment["reasons"])
                print(f"{jobs[job]}: {faults or 'dressed'}, {len(cloth.faces)} faces")
                all_dressed &= garment["dressed"]
            except pleat_cloth.PleatError as error:
                print(f"{jobs[job]}: {error}", file=sys.stderr)
                all_dressed = False
    return 0 if all_dressed else 1


if __name__ == "__main__":
    sys.exit(main())
