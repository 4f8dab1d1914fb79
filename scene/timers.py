"""Blender's timers, each running at most once at a time, and none outliving the add-on."""

from collections.abc import Callable

import bpy

Timer = Callable[[], float | None]
"""Returns the seconds until it runs again, or None to end."""

_started: set[Timer] = set()


def start(timer: Timer, after: float = 0, persistent: bool = False) -> None:
    """One that is waiting already keeps its time. Loading a file ends those that aren't `persistent`."""
    if not is_waiting(timer):
        _started.add(timer)
        bpy.app.timers.register(timer, first_interval=after, persistent=persistent)


def is_waiting(timer: Timer) -> bool:
    return bool(bpy.app.timers.is_registered(timer))


def stop(timer: Timer) -> None:
    if is_waiting(timer):
        bpy.app.timers.unregister(timer)


def stop_all() -> None:
    while _started:
        stop(_started.pop())
