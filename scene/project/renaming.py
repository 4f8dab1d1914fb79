"""Renames a level throughout the project, and follows renames that were made while this .blend was closed."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import bpy
from bpy.props import StringProperty

from ...core.edits.relabelling import LevelRename, follow_renames
from ...core.errors import LevelError
from ...core.files.disk import check_level_name
from ...core.model.ids import id_from
from ...core.names import folded
from ...core.project.settings import Project
from ...exporters.format import LevelFile
from ...exporters.level_files import has_own_id
from ...exporters.project.renaming import plan_rename
from .. import feedback, projects
from ..reading import link_index, open_levels
from ..reading.open_levels import ProjectLevels, known_levels
from ..runtime import file_steps, full_undo
from ..storage import entities, levels, own_file
from ..sync import unexported


def rename_level(scene: bpy.types.Scene, old: str, new: str) -> None:
    """Rename a level of a scene's project, open or not. Everything changes, or nothing."""
    follow_renames_on_disk(scene)
    project, known = projects.require(scene), known_levels(scene)
    level = next((level for level in known.levels if level.scene == scene and level.name == old), None)
    if not known.named(old) and (ahead := unexported.in_closed_blends(known, project).get(old)):
        raise LevelError(f'Level "{old}" is in {ahead.blend} and has no file yet. Open it, or use Export All first')
    level = level or known.require(old)
    if new == old:
        return
    check_level_name(new)
    others = [other for other in known.levels if other is not level]
    if taken := next((other for other in others if folded(other.name) == folded(new)), None):
        raise LevelError(f'Level "{old}" was not renamed: there is a level "{taken.name}" already. Choose another name')
    # This is how a second "Scene" gets a name of its own, which must not take the first one's links with it.
    only = None
    if level.scene and any(other.name == old for other in others):
        link_index.forget_scenes()
        only = set(link_index.of_scene(level.scene).nodes)
    rename = LevelRename(level.ids, old, new, only)
    rename = replace(rename, level_ids=rename.level_ids | _rename_files(project, rename))
    _follow(project, [rename])
    _note_names(project, known_levels(scene))
    file_steps.note(
        partial(_rename_files_again, rename), partial(_rename_files_again, replace(rename, old=new, new=old))
    )


def follow_renames_on_disk(scene: bpy.types.Scene) -> bool:
    """Follow the renames that the project's files show, keeping unexported work. Return whether there were any."""
    project = projects.cached(scene).project
    if project.root is None:
        return False
    known = known_levels(scene)
    seen = {key: name for level in known.levels if level.scene for key, name in levels.seen_names(level.scene).items()}
    names = _names_on_disk(known)
    renames = []
    if any(seen.get(level_id) != name for level_id, name in names.items()):
        renames = _renames_by_id(known, seen, names) + _renames_in_place(project, known)
        renames += _renames_by_content(project, known, seen)
    if renames:
        full_undo.request()
        _follow(project, renames)
        known = known_levels(scene)
    _note_names(project, known)
    return bool(renames)


def _rename_files(project: Project, rename: LevelRename) -> set[str]:
    """Return the level's id in its renamed file."""
    rewrites, also = plan_rename(project, rename, open_levels.own_files(project))
    open_levels.write_files(project, rewrites, also)
    return {rewrite.new.level.id for rewrite in rewrites if rewrite.old.level.id in rename.level_ids}


def _rename_files_again(rename: LevelRename) -> None:
    """After undo or redo, which has put the scenes right already."""
    _rename_files(projects.require(bpy.context.scene), rename)


def _follow(project: Project, renames: Sequence[LevelRename]) -> None:
    """Bring the open levels in line with files that are renamed already."""
    scenes = {scene: levels.name_of(scene) for scene in open_levels.open_levels(project)}
    bases = {scene: scene.levelsmith.base_name for scene in scenes}
    formats = {scene: scene.levelsmith.base_format for scene in scenes}
    open_levels.change_open_levels(project, follow_renames(renames))
    old_ids = {id_from(rename.old) for rename in renames}
    for scene, old in scenes.items():
        state = scene.levelsmith
        # A file that has an old name again, as after a revert, is then new.
        levels.note_seen_names(
            scene, {key: name for key, name in levels.seen_names(scene).items() if key not in old_ids}
        )
        if state.level_name == old:
            continue
        if state.file_format == formats[scene]:  # One of a file's scenes may be known by its name.
            state.file_format = state.base_format
        if scene.name == old:
            scene.name = entities.object_name(state.level_name)
        if (file := own_file.linked_file(scene, project)) and file.name == bases[scene]:
            state.file = str(file.with_name(state.base_name))
    link_index.forget_scenes()


