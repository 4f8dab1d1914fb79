"""Keeps the objects that a level's file no longer has, if no file could bring them back, until their entities return.

They wait in a collection that is in no scene, so nothing that walks a level sees them.
"""

from collections.abc import Collection

import bpy
import numpy as np
from mathutils import Matrix

from ...core.edits.relabelling import paired
from ...core.geometry.numbers import round_lengths
from ...core.model.level import Entity, Level
from ...core.project.settings import Project
from ...core.values import Values
from ...core.vectors import vec3
from ...core.wording import first_few
from .. import feedback
from ..editing import primitives
from ..migration import sharing
from ..models.looks import Looks
from ..objects.matrices import worlds_of
from ..objects.members import expand, exported_members, prefab_of
from ..objects.repositioning import is_animated, move_to, remove_keeping_children, unparent
from ..storage import curve_data, data_fields, entities, id_properties, levels, own_file

_HOMES = "ls_homes"
"""On an object: by level id, the names of the collections that it was in."""
_FORMER_PARENT = "ls_former_parent"
"""On an object that is no entity: the id of its parent, which is set aside, and how it hung from that."""
_MOST_NAMED = 5


def suits(obj: bpy.types.Object, entity: Entity, project: Project, looks: Looks) -> bool:
    kind = project.kind(entity.kind)
    return data_fields.suits(obj, kind, entity.fields) and primitives.suits(obj, entity, kind, looks)


def take_out(scene: bpy.types.Scene, objects: Collection[bpy.types.Object], level: Level) -> None:
    """Take objects out of a level because its file lacks them. Other scenes keep them, unless their files agree."""
    if not objects:
        return
    leaving, others = set(objects), sharing.sharers(scene, objects, level)
    # An override can't be taken out of its collection, but its library can bring it back.
    local = {obj for obj in leaving if not obj.override_library}
    staying = {obj for obj in local for it in others if obj in it.objects and not it.wants_the_same(obj, True)}
    children = [obj for obj in scene.objects if obj.parent in local and obj not in leaving]
    used = _used_by_others(leaving) | {obj.parent for obj in children if not entities.is_entity(obj)}
    precious = {obj for obj in local - staying if obj in used or _HOMES in obj or _is_irreplaceable(obj)}
    shared = {obj for other in others for obj in other.objects} if staying else set()
    orphans = (obj for obj in children if obj.parent in precious or (obj.parent in staying and obj not in shared))
    _take_down(scene, [obj for obj in orphans if obj.is_editable])
    remove_keeping_children(scene, leaving - staying - precious)
    _keep(scene, staying, is_everywhere=False)
    holders = {it: precious.intersection(it.objects) for it in (scene, *(other.scene for other in others))}
    for holder, own in holders.items():
        _keep(holder, own, is_everywhere=True)
    if precious and (collection := levels.aside_of(scene)):
        names = sorted(f'"{entities.name_of(obj)}"' for obj in precious)
        feedback.alert(
            "Set aside",
            f'The file of level "{level.name}" no longer has {first_few(names, _MOST_NAMED)}.\n'
            f'What only this .blend has is kept in the collection "{collection.name}",\n'
            "in the Outliner's Blender File view. It comes back if the file has it again",
        )


def bring_back(scene: bpy.types.Scene, level: Level, project: Project, looks: Looks) -> None:
    """Put back the objects whose entities a level has again."""
    collection = levels.aside_of(scene)
    waiting = [obj for obj in collection.objects if obj.is_editable] if collection else []
    if not waiting:
        return
    in_scene = set(scene.objects)
    present = {member.entity_id: member for member in exported_members(scene) if entities.is_entity(member.obj)}
    wanted = level.by_id()
    ids = {obj: entities.id_of(obj) for obj in waiting if entities.is_entity(obj) and obj not in in_scene}
    if own_file.uses_file_ids(scene, project):
        ids = _ids_by_likeness(scene, ids, [it for it in level.entities if it.id not in present], project)
    for obj in waiting:
        if obj in in_scene:  # Someone has put it back by hand.
            _release(scene, obj)
        elif not entities.is_entity(obj):
            if any(it.entity_id in wanted and it.entity_id not in present for it in expand([obj]) if it.instancers):
                _put_back(scene, obj, entities.id_of(obj))
        elif (entity := wanted.get(ids.get(obj, ""))) and suits(obj, entity, project, looks):
            stand_in = present.get(entity.id)
            if stand_in and (stand_in.instancers or not _is_stand_in(stand_in.obj, scene, level)):
                continue
            remove_keeping_children(scene, [stand_in.obj] if stand_in else [])
            _put_back(scene, obj, entity.id)
            del wanted[entity.id]


def _is_irreplaceable(obj: bpy.types.Object) -> bool:
    """Tell whether an object has anything that a level file doesn't describe."""
    is_modelled = obj.data and obj.type not in ("CAMERA", "LIGHT") and not primitives.is_primitive(obj)
    if is_modelled and curve_data.is_bare(obj.data) and not obj.modifiers:
        is_modelled = entities.READINGS not in obj
    keys = (key for key, _ in obj.items() if not key.startswith(("ls_", id_properties.FIELD_PREFIX)))
    is_rigged = obj.constraints or is_animated(obj) or is_animated(obj.data)
    return bool(is_modelled or is_rigged or prefab_of(obj) or any(key not in obj.bl_rna.properties for key in keys))


