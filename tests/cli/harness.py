"""Runs the built program, which the variable PLEAT names, in a folder of each test's own."""

import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("PLEAT", PROJECT / "build" / "pleat"))
# What starts a program of another system: wine.
COMMAND = (*os.environ.get("PLEAT_RUNNER", "").split(), PROGRAM)
EXAMPLES = PROJECT / "examples"
SQUARE = EXAMPLES / "meshes" / "square.obj"

# A sheet that swings and folds, on few enough faces to take a moment.
SMALL_RUN = ("simulate", EXAMPLES / "hang.json", "--device", "cpu",
             "--set", "cloths.0.remesh.min_edge=0.04")

Word = str | int | Path


@dataclass
class Obj:
    positions: list[list[float]]
    faces: list[list[int]]
    objects: int


def read_obj(path: Path) -> Obj:
    lines = [line.split() for line in path.read_text().splitlines() if line]
    return Obj(
        positions=[[float(word) for word in line[1:]] for line in lines if line[0] == "v"],
        faces=[[int(word.split("/")[0]) - 1 for word in line[1:]]
               for line in lines if line[0] == "f"],
        objects=sum(line[0] == "o" for line in lines),
    )


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="pleat test é ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def pleat(self, *words: Word, status: int = 0,
              before: Callable[[], None] | None = None) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([*COMMAND, *map(str, words)], cwd=self.folder, capture_output=True,
                              encoding="utf-8", timeout=300, preexec_fn=before)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def launch(self, *words: Word) -> subprocess.Popen[str]:
        process = subprocess.Popen([*COMMAND, *map(str, words)], cwd=self.folder,
                                   stderr=subprocess.PIPE, encoding="utf-8")
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def report(self, run: str) -> Any:
        return json.loads((self.folder / run / "report.json").read_bytes())

    def assert_same_run(self, run: str, other: str) -> None:
        """Every file, hidden ones too, has the same bytes; of the report, only times may differ."""
        files = [{path.name: path.read_bytes() for path in (self.folder / name).iterdir()}
                 for name in (run, other)]
        self.assertEqual(sorted(files[0]), sorted(files[1]))
        self.assertEqual([name for name in files[0] if files[0][name] != files[1][name]
                          and name != "report.json"], [])
        counts = [[{key: value for key, value in row.items() if "seconds" not in key}
                   for row in self.report(name)["frames"]] for name in (run, other)]
        self.assertEqual(counts[0], counts[1])
