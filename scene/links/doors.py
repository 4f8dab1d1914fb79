"""Links doors to each other. A door in a level that isn't open is changed in its level file."""

from dataclasses import replace
from functools import partial
from itertools import count

import bpy
from mathutils import Vector

from ...core.errors import LevelError
from ...core.geometry.numbers import round_lengths
from ...core.model.continuity import insert_by_id
from ...core.model.ids import new_id
from ...core.model.level import Entity, Level, Ref, is_ref
from ...core.model.places import FIELDS, Place
from ...core.project.settings import Project
from ...core.vectors import Vec3, vec3
from ...exporters.format import LevelFile
from ...exporters.project.levels import Rewrite, plan_rewrite, write_rewrites
from ..editing import field_access, placing, value_editing
from ..reading import link_index
from ..reading.open_levels import KnownLevel, ProjectLevels, known_levels
from ..runtime import file_steps
from ..storage import entities, id_properties, levels
from ..sync import unexported

DOOR = "door"
TARGET = "target"
_ONE_WAY = "one_way"
_SPACING = 3
"""Metres between a new door and its neighbours."""


def is_door(obj: bpy.types.Object | None) -> bool:
    return entities.is_entity(obj) and entities.kind_name(obj) == DOOR


def target_of(door: bpy.types.Object) -> Ref | None:
    """Return a door's link as the level file spells it."""
    ref = entities.from_stored(id_properties.get_field(door, TARGET), levels.name_of(levels.scene_of(door)))
    return ref if is_ref(ref) else None


def link_both_ways(door: bpy.types.Object, ref: Ref) -> None:
    """Point a door and the one that `ref` names at each other. Neither is one-way afterwards."""
    id_properties.require_editable(door)
    scene, back = levels.scene_of(door), field_access.ref_to(door)
    if ref == back:
        raise LevelError(f"{entities.describe(door)} can't lead to itself. Choose another door")
    level = known_levels(scene).require(ref["level"])
    missing = LevelError(f'{entities.describe(door)}: its target is no door of level "{level.name}". Choose another')
    if level.scene:
        link_index.forget_scenes()
        member = link_index.member(level.scene, ref["entity"])
        if member is None or not is_door(member.obj):
            raise missing
        _point(value_editing.holder_for(member), back, level.scene)
    else:
        file = _editable_file(level, levels.project_of(scene))
        other = next((entity for entity in file.level.entities if entity.id == ref["entity"]), None)
        if other is None or other.kind != DOOR:
            raise missing
        fields = (
            other.fields
            | {TARGET: _spelled_for(file, back, door)}
            | ({_ONE_WAY: False} if other.fields.get(_ONE_WAY) else {})
        )
        changed = [replace(other, fields=fields) if entity is other else entity for entity in file.level.entities]
        _write(plan_rewrite(file, lambda level: replace(level, entities=changed)), other.id)
    _point(door, ref, scene)


def create_other_side(door: bpy.types.Object, level_name: str) -> Ref:
    """Add a door to a level, link the two both ways, and return the link to the new one."""
    id_properties.require_editable(door)
    scene, back = levels.scene_of(door), field_access.ref_to(door)
    level, project = known_levels(scene).require(level_name), levels.project_of(scene)
    name = f"To {entities.name_of(door) if level.scene == scene else levels.name_of(scene)}"
    if level.scene:
        x, y, z = door.matrix_world.translation
        ground = (x, y, z - _standing_height(project)) if level.scene == scene else (0, 0, 0)
        taken = [obj.matrix_world.translation if obj.parent else obj.location for obj in entities.in_scene(level.scene)]
        spot = _free_spot(ground, list(map(vec3, taken)))
        other = placing.place(level.scene, level.scene.collection, DOOR, name, spot, standing=True)
        _point(other, back, level.scene)
        ref = field_access.ref_to(other)
    else:
        file = _editable_file(level, project)
        changed = plan_rewrite(
            file, partial(_with_door, name=name, back=_spelled_for(file, back, door), project=project)
        )
        old_ids = {entity.id for entity in file.level.entities}
        added = next((entity.id for entity in changed.new.level.entities if entity.id not in old_ids), "")
        _write(changed, added)
        ref = {"level": level.name, "entity": added}
    _point(door, ref, scene)
    return ref


def _point(door: value_editing.Holder, ref: Ref, scene: bpy.types.Scene) -> None:
    value_editing.put(door, Place(FIELDS, (TARGET,)), ref)
    if value_editing.get(door, one_way := Place(FIELDS, (_ONE_WAY,))) is True:
        value_editing.put(door, one_way, False)
    link_index.forget_scenes()
    unexported.note_edit(scene)


def _with_door(level: Level, name: str, back: Ref, project: Project) -> Level:
    space, project = level.space, project.in_space(level.space)
    x, y, z = _free_spot((0, 0, 0), [space.point_to_blender(entity.position) for entity in level.entities])
    position = round_lengths(space.point_to_game((x, y, z + _standing_height(project))), space.units_per_meter)
    door = Entity(new_id(), DOOR, name, vec3(position), fields=project.kind(DOOR).defaults | {TARGET: back})
    return replace(level, entities=insert_by_id(level.entities, [door]))


def _standing_height(project: Project) -> float:
    return project.kind(DOOR).standing_height(project.space) / project.space.units_per_meter


def _free_spot(start: Vec3, taken: list[Vec3]) -> Vec3:
    """Return the first place in a row along X that has no entity near it."""
    offsets = [Vector(point) - Vector(start) for point in taken]
    used = {round(offset.x / _SPACING) for offset in offsets if abs(offset.y) < _SPACING / 2}
    step = next(step for step in count() if step not in used)
    return (start[0] + step * _SPACING, start[1], start[2])


def _editable_file(level: KnownLevel, project: Project) -> LevelFile:
    """Changing the file under a .blend that is ahead of it would make the user choose between the two."""
    assert level.file
    if record := unexported.in_closed_blends(ProjectLevels([level]), project).get(level.name):
        raise LevelError(f'Level "{level.name}" has unexported changes in {record.blend}. Use Export All first')
    return level.file


def _spelled_for(file: LevelFile, ref: Ref, door: bpy.types.Object) -> Ref:
    return ref | {"entity": entities.name_of(door)} if file.format.links_by_name else ref


def _write(rewrite: Rewrite, door_id: str) -> None:
    new = rewrite.new
    if not any(entity.id == door_id and entity.fields.get(TARGET) for entity in new.level.entities):
        raise LevelError(
            f"A {new.format.label} file can't hold a door's target, so \"{new.level.name}\" was not changed"
        )
    redo, undo = partial(write_rewrites, [rewrite]), partial(write_rewrites, [Rewrite(rewrite.new, rewrite.old)])
    redo()
    file_steps.note(redo, undo)
