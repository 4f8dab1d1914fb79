"""The list of problems follows a large level in slices, so a drag that starts meanwhile waits only for one."""

from collections.abc import Iterator

import bpy

from ..entity_levels import import_level, installed, new_project
from ..handlers import update_time
from ..measuring import Ratio, medians_of, timed

_ENTITIES = 30_000


def measure() -> Iterator[Ratio]:
    import_level(new_project("json", _ENTITIES))
    longest, whole, blender = medians_of([_round() for _ in range(5)])
    subject = f"longest slice of a check of {_ENTITIES:,} entities"
    yield Ratio(subject, longest, "the whole check", whole, most=0.2)
    yield Ratio(subject, longest, "Blender moves one object", blender)


def _round() -> list[float]:
    live, blender, slices = installed("scene.checks.live"), update_time(bpy.data.objects["Door 10"]), []
    while live.results.is_stale:
        slices.append(timed(live.check_if_stale))
    return [max(slices), sum(slices), blender]
