"""One level as it is drawn in play."""

import math

import gpu
import numpy as np
from mathutils import Matrix

from ...core.colors import to_linear
from ...core.level import Entity
from ...core.play.game import Game
from ...core.play.spawning import Brood
from ...core.play.stage import Stage
from ...core.values import as_vec3
from ...core.vectors import ONES, ZERO, Vec3, add, vec3
from ...scene.play.models import plain_part
from ...scene.play.scenery import Placed, Scenery, matrix_of
from ...scene.viewport.markers import Marker
from ..marker_drawing import RESTING, sketch_marker
from ..shapes import CUBE_LINES, RING_LINES, SPHERE_LINES, ball, circle, fan, lathe, transformed
from ..sketch import WHITE, Sketch, blended
from .meshes import Meshes
from .tiles import TileMeshes

_SIGNED_KINDS = ("door", "spawner", "trigger", "collider")
_MOST_SIGNS = 500
_MOST_SPAWNERS = 30
_CELL = 8
"""The nearest entities are found anew each time that the player has gone this far."""
_SPAWN_RADIUS = 0.18
_BALL, _DISC = ball(1), fan(circle(20))


class Picture:
    def __init__(self, stage: Stage, scenery: Scenery) -> None:
        self.stage = stage
        self._still = Meshes(scenery.art, scenery.props)
        self._tiles = [TileMeshes(layer, stage, scenery) for layer in stage.level.layers]
        self._keys = {id: Meshes(scenery.keys.get(id) or self._token(key)) for id, key in stage.keys.items()}
        nose = lathe([(0.4, 0.8), (0, 1.5)])[:, (2, 0, 1)]
        color = to_linear(stage.project.kind("player_start").color)
        self._player = Meshes(
            {plain_part(points, it): [np.identity(4)] for points, it in ((_BALL, color), (nose, WHITE))}
        )
        self._spawn = Meshes({plain_part(_BALL, to_linear(stage.project.kind("spawner").color)): [np.identity(4)]})
        self._signed = [entity for kind in _SIGNED_KINDS for entity in stage.by_kind[kind]]
        self._centers = np.array([entity.position for entity in self._signed]).reshape(-1, 3)
        self._reaches = np.array([math.hypot(*stage.box_of(entity).half) for entity in self._signed])
        self._cell: Vec3 | None = None
        self._signs, self._wires = Sketch(), Sketch()
        self._spawners: list[Entity] = []
        self.doors: list[Entity] = []
        self.broods: list[Brood] = []

    @property
    def background(self) -> Vec3:
        spec = self.stage.project.level_fields["clear_color"]
        color = self.stage.level.settings.get(spec.name, spec.default)
        return to_linear(as_vec3(spec.default if spec.problem(color) else color))

    def draw(self, game: Game, shows_wires: bool) -> None:
        center, radius = game.shown_center, self.stage.player.radius
        self._come_to(center)
        self.broods = [game.brood_of(spawner) for spawner in self._spawners]
        gpu.state.depth_test_set("LESS_EQUAL")
        gpu.state.depth_mask_set(True)
        self._still.draw()
        for tiles in self._tiles:
            tiles.draw(center)
        for id, meshes in self._keys.items():
            if (self.stage.name, id) not in game.keys:
                meshes.draw()
        for spot in (spot for brood in self.broods for spot in brood.spots):
            self._spawn.draw(Matrix.Translation(add(spot, (0, 0, _SPAWN_RADIUS))) @ Matrix.Scale(_SPAWN_RADIUS, 4))
        shadow, outline = Sketch(), Sketch()
        if (ground := game.body.ground_under(game.body.feet)) is not None:
            shadow.add_triangles(_DISC * radius + (*center[:2], ground + 0.015), (0, 0, 0, 0.35))
        outline.add_triangles(_BALL * radius * 0.95 + center, (*WHITE, 0.2))
        # The player shows through what stands in front, and is then drawn over this wherever nothing does.
        with blended(behind_geometry=False):
            outline.draw()
        heading = Matrix.Rotation(math.atan2(game.facing[1], game.facing[0]), 4, "Z")
        self._player.draw(Matrix.Translation(center) @ heading @ Matrix.Scale(radius, 4))
        with blended():
            shadow.draw()
            self._signs.draw()
        if shows_wires:
            sphere = Sketch()
            sphere.add_lines(SPHERE_LINES * radius + center, (*WHITE, 1))
            with blended(behind_geometry=False):
                self._wires.draw()
                sphere.draw()

    def _come_to(self, point: Vec3) -> None:
        cell = vec3(part // _CELL for part in point)
        if cell == self._cell:
            return
        self._cell, self._signs, self._wires = cell, Sketch(), Sketch()
        distances = np.linalg.norm(self._centers - point, axis=1) - self._reaches
        near = [self._signed[row] for row in np.argsort(distances)[:_MOST_SIGNS]]
        self.doors = [entity for entity in near if entity.kind == "door"]
        self._spawners = [entity for entity in near if entity.kind == "spawner"][:_MOST_SPAWNERS]
        for entity in near:
            kind, matrix = self.stage.kind_of(entity), matrix_of(entity)
            size = kind.size_in(entity.fields) or ONES
            if entity.kind == "door":
                sketch_marker(self._signs, Marker(kind, entity.name, matrix, ZERO, size), RESTING)
            elif entity.kind == "spawner":
                ring = RING_LINES * self.stage.number(entity, "radius") + add(entity.position, (0, 0, 0.02))
                self._signs.add_lines(ring, (*kind.color, 0.7))
            else:
                self._wires.add_lines(transformed(CUBE_LINES * size, matrix), (*kind.color, 0.8))

    def _token(self, key: Entity) -> Placed:
        """What stands for a key that has no model."""
        diamond = lathe([(0, -0.25), (0.18, 0), (0, 0.25)], 4)
        return {plain_part(diamond, to_linear(self.stage.kind_of(key).color)): [matrix_of(key)]}
