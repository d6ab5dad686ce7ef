"""Carries the input's layers onto a remeshed surface, through each corner's address on the input.

Values always come from the input itself, never from an earlier mesh, so they cannot blur.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .layers import Layer
from .library import Array, Doubles, Ints, Pleat
from .surface import Topology

# A share of an input corner below this is rounding: the point lies on the opposite edge.
NO_SHARE = 1e-5


def _blend(values: Array, sources: Array, weights: Array) -> Array:
    """Numbers are interpolated. Integers and truths come from the nearest source."""
    if values.dtype.kind != "f":
        return np.array(values[sources[np.arange(len(sources)), weights.argmax(axis=1)]])
    return np.array([np.einsum("ij,ij->i", column.take(sources), weights)
                     for column in values.T]).T


def _edge_keys(first: Array, second: Array) -> Array:
    low, high = np.minimum(first, second), np.maximum(first, second)
    return np.array(low.astype(np.int64) << 32 | high)


def match_edges(known: Array, first: Array, second: Array) -> Array:
    """The row of `known` that joins each pair of vertices, or -1."""
    keys, wanted = _edge_keys(known[:, 0], known[:, 1]), _edge_keys(first, second)
    order = np.argsort(keys)
    rows = order[np.searchsorted(keys, wanted, sorter=order).clip(max=len(keys) - 1)]
    return np.where(keys[rows] == wanted, rows, -1)


def carry_to_edges(layer: Layer, rows: Array) -> Layer:
    """`rows` has each new edge's row of the layer, or -1 for none."""
    values = layer.values[rows]
    values[rows < 0] = 0
    return replace(layer, values=values)


@dataclass(frozen=True, eq=False)
class Addresses:
    input: Topology
    node_count: int
    corners: Array  # each one's node, three for each triangle
    sources: Array  # for each corner, three corners of the input
    weights: Array

    @staticmethod
    def read(pleat: Pleat, item: str, topology: Topology, node_count: int) -> "Addresses":
        return Addresses(topology, node_count, pleat.get(item, Ints.CORNER_NODES),
                         pleat.get(item, Ints.SOURCE_CORNERS, 3, np.intp),
                         pleat.get(item, Doubles.SOURCE_WEIGHTS, 3, np.float32))

    @cached_property
    def _node_sources(self) -> tuple[Array, Array]:
        """For each node, three vertices of the input and their weights."""
        corners = np.zeros(self.node_count, np.intp)
        corners[self.corners] = np.arange(len(self.corners))
        return (self.input.corners[self.sources.take(corners, axis=0)],
                self.weights.take(corners, axis=0))

    def input_edges(self, corner_edges: Array, edge_count: int) -> Array:
        """The input's edge that each new edge lies along, or -1."""
        following = np.arange(len(self.corners)).reshape(-1, 3)[:, [1, 2, 0]].ravel()
        vertices = self.input.corners[np.hstack([self.sources, self.sources[following]])]
        counts = np.hstack([self.weights, self.weights[following]]) > NO_SHARE
        low = np.where(counts, vertices, vertices.max()).min(axis=1)
        high = np.where(counts, vertices, 0).max(axis=1)
        is_end = (vertices == low[:, None]) | (vertices == high[:, None])
        is_along = (is_end | ~counts).all(axis=1)
        rows = np.full(edge_count, -1)
        rows[corner_edges[is_along]] = match_edges(self.input.edges, low[is_along], high[is_along])
        return rows

    def carry(self, layer: Layer) -> Layer:
        """For a layer on points, faces or corners."""
        if layer.domain == "POINT":
            return replace(layer, values=_blend(layer.values, *self._node_sources))
        if layer.domain == "FACE":
            polygons = self.input.corner_polygons.take(self.sources[::3, 0])
            return replace(layer, values=layer.values.take(polygons, axis=0))
        return replace(layer, values=_blend(layer.values, self.sources, self.weights))
