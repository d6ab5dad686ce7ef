"""What a mesh carries on its elements: attributes, UV maps, vertex groups and flags."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from bpy.types import Mesh, Object

from .. import versions
from ..library import Array

# Each type of attribute: the property that holds it, its numbers' type, and how many there are.
ATTRIBUTE_TYPES: dict[str, tuple[str, Any, int]] = {
    "FLOAT": ("value", np.float32, 1),
    "INT": ("value", np.int32, 1),
    "INT8": ("value", np.int32, 1),
    "BOOLEAN": ("value", np.bool_, 1),
    "FLOAT2": ("vector", np.float32, 2),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
    "FLOAT_COLOR": ("color", np.float32, 4),
    "BYTE_COLOR": ("color", np.float32, 4),
}


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    kind: str  # "UV", "GROUP", "FLAG" (a property of each element), or one of ATTRIBUTE_TYPES
    domain: str  # "POINT", "EDGE", "FACE" or "CORNER"
    values: Array  # a row for each element

    @cached_property
    def is_uniform(self) -> bool:
        return bool((self.values == self.values[:1]).all())


def read_array(collection: Any, name: str, dtype: Any, width: int = 1) -> Array:
    values: Array = np.empty(len(collection) * width, dtype)
    collection.foreach_get(name, values)
    return values.reshape(-1, width)


def read_indices(collection: Any, name: str, width: int = 1) -> Array:
    """Flat. Blender copies indices in bulk only as unsigned numbers."""
    return read_array(collection, name, np.uint32, width).ravel().view(np.int32)


def write_indices(collection: Any, name: str, indices: Array) -> None:
    collection.foreach_set(name, indices.ravel().view(np.uint32))


def _flagged(mesh: Mesh, domain: str) -> Any:
    return mesh.edges if domain == "EDGE" else mesh.polygons


def read_groups(mesh: Mesh, names: list[str]) -> Iterator[Layer]:
    weights = np.zeros((len(names), len(mesh.vertices), 1), np.float32)
    for index, vertex in enumerate(mesh.vertices if names else ()):
        for member in vertex.groups:
            if member.group < len(names):
                weights[member.group, index] = member.weight
    yield from (Layer(name, "GROUP", "POINT", row) for name, row in zip(names, weights))


def read_layers(mesh: Mesh, group_names: list[str]) -> Iterator[Layer]:
    for uv_map in mesh.uv_layers:
        yield Layer(uv_map.name, "UV", "CORNER", read_array(uv_map.data, "uv", np.float32, 2))
    for attribute in mesh.attributes:
        name = attribute.name
        is_own = name.startswith(".") or name == "position" or name in mesh.uv_layers
        if attribute.data_type in ATTRIBUTE_TYPES and not is_own:
            values = read_array(attribute.data, *ATTRIBUTE_TYPES[attribute.data_type])
            yield Layer(name, attribute.data_type, attribute.domain, values)
    for domain, name in versions.FLAGS:
        yield Layer(name, "FLAG", domain, read_array(_flagged(mesh, domain), name, np.bool_))
    for name in versions.EDGE_NUMBERS:
        if (values := read_array(mesh.edges, name, np.float32)).any():
            yield Layer(name, "FLAG", "EDGE", values)
    yield from read_groups(mesh, group_names)


def _write_group(group: Any, weights: Array) -> None:
    """Blender takes one weight a call, so vertices of equal weight go together."""
    members = np.flatnonzero(weights)
    members = members[np.argsort(weights[members])]
    levels, starts = np.unique(weights[members], return_index=True)
    indices, bounds = members.tolist(), [*starts.tolist(), len(members)]
    for level, start, end in zip(levels.tolist(), bounds, bounds[1:]):
        group.add(indices[start:end], level, "REPLACE")


def write_layer(target: Object, layer: Layer) -> None:
    mesh, flat = target.data, layer.values.ravel()
    if layer.kind == "UV":
        mesh.uv_layers.new(name=layer.name, do_init=False).data.foreach_set("uv", flat)
    elif layer.kind == "GROUP":
        _write_group(target.vertex_groups.new(name=layer.name), flat)
    elif layer.kind == "FLAG":
        _flagged(mesh, layer.domain).foreach_set(layer.name, flat)
    else:
        attribute = (mesh.attributes.get(layer.name)
                     or mesh.attributes.new(layer.name, layer.kind, layer.domain))
        attribute.data.foreach_set(ATTRIBUTE_TYPES[layer.kind][0], flat)
