"""A level made ready to be played."""

import math
from collections import defaultdict
from collections.abc import Callable, Container
from functools import cached_property

from ..checks.boxes import EntityBox
from ..edits.space_conversion import convert_level
from ..model.kinds import Kind
from ..model.level import Entity, Level
from ..project.sections.player import Player
from ..project.sections.tiles import Tiles
from ..project.settings import Project
from ..tiles.ground import Ground
from ..values import Value, as_number
from ..vectors import Vec3
from .boxes import BLENDER_SPACE, BoxesNear, Top

ArtBelow = Callable[[Vec3], Top | None]
"""Finds the level's art straight below a point."""

_KEY_REACH = 0.5
"""How near a key that has neither a size nor a radius is picked up."""


class Stage:
    def __init__(self, level: Level, project: Project, key_ids: Container[str] = ()) -> None:
        """`key_ids` are the entities here that unlock a door, in this level or another."""
        self.name, self.game_space = level.name, level.space
        self.level = convert_level(level, BLENDER_SPACE, project)
        self.project = project.in_space(BLENDER_SPACE)
        self.player = self.project.section(Player)
        self.ground = Ground(self.level, self.project.section(Tiles).step)
        self.art_below: ArtBelow = lambda _point: None
        self.has_mesh_between: Callable[[Vec3, Vec3], bool] = lambda _start, _end: False
        self.by_id = {entity.id: entity for entity in self.level.entities}
        self.by_kind: dict[str, list[Entity]] = defaultdict(list)
        for entity in self.level.entities:
            self.by_kind[entity.kind].append(entity)
        self.keys = {entity.id: entity for entity in self.level.entities if entity.id in key_ids}
        self.colliders = BoxesNear(map(self.box_of, self.by_kind["collider"]), 2 * self.player.radius)
        volumes = {entity.id: entity for entity in (*self.by_kind["trigger"], *self.by_kind["door"])} | self.keys
        widest = max(map(self.reach_of, self.keys.values()), default=0)
        self._volumes = BoxesNear(map(self.box_of, volumes.values()), self.player.radius + widest)

    def kind_of(self, entity: Entity) -> Kind:
        return self.project.kind(entity.kind)

    def box_of(self, entity: Entity) -> EntityBox:
        return EntityBox.of(entity, self.kind_of(entity), BLENDER_SPACE, self.level.find_triangles)

    def value(self, entity: Entity, name: str) -> Value:
        """Return a field, or its default if it is absent or of the wrong type, which is for the checks to report."""
        spec = self.kind_of(entity).fields.get(name)
        if spec is None:
            return None
        value = entity.fields.get(name, spec.default)
        return spec.default if spec.type_problem(value) else value

    def number(self, entity: Entity, name: str) -> float:
        return as_number(self.value(entity, name) or 0)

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
        gaps = ((box, math.dist(box.shape.nearest_point(center), center)) for box in self._volumes.at(*center[:2]))
        return [box.entity for box, gap in gaps if gap <= self.player.radius + self.reach_of(box.entity) + 1e-4]

    @cached_property
    def active_camera(self) -> Entity | None:
        return next((camera for camera in self.by_kind["camera"] if self.value(camera, "active")), None)
