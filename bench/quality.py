"""Measures OBJ files without pleat's own code, so that each time stands beside its quality."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from bench.runs import Figures

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

FRAME_STRIDE = 6  # of a run's frames, those that are measured


@dataclass(frozen=True)
class Triangles:
    positions: Floats
    faces: Indices
    rest: Floats  # each corner's UV, taken as metres; empty without UVs


def read_triangles(path: Path) -> Triangles:
    rows: dict[str, list[list[str]]] = {"v": [], "vt": [], "f": []}
    for line in path.read_text().splitlines():
        kind, *values = line.split() or [""]
        rows.get(kind, []).append(values)
    corners = np.array([[word.split("/") for word in face] for face in rows["f"]], np.int64) - 1
    uvs = np.array(rows["vt"], float)
    rest = uvs[corners[:, :, 1]] if len(uvs) else uvs
    return Triangles(np.array(rows["v"], float), corners[:, :, 0], rest)


def dot(a: Floats, b: Floats) -> Floats:
    products: Floats = (a * b).sum(axis=-1)
    return products


def sides(corners: Floats) -> Floats:
    return np.roll(corners, -1, axis=1) - corners


def mean_smallest_angle(mesh: Triangles) -> float:
    along = sides(mesh.positions[mesh.faces])
    along /= np.linalg.norm(along, axis=2, keepdims=True)
    cosines = -dot(along, np.roll(along, 1, axis=1))
    return float(np.degrees(np.arccos(cosines.max(axis=1).clip(-1, 1))).mean())


def percentile_by_weight(values: Floats, weights: Floats, share: float) -> float:
    order = np.argsort(values)
    return float(values[order[np.searchsorted(weights[order].cumsum(), share * weights.sum())]])


def stretch(mesh: Triangles) -> float:
    """The largest principal stretch: its 99th percentile by rest area."""
    rest, world = sides(mesh.rest)[:, :2], sides(mesh.positions[mesh.faces])[:, :2]
    largest = np.linalg.norm(np.linalg.solve(rest, world), ord=2, axis=(1, 2))
    return percentile_by_weight(largest, np.abs(np.linalg.det(rest)), 0.99)


def edges_of(mesh: Triangles) -> Indices:
    """Three for each face, with the lower node first."""
    return np.sort(np.stack([mesh.faces, np.roll(mesh.faces, -1, axis=1)], 2).reshape(-1, 2), 1)


def faceting(mesh: Triangles) -> float:
    """The angle between neighbouring faces, in degrees: its 90th percentile by area."""
    along = sides(mesh.positions[mesh.faces])
    across = np.cross(along[:, 0], along[:, 1])
    areas = np.linalg.norm(across, axis=1)
    keys = edges_of(mesh) @ [len(mesh.positions), 1]
    order = np.argsort(keys)
    shared = np.flatnonzero(np.diff(keys[order]) == 0)
    one, other = order[shared] // 3, order[shared + 1] // 3
    cosines = dot(across[one], across[other]) / (areas[one] * areas[other])
    angles = np.degrees(np.arccos(cosines.clip(-1, 1)))
    return percentile_by_weight(angles, areas[one] + areas[other], 0.9)


def balls_around(shapes: Floats) -> tuple[Floats, Floats]:
    centres = shapes.mean(axis=1)
    return centres, np.linalg.norm(shapes - centres[:, None], axis=2).max(axis=1)


def near_pairs(first: Floats, second: Floats) -> tuple[Indices, Indices]:
    """Every pair whose balls may meet, each found from the larger of the two."""
    balls = balls_around(first), balls_around(second)
    found = []
    for (centres, radii), (others, other_radii) in (balls, balls[::-1]):
        lists = cKDTree(others).query_ball_point(centres, 2 * radii)
        own = np.repeat(np.arange(len(centres)), [len(near) for near in lists])
        near = np.concatenate(lists).astype(np.int64)
        found.append(np.stack([own, near])[:, radii[own] >= other_radii[near]])
    pairs = np.concatenate([found[0], found[1][::-1]], axis=1)
    keys = np.unique(pairs[0] * len(second) + pairs[1])
    return keys // len(second), keys % len(second)


def crossings(mesh: Triangles) -> int:
    """Pairs of an edge and a face that it passes through."""
    edges = np.unique(edges_of(mesh), axis=0)
    edge, face = near_pairs(mesh.positions[edges], mesh.positions[mesh.faces])
    apart = (edges[edge][:, :, None] != mesh.faces[face][:, None, :]).all(axis=(1, 2))
    ends, corners = mesh.positions[edges[edge[apart]]], mesh.positions[mesh.faces[face[apart]]]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    heights = dot(ends - corners[:, :1], normals[:, None])
    straddles = heights.prod(axis=1) < 0
    ends, corners = ends[straddles], corners[straddles]
    turns = dot(np.cross(corners - ends[:, :1], sides(corners)), ends[:, 1:] - ends[:, :1])
    return int(((turns > 0).all(axis=1) | (turns < 0).all(axis=1)).sum())


def run_quality(folder: Path) -> Figures:
    paths = sorted(folder.glob("frame_*.obj"))
    return worst_quality([read_triangles(path) for path in paths[::-FRAME_STRIDE]])


def worst_quality(meshes: list[Triangles]) -> Figures:
    """Self crossings and stretch on the worst frame, and faceting on the median one."""
    return {
        "faces": float(np.mean([len(mesh.faces) for mesh in meshes])),
        "crossings": max(map(crossings, meshes)),
        "stretch": max(map(stretch, meshes)),
        "faceting": float(np.median([faceting(mesh) for mesh in meshes])),
    }
