"""Tile layers without Blender. `Level.layers` holds their file form, and `layer.py` gives their cells."""
