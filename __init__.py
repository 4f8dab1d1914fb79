"""Levelsmith: Blender as the level editor of a game with its own engine.

This module imports without bpy, so that the command line works where Blender is absent.
"""


def register() -> None:
    from . import registration

    registration.register()


def unregister() -> None:
    from . import registration

    registration.unregister()
