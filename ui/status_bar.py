"""The status bar, which every workspace has: a mistake in the project file, or the keys of the tool in hand."""

import os

import bpy

from ..scene import projects
from ..scene.runtime import scheduler
from .key_list import hints


def _draw(header: bpy.types.Header, context: bpy.types.Context) -> None:
    loaded = projects.cached(context.scene)
    if loaded.error:
        folder = f"{loaded.file.parent}{os.sep}" if loaded.file else ""
        row = header.layout.row()
        row.alert = True
        row.label(text=str(loaded.error).removeprefix(folder), icon="ERROR", translate=False)
    elif not scheduler.is_busy():  # A drag shows its own.
        for text, item in hints(context):
            header.layout.row(align=True).template_event_from_keymap_item(item, text=text)


def register() -> None:
    bpy.types.STATUSBAR_HT_header.prepend(_draw)


def unregister() -> None:
    bpy.types.STATUSBAR_HT_header.remove(_draw)
