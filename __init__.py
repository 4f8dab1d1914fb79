"""Levelsmith: Blender as the level editor of a game with its own engine.

This module imports without bpy, so that the command line works where Blender is absent.
"""


def register() -> None:
    from .registration import register

    register()


def unregister() -> None:
    from .registration import unregister

    unregister()
