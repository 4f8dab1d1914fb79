"""One level as it is drawn in play."""

import math
from collections import defaultdict
from functools import cache
from itertools import product

import bpy
import gpu
import numpy as np
from mathutils import Matrix

from ...core.cache import UNTIL_UNREGISTER
from ...core.colors import to_linear
from ...core.geometry.mesh_shape import MeshShape
from ...core.model.level import Entity
from ...core.play.game import Brood, Game
from ...core.play.stage import Stage
from ...core.project.sections.tiles import Tiles
from ...core.tiles.ground import Floor
from ...core.tiles.layer import default_tile_of
from ...core.tiles.looks import look_of
from ...core.tiles.shapes import faces_of
from ...core.values import Values, as_vec3
from ...core.vectors import ONES, ZERO, Vec3, add, vec3
from ...scene.play.models import Floats, Model, Part, from_faces, plain_part
from ...scene.play.scenery import Placed, Scenery, copies_of, matrix_of
from ...scene.viewport.markers import Marker
from ..marker_drawing import RESTING, Look, sketch_marker, sketch_shape
from ..shaders import Source, batch_for, compiled
from ..shapes import RING_LINES, SPHERE_LINES, ball, circle, fan, lathe
from ..sketch import WHITE, Sketch, blended

_MOST_MERGED_CORNERS = 1500
"""Copies of a lighter part are merged into one batch. A heavier one is kept once, and drawn for each."""

_LIT = Source(
    "play",
    attributes=("VEC3 pos", "VEC3 color", "VEC2 uv"),
    passed_on=("VEC3 spot", "VEC3 tint", "VEC2 coords"),
    uniforms=("MAT4 model",),
    samplers=("FLOAT_2D image",),
    vertex="""
        vec4 placed = model * vec4(pos, 1.0);
        spot = placed.xyz; tint = color; coords = uv;
        gl_Position = ModelViewProjectionMatrix * placed;
    """,
    fragment="""
        vec4 texel = texture(image, coords);
        vec3 normal = normalize(cross(dFdx(spot), dFdy(spot)));
        if (texel.a < 0.5) { discard; }
        float light = 0.36 + 0.14 * normal.z + 0.55 * max(dot(normal, vec3(-0.42, 0.28, 0.86)), 0.0);
        result = vec4(tint * texel.rgb * light, 1.0);
    """,
)

_Image = tuple[str, str | None] | None


_SIDE = 16
_REACH = 3
"""How many squares are drawn on each side of the player's."""


_SIGNED_KINDS = ("door", "spawner", "trigger", "collider")
_MOST_SIGNS = 500
_MOST_SPAWNERS = 30
_CELL = 8
"""The nearest entities are found anew each time that the player has gone this far."""
_SPAWN_RADIUS = 0.18
_BALL, _DISC = ball(1), fan(circle(20))


class Meshes:
    """Lit triangles on the GPU."""

    def __init__(self, *groups: Placed) -> None:
        self._batches: list[tuple[gpu.types.GPUBatch, _Image, list[Matrix]]] = []
        merged: dict[_Image, list[tuple[Floats, Floats, Floats]]] = defaultdict(list)
        for part, matrices in (item for group in groups for item in group.items()):
            if len(matrices) > 1 and len(part.points) > _MOST_MERGED_CORNERS:
                batch = _batch(part.points, part.colors, _uvs_of(part))
                self._batches.append((batch, part.image, [Matrix(matrix) for matrix in matrices]))
            else:
                colors, uvs = (np.tile(rows, (len(matrices), 1)) for rows in (part.colors, _uvs_of(part)))
                merged[part.image].append((copies_of(part, np.asarray(matrices)), colors, uvs))
        for image, pieces in merged.items():
            self._batches.append((_batch(*map(np.concatenate, zip(*pieces, strict=True))), image, [Matrix()]))

    def draw(self, at: Matrix | None = None) -> None:
        shader = compiled(_LIT)
        shader.bind()
        for batch, name, matrices in self._batches:
            image = bpy.data.images.get(name) if name else None
            shader.uniform_sampler("image", gpu.texture.from_image(image) if image and image.size[0] else _white())
            for matrix in matrices:
                shader.uniform_float("model", matrix if at is None else at @ matrix)
                batch.draw(shader)


def _uvs_of(part: Part) -> Floats:
    return np.zeros((len(part.points), 2), np.float32) if part.uvs is None else part.uvs


def _batch(points: Floats, colors: Floats, uvs: Floats) -> gpu.types.GPUBatch:
    return batch_for(_LIT, "TRIS", {"pos": points, "color": colors, "uv": uvs})


@UNTIL_UNREGISTER.keep
@cache
def _white() -> gpu.types.GPUTexture:
    return gpu.types.GPUTexture((1, 1), data=gpu.types.Buffer("FLOAT", 4, [1.0] * 4))


class TileMeshes:
    """A layer's tiles, built in squares as the player comes near, so that a large map starts at once."""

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
            size, form = kind.size_in(entity.fields) or ONES, kind.form_in(entity.fields)
            if entity.kind == "door":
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
        diamond = lathe([(0, -0.25), (0.18, 0), (0, 0.25)], 4)
        return {plain_part(diamond, to_linear(self.stage.kind_of(key).color)): [matrix_of(key)]}
