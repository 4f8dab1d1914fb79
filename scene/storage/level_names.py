"""Links name their level. This remembers what each level's id was called when a scene's links were last right."""

import bpy

from . import id_properties

_SEEN_NAMES = "ls_level_names"


def seen_by(scene: bpy.types.Scene) -> dict[str, str]:
    return dict(id_properties.get(scene, _SEEN_NAMES, {}))


def note_seen(scene: bpy.types.Scene, names: dict[str, str]) -> None:
    id_properties.put(scene, _SEEN_NAMES, names)
