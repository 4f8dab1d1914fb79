"""Entities' boxes in the world, and a spatial hash that finds those near a spot."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ..geometry.mesh_shape import MeshShape
from ..geometry.rays import Box
from ..geometry.rotations import axes_of
from ..geometry.shapes import Shape
from ..geometry.space import Space
from ..model.colliders import FindTriangles, no_triangles
from ..model.kinds import Kind
from ..model.level import Entity
from ..model.shape_fields import standing_axis
from ..vectors import Vec3


@dataclass(slots=True)
class EntityBox(Box):
    entity: Entity
    inner: Shape | None = None
    """The entity's true shape, if this box is only its bounds."""

    @property
    def shape(self) -> Box:
        return self.inner or self

    @property
    def is_mesh(self) -> bool:
        return isinstance(self.inner, MeshShape)

    @classmethod
    def of(cls, entity: Entity, kind: Kind, space: Space, find_triangles: FindTriangles = no_triangles) -> "EntityBox":
        """A kind without a size gives a point, and a mesh without triangles its box."""
        box = cls.sized(entity, kind.size_in(entity.fields) or (0, 0, 0))
        shape: Shape
        if form := kind.form_in(entity.fields):
            shape = form.in_box(box, standing_axis(space, kind.aimed), entity.scale)
        elif kind.is_mesh(entity.fields) and (triangles := find_triangles(entity.id, entity.fields)):
            shape = MeshShape.of(triangles, box, entity.scale, space)
        else:
            return box
        return cls(shape.center, shape.axes, shape.half, entity, shape)

    @classmethod
    def sized(cls, entity: Entity, size: Vec3) -> "EntityBox":
        (x, y, z), scale = size, entity.scale
        half = (abs(x * scale[0]) / 2, abs(y * scale[1]) / 2, abs(z * scale[2]) / 2)
        return cls(entity.position, axes_of(entity.rotation), half, entity)


def offset_in_world(entity: Entity, offset: Vec3) -> Vec3:
    """Written out, because it is done for every door of a level."""
    (x, y, z, w), position, scale = entity.rotation, entity.position, entity.scale
    a, b, c = offset[0] * scale[0], offset[1] * scale[1], offset[2] * scale[2]
    k = 2.0 / (x * x + y * y + z * z + w * w)
    d, e, f = k * (y * c - z * b), k * (z * a - x * c), k * (x * b - y * a)
    return (
        position[0] + a + w * d + y * f - z * e,
        position[1] + b + w * e + z * d - x * f,
        position[2] + c + w * f + x * e - y * d,
    )


_LEAST_CELL = 4.0
"""In metres. Each size of cell costs every search a look-up, so all small boxes share one."""

_Entry = tuple[float, float, float, float, EntityBox]
"""A box after its footprint with the margin: the least and greatest coordinate on each ground axis."""


class BoxHash:
    """Each box lies in a grid of cells about its own size, so a floor, a long wall and a crate cost the same."""

    def __init__(self, boxes: Iterable[EntityBox], space: Space, margin: float = 0) -> None:
        first, second = space.ground_axes
        self._grids: dict[tuple[float, float], dict[tuple[float, float], list[_Entry]]] = {}
        least = _LEAST_CELL * space.units_per_meter
        for box in boxes:
            position, reach = box.center, box.reach()
            u, v, du, dv = position[first], position[second], reach[first] + margin, reach[second] + margin
            width, depth = least if 2 * du < least else _cell_size(du), least if 2 * dv < least else _cell_size(dv)
            cells = self._grids.get((width, depth))
            if cells is None:
                cells = self._grids[width, depth] = defaultdict(list)
            entry = (u - du, u + du, v - dv, v + dv, box)
            i, far_i, j, far_j = entry[0] // width, entry[1] // width, entry[2] // depth, entry[3] // depth
            cells[i, j].append(entry)
            if far_i != i:
                cells[far_i, j].append(entry)
            if far_j != j:
                cells[i, far_j].append(entry)
                if far_i != i:
                    cells[far_i, far_j].append(entry)

    def near(self, u: float, v: float) -> list[EntityBox]:
        """Return the boxes whose bounds are within the margin of a spot on the ground, at any height."""
        found = []
        for (width, depth), cells in self._grids.items():
            for low_u, high_u, low_v, high_v, box in cells.get((u // width, v // depth), ()):
                if low_u <= u <= high_u and low_v <= v <= high_v:
                    found.append(box)
        return found


def _cell_size(reach: float) -> float:
    """Return a power of four that is more than twice the reach, so that a box lies in two cells at most."""
    return 4.0 ** (math.frexp(reach)[1] // 2 + 1)
