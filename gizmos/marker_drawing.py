"""How an entity looks: its box, a sign of its kind, the way it faces, and its offsets and radii."""

from dataclasses import dataclass, field

import numpy as np

from ..core.vectors import Vec3, vec3
from ..scene.matrices import Array
from ..scene.viewport.markers import Marker
from .shapes import CUBE_LINES, CUBE_TRIANGLES, RING_LINES, ball, lathe
from .sketch import Sketch, circle, fan, loop, transformed

_NOTHING = np.empty((0, 3))
_ABOVE_FLOOR = 0.012
"""Keeps flat marks from flickering in the floor that they lie on."""


@dataclass(frozen=True)
class Look:
    line: float
    fill: float
    whiteness: float = 0
    shows_details: bool = False


RESTING = Look(line=0.9, fill=0.1)
HOVERED = Look(line=1, fill=0.14, whiteness=0.75)
SELECTED = Look(line=1, fill=0.1, whiteness=0.3, shows_details=True)
GHOST = Look(line=0.8, fill=0.16, whiteness=0.3, shows_details=True)


@dataclass(frozen=True)
class _Sign:
    """Drawn in the entity's box, whose side counts as 1."""

    lines: Array = field(default_factory=_NOTHING.copy)
    solid: Array = field(default_factory=_NOTHING.copy)
    is_volume: bool = False


def _door_sign() -> _Sign:
    leaf = np.array([(-0.4, 0, -0.5), (0.4, 0, -0.5), (0.4, 0, 0.44), (-0.4, 0, 0.44)])
    knob = circle(12)[:, (0, 2, 1)] * (0.05, 1, 0.025) + (0.27, -0.5, -0.03)
    return _Sign(np.concatenate((loop(leaf), loop(knob))), np.concatenate((fan(leaf), fan(knob))), is_volume=True)


def _diamond_sign() -> _Sign:
    solid = lathe([(0, 0), (0.2, 0.27), (0, 0.5)], 4)
    return _Sign(np.concatenate([loop(corners) for corners in solid.reshape(-1, 3, 3)]), solid)


_SIGNS = {
    "box": _Sign(is_volume=True),
    "door": _door_sign(),
    "diamond": _diamond_sign(),
    "figure": _Sign(
        RING_LINES * 0.18 + (0, 0, _ABOVE_FLOOR),
        np.concatenate((lathe([(0.18, 0), (0.13, 0.08), (0.05, 0.3)]), ball(0.11, 0.39))),
    ),
    "sphere": _Sign(np.concatenate([np.roll(RING_LINES, axis, axis=1) / 2 for axis in range(3)])),
    "none": _Sign(),
}
_FACING = np.array([(-0.17, -0.1, 0), (0, -0.36, 0), (0.17, -0.1, 0)])


def sketch_marker(sketch: Sketch, marker: Marker, look: Look) -> None:
    kind, sign = marker.kind, _SIGNS["box" if marker.has_mesh else marker.kind.shape]
    color = vec3(part + (1 - part) * look.whiteness for part in kind.color)

    def in_box(points: Array) -> Array:
        return transformed(points * marker.size + marker.center, marker.matrix)

    # The box of a point entity is only where it can be picked, so it stays in the background.
    box_share = 1 if sign.is_volume or look is not RESTING else 0.4
    sketch.add_lines(in_box(CUBE_LINES), (*color, look.line * box_share))
    if sign.is_volume and not marker.has_mesh:
        sketch.add_triangles(in_box(CUBE_TRIANGLES), (*color, look.fill))
    sketch.add_lines(in_box(sign.lines), (*color, look.line))
    sketch.add_triangles(in_box(sign.solid), (*color, look.fill * 4.5))
    if not kind.aimed:
        _sketch_facing(sketch, marker, (*color, look.line * 0.9))
    for radius in marker.radii:
        ring = transformed(RING_LINES * radius + (0, 0, _ABOVE_FLOOR), marker.matrix)
        sketch.add_lines(ring, (*color, look.line * (1 if look.shows_details else 0.5)))
    if look.shows_details:
        for offset in marker.offsets:
            spot = RING_LINES * 0.2 + offset + (0, 0, _ABOVE_FLOOR)
            sketch.add_lines(transformed(spot, marker.matrix), (*color, look.line))


def label_point(marker: Marker) -> Vec3:
    """Return the point above an entity where its name goes."""
    box = marker.box
    top = sum(abs(axis[2]) * half for axis, half in zip(box.axes, box.half, strict=True))
    return (box.center[0], box.center[1], box.center[2] + top)


def _sketch_facing(sketch: Sketch, marker: Marker, color: tuple[float, float, float, float]) -> None:
    """An arrowhead on the floor in front of the box."""
    x, y, z = marker.center
    stands_on_box = marker.has_mesh or marker.kind.size_field is not None
    floor = z - marker.size[2] / 2 if stands_on_box else 0
    front = (x, y - marker.size[1] / 2, floor + _ABOVE_FLOOR)
    sketch.add_triangles(transformed(_FACING + front, marker.matrix), color)
