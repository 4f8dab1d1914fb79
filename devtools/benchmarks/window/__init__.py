"""Benchmarks that draw, and so run in a real Blender."""
