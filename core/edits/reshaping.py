"""Keeps an entity's size the bounding box of its shape, whichever of the two is changed. All is in game units."""

import math
from collections.abc import Sequence

from ..geometry.numbers import round_lengths
from ..geometry.outlines import Point, bounds_of
from ..geometry.shapes import BOX, CAPSULE, POLYGON, SPHERE, Form, other_axes
from ..geometry.space import Space
from ..model.kinds import Kind
from ..model.shape_fields import OUTLINE, SHAPE, standing_axis
from ..project.renames import Owner, Rename
from ..values import Values
from ..vectors import Vec3, vec3, with_component

_SQUARE = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_ROUNDING = 1e-3


def following(kind: Kind, old: Values, changed: Values, space: Space) -> Values:
    """Return the fields that have to change along with some others."""
    values, spec = old | changed, kind.size_field
    size, before = kind.size_in(values), kind.size_in(old)
    if not (spec and size and before and kind.shape_fields and changed.keys() & {spec.name, *kind.shape_fields}):
        return {}
    up, form = standing_axis(space, kind.aimed), kind.form_in(values)
    if OUTLINE in kind.shape_fields and changed.get(SHAPE) == POLYGON and form is None:
        return {OUTLINE: _stretched(_SQUARE, size, up)}
    if form is None:
        return {}
    if form.name == POLYGON and OUTLINE not in changed:
        return {OUTLINE: _stretched(form.corners, size, up)}
    if form.name != POLYGON and spec.name in changed:
        size = _still_round(form, before, size, up)
    return {spec.name: round_lengths(bounding_size(form, size, up))}


def bounding_size(form: Form, size: Vec3, up: int) -> Vec3:
    """Return the least size about the entity's position that holds what the shape is with this size."""
    x, y, z = form.of_size(size, up).half
    return vec3(2 * half for half in ((x, z, y) if up == 1 else (x, y, z)))


def corrected_size(kind: Kind, values: Values, space: Space) -> list[float] | None:
    """Return the bounding box of an entity's shape, if its size is another."""
    form, size = kind.form_in(values), kind.size_in(values)
    if not (form and size):
        return None
    bounds = round_lengths(bounding_size(form, size, standing_axis(space, kind.aimed)))
    return bounds if math.dist(bounds, size) > _ROUNDING else None


def has_outlived(rename: Rename, kind: Kind, values: Values) -> bool:
    """Tell whether an entity has a built-in shape, beside a field of its kind's that once had such a name."""
    is_reused = rename.owner == Owner("kinds", kind.name) and rename.field in kind.shape_fields
    return is_reused and rename.to in values and kind.form_in(values) is not None


def _still_round(form: Form, before: Vec3, size: Vec3, up: int) -> Vec3:
    """The extent that was changed leads the others that are the same diameter."""
    tied = range(3) if form.name == SPHERE else other_axes(up)
    diameter = next((size[axis] for axis in tied if size[axis] != before[axis]), size[tied[0]])
    size = vec3(diameter if axis in tied else size[axis] for axis in range(3))
    if form.name == CAPSULE and size[up] == before[up]:
        return with_component(size, up, max(size[up], diameter))
    return size


def _stretched(corners: Sequence[Point], size: Vec3, up: int) -> list[list[float]]:
    """A flat size would leave nothing of the outline to stretch back, so it leaves the outline alone."""
    low, high = bounds_of(corners)
    reaches = (max(-a, b) for a, b in zip(low, high, strict=True))
    extents = (abs(size[axis]) for axis in other_axes(up))
    u, v = (extent / 2 / reach if extent and reach else 1 for extent, reach in zip(extents, reaches, strict=True))
    return [round_lengths((a * u, b * v)) for a, b in corners]


def tied_names(kind: Kind) -> list[str]:
    """Return the fields that follow each other, in the order in which setting them leaves each as it was set."""
    if not (kind.size_field and kind.shape_fields):
        return []
    return [SHAPE, kind.size_field.name, *(kind.shape_fields.keys() & {OUTLINE})]


def agreeing(kind: Kind, values: Values, space: Space) -> Values:
    """Return the values as an entity of that shape has them: a box names no shape, and the size is the bounds."""
    shape = values.get(SHAPE, BOX)
    unused = [name for name in kind.shape_fields if shape == BOX or (name == OUTLINE and shape != POLYGON)]
    values = {name: value for name, value in values.items() if name not in unused}
    if kind.size_field and (bounds := corrected_size(kind, values, space)):
        values[kind.size_field.name] = bounds
    return values
