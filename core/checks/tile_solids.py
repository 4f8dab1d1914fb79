"""The real shapes of tiles, as colliders for Play and for the checks. They are in Blender's axes and in metres."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ..geometry.bounds import Bounds
from ..geometry.grid import Cell
from ..geometry.mesh_shape import MeshShape
from ..geometry.space import DEFAULT_SPACE
from ..geometry.triangles import Triangles
from ..model.colliders import COLLIDER
from ..model.level import Entity, Level
from ..project.sections.tiles import Tiles
from ..project.settings import Project
from ..project.tile_parts import PIECES
from ..tiles.edges import Edge
from ..tiles.ground import Floor, Ground
from ..tiles.layer import Tile, is_walkable
from ..tiles.placements import Figure, Placer, Pose
from ..tiles.shapes import CLIMBING, JOINED, faces_of, triangulated
from ..vectors import UNIT_AXES, ZERO, Vec3, add, multiply, scaled, vec3
from .boxes import EntityBox

ReadModel = Callable[[Path], Triangles | None]

STAIR_STEPS = 1.25
"""How many times the usual step is taken on stairs. A kit's may be a little high, and its banisters are higher."""

_EVEN = 0.25
"""In steps. A floor whose relief is lower is walked on as a slab, so that the player doesn't bob over its joints."""
_PROBES = 4
_ROUNDING = 1e-6
_WALKED_ON = Entity("", COLLIDER, "", fields={"walkable": True})


def is_felt(above: float, radius: float, is_shut: bool) -> bool:
    """Tell whether a probe's contact, so far above its centre, is in the way. A doorway's lintel is not."""
    return -radius / 2 < above < (radius if is_shut else radius / 2)


def no_model(_path: Path) -> None:
    return None


@dataclass(slots=True)
class TileBox(EntityBox):
    """Its box is its bounds, along the world's axes."""

    floor: float = 0
    """The height of its layer."""
    is_stairs: bool = False
    is_wall: bool = False
    """Its plinth, bricks and bars are no steps."""
    is_shut: bool = False
    """It can't be walked on, so it is not passed by rolling under a rail either."""
    usual_step: float = math.inf
    """Someone whose step is higher is on stairs."""

    @property
    def top(self) -> float:
        return self.center[2] + self.half[2]

    def sill_for(self, feet: float, step: float) -> float:
        """Return how high a part of a wall may be, and still bear someone at a height."""
        if self._is_landing(feet, step, 0):
            return feet + step
        return max(feet + step * _EVEN, -math.inf if self.is_shut else min(self.floor, feet) + step)

    def probes(self, feet: float, step: float, radius: float) -> list[float]:
        """Return the heights at which a sphere feels for a wall. See `is_felt`."""
        if self._is_landing(feet, step, radius):
            return []
        lowest = self.sill_for(feet, step) + radius / 2
        heights = (lowest + 1.5 * radius * number for number in range(_PROBES if self.is_shut else 1))
        return [height for height in heights if height - radius / 2 < self.top and self.floor <= feet + step]

    def _is_landing(self, feet: float, step: float, distance: float) -> bool:
        """Stairs may end on a wall's top. Whoever is still some distance from it will have climbed as much by then."""
        return (
            step > self.usual_step + _ROUNDING and self.floor + 2 * step < feet and self.top <= feet + step + distance
        )


class _Form(NamedTuple):
    """A figure's triangles, posed about the origin."""

    triangles: Triangles
    pose: Pose
    bounds: Bounds


class TileSolids:
    """A tile that can't be walked on blocks where it stands if it is higher than a step, and else bars its cell."""

    def __init__(self, level: Level, project: Project, read_model: ReadModel) -> None:
        """`project` is in the level's space, and so is `ground`."""
        tiles = project.section(Tiles)
        self.ground = Ground(level, tiles.step)

        @cache
        def model_named(file: str) -> Triangles | None:
            return read_model(project.root / file) if project.root and file and file.isprintable() else None

        layers = (_SolidLayer(floor, tiles, self.ground, model_named) for floor in self.ground.floors)
        self._layers = [layer for layer in layers if layer.may_have_solids]
        self.is_empty = not self._layers

    def within(self, low: tuple[float, float], high: tuple[float, float]) -> list[TileBox]:
        """Return those that reach into a rectangle of the ground, at any height."""
        return [
            box
            for layer in self._layers
            for box in layer.around(low, high)
            if low[0] - box.half[0] <= box.center[0] <= high[0] + box.half[0]
            and low[1] - box.half[1] <= box.center[1] <= high[1] + box.half[1]
        ]


