"""A sewing pattern as an object: flat panels, with loose edges as threads."""

from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object

from ..library import Array, Pleat
from .layers import Layer, write_layer


@dataclass(frozen=True, eq=False)
class Pattern:
    positions: Array  # in metres, with z up and the front towards -y, as Blender has characters
    triangles: Array
    uvs: Array  # of each corner, in metres
    threads: Array
    panels: dict[str, range]  # each one's vertices

    @staticmethod
    def read(path: Path) -> "Pattern":
        with Pleat() as pleat:
            cut = pleat.tool("pattern", input=str(path))
        across, up, forward = np.reshape(cut["positions"], (-1, 3)).T
        starts = [panel["first_node"] for panel in cut["panels"]]
        return Pattern(np.column_stack([across, -forward, up]),
                       np.reshape(cut["corner_nodes"], (-1, 3)),
                       np.reshape(cut["uvs"], (-1, 2))[cut["corner_uvs"]],
                       np.reshape(cut["thread_nodes"], (-1, 2)),
                       {panel["name"]: range(start, end) for panel, start, end
                        in zip(cut["panels"], starts, [*starts[1:], len(up)])})

    def to_object(self, name: str, metres_per_unit: float) -> Object:
        """It is in no collection yet."""
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata((self.positions / metres_per_unit).tolist(), self.threads.tolist(),
                         self.triangles.tolist())
        owner = bpy.data.objects.new(name, mesh)
        write_layer(owner, Layer("UVMap", "UV", "CORNER", self.uvs.astype(np.float32)))
        write_layer(owner, Layer("use_smooth", "FLAG", "FACE",
                                 np.ones(len(self.triangles), np.bool_)))
        for panel, vertices in self.panels.items():
            owner.vertex_groups.new(name=panel).add(list(vertices), 1, "REPLACE")
        return owner
