"""The kinds that a level hides or locks in the viewport. Neither changes what is exported."""

import bpy

from ..objects import hiding
from ..objects.members import expand
from ..staging import view_layer_of
from ..storage import entities, id_properties

HIDDEN, LOCKED = "ls_hidden_kinds", "ls_locked_kinds"
_REASON = "kind"


def kinds_that_are(scene: bpy.types.Scene, switch: str) -> set[str]:
    return set(id_properties.get(scene, switch, []))


def set_switch(scene: bpy.types.Scene, switch: str, kind: str, is_on: bool) -> None:
    kinds = kinds_that_are(scene, switch)
    id_properties.put_or_drop(scene, switch, sorted(kinds | {kind} if is_on else kinds - {kind}))
    _apply(scene)
    scene.update_tag()


def cover_new_entities(scene: bpy.types.Scene) -> None:
    if HIDDEN in scene or LOCKED in scene:
        _apply(scene)


def _apply(scene: bpy.types.Scene) -> None:
    """A prefab's instance follows only if all of its members do."""
    kinds_in: dict[bpy.types.Object, set[str]] = {}
    for member in expand(scene.objects):
        if entities.is_entity(member.obj):
            kinds_in.setdefault(member.selectable, set()).add(entities.kind_name(member.obj))
    hidden, locked = kinds_that_are(scene, HIDDEN), kinds_that_are(scene, LOCKED)
    hiding.hide_for(scene, view_layer_of(scene), _REASON, (obj for obj, own in kinds_in.items() if own <= hidden))
    hiding.lock_for(scene, _REASON, (obj for obj, own in kinds_in.items() if own <= locked))
