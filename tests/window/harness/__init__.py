"""Runs scenarios in a Blender window.

`collection` and `window` run in pytest, `runner` and `driver` in Blender, `screen` and `protocol` in both.
"""
