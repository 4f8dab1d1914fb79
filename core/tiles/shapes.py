"""The tiles that need no model. Each is one unit wide around the origin, in Blender's axes, and is walked on at Z 0."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..project.tile_parts import OPEN_SIDES, TRIMS
from ..vectors import Vec3, lerp

VARIANTS = {"grass": 6, "water": 6}
"""Odd variants are a shade darker, which chequers the ground. From 2 on they carry a detail. Other shapes have two."""

JOINED = ("path", "wall", "doorway", "window")
"""The shapes that differ from piece to piece."""

CLIMBING = ("stairs", "ramp")
"""These rise by one unit towards the back."""

_STEPS = 8
_DEPTH = 0.3
_SOIL: Vec3 = (0.66, 0.48, 0.32)
_SAND: Vec3 = (0.94, 0.86, 0.64)
_PETAL: Vec3 = (1.0, 0.97, 0.85)
_WHITE: Vec3 = (1.0, 1.0, 1.0)
_BLACK: Vec3 = (0.0, 0.0, 0.0)


class Face(NamedTuple):
    points: tuple[Vec3, ...]
    color: Vec3


def faces_of(shape: str, color: Vec3, piece: int = 0, variant: int = 0) -> list[Face]:
    if shape in TRIMS:
        return list(_trim(shape, color))
    if shape.startswith("edge_"):
        return list(_thin_wall(shape.removeprefix("edge_"), color, 0.06))
    top = lerp(color, _BLACK, (0.02 if shape == "water" else 0.05) * (variant % 2))
    side = _SOIL if shape in ("grass", *JOINED) else lerp(color, _BLACK, 0.15)
    if shape in CLIMBING:
        return list(_steps(top, side) if shape == "stairs" else _wedge(top, side))
    if shape == "block":
        return list(_box((-0.5, -0.5, -_DEPTH), (0.5, 0.5, 1), top, side))
    faces = list(_box((-0.5, -0.5, -_DEPTH), (0.5, 0.5, 0), lerp(top, _BLACK, 0.3) if shape == "wall" else top, side))
    if shape == "grass":
        faces += _plants(color, variant // 2)
    elif shape == "water":
        faces += _ripples(lerp(color, _WHITE, 0.55), variant // 2)
    elif shape == "path":
        faces += _paving(color, OPEN_SIDES[piece])
    elif shape in ("doorway", "window") and len(OPEN_SIDES[piece]) < 3 and 1 not in OPEN_SIDES[piece]:
        faces += _thin_wall(shape, color, 0.25)
    elif shape in JOINED:
        faces += _masonry(color, OPEN_SIDES[piece])
    return faces


def triangulated(faces: list[Face]) -> list[Face]:
    return [Face((points[0], *pair), color) for points, color in faces for pair in pairwise(points[1:])]


def _thin_wall(shape: str, color: Vec3, half: float) -> Iterator[Face]:
    """It runs from front to back, and is twice `half` thick."""
    cap = lerp(color, _BLACK, 0.25)
    frame = [(-0.5, -0.3, 0.0, 1.0), (0.3, 0.5, 0.0, 1.0), (-0.3, 0.3, 0.82, 1.0)]
    blocks = {"doorway": frame, "window": [*frame, (-0.3, 0.3, 0.0, 0.4)]}.get(shape, [(-0.5, 0.5, 0.0, 1.0)])
    for start, end, bottom, top in blocks:
        yield from _box((-half, start, bottom), (half, end, top), cap, color)


def _steps(top: Vec3, side: Vec3) -> Iterator[Face]:
    for step in range(_STEPS):
        yield from _box(
            (-0.5, step / _STEPS - 0.5, 0), (0.5, (step + 1) / _STEPS - 0.5, (step + 1) / _STEPS), top, side
        )


def _wedge(top: Vec3, side: Vec3) -> Iterator[Face]:
    left, right = (((x, -0.5, 0.0), (x, 0.5, 0.0), (x, 0.5, 1.0)) for x in (-0.5, 0.5))
    yield Face((left[0], right[0], right[2], left[2]), top)
    yield Face((right[1], left[1], left[2], right[2]), side)
    yield from (Face(right, side), Face(left[::-1], side))


def _trim(shape: str, color: Vec3) -> Iterator[Face]:
    """A rim is along the front. A side is one unit deep, and is stretched to reach the ground."""
    shore = lerp(color, _SAND, 0.8)
    if shape == "post":
        yield from _box((-0.09, -0.09, 0), (0.09, 0.09, 1.04), lerp(color, _BLACK, 0.35), lerp(color, _BLACK, 0.1))
    elif shape == "border_inner":
        yield _patch((0.34, -0.5), (0.5, -0.34), 0.008, shore)
    elif shape.startswith("border"):
        yield Face(((-0.5, -0.5, 0.006), (0.5, -0.5, 0.008), (0.5, -0.34, 0.008), (-0.5, -0.34, 0.006)), shore)
    else:
        for top, bottom, shade in ((-0.01, -0.45, 0.0), (-0.45, -0.7, 0.12), (-0.7, -1.0, 0.24)):
            points = ((-0.502, -0.502, bottom), (0.502, -0.502, bottom), (0.502, -0.502, top), (-0.502, -0.502, top))
            yield Face(points, lerp(_SOIL, _BLACK, shade))


def _plants(color: Vec3, detail: int) -> Iterator[Face]:
    leaf = lerp(color, (0.6, 1.0, 0.3), 0.3)
    tufts = ((), ((-0.2, 0.12, 0.2), (-0.11, 0.2, 0.14), (-0.09, 0.07, 0.11)), ((0.2, -0.2, 0.13),))
    for x, y, height in tufts[detail]:
        base = ((x - 0.05, y - 0.04, 0), (x + 0.05, y - 0.04, 0), (x, y + 0.05, 0))
        yield from (Face((base[corner - 1], base[corner], (x, y, height)), leaf) for corner in range(3))
    if detail == 2:
        for x, y in ((0.02, -0.2), (0.24, 0.02)):
            yield _patch((x - 0.035, y - 0.035), (x + 0.035, y + 0.035), 0.03, _PETAL)


def _ripples(color: Vec3, detail: int) -> Iterator[Face]:
    for x, y, length in ((), ((-0.3, 0.1, 0.36), (-0.1, -0.04, 0.28)), ((0.0, -0.25, 0.3),))[detail]:
        yield _patch((x, y), (x + length, y + 0.045), 0.01, color)


def _paving(color: Vec3, open_sides: tuple[int, ...]) -> Iterator[Face]:
    """A kerb closes each side that leads nowhere."""
    kerb, stone = lerp(color, (0.45, 0.4, 0.35), 0.6), lerp(color, _SOIL, 0.22)
    for x, y, size in ((-0.27, 0.08, 0.18), (0.08, -0.26, 0.2), (0.12, 0.16, 0.12)):
        yield _patch((x, y), (x + size, y + size * 0.8), 0.01, stone)
    for side in set(range(4)).difference(open_sides):
        end = 0.5 if (side + 1) % 4 in open_sides else 0.4
        yield from _turned(_box((-0.5, -0.5, 0), (end, -0.4, 0.06), kerb, kerb), side)


def _masonry(color: Vec3, open_sides: tuple[int, ...]) -> Iterator[Face]:
    """A rampart runs to each open side, and a pillar stands wherever it doesn't run straight through."""
    cap = lerp(color, _WHITE, 0.25)
    for side in open_sides:
        rampart = _box((-0.25, -0.5, 0), (0.25, 0, 0.8), lerp(color, _BLACK, 0.1), color)
        # Its inner end is hidden, and would be the same face as that of the rampart opposite.
        yield from _turned((face for face in rampart if any(y for _, y, _ in face.points)), side)
    if open_sides == OPEN_SIDES[2]:
        for y in (-0.38, 0.12):
            yield from _box((-0.25, y, 0.8), (0.25, y + 0.26, 0.98), cap, color)
    else:
        yield from _box((-0.35, -0.35, 0), (0.35, 0.35, 1.1), color, color)
        yield from _box((-0.42, -0.42, 1.1), (0.42, 0.42, 1.25), cap, color)


def _patch(low: tuple[float, float], high: tuple[float, float], z: float, color: Vec3) -> Face:
    return Face(((low[0], low[1], z), (high[0], low[1], z), (high[0], high[1], z), (low[0], high[1], z)), color)


def _box(low: Vec3, high: Vec3, top: Vec3, side: Vec3) -> Iterator[Face]:
    """It has no bottom, which nobody sees."""
    lid = _patch(low[:2], high[:2], high[2], top)
    yield lid
    for corner in range(4):
        left, right = lid.points[corner - 1], lid.points[corner]
        yield Face(((*left[:2], low[2]), (*right[:2], low[2]), right, left), side)


def _turned(faces: Iterator[Face], turns: int) -> Iterator[Face]:
    for face in faces:
        points = face.points
        for _ in range(turns):
            points = tuple((-y, x, z) for x, y, z in points)
        yield Face(points, face.color)
