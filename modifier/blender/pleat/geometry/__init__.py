"""Meshes and their layers as arrays, apart from Blender's memory."""
