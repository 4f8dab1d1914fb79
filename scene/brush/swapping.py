"""Replace Selected: another thing in an object's place."""

import bpy

from ...core.errors import LevelError
from ...core.model import prop_names
from ..editing import placing
from ..models import display
from ..objects.members import prefab_of
from ..storage import entities, id_properties, levels
from . import things
from .things import Pose, Thing

_PLACE = ("parent", "parent_type", "parent_bone", "matrix_parent_inverse", "rotation_mode", "matrix_basis")


def replace(scene: bpy.types.Scene, obj: bpy.types.Object, thing: Thing) -> bpy.types.Object:
    """Keep the place, the parent, the children and a name that was chosen.

    One entity for another also keeps the id, and so the links, with the tags, components and fields that were set.
    """
    project, old = levels.project_of(scene), things.thing_of(obj)
    if old is None:
        raise LevelError(f'"{obj.name}" is neither an entity nor a prefab\'s instance')
    name, label = entities.name_of(obj), old.label(project)
    has_own_name = not prop_names.is_numbered(name, label) and prop_names.following(name, old.model, "") == name
    kind = project.kind(thing.kind)
    if not thing.prefab and display.can_show(obj) and not prefab_of(obj) and kind.object_type == "empty":
        obj.instance_collection = None  # Or the new kind would take its size from the old model.
        id_properties.drop_field(obj, display.MODEL_FIELD)
        placing.make_entity(scene, obj, thing.kind)
        if thing.model:
            entities.store_values(obj, kind, scene, {display.MODEL_FIELD: thing.model})
        display.show([obj], scene)
    else:
        obj = _swap(scene, obj, thing)
    if has_own_name:
        entities.set_name(obj, name)
    else:
        obj.pop(entities.NAME, None)
        obj.name = entities.object_name(thing.label(project))
    return obj


def _swap(scene: bpy.types.Scene, old: bpy.types.Object, thing: Thing) -> bpy.types.Object:
    """Blender can't change an object's type."""
    first, *others = old.users_collection
    new = things.make(scene, first, thing, Pose((0, 0, 0)))
    for collection in others:
        collection.objects.link(new)
    for name in _PLACE:
        setattr(new, name, getattr(old, name))
    if entities.is_entity(old) and entities.is_entity(new):
        for key in (entities.ID, entities.TAGS, entities.COMPONENTS):
            id_properties.put_or_drop(new, key, id_properties.get(old, key))
    for child in old.children:
        inverse = child.matrix_parent_inverse.copy()
        child.parent, child.matrix_parent_inverse = new, inverse
    bpy.data.objects.remove(old)
    return new
