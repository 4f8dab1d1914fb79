"""Shows what a problem is about, and applies its quick fix."""

import math
from collections.abc import Iterable
from dataclasses import replace

import bpy
from mathutils import Matrix, Vector

from ...core.checks import Problem
from ...core.checks.findings import Add, Delete, DropValue, Finding, Fix, Move, SetValue
from ...core.model.level import refs_in
from ...core.model.places import ABSENT, COMPONENTS, FIELDS, SETTINGS, Place, with_value_at
from ...core.vectors import vec3
from ..editing import field_access, overriding, placing, value_editing
from ..feedback import viewport_of
from ..objects import selection
from ..objects.matrices import world_matrices, worlds_of
from ..objects.members import Member, exported_members
from ..objects.repositioning import remove_keeping_children
from ..solid import solids
from ..staging import view_layer_of
from ..storage import entities, levels


def _members_by_id(scene: bpy.types.Scene) -> dict[str, Member]:
    """Return what stands for each entity. For a derived collider, that is its solid mesh."""
    members = exported_members(scene)
    own = {member.entity_id: member for member in members if entities.KIND in member.obj}
    return own | {solids.collider_id(it): it for it in solids.solids_among(members, levels.project_of(scene))}


def point_out(context: bpy.types.Context, finding: Finding) -> bool:
    """Centre the view on a finding of the current level. Return False if its entity is hidden, or is gone."""
    scene, view_layer = context.scene, context.view_layer
    member = _members_by_id(scene).get(finding.entity_id) if finding.entity_id else None
    point = finding.point and levels.space_of(scene).point_to_blender(finding.point)
    is_selected = False
    if member:
        obj = member.selectable
        point = point or vec3(world_matrices(scene, [member])[0, :3, 3])
        if context.mode == "OBJECT" and view_layer.objects.get(obj.name) == obj:
            selection.select_only(view_layer, [obj])
            overriding.choose(member)
            is_selected = obj.select_get()
    viewport = viewport_of(context)
    if viewport and point and all(map(math.isfinite, point)):
        viewport.spaces.active.region_3d.view_location = point
    return is_selected or not finding.entity_id


def with_possible_fixes(scene: bpy.types.Scene, problems: list[Problem]) -> list[Problem]:
    """Take from problems the fixes that can't be applied in this scene."""
    if not any(problem.finding.fixes for problem in problems):
        return problems
    members, name = _members_by_id(scene), levels.name_of(scene)

    def is_possible(finding: Finding, fix: Fix) -> bool:
        if finding.level != name or not scene.is_editable:
            return False
        return finding.entity_id is None or _suits(members.get(finding.entity_id), finding.entity_id, fix)

    def reduced(finding: Finding) -> Finding:
        return replace(finding, fixes=tuple(fix for fix in finding.fixes if is_possible(finding, fix)))

    return [replace(problem, finding=reduced(problem.finding)) for problem in problems]


def _suits(member: Member | None, entity_id: str, fix: Fix) -> bool:
    # A solid mesh's collider has no object of its own to change.
    if member is None or member.entity_id != entity_id or not member.obj.is_editable:
        return False
    # A prefab member's values are those of every instance. Its place and its links differ from one to the next.
    is_shared = isinstance(fix, DropValue) or (isinstance(fix, SetValue) and not any(refs_in(fix.value)))
    return is_shared or not member.instancers


def apply_fixes(scene: bpy.types.Scene, fixes: Iterable[tuple[Finding, Fix]]) -> None:
    """Apply fixes that `with_possible_fixes` has just left."""
    members = _members_by_id(scene)
    planned = []
    for finding, fix in fixes:
        member = members[finding.entity_id] if finding.entity_id else None
        if not (member and _fix_override(scene, member, fix)):
            planned.append((member.obj if member else None, fix))
    _move(scene, {obj: fix for obj, fix in planned if obj and isinstance(fix, Move)})
    for obj, fix in planned:
        if isinstance(fix, SetValue | DropValue):
            _change(scene, obj or scene, fix)
        elif isinstance(fix, Add):
            added = placing.place(scene, scene.collection, fix.kind, "", selection.picked_point(scene), standing=True)
            view_layer_of(scene).update()
            selection.select_only(view_layer_of(scene), [added])
    remove_keeping_children(scene, {obj for obj, fix in planned if obj and isinstance(fix, Delete)})


def _fix_override(scene: bpy.types.Scene, member: Member, fix: Fix) -> bool:
    """If the value at fault is an override, mend it in the instance that has it. Return whether it was one."""
    if not isinstance(fix, SetValue | DropValue) or fix.field is None:
        return False
    field = _place_of(member, fix)
    for depth in range(len(member.instancers)):
        inner = Member(member.obj, member.instancers[depth:], member.copies[depth:])
        if field in overriding.overridden(inner):
            if fix.inside:
                _change(scene, inner, fix)
            elif isinstance(fix, SetValue):
                overriding.store(inner, field, entities.to_stored(fix.value, levels.name_of(scene)))
            else:
                overriding.reset(inner, field)
            return True
    return False


def _place_of(holder: value_editing.Holder, fix: SetValue | DropValue) -> Place:
    own = Place(SETTINGS if isinstance(holder, bpy.types.Scene) else FIELDS)
    owner = own if fix.component is None else Place(COMPONENTS, (fix.component,))
    return owner if fix.field is None else owner / fix.field


def _change(scene: bpy.types.Scene, holder: value_editing.Holder, fix: SetValue | DropValue) -> None:
    place, value = _place_of(holder, fix), fix.value if isinstance(fix, SetValue) else ABSENT
    if fix.inside:
        value_editing.store(holder, place, with_value_at(value_editing.require(holder, place), fix.inside, value))
    elif isinstance(holder, bpy.types.Object) and place.part == FIELDS and value is not ABSENT:
        # An edit would take the outline along with a size that is being fitted to it.
        stored = {place.name: entities.to_stored(value, levels.name_of(scene))}
        entities.store_values(holder, field_access.kind_of(holder), scene, stored)
        holder.update_tag()
    else:
        value_editing.store(holder, place, value)


def _move(scene: bpy.types.Scene, moves: dict[bpy.types.Object, Move]) -> None:
    """Only `location` changes, so that the rotation and scale keep their exact numbers."""
    for obj, matrix in worlds_of(scene, moves).items():
        world = Matrix(matrix)
        offset = Vector(levels.space_of(scene).point_to_blender(moves[obj].position)) - world.translation
        obj.location += (obj.matrix_basis @ world.inverted_safe()).to_3x3() @ offset
