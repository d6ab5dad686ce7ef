"""`sphere_uniform` with ten times the faces: its time and its memory. It takes minutes."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.ratios import Ratio
from bench.runs import Settings, alternate
from bench.scenes import run_pleat

SIDES = {"small": 100, "large": 316}
BYTES_ALLOWED_A_FACE = 3000


def write_square(path: Path, side: int) -> None:
    """One square metre about the origin, with alternating diagonals."""
    places = [(column / side, row / side) for row in range(side + 1) for column in range(side + 1)]
    lines = [f"v {u - 0.5:.9g} {v - 0.5:.9g} 0" for u, v in places]
    lines += [f"vt {u:.9g} {v:.9g}" for u, v in places]
    for row in range(side):
        for column in range(side):
            a = row * (side + 1) + column + 1
            b, c, d = a + 1, a + side + 1, a + side + 2
            faces = [(a, b, d), (a, d, c)] if (row + column) % 2 else [(a, b, c), (b, d, c)]
            lines += ["f " + " ".join(f"{node}/{node}" for node in face) for face in faces]
    path.write_text("\n".join(lines) + "\n")


def measure(settings: Settings) -> Iterator[Ratio]:
    runs = {}
    for name, side in SIDES.items():
        mesh = settings.folder / f"{name}.obj"
        write_square(mesh, side)
        options = ["--set", f"cloths.0.mesh={json.dumps(str(mesh))}"]
        runs[name] = partial(run_pleat, "sphere_uniform", settings, options)
    results = alternate(runs, settings.rounds or 1)
    large, small = results["large"], results["small"]
    yield Ratio("time", large["seconds"], small["seconds"], "s a frame",
                at_most=None if settings.frames else 20)
    per_face = [megabytes * 2**20 / (2 * SIDES["large"] ** 2) for megabytes in large["megabytes"]]
    yield Ratio("peak memory over its allowance", per_face, [BYTES_ALLOWED_A_FACE] * len(per_face),
                "bytes a face", at_most=None if settings.frames else 1)
