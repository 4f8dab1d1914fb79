"""Hides and locks objects for a reason, such as their kind or their storey, with Blender's own switches.

An object is let go when no reason holds it. One that the user has hidden or locked by hand is never taken over.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import bpy

from ..storage import id_properties
from . import selection

_HIDDEN_FOR, _LOCKED_FOR = "ls_hidden_for", "ls_locked_for"


def hide_for(
    scene: bpy.types.Scene, view_layer: bpy.types.ViewLayer, reason: str, objects: Iterable[bpy.types.Object]
) -> None:
    """Make these the objects that are hidden for a reason. Those that it hid before, and no longer does, show again."""

    def is_hidden(obj: bpy.types.Object) -> bool:
        return bool(obj.hide_get(view_layer=view_layer))

    view_layer.update()
    present = [obj for obj in view_layer.objects if obj]
    held, let_go = _hold(present, _HIDDEN_FOR, reason, set(objects), is_hidden)
    set_hidden(view_layer, held, True)
    set_hidden(view_layer, let_go, False)
    if held or let_go:
        scene.update_tag()


def lock_for(scene: bpy.types.Scene, reason: str, objects: Iterable[bpy.types.Object]) -> None:
    """As `hide_for`, for what can't be selected."""
    held, let_go = _hold(scene.objects, _LOCKED_FOR, reason, set(objects), lambda obj: obj.hide_select)
    for switched, is_locked in ((held, True), (let_go, False)):
        for obj in switched:
            obj.hide_select = is_locked


@contextmanager
def revealed(view_layer: bpy.types.ViewLayer) -> Iterator[None]:
    """Show for a moment all that is hidden for a reason, so that Blender lists it."""
    held = [obj for obj in view_layer.objects if obj and _HIDDEN_FOR in obj and obj.hide_get(view_layer=view_layer)]
    set_hidden(view_layer, held, False)
    try:
        yield
    finally:
        set_hidden(view_layer, held, True)


def forget_reasons(copy: bpy.types.Object) -> None:
    """For a copy, which starts out shown."""
    copy.pop(_HIDDEN_FOR, None)
    if copy.pop(_LOCKED_FOR, None):
        copy.hide_select = False


def set_hidden(view_layer: bpy.types.ViewLayer, objects: list[bpy.types.Object], hidden: bool) -> None:
    if len(objects) > 1 and view_layer == bpy.context.view_layer and bpy.ops.object.hide_view_set.poll():
        _hide_in_bulk(view_layer, set(objects), hidden)
    for obj in [obj for obj in objects if obj.hide_get(view_layer=view_layer) != hidden]:
        obj.hide_set(hidden, view_layer=view_layer)


def _hold(
    present: Iterable[bpy.types.Object],
    key: str,
    reason: str,
    wanted: set[bpy.types.Object],
    is_set: Callable[[bpy.types.Object], bool],
) -> tuple[list[bpy.types.Object], list[bpy.types.Object]]:
    """Note the reason on the objects. Return those whose switch is to be set, and those whose is to be cleared."""
    held, let_go = [], []
    for obj in [obj for obj in present if key in obj or obj in wanted]:
        reasons = id_properties.get(obj, key, [])
        if obj in wanted:
            if not is_set(obj):
                held.append(obj)
            if reason not in reasons and (reasons or not is_set(obj)):
                id_properties.put(obj, key, [*reasons, reason])
        elif reason in reasons:
            reasons.remove(reason)
            id_properties.put_or_drop(obj, key, reasons)
            if not reasons:
                let_go.append(obj)
    return held, let_go


def _hide_in_bulk(view_layer: bpy.types.ViewLayer, objects: set[bpy.types.Object], hidden: bool) -> None:
    """Each `hide_set` walks the whole view layer, whereas Blender's operators walk it once."""
    before = selection.Snapshot(view_layer)
    already = {obj for obj in view_layer.objects if obj.hide_get()}
    wanted = already | objects if hidden else already - objects
    bpy.ops.object.hide_view_clear(select=False)
    selection.select_only(view_layer, wanted)
    bpy.ops.object.hide_view_set()
    for obj in [obj for obj in wanted if not obj.hide_get()]:  # Those that can't be selected.
        obj.hide_set(True)
    before.restore(view_layer)
