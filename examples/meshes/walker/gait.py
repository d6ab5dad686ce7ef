"""A walk along +z. The feet are placed so that they do not slide, and the knees follow from that.

A phase counts strides, and is whole when the left heel strikes. Rotations are in the world, from
the rest pose, until make_walk takes each within its parent.
"""

from math import acos, cos, exp, pi, sin
from typing import Any, NamedTuple

import numpy as np
from scipy.interpolate import CubicHermiteSpline, PchipInterpolator
from scipy.spatial.transform import Rotation

from examples.meshes.rounded_cones import Floats
from examples.meshes.walker.body import SOLE
from examples.meshes.walker.skeleton import ANKLE, JOINTS, NAMES, SIDES, offset

SECONDS = 3
KEYS_A_SECOND = 48
STRIDE = 1.1  # m, in one second
STANCE = 0.6  # the share of a stride for which a foot is down
FIRST_PHASE = 0.27  # the legs pass each other, which is nearest to standing
SETTING_OFF = 0.12  # s
FOOTFALL = (0.052, 0.275)  # m: to the side, and ahead of the pelvis

# Degrees by which the toes are lowered, through a stride.
FOOT_PITCH = PchipInterpolator([-0.1, 0, 0.1, 0.3, 0.5, 0.6, 0.64, 0.78, 0.9, 1, 1.1],
                               [-8, -16, 0, 0, 20, 50, 53, 14, -8, -16, 0])

Pose = dict[str, Any]


class Clip(NamedTuple):
    times: Floats
    pelvis: Floats  # its place at each time
    rotations: Floats  # by joint and then time: quaternions, within the parent


def turn(axes: str, *degrees: float) -> Any:
    return Rotation.from_euler(axes, degrees if len(axes) > 1 else degrees[0], degrees=True)


def aim(joint: str, direction: Floats) -> Any:
    """The least rotation that points the bone which ends at `joint` along `direction`."""
    rest, wanted = (way / np.linalg.norm(way) for way in (offset(joint), direction))
    return Rotation.from_quat([*np.cross(rest, wanted), 1 + rest @ wanted])


def wave(phase: float) -> float:
    return cos(2 * pi * phase)


def standing_ankle(phase: float) -> Floats:
    """Height and travel, as the foot rolls from its heel onto its toes."""
    pitch = float(FOOT_PITCH(phase))
    pivot = np.array(SOLE.end if pitch > 0 else SOLE.start)
    ankle: Floats = pivot + turn("x", pitch).apply(ANKLE - pivot) + (0, 0, FOOTFALL[1])
    return ankle[1:]


def ankle_path(phase: float) -> Floats:
    """Height and travel, through the stride that starts at phase 0."""
    if phase <= STANCE:
        return standing_ankle(phase)
    step = 1e-4
    slopes = [(standing_ankle(at + step) - standing_ankle(at)) / step for at in (STANCE, 0)]
    ends = [standing_ankle(STANCE), standing_ankle(0) + (0, STRIDE)]
    swing: Floats = CubicHermiteSpline([STANCE, 1], ends, slopes)(phase)
    return swing + (0.008 * sin(pi * (phase - STANCE) / (1 - STANCE)) ** 2, 0)


def pose_leg(side: str, phase: float, pelvis: Floats, pose: Pose) -> None:
    own = phase + (side == "right") / 2
    height, travel = ankle_path(own % 1)
    ankle = np.array([SIDES[side] * FOOTFALL[0], height, travel + STRIDE * (phase - own % 1)])
    reach = ankle - pelvis - pose["pelvis"].apply(offset(f"{side} thigh"))
    thigh, shin, span = (float(np.linalg.norm(way))
                         for way in (offset(f"{side} shin"), offset(f"{side} foot"), reach))
    bend = acos(min((thigh ** 2 + span ** 2 - shin ** 2) / (2 * thigh * span), 1))
    knee = Rotation.from_rotvec([-bend, 0, 0]).apply(reach * thigh / span)
    pose[f"{side} thigh"] = aim(f"{side} shin", knee)
    pose[f"{side} shin"] = aim(f"{side} foot", reach - knee)
    pose[f"{side} foot"] = turn("xy", float(FOOT_PITCH(own % 1)), 4 * SIDES[side])


def pose_arm(side: str, phase: float, spread: float, pose: Pose) -> None:
    """It hangs close enough to press into the ribs, and swings against its own side's leg."""
    sign = SIDES[side]
    swing, follow = (sign * wave(phase - lag) for lag in (0.02, 0.08))
    pose[f"{side} collar"] = pose["chest"] * turn("z", -5 * sign)
    for bone, end, back, out in (("arm", "forearm", 4 + 15 * swing, 4.5),
                                 ("forearm", "hand", -18 + 24 * follow, 15)):
        hanging = aim(f"{side} {end}", turn("z", sign * (out + spread)).apply([0, -1, 0]))
        pose[f"{side} {bone}"] = pose["chest"] * turn("x", back) * hanging
    pose[f"{side} hand"] = pose[f"{side} forearm"] * turn("z", -6 * sign)


def pose_at(time: float, spread: float) -> tuple[Floats, Pose]:
    phase = FIRST_PHASE + time - SETTING_OFF * (1 - exp(-time / SETTING_OFF))
    pelvis = np.array([0.016 * wave(phase - 0.27), 0.932 + 0.014 * wave(2 * (phase - 0.28)),
                       STRIDE * phase])
    roll = wave(phase - 0.17)
    pose = {"pelvis": turn("zy", 3 * roll, -6 * wave(phase)),
            "spine": turn("zxy", 0.5 * roll, 1, -wave(phase)),
            "chest": turn("zxy", -1.2 * roll, 2, 4 * wave(phase)),
            "head": turn("y", wave(phase))}
    for side in SIDES:
        pose_leg(side, phase, pelvis, pose)
        pose_arm(side, phase, spread, pose)
    return pelvis - (0, 0, STRIDE * FIRST_PHASE), pose


def make_walk(spread: float = 0) -> Clip:
    """`spread` holds the arms out, by so many degrees."""
    times = np.linspace(0, SECONDS, SECONDS * KEYS_A_SECOND + 1)
    places, poses = zip(*(pose_at(time, spread) for time in times))
    rotations = np.zeros((len(NAMES), len(times), 4))
    for joint, (name, (parent, _)) in enumerate(JOINTS.items()):
        for key, pose in enumerate(poses):
            within = pose[parent].inv() * pose[name] if parent else pose[name]
            rotations[joint, key] = within.as_quat()
    return Clip(times, np.array(places), rotations)
