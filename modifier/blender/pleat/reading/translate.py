"""Turns our properties into the keys of a pleat scene, in metres."""

import math
from typing import Any

from bpy.types import Object

from ..library import Json
from ..settings import MICRO
from .world import tidy

# Defaults that follow an object's size: the square root of its area.
THICKNESS_SHARE = 1 / 500  # 2 mm on a square metre, a fifth of the finest edge
# Young's modulus over density and size, in m/s²: a cube wobbles, and sags about 3% under Earth's
# gravity.
SOLID_STIFFNESS = 60

# Blender's default friction of 5 becomes 0.4, which keeps cotton on a ball.
COLLIDER_FRICTION_SCALE = 0.08


def _numbers(settings: Any, *names: str) -> Json:
    return {name: tidy(getattr(settings, name)) for name in names}


def _given(settings: Any, scale: float, *names: str) -> Json:
    """Those that are not 0, which stands for a default."""
    return {name: value * scale for name, value in _numbers(settings, *names).items() if value}


def _tearing(settings: Any) -> Json:
    return _numbers(settings, "tear_strain") if settings.use_tearing else {}


def remesh_limits(settings: Any, unit: float) -> Json:
    limits = {"max_faces": settings.max_faces, **_given(settings, unit, "min_edge")}
    if settings.remesh_mode != "dynamic":
        return limits if settings.remesh_mode == "static" else {}
    return {**limits, **_given(settings, unit, "max_edge"), **_numbers(settings, "min_aspect"),
            "max_angle": round(math.degrees(settings.max_angle), 4)}


def _fabric(settings: Any) -> Json:
    if settings.fabric != "custom":
        return {"preset": settings.fabric}
    return {**_numbers(settings, "density", "shear", "poisson", "damping"),
            "stretch": [tidy(each) for each in settings.stretch],
            "bend": [tidy(each * MICRO) for each in settings.bend]}


def cloth(settings: Any, unit: float, is_mirrored: bool) -> Json:
    material = {**_fabric(settings), **_numbers(settings, "friction"), **_tearing(settings),
                **_given(settings, unit, "thickness"), **_given(settings, 1, "strain_limit")}
    return {"material": material,
            "remesh": {"mode": settings.remesh_mode, **remesh_limits(settings, unit)},
            "sewing": {"time": tidy(settings.sewing_time), "weld": settings.use_weld},
            "pressure": tidy(-settings.pressure if is_mirrored else settings.pressure) or 0,
            **({"rest": "uv", "merge_distance": 0} if settings.use_pattern else {}),
            **({"layer": settings.layer} if settings.layer else {})}


def soft_body(settings: Any, unit: float) -> Json:
    material = {**_numbers(settings, "density", "poisson", "damping", "friction"),
                **_given(settings, unit, "thickness"), **_tearing(settings),
                **_given(settings, 1, "young", "yield_strain")}
    return {"material": material, **_given(settings, unit, "edge")}


def collider(owner: Object) -> Json:
    return {"friction": tidy(owner.collision.cloth_friction * COLLIDER_FRICTION_SCALE)}


def with_sized_defaults(keys: Json, is_solid: bool, size: float) -> Json:
    """The library sizes edges itself."""
    material = {"thickness": tidy(size * THICKNESS_SHARE)} | keys["material"]
    if is_solid:
        material.setdefault("young", tidy(size * material["density"] * SOLID_STIFFNESS))
    return keys | {"material": material}
