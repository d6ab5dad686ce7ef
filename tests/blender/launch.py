"""Runs tests inside Blender, with a fresh profile and no OpenCL driver.

Usage: python3 -m tests.blender.launch NAME..., such as test_cache or test_cache.Bake.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> int:
    with tempfile.TemporaryDirectory(prefix="pleat profile ") as profile:
        folders = {name: Path(profile, name) for name in
                   ("BLENDER_USER_CONFIG", "BLENDER_USER_SCRIPTS", "OCL_ICD_VENDORS", "TMPDIR")}
        for folder in folders.values():
            folder.mkdir()
        command = [os.environ.get("BLENDER", "blender"), "--background", "-noaudio",
                   "--threads", "1", "--python-exit-code", "1",
                   "--python", str(Path(__file__).with_name("inside.py"))]
        environment = os.environ | {name: str(folder) for name, folder in folders.items()}
        return subprocess.run([*command, "--", *sys.argv[1:]], env=environment,
                              stdout=subprocess.DEVNULL).returncode


if __name__ == "__main__":
    sys.exit(main())
