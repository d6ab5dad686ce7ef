"""Runs Blender's own cloth modifier on one peer scene.

    blender -b --factory-startup -t N -P blender_cloth.py -- \\
        SCENE CELLS OUTDIR [FRAMES] [NAME=VALUE...]

SCENE is sphere, hang or twist. CELLS is the number of grid cells per metre, so a sheet has
2 * CELLS^2 triangles and the twist strip CELLS^2. NAME=VALUE overrides an entry of `settings`.
Writes OUTDIR/frame_%04d.obj from 0000, with the flat rest position in metres as UV, and
OUTDIR/timing.json. Times leave out the export; CPU seconds cover all threads.
"""

import json
import resource
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parent.parent))
from bench.peer_frames import write_obj  # noqa: E402

FRAMES = {"sphere": 48, "hang": 72, "twist": 72}
HEIGHT = 0.30


def settings(name: str, cells: int) -> dict[str, float]:
    """Blender's Cotton preset, tuned at about 5k triangles to stretch little and not to cross."""
    fine, twist = cells / 50, name == "twist"
    return {
        "quality": 20,
        "collision_quality": 8 if twist else 4,
        "speed": 1.3176,  # gravity is per frame, not per second; this makes it 9.81 m/s^2 at 24 fps
        "mass": 0.3 / fine**2,  # per vertex
        "air": 1.0 / fine**2,  # per vertex too
        "tension": 15.0 if twist else 150.0,
        "shear": 15.0 if twist else 150.0,
        "damping": 5.0,
        "bending": 0.5,
        "bending_damping": 0.5,
        "distance": 0.003,
        "self_distance": min(0.005, 0.35 / cells) if twist else min(0.003, 0.2 / cells),
        "self_collision": 1,
        "friction": 40.0,
        "self_friction": 5.0,
        "impulse_clamp": 0.0,
        "quads": 0,
        "budget": 3000.0,  # wall seconds, after which the run stops early
    }


def sheet(width: float, cells: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Flat positions and quads of a width x 1 m grid."""
    columns = round(width * cells)
    u, v = np.meshgrid(np.linspace(0, width, columns + 1), np.linspace(0, 1, cells + 1))
    a = (np.arange(cells)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    return np.c_[u.ravel(), v.ravel()], np.stack([a, a + 1, a + columns + 2, a + columns + 1], 1)


def add_object(name: str, data: Any) -> Any:
    item = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(item)
    return item


def add_colliders(s: dict[str, float]) -> None:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, radius=0.25)
    bpy.ops.mesh.primitive_plane_add(size=4, location=(0, 0, -0.6))
    for name in ("Icosphere", "Plane"):
        body = bpy.data.objects[name]
        body.modifiers.new("Collision", "COLLISION")
        body.collision.thickness_outer = s["distance"]
        body.collision.cloth_friction = s["friction"]


def add_clamp(cloth: Any, nodes: list[int], sign: int) -> None:
    """Hooks one end to an empty that turns 0.75 turns and moves 0.15 m inwards in 72 frames."""
    clamp = add_object("Clamp", None)
    hook = cloth.modifiers.new("Hook", "HOOK")
    hook.object, hook.falloff_type = clamp, "NONE"
    hook.vertex_indices_set(nodes)
    share = "min(frame - 1, 72) / 72"
    clamp.driver_add("rotation_euler", 1).driver.expression = f"{sign * 1.5 * np.pi} * {share}"
    clamp.driver_add("location", 1).driver.expression = f"{-sign * 0.15} * {share}"


def add_cloth(cloth: Any, s: dict[str, float], frames: int) -> None:
    modifier = cloth.modifiers.new("Cloth", "CLOTH")
    fabric, contact = modifier.settings, modifier.collision_settings
    fabric.quality, fabric.mass, fabric.air_damping = int(s["quality"]), s["mass"], s["air"]
    fabric.tension_stiffness = fabric.compression_stiffness = s["tension"]
    fabric.tension_damping = fabric.compression_damping = fabric.shear_damping = s["damping"]
    fabric.time_scale = s["speed"]
    fabric.shear_stiffness = s["shear"]
    fabric.bending_stiffness, fabric.bending_damping = s["bending"], s["bending_damping"]
    fabric.vertex_group_mass = "Pin" if "Pin" in cloth.vertex_groups else ""
    contact.collision_quality, contact.distance_min = int(s["collision_quality"]), s["distance"]
    contact.use_self_collision = bool(s["self_collision"])
    contact.self_distance_min = s["self_distance"]
    contact.self_friction = s["self_friction"]
    contact.impulse_clamp = contact.self_impulse_clamp = s["impulse_clamp"]
    modifier.point_cache.frame_end = frames + 1
    s["mass"] = fabric.mass  # as Blender kept it


def main() -> None:
    words = sys.argv[sys.argv.index("--") + 1 :]
    name, cell_text, folder_text, *rest = [word for word in words if "=" not in word]
    cells, folder = int(cell_text), Path(folder_text)
    frames = int(rest[0]) if rest else FRAMES[name]
    width = 0.5 if name == "twist" else 1.0
    uv, quads = sheet(width, cells)
    s = settings(name, cells)
    for key, value in (word.split("=") for word in words if "=" in word):
        if key not in s:
            raise SystemExit(f"unknown setting {key}; known: {', '.join(s)}")
        s[key] = float(value)

    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_end = 24, frames + 1
    mesh = bpy.data.meshes.new("Cloth")
    x = np.c_[uv - [width / 2, 0.5], np.full(len(uv), 0 if name == "twist" else HEIGHT)]
    faces = quads if s["quads"] else quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    mesh.from_pydata(x.tolist(), [], faces.tolist())
    mesh.calc_loop_triangles()
    triangles = np.array([triangle.vertices[:] for triangle in mesh.loop_triangles])
    cloth = add_object("Cloth", mesh)
    near, far = (np.flatnonzero(uv[:, 1] == end).tolist() for end in (0, 1))
    if name == "sphere":
        add_colliders(s)
    else:
        pins = [far[0], far[-1]] if name == "hang" else near + far
        cloth.vertex_groups.new(name="Pin").add(pins, 1, "REPLACE")
    if name == "twist":
        add_clamp(cloth, near, -1)
        add_clamp(cloth, far, 1)
    add_cloth(cloth, s, frames)

    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("frame_*.obj"):
        stale.unlink()
    seconds, wall, begun, flat = [], [], time.monotonic(), np.empty(x.size, "f4")
    for frame in range(frames + 1):
        start, wall_start = time.process_time(), time.monotonic()
        scene.frame_set(frame + 1)
        result = cloth.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        seconds.append(time.process_time() - start)
        wall.append(time.monotonic() - wall_start)
        result.vertices.foreach_get("co", flat)
        write_obj(folder / f"frame_{frame:04d}.obj", flat.reshape(-1, 3), uv, triangles)
        print(f"frame {frame} cpu_s {seconds[-1]:.3f}", flush=True)
        if time.monotonic() - begun > s["budget"]:
            break
    report = {
        "blender": bpy.app.version_string,
        "scene": name,
        "triangles": len(triangles),
        "frames": len(seconds) - 1,
        "frames_asked": frames,
        "cpu_s_per_frame": round(float(np.mean(seconds[1:])), 3),
        "wall_s_per_frame": round(float(np.mean(wall[1:])), 3),
        "cpu_s_worst_frame": round(max(seconds[1:]), 3),
        "peak_mib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        "settings": s,
    }
    (folder / "timing.json").write_text(json.dumps(report) + "\n")
    print(json.dumps(report))


if __name__ == "__main__":
    main()
