"""How an entity looks: its box, a sign of its kind, the way it faces, and its offsets and radii."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from ..core.cache import UNTIL_UNREGISTER
from ..core.geometry.shapes import Form
from ..core.vectors import Vec3, vec3
from ..scene.objects.matrices import Array, transformed
from ..scene.solid.solid_shapes import lid_on, walls_between
from ..scene.viewport.markers import Marker
from .shapes import CUBE_LID, CUBE_LINES, CUBE_TRIANGLES, RING_LINES, ball, circle, edges, fan, globe, lathe, loop
from .sketch import Color, Sketch

_NOTHING = np.empty((0, 3))
_ABOVE_FLOOR = 0.012
"""Keeps flat marks from flickering in the floor that they lie on."""
_ABOVE_TILES = 0.06
"""Clears the top of a kit's floor, which is often a little above its layer."""
_PLINTH_COLOR = (0.04, 0.04, 0.06, 0.85)
_SEGMENTS, _PLAIN_SEGMENTS = 32, 12
_MERIDIANS = 4


@dataclass(frozen=True)
class Look:
    line: float
    fill: float
    whiteness: float = 0
    shows_details: bool = False
    is_plain: bool = False
    """Leaves out what is too small to make out from a distance."""


RESTING = Look(line=0.9, fill=0.1)
PLAIN = Look(line=0.9, fill=0.1, is_plain=True)
HOVERED = Look(line=1, fill=0.14, whiteness=0.75)
SELECTED = Look(line=1, fill=0.16, whiteness=0.3, shows_details=True)
GHOST = Look(line=0.8, fill=0.16, whiteness=0.3, shows_details=True)


@dataclass(frozen=True)
class _Sign:
    """Drawn in the entity's box, whose side counts as 1."""

    lines: Array = field(default_factory=_NOTHING.copy)
    solid: Array = field(default_factory=_NOTHING.copy)
    is_volume: bool = False
    plinth: Array = field(default_factory=_NOTHING.copy)
    """A dark ground for a sign that has to show on any floor. Such a sign is opaque."""


def _signs(is_plain: bool) -> dict[str, _Sign]:
    ring = _PLAIN_RING if is_plain else RING_LINES
    leaf = np.array([(-0.4, 0, -0.5), (0.4, 0, -0.5), (0.4, 0, 0.44), (-0.4, 0, 0.44)])
    knob = circle(8)[:, (0, 2, 1)] * (0.05, 1, 0.025) + (0.27, -0.5, -0.03)
    door = _Sign(np.concatenate((loop(leaf), loop(knob))), np.concatenate((fan(leaf), fan(knob))), is_volume=True)
    diamond = lathe([(0, 0), (0.2, 0.27), (0, 0.5)], 4)
    segments = 6 if is_plain else 16
    figure = np.concatenate((lathe([(0.18, 0), (0.13, 0.08), (0.05, 0.3)], segments), ball(0.11, 0.39, segments)))
    plinth = fan(circle(segments * 2) * 0.45 + (0, 0, _ABOVE_TILES))
    return {
        "box": _Sign(is_volume=True),
        "door": _Sign(solid=fan(leaf), is_volume=True) if is_plain else door,
        "diamond": _Sign(_NOTHING if is_plain else edges(diamond), diamond),
        "figure": _Sign(ring * 0.45 + (0, 0, _ABOVE_TILES), figure, plinth=plinth),
        "sphere": _Sign(globe(ring) / 2),
        "none": _Sign(),
    }


_PLAIN_RING = loop(circle(12))
_SIGNS, _PLAIN_SIGNS = _signs(is_plain=False), _signs(is_plain=True)
_FACING = np.array([(-0.17, -0.1, 0), (0, -0.36, 0), (0.17, -0.1, 0)])


