"""Small meshes as arrays: rows of line ends, or of triangle corners."""

import itertools
import math

import numpy as np
from numpy.typing import ArrayLike

from ..core.vectors import Vec3
from ..scene.objects.matrices import Array
from ..scene.solid.solid_shapes import walls_between


def loop(points: ArrayLike) -> Array:
    """Return the line segments that join points in a ring, or in each of several."""
    return np.roll(np.asarray(points, dtype=np.float64).repeat(2, axis=-2), -1, axis=-2).reshape(-1, 3)


def polyline(points: ArrayLike) -> Array:
    """Return the line segments that lead from each point to the next."""
    return loop(np.reshape(points, (-1, 3)))[:-2]


def fan(points: ArrayLike) -> Array:
    """Return the triangles that fill a convex ring of points, or each of several."""
    rings = np.asarray(points, dtype=np.float64)
    corners = [corner for index in range(1, rings.shape[-2] - 1) for corner in (0, index, index + 1)]
    return rings[..., corners, :].reshape(-1, rings.shape[-1])


def rectangle(left: float, bottom: float, right: float, top: float) -> list[Vec3]:
    """Return a ring of points on the screen."""
    return [(left, bottom, 0), (right, bottom, 0), (right, top, 0), (left, top, 0)]


def circle(segments: int = 32) -> Array:
    """Return a ring of points of radius 1 in the XY plane."""
    angles = np.linspace(0, math.tau, segments, endpoint=False)
    return np.column_stack((np.cos(angles), np.sin(angles), np.zeros(segments)))


def lathe(profile: list[tuple[float, float]], segments: int = 12) -> Array:
    """Return the triangles of a profile of (radius, height) pairs that is turned about Z."""
    return _skin([circle(segments) * radius + (0, 0, height) for radius, height in profile])


def ball(radius: float, height: float = 0, segments: int = 16) -> Array:
    angles = np.linspace(0, math.pi, segments // 2 + 1)
    return lathe([(radius * math.sin(angle), height - radius * math.cos(angle)) for angle in angles], segments)


def hoop(thickness: float, sweep: float = math.tau) -> Array:
    """Return a tube round the unit circle about Z, or round the part of it that is centred on +X."""
    section = circle(6)[:, :2] * thickness
    rings = [
        np.column_stack((np.outer(1 + section[:, 0], (math.cos(angle), math.sin(angle))), section[:, 1]))
        for angle in np.linspace(-sweep / 2, sweep / 2, round(sweep * 8))
    ]
    return _skin(rings)


def cube(side: float, height: float = 0) -> Array:
    triangles: Array = fan(_FACES) * side + np.array((0, 0, height))
    return triangles


def globe(ring: Array) -> Array:
    """Return the lines of a ring about each of the three axes."""
    return np.concatenate([np.roll(ring, axis, axis=1) for axis in range(3)])


def edges(triangles: Array) -> Array:
    """Return the lines along the sides of triangles, each once."""
    corners = [tuple(corner) for corner in triangles.round(9).tolist()]
    sides = (pair for row in range(0, len(corners), 3) for pair in itertools.combinations(corners[row : row + 3], 2))
    return np.array(sorted({tuple(sorted(side)) for side in sides})).reshape(-1, 3)


def _skin(rings: list[Array]) -> Array:
    triangles = walls_between(np.array(rings))
    sides = np.linalg.norm(triangles - np.roll(triangles, 1, axis=1), axis=2)
    proper: Array = triangles[sides.min(axis=1) > 1e-9]  # A quad that ends in a point is one triangle.
    return proper.reshape(-1, 3)


_SQUARE = np.array([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)])
_FACES = [np.roll(_SQUARE + np.array((0, 0, side)), axis, axis=1) for axis in range(3) for side in (-0.5, 0.5)]
_UPRIGHTS = np.stack((_FACES[0], _FACES[1]), axis=1).reshape(-1, 3)

CUBE_LINES = np.concatenate((loop(_FACES[:2]), _UPRIGHTS))
CUBE_TRIANGLES = fan(_FACES[1:])
"""A cube of side 1 about the origin. It has no bottom, which would flicker in the floor that it stands on."""
CUBE_LID = fan(_FACES[1])
RING_LINES = loop(circle())
SPHERE_LINES = globe(RING_LINES)
