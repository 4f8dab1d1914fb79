"""Blender data to and from the core's Level: the only code that knows how levels and entities are stored."""
