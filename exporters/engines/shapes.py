"""The meshes of the engines' primitives, for showing them in the editor. They are in metres, with Y up."""

import math
from typing import NamedTuple

from ...core.vectors import Vec3

_SIDES, _QUARTER_STEPS = 24, 6
_BOX_FACES: list[tuple[int, ...]] = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]

Faces = list[tuple[int, ...]]


class Shape(NamedTuple):
    name: str
    lengths: tuple[tuple[str, float], ...]
    lift: float = 0
    color: Vec3 | None = None
    is_visible: bool = True

    def mesh(self) -> tuple[list[Vec3], Faces]:
        points, faces = _mesh(self.name, dict(self.lengths))
        return [(x, y + self.lift, z) for x, y, z in points], faces


class Look(NamedTuple):
    """What an engine draws for an entity."""

    model: str = ""
    """A model that the entity's `model` field doesn't name, as such a field would."""
    mesh: int | None = None
    """The one mesh of that glTF file, without its nodes' transforms."""
    scale: float = 1
    """This and the next two apply to the field's model too. It is a factor on the size at which Blender imports it."""
    up: str = "y"
    """With "z", the model's own numbers have Z up, whatever is usual for its type of file."""
    has_raw_fbx: bool = False
    shape: Shape | None = None


def _mesh(name: str, lengths: dict[str, float]) -> tuple[list[Vec3], Faces]:
    x, y, z = (lengths.get(key, 0) / 2 for key in ("width", "height", "depth"))
    if name == "box":
        return [(i * x, j * y, k * z) for i in (-1, 1) for j in (-1, 1) for k in (-1, 1)], _BOX_FACES
    if name in ("ground", "plane"):
        return [(-x, -y, z), (x, -y, z), (x, y, -z), (-x, y, -z)], [(0, 1, 2, 3)]
    radius = lengths.get("radius", lengths.get("diameter", 0) / 2)
    if name == "cylinder":
        return _turned([(0, -y), (lengths["diameterBottom"] / 2, -y), (lengths["diameterTop"] / 2, y), (0, y)])
    if name == "tube":
        return _turned([(radius, 0), (radius, 2 * y)])
    if name == "disc":
        return _turned([(radius, 0), (0, 0)])
    if name == "torus":
        return _turned([(radius + r, h) for r, h in _arc(lengths["thickness"] / 2, -2, 2)])
    waist = max(y - radius, 0)
    lower, upper = [(r, h - waist) for r, h in _arc(radius, -1, 0)], [(r, h + waist) for r, h in _arc(radius, 0, 1)]
    return _turned(lower + upper[0 if waist else 1 :])


def _arc(radius: float, first_quarter: int, last_quarter: int) -> list[tuple[float, float]]:
    steps = range(first_quarter * _QUARTER_STEPS, last_quarter * _QUARTER_STEPS + 1)
    angles = (step * math.pi / 2 / _QUARTER_STEPS for step in steps)
    return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


def _turned(profile: list[tuple[float, float]]) -> tuple[list[Vec3], Faces]:
    """Turn a line of (radius, height) points about Y."""
    angles = [side * math.tau / _SIDES for side in range(_SIDES)]
    points = [(radius * math.sin(angle), y, radius * math.cos(angle)) for radius, y in profile for angle in angles]
    faces: Faces = [
        (ring + side, ring + (side + 1) % _SIDES, ring + _SIDES + (side + 1) % _SIDES, ring + _SIDES + side)
        for ring in range(0, len(points) - _SIDES, _SIDES)
        for side in range(_SIDES)
    ]
    return points, faces
