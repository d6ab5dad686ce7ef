"""Packs the walker as binary glTF 2.0."""

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from examples.meshes.walker.body import Skin
from examples.meshes.walker.gait import Clip
from examples.meshes.walker.skeleton import JOINTS, NAMES, offset

COMPONENTS = {"u1": 5121, "u2": 5123, "f4": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Buffer:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[dict[str, int]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, values: NDArray[Any], component: str = "f4") -> int:
        """Gives the index of an accessor that has an element for each row."""
        rows = values.reshape(len(values), -1).astype("<" + component)
        self.accessors.append({
            "bufferView": len(self.views), "componentType": COMPONENTS[component],
            "type": TYPES[rows.shape[1]], "count": len(rows),
            "min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()})
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes})
        self.data += rows.tobytes() + bytes(-rows.nbytes % 4)
        return len(self.accessors) - 1


def joint_node(name: str) -> dict[str, Any]:
    children = [index for index, (parent, _) in enumerate(JOINTS.values()) if parent == name]
    node: dict[str, Any] = {"name": name, "translation": offset(name).round(6).tolist()}
    return node | {"children": children} if children else node


def animation(clip: Clip, buffer: Buffer) -> dict[str, Any]:
    times = buffer.add(clip.times)
    tracks = [(0, "translation", clip.pelvis)]
    tracks += [(joint, "rotation", keys) for joint, keys in enumerate(clip.rotations)]
    return {"name": "walk",
            "samplers": [{"input": times, "output": buffer.add(keys)} for _, _, keys in tracks],
            "channels": [{"sampler": sampler, "target": {"node": node, "path": path}}
                         for sampler, (node, path, _) in enumerate(tracks)]}


def pack(skin: Skin, clip: Clip) -> bytes:
    buffer = Buffer()
    inverse_binds = np.tile(np.eye(4), (len(NAMES), 1, 1))
    inverse_binds[:, 3, :3] -= [place for _, place in JOINTS.values()]  # column after column
    attributes = {"POSITION": buffer.add(skin.positions), "JOINTS_0": buffer.add(skin.joints, "u1"),
                  "WEIGHTS_0": buffer.add(skin.weights)}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0, len(NAMES)]}],
        "nodes": [*map(joint_node, NAMES), {"name": "walker", "mesh": 0, "skin": 0}],
        "skins": [{"joints": list(range(len(NAMES))),
                   "inverseBindMatrices": buffer.add(inverse_binds)}],
        "meshes": [{"primitives": [{"attributes": attributes, "material": 0,
                                    "indices": buffer.add(skin.faces.ravel(), "u2")}]}],
        "materials": [{"name": "beech", "pbrMetallicRoughness": {
            "baseColorFactor": [0.72, 0.58, 0.42, 1], "metallicFactor": 0}}],
        "animations": [animation(clip, buffer)],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    chunks = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in
                      ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN", buffer.data)))
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
