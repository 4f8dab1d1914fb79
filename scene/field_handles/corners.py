"""Moves, adds and removes the corners of a polygon, and keeps the entity in the middle of them."""

from collections.abc import Sequence

from mathutils import Vector

from ...core.errors import LevelError
from ...core.geometry.outlines import Point, centered, fault_of, without_repeats
from ...core.geometry.shapes import Polygon
from ...core.model.shape_fields import FEWEST_CORNERS, OUTLINE, outline_from_blender
from ...core.vectors import Vec3, vec3
from ..storage import entities
from ..viewport import moving
from .resizing import Reshape, shape_of
from .subject import Subject


class Corners(Reshape):
    """One edit from start to finish. Points are in the object's own Blender axes, as they were when it began."""

    def __init__(self, subject: Subject) -> None:
        polygon = shape_of(subject)
        if not isinstance(polygon, Polygon):
            raise LevelError(f"{entities.describe(subject.obj)} has no corners to edit. Make its shape a polygon")
        super().__init__(subject)
        self.points, self.floor = polygon.footprint, -polygon.half[2]

    def to_world(self, point: Point) -> Vec3:
        """Corners are taken by their feet."""
        return vec3(self.subject.matrix @ Vector((*point, self.floor)))

    def to_local(self, point: Vec3) -> Point:
        x, y, _ = self.subject.matrix.inverted() @ Vector(point)
        return (x, y)

    def start_of(self, index: int, insert: bool) -> Point:
        """Return a corner, or with `insert` the middle of the edge that leads to it."""
        self._require(index, insert)
        (x, y), (before_x, before_y) = self.points[index % len(self.points)], self.points[index - 1]
        return ((x + before_x) / 2, (y + before_y) / 2) if insert else (x, y)

    def put(self, index: int, point: Point, insert: bool) -> None:
        """A corner that is put on its neighbour becomes one with it."""
        self._require(index, insert)
        self._set_outline([*self.points[:index], point, *self.points[index + (not insert) :]])

    def remove(self, index: int) -> None:
        self._require(index, insert=False)
        self._set_outline([*self.points[:index], *self.points[index + 1 :]])

    def _require(self, index: int, insert: bool) -> None:
        if not 0 <= index < len(self.points) + insert:
            raise LevelError(f"{entities.describe(self.subject.obj)} has no corner {index}")

    def _set_outline(self, points: Sequence[Point]) -> None:
        subject, space = self.subject, self.subject.project.space
        points = without_repeats(points)
        if len(points) < FEWEST_CORNERS:
            raise LevelError(f"{entities.describe(subject.obj)} needs at least three corners")
        # One that came with a fault may take several steps to mend.
        if (fault := fault_of(points)) and not fault_of(self.points):
            raise LevelError(f"{entities.describe(subject.obj)} can't have an outline that {fault}")
        shift = self._allowed(subject.matrix.to_3x3() @ Vector((*centered(points)[0], 0)))
        x, y, _ = subject.matrix.to_3x3().inverted() @ shift
        outline = outline_from_blender(tuple((u - x, v - y) for u, v in points), space, subject.kind.aimed)
        self.store({OUTLINE: outline}, shift, is_upward=False)

    def _allowed(self, shift: Vector) -> Vector:
        """An entity that may not move stays off its middle."""
        is_locked = shift.length and moving.is_locked(self.subject.obj, vec3(shift.normalized()))
        return Vector() if is_locked else Vector(self.before.room.shortened(vec3(shift)))
