"""Steps through a scene as a user of the package would, taking every frame's arrays.

Usage: python_steps.py SCENE DIRECTORY THREADS [FRAMES]. It prints its seconds as JSON.
"""

import json
import sys
import time

import pleat_cloth


def main(scene: str, directory: str, threads: str, frames: str = "") -> None:
    began = time.perf_counter()
    with pleat_cloth.Simulation(scene, directory=directory, device="cpu", threads=int(threads),
                                frames=int(frames) if frames else None,
                                progress=False) as simulation:
        faces = [len(frame.cloths[0].faces) for frame in simulation]
    print(json.dumps({"seconds": time.perf_counter() - began, "faces": faces[-1]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
