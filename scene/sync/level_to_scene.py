"""Writes a Level into a Scene, in place. Only what differs is touched, and the level's art is left alone."""

from dataclasses import replace

import bpy
import numpy as np
from mathutils import Matrix

from ...core import progress
from ...core.bulk import without_garbage_collection
from ...core.errors import LevelError
from ...core.geometry import rotations
from ...core.geometry.space import Space
from ...core.model.kinds import Kind
from ...core.model.level import Entity, Level, same_entity
from ...core.model.records import left_out
from ...core.project.settings import Project
from ...core.values import Values
from ...exporters.format import Source
from ..editing import placing, primitives
from ..migration import sharing
from ..models.looks import Looks
from ..objects.decomposing import matrix_of
from ..objects.matrices import Array, worlds_of
from ..objects.members import Member, exported_members
from ..objects.repositioning import inverse, move_to
from ..prefabs import catalog
from ..reading.scene_to_level import read_level
from ..solid import solids
from ..storage import data_fields, defaults, entities, id_properties, levels, unique_ids
from ..tiles.file_form import write_layers
from . import set_aside

_Objects = dict[str, bpy.types.Object]
"""By entity id."""
_SLACK = 2e-5
"""In the game's units: a distance that is lost when positions are rounded for the file."""


@without_garbage_collection()
def write_level(scene: bpy.types.Scene, level: Level, project: Project, source: Source | None = None) -> None:
    """Make a scene hold a level. Members of prefab instances are the prefab's to define, and are skipped."""
    levels.mark(scene, project)
    unique_ids.ensure(scene)
    scene.levelsmith.level_id, scene.levelsmith.level_name = level.id, level.name
    if level.space != levels.space_of(scene):
        levels.set_space(scene, level.space, project)
    sharing.separate_layers(scene, level)
    id_properties.replace_fields(scene, entities.to_stored(level.settings, level.name), {})
    write_layers(scene, level, project)
    id_properties.put_or_drop(scene, levels.EXTRAS, level.extras)
    project = project.in_space(level.space)
    defaults.note_omitted_settings(scene, level.settings, project)
    looks = Looks(scene, source)
    set_aside.bring_back(scene, level, project, looks)
    _write_entities(scene, level, project, looks)


def _write_entities(scene: bpy.types.Scene, level: Level, project: Project, looks: Looks) -> None:
    members = exported_members(scene)
    present = {member.entity_id: member for member in members if entities.is_entity(member.obj)}
    ours = {id: member.obj for id, member in present.items() if _is_ours(member)}
    skipped = solids.derived_ids(members, project) | (present.keys() - ours.keys())
    skipped |= {id for id, solid in solids.ids_from_kinds(level.entities, project).items() if solid.id not in present}
    wanted = {entity.id: entity for entity in level.entities if entity.id not in skipped}
    staying = {id for id, obj in ours.items() if id in wanted and set_aside.suits(obj, wanted[id], project, looks)}
    shown = _shown(scene, level, project) if staying else {}
    changed = {id for id in staying if id not in shown or not same_entity(shown[id], wanted[id])}

    copies = sharing.separate(scene, [ours[id] for id in changed], level)
    kept = {id: copies.get(obj, obj) for id, obj in ours.items() if id in staying}
    places = worlds_of(scene, kept.values())
    set_aside.take_out(scene, [copies.get(obj, obj) for id, obj in ours.items() if id not in staying], level)
    if kept.keys() != wanted.keys():
        _free_ids(scene, wanted.keys() - kept.keys())
    new = _new_objects(scene, [entity for id, entity in wanted.items() if id not in kept], project, looks)
    objects = kept | new
    for entity in progress.counted(wanted.values(), "Setting fields"):
        obj, kind = objects[entity.id], project.kind(entity.kind)
        if entity.id in new and not (kind.aimed or obj.type == "CURVE"):
            _write_first_data(obj, entities.entity_to_stored(entity, level.name), kind)
        elif entity.id in new or (entity.id in changed and not _has_same_data(shown.get(entity.id), entity)):
            entities.set_name(obj, entity.name)
            _write_data(obj, entities.entity_to_stored(entity, level.name), kind, scene)
        else:
            continue
        if entity.id in kept or entity.components:
            defaults.note_omitted_in_components(obj, entity.components, project)

    for id, obj in progress.counted(new.items(), "Placing objects"):
        _place(obj, wanted[id], project.kind(wanted[id].kind), project.space)
    moved = {kept[id]: _place_of(wanted[id], shown.get(id), places[kept[id]], project) for id in changed}
    moved = {obj: place for obj, place in moved.items() if place is not places[obj]}
    places |= moved
    rehung = _write_parents(wanted, objects, present, places)
    places |= {obj: np.array(obj.matrix_basis) for obj in new.values() if kept and obj in rehung}
    slack = _SLACK / project.space.units_per_meter
    move_to(scene, places, places.keys() - moved.keys() - rehung, slack)
    if (moved or rehung) and (followers := {id: obj for id, obj in kept.items() if obj.parent or obj.constraints}):
        # One that was put back where it stood may now round the other way.
        shown = _shown(scene, level, project)
        off = {
            obj: wanted[id]
            for id, obj in followers.items()
            if id in shown and shown[id].position != wanted[id].position
        }
        places |= {obj: _place_of(it, shown[it.id], places[obj], project) for obj, it in off.items()}
        move_to(scene, places if off else {}, places, slack)
    for entity in wanted.values():
        if (kind := project.kind(entity.kind)).aimed:  # Only now is it known which camera is the scene's.
            _remember_readings(objects[entity.id], entity, kind, scene)


