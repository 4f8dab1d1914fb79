"""Keeps a level's entities paired with the entries of a file that has no ids, as engines' files don't.

In such a file an entity's id is its name, or its place in a list. Whenever the level and its file meet, each entity
takes the id that the file gives it, so links, checks and the next export need know nothing of this. An entity whose
id can't change, such as a prefab's member, is noted in a table instead, through which the base is read.
"""

import contextlib
from functools import partial
from pathlib import Path

import bpy

from ...core.edits.relabelling import lookalikes, own_id, paired, redirect, without_number
from ...core.errors import LevelError
from ...core.model.ids import new_id
from ...core.model.level import Level, map_refs
from ...core.project.settings import Project
from ...exporters.format import Format, LevelFile
from ...exporters.project.levels import read_project_files
from ...exporters.round_trip import RoundTrip, round_trip, without_parts
from ..objects.members import expand, objects_behind, with_scattered
from ..reading.scene_to_level import read_level
from ..solid import solids
from ..storage import entities, id_properties, levels, own_file
from ..tiles.file_form import read_palettes, write_palettes


def names_in(project: Project, level_name: str, format: Format) -> dict[str, str]:
    """Return what each entity of a level is called in an engine's file, or will be after its next export."""
    scene = levels.named(level_name)
    if not format.links_by_name:
        return own_file.ids_in_file(scene) if scene else {}
    if scene is None:
        files = (file for file in read_project_files(project).files if file.level.name == level_name)
        return {entity.id: entity.name for file in files for entity in file.level.entities}
    in_file = own_file.ids_in_file(scene)
    names = {}
    for member in with_scattered(scene, list(expand(scene.objects))):
        if entities.is_entity(member.obj):
            name, file_id = entities.name_of(member.obj), in_file.get(member.entity_id, member.entity_id)
            names[member.entity_id] = file_id if without_number(file_id) == name else name
    return names


def assign(scene: bpy.types.Scene, ids: dict[str, str]) -> None:
    """Give entities the ids that their file has for them. The links of this .blend follow."""
    before = own_file.ids_in_file(scene)
    changed = _restamp(scene, ids)
    moved = changed | {old: ids[id] for id, old in before.items() if ids.get(id, old) != old}
    for other in levels.all_levels() if moved else ():
        _redirect_links(other, scene, changed if other == scene else moved)


def round_trip_of(scene: bpy.types.Scene, file: LevelFile, numbers: Level | None = None) -> RoundTrip:
    """`numbers` lends its exact ones where the scene's differ only by rounding."""
    project = levels.project_of(scene)
    base = own_file.base_of(scene, project)
    return round_trip(partial(read_level, scene, project), file, base, numbers, project, partial(names_in, project))


def incoming(scene: bpy.types.Scene, file: LevelFile) -> Level:
    """Before loading a file into a scene: pair its entries with the entities there, and keep what it can't hold."""
    if file.format.has_ids:
        return file.level
    if scene.objects or scene.levelsmith.base_text:
        with contextlib.suppress(LevelError):  # A level that can't be written is replaced by its file's.
            trip = round_trip_of(scene, file)
            changed = _restamp(scene, _ids_in(file, scene, trip.read_back))
            _follow_in_open_levels(scene, changed, file.level)
            return trip.relabelled(changed).completing(own_file.in_scene_ids(scene, file).level)
    return without_parts(own_file.in_scene_ids(scene, file).level)


def pair_with_export(scene: bpy.types.Scene, path: Path, project: Project) -> None:
    """Give entities the ids of their entries in an export that is to become the base. Other files link to those."""
    if own_file.uses_file_ids(scene, project):
        with contextlib.suppress(LevelError):
            file = own_file.read_as_own(scene, path, project)
            assign(scene, _ids_in(file, scene, round_trip_of(scene, file).read_back))


def _ids_in(file: LevelFile, scene: bpy.types.Scene, read_back: Level) -> dict[str, str]:
    project = levels.project_of(scene)
    base = own_file.base_of(scene, project)
    before, now = base.level.entities if base else [], file.level.entities
    written = dict.fromkeys(entity.id for entity in read_back.entities)
    # The base knows the names from before any renames here. What is read back knows those exported after a save.
    staying = [entity for entity in before if entity.id in written]
    ids = paired(read_back.entities, now, known=paired(staying, now, own_id))
    if unpaired := written.keys() - ids.keys():
        # The whole base counts here, so that the entry of an entity that was deleted here passes for no other.
        taken, twins = set(ids.values()), lookalikes(before, now, paired(before, now), project)
        ids |= {old: new for old, new in twins.items() if old in unpaired and new not in taken}
    # Without an entry, an entity that could have one is deleted, and must not pass for the next to bear its name.
    return ids | {id: new_id() for id in written if id not in ids}


def _follow_in_open_levels(scene: bpy.types.Scene, changed: dict[str, str], level: Level) -> None:
    """Someone renamed entities, but couldn't mend the links to them that only this .blend has."""
    ids = {entity.id for entity in level.entities}
    # A link to a name that is still in use may come from a file, and be right as it is.
    if renamed := {old: new for old, new in changed.items() if new in ids and old not in ids}:
        for other in (other for other in levels.all_levels() if other != scene):
            _redirect_links(other, scene, renamed)


def _restamp(scene: bpy.types.Scene, ids: dict[str, str]) -> dict[str, str]:
    """Give each object its new id where that can be done, note the others in the table, and return what changed."""
    changed: dict[str, str] = {}
    if any(id != file_id for id, file_id in ids.items()):
        members = with_scattered(scene, list(expand(scene.objects)))
        # The ids of a prefab's members, and of a solid's collider, are made from those of these objects.
        fixed = {obj for member in members for obj in member.instancers}
        fixed |= {member.obj for member in members if member.copies}
        fixed |= {obj for other in levels.all_levels() if other != scene for obj in other.objects}
        project = levels.project_of(scene)
        free = {
            entities.id_of(obj): obj
            for obj in entities.in_scene(scene)
            if obj.is_editable and not obj.override_library and obj not in fixed and not solids.solidity(obj, project)
        }
        reserved = {member.entity_id for member in members} - free.keys()
        wanted = {file_id for id, file_id in ids.items() if id in free}
        for id, obj in free.items():
            new = ids.get(id, id)
            if new in reserved or (id not in ids and id in wanted):
                new = new_id() if id in wanted else id
            if new != id:
                changed[id] = new
                id_properties.put(obj, entities.ID, new)
                obj.update_tag()
    table = {file_id: own for id, file_id in ids.items() if (own := changed.get(id, id)) != file_id}
    own_file.set_scene_ids(scene, table)
    return changed


def _redirect_links(scene: bpy.types.Scene, target: bpy.types.Scene, ids: dict[str, str]) -> None:
    """Make a level's links follow the entities of `target`, which may be that level, to their new ids."""
    follow = redirect(levels.name_of(target), ids)
    follow_stored = redirect(entities.THIS_LEVEL, ids) if scene == target else follow
    for owner in (scene, *(obj for obj in objects_behind(scene) if entities.holds_values(obj) and obj.is_editable)):
        entities.change_refs(owner, follow_stored)
    palettes = read_palettes(scene)
    if (changed := map_refs(palettes, follow)) != palettes:
        write_palettes(scene, changed)
