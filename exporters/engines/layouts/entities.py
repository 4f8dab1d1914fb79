"""Turns an entry into an entity. What the transform and the fields say is taken out of the rest."""

import math
from collections.abc import Container
from dataclasses import replace
from pathlib import PurePosixPath

from ....core import colors
from ....core.geometry.numbers import is_integer
from ....core.model.fields import Field
from ....core.model.kinds import Kind
from ....core.model.level import Entity
from ....core.project.layouts import EntityList, Keys, Layout, Slot
from ....core.values import Raw, RawMap, as_list, as_number, spell
from ..editing import has_key, part_at, value_at, with_extras, with_value, without
from .assets import Assets
from .context import Context
from .numbers import axis_named, number_in, read_vector
from .placement import place_in, read_numbers, read_pose, value_in
from .tree import Node

LIST = "(list)"
"""Holds the title of an entity's list, where its kind has several, so that a copy goes into the same."""


def read_entity(node: Node, layout: Layout, kind: Kind, level_name: str, assets: Assets, number: int) -> Entity:
    """The entity has the entry's own transform, and no parent. `number` is its place among the container's."""
    assert node.part
    part, data = node.part, node.data
    own_id = node.id if part.has_ids else ""
    name = str(node.key) if node.container.keyed_by == "name" else node.text(part.name)
    name = name or (own_id and not part.label and own_id) or f"{_label(node, part)}#{number}"
    node.subject = f'{kind.label.lower()} "{name}"'
    fields = dict(part.when)
    for field, slot in part.fields.items():
        spec = kind.possible_fields[field]
        if slot.is_ours:
            own = _own_field(data, slot, spec)
            is_the_engines = field in kind.shape_fields and any(map(spec.problem, own.values()))
            fields |= {} if is_the_engines else own
        elif slot.default is not None or any(value_at(data, path) is not None for path in slot.paths):
            fields[field] = _read_field(node, slot, spec, level_name)
            if slot.default is not None and (problem := spec.type_problem(fields[field])):
                raise node.error(f'"{slot.keys[-1]}": {problem}', slot.keys)
    model = part.model if holds_model(part, kind) else None
    if model and (path := assets.path_of(model, value_at(data, place_in(data, model.slot)))):
        fields["model"] = path
    pose = read_pose(node, part.transform, layout, kind.standing_height(layout.space) if part.is_automatic else 0)
    taken = taken_paths(data, part, fields)
    components, extras = _split(without(data, taken), part)
    components = _with_bare_components(components, data, part, taken)
    if len(rivals_of(part, layout)) > 1:
        extras[LIST] = part.title
    return Entity(own_id or name, kind.name, name, *pose, None, _texts(node, part.tags), fields, components, extras)


def as_listed(entity: Entity, part: EntityList, context: Context) -> Entity:
    """Return an entity of any kind as one of a list's, with a sound value for each field that the list has."""
    own = context.kind(entity).fields
    fields = {name: context.value(entity, name) for name in part.fields if name in own}
    return replace(entity, kind=part.kind, fields=fields)


def holds_model(part: EntityList, kind: Kind) -> bool:
    """Tell whether an entry's model is the entity's `model` field. If not, it is only shown."""
    spec = kind.fields.get("model")
    return bool(part.model and not part.model.is_indirect and spec and spec.is_path and not spec.is_list)


def rivals_of(part: EntityList, layout: Layout) -> list[EntityList]:
    return [other for other in layout.lists if other.kind == part.kind and other.when == part.when]


def taken_paths(data: RawMap, part: EntityList, fields: Container[str]) -> list[Keys]:
    """Return the places in an entry that aren't among the components and extras of an entity with these fields."""
    paths = [*part.own_paths, *component_id_paths(data, part)]
    paths += (path for name, slot in part.fields.items() if name in fields or not slot.is_ours for path in slot.paths)
    return [*paths, place_in(data, part.model.slot)] if part.model and "model" in fields else paths


def component_id_paths(data: RawMap, part: EntityList) -> list[Keys]:
    style = part.container.components
    if style is None or not style.id:
        return []
    parts = part_at(data, style.at)
    names = [name for name, it in parts.items() if isinstance(it, dict)] if isinstance(parts, dict) else []
    return [(*style.at, name, style.id) for name in names]


def rest_of(entity: Entity, part: EntityList) -> RawMap:
    """Return an entity's components and extras where its entry has them."""
    extras = {key: value for key, value in entity.extras.items() if key != LIST}
    style = part.container.components
    if style is None or not entity.components:
        return extras
    return with_extras(with_value({}, style.at, entity.components) if style.at else entity.components, extras)


