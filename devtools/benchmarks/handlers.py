"""Times what the add-on does when Blender updates a scene."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from .measuring import Stopwatch, timed


@contextmanager
def timing_handlers(watch: Stopwatch) -> Iterator[None]:
    """In the benchmark's empty profile, every such handler is the add-on's."""
    lists = [getattr(bpy.app.handlers, f"depsgraph_update_{when}") for when in ("pre", "post")]
    originals = [handlers[:] for handlers in lists]
    for handlers in lists:
        handlers[:] = [watch.timing(handler) for handler in handlers]
    try:
        yield
    finally:
        for handlers, original in zip(lists, originals, strict=True):
            handlers[:] = original


def update_time(obj: bpy.types.Object) -> float:
    """Return what Blender itself takes to update the scene after an object has moved."""
    watch = Stopwatch()
    obj.location.x += 0.25
    with timing_handlers(watch):
        return timed(bpy.context.view_layer.update) - watch.take()
