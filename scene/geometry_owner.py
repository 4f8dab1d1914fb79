"""Tells whose a level's .glb is, when a .blend is opened that was saved before there was one."""

import contextlib
import struct

import bpy

from ..core.errors import LevelError
from ..core.files import read_bytes
from ..core.project import Project
from ..core.values import as_text
from ..exporters.format import LevelFile
from ..exporters.glb import Glb
from ..exporters.overwriting import fingerprint
from . import storage
from .exchange import export_history, level_link
from .members import art_members


def made_it(scene: bpy.types.Scene, file: LevelFile) -> bool:
    """Tell whether the file's .glb comes from an unsaved export of this .blend, such as the command line's."""
    if "geometry" not in file.level.settings or storage.get_field(scene, "geometry") or not art_members(scene):
        return False
    written = export_history.last_exported(scene, file.source.path)
    was_written_here = fingerprint(file.source.text.encode()) in written
    return was_written_here or level_link.base_text(scene) is None or _has_its_objects(scene, file)


def notice_unnamed_model(scene: bpy.types.Scene, project: Project) -> None:
    """Some games find the model by the level's name, so one can appear with no change to the level's file."""
    if storage.get_field(scene, "geometry") or level_link.format_of(scene, project).has_tile_geometry:
        return
    base = level_link.base_of(scene, project)
    if base and (name := base.level.settings.get("geometry")):
        storage.put_field(scene, "geometry", name)
        scene.levelsmith.owns_geometry = _has_its_objects(scene, base)


def _has_its_objects(scene: bpy.types.Scene, file: LevelFile) -> bool:
    """Another clone has no record of the export, but each node of the .glb is named after its object."""
    with contextlib.suppress(LevelError, ValueError, TypeError, AttributeError, struct.error):  # It isn't one of ours.
        model = Glb.parse(read_bytes(file.source.path.parent / as_text(file.level.settings["geometry"])))
        names = {node.get("name") for node in model.document.get("nodes", ())}
        return bool(names) and names <= {member.obj.name for member in art_members(scene)}
    return False
