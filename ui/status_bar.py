"""The status bar, which every workspace has: a mistake in the project file."""

import os

import bpy

from ..scene import projects


def _draw(header: bpy.types.Header, context: bpy.types.Context) -> None:
    loaded = projects.cached(context.scene)
    if loaded.error:
        folder = f"{loaded.file.parent}{os.sep}" if loaded.file else ""
        row = header.layout.row()
        row.alert = True
        row.label(text=str(loaded.error).removeprefix(folder), icon="ERROR", translate=False)


def register() -> None:
    bpy.types.STATUSBAR_HT_header.prepend(_draw)


def unregister() -> None:
    bpy.types.STATUSBAR_HT_header.remove(_draw)
