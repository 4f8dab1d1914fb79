"""Times what the add-on does when Blender updates a scene."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from .measuring import Stopwatch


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
