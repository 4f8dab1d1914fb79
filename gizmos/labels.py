"""Text in the viewport, on a dark plate so that it reads against any level."""

import math
from typing import NamedTuple

import blf
import numpy as np

from ..core.names import printable
from ..core.vectors import Vec3
from ..scene.feedback import ui_scale
from ..scene.objects.matrices import Array
from .shapes import fan, rectangle
from .sketch import WHITE, Sketch

_FONT = 0
_PADDING = 5
_GAP = 4
"""Between two labels side by side, which would otherwise read as one."""
_PLATE_COLOR = (0.06, 0.06, 0.08, 0.72)
Rectangle = tuple[float, float, float, float]
"""Left, bottom, right and top."""


class _Label(NamedTuple):
    text: str
    color: Vec3
    size: float


class Labels:
    """Collects labels in order of importance, and leaves out those that would cover an earlier one."""

    def __init__(self) -> None:
        self.scale = ui_scale()
        self._placed: dict[Rectangle, _Label] = {}
        self._obstacles: list[Rectangle] = []

    def keep_clear(self, obstacle: Rectangle) -> None:
        """Have the labels that are added from now on rise above a handle instead of covering it."""
        self._obstacles = sorted([*self._obstacles, obstacle], key=lambda other: other[1])

    def add(self, text: str, x: float, y: float, color: Vec3 = WHITE, size: float = 11) -> None:
        """Centre a label above a pixel."""
        label, width, height = self._measured(text, color, size)
        left, right = x - width / 2, x + width / 2
        for x1, y1, x2, y2 in self._obstacles:
            if x1 < right and left < x2 and y1 < y + height and y < y2:
                y = y2 + 3 * self.scale
        self._place(label, left, y, right, y + height)

    def add_paragraph(self, lines: list[str], x: float, y: float, color: Vec3, size: float) -> None:
        """Centre lines of text above a pixel, on one plate. They rise above earlier labels and are never left out."""
        measured = [self._measured(line, color, size) for line in reversed(lines)]
        half = max((width for _, width, _ in measured), default=0) / 2
        whole = sum(height for _, _, height in measured)
        for x1, y1, x2, y2 in sorted(self._placed, key=lambda other: other[1]):
            if x1 < x + half and x - half < x2 and y1 < y + whole and y < y2:
                y = y2 + 3 * self.scale
        for label, _, height in measured:
            self._placed[x - half, y, x + half, y + height] = label
            y += height

    def add_left_of(self, text: str, x: float, y: float, color: Vec3, size: float) -> None:
        """It stays level with the pixel, whatever handles are near."""
        label, width, height = self._measured(text, color, size)
        self._place(label, x - width, y - height / 2, x, y + height / 2)

    def add_below(self, text: str, pixels: Array, color: Vec3) -> None:
        """Centre a label under a shape's corners."""
        self.add(text, pixels[:, 0].mean(), pixels[:, 1].min() - 24 * self.scale, color)

    def draw(self) -> None:
        plates, padding = Sketch(), _PADDING * self.scale
        corners = np.array([rectangle(*plate) for plate in self._placed]).reshape(-1, 4, 3)
        plates.add_triangles(fan(corners), _PLATE_COLOR)
        plates.draw_on_top()
        for (left, bottom, _, _), label in self._placed.items():
            blf.size(_FONT, label.size * self.scale)
            blf.color(_FONT, *label.color, 1)
            blf.position(_FONT, round(left + padding), round(bottom + padding), 0)
            blf.draw(_FONT, label.text)

    def _measured(self, text: str, color: Vec3, size: float) -> tuple[_Label, float, float]:
        text = printable(text)
        blf.size(_FONT, size * self.scale)
        width = blf.dimensions(_FONT, text)[0] + 2 * _PADDING * self.scale
        return _Label(text, color, size), width, (size + 7) * self.scale

    def _place(self, label: _Label, left: float, bottom: float, right: float, top: float) -> None:
        gap = _GAP * self.scale
        is_covering = any(
            y1 < top and bottom < y2 and x1 - gap < right and left < x2 + gap for x1, y1, x2, y2 in self._placed
        )
        if math.isfinite(left + bottom) and not is_covering:  # A point behind the viewer has no pixel.
            self._placed[left, bottom, right, top] = label


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
