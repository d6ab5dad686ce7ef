"""Blender's cloth over pleat, for a frame of a garment on a body that walks."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from bench.quality import FRAME_STRIDE, Floats, Triangles, read_triangles, worst_quality
from bench.ratios import Ratio
from bench.runs import PLEAT, ROOT, Figures, Settings, Unavailable, alternate, run_timed, words
from bench.scenes import THREADS, simulate, speedups
from examples.meshes.walker.body import Skin, make_skin
from examples.meshes.walker.gait import Clip, make_walk
from examples.meshes.walker.skeleton import JOINTS, offset

REST, BLEND, CLIP = 36, 12, 72  # frames
BLENDER_EDGE = 0.0135  # m
GOAL = 15


def pose(skin: Skin, clip: Clip, frame: int) -> Floats:
    share = min(max((frame - REST) / BLEND, 0), 1)
    share = share**2 * (3 - 2 * share)
    key = np.abs(clip.times - max(frame - REST - BLEND, 0) / 24).argmin()
    turns, places = {}, {}
    moved = np.zeros_like(skin.positions)
    for joint, (name, (parent, rest)) in enumerate(JOINTS.items()):
        whole = Rotation.from_quat(clip.rotations[joint, key])
        own = Rotation.from_rotvec(share * whole.as_rotvec())
        turns[name] = own
        places[name] = offset(name) + share * (clip.pelvis[key] - offset(name))
        if parent:
            turns[name] = turns[parent] * own
            places[name] = places[parent] + turns[parent].apply(offset(name))
        weights = (skin.weights * (skin.joints == joint)).sum(axis=1, keepdims=True)
        moved += weights * (places[name] + turns[name].apply(skin.positions - rest))
    return moved


def write_scene(folder: Path) -> Path:
    skin, clip = make_skin(), make_walk()
    (folder / "body").mkdir()
    for frame in range(REST + BLEND + CLIP + 1):
        with (folder / f"body/{frame:04}.obj").open("w") as file:
            np.savetxt(file, pose(skin, clip, frame), "v %.9g %.9g %.9g")
            np.savetxt(file, skin.faces + 1, "f %d %d %d")
    scene = {"frames": REST + BLEND + CLIP, "gravity": [0, -9.81, 0],
             "cloths": [{"pattern": str(ROOT / "examples/patterns/top.json")}],
             "colliders": [{"sequence": "body/%04d.obj", "friction": 0.5}]}
    (folder / "scene.json").write_text(json.dumps(scene))
    return folder / "scene.json"


def run_pleat(scene: Path, last: int, folder: Path) -> Figures:
    """Only the frames in which the body moves count."""
    output = folder / "pleat"
    figures = simulate(PLEAT, scene, output, words("--frames", last))
    rows = json.loads((output / "report.json").read_text())["frames"][REST:]
    subprocess.run(words(PLEAT, "export", output, "--obj", output, "--quiet"), check=True)
    frames = range(last, REST, -FRAME_STRIDE)
    seconds = sum(row["seconds"] for row in rows)
    figures |= worst_quality([read_triangles(output / f"frame_{k:04}.obj") for k in frames])
    return figures | {"seconds": seconds / len(rows),
                      "serial": sum(row["serial_seconds"] for row in rows) / seconds}


def run_blender(scene: Path, last: int, folder: Path) -> Figures:
    """It starts from the drape that pleat has just made."""
    even, output = folder / "even.obj", folder / "blender"
    subprocess.run(words(PLEAT, "export", folder / "pleat", "--obj", folder / "even", "--quiet",
                         "--edge", BLENDER_EDGE), check=True)
    (folder / f"even/frame_{REST:04}.obj").replace(even)
    shutil.rmtree(folder / "even")
    drape = read_triangles(even)
    bodies = [read_triangles(scene.parent / f"body/{k:04}.obj") for k in range(REST, last + 1)]
    np.savez(folder / "worn.npz", positions=drape.positions, faces=drape.faces,
             poses=[body.positions for body in bodies], body_faces=bodies[0].faces)
    command = words("blender", "-b", "--factory-startup", "-t", THREADS, "--python-exit-code", 1)
    figures = run_timed(command + words("-P", ROOT / "bench/blender_worn.py", "--",
                                        folder / "worn.npz", output))
    frames = np.load(output / "positions.npy").astype(float)[:0:-FRAME_STRIDE]
    return figures | worst_quality([Triangles(at, drape.faces, drape.rest) for at in frames]) | {
        "seconds": json.loads((output / "timing.json").read_text())["wall_s_per_frame"]}


def measure(settings: Settings) -> Iterator[Ratio]:
    if not shutil.which("blender"):
        raise Unavailable("blender is not installed")
    # Another scene may stand in, if it has the same frames and keeps its body in body/0000.obj on.
    other = os.environ.get("PLEAT_WORN")
    scene = Path(other) if other else write_scene(settings.folder)
    last = REST + (settings.frames or BLEND + CLIP)
    runs = {"pleat": run_pleat, "Blender": run_blender}
    results = alternate({name: partial(run, scene, last, settings.folder)
                         for name, run in runs.items()}, settings.rounds or 1)
    yield from speedups(results, {("Blender", "pleat"): GOAL}, settings)
    shares = results["pleat"]["serial"]
    yield Ratio("serial over all", shares, [1] * len(shares), "of the time",
                at_most=None if settings.frames else 0.1)
