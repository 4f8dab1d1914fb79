"""Tells what changes from frame to frame, of which an export takes only the current one."""

import bpy

from .instance_sources import node_modifiers, nodes_in
from .left_out import operands

_SIMULATIONS = frozenset(("CLOTH", "SOFT_BODY", "FLUID", "DYNAMIC_PAINT"))
_RUN_BY_THE_FRAME = frozenset(("WAVE", "BUILD", "MESH_CACHE", "MESH_SEQUENCE_CACHE"))


def has_keys(data: bpy.types.ID | None) -> bool:
    """A driver counts only if it reads the frame: most tie one setting to another."""
    animation = getattr(data, "animation_data", None)
    if animation is None:
        return False
    has_strips = any(strip.action for track in animation.nla_tracks if not track.mute for strip in track.strips)
    is_driven = any("frame" in curve.driver.expression for curve in animation.drivers)
    return bool(animation.action or has_strips or is_driven)


def is_simulated(obj: bpy.types.Object) -> bool:
    if obj.rigid_body and obj.rigid_body.type == "ACTIVE":
        return True
    for modifier in obj.modifiers:
        emits = modifier.type == "PARTICLE_SYSTEM" and modifier.particle_system.settings.type == "EMITTER"
        if modifier.show_viewport and (emits or modifier.type in _SIMULATIONS):
            return True
    return bool(obj.modifiers) and _has_node(obj, "GeometryNodeSimulationOutput")


def animated(objects: set[bpy.types.Object]) -> set[bpy.types.Object]:
    """Return the objects that move or change, by themselves or with what they follow."""
    verdicts: dict[bpy.types.Object, bool] = {}

    def is_animated(obj: bpy.types.Object) -> bool:
        if obj not in verdicts:
            verdicts[obj] = False  # Objects may follow each other in a circle.
            verdicts[obj] = _changes_by_itself(obj) or any(map(is_animated, followed_by(obj)))
        return verdicts[obj]

    return set(filter(is_animated, objects))


def followed_by(obj: bpy.types.Object) -> list[bpy.types.Object]:
    """Return the objects that place or shape an object."""
    found = [obj.parent, *(getattr(constraint, "target", None) for constraint in obj.constraints)]
    found += [other for modifier in obj.modifiers if modifier.show_viewport for other in operands(modifier)]
    if isinstance(obj.data, bpy.types.Curve):
        found += [obj.data.bevel_object, obj.data.taper_object]
    return list(filter(None, found))


def _changes_by_itself(obj: bpy.types.Object) -> bool:
    owners = (obj, obj.data, getattr(obj.data, "shape_keys", None), *(it.node_group for it in node_modifiers(obj)))
    return (
        any(map(has_keys, owners))
        or is_simulated(obj)
        or any(modifier.type in _RUN_BY_THE_FRAME and modifier.show_viewport for modifier in obj.modifiers)
        or _has_node(obj, "GeometryNodeInputSceneTime")
    )


def _has_node(obj: bpy.types.Object, idname: str) -> bool:
    nodes = (node for modifier in node_modifiers(obj) for node in nodes_in(modifier.node_group))
    return any(node.bl_idname == idname and any(socket.is_linked for socket in node.outputs) for node in nodes)
