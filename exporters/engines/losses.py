"""What a format can't express, found by reading back what was written."""

import math
from collections.abc import Iterator

from ...core.geometry import rotations
from ...core.geometry.numbers import is_number
from ...core.model.colliders import SHAPE_HASH
from ...core.model.kinds import Kind
from ...core.model.level import Entity, Level
from ...core.project.layouts import Layout
from ...core.values import Value, same_value
from ...core.vectors import ONES, multiply
from .transforms import forward

_TOLERANCE = 1e-3
_EDITOR_SETTINGS = frozenset(("grid", "geometry", "tile_geometry", "geometry_parts"))


def lost_from_entity(entity: Entity, back: Entity, kind: Kind, scale_is_baked: bool) -> Iterator[str]:
    """Yield the names of what didn't come back. A field at its default says nothing, so it is no loss."""
    if back.kind != entity.kind:
        yield "kind"
    if entity.position != back.position and not near(entity.position, back.position):
        yield "position"
    is_turned_alike = entity.rotation == back.rotation or _turned_alike(entity, back, kind)
    if not is_turned_alike:
        yield "rotation"
    size, size_back = kind.size_in(entity.fields), kind.size_in(back.fields)
    size_name = kind.size_field.name if kind.size_field and kind.size_field.name in back.fields else None
    if not (scale_is_baked or kind.aimed or (size_name and not is_turned_alike)):
        extents = multiply(entity.scale, size if size and size_name else ONES)
        if not near(extents, multiply(back.scale, size_back if size_back and size_name else ONES)):
            yield size_name if size_name and entity.scale == ONES else "scale"
    if entity.parent not in (None, back.parent):
        yield "parent"
    if not set(entity.tags) <= set(back.tags):
        yield "tags"
    for name, value in entity.fields.items():
        is_default = name in kind.defaults and same_value(value, kind.defaults[name])
        if name not in (size_name, SHAPE_HASH) and not is_default and not near(value, back.fields.get(name)):
            yield name


def lost_from_level(level: Level, back: Level) -> Iterator[str]:
    for name, value in level.settings.items():
        if name not in _EDITOR_SETTINGS and value not in ("", None) and not near(value, back.settings.get(name)):
            yield name
    yield from (f'the cells of the tile layer "{layer.get("name")}"' for layer in level.layers)


def cannot_hold(layout: Layout, lost: list[str]) -> str:
    """Return the sentence that follows an entity's or a level's name."""
    if layout.has_own_label:
        return f"{layout.label} can't express {', '.join(lost)}"
    named = [name if name.startswith("the ") else f"its {name}" for name in lost]
    return f"{layout.subject} can't hold {', '.join(named)}, so the game won't get that"


def near(value: Value, other: Value) -> bool:
    if is_number(value) and is_number(other):
        return math.isclose(value, other, rel_tol=1e-6, abs_tol=_TOLERANCE)
    if isinstance(value, list | tuple) and isinstance(other, list | tuple):
        return len(value) == len(other) and all(map(near, value, other))
    return same_value(value, other)


def _turned_alike(entity: Entity, back: Entity, kind: Kind) -> bool:
    if kind.object_type == "light":
        return entity.fields.get("type", "point") == "point" or near(forward(entity.rotation), forward(back.rotation))
    first, second = rotations.unit(entity.rotation), rotations.unit(back.rotation)
    return near(first, second) or near(first, [-part for part in second])
