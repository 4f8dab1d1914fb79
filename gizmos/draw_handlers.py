"""Hooks functions into every 3D viewport's redraw."""

from collections.abc import Callable

import bpy


class DrawHandlers:
    """Takes a function for each of Blender's stages of drawing, such as `POST_VIEW`."""

    def __init__(self, **by_stage: Callable[[], None]) -> None:
        self.by_stage = by_stage
        self._added: list[object] = []

    def add(self) -> None:
        for stage, draw in self.by_stage.items():
            self._added.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))

    def remove(self) -> None:
        while self._added:
            bpy.types.SpaceView3D.draw_handler_remove(self._added.pop(), "WINDOW")
