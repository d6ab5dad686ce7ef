"""bpy.ops.pleat. Their names and arguments never change."""

from . import caching, debugging, modifiers, reporting

CLASSES = (*modifiers.CLASSES, *caching.CLASSES, *debugging.CLASSES, *reporting.CLASSES)
