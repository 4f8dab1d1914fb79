"""Makes levels, and shows them wherever they are: in this .blend, in another, or only in a level file."""

import contextlib
from dataclasses import replace
from pathlib import Path

import bpy

from ...core.errors import LevelError, blenders_message
from ...core.files.disk import check_level_name, find_blends, read_bytes
from ...core.names import folded
from ...core.project.settings import Project
from ...core.project_file.editing import set_keys
from ...exporters.level_files import has_own_id
from ...exporters.project.levels import write_together
from .. import projects
from ..reading.open_levels import KnownLevel, known_levels
from ..runtime import file_steps
from ..storage import entities, level_record, levels, own_file
from ..sync import importing, unexported
from ..sync.export_plan import plan_export
from ..sync.export_writing import write_export
from ..sync.exporting import prepare_export
from ..sync.prefab_files import PrefabFiles


class UnsavedWorkError(LevelError):
    """The level is in another .blend, and this one has changes that opening it would lose."""


def new_level(scene: bpy.types.Scene, name: str) -> bpy.types.Scene:
    """Add a level to this .blend. In a project it is exported at once, so that other .blends can link to it."""
    check_level_name(name)
    project = projects.require(scene)
    if taken := next((level for level in known_levels(scene).levels if folded(level.name) == folded(name)), None):
        raise LevelError(f'There is a level "{taken.name}" already. Choose another name')
    created = bpy.data.scenes.new(entities.object_name(name))
    try:
        levels.mark(created, project)
        created.levelsmith.level_name = name
        created.levelsmith.export_on_save = scene.levelsmith.export_on_save
        if project.levels_folder:
            format = own_file.format_of(created, project)
            own_file.link(created, own_file.file_in(project.levels_folder, name, format), format, project)
            # That an empty level leads nowhere yet is not worth a warning, and undo must not take the prefabs' files.
            export = replace(plan_export(prepare_export(created)), warnings=[], prefabs=PrefabFiles())
            write_export(export)
            file_steps.note_files(project, dict.fromkeys(export.files), export.files)
    except LevelError:
        bpy.data.scenes.remove(created)
        raise
    return created


def set_start(scene: bpy.types.Scene, name: str) -> None:
    project = projects.require(scene)
    if project.file is None:
        raise LevelError("The start level is kept in the project file, and there is none yet. Make a project first")
    old = read_bytes(project.file)
    new = set_keys(project, (), {"start": known_levels(scene).require(name).name}).content
    write_together({project.file: new}, project)
    file_steps.note_files(project, {project.file: old}, {project.file: new})
    projects.refresh(scene)


def open_level(scene: bpy.types.Scene, name: str, save: bool = False) -> bpy.types.Scene:
    """Show a level. If that opens another .blend, all Blender data from before is gone, `scene` too."""
    project, known = projects.require(scene), known_levels(scene)
    ahead = unexported.in_closed_blends(known, project).get(name)
    blend = project.root / ahead.blend if ahead and project.root else find_blend(project, known.require(name))
    if blend:
        _leave(blend, save)
        known = known_levels(bpy.context.scene)
    level = known.require(name)
    if level.scene is None and level.file:
        return importing.import_and_show(level.file)
    assert level.scene  # A level is known by its scene or by its file.
    importing.show(level.scene)
    return level.scene


def find_blend(project: Project, level: KnownLevel) -> Path | None:
    """Return the closed .blend that holds a level. Looking into one is slow, so the likely ones go first."""
    if project.root is None or level.scene:
        return None
    last = project.root / level_record.read(project.root, level.id).blend
    blends = [blend for blend in find_blends(project.root) if blend != projects.blend_path()]
    blends.sort(key=lambda blend: (blend != last, folded(blend.stem) != folded(level.name)))
    return next((blend for blend in blends if _holds(blend, level)), None)


def _holds(blend: Path, level: KnownLevel) -> bool:
    assert level.file
    with contextlib.suppress(OSError), bpy.data.temp_data() as data:
        with data.libraries.load(str(blend), link=True) as (source, target):
            target.scenes = source.scenes
        return any(
            scene.levelsmith.level_id == level.id
            or (not has_own_id(level.file) and scene.levelsmith.base_name == level.file.source.path.name)
            for scene in target.scenes
            if scene
        )
    return False


def _leave(blend: Path, save: bool) -> None:
    if image := next((image for image in bpy.data.images if image.is_dirty), None):
        raise LevelError(f'{blend.name} was not opened: image "{image.name}" has unsaved changes. Save it first')
    # Without a window, Blender doesn't notice what scripts change.
    if bpy.data.is_dirty or bpy.app.background:
        if not bpy.data.filepath:
            raise LevelError(f"{blend.name} was not opened, because this file has never been saved. Save it first")
        if not save:
            raise UnsavedWorkError(f"The level is in {blend.name}, and this file has unsaved changes")
    try:
        if save:
            bpy.ops.wm.save_mainfile()
        bpy.ops.wm.open_mainfile(filepath=str(blend), load_ui=False)
    except RuntimeError as error:
        raise LevelError(f"{blend} was not opened: {blenders_message(error)}") from None
