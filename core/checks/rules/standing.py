"""Places where someone appears, and would be stuck."""

import math
from collections.abc import Callable, Iterator

from ...geometry.numbers import are_numbers, round_lengths
from ...geometry.shapes import compass, exits
from ...geometry.space import Space
from ...model.level import Entity
from ...project.sections.tiles import Tiles
from ...values import Raw
from ...vectors import UNIT_AXES, ZERO, Vec3, add, length, vec3, with_component
from ..boxes import EntityBox, offset_in_world
from ..findings import Finding, Fix, Move, SetValue
from ..rule import WARNING, level_rule
from ..subjects import Subject

# In metres.
_ANKLE = 0.05
"""Feet are on a floor's top face and a wall's bottom face alike, so the test is made a little above them."""
_TOUCHING = 0.001
_CLEARANCE = 0.5


@level_rule("inside-collider", "A spawner, a player start or a door's arrival is inside a wall")
def inside_colliders(subject: Subject) -> Iterator[Finding]:
    for entity, feet, box in _in_colliders(subject, walkable=False):
        free = next((spot for spot in _ways_out(box, feet, subject) if not _walls_at(spot, subject)), None)
        fixes = _moving("Move Out", entity, free, subject) if free else []
        text = f"{_what(entity)} is inside {subject.describe(box.entity)}. Move it into the open"
        yield subject.finding(entity, text, *fixes)


@level_rule("sunk-in-floor", "The same is below the top of a walkable collider", WARNING)
def sunk_in_floors(subject: Subject) -> Iterator[Finding]:
    up = subject.level.space.up_axis
    for entity, feet, box in _in_colliders(subject, walkable=True):
        top = with_component(feet, up, box.entity.position[up] + box.reach()[up])
        is_level = math.isclose(box.reach()[up], box.half[up], rel_tol=1e-4)
        if box.inner:
            top = add(feet, _way_up(box, feet, subject))
        fixes = _moving("Put on Top", entity, top, subject) if is_level or box.inner else []
        text = f"{_what(entity)} is sunk in {subject.describe(box.entity)}. Put it on top"
        yield subject.finding(entity, text, *fixes)


@level_rule("arrival-in-door", "A door's arrival is inside the door, which would send the player straight back")
def arrivals_in_doors(subject: Subject) -> Iterator[Finding]:
    space = subject.level.space
    u, v = space.ground_axes
    for door, arrival in subject.memo(_arrivals):
        size: Raw = subject.value(door, "size")
        try:
            is_inside = 2 * abs(arrival[v]) < size[v] and 2 * abs(arrival[u]) < size[u]
            is_inside = (
                is_inside and 2 * abs(arrival[space.up_axis]) <= size[space.up_axis] + _ANKLE * space.units_per_meter
            )
        except (TypeError, LookupError):  # Reported as the wrong type.
            continue
        if is_inside and _is_in_its_shape(door, arrival, subject):
            forward = space.offset_to_game((0, -1, 0))[v]
            front = math.copysign(max(abs(forward), size[v] / 2 + _CLEARANCE * abs(forward)), forward)
            offset = space.ground_point(0, front, -size[space.up_axis] / 2)
            text = "its arrival is inside the door, so whoever comes out goes back in. Move the arrival in front"
            yield subject.finding(door, text, SetValue("Move in Front", "arrival", round_lengths(offset)))


def _is_in_its_shape(door: Entity, arrival: Vec3, subject: Subject) -> bool:
    """Of an arrival in the door's box: tell whether someone who stands there is in the door itself."""
    middle = with_component(arrival, subject.level.space.up_axis, 0)
    shape = subject.box_of(door).inner
    return shape is None or shape.contains(offset_in_world(door, middle))


def _arrivals(subject: Subject) -> list[tuple[Entity, Vec3]]:
    """Return the doors that have an arrival, with it. One that is no vector is reported as the wrong type."""
    doors = subject.of_kind("door")
    if subject.level.name not in subject.game.foreign and (sound := subject.sound_vectors("door", "arrival")):
        return list(zip(doors, sound, strict=True))
    said = ((door, subject.value(door, "arrival")) for door in doors if not subject.is_unsaid(door, "arrival"))
    return [(door, vec3(arrival)) for door, arrival in said if are_numbers(arrival, 3)]


