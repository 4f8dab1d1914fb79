"""Selects what a problem is about, and brings it into view."""

import math

import bpy

from ...core.checks.findings import Finding
from ...core.vectors import vec3
from .. import entities, levels
from ..matrices import world_matrices
from ..members import Member, exported_members
from ..solid import solids
from ..viewport import selection


def members_by_id(scene: bpy.types.Scene) -> dict[str, Member]:
    """Return what stands for each entity. For a derived collider, that is its solid mesh."""
    members = exported_members(scene)
    own = {member.entity_id: member for member in members if entities.KIND in member.obj}
    return own | {id: member for member in members for id in solids.derived_ids([member])}


def point_out(context: bpy.types.Context, finding: Finding) -> bool:
    """Centre the view on a finding of the current level. Return False if its entity is hidden, or is gone."""
    scene, view_layer = context.scene, context.view_layer
    member = members_by_id(scene).get(finding.entity_id) if finding.entity_id else None
    point = finding.point and levels.space_of(scene).point_to_blender(finding.point)
    is_selected = False
    if member:
        obj = member.selectable
        point = point or vec3(world_matrices(scene, [member])[0, :3, 3])
        if context.mode == "OBJECT" and view_layer.objects.get(obj.name) == obj:
            selection.select_only(view_layer, [obj])
            is_selected = obj.select_get()
    view = getattr(context.space_data, "region_3d", None)
    if view and point and all(map(math.isfinite, point)):
        view.view_location = point
    return is_selected or not finding.entity_id
