"""Imports a level file as a Scene."""

import contextlib
from collections.abc import Container, Iterable
from pathlib import Path

import bpy

from ...core import progress
from ...core.bulk import without_garbage_collection
from ...core.errors import LevelError, ReadError
from ...core.files.disk import absolute_path, read_bytes
from ...core.model.level import Entity, Level
from ...core.project.settings import Project
from ...exporters.comparing.version import with_new_names
from ...exporters.editors.base import MapFile
from ...exporters.format import LevelFile, Source
from ...exporters.glb.collision import CollisionFile
from ...exporters.level_files import level_files_of, levels_in
from ...exporters.project.overwriting import model_fingerprint
from .. import add_ons, events, projects
from ..migration import map_kinds, renames, space_change
from ..models import display
from ..objects import selection
from ..objects.missing_data import require_libraries
from ..solid import solids
from ..storage import entities, export_history, levels, own_file
from . import file_ids, solid_edits, untaken
from .level_to_scene import write_level
from .prefab_instances import follow_level


@without_garbage_collection()
def read_levels(paths: Iterable[Path]) -> list[LevelFile]:
    """Read everything before anything changes. An engine's project file stands for its levels."""
    files: list[LevelFile] = []
    for path in paths:
        found = level_files_of(path)
        if not found:
            raise ReadError("this project has no levels", file=path)
        for each in map(absolute_path, found):
            files += levels_in(each, projects.require_for_file(each))
    by_id = {file.level.id: file for file in files}
    for file in files:
        if (twin := by_id[file.level.id]) is not file:
            raise LevelError(f"{file.source.path} and {twin.source.path} hold the same level. Import only one")
    return files


@without_garbage_collection()
def import_level(file: LevelFile) -> bpy.types.Scene:
    """Bring a level into this .blend. If it is here already, that scene is updated and keeps its art."""
    level = file.level
    if isinstance(file, MapFile):
        map_kinds.add_definitions(file)
    scene = next((scene for scene in levels.all_levels() if _holds(scene, file)), None)
    if scene is None:
        scene = bpy.data.scenes.new(entities.object_name(level.name) or "Level")
    load_into(scene, file)
    return scene


def _holds(scene: bpy.types.Scene, file: LevelFile) -> bool:
    """A level that was made here and exported to a format without ids is known by its file."""
    state = scene.levelsmith
    if state.level_id == file.level.id:
        return True
    if own_file.is_other_scene(scene, file) or not file.format.has_free_title:
        return False
    path = file.source.path
    return state.base_name == path.name and own_file.path_of(scene, levels.project_of(scene)) == path


def load_into(scene: bpy.types.Scene, file: LevelFile) -> None:
    require_libraries(scene, "loaded from its file")  # Or what they hold would be made a second time.
    if isinstance(file, MapFile):
        write_into(scene, file.level, map_kinds.prepare_scene(scene, file))
    else:
        _load_own_file(scene, file)
    events.emit("after_import", scene=scene, path=file.source.path, format=file.format.name)


def _load_own_file(scene: bpy.types.Scene, file: LevelFile) -> None:
    project = file.source.project
    _link(scene, file)
    colliders = _colliders_in_base(scene, project)
    level = file_ids.incoming(scene, with_new_names(file))
    untouched = solid_edits.untouched(colliders, own_file.in_scene_ids(scene, file).level)
    untouched |= solid_edits.not_yet_solid(level, project) - colliders.keys()
    if not scene.objects:
        display.load_ahead(level.entities, scene, file.source)
    with export_history.taking_in(scene, file.source, own_file.base_text(scene)):
        write_into(scene, level, project, untouched, file.source)
    own_file.set_parsed_base(scene, file)
    scene.levelsmith.base_layouts = own_file.layouts_now(scene)


def _link(scene: bpy.types.Scene, file: LevelFile) -> None:
    """Make the scene a level, with the file as its own."""
    project = file.source.project
    renames.apply_pending_in_project(project)  # Or the file's new names would be renamed once more.
    levels.mark(scene, project)
    scene.levelsmith.level_name = file.level.name
    own_file.link(scene, file.source.path, file.format, project)
    projects.refresh(scene)


def _colliders_in_base(scene: bpy.types.Scene, project: Project) -> dict[str, Entity | None]:
    has_solids = solids.has_solid_kinds(project) or any(map(solids.solidity, bpy.data.objects))
    base = own_file.readable_base(scene, project) if has_solids else None
    return solid_edits.colliders_in(scene, base.level if base else None, project)


def write_into(
    scene: bpy.types.Scene, level: Level, project: Project, untouched: Container[str] = (), source: Source | None = None
) -> None:
    """`untouched` are the colliders of solids that go on following their meshes, whatever the level says of them."""
    with contextlib.suppress(space_change.UnconvertibleError):  # The file may be what mends it.
        space_change.follow_project_space(project)
    level = space_change.in_one_space(scene, level, project)
    export_history.note_intake(scene)
    write_level(scene, level, project, source)
    while follow_level(scene, level, project.in_space(level.space)):  # Each round unpacks one depth of nesting.
        write_level(scene, level, project, source)
    if solid_edits.release_edited(scene, level, project.in_space(level.space), untouched):
        write_level(scene, level, project, source)
    if source:
        solid_edits.keep_triangles(scene, level, CollisionFile(source.path, level.name), project)
    untaken.note(scene, level, project.in_space(level.space))


def import_and_show(file: LevelFile, with_backdrop: bool = True) -> bpy.types.Scene:
    """A new level gets its .glb as an editor-only backdrop, since Blender's importer doesn't keep all of it."""
    known = set(levels.all_levels())
    scene = import_level(file)
    show(scene)
    name = file.level.settings.get("geometry")
    if with_backdrop and scene not in known and isinstance(name, str):
        path, before = file.source.path.parent / name, set(scene.objects)
        with contextlib.suppress(LevelError, ValueError):  # The checks report a missing file.
            if path.is_file():
                import_art(scene, path)
        scene.levelsmith.owns_geometry = False
        for obj in set(scene.objects) - before:
            obj.levelsmith_editor_only = True
        selection.select_only(scene.view_layers[0], [])
    return scene


def import_art(scene: bpy.types.Scene, path: Path) -> None:
    """Load a .glb into the current scene as its art, which later exports then write again."""
    with add_ons.quietly(add_ons.GLTF, lambda cause: LevelError(f"{path} could not be loaded: {cause}")):
        bpy.ops.import_scene.gltf(filepath=str(path))
    scene.levelsmith.owns_geometry = True
    export_history.note_model(scene, absolute_path(path), [model_fingerprint(read_bytes(path))])


def show(scene: bpy.types.Scene) -> None:
    """Make a scene the current one."""
    progress.note("Building the scene")
    window = bpy.context.window or bpy.context.window_manager.windows[0]
    scene.view_layers[0].update()  # Switching evaluates it too, but in the background leaves `matrix_world` stale.
    window.scene = scene
