"""The walker's joints in its rest pose: metres, y up, facing +z, with its left at positive x."""

import numpy as np

from examples.meshes.rounded_cones import Floats, Point

HIP = (0.08, 0.9, -0.004)
KNEE = (0.113, 0.49, 0.004)
ANKLE = (0.145, 0.075, -0.015)
COLLAR = (0.03, 1.37, -0.01)
SHOULDER = (0.163, 1.342, -0.008)
ELBOW = (0.39, 1.175, -0.004)
WRIST = (0.578, 1.035, 0.004)

SIDES = {"left": 1, "right": -1}

# Each joint's parent and place. A parent comes before its children.
JOINTS: dict[str, tuple[str | None, Point]] = {
    "pelvis": (None, (0, 0.95, -0.004)),
    "spine": ("pelvis", (0, 1.06, 0)),
    "chest": ("spine", (0, 1.19, 0)),
    "head": ("chest", (0, 1.46, -0.008)),
}
for side, sign in SIDES.items():
    for parent, limb in (
        ("pelvis", {"thigh": HIP, "shin": KNEE, "foot": ANKLE}),
        ("chest", {"collar": COLLAR, "arm": SHOULDER, "forearm": ELBOW, "hand": WRIST}),
    ):
        for name, (x, y, z) in limb.items():
            JOINTS[f"{side} {name}"] = parent, (sign * x, y, z)
            parent = f"{side} {name}"

NAMES = list(JOINTS)


def offset(joint: str) -> Floats:
    """From its parent."""
    parent, place = JOINTS[joint]
    return np.array(place, float) - (JOINTS[parent][1] if parent else 0)
