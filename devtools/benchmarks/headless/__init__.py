"""Benchmarks that run on the bpy wheel."""
