"""The options of the views and the field handles. Nothing here is saved or undone."""

import bpy
from bpy.props import BoolProperty, PointerProperty

from .properties import redraw


def _switch(name: str, description: str, default: bool) -> object:
    return BoolProperty(name=name, description=description, default=default, update=redraw)


class ViewOptions(bpy.types.PropertyGroup):
    show_handles: _switch("Handles", "Show handles for the fields of the selected entity", default=True)
    show_preview: _switch("Preview", "Show what a selected camera entity sees, in a corner", default=True)
    keep_in_grid: _switch("Keep View Inside", "Keep the view's focus inside the grid's box", default=False)


classes = (ViewOptions,)


def register() -> None:
    bpy.types.WindowManager.levelsmith_view = PointerProperty(type=ViewOptions)


def unregister() -> None:
    del bpy.types.WindowManager.levelsmith_view
