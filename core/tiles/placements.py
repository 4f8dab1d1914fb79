"""Which models stand where. The viewport, the .glb, Play and the checks all follow this.

Everything here is in Blender's axes and in metres, as a model is once it is imported.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..geometry.affine import Affine
from ..geometry.grid import Cell
from ..geometry.space import Space
from ..project.sections.tiles import Tiles
from ..project.tile_parts import PIECES, RIMS
from ..project.tile_pictures import Picture
from ..vectors import Vec3, add
from .edges import Edge, Spot, edges_at, middle_of
from .layer import Layer, Tile
from .looks import Look, looks_of
from .pieces import SIDES

MAX_SIDE_COURSES = 32
"""How many times a side's model is repeated downwards."""

_QUARTERS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Pose(NamedTuple):
    position: Vec3
    angle: float
    """Radians about Z."""
    scale: Vec3

    @property
    def matrix(self) -> Affine:
        cos, sin, (x, y, z) = round(math.cos(self.angle), 15), round(math.sin(self.angle), 15), self.scale
        return Affine((cos * x, sin * x, 0), (-sin * y, cos * y, 0), (0, 0, z), self.position)


class Figure(NamedTuple):
    """What is drawn, posed about the origin. Many placements share one."""

    look: Look
    part: str
    """One of `PIECES` for the tile itself, else one of `TRIMS`."""
    file: str
    """From the project's root, or "" if there is no model."""
    model_pose: Pose
    shape: str
    """With `piece`, what `shapes.faces_of` draws if there is no model or it can't be read."""
    piece: int
    shape_pose: Pose

    @property
    def picture(self) -> Picture | None:
        """What is drawn with `shape_pose` in place of the shape."""
        return self.look.picture if self.part in PIECES else None


class Placement(NamedTuple):
    spot: Spot
    number: int
    """Of the tile's entry in the palette, from 1."""
    figure: Figure
    anchor: Vec3

    @property
    def file(self) -> str:
        return self.figure.file

    @property
    def matrix(self) -> Affine:
        """From the model into the level."""
        return self._moved(self.figure.model_pose)

    @property
    def shape_matrix(self) -> Affine:
        """From the built-in shape into the level."""
        return self._moved(self.figure.shape_pose)

    def _moved(self, pose: Pose) -> Affine:
        return pose._replace(position=add(pose.position, self.anchor)).matrix


def placements(layer: Layer, tiles: Tiles, space: Space) -> Iterator[Placement]:
    """Yield all that a layer draws."""
    placer = Placer(layer, layer.tile_at, tiles, space)
    spots: list[Spot] = [*layer.cells, *layer.edges]
    for spot in spots:
        yield from placer.at(spot)


