"""Brings what scenes store up to date with the project: its renames, its space and its kinds."""
