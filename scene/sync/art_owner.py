"""Tells whose a level's .glb is, when a .blend is opened that was saved before that was exported."""

import contextlib
import os
from pathlib import Path

import bpy

from ...core.errors import LevelError
from ...core.files.disk import read_bytes
from ...core.files.gltf import DAMAGED, Glb
from ...core.project.settings import Project
from ...core.values import as_text
from ...exporters.format import LevelFile
from ...exporters.project.overwriting import fingerprint, is_model_among, model_fingerprint
from ..objects.members import art_members
from ..reading.scene_to_level import ensure_ids
from ..storage import export_history, id_properties, levels, own_file
from .export_plan import Job, planned_model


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


def model_path(scene: bpy.types.Scene, project: Project) -> Path | None:
    path, name = own_file.path_of(scene, project), id_properties.get_field(scene, "geometry")
    if path and isinstance(name, str) and not os.path.isfile(path.parent / name):  # noqa: PTH113 (never raises)
        base = own_file.base_of(scene, project)  # An engine's format may have put it in another folder.
        name = base.level.settings.get("geometry") if base else None
    return Path(os.path.normpath(path.parent / name)) if path and isinstance(name, str) else None


def recognise_model(scene: bpy.types.Scene) -> None:
    """Before any edit: find out whether a .glb that the level knows nothing of was made from its saved art."""
    if not scene.levelsmith.owns_geometry:
        return
    with contextlib.suppress(LevelError, ValueError):  # An export names what is wrong.
        model = model_path(scene, levels.project_of(scene))
        if model is None:
            return
        on_disk, versions = read_bytes(model), export_history.model_versions(scene, model)
        if is_model_among(on_disk, versions):
            export_history.note_model(scene, model, versions[-1:])  # So that the record's are saved with the .blend.
        elif own := _own_model(scene):
            _note_as_opened(scene, model, on_disk, own, is_first=not versions)


def _own_model(scene: bpy.types.Scene) -> bytes | None:
    project = levels.project_of(scene).in_space(levels.space_of(scene))
    path, format = own_file.path_of(scene, project), own_file.format_of(scene, project)
    return planned_model(Job(scene, ensure_ids(scene), project, path, format, force=False)) if path else None


def _note_as_opened(scene: bpy.types.Scene, model: Path, on_disk: bytes, own: bytes, is_first: bool) -> None:
    """A .blend of the first release stored nothing, and is trusted with a .glb that has no objects but its own."""
    if model_fingerprint(on_disk) == model_fingerprint(own) or (is_first and _names_in(on_disk) <= _names_in(own)):
        export_history.note_model(scene, model, [model_fingerprint(on_disk)])
    elif is_first:
        export_history.note_model(scene, model, [model_fingerprint(own)])


def _has_its_objects(scene: bpy.types.Scene, file: LevelFile) -> bool:
    """Another clone has no record of the export, but each node of the .glb is named after its object."""
    with contextlib.suppress(LevelError, ValueError):
        names = _names_in(read_bytes(file.source.path.parent / as_text(file.level.settings["geometry"])))
        return bool(names) and names <= {member.obj.name for member in art_members(scene)}
    return False


def _names_in(model: bytes) -> set[str]:
    with contextlib.suppress(*DAMAGED):  # It isn't one of ours.
        return {node.get("name") for node in Glb.parse(model).document.get("nodes", ())}
    return set()
