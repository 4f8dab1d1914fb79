"""The frame rate of a viewport, which draws only when something changes."""

from collections import deque

_PAUSE_SECONDS = 0.25
_MOST_FRAMES = 30


class FrameClock:
    """Times are in seconds. A pause between frames is nobody's slowness, so the rate starts afresh after one."""

    def __init__(self) -> None:
        self._frames: deque[tuple[float, float]] = deque(maxlen=_MOST_FRAMES)
        self._began: float | None = None

    def begin(self, now: float) -> None:
        if self._frames and now - self._frames[-1][1] > _PAUSE_SECONDS + 2 * (self.frame_time or 0):
            self._frames.clear()
        self._began = now

    def end(self, now: float) -> None:
        if self._began is not None:
            self._frames.append((self._began, now))
            self._began = None

    @property
    def frames_per_second(self) -> float | None:
        """None while the view is still: a redraw or two say nothing of a rate."""
        span = self._frames[-1][1] - self._frames[0][1] if len(self._frames) > 3 else 0
        return (len(self._frames) - 1) / span if span else None

    @property
    def frame_time(self) -> float | None:
        """How long drawing takes, on average."""
        return sum(end - began for began, end in self._frames) / len(self._frames) if self._frames else None
