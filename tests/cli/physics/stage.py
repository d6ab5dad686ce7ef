"""Small scenes of plain shapes, and measures of their frames that do not lean on the program."""

import json
import shutil
from typing import Any

import numpy as np

from bench.quality import Triangles, crossings, read_triangles
from tests.cli.harness import EXAMPLES, ProgramTest

CUBE = read_triangles(EXAMPLES / "meshes" / "cube.obj")  # 1 m, about the origin
BALL = read_triangles(EXAMPLES / "meshes" / "ball.obj")  # of radius 1 m
FLOOR: dict[str, Any] = {"plane": {}}
GRAVITY = 9.81


def placed(shape: Triangles, scale: Any, centre: Any = (0, 0, 0)) -> Triangles:
    return Triangles(shape.positions * scale + centre, shape.faces, shape.rest)


def joined(*shapes: Triangles) -> Triangles:
    firsts = np.cumsum([0] + [len(shape.positions) for shape in shapes])
    return Triangles(np.vstack([shape.positions for shape in shapes]),
                     np.vstack([shape.faces + first for shape, first in zip(shapes, firsts)]),
                     np.zeros(0))


def cap(radius: float, lowest: float, centre: Any = (0, 0, 0)) -> Triangles:
    """The part of a ball that is over `lowest` times its radius."""
    used, faces = np.unique(BALL.faces[BALL.positions[BALL.faces][:, :, 2].min(axis=1) > lowest],
                            return_inverse=True)
    return Triangles(BALL.positions[used] * radius + centre, faces.reshape(-1, 3), np.zeros(0))


def sheet(width: float, length: float, cells: int = 4, centre: Any = (0, 0, 0),
          axes: str = "xy") -> Triangles:
    """Its nodes go row by row along the first axis, and its UVs are in metres."""
    shares = np.linspace(-0.5, 0.5, cells + 1)
    uvs = np.array([(width * u, length * v) for v in shares for u in shares])
    lows = [row * (cells + 1) + column for row in range(cells) for column in range(cells)]
    faces = np.array([face for low in lows for face in
                      ((low, low + 1, low + cells + 2), (low, low + cells + 2, low + cells + 1))])
    return Triangles(uvs @ np.eye(3)[["xyz".index(axis) for axis in axes]] + centre, faces,
                     uvs[faces])


def face_areas(shape: Triangles) -> Any:
    a, b, c = shape.positions[shape.faces].transpose(1, 0, 2)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2


def area(shape: Triangles) -> float:
    return float(face_areas(shape).sum())


def centre(shape: Triangles) -> Any:
    return np.average(shape.positions[shape.faces].mean(axis=1), axis=0, weights=face_areas(shape))


def keys(path: dict[float, Any]) -> list[dict[str, Any]]:
    return [{"time": time, "translate": list(shift)} for time, shift in path.items()]


def crossings_with(cloth: Triangles, body: Triangles) -> int:
    """Those of the cloth with itself and with the body, but not the body's own."""
    return crossings(joined(cloth, body)) - crossings(body)


class StageTest(ProgramTest):
    def mesh(self, shape: Triangles, name: str = "") -> str:
        has_uvs = shape.rest.size > 0
        lines = ["v {} {} {}".format(*position) for position in shape.positions]
        lines += ["vt {} {}".format(*uv) for uv in shape.rest.reshape(-1, 2)]
        lines += ["f " + " ".join(f"{node + 1}/{3 * face + k + 1}" if has_uvs else f"{node + 1}"
                                  for k, node in enumerate(nodes))
                  for face, nodes in enumerate(shape.faces)]
        return self.write(name or f"mesh_{len(list(self.folder.iterdir()))}.obj",
                          "\n".join(lines) + "\n")

    def simulate(self, run: str = "run", **scene: Any) -> set[str]:
        """Gives the codes of its warnings."""
        self.pleat("simulate", self.write(f"{run}.json", json.dumps(scene)), "-o", run, "--obj",
                   "--overwrite", "--device", "cpu", "--threads", 1)
        return {warning["code"] for warning in self.report(run)["warnings"]}

    def frame(self, number: int, run: str = "run") -> Triangles:
        return read_triangles(self.folder / run / f"frame_{number:04}.obj")

    def cloths(self, number: int) -> list[Any]:
        """Each object's positions."""
        objects = (self.folder / f"run/frame_{number:04}.obj").read_text().split("o cloth_")[1:]
        return [np.array([line.split()[1:] for line in text.splitlines() if line[:2] == "v "],
                         float) for text in objects]

    def input_nodes(self, number: int) -> Any:
        """Where the input's own nodes are."""
        shutil.rmtree(self.folder / "original", ignore_errors=True)
        self.pleat("export", "run", "--obj", "original", "--original-topology")
        return self.frame(number, "original").positions
