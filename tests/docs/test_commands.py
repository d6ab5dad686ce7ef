"""Runs each page's commands in order, in a folder that looks like a built clone."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from tests.cli.harness import EXAMPLES, PROGRAM, PROJECT, ProgramTest
from tests.docs.pages import PAGES, blocks

# These install, build, test or measure, so they would run this test again or take minutes.
# tests/package runs those that install, and tests/python those that need the Python package.
NOT_RUN = re.compile(r"(scripts/|bench/|build[\w-]*/tests/|cmake |cpack |ctest |npm |sudo "
                     r"|pip |python3 -m (tests|pleat_cloth)\.)")


def commands(page: Path) -> list[str]:
    text = "".join(blocks(page, "sh")).replace("\\\n", " ")
    return text.splitlines()


class Commands(ProgramTest):
    def make_clone(self, name: str) -> Path:
        clone = self.folder / name
        shutil.copytree(EXAMPLES, clone / "examples")
        (clone / "build").mkdir()
        for built in (PROGRAM, *PROGRAM.parent.glob("libpleat.so*")):
            (clone / "build" / built.name).symlink_to(built)
        (clone / "modifier").symlink_to(PROJECT / "modifier")
        return clone

    def test_every_page_runs_as_it_is_shown(self) -> None:
        for page in PAGES:
            script = "\n".join(line for line in commands(page) if not NOT_RUN.match(line))
            with self.subTest(page.name):
                clone = self.make_clone(page.stem)
                path = {"PATH": f"{clone / 'build'}:{os.environ['PATH']}"}
                done = subprocess.run(["bash", "-euxo", "pipefail", "-c", script], cwd=clone,
                                      env=os.environ | path, capture_output=True, text=True)
                self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_scripts_that_are_not_run_exist(self) -> None:
        scripts = {line.split()[0] for page in PAGES for line in commands(page)
                   if line.startswith(("scripts/", "bench/"))}
        self.assertIn("scripts/demo", scripts)
        self.assertEqual([name for name in scripts if not os.access(PROJECT / name, os.X_OK)], [])
