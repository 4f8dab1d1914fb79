"""Paths as Blender's file fields give them, and its file browser."""

import os
from pathlib import Path

import bpy
from bpy.props import StringProperty

from ..core.errors import LevelError
from ..core.files.disk import absolute_path
from ..exporters.formats import formats_of
from ..scene.storage import levels
from .base import LevelOperator


class FileBrowser(LevelOperator):
    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


class LevelFileBrowser(FileBrowser):
    """Asks for a `filepath`, showing the files of every format that the project knows."""

    filter_glob: StringProperty(options={"HIDDEN"})

    @classmethod
    def suffixes(cls, context: bpy.types.Context) -> set[str]:
        formats = formats_of(levels.project_of(context.scene))
        return {suffix for format in formats.values() for suffix in format.suffixes}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.filter_glob = ";".join(f"*{suffix}" for suffix in sorted(self.suffixes(context)))
        return super().invoke(context, event)


def chosen_path(text: str) -> Path:
    """Resolve `//`, which means the .blend's folder, and `~`."""
    if not text.strip():
        raise LevelError("No file or folder was given. Choose one")
    return absolute_path(Path(os.path.expanduser(bpy.path.abspath(text))))  # noqa: PTH111


def documents_folder() -> Path:
    documents = Path.home() / "Documents"
    return documents if documents.is_dir() else Path.home()
