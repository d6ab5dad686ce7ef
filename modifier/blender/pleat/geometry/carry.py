"""Carries the input's layers onto a remeshed surface, through each corner's address on the input.

Values always come from the input itself, never from an earlier mesh, so they cannot blur.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..library import Array, Doubles, Ints, Pleat
from .layers import Layer
from .surface import Topology


def _nearest(values: Array, sources: Array, weights: Array) -> Array:
    return np.array(values[sources[np.arange(len(sources)), weights.argmax(axis=1)]])


def _blend(layer: Layer, sources: Array, weights: Array) -> Layer:
    """Numbers are interpolated. Integers, truths and text come from the nearest source."""
    values = layer.values
    if values.dtype.kind != "f":
        return replace(layer, values=_nearest(values, sources, weights))
    if layer.kind == "QUATERNION":
        # A quaternion and its negative are one rotation, and must not cancel.
        agreements = np.einsum("ijk,ik->ij", values[sources], _nearest(values, sources, weights))
        weights = np.copysign(weights, agreements)
    blended = np.empty((len(sources), values.shape[1]), values.dtype)
    for index, column in enumerate(values.T):
        blended[:, index] = np.einsum("ij,ij->i", column.take(sources), weights)
    if layer.kind == "QUATERNION" or layer.is_normals:
        lengths = np.linalg.norm(blended, axis=1, keepdims=True)
        np.divide(blended, lengths, out=blended, where=lengths > 0)
    return replace(layer, values=blended)


@dataclass(frozen=True, eq=False)
class Addresses:
    """They are read when a layer first needs them, so the library must stay at its frame."""

    pleat: Pleat
    item: str
    input: Topology
    output: Topology  # of triangles
    node_count: int

    @cached_property
    def sources(self) -> Array:
        """For each corner, three corners of the input."""
        return self.pleat.get(self.item, Ints.SOURCE_CORNERS, 3, np.intp)

    @cached_property
    def weights(self) -> Array:
        return self.pleat.get(self.item, Doubles.SOURCE_WEIGHTS, 3, np.float32)

    @cached_property
    def _node_sources(self) -> tuple[Array, Array]:
        """For each node, three vertices of the input and their weights."""
        corners = np.zeros(self.node_count, np.intp)
        corners[self.output.corners] = np.arange(len(self.output.corners))
        vertices = self.input.corners[self.sources.take(corners, axis=0)]
        weights = self.weights.take(corners, axis=0)
        for node, vertex in self._hooks():
            vertices[node], weights[node] = vertex, (1, 0, 0)
        return vertices, weights

    def _hooks(self) -> list[tuple[int, int]]:
        """The nodes that have no corner, each with the input's vertex that is at its place."""
        nodes = np.setdiff1d(self.output.loose_edges, self.output.corners)
        if not len(nodes):
            return []
        vertices = np.setdiff1d(self.input.loose_edges, self.input.corners)
        places = self.pleat.get(self.item, Doubles.INPUT_POSITIONS, 3)[vertices]
        vertex_at = dict(zip(map(tuple, places), vertices))
        positions = self.pleat.get(self.item, Doubles.POSITIONS, 3)
        return [(node, vertex_at[tuple(positions[node])]) for node in nodes]

    def carry_grain(self, layer: Layer) -> Layer:
        """For the UV map that the library was given, which it has carried already."""
        uvs = self.pleat.get(self.item, Doubles.UVS, 2, np.float32)
        if not len(uvs):
            return self.carry(layer)
        return replace(layer, values=uvs.take(self.pleat.get(self.item, Ints.CORNER_UVS), axis=0))

    def carry(self, layer: Layer) -> Layer:
        """For a layer on points, faces or corners."""
        if layer.is_uniform:
            count = {"POINT": self.node_count, "FACE": len(self.output.sizes),
                     "CORNER": len(self.output.corners)}[layer.domain]
            return replace(layer, values=layer.values[:1].repeat(count, axis=0))
        if layer.domain == "POINT":
            return _blend(layer, *self._node_sources)
        if layer.domain == "FACE":
            polygons = self.input.corner_polygons.take(self.sources[::3, 0])
            return replace(layer, values=layer.values.take(polygons, axis=0))
        return _blend(layer, self.sources, self.weights)
