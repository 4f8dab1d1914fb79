"""A level made ready to be played."""

import math
from collections import defaultdict
from collections.abc import Callable, Container
from functools import cached_property
from itertools import product

from ..checks.boxes import BoxHash, EntityBox
from ..checks.tile_solids import ReadModel, TileSolids, no_model
from ..edits.space_conversion import convert_level
from ..geometry.rays import Ray
from ..model.colliders import LAYERS
from ..model.kinds import Kind
from ..model.level import Entity, Level
from ..project.sections.player import Player
from ..project.settings import Project
from ..tiles.storeys import HEADROOM_METERS, storey_at, storeys_of
from ..values import Value, as_number
from ..vectors import Vec3
from .boxes import BLENDER_SPACE, Top

ArtBelow = Callable[[Vec3], Top | None]
"""Finds the level's art straight below a point."""

_NEARLY_UP = 1
_MOST_CELLS = 32
_KEY_REACH = 0.5
"""How near a key that has neither a size nor a radius is picked up."""


class Stage:
    def __init__(
        self, level: Level, project: Project, key_ids: Container[str] = (), read_model: ReadModel = no_model
    ) -> None:
        """`key_ids` are the entities here that unlock a door, in this level or another."""
        self.name, self.game_space = level.name, level.space
        self.level = convert_level(level, BLENDER_SPACE, project)
        self.project = project.in_space(BLENDER_SPACE)
        self.player = self.project.section(Player)
        self.solids = TileSolids(self.level, self.project, read_model)
        self.ground = self.solids.ground
        self.storeys = storeys_of(((floor.height, floor.tile) for floor in self.ground.floors), self.ground.step)
        self.always_cuts_away = False
        """Otherwise the storeys above are cut away only near where they cover the player."""
        self.art_along: Callable[[Ray, float, float], float] = lambda _ray, reach, _ceiling: reach
        self.art_below: ArtBelow = lambda _point: None
        self.has_mesh_between: Callable[[Vec3, Vec3], bool] = lambda _start, _end: False
        self.by_id = self.level.by_id()
        self.by_kind: dict[str, list[Entity]] = defaultdict(list)
        for entity in self.level.entities:
            self.by_kind[entity.kind].append(entity)
        self.keys = {entity.id: entity for entity in self.level.entities if entity.id in key_ids}
        colliders = filter(self.collides, self.by_kind["collider"])
        self.colliders = BoxHash(map(self.box_of, colliders), BLENDER_SPACE, 2 * self.player.radius)
        volumes = {entity.id: entity for entity in (*self.by_kind["trigger"], *self.by_kind["door"])} | self.keys
        widest = max(map(self.reach_of, self.keys.values()), default=0)
        self._volumes = BoxHash(map(self.box_of, volumes.values()), BLENDER_SPACE, self.player.radius + widest)

    def kind_of(self, entity: Entity) -> Kind:
        return self.project.kind(entity.kind)

    def box_of(self, entity: Entity) -> EntityBox:
        return EntityBox.of(entity, self.kind_of(entity), BLENDER_SPACE, self.level.find_triangles)

    def value(self, entity: Entity, name: str) -> Value:
        """Return a field, or its default if it is absent or of the wrong type."""
        spec = self.kind_of(entity).fields.get(name)
        return spec.or_default(entity.fields.get(name, spec.default)) if spec else None

    def number(self, entity: Entity, name: str) -> float:
        return as_number(self.value(entity, name) or 0)

    def setting(self, name: str) -> Value:
        spec = self.project.level_fields[name]
        value = self.level.settings.get(name, spec.default)
        return spec.default if spec.problem(value) else value

    def describe(self, entity: Entity) -> str:
        return f'{self.kind_of(entity).label} "{entity.name or entity.id}"'

    def reach_of(self, entity: Entity) -> float:
        """Return how far beyond its box an entity is touched. For a key without one, that is its radius."""
        kind = self.kind_of(entity)
        if kind.size_field:
            return 0
        radii = (self.number(entity, name) for name, spec in kind.fields.items() if spec.handle and not spec.is_list)
        return float(next(radii, 0) or _KEY_REACH)

    def touched(self, center: Vec3) -> list[Entity]:
        """Return the keys, triggers and doors that the player's sphere touches."""
        gaps = ((box, math.dist(box.shape.nearest_point(center), center)) for box in self._volumes.near(*center[:2]))
        return [box.entity for box, gap in gaps if gap <= self.player.radius + self.reach_of(box.entity) + 1e-4]

    def ceiling_over(self, feet: Vec3, eye: Vec3) -> float:
        """Return the height from which the level is cut away. A storey shows once its floor is nearly climbed."""
        own = storey_at(self.storeys, feet[2])
        if own.ceiling - feet[2] <= min(_NEARLY_UP, (own.ceiling - own.height) / 3):
            own = storey_at(self.storeys, own.ceiling)
        if self.always_cuts_away or own.ceiling == math.inf:
            return own.ceiling
        above = [floor for floor in self.ground.floors if floor.height >= own.ceiling]
        if any(floor.number_at(*(int(at // floor.tile) for at in feet[:2])) for floor in above):
            return own.ceiling
        # With no room to stand under it, it is a hill and not a roof.
        for floor in (floor for floor in above if floor.height - own.height >= HEADROOM_METERS):
            ends = (sorted((feet[axis] // floor.tile, eye[axis] // floor.tile)) for axis in (0, 1))
            for i, j in product(*(range(int(low) - 1, int(min(high, low + _MOST_CELLS)) + 2) for low, high in ends)):
                middle = ((i + 0.5) * floor.tile, (j + 0.5) * floor.tile)
                if floor.number_at(i, j) and self.ground.footing_near(*middle, own.height):
                    return own.ceiling
        return math.inf

    def sight_along(self, ray: Ray, reach: float, ceiling: float) -> float:
        """Return how far a ray gets past the tiles, art and models under a ceiling, up to `reach`."""
        (x, y, z), (far_x, far_y, far_z) = ray.origin, ray.at(reach)
        for box in self.solids.within((min(x, far_x), min(y, far_y)), (max(x, far_x), max(y, far_y))):
            if box.floor < ceiling and box.top > min(z, far_z) and box.spans(ray):
                reach = min([reach, *(span.enter for span in box.shape.spans(ray) if span.enter >= 0)])
        return self.art_along(ray, reach, ceiling)

    def collides(self, collider: Entity) -> bool:
        layers, wanted = self.value(collider, LAYERS), self.player.collides_with
        return wanted is None or not isinstance(layers, list) or any(layer in wanted for layer in layers)

    @cached_property
    def active_camera(self) -> Entity | None:
        return next((camera for camera in self.by_kind["camera"] if self.value(camera, "active")), None)
