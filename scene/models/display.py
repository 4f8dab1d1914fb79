"""Makes each entity show its model: its `model` field's, else its kind's."""

from collections.abc import Callable, Iterable
from functools import cache

import bpy

from .. import entities, levels, storage
from ..members import objects_behind
from . import library, marks

MODEL_FIELD = "model"

finders: list[Callable[[bpy.types.Object, bpy.types.Scene], str | None]] = []
"""For formats that name a model elsewhere. Each returns a path as a `file` field would hold it, or None."""


def path_of(obj: bpy.types.Object, scene: bpy.types.Scene) -> str:
    """Return the path of the model that an object should show, or "" for none."""
    if not entities.is_entity(obj):
        return ""
    kind = levels.project_of(scene).kind(entities.kind_name(obj))
    spec = kind.fields.get(MODEL_FIELD)
    own = storage.get_field(obj, MODEL_FIELD, spec.default) if spec and spec.is_path else None
    paths = (own, *(find(obj, scene) for find in finders), kind.model)
    return next((path for path in paths if path and isinstance(path, str) and path.isprintable()), "")


def can_show(obj: bpy.types.Object) -> bool:
    """An entity that has a mesh or a collection of its own keeps it."""
    shown = obj.instance_collection
    is_ours = obj.library is None and obj.override_library is None
    return obj.type == "EMPTY" and is_ours and (shown is None or marks.is_model(shown))


def show(objects: Iterable[bpy.types.Object], scene: bpy.types.Scene) -> None:
    """Give objects the models that they name, and take away those that they no longer do."""
    model_at = cache(lambda path: library.model_for(library.file_for(path, scene)))
    for obj in [obj for obj in objects if can_show(obj)]:
        path = path_of(obj, scene)
        model = model_at(path) if path else None
        if model and any(
            model.instance_offset
        ):  # Set Origin shifts the model for all that show it, but not in the game.
            model.instance_offset = (0, 0, 0)
        if obj.instance_collection != model:
            obj.instance_type = "COLLECTION" if model else "NONE"
            obj.instance_collection = model


def show_all() -> None:
    """Bring the models of every level, and of the prefabs that they use, up to date."""
    for scene in levels.all_levels():
        show(objects_behind(scene), scene)
    library.refresh_all()
