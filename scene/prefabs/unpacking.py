"""Replaces an instance by copies of its members. They keep the ids that they were exported with, so no link changes."""

from collections.abc import Mapping, Sequence

import bpy
from mathutils import Matrix

from ...core.edits.relabelling import redirect
from ...core.errors import LevelError
from ..editing import shape_overriding, value_editing
from ..migration.preparing import prepare
from ..objects import member_values
from ..objects.decomposing import decompose
from ..objects.matrices import Array, world_matrices, worlds_of
from ..objects.members import Member, expand, prefab_of
from ..solid import solids
from ..storage import entities, id_properties, instance_overrides, unique_ids
from . import catalog

_Places = Mapping[bpy.types.Object, Array]


def unpack(scene: bpy.types.Scene, instances: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
    """Return the copies. Instances inside a prefab stay instances, and an instance that is an entity stays too."""
    for instance in instances:
        id_properties.require_editable(instance)
        instance_overrides.require_readable(instance)
        if instance.override_library:
            raise LevelError(f'"{instance.name}" is a library override. Make it local to unpack it')
    prepare(scene)
    unique_ids.ensure(scene)
    members = [Member(obj, (instance,)) for instance in instances for obj in instance.instance_collection.all_objects]
    matrices = world_matrices(scene, members)
    for row, cause in decompose(matrices).problems.items() if members else ():
        member = members[row]
        if member.obj.parent is None:
            raise LevelError(f'"{member.selectable.name}" can\'t be unpacked, because of "{member.obj.name}": {cause}')
    places = dict(zip(members, matrices, strict=True))
    doomed = {instance for instance in instances if not entities.is_entity(instance)}
    moved = worlds_of(scene, (obj for obj in scene.objects if obj.parent in doomed and obj.is_editable))
    above = worlds_of(scene, {*instances, *(obj.parent for obj in instances if obj.parent)})
    copies = {copy: matrix for instance in instances for copy, matrix in _copy_members(instance, places).items()}
    _hang(moved | {copy: matrix for copy, matrix in copies.items() if copy.parent not in copies}, above, doomed)
    for instance in set(instances) - doomed:
        instance.instance_type, instance.instance_collection = "NONE", None
        instance_overrides.write(instance, ())
    bpy.data.batch_remove(doomed)
    return list(copies)


def is_unpackable(obj: bpy.types.Object) -> bool:
    prefab = prefab_of(obj)
    return prefab is not None and catalog.holds_entities(prefab)


def _copy_members(instance: bpy.types.Object, places: Mapping[Member, Array]) -> dict[bpy.types.Object, Array]:
    prefix = f"{unique_ids.instance_id(instance)}/"
    exported = [member for member in expand([instance]) if member.instancers]
    ids = (member.entity_id for member in exported if entities.is_entity(member.obj))
    into_instance = redirect(entities.THIS_LEVEL, {id.removeprefix(prefix): id for id in ids})
    shown = {member.obj for member in exported}
    copies = {obj: obj.copy() for obj in list(instance.instance_collection.all_objects)}
    homes = instance.users_collection
    for obj, copy in copies.items():
        copy.parent = copies.get(obj.parent, instance)
        copy.matrix_parent_inverse = obj.matrix_parent_inverse
        copy.levelsmith_editor_only = instance.levelsmith_editor_only or obj not in shown
        _point_at_copies(copy, copies)
        if obj.type in ("CAMERA", "LIGHT") or (obj.data and entities.READINGS in obj):  # Their data holds their fields.
            copy.data = obj.data.copy()
        if entities.is_entity(obj) or prefab_of(obj) or entities.ID in obj:  # As a solid or a scatterer has.
            id_properties.put(copy, entities.ID, prefix + unique_ids.instance_id(obj))
        if entities.is_entity(obj) or solids.solidity(obj):
            entities.remember_name(copy, entities.name_of(obj))
        if entities.holds_values(obj):
            entities.change_refs(copy, into_instance)
        for home in homes:
            home.objects.link(copy)
    _hand_down_overrides(instance, copies)
    return {copy: places[Member(obj, (instance,))] for obj, copy in copies.items()}


def _hand_down_overrides(instance: bpy.types.Object, copies: Mapping[bpy.types.Object, bpy.types.Object]) -> None:
    """They become the copies' own values, or the overrides of those that are instances in turn."""
    for member in member_values.members_of(instance):
        outermost, *inner = (*member.instancers[1:], member.obj)
        *instancers, obj = (copies[outermost], *inner)
        for field, value in shape_overriding.to_hand_over(member).items():
            value_editing.store(value_editing.holder_for(Member(obj, tuple(instancers))), field, value)


def _point_at_copies(copy: bpy.types.Object, copies: Mapping[bpy.types.Object, bpy.types.Object]) -> None:
    for part in (*copy.modifiers, *copy.constraints):
        for spec in part.bl_rna.properties:
            if spec.type == "POINTER" and not spec.is_readonly and getattr(part, spec.identifier) in copies:
                setattr(part, spec.identifier, copies[getattr(part, spec.identifier)])


def _hang(places: _Places, above: _Places, doomed: set[bpy.types.Object]) -> None:
    """Put objects at places in the world, each under its nearest ancestor that stays."""
    for obj, matrix in places.items():
        while obj.parent in doomed:
            obj.parent = obj.parent.parent
        obj.matrix_parent_inverse = Matrix(above[obj.parent]).inverted_safe() if obj.parent else Matrix()
        obj.matrix_basis = Matrix(matrix)