def _names_on_disk(known: ProjectLevels) -> dict[str, str]:
    """A level file that was copied by hand shares its id with the original, and then the id tells nothing."""
    by_id = defaultdict(list)
    for level in known.levels:
        if level.file:
            by_id[level.file.level.id].append(level.file.level.name)
    return {level_id: names[0] for level_id, names in by_id.items() if len(names) == 1}


def _renames_by_id(known: ProjectLevels, seen: dict[str, str], names: dict[str, str]) -> list[LevelRename]:
    before = {level.id: level.name for level in known.levels if level.scene} | seen
    return [
        LevelRename(frozenset([level_id]), before[level_id], name)
        for level_id, name in names.items()
        if before.get(level_id, name) != name
    ]


def _renames_in_place(project: Project, known: ProjectLevels) -> list[LevelRename]:
    """One of a file's scenes in a map keeps its key."""
    on_disk = {level.file.level.name for level in known.levels if level.file}
    in_blend = {level.name for level in known.levels if level.scene}
    renames = []
    for level in known.levels:
        if level.scene and level.file and level.file.format.is_of_scene and level.name not in on_disk:
            base, name = own_file.base_of(level.scene, project), level.file.level.name
            if base and base.level.name == level.name and name not in in_blend:
                renames.append(LevelRename(frozenset((level.id, base.level.id)), level.name, name))
    return renames


def _renames_by_content(project: Project, known: ProjectLevels, seen: dict[str, str]) -> list[LevelRename]:
    """Where no id tells, a level that is gone has become the one new file that holds its entities."""
    newcomers = [
        level.file for level in known.levels if level.file and not level.scene and level.file.level.id not in seen
    ]
    if not newcomers:
        return []
    renames = []
    for level in known.levels:
        base = level.scene and not level.file and own_file.base_of(level.scene, project)
        if level.scene and base and not has_own_id(base):
            in_file = own_file.ids_in_file(level.scene)
            ids = [in_file.get(entity.id, entity.id) for entity in base.level.entities]
            if (file := _holder_of(ids, newcomers) or _holder_of_most(ids, newcomers)) and not has_own_id(file):
                renames.append(LevelRename(frozenset((level.id, base.level.id)), level.name, file.level.name))
    link_index.forget_scenes()
    wanted = defaultdict(set)
    for scene in open_levels.open_levels(project):
        for name, entity_id in link_index.of_scene(scene).by_target:
            wanted[name].add(entity_id)
    for name in wanted.keys() - {level.name for level in known.levels} - {path.stem for path in known.errors}:
        file = _holder_of(wanted[name], newcomers)
        if file and not (has_own_id(file) and name in seen.values()):
            renames.append(LevelRename(frozenset(), name, file.level.name))
    return renames


def _holder_of(ids: Collection[str], files: list[LevelFile]) -> LevelFile | None:
    holders = [file for file in files if ids and {entity.id for entity in file.level.entities}.issuperset(ids)]
    return holders[0] if len(holders) == 1 else None


def _holder_of_most(ids: Collection[str], files: list[LevelFile]) -> LevelFile | None:
    """Whoever renamed the level may have deleted some of its entities too."""
    holders = [file for file in files if 2 * len({it.id for it in file.level.entities}.intersection(ids)) > len(ids)]
    return holders[0] if len(holders) == 1 else None


def _note_names(project: Project, known: ProjectLevels) -> None:
    """A level whose file is absent for now, as on another branch, is remembered until its name is reused."""
    names = _names_on_disk(known)
    for scene in open_levels.open_levels(project):
        seen = levels.seen_names(scene)
        updated = {level_id: name for level_id, name in seen.items() if name not in names.values()} | names
        if updated != seen:
            levels.note_seen_names(scene, updated)


def _set_name(scene: bpy.types.Scene, name: str) -> None:
    with feedback.alerting("The level was not renamed"):
        rename_level(scene, levels.name_of(scene), name)


PROPERTIES = {
    "Scene.levelsmith_name": StringProperty(
        name="Name",
        description="The level's name in the game. Changing it renames its files and every link to it",
        get=levels.name_of,
        set=_set_name,
    )
}