def sketch_marker(sketch: Sketch, marker: Marker, look: Look) -> None:
    kind, (signs, ring) = marker.kind, (_PLAIN_SIGNS, _PLAIN_RING) if look.is_plain else (_SIGNS, RING_LINES)
    sign = signs["box" if marker.has_mesh else kind.shape]
    color = vec3(part + (1 - part) * look.whiteness for part in kind.color)

    def in_box(points: Array) -> Array:
        return transformed(points * marker.size + marker.center, marker.matrix)

    # The box of a point entity is only where it can be picked, so it stays in the background.
    box_share = 1 if sign.is_volume or look.whiteness else 0.4
    is_bare = marker.is_quiet and not look.whiteness
    if marker.form:
        sketch_shape(sketch, marker.form, marker.size, marker.matrix, color, look)
    elif not is_bare:
        sketch.add_lines(in_box(CUBE_LINES), (*color, look.line * box_share))
    if sign.is_volume and not (marker.has_mesh or marker.form):
        # The lid alone has to give the tint of a near and a far face.
        faces, fill = (CUBE_LID, look.fill * 2) if look.is_plain else (CUBE_TRIANGLES, look.fill)
        sketch.add_triangles(in_box(faces), (*color, fill))
    sketch.add_lines(in_box(sign.lines), (*color, look.line))
    if len(sign.plinth):
        sketch.add_triangles(in_box(sign.plinth), _PLINTH_COLOR)
    sketch.add_triangles(in_box(sign.solid), (*color, 1 if len(sign.plinth) else look.fill * 4.5))
    if marker.segments is not None:
        sketch.add_lines(marker.segments.reshape(-1, 3), (*color, look.line))
    elif not (is_bare or kind.aimed or look.is_plain or (marker.form and kind.shape == "box")):
        _sketch_facing(sketch, marker, (*color, look.line * 0.9))
    if marker.routes is not None:
        sketch.add_lines(marker.routes.reshape(-1, 3), (*color, look.line * 0.6))
    for radius in marker.radii:
        rim = transformed(ring * radius + (0, 0, _ABOVE_FLOOR), marker.matrix)
        sketch.add_lines(rim, (*color, look.line * (1 if look.shows_details else 0.5)))
    if look.shows_details:
        for offset in marker.offsets:
            spot = RING_LINES * 0.2 + offset + (0, 0, _ABOVE_FLOOR)
            sketch.add_lines(transformed(spot, marker.matrix), (*color, look.line))


def sketch_shape(sketch: Sketch, form: Form | None, size: Vec3, matrix: Array, color: Vec3, look: Look) -> None:
    """A round shape is scaled before it is made, so that it stays round."""
    scale = np.linalg.norm(matrix[:3, :3], axis=0)
    if form and not form.corners and scale.all():
        size, matrix = vec3((scale * size).round(6).tolist()), matrix / (*scale, 1)
    segments = _PLAIN_SEGMENTS if look.is_plain else _SEGMENTS
    lines, triangles = _shaped(form, size, segments) if form else (CUBE_LINES * size, CUBE_TRIANGLES * size)
    sketch.add_lines(transformed(lines, matrix), (*color, look.line))
    if look.fill:
        sketch.add_triangles(transformed(triangles, matrix), (*color, look.fill))


def _sketch_facing(sketch: Sketch, marker: Marker, color: Color) -> None:
    """An arrowhead on the floor in front of the box."""
    x, y, z = marker.center
    stands_on_box = marker.has_mesh or marker.kind.size_field is not None
    floor = z - marker.size[2] / 2 if stands_on_box else 0
    front = (x, y - marker.size[1] / 2, floor + _ABOVE_FLOOR)
    sketch.add_triangles(transformed(_FACING + front, marker.matrix), color)


@UNTIL_UNREGISTER.keep
@lru_cache(maxsize=256)
def _shaped(form: Form, size: Vec3, segments: int) -> tuple[Array, Array]:
    """Return a shape's lines and triangles. There is no flat bottom, which would flicker in the floor."""
    rings = np.array(form.of_size(size).local_rings(segments))
    widths = np.ptp(rings[:, :, 0], axis=1)
    widest = loop(rings[np.isclose(widths, widths.max())])
    uprights = rings if form.corners else rings[:, :: segments // _MERIDIANS]
    upright_lines = np.stack((uprights[:-1], uprights[1:]), axis=2).reshape(-1, 3)
    triangles = np.concatenate((walls_between(rings), lid_on(rings[-1])))
    return np.concatenate((widest, upright_lines)), triangles.reshape(-1, 3)