def _is_stand_in(obj: bpy.types.Object, scene: bpy.types.Scene, level: Level) -> bool:
    """An entity that was a camera for a while got an object of that type."""
    is_plain = obj.is_editable and not obj.override_library and not _is_irreplaceable(obj)
    return is_plain and not sharing.sharers(scene, [obj], level)


def _used_by_others(objects: set[bpy.types.Object]) -> set[bpy.types.Object]:
    """Return those that a constraint, modifier or driver of another object points at."""
    users = bpy.data.user_map(subset=objects, value_types={"OBJECT"})
    return {obj for obj in objects if any(user != obj and user.parent != obj for user in users[obj])}


def _ids_by_likeness(
    scene: bpy.types.Scene, objects: Collection[bpy.types.Object], arriving: list[Entity], project: Project
) -> dict[bpy.types.Object, str]:
    space, known = project.space, []
    for obj, world in worlds_of(scene, objects).items():
        position = round_lengths(space.point_to_game(vec3(world[:3, 3].tolist())), space.units_per_meter)
        known.append(Entity(obj.name, entities.kind_name(obj), entities.name_of(obj), vec3(position)))
    pairs = paired(known, arriving)
    return {obj: pairs[obj.name] for obj in objects if obj.name in pairs}


def _take_down(scene: bpy.types.Scene, children: list[bpy.types.Object]) -> None:
    """An entity's parent is in the file. Any other object has to remember its own."""
    for obj in children:
        if obj.parent and not entities.is_entity(obj):
            hanging: Values = {
                "id": entities.id_of(obj.parent),
                "type": obj.parent_type,
                "bone": obj.parent_bone,
                "inverse": [number for row in obj.matrix_parent_inverse for number in row],
            }
            id_properties.put(obj, _FORMER_PARENT, hanging)
    unparent(scene, children)


def _hang_again(scene: bpy.types.Scene, parent: bpy.types.Object, former_id: str) -> None:
    """The parent is still where it was taken out, so its children get their local transforms back."""
    notes = {obj: id_properties.get(obj, _FORMER_PARENT) for obj in scene.objects if _FORMER_PARENT in obj}
    children = [obj for obj, hanging in notes.items() if hanging["id"] == former_id and obj.is_editable]
    places = worlds_of(scene, [obj for obj in children if not obj.parent and parent not in obj.children_recursive])
    for obj in children:
        del obj[_FORMER_PARENT]
    for obj in places:
        obj.parent = parent
        obj.parent_type, obj.parent_bone = notes[obj]["type"], notes[obj]["bone"]
        obj.matrix_parent_inverse = Matrix(np.reshape(notes[obj]["inverse"], (4, 4)))
    move_to(scene, places)


def _keep(scene: bpy.types.Scene, objects: set[bpy.types.Object], is_everywhere: bool) -> None:
    if not objects:
        return
    collection, level_id = levels.aside_of(scene), scene.levelsmith.level_id
    if collection is None:
        collection = bpy.data.collections.new(entities.object_name(f"Set Aside from {levels.name_of(scene)}"))
        collection.use_fake_user = True
        id_properties.put(collection, levels.ASIDE_FROM, level_id)
    for obj in objects.difference(collection.objects):
        collection.objects.link(obj)
    for obj, homes in sharing.unlink(scene, objects, is_everywhere).items():
        names = [home.name for home in homes if home != scene.collection]
        id_properties.put(obj, _HOMES, id_properties.get(obj, _HOMES, {}) | {level_id: names})
    if scene.camera in objects:
        scene.camera = None


def _put_back(scene: bpy.types.Scene, obj: bpy.types.Object, entity_id: str) -> None:
    names = id_properties.get(obj, _HOMES, {}).get(scene.levelsmith.level_id, ())
    # A collection that has become editor-only, or that another level has too, would change what is exported.
    unfit = {it for other in sharing.other_scenes(scene) for it in other.collection.children_recursive}
    children = scene.collection.children_recursive
    unfit |= {it for top in children if top.levelsmith_editor_only for it in (top, *top.children_recursive)}
    homes = [it for it in children if it.name in names and it not in unfit and it.is_editable]
    # Another level has it under its old id.
    own = obj.copy() if entities.id_of(obj) != entity_id and obj.users_scene else obj
    former_id = entities.id_of(obj)
    id_properties.put(own, entities.ID, entity_id)
    for home in homes or [scene.collection]:
        home.objects.link(own)
    _hang_again(scene, own, former_id)
    _release(scene, obj)


def _release(scene: bpy.types.Scene, obj: bpy.types.Object) -> None:
    collection, homes = levels.aside_of(scene), id_properties.get(obj, _HOMES, {})
    assert collection
    id_properties.put_or_drop(obj, _HOMES, {key: it for key, it in homes.items() if key != scene.levelsmith.level_id})
    collection.objects.unlink(obj)
    if not collection.objects:
        bpy.data.collections.remove(collection)
