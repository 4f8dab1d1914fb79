"""Adds kits of models to the project as tiles, and mends their pieces."""
