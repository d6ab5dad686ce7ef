"""Writes walker.glb beside this folder: a skinned mannequin with the animation "walk".

From the project's root: python3 -m examples.meshes.walker
"""

from pathlib import Path

from examples.meshes.walker.body import make_skin
from examples.meshes.walker.gait import make_walk
from examples.meshes.walker.glb import pack

if __name__ == "__main__":
    Path(__file__).resolve().parent.with_suffix(".glb").write_bytes(pack(make_skin(), make_walk()))
