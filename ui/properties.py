"""What the panels' properties share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ..core.errors import LevelError
from ..operators.base import EnumItem
from ..scene import feedback


def redraw(_owner: object, _context: bpy.types.Context) -> None:
    """An `update` for a property that the viewport shows."""
    feedback.redraw_viewports()


def kept_by_name(items: Callable[..., list[EnumItem]], attribute: str) -> dict[str, Any]:
    """For a dynamic enum, whose numbers shift when the project changes: a string property keeps the choice."""

    def names() -> list[str]:
        return [item[0] for item in items(None, bpy.context)]

    def get(owner: bpy.types.PropertyGroup) -> int:
        known, name = names(), getattr(owner, attribute)
        return known.index(name) if name in known else 0

    return {"items": items, "get": get, "set": lambda owner, number: setattr(owner, attribute, names()[number])}


@contextmanager
def alerting(title: str) -> Iterator[None]:
    """For a property's setter, where no operator is there to report an error."""
    try:
        yield
    except LevelError as error:
        feedback.alert(title, str(error))
    feedback.redraw_viewports()
