"""Tells the designer when Blender's Apply or Set Origin has moved entities.

Both are meant to leave things where they are. But an entity is no more than its transform, which they change, and
whose mesh may look just as it did.
"""

import bpy
from mathutils import Matrix

from ...core.cache import UNTIL_UNDO
from ...core.wording import first_few
from .. import feedback
from ..objects.members import expand
from ..runtime.lifecycle import Update
from ..storage import entities, levels
from ..storage.marks import is_model

_APPLY, _SET_ORIGIN = "OBJECT_OT_transform_apply", "OBJECT_OT_origin_set"
_MOST_NAMED = 3

_matrices_before: dict[bpy.types.Object, Matrix] = UNTIL_UNDO.keep({})


def note_matrices(scene: bpy.types.Scene) -> None:
    """`matrix_world` is still as it was before the operator."""
    _matrices_before.clear()
    if levels.is_level(scene) and _last_operator():
        for obj in bpy.context.view_layer.objects.selected:
            if obj and any(entities.is_entity(member.obj) for member in expand([obj])):
                _matrices_before[obj] = obj.matrix_world.copy()


def warn_of_moves(_update: Update) -> None:
    if not _matrices_before or not (operator := _last_operator()):
        return
    moved = [obj for obj, before in _matrices_before.items() if _was_moved(operator, obj, before)]
    _matrices_before.clear()
    if moved:
        names = sorted(f'"{entities.name_of(obj)}"' for obj in moved)
        feedback.alert(
            f"{operator.name} changed {first_few(names, _MOST_NAMED)}",
            "The game places an entity by its object's position, rotation and scale.\n"
            "To keep them, undo, and leave entities out of the selection",
        )


def _last_operator() -> bpy.types.Operator | None:
    history = bpy.context.window_manager.operators
    return history[-1] if history and history[-1].bl_idname in (_APPLY, _SET_ORIGIN) else None


def _was_moved(operator: bpy.types.Operator, obj: bpy.types.Object, before: Matrix) -> bool:
    """An operator stays the last one while values are typed in, so each is known by the trace that it leaves."""
    if operator.bl_idname == _SET_ORIGIN:
        shifted_model = is_model(obj.instance_collection) and any(obj.instance_collection.instance_offset)
        return shifted_model and before != obj.matrix_world
    chosen = [getattr(operator, channel) for channel in ("location", "rotation", "scale")]
    parts = zip(chosen, *(it.decompose() for it in (before, obj.matrix_world, obj.matrix_basis, Matrix())), strict=True)
    applied = [(_differ(old, new), _differ(local, none)) for is_chosen, old, new, local, none in parts if is_chosen]
    return any(is_changed for is_changed, _ in applied) and not any(is_left for _, is_left in applied)


def _differ(a: list[float], b: list[float]) -> bool:
    return any(abs(x - y) > 1e-4 for x, y in zip(a, b, strict=True))
