"""Runs Blender's own cloth on a body that moves.

    blender -b --factory-startup -t 2 -P blender_worn.py -- INPUT.npz OUTDIR

INPUT has a drape on an even mesh, as `positions` and `faces`, and its body as `poses` and
`body_faces`. All is y up. OUTDIR gets timing.json, and `positions.npy` by frame. The settings are
near Blender's defaults, with no self-collision: with blender_cloth.py's, a shirt explodes.
"""

import json
import struct
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parent.parent))
from bench import blender_cloth  # noqa: E402

WORN = {"self_collision": 0, "quality": 10, "speed": 1, "mass": 0.05, "air": 1, "tension": 15,
        "shear": 5, "friction": 5}


def add_mesh(name: str, positions: NDArray[Any], faces: NDArray[Any]) -> Any:
    data = bpy.data.meshes.new(name)
    data.from_pydata(positions.tolist(), [], faces.tolist())
    return blender_cloth.add_object(name, data)


def add_body(poses: NDArray[Any], faces: NDArray[Any], s: dict[str, float], path: Path) -> None:
    header = struct.pack("<12siiffi", b"POINTCACHE2", 1, poses.shape[1], 0, 1, len(poses))
    path.write_bytes(header + poses.astype("<f4").tobytes())
    body = add_mesh("Body", poses[0], faces)
    cache = body.modifiers.new("Motion", "MESH_CACHE")
    cache.cache_format, cache.filepath, cache.frame_start = "PC2", str(path.resolve()), 1
    body.modifiers.new("Collision", "COLLISION")
    body.collision.thickness_outer, body.collision.cloth_friction = s["distance"], s["friction"]


def main() -> None:
    source, folder = (Path(word) for word in sys.argv[sys.argv.index("--") + 1:])
    given = dict(np.load(source))
    count = len(given["poses"])
    folder.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.gravity, scene.frame_end = 24, (0, -9.81, 0), count
    s = blender_cloth.settings("worn", 1) | WORN
    add_body(given["poses"], given["body_faces"], s, folder / "body.pc2")
    cloth = add_mesh("Cloth", given["positions"], given["faces"])
    blender_cloth.add_cloth(cloth, s, count)
    seconds, frames = [], np.empty((count, given["positions"].size), "f4")
    for frame in range(count):
        begun = time.monotonic()
        scene.frame_set(frame + 1)
        result = cloth.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        seconds.append(time.monotonic() - begun)
        result.vertices.foreach_get("co", frames[frame])
    np.save(folder / "positions.npy", frames.reshape(count, -1, 3))
    (folder / "timing.json").write_text(json.dumps({"wall_s_per_frame": np.mean(seconds[1:])}))


main()
