"""Runs scenarios in a Blender window.

`collection` and `window` run in pytest, `runner`, `driver` and `pointer` in Blender, `screen` and `protocol` in both.
"""