def _is_ours(member: Member) -> bool:
    return not member.instancers and member.obj.is_editable


def _shown(scene: bpy.types.Scene, level: Level, project: Project) -> dict[str, Entity]:
    """Return the entities as an export would write them now. If none could, all count as changed."""
    try:
        return {entity.id: entity for entity in read_level(scene, project, level).entities}
    except LevelError:
        return {}


def _free_ids(scene: bpy.types.Scene, ids: set[str]) -> None:
    """An editor-only object may have the id of an entity that the file has again, and would keep it as the older."""
    if holders := [obj for obj in scene.objects if entities.id_of(obj) in ids]:
        # Other levels, and the instances of a prefab, know it by that id.
        in_use = {obj for other in sharing.other_scenes(scene) for obj in sharing.objects_of(other)}
        in_use.update(obj for prefab in catalog.all_prefabs() for obj in prefab.all_objects)
        unique_ids.renew(obj for obj in holders if obj not in in_use)


def _new_objects(scene: bpy.types.Scene, wanted: list[Entity], project: Project, looks: Looks) -> _Objects:
    objects = {}
    # Blender makes objects many times faster in the order of their names.
    for entity in progress.counted(sorted(wanted, key=lambda entity: entity.name), "Making objects"):
        kind = project.kind(entity.kind)
        shape = primitives.new_object(entity, kind, looks)
        if shape and not data_fields.suits(shape, kind, entity.fields):
            bpy.data.objects.remove(shape)
            shape = None
        obj = objects[entity.id] = shape or placing.new_object(kind, entity.name, entity.fields)
        entities.remember_name(obj, entity.name)
        scene.collection.objects.link(obj)
    return objects


def _has_same_data(shown: Entity | None, entity: Entity) -> bool:
    placed = shown and replace(shown, position=entity.position, rotation=entity.rotation, scale=entity.scale)
    return placed is not None and same_entity(replace(placed, parent=entity.parent), entity)


def _write_data(obj: bpy.types.Object, entity: Entity, kind: Kind, scene: bpy.types.Scene) -> None:
    values = kind.defaults | entity.fields
    if entities.is_entity(obj):
        for name in id_properties.fields(obj).keys() - values.keys():
            id_properties.drop_field(obj, name)
        obj.update_tag()
        if data_fields.has_any(obj, kind) and obj.data.users > 1 and _changes_readings(obj, values, kind, scene):
            obj.data = obj.data.copy()  # Or the other cameras, lights or curves that have it would change too.
    entities.stamp(obj, kind, entity.id)
    entities.store_values(obj, kind, scene, values)
    for key, value in _optional_data(entity, kind).items():
        id_properties.put_or_drop(obj, key, value)