class _SolidLayer:
    """Its tiles are looked at only when someone comes near."""

    def __init__(
        self, floor: Floor, tiles: Tiles, ground: Ground, model_named: Callable[[str], Triangles | None]
    ) -> None:
        units = ground.space.units_per_meter
        self._floor, self._model_named = floor, model_named
        self._size, self._step = floor.tile / units, ground.step / units
        self._placer = Placer(floor.header, floor.tile_at, tiles, ground.space)
        self._forms: dict[int, _Form | None] = {}
        self._boxes: dict[tuple[int, int], list[TileBox]] = {}
        looks = self._placer.looks
        shaped = [it for it, look in looks.items() if look.parts or look.shape in _RAISED_SHAPES]
        self.may_have_solids = bool(shaped or floor.edges)
        floor.standing = {it for it in shaped if not is_walkable(floor.palette[it - 1]) and self._stands(it)}

    def around(self, low: tuple[float, float], high: tuple[float, float]) -> Iterator[TileBox]:
        """A model may reach a cell beyond its own."""
        rows = sorted(y * self._placer.direction for y in (low[1], high[1]))
        spans = (range(int(a // self._size) - 1, int(b // self._size) + 2) for a, b in ((low[0], high[0]), rows))
        for i, j in product(*spans):
            if (i, j) not in self._boxes:
                self._boxes[i, j] = list(self._boxes_at(i, j))
            yield from self._boxes[i, j]

    def _stands(self, number: int) -> bool:
        look = self._placer.looks[number]
        form = self._form_of(self._placer.figure(Tile(number, piece=2)))
        # A built-in block fills its cell, which is quicker to bar.
        return bool(form and form.bounds.high[2] > self._step) and (look.shape != "block" or bool(look.parts))

    def _boxes_at(self, i: int, j: int) -> Iterator[TileBox]:
        for spot in (Cell(i, j), Edge(i, j, 0), Edge(i, j, 1)):
            for _, number, figure, anchor in self._placer.at(spot):
                is_shut = not is_walkable(self._floor.palette[number - 1])
                bars_cell = is_shut and number not in self._floor.standing and isinstance(spot, Cell)
                if not bars_cell and (form := self._form_of(figure)):
                    yield self._box_of(form, anchor, figure, is_shut)

    def _box_of(self, form: _Form, anchor: Vec3, figure: Figure, is_shut: bool) -> TileBox:
        center, half = add(anchor, form.bounds.center), scaled(form.bounds.size, 0.5)
        shape = None
        if form.bounds.high[2] > self._step * _EVEN:
            scale = DEFAULT_SPACE.axes.swap(form.pose.scale)
            reach = multiply(vec3(max(-a, b) for a, b in zip(*form.triangles.bounds, strict=True)), scale)
            axes = Pose(ZERO, form.pose.angle, (1, 1, 1)).matrix.axes
            origin = add(anchor, form.pose.position)
            shape = MeshShape(origin, axes, DEFAULT_SPACE.axes.swap(reach), form.triangles, scale)
        is_stairs = figure.look.role == "stairs"
        is_wall = shape is not None and (is_shut or figure.look.role == "wall")
        return TileBox(center, UNIT_AXES, half, _WALKED_ON, shape, anchor[2], is_stairs, is_wall, is_shut, self._step)

    def _form_of(self, figure: Figure) -> _Form | None:
        if id(figure) not in self._forms:  # The placer keeps each figure.
            triangles, pose = self._model_named(figure.file), figure.model_pose
            if triangles is None:
                triangles, pose = _built_in(_stand_in_for(figure), figure.piece), figure.shape_pose
            self._forms[id(figure)] = _posed(triangles, pose) if triangles else None
        return self._forms[id(figure)]


_RAISED_SHAPES = ("block", *CLIMBING, *(shape for shape in JOINED if shape != "path"))


def _stand_in_for(figure: Figure) -> str:
    """Return the built-in shape that is walked into, or "". Of a model that can't be read, assume the least."""
    look = figure.look
    if figure.part in PIECES and (look.shape in CLIMBING or (figure.file and look.role == "stairs")):
        return "ramp"
    if figure.file:
        return "edge_wall" if figure.shape.startswith("edge_") and look.family == look.name else ""
    return figure.shape if figure.shape in (*_RAISED_SHAPES, "post") or figure.shape.startswith("edge_") else ""


@cache
def _built_in(shape: str, piece: int) -> Triangles | None:
    if not shape:
        return None
    faces = triangulated(faces_of(shape, ZERO, piece))
    return Triangles.of([DEFAULT_SPACE.axes.to_game(point) for face in faces for point in face.points])


def _posed(triangles: Triangles, pose: Pose) -> _Form | None:
    corners = map(DEFAULT_SPACE.axes.to_blender, triangles.bounds.corners())
    bounds = Bounds.around(map(pose.matrix.point, corners))
    return _Form(triangles, pose, bounds) if math.isfinite(sum(bounds.low) + sum(bounds.high)) else None
