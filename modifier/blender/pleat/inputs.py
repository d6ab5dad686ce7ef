"""Reads the meshes that go in, and keeps each until Blender says that it has changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from bpy.types import Depsgraph, Mesh, Object

from . import versions
from .layers import read_array, read_layers
from .library import Array
from .stack import Entry, entries
from .surface import Shape, Surface, Topology

# Modifiers that can change weights or attributes from frame to frame. Those are slow to read, so
# under any other they are read again only after an edit.
PAINTING_MODIFIERS = {"DATA_TRANSFER", "DYNAMIC_PAINT", "NODES", "UV_PROJECT", "UV_WARP",
                      "VERTEX_WEIGHT_EDIT", "VERTEX_WEIGHT_MIX", "VERTEX_WEIGHT_PROXIMITY"}


@dataclass
class _Kept:
    shape: Shape
    has_moved: bool = False
    is_edited: bool = False


def is_readable(owner: Object, depsgraph: Depsgraph) -> bool:
    """Otherwise Blender gives a mesh all the same, but not the right one."""
    return bool(owner.evaluated_get(depsgraph).is_evaluated and not owner.data.is_editmode)


def _deforms_without_modifiers(owner: Object) -> bool:
    mesh = owner.data
    return bool(mesh.shape_keys or mesh.animation_data
                or owner.parent_type in ("ARMATURE", "LATTICE"))


@contextmanager
def _mesh_above(entry: Entry, depsgraph: Depsgraph) -> Iterator[Mesh]:
    owner, index = entry.owner, entry.index
    switch = "show_render" if depsgraph.mode == "RENDER" else "show_viewport"
    if not (any(getattr(modifier, switch) for modifier in owner.modifiers[:index])
            or _deforms_without_modifiers(owner)):
        yield owner.data
        return
    rest = [modifier for modifier in owner.modifiers[index:] if getattr(modifier, switch)]
    try:
        for modifier in rest:
            setattr(modifier, switch, False)
        owner.update_tag(refresh={"DATA"})
        depsgraph.update()
        yield owner.evaluated_get(depsgraph).data
    finally:
        for modifier in rest:
            setattr(modifier, switch, True)


def _read_positions(mesh: Mesh) -> Array:
    return read_array(*versions.position_data(mesh), np.float32, 3)


def _read_surface(mesh: Mesh, groups: list[str] | None, before: Surface | None) -> Surface:
    """Without `groups` it reads no layers. `before` serves again if its topology is the same."""
    topology = Topology.read(mesh)
    if before and before.topology.digest == topology.digest:
        return before
    return Surface(topology, [] if groups is None else list(read_layers(mesh, groups)))


class Inputs:
    """The meshes of one depsgraph."""

    def __init__(self) -> None:
        # By the object's address, then the entry's serial, or None for a collider.
        self._kept: dict[int, dict[int | None, _Kept]] = {}

    def forget(self) -> None:
        self._kept.clear()

    def mark_below(self, entry: Entry) -> None:
        """For when an entry's result has changed."""
        slots = self._kept.get(entry.owner.as_pointer(), {})
        below = (each.serial for each in entries([entry.owner]) if each.index > entry.index)
        for key in (None, *below):
            slots.pop(key, None)

    def note_updates(self, depsgraph: Depsgraph, may_be_edits: bool) -> None:
        """An edit updates the object's mesh as well as the object; time alone does not."""
        changed = [update.id.original for update in depsgraph.updates if update.is_updated_geometry]
        meshes = {each for each in changed if isinstance(each, Mesh) and may_be_edits}
        for each in changed:
            if isinstance(each, Object):
                for kept in self._kept.get(each.as_pointer(), {}).values():
                    kept.has_moved = True
                    kept.is_edited |= each.data in meshes

    def above(self, entry: Entry, depsgraph: Depsgraph) -> Shape:
        """The mesh that the modifiers above an entry give it."""
        owner = entry.owner
        slots = self._kept.setdefault(owner.as_pointer(), {})
        kept = slots.get(entry.serial)
        if kept and not kept.has_moved:
            return kept.shape
        is_painted = any(each.type in PAINTING_MODIFIERS for each in owner.modifiers[:entry.index])
        before = kept.shape.surface if kept and not (kept.is_edited or is_painted) else None
        with _mesh_above(entry, depsgraph) as mesh:
            surface = _read_surface(mesh, owner.vertex_groups.keys(), before)
            slots[entry.serial] = _Kept(Shape(surface, _read_positions(mesh)))
        return slots[entry.serial].shape

    def collider(self, owner: Object, depsgraph: Depsgraph) -> Shape:
        """The mesh as it is seen, after all of its modifiers."""
        slots = self._kept.setdefault(owner.as_pointer(), {})
        kept = slots.get(None)
        # Blender reports a change at every frame for the Collision modifier alone.
        can_move = len(owner.modifiers) > 1 or _deforms_without_modifiers(owner)
        if not kept or kept.is_edited or (kept.has_moved and can_move):
            if entries([owner]):
                depsgraph.update()
            mesh = owner.evaluated_get(depsgraph).data
            surface = _read_surface(mesh, None, kept.shape.surface if kept else None)
            kept = slots[None] = _Kept(Shape(surface, _read_positions(mesh)))
        return kept.shape
