"""Entities that go into a prefab get their instance's id before their own. Links to them follow, in every level."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import bpy

from ...core.level import Entity, Level, Ref, map_refs, refs_in
from ...core.project import Project
from ...exporters.project_levels import Change, plan_rewrites, require_project_files
from .. import file_steps, levels, projects, storage
from ..exchange import file_ids, level_link
from ..linking import project_levels, stored_levels


def move_into_instance(scene: bpy.types.Scene, ids: Iterable[str], instance_id: str) -> None:
    """Files are rewritten only if another level links here. If they can't be, this raises and changes nothing."""
    project, name, level_id = projects.require(scene), levels.name_of(scene), scene.levelsmith.level_id
    new_ids = {id: f"{instance_id}/{id}" for id in ids}
    if file_ids.are_in_use(scene, project):
        _move_named(scene, project, new_ids)
        return
    change = _change(level_id, name, new_ids)
    files = require_project_files(project, project_levels.own_files(project))
    refs = (ref for file in files if file.level.id != level_id for ref in _refs_of(file.level))
    if any(ref["level"] == name and ref["entity"] in new_ids for ref in refs):
        project_levels.rewrite_project(scene, change)
        back = _change(level_id, name, {new: old for old, new in new_ids.items()})
        file_steps.note(partial(_rewrite_files, project, change), partial(_rewrite_files, project, back))
    else:
        stored_levels.apply(project_levels.open_levels(project), change)


def _move_named(scene: bpy.types.Scene, project: Project, new_ids: dict[str, str]) -> None:
    """An engine's file knows its entities by name, which stays. So no file changes, only which entity each name is."""
    table = dict(storage.get(scene, level_link.SCENE_IDS, {}))
    base = level_link.base_of(scene, project)
    in_file = {own: file_id for file_id, own in table.items()}
    written = {entity.id for entity in base.level.entities} if base else set()
    table |= {in_file.get(old, old): new for old, new in new_ids.items() if old in written}
    # A level that is written with ids gets no names looked up for it, so its links stay as they are.
    scenes = [it for it in project_levels.open_levels(project) if file_ids.are_in_use(it, project)]
    stored_levels.apply(scenes, _change(scene.levelsmith.level_id, levels.name_of(scene), new_ids))
    storage.put_or_drop(scene, level_link.SCENE_IDS, table)


def _rewrite_files(project: Project, change: Change) -> None:
    project_levels.write_files(project, plan_rewrites(project, change, project_levels.own_files(project)))


def _refs_of(level: Level) -> list[Ref]:
    return [*refs_in(level.settings), *(ref for entity in level.entities for _, ref in entity.refs())]


def _change(level_id: str, level_name: str, new_ids: dict[str, str]) -> Change:
    """`stored_levels` passes over an entity whose id changes, so the members' links to each other stay unprefixed."""

    def follow(ref: Ref) -> Ref:
        is_moved = ref["level"] == level_name and ref["entity"] in new_ids
        return ref | {"entity": new_ids[ref["entity"]]} if is_moved else ref

    def change(level: Level) -> Level:
        own_ids = new_ids if level.id == level_id else {}

        def change_entity(entity: Entity) -> Entity:
            return replace(
                entity,
                id=own_ids.get(entity.id, entity.id),
                parent=entity.parent and own_ids.get(entity.parent, entity.parent),
                fields=map_refs(entity.fields, follow),
                components=map_refs(entity.components, follow),
            )

        changed = [change_entity(entity) for entity in level.entities]
        return replace(level, settings=map_refs(level.settings, follow), entities=changed)

    return change
