"""Blender runs this: it installs the zip as a user would, then runs the tests named after --."""

import os
import sys
import unittest
from pathlib import Path

import bpy


def main() -> None:
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
    sys.dont_write_bytecode = True
    from tests.blender.harness import ADDON, ZIP

    if ADDON.startswith("bl_ext."):
        bpy.ops.extensions.package_install_files(filepath=str(ZIP), repo="user_default")
    else:
        bpy.ops.preferences.addon_install(filepath=str(ZIP))
    bpy.ops.preferences.addon_enable(module=ADDON)
    bpy.context.preferences.filepaths.file_preview_type = "NONE"
    bpy.ops.wm.save_userpref()
    names = [f"tests.blender.{name}" for name in sys.argv[sys.argv.index("--") + 1 :]]
    tests = unittest.defaultTestLoader.loadTestsFromNames(names)
    has_passed = unittest.TextTestRunner(verbosity=2).run(tests).wasSuccessful()
    # As a module, Blender 4.2 crashes on its way out, once any add-on is enabled.
    if not bpy.app.binary_path:
        os._exit(not has_passed)
    if not has_passed:
        raise AssertionError("tests failed")


main()
