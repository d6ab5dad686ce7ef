"""The folder check, on trees of a few files."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / "scripts" / "check_folders.py"


class FolderCheck(unittest.TestCase):
    def problems(self, includes: dict[str, str]) -> str:
        """Of files that each include one header."""
        with tempfile.TemporaryDirectory() as root:
            for name, header in includes.items():
                Path(root, name).parent.mkdir(parents=True, exist_ok=True)
                Path(root, name).write_text(f'#include "{header}"\n')
            done = subprocess.run([sys.executable, CHECK, *includes], cwd=root, text=True,
                                  capture_output=True)
        self.assertEqual(done.returncode, int(done.stderr != ""))
        return done.stderr

    def test_includes_that_go_one_way_pass(self) -> None:
        self.assertEqual(self.problems({"mesh/a.c": "mesh/a.h", "mesh/a.h": "mesh/io/b.h",
                                        "mesh/io/b.h": "mesh/c.h", "mesh/c.h": "base/d.h"}), "")

    def test_a_circle_of_modules_is_named_line_by_line(self) -> None:
        circle = {"gpu/a.c": "gpu/b.h", "gpu/b.cl": "gpu/c.h", "gpu/c.h": "gpu/a.h"}
        problems = self.problems(circle)
        self.assertEqual(problems.count("a circle"), 1)
        for name, header in circle.items():
            self.assertIn(f"{name}:1: includes {header}", problems)

    def test_sibling_folders_may_not_use_each_other(self) -> None:
        self.assertIn("a circle", self.problems({"mesh/x/deep/a.c": "mesh/y/b.h",
                                                 "mesh/y/c.c": "mesh/x/d.h"}))

    def test_a_folder_may_not_use_a_later_one(self) -> None:
        self.assertIn("base/ may only use", self.problems({"base/a.c": "mesh/b.h"}))

    def test_the_command_line_has_only_some_of_base(self) -> None:
        self.assertEqual(self.problems({"cli/a.c": "base/os/terminal.h"}), "")
        self.assertIn("cli/ may only use", self.problems({"cli/a.c": "base/os/folder.h"}))
