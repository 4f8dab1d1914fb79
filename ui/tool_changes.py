"""Redraws the sidebar when another tool is taken up. Its buttons show which one is in hand."""

import bpy
from bpy.app.handlers import persistent

from ..scene import feedback

_OWNER = object()


@persistent
def register(*_: object) -> None:
    bpy.msgbus.clear_by_owner(_OWNER)
    bpy.msgbus.subscribe_rna(
        key=(bpy.types.WorkSpace, "tools"), owner=_OWNER, args=(), notify=feedback.redraw_viewports
    )


def unregister() -> None:
    bpy.msgbus.clear_by_owner(_OWNER)


HANDLERS = ((bpy.app.handlers.load_post, register),)  # Loading a file drops all subscriptions.
