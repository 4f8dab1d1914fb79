"""What spawners would have created by now."""

import math
from typing import NamedTuple

from ..level import Entity, refs_in
from ..vectors import Vec3, add
from .stage import Stage

MOST_SHOWN = 50
"""Of one spawner's."""
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class Brood(NamedTuple):
    spawner: Entity
    spawns: str
    made: int
    total: int
    spots: list[Vec3]


def waiting_spawners(stage: Stage) -> set[str]:
    """Return the ids of the spawners that start only when a trigger of their level fires."""
    refs = (ref for trigger in stage.by_kind["trigger"] for ref in refs_in(stage.value(trigger, "targets")))
    return {ref["entity"] for ref in refs if ref["level"] == stage.name}


def brood_of(stage: Stage, spawner: Entity, seconds: float | None) -> Brood:
    """`seconds` have passed since it started, or None if it hasn't. The spots fill its circle evenly."""
    total, interval = max(int(stage.number(spawner, "count")), 0), stage.number(spawner, "interval")
    count = 0 if seconds is None else int(min(total, 1 + seconds / interval)) if interval > 0 else total
    radius, spots = stage.number(spawner, "radius"), []
    for number in range(min(count, MOST_SHOWN)):
        distance = radius * math.sqrt((number + 0.5) / min(total, MOST_SHOWN)) if total > 1 else 0
        angle = number * _GOLDEN_ANGLE
        spots.append(add(spawner.position, (distance * math.cos(angle), distance * math.sin(angle), 0)))
    return Brood(spawner, str(stage.value(spawner, "spawns") or "nothing"), count, total, spots)
