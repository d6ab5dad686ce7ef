"""Builds examples/embed.c in a folder outside the tree, as another project would."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.cli.harness import EXAMPLES, PROJECT, ProgramTest, Word

BUILD = Path(os.environ.get("PLEAT_BUILD", PROJECT / "build"))


class OutsideTest(ProgramTest):
    def succeed(self, *words: Word, **environment: str) -> str:
        done = subprocess.run(list(map(str, words)), cwd=self.folder, capture_output=True,
                              text=True, env=os.environ | environment)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def build_consumer(self, *options: str) -> Path:
        source = shutil.copytree(Path(__file__).with_name("consumer"), self.folder / "consumer")
        shutil.copy(EXAMPLES / "embed.c", source)
        self.succeed("cmake", "-S", source, "-B", "built", *options)
        self.succeed("cmake", "--build", "built", "--parallel", "2", "--target", "embed")
        return self.folder / "built" / "embed"

    def assert_sheet_falls(self, program: Path, **environment: str) -> None:
        last = self.succeed(program, **environment).splitlines()[-1].split()
        self.assertEqual(last[:2], ["frame", "12:"])
        # Half a second takes the free edge of a metre of cloth most of the way down.
        self.assertTrue(-1.05 < float(last[-2]) < -0.3, last)
