"""A benchmark's result is a ratio of two times from one run, which says more than either does on another machine."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

MARKER = "@benchmark "
"""Starts the line of Blender's output that holds the results."""


class Ratio(NamedTuple):
    subject: str
    seconds: float
    peer: str
    peer_seconds: float
    most: float | None = None
    """The target, if there is one."""

    @property
    def is_missed(self) -> bool:
        return self.most is not None and self.seconds > self.most * self.peer_seconds

    def describe(self) -> str:
        times = f"{self.subject}: {self.seconds * 1000:.1f} ms; {self.peer}: {self.peer_seconds * 1000:.1f} ms"
        target = "" if self.most is None else f" (at most {self.most:g}: {'MISSED' if self.is_missed else 'met'})"
        return f"{times}; ratio {self.seconds / self.peer_seconds:.2f}{target}"


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def medians(*trials: Callable[[], float], rounds: int) -> list[float]:
    """Each trial returns its own time. They take turns, so that a busy moment slows all alike, after one warm-up."""
    times = [[trial() for trial in trials] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]
