"""Shows the .glb of a level that was opened from its file alone."""

import contextlib

import bpy

from ...core.errors import LevelError
from ...exporters.format import LevelFile
from .. import levels
from ..viewport import selection
from . import importing


def import_and_show(file: LevelFile, with_backdrop: bool = True) -> bpy.types.Scene:
    """The geometry is editor-only: exporting it again would lose whatever Blender's importer doesn't keep."""
    known = set(levels.all_levels())
    scene = importing.import_level(file)
    importing.show(scene)
    name = file.level.settings.get("geometry")
    if with_backdrop and scene not in known and isinstance(name, str):
        path, before = file.source.path.parent / name, set(scene.objects)
        with contextlib.suppress(LevelError, ValueError):  # The checks report a missing file.
            if path.is_file():
                importing.import_art(scene, path)
        scene.levelsmith.owns_geometry = False
        for obj in set(scene.objects) - before:
            obj.levelsmith_editor_only = True
        selection.select_only(scene.view_layers[0], [])
    return scene
