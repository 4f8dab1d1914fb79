"""Entities that go into a prefab get their instance's id before their own. Links to them follow, in every level."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import bpy

from ...core.level import Entity, Level, Values, map_refs, refs_in
from ...core.project import Project
from ...exporters.project_levels import Change, plan_rewrites, read_project_files
from .. import file_steps, levels, projects
from ..linking import project_levels, stored_levels


def move_into_instance(scene: bpy.types.Scene, ids: Iterable[str], instance_id: str) -> None:
    """Files are rewritten only if another level links here. If they can't be, this raises and changes nothing."""
    project, name, level_id = projects.require(scene), levels.name_of(scene), scene.levelsmith.level_id
    new_ids = {id: f"{instance_id}/{id}" for id in ids}
    change = _change(level_id, name, new_ids)
    found = read_project_files(project, project_levels.own_files(project))
    refs = (ref for file in found.files if file.level.id != level_id for ref in _refs_of(file.level))
    if any(ref["level"] == name and ref["entity"] in new_ids for ref in refs):
        project_levels.rewrite_project(scene, change)
        back = _change(level_id, name, {new: old for old, new in new_ids.items()})
        file_steps.note(partial(_rewrite_files, project, change), partial(_rewrite_files, project, back))
    else:
        stored_levels.apply(project_levels.open_levels(project), change)


def _rewrite_files(project: Project, change: Change) -> None:
    project_levels.write_files(project, plan_rewrites(project, change, project_levels.own_files(project)))


def _refs_of(level: Level) -> list[Values]:
    return [*refs_in(level.settings), *(ref for entity in level.entities for _, ref in entity.refs())]


def _change(level_id: str, level_name: str, new_ids: dict[str, str]) -> Change:
    """`stored_levels` passes over an entity whose id changes, so the members' links to each other stay unprefixed."""

    def follow(ref: Values) -> Values:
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
