"""Writes mannequin.obj beside itself: a dress form in metres, y up, facing +z.

From the project's root: python3 -m examples.meshes.mannequin
"""

from pathlib import Path

from examples.meshes.rounded_cones import Cone, write_form

EDGE = 0.026
BOX = (-0.505, 0.66, -0.15), (0.505, 1.72, 0.15)

CONES = [
    Cone((0, 1.27, 0), (0, 1.08, 0), 0.138, 0.112, 0.72, 0.01),  # chest to waist
    Cone((0, 1.08, 0), (0, 0.92, -0.008), 0.112, 0.155, 0.72, 0.02),  # waist to hips
    Cone((0, 0.92, -0.008), (0, 0.84, -0.004), 0.15, 0.145, 0.72, 0.02),  # below the hips
    Cone((0.062, 1.245, 0.062), (0.062, 1.255, 0.04), 0.052, 0.05, 1, 0.03),  # bust
    Cone((0, 1.375, -0.012), (0.165, 1.345, -0.008), 0.05, 0.048, 1.1, 0.04),  # shoulder
    Cone((0.175, 1.335, -0.008), (0.45, 1.13, 0), 0.045, 0.033, 1, 0.025),  # arm
    Cone((0, 1.38, -0.014), (0, 1.52, -0.004), 0.052, 0.046, 1, 0.025),  # neck
    Cone((0, 1.56, 0.012), (0, 1.62, 0.002), 0.06, 0.074, 1.15, 0.02),  # head
]

if __name__ == "__main__":
    write_form(CONES, BOX, EDGE, Path(__file__).with_suffix(".obj"))
