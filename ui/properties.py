"""What the panels' properties share."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ..core.errors import LevelError
from ..scene import feedback


def redraw(_owner: object, _context: bpy.types.Context) -> None:
    """An `update` for a property that the viewport shows."""
    feedback.redraw_viewports()


@contextmanager
def alerting(title: str) -> Iterator[None]:
    """For a property's setter, where no operator is there to report an error."""
    try:
        yield
    except LevelError as error:
        feedback.alert(title, str(error))
    feedback.redraw_viewports()
