"""A symmetric form that is a blend of rounded cones.

It is meshed finely by surface nets (Gibson 1998), and then coarsened by build/pleat.
"""

import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Point = tuple[float, float, float]

PROGRAM = Path(__file__).resolve().parents[2] / "build" / "pleat"
CELL = 0.01


class Cone(NamedTuple):
    """One part of the half at positive x."""

    start: Point
    end: Point
    start_radius: float
    end_radius: float
    depth: float  # along z, over its width
    reach: float  # of its blend into the cones before it

    def distance(self, points: Floats) -> Floats:
        """Roughly, to its surface or its mirror image's; negative inside."""
        folded = points.copy()
        folded[..., 0] = np.hypot(points[..., 0], 0.01)
        axis = np.subtract(self.end, self.start)
        along = np.clip((folded - self.start) @ axis / (axis @ axis), 0, 1)
        offset = (folded - self.start - along[..., None] * axis) / (1, 1, self.depth)
        radius = self.start_radius + along * (self.end_radius - self.start_radius)
        distance: Floats = np.linalg.norm(offset, axis=-1) - radius
        return distance


def distance(cones: list[Cone], points: Floats) -> Floats:
    blend = np.full(points.shape[:-1], 1.0)
    for cone in cones:
        part = cone.distance(points)
        overlap = np.maximum(cone.reach - np.abs(blend - part), 0)
        blend = np.minimum(blend, part) - overlap ** 2 / (4 * cone.reach)
    return blend


def surface_net(cones: list[Cone], low: Floats, high: Floats) -> tuple[Floats, Indices]:
    """A quad across each edge of the grid that leaves the form, between its four cells' middles."""
    counts = [round(length / CELL) + 1 for length in high - low]
    inside = distance(cones, low + CELL * np.moveaxis(np.indices(counts), 0, -1)) < 0
    quads = []
    for axis in range(3):
        first, second = np.eye(3, dtype=int)[[(axis + 1) % 3, (axis + 2) % 3]]
        for corner in np.argwhere(np.diff(inside, axis=axis)):
            quad = [corner - first - second, corner - second, corner, corner - first]
            quads.append(quad if inside[tuple(corner)] else quad[::-1])
    cells, corners = np.unique(np.reshape(quads, (-1, 3)), axis=0, return_inverse=True)
    return low + CELL * (cells + 0.5), corners.reshape(-1, 4)


def onto_surface(cones: list[Cone], points: Floats) -> Floats:
    step = 1e-4
    slope = np.stack([distance(cones, points + way) - distance(cones, points - way)
                      for way in step * np.eye(3)], axis=-1) / (2 * step)
    moved: Floats = points - slope * (distance(cones, points) / (slope ** 2).sum(axis=-1))[:, None]
    return moved


def relax(cones: list[Cone], points: Floats, quads: Indices) -> Floats:
    for _ in range(3):
        sums = np.zeros_like(points)
        np.add.at(sums, quads, points[quads].mean(axis=1, keepdims=True))
        points = onto_surface(cones, sums / np.bincount(quads.ravel())[:, None])
        points = onto_surface(cones, points)
    return points


def write_form(cones: list[Cone], box: tuple[Point, Point], edge: float, path: Path) -> None:
    """As an OBJ file of triangles with sides of about `edge`. The form must lie within `box`."""
    points, quads = surface_net(cones, np.array(box[0]), np.array(box[1]))
    lines = [f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in relax(cones, points, quads)]
    lines += [f"f {a} {b} {c} {d}" for a, b, c, d in quads + 1]
    with tempfile.TemporaryDirectory() as scratch:
        fine = Path(scratch) / "fine.obj"
        fine.write_text("\n".join(lines) + "\n")
        subprocess.run([PROGRAM, "remesh", fine, "-o", path, "--edge", str(edge)], check=True)
