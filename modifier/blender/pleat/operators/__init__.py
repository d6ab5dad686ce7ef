"""bpy.ops.pleat. Their names and arguments never change."""

from . import caching, debugging, importing, modifiers, reporting

CLASSES = (*modifiers.CLASSES, *importing.CLASSES, *caching.CLASSES, *debugging.CLASSES,
           *reporting.CLASSES)
