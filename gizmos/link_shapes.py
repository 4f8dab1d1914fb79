"""The geometry of link arrows, many at a time. A curve is a row of points, in Blender's axes and metres."""

import numpy as np

from ..scene.matrices import Array
from .shapes import lathe

CURVE_POINTS = 17

_UP = np.array((0.0, 0.0, 1.0))
_ALONG = np.linspace(0, 1, CURVE_POINTS)[None, :, None]
_HEAD = lathe([(0, -0.34), (0.11, -0.34), (0, 0)], 6)
"""A cone along Z with its tip at the origin."""
_PLAIN_HEAD = lathe([(0.14, -0.34), (0, 0)], 3)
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


def arrows_along(curves: Array, is_near: bool) -> tuple[Array, Array]:
    """Return for each curve the line ends of its shaft, and the triangle corners of its head."""
    forward = _unit(curves[:, -1] - curves[:, -2])
    side = _unit(forward[:, (1, 0, 2)] * (1, -1, 0) + (1e-6, 0, 0))  # The last term is for one that is upright.
    up = forward[:, (1, 2, 0)] * side[:, (2, 0, 1)] - forward[:, (2, 0, 1)] * side[:, (1, 2, 0)]
    heads = (_HEAD if is_near else _PLAIN_HEAD) @ np.stack((side, up, forward), axis=1) + curves[:, -1:]
    return curves.repeat(2, axis=1)[:, 1:-1], heads


def _unit(vectors: Array) -> Array:
    unit: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return unit
