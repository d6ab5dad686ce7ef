"""Meshes to tear, and measures of an OBJ frame that do not lean on the program."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from tests.cli.harness import read_obj

Point = Sequence[float]
Chart = Callable[[float, float], Point]


def grid(columns: int, rows: int, place: Chart, texture: Chart, *, wraps: bool = False,
         first: int = 1, slit: int = 0) -> str:
    """OBJ text. The middle row is doubled for its first `slit` columns."""
    positions: dict[tuple[int, int, bool], int] = {}
    uvs: dict[tuple[int, int, bool], int] = {}
    lines = []

    def corner(column: int, row: int, cell_row: int) -> str:
        is_upper_side = column < slit and row == cell_row == rows // 2
        key = (column % columns if wraps else column, row, is_upper_side)
        u, v = column / columns, (row + is_upper_side * 0.2) / rows
        if key not in positions:
            positions[key] = first + len(positions)
            lines.append("v {} {} {}".format(*place(u, v)))
        if (column, row, is_upper_side) not in uvs:
            uvs[column, row, is_upper_side] = first + len(uvs)
            lines.append("vt {} {}".format(*texture(u, v)))
        return f"{positions[key]}/{uvs[column, row, is_upper_side]}"

    for row in range(rows):
        for column in range(columns):
            cell = ((0, 0), (1, 0), (1, 1), (0, 1))
            corners = [corner(column + right, row + up, row) for right, up in cell]
            lines.append("f " + " ".join(corners))
    return "\n".join(lines) + "\n"


class Frame:
    def __init__(self, path: Path) -> None:
        lines = [line.split() for line in path.read_text().splitlines() if line]
        self.faces = read_obj(path).faces
        self.threads = sum(line[0] == "l" for line in lines)
        uvs = [(float(line[1]), float(line[2])) for line in lines if line[0] == "vt"]
        self.uv_faces = [[uvs[int(word.split("/")[1]) - 1] for word in line[1:]]
                         for line in lines if line[0] == "f"]

    def uv_area(self) -> float:
        return sum(abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2
                   for a, b, c in self.uv_faces)

    def smallest_uv_angle(self) -> float:
        def angle(a: Point, b: Point, c: Point) -> float:
            turn = math.atan2(b[1] - a[1], b[0] - a[0]) - math.atan2(c[1] - a[1], c[0] - a[0])
            return abs(math.remainder(turn, math.tau))

        return math.degrees(min(angle(face[k], face[k - 1], face[k - 2])
                                for face in self.uv_faces for k in range(3)))

    def boundary_uvs(self) -> list[Point]:
        uses = Counter(frozenset((face[k], face[k - 1])) for face in self.faces for k in range(3))
        return [uvs[k] for face, uvs in zip(self.faces, self.uv_faces) for k in range(3)
                if uses[frozenset((face[k], face[k - 1]))] == 1]

    def pieces(self) -> int:
        parents: dict[int, int] = {}

        def root(node: int) -> int:
            while parents.setdefault(node, node) != node:
                parents[node] = node = parents[parents[node]]
            return node

        for first, *others in self.faces:
            for other in others:
                parents[root(other)] = root(first)
        return len({root(node) for node in list(parents)})