def _in_colliders(subject: Subject, walkable: bool) -> Iterator[tuple[Entity, Vec3, EntityBox]]:
    for entity, feet, boxes in subject.memo(_spots_in_colliders):
        others = (box for box in boxes if box.entity.parent != entity.id or entity.kind == "door")  # Not its own body.
        if box := next((box for box in others if _is_floor(box, feet, subject) == walkable), None):
            yield entity, feet, box


def _spots_in_colliders(subject: Subject) -> list[tuple[Entity, Vec3, list[EntityBox]]]:
    if not subject.of_kind("collider"):
        return []
    spots = [(entity, entity.position) for kind in ("player_start", "spawner") for entity in subject.of_kind(kind)]
    spots += [(door, offset_in_world(door, arrival)) for door, arrival in subject.memo(_arrivals)]
    colliders_at = _collider_finder(subject)
    return [(entity, feet, boxes) for entity, feet in spots if (boxes := colliders_at(feet))]


def _collider_finder(subject: Subject) -> Callable[[Vec3], list[EntityBox]]:
    """Return what finds the colliders around the ankles of someone who stands at a point."""
    space, near = subject.level.space, subject.colliders.near
    (u, v), ankle = space.ground_axes, _ankle(space)
    margin = _TOUCHING * space.units_per_meter
    return lambda feet: [box for box in near(feet[u], feet[v]) if box.shape.depth_of(add(feet, ankle)) > margin]


def _ankle(space: Space) -> Vec3:
    return space.ground_point(0, 0, _ANKLE * space.units_per_meter)


def _walls_at(feet: Vec3, subject: Subject) -> bool:
    return any(not _is_floor(box, feet, subject) for box in _collider_finder(subject)(feet))


def _is_floor(box: EntityBox, feet: Vec3, subject: Subject) -> bool:
    """A mesh is both: it is a wall where its top is more than a step above the feet."""
    if box.is_mesh and length(_way_up(box, feet, subject)) > subject.project.section(Tiles).step:
        return False
    return subject.value(box.entity, "walkable") is True


def _way_up(box: EntityBox, feet: Vec3, subject: Subject) -> Vec3:
    space = subject.level.space
    ankle = _ankle(space)
    return add(ankle, exits(box.shape, add(feet, ankle), [UNIT_AXES[space.up_axis]], 0)[0])


def _ways_out(box: EntityBox, feet: Vec3, subject: Subject) -> list[Vec3]:
    """Return the spots at the same height just beyond the box's sides, nearest first."""
    space, local = subject.level.space, box.to_local(feet)
    if box.inner:
        moves = exits(box.inner, add(feet, _ankle(space)), compass(space.up_axis), _CLEARANCE * space.units_per_meter)
        return [add(feet, move) for move in moves]
    beyond = (
        box.to_world(with_component(local, axis, side * (box.half[axis] + _CLEARANCE * space.units_per_meter)))
        for axis in range(3)
        for side in (1, -1)
    )
    spots = (with_component(spot, space.up_axis, feet[space.up_axis]) for spot in beyond)
    return sorted(spots, key=lambda spot: math.dist(spot, feet))


def _moving(label: str, entity: Entity, feet: Vec3, subject: Subject) -> list[Fix]:
    if entity.kind != "door":
        return [Move(label, vec3(round_lengths(feet)))]
    local, up = EntityBox.sized(entity, ZERO).to_local(feet), subject.level.space.up_axis
    if 0 in entity.scale or subject.box_of(entity).shape.depth_of(with_component(feet, up, entity.position[up])) > 0:
        return []
    offset = (part / scale for part, scale in zip(local, entity.scale, strict=True))
    return [SetValue(label, "arrival", round_lengths(offset))]


def _what(entity: Entity) -> str:
    return "its arrival" if entity.kind == "door" else "it"
