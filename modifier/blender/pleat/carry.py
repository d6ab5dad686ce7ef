"""Carries the input's layers onto a remeshed surface, through each corner's address on the input.

Values always come from the input itself, never from an earlier mesh, so they cannot blur.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .layers import Layer
from .library import Array, Doubles, Ints, Pleat
from .surface import Topology


def _blend(values: Array, sources: Array, weights: Array) -> Array:
    """Numbers are interpolated. Integers and truths come from the nearest source."""
    if values.dtype.kind != "f":
        return np.array(values[sources[np.arange(len(sources)), weights.argmax(axis=1)]])
    return np.array([np.einsum("ij,ij->i", column.take(sources), weights)
                     for column in values.T]).T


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

    def carry(self, layer: Layer) -> Layer:
        """For a layer on points, faces or corners."""
        if layer.domain == "POINT":
            return replace(layer, values=_blend(layer.values, *self._node_sources))
        if layer.domain == "FACE":
            polygons = self.input.corner_polygons.take(self.sources[::3, 0])
            return replace(layer, values=layer.values.take(polygons, axis=0))
        return replace(layer, values=_blend(layer.values, self.sources, self.weights))
