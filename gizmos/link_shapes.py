"""The geometry of link arrows, many at a time. A curve is a row of points, in Blender's axes and metres."""

import numpy as np

from ..scene.matrices import Array
from .shapes import lathe

CURVE_POINTS = 17

_UP = np.array((0.0, 0.0, 1.0))
_ALONG = np.linspace(0, 1, CURVE_POINTS)[None, :, None]
_HEAD = lathe([(0, -0.34), (0.11, -0.34), (0, 0)], 8)
"""A cone along Z with its tip at the origin."""
_GAP = 0.35
"""How far short of an entity's centre an arrow stops, so that its head isn't lost in the entity's sign."""


def curves_between(starts: Array, ends: Array) -> Array:
    """Arch over the level, more for a longer way."""
    spans = ends - starts
    lengths = np.linalg.norm(spans, axis=1)[:, None, None]
    gaps = np.minimum(_GAP / np.maximum(lengths, 1e-6), 0.2)
    along = gaps + _ALONG * (1 - 2 * gaps)
    curves: Array = starts[:, None] + spans[:, None] * along + _UP * np.minimum(lengths, 16) * along * (1 - along) * 0.7
    return curves


def curves_leaving(starts: Array, directions: Array, ranks: Array) -> Array:
    """Bend up and away. Those of one entity fan out upwards, so that their labels have room."""
    heights = 1.5 + 0.7 * ranks[:, None, None]
    curves: Array = starts[:, None] + _unit(directions)[:, None] * 2.2 * _ALONG + _UP * heights * _ALONG**2
    return curves


def arrows_along(curves: Array) -> tuple[Array, Array]:
    """Return the line ends of the shafts, and the triangle corners of the heads."""
    lines = np.stack((curves[:, :-1], curves[:, 1:]), axis=2).reshape(-1, 3)
    forward = _unit(curves[:, -1] - curves[:, -2])
    side = _unit(np.cross(forward, np.where(np.abs(forward[:, 2:]) < 0.99, _UP, (1, 0, 0))))
    axes = np.stack((side, np.cross(forward, side), forward), axis=1)
    return lines, (_HEAD @ axes + curves[:, -1:]).reshape(-1, 3)


def _unit(vectors: Array) -> Array:
    unit: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return unit
