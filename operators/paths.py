"""Paths as Blender's file fields give them."""

import os
from pathlib import Path

import bpy

from ..core.errors import LevelError


def chosen_path(text: str) -> Path:
    """Resolve `//`, which means the .blend's folder, and `~`."""
    if not text.strip():
        raise LevelError("No file or folder was given. Choose one")
    return Path(os.path.abspath(os.path.expanduser(bpy.path.abspath(text))))  # noqa: PTH100, PTH111


def documents_folder() -> Path:
    documents = Path.home() / "Documents"
    return documents if documents.is_dir() else Path.home()
