"""A benchmark's result is a ratio of two times from one run, which says more than either does on another machine."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

MARKER = "@benchmark "
"""Starts the line of Blender's output that holds the results."""


class Ratio(NamedTuple):
    subject: str
    amount: float
    peer: str
    peer_amount: float
    most: float | None = None
    """The target, if there is one."""
    unit: str = "seconds"
    """Or "bytes"."""

    @property
    def is_missed(self) -> bool:
        return self.most is not None and self.amount > self.most * self.peer_amount

    def cells(self) -> list[str]:
        """Return the columns of the manual's table: measured, against, ratio and target."""
        target = "" if self.most is None else f"At most {self.most:g}: {'**missed**' if self.is_missed else 'met'}"
        sides = ((self.subject, self.amount), (self.peer, self.peer_amount))
        texts = [
            f"{name[0].upper()}{name[1:]}: {self._spelled(amount)}".replace("GlTF", "glTF") for name, amount in sides
        ]
        return [*texts, f"{self.amount / self.peer_amount:.3g}", target]

    def _spelled(self, amount: float) -> str:
        if self.unit == "bytes":
            return f"{amount / 1e6:.0f} MB"
        return f"{amount:.3g} s" if amount >= 0.9995 else f"{amount * 1000:.3g} ms"


class Stopwatch:
    """Adds up the time spent in functions that something else calls."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self.seconds, self._clock = 0.0, clock

    def timing(self, function: Callable[..., object]) -> Callable[..., None]:
        def call(*arguments: object) -> None:
            started = self._clock()
            function(*arguments)
            self.seconds += self._clock() - started

        return call

    def take(self) -> float:
        seconds, self.seconds = self.seconds, 0.0
        return seconds


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def medians(*trials: Callable[[], float], rounds: int) -> list[float]:
    """Each trial returns its own time. They take turns, so that a busy moment slows all alike, after one warm-up."""
    times = [[trial() for trial in trials] for _ in range(rounds + 1)]
    return medians_of(times[1:])


def medians_of(rounds: list[list[float]]) -> list[float]:
    return [statistics.median(column) for column in zip(*rounds, strict=True)]
