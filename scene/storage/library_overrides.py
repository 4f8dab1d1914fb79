"""Keeps the edits of a library override that Blender drops on loading the file or reloading the library.

An override can change the keys that its library's object has, but neither add nor remove one. So a first tag, a
component, or a field that was added or renamed would be lost. They are noted on a Scene when the file is saved.
"""

import bpy

from ...core.cache import UNTIL_UNDO
from ...core.values import RawMap, same_value
from . import entities, id_properties

_EDITS = "ls_override_edits"
_PREFIXES = ("ls_", "lv_")

_before_reload: dict[str, RawMap] = UNTIL_UNDO.keep({})


def store_edits(_path: str) -> None:
    edits = _all_edits()
    for scene in bpy.data.scenes:
        if scene.library is None:
            id_properties.put_or_drop(scene, _EDITS, edits)
            edits = {}


def restore_stored_edits() -> None:
    for scene in bpy.data.scenes:
        if scene.library is None:
            _restore_all(id_properties.get(scene, _EDITS, {}))


def _all_edits() -> dict[str, RawMap]:
    return {name: edit for name, obj in _overrides().items() if any((edit := _edits_of(obj)).values())}


def _restore_all(edits: dict[str, RawMap]) -> None:
    for name, obj in _overrides().items() if edits else ():
        if name in edits:
            _restore(obj, edits[name])


def _overrides() -> dict[str, bpy.types.Object]:
    objects = bpy.data.objects if bpy.data.libraries else ()
    own = (obj for obj in objects if obj.override_library and obj.override_library.reference and not obj.library)
    return {obj.name: obj for obj in own if entities.holds_values(obj) or entities.holds_values(_original(obj))}


def _original(obj: bpy.types.Object) -> bpy.types.Object:
    original = obj.override_library.reference if obj.override_library else None
    assert isinstance(original, bpy.types.Object)
    return original


def _stored(obj: bpy.types.Object) -> RawMap:
    return {key: id_properties.get(obj, key) for key, _ in obj.items() if key.startswith(_PREFIXES)}


def _edits_of(obj: bpy.types.Object) -> RawMap:
    own, original = _stored(obj), _stored(_original(obj))
    return {
        "added": {key: value for key, value in own.items() if key not in original},
        "changed": {key: value for key, value in own.items() if not same_value(value, original.get(key, value))},
        "removed": [key for key in original if key not in own],
    }


def _restore(obj: bpy.types.Object, edit: RawMap) -> None:
    # Blender keeps a changed key itself, unless the library has lost that key since.
    lost = {key: value for key, value in edit["changed"].items() if key not in _original(obj)}
    for key, value in (edit["added"] | lost).items():
        id_properties.put(obj, key, value)
    for key in edit["removed"]:
        obj.pop(key, None)


def note_edits() -> None:
    _before_reload.clear()
    _before_reload.update(_all_edits())


def restore_noted_edits(_event: object) -> None:
    """Blender 4 tells only of a reload's start, so the next update calls this too."""
    _restore_all(_before_reload)
    _before_reload.clear()
