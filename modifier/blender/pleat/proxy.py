"""Writes a result into the hidden object that a modifier shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import bmesh
import bpy
import numpy as np
from bpy.types import Mesh, Object

from . import versions
from .carry import Addresses
from .layers import Layer, read_indices, write_layer
from .library import Array, Ints, Pleat
from .lines import carry_to_edges
from .surface import Surface


@dataclass(frozen=True, eq=False)
class Result:
    surface: Surface  # the input
    positions: Array  # in the owner's coordinates
    addresses: Addresses | None  # None if the result has the input's own topology
    threads: Array
    extras: Sequence[Layer] = ()  # on points; they replace any of the input's layers of their name

    @staticmethod
    def remeshed(pleat: Pleat, item: str, surface: Surface, positions: Array,
                 extras: Sequence[Layer] = ()) -> "Result":
        threads = surface.topology.loose_edges
        if len(threads):
            threads = pleat.get(item, Ints.THREAD_NODES, 2)
        addresses = Addresses.read(pleat, item, surface.topology, len(positions))
        return Result(surface, positions, addresses, threads, extras)

    def has_mesh_of(self, other: "Result") -> bool:
        """Whether only positions and extras differ."""
        mine, theirs = self.addresses, other.addresses
        if (self.surface is not other.surface or len(self.positions) != len(other.positions)
                or len(self.extras) != len(other.extras)
                or not np.array_equal(self.threads, other.threads)):
            return False
        if mine is None or theirs is None:
            return mine is theirs
        return all(np.array_equal(getattr(mine, name), getattr(theirs, name))
                   for name in ("corners", "sources", "weights"))


def _build_topology(mesh: Mesh, result: Result) -> None:
    corners, sizes = result.surface.topology.corners, result.surface.topology.sizes
    if result.addresses:
        corners = result.addresses.corners
        sizes = np.full(len(corners) // 3, 3, np.int32)
    mesh.vertices.add(len(result.positions))
    mesh.edges.add(len(result.threads))
    mesh.edges.foreach_set("vertices", result.threads.ravel().view(np.uint32))
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(sizes))
    versions.set_polygons(mesh, corners, sizes)
    mesh.update(calc_edges=True, calc_edges_loose=len(result.threads) > 0)


def _write_layers(proxy: Object, result: Result) -> None:
    replaced = {extra.name for extra in result.extras}
    for layer in result.surface.layers:
        if layer.name in replaced and layer.kind != "GROUP":
            continue
        if layer.domain != "EDGE":
            write_layer(proxy, result.addresses.carry(layer) if result.addresses else layer)
        elif layer.values.any():
            edges = read_indices(proxy.data.edges, "vertices", 2).reshape(-1, 2)
            input_edges = result.surface.topology.edges
            write_layer(proxy, carry_to_edges(layer, input_edges, result.addresses, edges))


def _write_linked(proxy: Object, result: Result) -> None:
    """Data from another file ignores arrays, but takes a whole mesh."""
    with bpy.data.temp_data() as scratch:
        local = scratch.objects.new("", scratch.meshes.new(""))
        write_result(local, result, None)
        proxy.vertex_groups.clear()
        for name in local.vertex_groups.keys():
            proxy.vertex_groups.new(name=name)
        whole = bmesh.new()
        whole.from_mesh(local.data)
        whole.to_mesh(proxy.data)
        whole.free()
    proxy.data.update()


def write_result(proxy: Object, result: Result, before: Result | None) -> None:
    """`before` is what the proxy holds now, if that is known."""
    if proxy.library:
        _write_linked(proxy, result)
        return
    mesh = proxy.data
    if before is None or not result.has_mesh_of(before):
        mesh.clear_geometry()
        proxy.vertex_groups.clear()
        _build_topology(mesh, result)
        _write_layers(proxy, result)
    collection, name = versions.position_data(mesh)
    collection.foreach_set(name, np.ascontiguousarray(result.positions, np.float32).ravel())
    for extra in result.extras:
        write_layer(proxy, extra)
    mesh.update()


def _assign(holder: object, name: str, value: object) -> None:
    """Even an equal value would make Blender evaluate the object again."""
    if getattr(holder, name) != value:
        setattr(holder, name, value)


def copy_appearance(owner: Object, mesh: Mesh) -> None:
    """The materials, the shading, and which UV map and colours are the default."""
    original = owner.data
    materials = [slot.material for slot in owner.material_slots]
    if list(mesh.materials) != materials:
        # Clearing the slots would clear each face's index too.
        while len(mesh.materials) < len(materials):
            mesh.materials.append(None)
        while len(mesh.materials) > len(materials):
            mesh.materials.pop()
        for index, material in enumerate(materials):
            mesh.materials[index] = material
    for name in versions.SHADING:
        _assign(mesh, name, getattr(original, name))
    for uv_map in original.uv_layers:
        for role in ("active", "active_render"):
            if getattr(uv_map, role) and uv_map.name in mesh.uv_layers:
                _assign(mesh.uv_layers[uv_map.name], role, True)
    for role in ("active_color_index", "render_color_index"):
        index = getattr(original.color_attributes, role)
        if 0 <= index < len(original.color_attributes):
            found = mesh.color_attributes.find(original.color_attributes[index].name)
            if found >= 0:
                _assign(mesh.color_attributes, role, found)
