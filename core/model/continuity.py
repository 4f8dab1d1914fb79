"""Carries a level's order and exact numbers over from the version that its file holds.

Blender keeps transforms as 32-bit matrices, so what comes back from it is only near what went in. A value
within that noise of the old one is the old one, which is what keeps untouched lines untouched.
"""

import math
from dataclasses import replace
from operator import sub
from typing import NamedTuple

from ..bulk import ITEMS_A_STEP, Steps, finished
from ..geometry import rotations
from ..geometry.numbers import (
    FINE_SCALE_TOLERANCE,
    LENGTH_DECIMALS,
    ROTATION_DECIMALS,
    float32_step,
    round_rotation,
    rounding_of,
)
from ..geometry.rotations import Quat
from ..vectors import Vec3, length, multiply, vec3
from .level import Entity, Level, same_entity

_HALF_DECIMAL = 10**-LENGTH_DECIMALS / 2
_ROTATION_TOLERANCE = 2 * 10.0**-ROTATION_DECIMALS
_STEPS_PER_MATRIX = 4
"""How many 32-bit steps one matrix product may be out by."""


class _Ancestry(NamedTuple):
    stretch: float
    """How much the ancestors' matrices magnify rounding: each adds some, and an uneven scale more."""
    reach: float
    """How far from the origin the farthest of them is."""


_NO_ANCESTORS = _Ancestry(1, 0)


class Ancestries:
    """Sums up each entity with its ancestors once, however deep the hierarchy is. Parents may form a loop."""

    def __init__(self, entities: dict[str, Entity]) -> None:
        self._entities, self._known = entities, dict[str | None, _Ancestry]()

    def of(self, id: str | None) -> _Ancestry:
        chain: dict[str, Entity] = {}
        while id not in self._known and id not in chain and id in self._entities:
            chain[id] = self._entities[id]
            id = chain[id].parent
        found = self._known.get(id, _NO_ANCESTORS)
        for entity in reversed(chain.values()):
            least, _, most = sorted(map(abs, entity.scale))
            stretch = found.stretch + most / (least or most or 1)
            found = self._known[entity.id] = _Ancestry(stretch, max(found.reach, length(entity.position)))
        return found


def continue_from(level: Level, previous: Level | None, is_local: bool = False) -> Level:
    """Return `level` in the previous order, with each unchanged entity being the previous one itself.

    `level` must be the caller's own: its entities are changed in place. `is_local` says that the file's
    transforms are relative to parents, so that it has no numbers to keep for an entity that has left its own.
    """
    return finished(continuing_from(level, previous, is_local))


def continuing_from(level: Level, previous: Level | None, is_local: bool) -> Steps[Level]:
    old = {entity.id: entity for entity in previous.entities} if previous else {}
    current = {entity.id: entity for entity in level.entities}
    kept, before, now = [], Ancestries(old), Ancestries(current)
    for number, (entity_id, was) in enumerate(old.items()):
        if number % ITEMS_A_STEP == 0:
            yield
        entity = current.get(entity_id)
        if entity is None:
            continue
        if same_entity(entity, was):
            kept.append(was)
            continue
        is_unmoved = entity.position == was.position and entity.rotation == was.rotation and entity.scale == was.scale
        if not is_unmoved and not (is_local and was.parent and not entity.parent):
            if _is_rounded_alike(entity, was):  # As most are, which then need no look at their ancestors.
                entity.position, entity.rotation, entity.scale = was.position, was.rotation, was.scale
            else:
                # The file may be unable to hold the parent that the entity has in Blender.
                ancestors = before.of(was.parent) if was.parent else now.of(entity.parent)
                _continue_transform(entity, was, ancestors, level.space.units_per_meter)
        kept.append(was if same_entity(entity, was) else entity)
    added = [it for id, it in current.items() if id not in old] if len(kept) < len(current) else []
    return replace(level, entities=insert_by_id(kept, added))


def with_numbers_of(original: Entity, copy: Entity, ancestries: Ancestries, units: float) -> Entity:
    """Return a copy with its original's exact transform, but for what differs."""
    copy = replace(copy)
    _continue_transform(copy, original, ancestries.of(original.parent), units)
    return copy


def insert_by_id(kept: list[Entity], added: list[Entity]) -> list[Entity]:
    """Put each new entity before the first greater id, so that two people's additions rarely touch."""
    if not added:
        return list(kept)
    waiting = sorted(added, key=lambda entity: entity.id, reverse=True)
    merged = []
    for entity in kept:
        while waiting and waiting[-1].id < entity.id:
            merged.append(waiting.pop())
        merged.append(entity)
    return merged + waiting[::-1]


def _is_rounded_alike(entity: Entity, old: Entity) -> bool:
    return (
        math.dist(entity.scale, old.scale) <= FINE_SCALE_TOLERANCE * min(map(abs, old.scale))
        and max(map(abs, map(sub, entity.position, old.position))) <= _HALF_DECIMAL
        and _is_near(entity.rotation, old.rotation, _NO_ANCESTORS.stretch)
    )


def _continue_transform(entity: Entity, old: Entity, ancestors: _Ancestry, units: float) -> None:
    stretch = ancestors.stretch
    rotation, scale = _mirrored_like(entity.rotation, entity.scale, old.scale)
    entity.position = _continue_position(entity.position, old, ancestors, units)
    entity.rotation = old.rotation if _is_near(rotation, old.rotation, stretch) else rotation
    entity.scale = vec3(_continue_scale(new, was, stretch) for new, was in zip(scale, old.scale, strict=True))


def _continue_position(position: Vec3, old: Entity, ancestors: _Ancestry, units: float) -> Vec3:
    # A child's position passes through its ancestors' matrices, so their distance sets its precision.
    reach = 0 if ancestors is _NO_ANCESTORS else max(length(old.position), ancestors.reach)
    steps = 2 + _STEPS_PER_MATRIX * (ancestors.stretch - 1)
    return vec3(
        _continue(new, was, steps * float32_step(max(abs(was), reach) / units) * units)
        for new, was in zip(position, old.position, strict=True)
    )


def _continue_scale(new: float, old: float, stretch: float) -> float:
    noise = _STEPS_PER_MATRIX * stretch * float32_step(old) + FINE_SCALE_TOLERANCE * abs(old)
    return old if abs(new - old) <= rounding_of(new) + noise else new


def _continue(new: float, old: float, noise: float) -> float:
    return old if abs(new - old) <= _HALF_DECIMAL + noise else new


def _is_near(rotation: Quat, old: Quat, stretch: float) -> bool:
    tolerance = _ROTATION_TOLERANCE * stretch
    if math.dist(rotation, old) <= tolerance:
        return True
    old = rotations.unit(old)
    return math.dist(rotation, old) <= tolerance or math.dist(rotation, [-part for part in old]) <= tolerance


def _mirrored_like(rotation: Quat, scale: Vec3, old_scale: Vec3) -> tuple[Quat, Vec3]:
    """Spell the same matrix with the old scale's signs, if flipping two axes does it: that is half a turn."""
    flips = vec3(math.copysign(1, new * was) for new, was in zip(scale, old_scale, strict=True))
    if flips.count(-1) != 2:
        return rotation, scale
    half_turn = (*vec3(max(flip, 0) for flip in flips), 0.0)
    return round_rotation(rotations.compose(rotation, half_turn)), multiply(scale, flips)
