"""Carries layers on edges, such as sharp edges and seams, onto a remeshed surface.

Remeshing keeps marked edges as lines: it splits them, and joins them where they run straight. So
cutting the input's lines at each new node gives the new edges that lie along them.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..library import Array
from .carry import Addresses
from .layers import Layer

# A share of an input corner below this is rounding: the point lies on the opposite edge.
NO_SHARE = 1e-5

# From each stop on a line, the next stops and the input's edge on the way to each. A stop is a new
# node, or -1 - v for an input vertex v that has gone.
Links = dict[int, list[tuple[int, int]]]


def _edge_keys(pairs: Array) -> Array:
    return np.array(pairs.min(axis=1).astype(np.int64) << 32 | pairs.max(axis=1))


def _match_edges(known: Array, wanted: Array) -> Array:
    """For each pair of vertices in `wanted`, the row of `known` that joins them, or -1."""
    if not len(known):
        return np.full(len(wanted), -1)
    keys, wanted_keys = _edge_keys(known), _edge_keys(wanted)
    order = np.argsort(keys)
    rows = order[np.searchsorted(keys, wanted_keys, sorter=order).clip(max=len(keys) - 1)]
    return np.where(keys[rows] == wanted_keys, rows, -1)


def _link_stops(addresses: Addresses, marked: Array) -> Links:
    edges, nodes = addresses.input.edges[marked], addresses.output.corners
    order = np.argsort(-addresses.weights, axis=1)
    shares = np.take_along_axis(addresses.weights, order, axis=1)
    vertices = addresses.input.corners[np.take_along_axis(addresses.sources, order, axis=1)]
    at_vertex = shares[:, 1] < NO_SHARE
    node_at = dict(zip(vertices[at_vertex, 0].tolist(), nodes[at_vertex].tolist()))
    rows = _match_edges(edges, vertices[:, :2])
    inner: dict[int, dict[int, float]] = defaultdict(dict)
    for corner in np.flatnonzero(~at_vertex & (shares[:, 2] < NO_SHARE) & (rows >= 0)):
        is_nearer_start = vertices[corner, 0] == edges[rows[corner], 0]
        inner[rows[corner]][int(nodes[corner])] = shares[corner, int(is_nearer_start)]
    links: Links = defaultdict(list)
    for row, ends in enumerate(edges.tolist()):
        first, last = (node_at.get(vertex, -1 - vertex) for vertex in ends)
        stops = [first, *sorted(inner[row], key=inner[row].__getitem__), last]
        for one, other in zip(stops, stops[1:]):
            links[one].append((other, marked[row]))
            links[other].append((one, marked[row]))
    return links


def _pieces(links: Links) -> Iterator[tuple[int, int, int]]:
    """Two nodes and an input edge between them."""
    for start in [stop for stop in links if stop >= 0]:
        for stop, edge in links[start]:
            before = start
            while stop < 0 and len(links[stop]) == 2:
                (one, _), (other, _) = links[stop]
                before, stop = stop, other if one == before else one
            if stop > start:
                yield start, stop, edge


def carry_to_edges(layer: Layer, addresses: Addresses) -> Layer:
    edges = addresses.output.edges
    marked = np.flatnonzero(layer.values.any(axis=1))
    pieces = np.array(list(_pieces(_link_stops(addresses, marked))), np.int64).reshape(-1, 3)
    rows = _match_edges(pieces[:, :2], edges)
    values = np.zeros((len(edges), layer.values.shape[1]), layer.values.dtype)
    values[rows >= 0] = layer.values[pieces[rows[rows >= 0], 2]]
    return replace(layer, values=values)
