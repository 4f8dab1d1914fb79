"""The game's axes and units, and the way between them and Blender's."""

import math
from dataclasses import dataclass
from functools import cached_property

from ..vectors import UNIT_AXES, Vec3, cross, dot, scaled
from . import rotations
from .rotations import Quat

UP_AXES = ("y", "z")
HANDEDNESS = ("right", "left")


@dataclass(frozen=True)
class Axes:
    """A change of axes that only swaps and flips: game axis `i` is Blender's `order[i]` times `signs[i]`.

    Every order used here is its own inverse.
    """

    order: tuple[int, int, int]
    signs: tuple[int, int, int]

    def swap(self, extents: Vec3) -> Vec3:
        """Reorder sizes or scales, which have no sign. It works in both directions."""
        return (extents[self.order[0]], extents[self.order[1]], extents[self.order[2]])

    def to_game(self, vector: Vec3) -> Vec3:
        return self._flip(self.swap(vector))

    def to_blender(self, vector: Vec3) -> Vec3:
        return self.swap(self._flip(vector))

    @cached_property
    def determinant(self) -> float:
        x, y, z = map(self.to_game, UNIT_AXES)
        return dot(cross(x, y), z)

    def _flip(self, vector: Vec3) -> Vec3:
        return (vector[0] * self.signs[0], vector[1] * self.signs[1], vector[2] * self.signs[2])


_WORLD_AXES = {
    ("y", "right"): Axes((0, 2, 1), (1, 1, -1)),
    ("y", "left"): Axes((0, 2, 1), (1, 1, 1)),
    ("z", "right"): Axes((0, 1, 2), (1, 1, 1)),
    ("z", "left"): Axes((0, 1, 2), (1, -1, 1)),
}
_AIMED_AXES = {"right": Axes((0, 1, 2), (1, 1, 1)), "left": Axes((0, 1, 2), (1, 1, -1))}
# In quarter turns about X: from an ordinary entity's local axes to those of a camera or light.
_AIMED_TURNS = {("y", "right"): -1, ("y", "left"): 1, ("z", "right"): 0, ("z", "left"): 2}


@dataclass(frozen=True)
class Space:
    """`aimed` marks cameras and lights, whose own axes are +Y up and Z along the view in every space."""

    up: str = "y"
    handedness: str = "right"
    units_per_meter: float = 1

    @cached_property
    def axes(self) -> Axes:
        return _WORLD_AXES[self.up, self.handedness]

    @property
    def up_axis(self) -> int:
        return 1 if self.up == "y" else 2

    @property
    def ground_axes(self) -> tuple[int, int]:
        return (0, 2) if self.up == "y" else (0, 1)

    @cached_property
    def row_direction(self) -> int:
        """1 if the second ground axis, along which a grid's rows count, is Blender's Y, and -1 if it opposes that."""
        return self.axes.signs[self.ground_axes[1]]

    def ground_point(self, u: float, v: float, height: float) -> Vec3:
        """Return the point that has two coordinates on the ground and a height."""
        return (u, height, v) if self.up == "y" else (u, v, height)

    def ground_coordinates(self, point: Vec3) -> Vec3:
        """Invert `ground_point`."""
        return self.ground_point(*point)

    def ratio_to(self, other: "Space") -> float:
        """Return what a length in this space is multiplied by in another."""
        return other.units_per_meter / self.units_per_meter

    def local_axes(self, aimed: bool) -> Axes:
        return _AIMED_AXES[self.handedness] if aimed else self.axes

    def point_to_game(self, point: Vec3) -> Vec3:
        return scaled(self.axes.to_game(point), self.units_per_meter)

    def point_to_blender(self, point: Vec3) -> Vec3:
        return scaled(self.axes.to_blender(point), 1 / self.units_per_meter)

    def offset_to_game(self, offset: Vec3, aimed: bool = False) -> Vec3:
        return scaled(self.local_axes(aimed).to_game(offset), self.units_per_meter)

    def offset_to_blender(self, offset: Vec3, aimed: bool = False) -> Vec3:
        return scaled(self.local_axes(aimed).to_blender(offset), 1 / self.units_per_meter)

    def size_to_game(self, size: Vec3, aimed: bool = False) -> Vec3:
        return scaled(self.local_axes(aimed).swap(size), self.units_per_meter)

    def size_to_blender(self, size: Vec3, aimed: bool = False) -> Vec3:
        return scaled(self.local_axes(aimed).swap(size), 1 / self.units_per_meter)

    def rotation_to_game(self, rotation: Quat, aimed: bool = False) -> Quat:
        # A mirror reverses the sense of a turn, hence the determinant.
        turned = (*scaled(self.axes.to_game(rotation[:3]), self.axes.determinant), rotation[3])
        return rotations.compose(turned, self._aimed_turn) if aimed else turned

    def rotation_to_blender(self, rotation: Quat, aimed: bool = False) -> Quat:
        if aimed:
            rotation = rotations.compose(rotation, rotations.inverse(self._aimed_turn))
        return (*scaled(self.axes.to_blender(rotation[:3]), self.axes.determinant), rotation[3])

    @cached_property
    def _aimed_turn(self) -> Quat:
        return rotations.about_axis(UNIT_AXES[0], _AIMED_TURNS[self.up, self.handedness] * math.pi / 2)


DEFAULT_SPACE = Space()
