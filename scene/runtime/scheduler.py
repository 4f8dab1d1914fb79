"""Runs jobs later, from one timer. A job waits only once however often it is asked for, and outlasts loading a file."""

import math
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass

import bpy

from ...core.cache import UNTIL_LOAD, UNTIL_UNREGISTER
from ...core.console import log
from .. import feedback

Job = Callable[[], object]

_DRAGGING_OPERATORS = ("TRANSFORM_OT", "GIZMOGROUP_OT", "LEVELSMITH_OT", "VIEW3D_OT", "OBJECT_OT", "ANIM_OT")
"""Other add-ons keep modal operators running for good, so not every one counts."""
_SECONDS_BETWEEN_LOOKS_WHILE_BUSY = 0.1

_reported: set[str] = UNTIL_LOAD.keep(set())
"""A job that fails every second would flood the console."""


@dataclass
class _Plan:
    earliest: float
    pause: float | None = None
    """How long there must have been no edit. With None, the job runs even while the user is busy."""
    interval: float | None = None

    def due(self) -> float:
        return self.earliest if self.pause is None else max(self.earliest, _clock.edited_at + self.pause)


@dataclass
class _Clock:
    edited_at: float = -math.inf
    wakes_at: float = math.inf


def _stop_timer() -> None:
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)


_clock = UNTIL_UNREGISTER.keep(_Clock())
_plans: dict[Job, _Plan] = UNTIL_UNREGISTER.keep({}, release=_stop_timer)


def soon(job: Job, after: float = 0) -> None:
    """Run a job once, even during a drag. This is for small things that drawing code may not do itself."""
    _add(job, _Plan(time.monotonic() + after))


def when_idle(job: Job, pause: float = 0) -> None:
    """Debounce: run a job once, when the user isn't busy and has made no edit for `pause` seconds."""
    _add(job, _Plan(time.monotonic() + pause, pause))


def every(seconds: float, job: Job, pause: float | None = 0) -> None:
    """Run a job until it is cancelled, each time as `when_idle` does, or as `soon` does if `pause` is None."""
    _add(job, _Plan(time.monotonic(), pause, seconds))


def cancel(job: Job) -> None:
    _plans.pop(job, None)


def is_waiting(job: Job) -> bool:
    return job in _plans


def is_busy() -> bool:
    """Tell whether the user is in the middle of something: a drag, a turn of the view, or play."""
    return feedback.gesture.is_under_way or is_running(_DRAGGING_OPERATORS)


def is_running(prefixes: tuple[str, ...]) -> bool:
    """Tell whether a modal operator whose name begins with one of these is under way."""
    running = (operator for window in bpy.context.window_manager.windows for operator in window.modal_operators)
    return any(operator and operator.bl_idname.startswith(prefixes) for operator in running)


def note_edit() -> None:
    _clock.edited_at = time.monotonic()


def run_due_jobs() -> None:
    for job, plan in list(_plans.items()):
        is_due = _plans.get(job) is plan and plan.due() <= time.monotonic()
        if not is_due or (plan.pause is not None and is_busy()):
            continue
        if plan.interval is None:
            cancel(job)
        call_guarded(job)
        plan.earliest = time.monotonic() + (plan.interval or 0)


def _add(job: Job, plan: _Plan) -> None:
    if _plans.setdefault(job, plan) is plan and plan.earliest < _clock.wakes_at:
        _stop_timer()
        _clock.wakes_at = plan.earliest
        bpy.app.timers.register(_tick, first_interval=max(plan.earliest - time.monotonic(), 0), persistent=True)


def _tick() -> float | None:
    _clock.wakes_at = -math.inf  # So that a job which adds another doesn't start a second timer.
    run_due_jobs()
    now = time.monotonic()
    idle_from = now + _SECONDS_BETWEEN_LOOKS_WHILE_BUSY if is_busy() else now
    times = [max(plan.due(), now if plan.pause is None else idle_from) for plan in _plans.values()]
    _clock.wakes_at = min(times, default=math.inf)
    return _clock.wakes_at - now if times else None


def call_guarded(function: Callable[..., object], *arguments: object) -> None:
    """Keep one subscriber's or job's mistake from stopping the others."""
    try:
        function(*arguments)
    except Exception as error:  # noqa: BLE001 (whatever it is, the others go on)
        message = f"{function.__module__}.{function.__name__} failed: {type(error).__name__}: {error}"
        if message not in _reported:
            _reported.add(message)
            log.add(message, "error")
            traceback.print_exc()  # To Blender's terminal, for a bug report.
