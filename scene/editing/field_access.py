"""Gets and sets an entity's fields as the level file spells them, checking what is set."""

import copy
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import bpy
import numpy as np

from ...core.edits import reshaping
from ...core.errors import LevelError, suggest
from ...core.files.disk import relative_path
from ...core.geometry.shapes import BOX, POLYGON
from ...core.model.fields import Field, defaults_of
from ...core.model.kinds import Kind
from ...core.model.level import Ref
from ...core.model.records import Found, all_fields, map_members
from ...core.model.shape_fields import SHAPE
from ...core.project.settings import Project
from ...core.values import Value, Values, as_text, same_value
from .. import projects
from ..models import model_updates
from ..storage import entities, id_properties, levels, unique_ids


def kind_of(obj: bpy.types.Object) -> Kind:
    return levels.project_of(levels.scene_of(obj)).kind(entities.kind_name(obj))


def get_field(obj: bpy.types.Object, name: str) -> Value:
    entities.require_entity(obj)
    scene = levels.scene_of(obj)
    kind = kind_of(obj)
    values = defaults_of(kind.shape_fields) | entities.values_of(obj, kind, scene)
    if name not in values:
        raise LevelError(f'{entities.describe(obj)} has no field "{name}". {suggest(name, values)}')
    return copy.deepcopy(entities.from_stored(values[name], levels.name_of(scene)))


def set_field(obj: bpy.types.Object, name: str, value: object) -> None:
    """Set a field, or raise if the value isn't of its type. A value out of range is for the checks to report."""
    entities.require_entity(obj)
    id_properties.require_editable(obj)
    scene, spec = levels.scene_of(obj), kind_of(obj).possible_fields.get(name)
    if spec is None:
        get_field(obj, name)  # A stored value that the kind doesn't describe may be changed, but not added.
    try:
        checked = checked_value(value, spec, levels.project_of(scene))
    except LevelError as error:
        raise LevelError(f"{entities.describe(obj)}: {name}: {error}") from None
    store_field(obj, name, entities.to_stored(checked, levels.name_of(scene)))


def store_field(obj: bpy.types.Object, name: str, stored: Value) -> None:
    """A shape and its size follow each other, and a box stores no shape."""
    scene, kind = levels.scene_of(obj), kind_of(obj)
    changed: Values = {name: stored}
    if kind.shape_fields:
        changed |= reshaping.following(kind, entities.values_of(obj, kind, scene), changed, levels.space_of(scene))
    entities.store_values(obj, kind, scene, changed)
    if name == SHAPE and stored != POLYGON:
        for unused in kind.shape_fields.keys() - ({SHAPE} if stored != BOX else set()):
            id_properties.drop_field(obj, unused)
    obj.update_tag()
    model_updates.follow(obj)


def checked_value(value: object, spec: Field | None, project: Project, old: Value = None) -> Value:
    """Turn what a script or a widget gives into a level file's value for a field.

    What was wrong in the `old` value already may stay, or it would keep a list's or a record's other parts from
    being edited.
    """
    plain = _plain(value)
    if spec is None:
        return plain
    held = list(all_fields({spec.name: spec}, {spec.name: old}))

    def checked(own: Field, given: Value) -> Value:
        if problem := own.type_problem(given) or _unknown_choice(own, given, held):
            raise LevelError(problem)
        if own.is_path:
            return own.map_items(given, lambda path: project_path(as_text(path), project))
        return map_members(own, given, checked_member) if own.record else given

    def checked_member(member: Field, given: Value) -> Value:
        if any(found.spec is member and same_value(found.value, given) for found in held):
            return given
        try:
            return checked(member, given)
        except LevelError as error:
            raise LevelError(f"{member.name}: {error}") from None

    return spec.completed(checked(spec, plain))


def _unknown_choice(spec: Field, value: Value, held: Iterable[Found]) -> str | None:
    if not spec.values:
        return None
    lists = (found.value for found in held if found.spec is spec and spec.is_list)
    tolerated = [item for items in lists if isinstance(items, list) for item in items]
    problems = (spec.item_problem(item) for item in spec.items(value) if item not in tolerated)
    return next(filter(None, problems), None)


def ref_to(target: bpy.types.Object) -> Ref:
    entities.require_entity(target)
    scene = levels.scene_of(target)
    unique_ids.ensure(scene)
    return {"level": levels.name_of(scene), "entity": entities.id_of(target)}


def project_path(text: str, project: Project) -> str:
    """Spell a path from the project's root with `/`, whether it came absolute, with `\\` or with Blender's `//`."""
    text = text.replace("\\", "/")
    blend = projects.blend_path()
    if text.startswith("//"):
        text = str(blend.parent / text[2:]) if blend else text[2:]
    root = project.root or (blend and blend.parent)
    return relative_path(Path(text), root) if root and os.path.isabs(text) else text  # noqa: PTH117


def _plain(value: object) -> Value:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, bpy.types.Object):
        return ref_to(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if type(value).__name__ in ("Vector", "Color", "bpy_prop_array"):
        return [id_properties.short_float(part) for part in value[:]]  # type: ignore[index]
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [_plain(item) for item in value]
    raise LevelError(f"a level file can't hold {value!r}")
