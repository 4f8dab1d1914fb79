"""A level's tiles, built in squares as the player comes near, so that a large map starts at once."""

import math
from collections import defaultdict
from itertools import product

import numpy as np

from ...core.play.stage import Stage
from ...core.sections.tiles import Tiles
from ...core.tiles.ground import Floor
from ...core.tiles.layer import default_tile_of
from ...core.tiles.looks import look_of
from ...core.tiles.shapes import faces_of
from ...core.values import Values
from ...core.vectors import Vec3
from ...scene.play.models import Model, from_faces
from ...scene.play.scenery import Placed, Scenery
from .meshes import Meshes

_SIDE = 16
_REACH = 3
"""How many squares are drawn on each side of the player's."""


class TileMeshes:
    def __init__(self, layer: Values, stage: Stage, scenery: Scenery) -> None:
        tile = default_tile_of(stage.level)
        self._floor, self._scenery = Floor(layer, tile), scenery
        self._turns, self._pieces = (Floor(layer | {"rows": layer.get(key)}, tile) for key in ("turns", "pieces"))
        self._looks = [look_of(entry, stage.project.section(Tiles)) for entry in self._floor.palette]
        self._models: dict[tuple[int, int, int], tuple[Model, float]] = {}
        self._squares: dict[tuple[int, ...], Meshes] = {}

    def draw(self, around: Vec3) -> None:
        middle = (math.floor(part / self._floor.tile / _SIDE) for part in around[:2])
        near = product(*(range(index - _REACH, index + _REACH + 1) for index in middle))
        self._squares = {square: self._squares.get(square) or self._build(*square) for square in near}
        for meshes in self._squares.values():
            meshes.draw()

    def _build(self, column: int, row: int) -> Meshes:
        floor = self._floor
        cells = defaultdict(list)
        for i, j in product(range(column * _SIDE, (column + 1) * _SIDE), range(row * _SIDE, (row + 1) * _SIDE)):
            if number := floor.number_at(i, j):
                cells[number, self._pieces.number_at(i, j), (i + j) % 2].append((i, j, self._turns.number_at(i, j)))
        placed: Placed = defaultdict(list)
        for key, found in cells.items():
            (model, scale), (across, along, turns) = self._model(*key), np.array(found).T
            cos, sin = np.cos(turns * math.pi / 2) * scale, np.sin(turns * math.pi / 2) * scale
            matrices = np.tile(np.diag((0.0, 0.0, scale, 1.0)), (len(found), 1, 1))
            matrices[:, 0, 0], matrices[:, 0, 1], matrices[:, 1, 0], matrices[:, 1, 1] = cos, -sin, sin, cos
            matrices[:, :2, 3] = (np.column_stack((across, along)) + 0.5) * floor.tile
            matrices[:, 2, 3] = floor.height
            for part in model:
                placed[part].extend(matrices)
        return Meshes(placed)

    def _model(self, number: int, piece: int, variant: int) -> tuple[Model, float]:
        """Return it with its scale: a model keeps its own size, and a shape takes the layer's."""
        key = (number, piece, variant)
        if key not in self._models:
            look = self._looks[number - 1]
            own = self._scenery.model_named(look.models[piece])
            shape = from_faces(faces_of(look.shape, look.color, piece, variant))
            self._models[key] = (own, 1) if own else (shape, self._floor.tile)
        return self._models[key]
