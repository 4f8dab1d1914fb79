"""Small meshes as arrays: rows of line ends, or of triangle corners."""

import itertools
import math

import numpy as np

from ..scene.matrices import Array
from .sketch import circle, fan, loop


def lathe(profile: list[tuple[float, float]], segments: int = 12) -> Array:
    """Return the triangles of a profile of (radius, height) pairs that is turned about Z."""
    rings = [circle(segments) * radius + (0, 0, height) for radius, height in profile]
    quads = (
        (lower[index - 1], lower[index], upper[index], upper[index - 1])
        for lower, upper in itertools.pairwise(rings)
        for index in range(segments)
    )
    return np.concatenate([fan(quad) for quad in quads])


def ball(radius: float, height: float = 0) -> Array:
    angles = np.linspace(0, math.pi, 9)
    return lathe([(radius * math.sin(angle), height - radius * math.cos(angle)) for angle in angles], 16)


_SQUARE = np.array([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)])
_FACES = [np.roll(_SQUARE + np.array((0, 0, side)), axis, axis=1) for axis in range(3) for side in (-0.5, 0.5)]
_UPRIGHTS = np.stack((_FACES[0], _FACES[1]), axis=1).reshape(-1, 3)

CUBE_LINES = np.concatenate((loop(_FACES[0]), loop(_FACES[1]), _UPRIGHTS))
CUBE_TRIANGLES = np.concatenate([fan(face) for face in _FACES[1:]])
"""A cube of side 1 about the origin. It has no bottom, which would flicker in the floor that it stands on."""
RING_LINES = loop(circle())
