"""In a file with no entities the add-on's handlers return at once, however many objects it has."""

from collections.abc import Iterator

import bpy

from ..entity_levels import ENTITIES
from ..handlers import timing_handlers
from ..measuring import Ratio, Stopwatch, medians_of, timed


def measure() -> Iterator[Ratio]:
    for number in range(ENTITIES):
        obj = bpy.data.objects.new(f"Plain {number:05}", None)
        bpy.context.scene.collection.objects.link(obj)

    def move() -> None:
        obj.location.x += 1
        bpy.context.view_layer.update()

    def step() -> list[float]:
        whole, own = timed(move), watch.take()
        return [own, whole - own]

    with timing_handlers(watch := Stopwatch()):
        own, blender = medians_of([step() for _ in range(100)])
    yield Ratio("handlers in a file with no entities", own, "Blender moves one object", blender, most=0.01)
