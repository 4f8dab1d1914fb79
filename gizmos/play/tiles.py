"""A layer's tiles in play. They are built in squares as the player comes near, so that a large map starts at once."""

import math
from collections import defaultdict
from itertools import product

import numpy as np

from ...core.geometry.grid import Cell
from ...core.play.boxes import BLENDER_SPACE
from ...core.play.lights import Lighting
from ...core.play.stage import Stage
from ...core.project.sections.tiles import Tiles
from ...core.tiles.edges import Edge, Spot
from ...core.tiles.ground import Floor
from ...core.tiles.placements import Figure, Placer, Pose
from ...core.tiles.shapes import faces_of
from ...core.vectors import Vec3
from ...scene.play.models import Model, from_faces
from ...scene.play.scenery import Placed, Scenery
from .meshes import Meshes

_SIDE = 16
_REACH = 3
"""How many squares are drawn on each side of the player's."""
_LIFT = 0.003
"""In tiles: how far a layer is drawn above an earlier one of the same height."""


class TileMeshes:
    def __init__(self, floor: Floor, stage: Stage, scenery: Scenery) -> None:
        self._floor, self._scenery, self.height = floor, scenery, floor.height
        self._placer = Placer(floor.header, floor.tile_at, stage.project.section(Tiles), BLENDER_SPACE)
        beneath = stage.ground.floors[stage.ground.floors.index(floor) + 1 :]
        self._lift = sum(other.tile * _LIFT for other in beneath if other.height == floor.height)
        self._edges: dict[tuple[int, int], list[Edge]] = defaultdict(list)
        for edge in floor.edges:
            self._edges[edge.i // _SIDE, edge.j // _SIDE].append(edge)
        self._models: dict[tuple[int, int], tuple[Model, Pose]] = {}
        self._squares: dict[tuple[int, ...], Meshes] = {}

    def draw(self, around: Vec3, lighting: Lighting) -> None:
        middle = (math.floor(part / self._floor.tile / _SIDE) for part in around[:2])
        near = product(*(range(index - _REACH, index + _REACH + 1) for index in middle))
        self._squares = {square: self._squares.get(square) or self._build(*square) for square in near}
        for meshes in self._squares.values():
            meshes.draw(lighting=lighting)

    def _build(self, column: int, row: int) -> Meshes:
        cells = product(range(column * _SIDE, (column + 1) * _SIDE), range(row * _SIDE, (row + 1) * _SIDE))
        spots: list[Spot] = [Cell(i, j) for i, j in cells if self._floor.number_at(i, j)]
        anchors = defaultdict(list)
        for spot in (*spots, *self._edges.get((column, row), ())):
            for _, _, figure, anchor in self._placer.at(spot):
                key = (id(figure), (spot.i + spot.j) % 2)  # The placer keeps each figure.
                if key not in self._models:
                    self._models[key] = self._model(figure, key[1])
                anchors[key].append(anchor)
        placed: Placed = defaultdict(list)
        for key, found in anchors.items():
            model, pose = self._models[key]
            matrices = np.tile(np.identity(4), (len(found), 1, 1))
            matrices[:, :3] = np.transpose(pose.matrix)
            matrices[:, :3, 3] += np.add(found, (0, 0, self._lift))
            for part in model:
                placed[part].extend(matrices)
        return Meshes(placed)

    def _model(self, figure: Figure, variant: int) -> tuple[Model, Pose]:
        if own := self._scenery.model_named(figure.file):
            return own, figure.model_pose
        if figure.picture and (picture := self._scenery.pictures.get(figure.picture)):
            return picture, figure.shape_pose
        return from_faces(faces_of(figure.shape, figure.look.color, figure.piece, variant)), figure.shape_pose
