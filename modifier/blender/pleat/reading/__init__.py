"""Reads a Blender scene at one frame."""
