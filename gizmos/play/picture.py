"""One level as it is drawn in play."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import gpu
import numpy as np
from mathutils import Matrix

from ...core.colors import to_linear
from ...core.geometry.mesh_shape import MeshShape
from ...core.model.level import Entity
from ...core.play.game import Brood, Game
from ...core.play.lights import Lighting
from ...core.play.stage import Stage
from ...core.tiles.storeys import is_above
from ...core.values import as_vec3
from ...core.vectors import ONES, ZERO, Vec3, add, vec3
from ...scene.play.models import Part, plain_part
from ...scene.play.scenery import Placed, Scenery, bounds_of, matrix_of
from ...scene.viewport.markers import Marker
from ..marker_drawing import RESTING, Look, sketch_marker, sketch_shape
from ..shapes import RING_LINES, SPHERE_LINES, ball, circle, cube, fan, lathe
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
_DIAMOND = lathe([(0, -0.25), (0.18, 0), (0, 0.25)], 4)
_TOKENS = {
    "box": cube(0.6, 0.3),
    "sphere": ball(0.3, 0.3),
    "figure": np.concatenate((lathe([(0.3, 0), (0.1, 0.85)]), ball(0.2, 1))),
}
"""What stands for an entity that has no model, by its kind's shape."""
_UNSEEN_KINDS = (*_SIGNED_KINDS, "player_start", "camera", "spline")


