"""Runs the library, and keeps its cache."""
