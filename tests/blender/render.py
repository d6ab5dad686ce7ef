"""What `blender -b FILE -o OUTPUT -f FRAME` does, for Blender as a module."""

import os
import sys

import bpy

file, output, frame = sys.argv[sys.argv.index("--") + 1 :]
# As a module, Blender reads no preferences.
bpy.ops.preferences.addon_enable(module="bl_ext.user_default.pleat")
bpy.ops.wm.open_mainfile(filepath=file)
scene = bpy.context.scene
scene.render.filepath, scene.frame_start, scene.frame_end = output, int(frame), int(frame)
bpy.ops.render.render(animation=True)
os._exit(0)  # as in inside.py
