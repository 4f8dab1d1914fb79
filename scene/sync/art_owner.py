"""Tells whose a level's .glb is, when a .blend is opened that was saved before there was one."""

import contextlib
import struct

import bpy

from ...core.errors import LevelError
from ...core.files.disk import read_bytes
from ...core.project.settings import Project
from ...core.values import as_text
from ...exporters.format import LevelFile
from ...exporters.glb import Glb
from ...exporters.project.overwriting import fingerprint
from ..objects.members import art_members
from ..storage import export_history, id_properties, own_file


def made_it(scene: bpy.types.Scene, file: LevelFile) -> bool:
    """Tell whether the file's .glb comes from an unsaved export of this .blend, such as the command line's."""
    if "geometry" not in file.level.settings or id_properties.get_field(scene, "geometry") or not art_members(scene):
        return False
    written = export_history.last_exported(scene, file.source.path)
    was_written_here = fingerprint(file.source.text.encode()) in written
    return was_written_here or own_file.base_text(scene) is None or _has_its_objects(scene, file)


def notice_unnamed_model(scene: bpy.types.Scene, project: Project) -> None:
    """Some games find the model by the level's name, so one can appear with no change to the level's file."""
    if id_properties.get_field(scene, "geometry") or own_file.format_of(scene, project).has_tile_geometry:
        return
    base = own_file.base_of(scene, project)
    if base and (name := base.level.settings.get("geometry")):
        id_properties.put_field(scene, "geometry", name)
        scene.levelsmith.owns_geometry = _has_its_objects(scene, base)


def _has_its_objects(scene: bpy.types.Scene, file: LevelFile) -> bool:
    """Another clone has no record of the export, but each node of the .glb is named after its object."""
    with contextlib.suppress(LevelError, ValueError, TypeError, AttributeError, struct.error):  # It isn't one of ours.
        model = Glb.parse(read_bytes(file.source.path.parent / as_text(file.level.settings["geometry"])))
        names = {node.get("name") for node in model.document.get("nodes", ())}
        return bool(names) and names <= {member.obj.name for member in art_members(scene)}
    return False
