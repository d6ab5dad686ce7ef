"""The walker's closed surface, and the weights that bind it to the skeleton."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from examples.meshes.rounded_cones import Cone, Floats, Indices, write_form
from examples.meshes.walker.skeleton import ANKLE, ELBOW, HIP, KNEE, NAMES, SHOULDER, WRIST

EDGE = 0.027
BOX = (-0.745, -0.025, -0.155), (0.745, 1.725, 0.205)
BLURS = 8  # of the weights, each over one edge

THIGH = (0.09, 0.77, 0)
CALF = (0.123, 0.36, -0.012)
PALM = (0.61, 1.011, 0.007)
SOLE = Cone((ANKLE[0], 0.034, -0.035), (ANKLE[0] + 0.006, 0.027, 0.125), 0.034, 0.027, 1, 0.03)

# Each with the joint that moves it.
CONES = [
    ("chest", Cone((0, 1.27, 0), (0, 1.18, 0), 0.144, 0.13, 0.7, 0.001)),
    ("spine", Cone((0, 1.18, 0), (0, 1.08, 0), 0.128, 0.112, 0.72, 0.001)),
    ("pelvis", Cone((0, 1.03, -0.003), (0, 0.95, -0.008), 0.112, 0.145, 0.72, 0.02)),
    ("pelvis", Cone((0.06, 0.93, -0.03), (0.062, 0.9, -0.036), 0.08, 0.078, 1, 0.03)),
    ("chest", Cone((0.062, 1.245, 0.062), (0.062, 1.255, 0.04), 0.052, 0.05, 1, 0.03)),
    ("collar", Cone((0, 1.375, -0.012), (0.15, 1.35, -0.008), 0.05, 0.045, 1.1, 0.04)),
    ("head", Cone((0, 1.42, -0.012), (0, 1.52, -0.004), 0.048, 0.044, 1, 0.025)),
    ("head", Cone((0, 1.555, 0.018), (0, 1.62, 0.002), 0.055, 0.074, 1.15, 0.02)),
    ("arm", Cone(SHOULDER, ELBOW, 0.046, 0.034, 1, 0.02)),
    ("forearm", Cone(ELBOW, WRIST, 0.035, 0.022, 1, 0.004)),
    ("hand", Cone(WRIST, PALM, 0.021, 0.02, 1.15, 0.004)),
    ("hand", Cone(PALM, (0.685, 0.952, 0.01), 0.021, 0.017, 1.6, 0.02)),
    ("thigh", Cone(HIP, THIGH, 0.078, 0.078, 1.04, 0.03)),
    ("thigh", Cone(THIGH, KNEE, 0.077, 0.05, 1.04, 0.002)),
    ("shin", Cone(KNEE, CALF, 0.046, 0.053, 1, 0.006)),
    ("shin", Cone(CALF, ANKLE, 0.052, 0.028, 1, 0.004)),
    ("foot", Cone(ANKLE, (ANKLE[0], 0.04, 0.06), 0.028, 0.03, 1, 0.01)),
    ("foot", SOLE),
]


class Skin(NamedTuple):
    positions: Floats
    faces: Indices
    joints: Indices  # four for each vertex
    weights: Floats


def make_surface() -> tuple[Floats, Indices]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "walker.obj"
        write_form([cone for _, cone in CONES], BOX, EDGE, path)
        lines = [line.split() for line in path.read_text().splitlines()]
    return (np.array([line[1:] for line in lines if line[:1] == ["v"]], float),
            np.array([line[1:] for line in lines if line[:1] == ["f"]], int) - 1)


def make_skin() -> Skin:
    """Each vertex starts with the joint of its nearest cone. Blurring that along the surface, and
    not through the air, keeps a thigh from pulling the other."""
    positions, faces = make_surface()
    nearest = np.argmin([cone.distance(positions) for _, cone in CONES], axis=0)
    weights = np.zeros((len(positions), len(NAMES)))
    for vertex, cone in enumerate(nearest):
        name = CONES[cone][0]
        side = "left" if positions[vertex, 0] > 0 else "right"
        weights[vertex, NAMES.index(name if name in NAMES else f"{side} {name}")] = 1
    for _ in range(BLURS):
        sums = np.zeros_like(weights)
        np.add.at(sums, faces, weights[faces].mean(axis=1, keepdims=True))
        weights = sums / np.bincount(faces.ravel())[:, None]
    joints = np.argsort(-weights, axis=1)[:, :4]
    weights = np.take_along_axis(weights, joints, axis=1)
    return Skin(positions, faces, joints * (weights > 0), weights / weights.sum(axis=1)[:, None])
