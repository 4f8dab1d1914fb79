"""Keeps the edits of a library override that Blender drops on loading.

An override can change the keys that its library's object has, but neither add nor remove one. So a first tag, a
component, or a field that was added or renamed would be lost. They are noted on a Scene when the file is saved.
"""

import bpy
from bpy.app.handlers import persistent

from ...core.level import Values, same_value
from .. import entities, storage

_EDITS = "ls_override_edits"
_PREFIXES = ("ls_", "lv_")


@persistent
def _before_save(*_: object) -> None:
    edits = {name: edit for name, obj in _overrides().items() if any((edit := _edits_of(obj)).values())}
    for scene in bpy.data.scenes:
        if scene.library is None:
            storage.put_or_drop(scene, _EDITS, edits)
            edits = {}


@persistent
def _after_load(*_: object) -> None:
    overrides = _overrides()
    for scene in bpy.data.scenes if overrides else ():
        for name, edit in storage.get(scene, _EDITS, {}).items() if scene.library is None else ():
            if name in overrides:
                _restore(overrides[name], edit)


def _overrides() -> dict[str, bpy.types.Object]:
    objects = bpy.data.objects if bpy.data.libraries else ()
    own = (obj for obj in objects if obj.override_library and obj.library is None)
    return {obj.name: obj for obj in own if entities.is_entity(obj) or entities.is_entity(_original(obj))}


def _original(obj: bpy.types.Object) -> bpy.types.Object:
    return obj.override_library.reference


def _stored(obj: bpy.types.Object) -> Values:
    return {key: storage.get(obj, key) for key, _ in obj.items() if key.startswith(_PREFIXES)}


def _edits_of(obj: bpy.types.Object) -> Values:
    own, original = _stored(obj), _stored(_original(obj))
    return {
        "added": {key: value for key, value in own.items() if key not in original},
        "changed": {key: value for key, value in own.items() if not same_value(value, original.get(key, value))},
        "removed": [key for key in original if key not in own],
    }


def _restore(obj: bpy.types.Object, edit: Values) -> None:
    # Blender keeps a changed key itself, unless the library has lost that key since.
    lost = {key: value for key, value in edit["changed"].items() if key not in _original(obj)}
    for key, value in (edit["added"] | lost).items():
        storage.put(obj, key, value)
    for key in edit["removed"]:
        obj.pop(key, None)


def register() -> None:
    bpy.app.handlers.save_pre.append(_before_save)
    bpy.app.handlers.load_post.insert(0, _after_load)  # Before anything reads the entities.


def unregister() -> None:
    bpy.app.handlers.save_pre.remove(_before_save)
    bpy.app.handlers.load_post.remove(_after_load)