class Placer:
    """Keep one to ask about a layer many times. The layer's cells and edges come through `tile_at`."""

    def __init__(self, layer: Layer, tile_at: Callable[[Spot], Tile], tiles: Tiles, space: Space) -> None:
        self.looks = looks_of(layer.palette, tiles)
        self.rimmed = [number for number, look in self.looks.items() if look.parts.keys() & RIMS]
        """The numbers of the types that draw more than their own figure on a cell."""
        self._tile_at, self._space, self.direction = tile_at, space, space.row_direction
        self._size, self._height = layer.tile / space.units_per_meter, layer.height / space.units_per_meter
        self._figures: dict[tuple[Tile, str, bool], Figure] = {}

    def at(self, spot: Spot) -> Iterator[Placement]:
        if (tile := self._tile_at(spot)).number:
            figure = self.figure(tile, on_edge=isinstance(spot, Edge))
            yield Placement(spot, tile.number, figure, self.anchor(*middle_of(spot)))
            yield from self.trims(spot)

    def trims(self, spot: Spot) -> Iterator[Placement]:
        """Yield the posts, borders and sides that the neighbours of a filled spot call for."""
        tile = self._tile_at(spot)
        if isinstance(spot, Edge):
            yield from self._posts(spot, tile)
        elif tile.number in self.rimmed:
            yield from self._rims(spot, tile)

    def figure(self, tile: Tile, trim: str = "", on_edge: bool = False) -> Figure:
        if (tile, trim, on_edge) not in self._figures:
            self._figures[tile, trim, on_edge] = self._new_figure(tile, trim, on_edge)
        return self._figures[tile, trim, on_edge]

    def _new_figure(self, tile: Tile, trim: str, on_edge: bool) -> Figure:
        look, size, angle = self.looks[tile.number], self._size, tile.turns * math.pi / 2
        part = trim or PIECES[tile.piece]
        shape = trim or (f"edge_{look.shape}" if on_edge else look.shape)
        tall = max(self._height, size / 2) if trim in ("side", "side_corner", "side_inner") else size
        tall = look.rise / self._space.units_per_meter if look.rise and not trim else tall
        is_sprite = not trim and look.picture and look.picture.is_sprite
        plain = Pose((0, 0, 0), 0 if is_sprite else angle, (size, size, tall))
        if not (variants := look.variants_of(part)):
            return Figure(look, part, "", plain, shape, tile.piece, plain)
        piece = variants[tile.variant % len(variants)]
        (x, y, z), (cos, sin) = self._space.offset_to_blender(piece.offset), _QUARTERS[tile.turns]
        position = (x * cos - y * sin, x * sin + y * cos, z)
        fitted = Pose(position, angle + math.radians(piece.turn), self._space.axes.swap(piece.scale))
        return Figure(look, part, piece.file, fitted, shape, tile.piece, plain)

    def anchor(self, u: float, v: float, drop: float = 0) -> Vec3:
        """Return the point at fractional cell coordinates."""
        return (u * self._size, v * self._size * self.direction, self._height - drop)

    def _posts(self, edge: Edge, tile: Tile) -> Iterator[Placement]:
        """A post stands wherever a wall doesn't run straight on. The first wall there that has one draws it."""
        for corner in edge.ends:
            walls = {near: self.looks[it.number] for near in edges_at(corner) if (it := self._tile_at(near)).number}
            runs_on = len(walls) == 2 and len({(near.axis, look.family) for near, look in walls.items()}) == 1
            if not runs_on and edge == next((near for near, look in walls.items() if look.has_post), None):
                figure = self.figure(Tile(tile.number, variant=tile.variant), "post")
                yield Placement(edge, tile.number, figure, self.anchor(*corner))

    def _rims(self, cell: Cell, tile: Tile) -> Iterator[Placement]:
        look = self.looks[tile.number]
        beside = [self._tile_at(Cell(cell.i + x, cell.j + y * self.direction)).number for x, y in _AROUND]
        if beside.count(tile.number) == len(beside):
            return
        others = [self.looks.get(number) for number in beside]
        facing = {"border": [bool(it and look.borders(it)) for it in others], "side": [not it for it in others]}
        for rim in (rim for rim in RIMS if rim in look.parts):
            for part, turns in _rim_parts(rim, look, facing[rim]):
                figure = self.figure(Tile(tile.number, turns, variant=tile.variant), part)
                for drop in self._courses(look) if rim == "side" and figure.file else (0,):
                    yield Placement(cell, tile.number, figure, self.anchor(*middle_of(cell), drop))

    def _courses(self, look: Look) -> list[float]:
        """Return how far below the first each repeat of a side's model is, down to height 0."""
        step = look.side_height / self._space.units_per_meter
        count = math.ceil(min(max(self._height / step - 1e-6, 1), MAX_SIDE_COURSES)) if step else 1
        return [course * step for course in range(count)]


_AROUND = (*SIDES, *((x - y, y + x) for x, y in SIDES))
"""The four sides, then the diagonal between each and the next."""


def _rim_parts(rim: str, look: Look, facing: list[bool]) -> Iterator[tuple[str, int]]:
    """Yield each part with its turns. `facing` tells which of `_AROUND` call for the rim."""
    left = {side for side in range(4) if facing[side]}
    for side in range(4):
        pair = {side, (side + 1) % 4}
        if pair <= left and f"{rim}_corner" in look.parts:
            left -= pair
            yield f"{rim}_corner", side
        has_inner = f"{rim}_inner" in look.parts or (rim == "border" and not look.parts[rim])
        if has_inner and facing[4 + side] and not any(facing[near] for near in pair):
            yield f"{rim}_inner", side
    yield from ((rim, side) for side in sorted(left))
