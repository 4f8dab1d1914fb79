"""The fields that give a sized entity another shape than its box. They are stored and written only where used."""

from collections.abc import Container

from ..geometry.numbers import round_lengths
from ..geometry.outlines import Point
from ..geometry.shapes import BOX, POLYGON, SHAPES, Form, other_axes
from ..geometry.space import Space
from ..parsing.expected import PAIR, Expected, array_schema
from ..values import Value, Values, as_list, as_number
from ..vectors import ZERO, with_component
from .colliders import MESH_SHAPES, SHAPE_HASH
from .field_types import EnumField, StringField
from .fields import Field

SHAPE, OUTLINE = "shape", "outline"
FEWEST_CORNERS = 3


class OutlineField(Field):
    """A polygon's corners, from the entity's position along its two ground axes."""

    type = "outline"
    expected = Expected(
        "three or more corners of two numbers each",
        lambda item: isinstance(item, list) and len(item) >= FEWEST_CORNERS and all(map(PAIR.fits, item)),
        array_schema(PAIR.schema) | {"minItems": FEWEST_CORNERS},
    )
    empty = []
    is_outline = True

    def converted_item(self, item: Value, old: Space, new: Space, aimed: bool) -> Value:
        return outline_from_blender(outline_to_blender(corners_in(item), old, aimed), new, aimed)


def shape_fields_beside(own: Container[str], is_collider: bool) -> dict[str, Field]:
    """Return those that a kind's own fields leave room for."""
    if SHAPE in own:
        return {}
    names = tuple(name for name in (BOX, *SHAPES) if name != POLYGON or OUTLINE not in own)
    has_meshes = is_collider and SHAPE_HASH not in own
    names += MESH_SHAPES if has_meshes else ()
    shape = EnumField(SHAPE, BOX, "Shape", "What fills the size. A box has none", values=names)
    outline = OutlineField(OUTLINE, None, "Outline", "A polygon's corners on the ground", is_length=True)
    digest = StringField(SHAPE_HASH, "", "Shape Hash", "Changes when the triangles of a hull or a mesh do")
    specs = ((shape, True), (outline, POLYGON in names), (digest, has_meshes))
    return {spec.name: spec for spec, has_room in specs if has_room}


def form_in(values: Values, specs: dict[str, Field]) -> Form | None:
    """Return None for a box. What makes no sense is a box too, and for the checks to report."""
    name = values.get(SHAPE)
    if not (specs and isinstance(name, str) and name in SHAPES and name in specs[SHAPE].values):
        return None
    if name != POLYGON:
        return Form(name)
    outline = values.get(OUTLINE)
    return Form(name, corners_in(outline)) if specs[OUTLINE].expected.fits(outline) else None


def corners_in(outline: Value) -> tuple[Point, ...]:
    return tuple((as_number(u), as_number(v)) for u, v in map(as_list, as_list(outline)))


def standing_axis(space: Space, aimed: bool) -> int:
    """Return the entity's own axis that its shape stands along: the one that is Z in Blender."""
    return space.local_axes(aimed).order[2]


def form_in_blender(form: Form | None, space: Space, aimed: bool) -> Form | None:
    return form and form._replace(corners=outline_to_blender(form.corners, space, aimed))


def outline_to_blender(corners: tuple[Point, ...], space: Space, aimed: bool) -> tuple[Point, ...]:
    first, second = other_axes(standing_axis(space, aimed))
    offsets = (with_component(with_component(ZERO, first, u), second, v) for u, v in corners)
    return tuple(space.offset_to_blender(offset, aimed)[:2] for offset in offsets)


def outline_from_blender(corners: tuple[Point, ...], space: Space, aimed: bool) -> list[list[float]]:
    first, second = other_axes(standing_axis(space, aimed))
    offsets = (space.offset_to_game((x, y, 0), aimed) for x, y in corners)
    return [round_lengths((offset[first], offset[second]), space.units_per_meter) for offset in offsets]
