"""Adaptive cloth simulation."""