def is_component(value: Raw, at: Keys) -> bool:
    """Among the keys of an entry itself, a null or a vector is none."""
    if at:
        return value is None or isinstance(value, dict)
    return isinstance(value, dict) and not (len(value) > 1 and all(len(axis_named(key)) == 1 for key in value))


def _split(rest: RawMap, part: EntityList) -> tuple[dict[str, RawMap], RawMap]:
    rest = without(rest, [keys for keys in part.has if value_at(rest, keys) == {}])
    style = part.container.components
    parts = style and part_at(rest, style.at)
    if not (style and isinstance(parts, dict)):
        return {}, rest
    components = {name: values or {} for name, values in parts.items() if is_component(values, style.at)}
    return components, without(rest, [(*style.at, name) for name in components] if parts else [style.at])


def _with_bare_components(
    components: dict[str, RawMap], data: RawMap, part: EntityList, taken: list[Keys]
) -> dict[str, RawMap]:
    """One that has nothing but its id is still a component, unless it holds what the entity itself says."""
    ids = component_id_paths(data, part)
    if not ids:
        return components
    own = {*taken, *part.has}.difference(ids, part.container.paths)
    holders = {path[: len(ids[0]) - 1] for path in own}
    names = (path[-2] for path in ids if path[-2] in components or path[:-1] not in holders)
    return {name: {} for name in names} | components


def _label(node: Node, part: EntityList) -> str:
    value = value_at(node.data, part.label)
    label = PurePosixPath(value.replace("\\", "/")).stem if isinstance(value, str) else ""
    return label or list_title(part)


def list_title(part: EntityList) -> str:
    return part.path[-1] if part.path else "entity"


def _texts(node: Node, keys: Keys) -> list[str]:
    items = value_at(node.data, keys)
    if items is None:
        return []
    if not isinstance(items, list) or not all(isinstance(item, str | int | float) for item in items):
        raise node.error(f'"{keys[-1]}" is {spell(items)}, which is not a list of texts', keys)
    return [node.text((*keys, str(index))) for index in range(len(items))]


def _own_field(data: RawMap, slot: Slot, spec: Field) -> RawMap:
    if not has_key(data, slot.keys):
        return {}
    value = value_at(data, slot.keys)
    if spec.axes and not spec.is_color and not spec.is_list and value is not None:
        value = read_vector(value, spec.axes, list(map(as_number, as_list(spec.default))))
    return {} if spec.type_problem(value) else {spec.name: value}


def read_color(value: Raw, names: str = "rgb") -> list[float] | None:
    """Read a colour that is one number or text, such as 0xff8000 or "#ff8000". Only text may end in an alpha."""
    text = f"#{value:06x}" if type(value) is int else value
    if not isinstance(text, str):
        return None
    color = colors.from_hex(text) or (colors.from_hex_with_alpha(value) if "a" in names and text is value else None)
    return [*color, 1.0][: len(names)] if color else None


def _read_field(node: Node, slot: Slot, spec: Field, level_name: str) -> Raw:
    value = value_in(node.data, slot)
    if spec.is_link:
        level = node.text(slot.level)
        if spec.is_list:
            return [{"level": level or level_name, "entity": name} for name in _texts(node, slot.keys)]
        name = node.text(slot.keys)
        return {"level": level or level_name, "entity": name} if name or level else None
    names = spec.axes
    if spec.axes:
        unstated = [slot.factor if name == "a" else 0.0 for name in names]
        if spec.is_list:
            return [read_vector(it, names, unstated) or it for it in value] if isinstance(value, list) else value
        is_vector = not spec.is_color or slot.axes or read_vector(value, names, unstated)
        return list(read_numbers(node, slot, names, unstated)) if is_vector else read_color(value, names) or value
    if spec.is_set and is_integer(value):
        mask = int(value)
        names_set = [flag for bit, flag in enumerate(spec.values) if mask >> bit & 1]
        return value if mask >> len(spec.values) else names_set
    if slot.spellings:
        # A misspelt word is the default, and stays in the file until the field is changed.
        return next((own for word in (value, slot.default) for own, its in slot.spellings if its == word), value)
    if is_integer(value) and 0 <= value < len(spec.values):
        return spec.values[int(value)]
    if spec.is_decimal and (number := number_in(value)) is not None:
        number = number if slot.factor == 1 else round(number / slot.factor, 9)
        return round(math.degrees(number), 4) if slot.is_in_radians else number
    return value.replace("\\", "/") if spec.is_path and isinstance(value, str) else value