def _write_first_data(obj: bpy.types.Object, entity: Entity, kind: Kind) -> None:
    """As `_write_data`, for a new object, which has nothing to take away or to keep."""
    optional = {key: value for key, value in _optional_data(entity, kind).items() if value}
    id_properties.put_first(
        obj, entities.stamp_of(kind, entity.id) | optional, kind.defaults | entity.fields, kind.fields
    )


def _optional_data(entity: Entity, kind: Kind) -> Values:
    return {
        entities.OMITTED: left_out(entity.fields, kind.fields),
        entities.TAGS: entity.tags,
        entities.COMPONENTS: entity.components,
        entities.EXTRAS: entity.extras,
    }


def _changes_readings(obj: bpy.types.Object, values: Values, kind: Kind, scene: bpy.types.Scene) -> bool:
    now = entities.values_of(obj, kind, scene)
    names = data_fields.bindings(obj, kind).keys() - {"active"}
    return not obj.override_library and any(now[name] != values[name] for name in names)


def _remember_readings(obj: bpy.types.Object, entity: Entity, kind: Kind, scene: bpy.types.Scene) -> None:
    """From now on, what the camera or light reads stands for the level's values."""
    for name in data_fields.bindings(obj, kind):
        id_properties.put_field(obj, name, entity.fields.get(name, kind.defaults[name]), kind.fields[name])
    entities.remember_readings(obj, kind, scene)


def _place(obj: bpy.types.Object, entity: Entity, kind: Kind, space: Space) -> None:
    rotation = rotations.unit(space.rotation_to_blender(entity.rotation, kind.aimed))
    obj.location, obj.scale = space.point_to_blender(entity.position), space.local_axes(kind.aimed).swap(entity.scale)
    obj.rotation_euler = rotations.to_euler(rotation, obj.rotation_mode)


def _place_of(entity: Entity, shown: Entity | None, now: Array, project: Project) -> Array:
    """Return where an entity belongs. What the level has as the scene does keeps the digits that the file lacks."""
    if shown is None or (shown.rotation, shown.scale) != (entity.rotation, entity.scale):
        place = np.array(matrix_of(entity, project), dtype=np.float64)
    elif shown.position != entity.position:
        place = now.copy()
    else:
        return now
    is_there = shown and shown.position == entity.position
    place[:3, 3] = now[:3, 3] if is_there else project.space.point_to_blender(entity.position)
    return place


def _write_parents(
    wanted: dict[str, Entity], objects: _Objects, present: dict[str, Member], places: dict[bpy.types.Object, Array]
) -> set[bpy.types.Object]:
    """Return the objects that get another parent. Each has an inverse that cancels the place where that belongs."""
    parents = _parents_without_loops(wanted)
    ids = {member.obj: id for id, member in present.items() if not member.instancers}
    ids |= {obj: id for id, obj in objects.items()}
    rehung = {}
    for id, obj in objects.items():
        above = obj.parent
        while above and above not in ids:  # Art in between doesn't count.
            above = above.parent
        # A parent that is linked from a library isn't among the objects, but can stay.
        is_right = (ids[above] if above else None) == (
            wanted[id].parent if above and ids[above] not in objects else parents.get(id)
        )
        if not is_right:
            rehung[obj] = objects[parents[id]] if id in parents else None
        is_parented = id in parents or (is_right and above)
        id_properties.put_or_drop(obj, entities.LOOSE_PARENT, None if is_parented else wanted[id].parent)
    for obj in rehung:  # Blender refuses a loop, even on the way to a hierarchy that has none.
        obj.parent = None
    for obj, parent in rehung.items():
        if parent:
            obj.parent, obj.parent_type = parent, "OBJECT"
            is_new = parent not in places
            obj.matrix_parent_inverse = (
                parent.matrix_basis.inverted_safe() if is_new else Matrix(inverse(places[parent]))
            )
    return set(rehung)


def _parents_without_loops(wanted: dict[str, Entity]) -> dict[str, str]:
    parents: dict[str, str] = {}
    above: dict[str, str] = {}  # Any ancestor. Each climb halves the way for the next.
    for entity in wanted.values():
        if entity.parent in wanted:
            top = entity.parent
            while top in above:
                above[top] = above.get(above[top], above[top])
                top = above[top]
            if top != entity.id:
                parents[entity.id] = above[entity.id] = entity.parent
    return parents
