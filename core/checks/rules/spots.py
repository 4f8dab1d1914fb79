"""Entities in the wrong place: on top of each other, or off the grid."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import compress, pairwise, product
from operator import attrgetter

from ...geometry.grid import Grid
from ...geometry.numbers import round_lengths
from ...gestures.drag_settings import POOL
from ...model.level import Entity
from ...vectors import vec3
from ..findings import Delete, Finding, Move
from ..rule import level_rule
from ..subjects import Subject

_SAME_SPOT = 0.001
"""In metres."""
_CELL = 127
"""In lengths of `_SAME_SPOT`. Few points are near a border of such a cell, and snapped ones no more than others."""
_SLANT = (math.sqrt(1 / 2), math.sqrt(1 / 3), math.sqrt(1 / 6))
"""A direction along which no two points of a grid are equally far."""
_VOLUMES = ("collider", "trigger")
_ENGINES_OWN = ("prop", "light", "camera")
_STANDING = ("player_start", "spawner")


@level_rule("stacked", "Two entities of one kind, or a spawner and a player start, are on one spot")
def stacked_entities(subject: Subject) -> Iterator[Finding]:
    tolerance = _SAME_SPOT * subject.level.space.units_per_meter
    for group in _rivals(subject, tolerance):
        for later, first in _on_one_spot(group, tolerance):
            if _is_meant(later, first, subject):
                continue
            linked = subject.game.linked_ids[subject.level.name]
            spare, kept = (first, later) if later.id in linked else (later, first)
            is_copy = (spare.kind, spare.fields, spare.components) == (kept.kind, kept.fields, kept.components)
            fixes = [Delete("Delete the Copy")] if is_copy and spare.id not in linked else []
            text = f"it is on the same spot as {subject.describe(kept)}. Move or delete one of them"
            yield subject.finding(spare, text, *fixes)


@level_rule("outside-grid", "An entity lies wholly outside the level's bounded grid")
def entities_outside_the_grid(subject: Subject) -> Iterator[Finding]:
    space = subject.level.space
    grid = Grid.from_setting(subject.level.settings.get("grid"), Grid(subject.project.grid.tile))
    if grid.size is None:
        return
    (low, high), (u, v) = grid.bounds(space), space.ground_axes
    for name, entities in subject.by_kind.items():
        kind = subject.project.kind(name)
        for entity in () if kind.aimed else entities:  # Cameras and lights look in from outside.
            point = entity.position
            if low[u] <= point[u] <= high[u] and low[v] <= point[v] <= high[v]:
                continue
            reach = subject.box_of(entity).reach()
            gap = max(max(low[axis] - point[axis], point[axis] - high[axis]) - reach[axis] for axis in (u, v))
            if gap > _SAME_SPOT * space.units_per_meter:
                center = grid.center(grid.clamped(grid.cell_at(point, space)), 0, space)
                inside = (point[a] if low[a] <= point[a] <= high[a] else center[a] for a in range(3))
                fix = Move("Move Inside", vec3(round_lengths(inside)))
                yield subject.finding(
                    entity, "it is outside the level's grid. Move it inside, or enlarge the grid", fix
                )


def _rivals(subject: Subject, tolerance: float) -> Iterator[list[Entity]]:
    """Yield the groups within which no two should share a spot."""
    is_foreign = subject.level.name in subject.game.foreign
    for kind, entities in subject.by_kind.items():
        if is_foreign and kind in _ENGINES_OWN:
            yield from _copies(_crowded(entities, tolerance))
        elif kind not in _STANDING:
            yield _crowded(entities, tolerance)
    yield _crowded([entity for kind in _STANDING for entity in subject.of_kind(kind)], tolerance)


def _copies(entities: list[Entity]) -> list[list[Entity]]:
    """An engine's editor leaves all that needs no place at the origin, so there only what is drawn twice counts."""
    groups = defaultdict(list)
    for it in entities:
        if it.kind != "prop" or it.fields.get("model"):
            groups[repr((it.parent, it.rotation, it.scale, it.fields, it.components, it.extras))].append(it)
    return list(groups.values())


def _crowded(entities: list[Entity], tolerance: float) -> list[Entity]:
    """Leave out those that are alone even in their shadows on one line, as most are."""
    a, b, c = _SLANT
    shadows = [a * x + b * y + c * z for x, y, z in map(attrgetter("position"), entities)]
    close = {end for low, high in pairwise(sorted(shadows)) if high - low <= 2 * tolerance for end in (low, high)}
    return list(compress(entities, map(close.__contains__, shadows))) if close else []


def _on_one_spot(entities: list[Entity], tolerance: float) -> Iterator[tuple[Entity, Entity]]:
    """Yield each entity that is on the spot of an earlier one, with that one."""
    cells: dict[tuple[float, ...], list[Entity]] = defaultdict(list)
    size = tolerance * _CELL
    shift, far = size / 2, size - tolerance
    for entity in entities:
        point = entity.position
        x, y, z = point[0] + shift, point[1] + shift, point[2] + shift
        own = cells[x // size, y // size, z // size]
        if own and (first := next((one for one in own if math.dist(point, one.position) <= tolerance), None)):
            yield entity, first
        elif tolerance < x % size < far and tolerance < y % size < far and tolerance < z % size < far:
            own.append(entity)
        else:
            for key in product(*({(part - tolerance) // size, (part + tolerance) // size} for part in (x, y, z))):
                cells[key].append(entity)


def _is_meant(a: Entity, b: Entity, subject: Subject) -> bool:
    """A child sits on its parent, boxes of different shapes make up one, and a pool's template is not in the world."""
    if a.parent == b.id or b.parent == a.id or POOL in a.components or POOL in b.components:
        return True
    if a.kind == "prop" and a.components.keys() != b.components.keys():  # Such as an engine's fog and its floor.
        return True
    if a.kind not in _VOLUMES:
        return False
    kind = subject.project.kind(a.kind)
    if kind.form_in(a.fields) != kind.form_in(b.fields):
        return True
    return math.dist(subject.box_of(a).reach(), subject.box_of(b).reach()) > _SAME_SPOT
