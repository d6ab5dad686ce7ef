"""Cusick's drape test: a disc of cloth 30 cm across, held on a table 18 cm across.

Usage, from the project's root: python3 -m tests.cli.physics.drape [MIN_EDGE]

Prints each preset's drape coefficient at MIN_EDGE and at half of it. Fails unless both are in the
order of the presets' stiffness, and differ by under 5 points.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay

from tests.cli.harness import PROGRAM, read_obj

Floats = NDArray[np.float64]

# By rising bending length, the cube root of bend / (density g).
PRESETS = ("silk", "jersey", "cotton", "wool", "denim", "leather")
TABLE_RADIUS = 0.09
DISC_RADIUS = 0.15
# The radius and the nodes of each ring of the disc's mesh. No two share a symmetry, so that the
# mesh does not choose the number of folds.
RINGS = ((0.0, 1), (0.04, 13), (0.07, 29), (TABLE_RADIUS, 53), (0.105, 47), (0.12, 43),
         (0.135, 59), (DISC_RADIUS, 67))
# Thick air lets the cloth down gently, as the instrument does, and brings it to rest in 2 s.
AIR_DENSITY = 100
FRAMES = 48
RAYS = 720
LARGEST_CHANGE = 5


def write_disc(path: Path) -> list[int]:
    """Gives the nodes that lie on the table."""
    turns = [radius * np.exp(2j * np.pi * (np.arange(count) + 0.3) / count)
             for radius, count in RINGS]
    points = np.concatenate(turns)
    faces = Delaunay(np.column_stack([points.real, points.imag])).simplices + 1
    lines = [f"v {point.real:.9f} {point.imag:.9f} 0" for point in points]
    lines += [f"vt {point.real:.9f} {point.imag:.9f}" for point in points]
    lines += [f"f {a}/{a} {b}/{b} {c}/{c}" for a, b, c in faces]
    path.write_text("\n".join(lines) + "\n")
    return list(range(sum(count for radius, count in RINGS if radius <= TABLE_RADIUS)))


def drape_coefficient(positions: Floats, faces: list[list[int]]) -> float:
    """The share of the overhanging ring that the cloth's shadow still covers, in percent."""
    corners = (positions[:, 0] + 1j * positions[:, 1])[faces]
    starts, ends = corners.ravel(), np.roll(corners, 1, axis=1).ravel()
    area = 0.0
    for angle in 2 * np.pi * (np.arange(RAYS) + 0.5) / RAYS:
        start, end = starts * np.exp(-1j * angle), ends * np.exp(-1j * angle)
        crosses = (start.imag < 0) & (end.imag >= 0) | (start.imag >= 0) & (end.imag < 0)
        start, end = start[crosses], end[crosses]
        reach = start.real + (end.real - start.real) * start.imag / (start.imag - end.imag)
        area += reach.max() ** 2 / RAYS
    return 100 * (area - TABLE_RADIUS ** 2) / (DISC_RADIUS ** 2 - TABLE_RADIUS ** 2)


def drape(preset: str, min_edge: float) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        cloth = {"mesh": "disc.obj", "material": preset,
                 "pins": [{"nodes": write_disc(folder / "disc.obj")}],
                 "remesh": {"min_edge": min_edge, "max_edge": 0.04}}
        scene = {"frames": FRAMES, "air_density": AIR_DENSITY, "cloths": [cloth]}
        (folder / "drape.json").write_text(json.dumps(scene))
        subprocess.run([PROGRAM, "simulate", "drape.json", "--obj", "--quiet", "--device", "cpu",
                        "--threads", "1"], cwd=folder, check=True)
        cloth_at_rest = read_obj(folder / "drape" / f"frame_{FRAMES:04}.obj")
    return drape_coefficient(np.array(cloth_at_rest.positions), cloth_at_rest.faces)


def main() -> int:
    min_edge = float(sys.argv[1]) if len(sys.argv) > 1 else 0.006
    print(f"| Preset | {1000 * min_edge:g} mm | {500 * min_edge:g} mm |\n|---|---|---|")
    rows = []
    for preset in PRESETS:
        rows.append((drape(preset, min_edge), drape(preset, min_edge / 2)))
        print(f"| `{preset}` | {rows[-1][0]:.1f} | {rows[-1][1]:.1f} |", flush=True)
    is_ordered = bool((np.diff(rows, axis=0) > 0).all())
    change = np.abs(np.diff(rows, axis=1)).max()
    print(f"\nIn order: {'yes' if is_ordered else 'no'}. Largest change: {change:.1f} points.")
    return 0 if is_ordered and change < LARGEST_CHANGE else 1


if __name__ == "__main__":
    sys.exit(main())
