"""Times what the add-on does when Blender has updated a scene."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from .measuring import Stopwatch


@contextmanager
def timing_handlers(watch: Stopwatch) -> Iterator[None]:
    """In the benchmark's empty profile, every such handler is the add-on's."""
    handlers = bpy.app.handlers.depsgraph_update_post
    originals = handlers[:]
    handlers[:] = [watch.timing(handler) for handler in originals]
    try:
        yield
    finally:
        handlers[:] = originals