class Picture:
    def __init__(self, stage: Stage, scenery: Scenery) -> None:
        self.stage = stage
        found = (stage.by_id[id] for id in sorted(scenery.bare) if id in stage.by_id and id not in stage.keys)
        bare = [it for it in found if it.kind not in _UNSEEN_KINDS and not stage.kind_of(it).aimed]
        tokens = self._tokens(it for it in bare if not stage.kind_of(it).size_field)
        self._still = {floor: Meshes(it) for floor, it in self._by_storey(scenery.art, scenery.props, tokens).items()}
        self._tiles = [TileMeshes(floor, stage, scenery) for floor in stage.ground.floors if floor.is_drawn]
        self._all_lights = self._lighting = Lighting.of(stage)
        self._keys = {id: Meshes(scenery.keys.get(id) or self._token(key)) for id, key in stage.keys.items()}
        nose = lathe([(0.4, 0.8), (0, 1.5)])[:, (2, 0, 1)]
        color = to_linear(stage.project.kind("player_start").color)
        self._player = Meshes(
            {plain_part(points, it): [np.identity(4)] for points, it in ((_BALL, color), (nose, WHITE))}
        )
        self._spawn = Meshes({plain_part(_BALL, to_linear(stage.project.kind("spawner").color)): [np.identity(4)]})
        self._signed = [entity for kind in _SIGNED_KINDS for entity in stage.by_kind[kind]] + bare
        self._centers = np.array([entity.position for entity in self._signed]).reshape(-1, 3)
        self._reaches = np.array([math.hypot(*stage.box_of(entity).half) for entity in self._signed])
        self._cell: tuple[Vec3, float] | None = None
        self._signs, self._wires = Sketch(), Sketch()
        self._spawners: list[Entity] = []
        self.named: list[Entity] = []
        """The near doors, and what has no model."""
        self.broods: list[Brood] = []

    @property
    def background(self) -> Vec3:
        return to_linear(as_vec3(self.stage.setting("clear_color")))

    def is_cut_away(self, entity: Entity, ceiling: float) -> bool:
        middle, reach = entity.position[2], self.stage.box_of(entity).reach()[2]
        return is_above(middle - reach, middle + reach, ceiling, self.stage.ground.step)

    def draw(self, game: Game, shows_wires: bool) -> None:
        center, radius = game.shown_center, self.stage.player.radius
        self._come_to(center, game.ceiling)
        self.broods = [game.brood_of(spawner) for spawner in self._spawners]
        gpu.state.depth_test_set("LESS_EQUAL")
        gpu.state.depth_mask_set(True)
        for floor, meshes in self._still.items():
            if floor < game.ceiling:
                meshes.draw(lighting=self._lighting)
        for tiles in self._tiles:
            if tiles.height < game.ceiling:
                tiles.draw(center, self._lighting)
        for id, meshes in self._keys.items():
            if (self.stage.name, id) not in game.keys and not self.is_cut_away(self.stage.keys[id], game.ceiling):
                meshes.draw()
        for spot in (spot for brood in self.broods for spot in brood.spots):
            self._spawn.draw(Matrix.Translation(add(spot, (0, 0, _SPAWN_RADIUS))) @ Matrix.Scale(_SPAWN_RADIUS, 4))
        shadow, outline = Sketch(), Sketch()
        if (ground := game.body.ground_under(game.body.feet)) is not None:
            shadow.add_triangles(_DISC * radius + (*center[:2], ground + 0.015), (0, 0, 0, 0.35))
        outline.add_triangles(_BALL * radius * 0.95 + center, (*WHITE, 0.2))
        # The player shows through what stands in front, and is then drawn over this wherever nothing does.
        outline.draw_on_top()
        heading = Matrix.Rotation(math.atan2(game.facing[1], game.facing[0]), 4, "Z")
        self._player.draw(Matrix.Translation(center) @ heading @ Matrix.Scale(radius, 4))
        with blended():
            shadow.draw()
            self._signs.draw()
        if shows_wires:
            sphere = Sketch()
            sphere.add_lines(SPHERE_LINES * radius + center, (*WHITE, 1))
            self._wires.draw_on_top()
            sphere.draw_on_top()

    def _come_to(self, point: Vec3, ceiling: float) -> None:
        cell = (vec3(part // _CELL for part in point), ceiling)
        if cell == self._cell:
            return
        self._cell, self._signs, self._wires = cell, Sketch(), Sketch()
        distances = np.linalg.norm(self._centers - point, axis=1) - self._reaches
        near = [self._signed[row] for row in np.argsort(distances)[:_MOST_SIGNS]]
        near = [entity for entity in near if not self.is_cut_away(entity, ceiling)]
        self._lighting = self._all_lights.near(point, ceiling)
        self.named = [entity for entity in near if entity.kind == "door" or entity.kind not in _SIGNED_KINDS]
        self._spawners = [entity for entity in near if entity.kind == "spawner"][:_MOST_SPAWNERS]
        for entity in near:
            kind, matrix = self.stage.kind_of(entity), matrix_of(entity)
            size, form = kind.size_in(entity.fields) or ONES, kind.form_in(entity.fields)
            if entity.kind not in _SIGNED_KINDS and not kind.size_field:
                continue
            if entity.kind == "door" or entity.kind not in _SIGNED_KINDS:
                sketch_marker(self._signs, Marker(kind, entity.name, matrix, ZERO, size, form=form), RESTING)
            elif entity.kind == "spawner":
                ring = RING_LINES * self.stage.number(entity, "radius") + add(entity.position, (0, 0, 0.02))
                self._signs.add_lines(ring, (*kind.color, 0.7))
            elif isinstance(shape := self.stage.box_of(entity).inner, MeshShape):
                self._wires.add_lines(shape.edge_ends(), (*kind.color, 0.8))
            else:
                sketch_shape(self._wires, form, size, matrix, kind.color, Look(line=0.8, fill=0))

    def _token(self, key: Entity) -> Placed:
        """What stands for a key that has no model."""
        return {plain_part(_DIAMOND, to_linear(self.stage.kind_of(key).color)): [matrix_of(key)]}

    def _tokens(self, entities: Iterable[Entity]) -> Placed:
        parts: dict[str, Part] = {}
        placed: Placed = defaultdict(list)
        for entity in entities:
            kind = self.stage.kind_of(entity)
            if kind.name not in parts:
                points = _TOKENS.get(kind.shape, _DIAMOND * 1.5 + (0, 0, 0.4))
                parts[kind.name] = plain_part(points, to_linear(kind.color))
            # An engine's entity may be scaled up for a model that isn't known here.
            scale = vec3(min(abs(part), 1) for part in entity.scale)
            placed[parts[kind.name]].append(matrix_of(replace(entity, scale=scale)))
        return placed

    def _by_storey(self, *groups: Placed) -> dict[float, Placed]:
        """Sort copies by the height of the floor that they are on. That of the lowest storey is minus infinity."""
        floors = [storey.height for storey in self.stage.storeys[1:]]
        found: dict[float, Placed] = defaultdict(lambda: defaultdict(list))
        for part, matrices in (item for group in groups for item in group.items()):
            for matrix, (bottom, top) in zip(matrices, bounds_of(part, matrices)[:, :, 2].tolist(), strict=True):
                under = (floor for floor in floors if is_above(bottom, top, floor, self.stage.ground.step))
                found[max(under, default=-math.inf)][part].append(matrix)
        return found
