"""Runs tests inside Blender, with a fresh profile and no OpenCL driver.

Usage: python3 -m tests.blender.launch NAME..., such as test_cache or test_cache.Baking.
BLENDER_PYTHON names a Python that has Blender as a module, or else BLENDER names the program.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDERS = ("BLENDER_USER_CONFIG", "BLENDER_USER_SCRIPTS", "BLENDER_USER_EXTENSIONS",
           "OCL_ICD_VENDORS", "TMPDIR")


def blender_command(script: Path, *arguments: object) -> list[str]:
    if python := os.environ.get("BLENDER_PYTHON"):
        command = [python, "-B"]
    else:
        command = [os.environ.get("BLENDER", "blender"), "--background", "-noaudio",
                   "--threads", "1", "--python-exit-code", "1", "--python"]
    return [*command, str(script), "--", *map(str, arguments)]


def main() -> int:
    with tempfile.TemporaryDirectory(prefix="pleat profile ") as profile:
        folders = {name: Path(profile, name) for name in FOLDERS}
        for folder in folders.values():
            folder.mkdir()
        command = blender_command(Path(__file__).with_name("inside.py"), *sys.argv[1:])
        environment = os.environ | {name: str(folder) for name, folder in folders.items()}
        return subprocess.run(command, env=environment, stdout=subprocess.DEVNULL).returncode


if __name__ == "__main__":
    sys.exit(main())
