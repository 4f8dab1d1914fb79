"""Children's transforms relative to their parents, so that moving a parent counts as no edit of its children."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..geometry import rotations
from ..geometry.rotations import Quat
from ..graphs import parents_first
from ..model.level import Entity, Level
from ..vectors import ONES, ZERO, Vec3, add, multiply, subtract, vec3

_DECIMALS = 7
_NOISE, _RELATIVE_NOISE = 1e-4, 2e-6
"""What a file's decimals and Blender's 32-bit floats may do to a number."""


class Pose(NamedTuple):
    position: Vec3 = ZERO
    rotation: Quat = rotations.IDENTITY
    scale: Vec3 = ONES

    @classmethod
    def of(cls, entity: Entity) -> "Pose":
        return cls(entity.position, entity.rotation, entity.scale)

    def given_to(self, entity: Entity) -> Entity:
        return replace(entity, position=self.position, rotation=self.rotation, scale=self.scale)

    def within(self, parent: "Pose") -> "Pose":
        back, shrink = rotations.inverse(rotations.unit(parent.rotation)), vec3(1 / part for part in parent.scale)
        position = multiply(rotations.rotate(back, subtract(self.position, parent.position)), shrink)
        return Pose(position, rotations.compose(back, self.rotation), multiply(self.scale, shrink))

    def out_of(self, parent: "Pose") -> "Pose":
        turn = rotations.unit(parent.rotation)
        position = add(parent.position, rotations.rotate(turn, multiply(self.position, parent.scale)))
        return Pose(position, rotations.compose(turn, self.rotation), multiply(self.scale, parent.scale))

    def snapped(self, models: Sequence["Pose"]) -> "Pose":
        """Take each part from the first model that only rounding sets apart from it."""

        def nearest(part: Sequence[float], others: list[Sequence[float]], may_flip: bool = False) -> Sequence[float]:
            spellings = [part, [-number for number in part]] if may_flip else [part]
            noise = _NOISE + _RELATIVE_NOISE * math.hypot(*part)
            close = (other for other in others if any(math.dist(it, other) <= noise for it in spellings))
            return next(close, [round(number, _DECIMALS) for number in part])

        return Pose(
            vec3(nearest(self.position, [model.position for model in models])),
            rotations.quat(nearest(self.rotation, [model.rotation for model in models], may_flip=True)),
            vec3(nearest(self.scale, [model.scale for model in models])),
        )


class Riders:
    """The entities that have one parent in all versions of a level, where that parent isn't in one place in all."""

    def __init__(self, versions: Sequence[Level]) -> None:
        self.versions = versions
        self.by_id = [level.by_id() for level in versions]
        children = {entity.id: entity.parent for level in versions for entity in level.entities if entity.parent}
        self.parents = {id: parent for id, parent in children.items() if self._rides(id, parent)}
        self.reparented = {id for id in children if len({it[id].parent for it in self.by_id if id in it}) > 1}
        """These stay in the world's frame, in which reparenting leaves them where they were but for rounding."""

    def relative(self) -> list[Level]:
        """Return the versions, in which each rider's transform is now relative to its parent."""
        entities = [dict(version) for version in self.by_id]
        for id in self.parents.keys() | self.reparented:
            earlier: list[Pose] = []
            for version, changed in zip(self.by_id, entities, strict=True):
                if id in version:
                    pose = Pose.of(version[id])
                    pose = pose.within(Pose.of(version[self.parents[id]])) if id in self.parents else pose
                    earlier.append(pose.snapped(earlier))
                    changed[id] = earlier[-1].given_to(version[id])
        return [replace(level, entities=list(own.values())) for level, own in zip(self.versions, entities, strict=True)]

    def in_world(self, entities: list[Entity]) -> list[Entity]:
        """Undo `relative` for the entities that were merged from its versions."""
        merged = {entity.id: entity for entity in entities}
        for id in merged.keys() & self.reparented:
            merged[id] = Pose.of(merged[id]).snapped(self._poses(id)).given_to(merged[id])
        for id in parents_first(merged, self.parents.get):
            if id in merged and id in self.parents:
                parent = Pose.of(merged[self.parents[id]]) if self.parents[id] in merged else None
                pose = Pose.of(merged[id]).out_of(parent or self._poses(self.parents[id])[-1])
                merged[id] = pose.snapped(self._poses(id)).given_to(merged[id])
        return list(merged.values())

    def _rides(self, id: str, parent: str) -> bool:
        poses = self._poses(parent)
        is_under_it = all(version[id].parent == parent and parent in version for version in self.by_id if id in version)
        return is_under_it and len(set(poses)) > 1 and all(all(pose.scale) for pose in poses)

    def _poses(self, id: str) -> list[Pose]:
        return [Pose.of(version[id]) for version in self.by_id if id in version]
