"""Text in the viewport, on a dark plate so that it reads against any level."""

import blf

from ..core.vectors import Vec3
from .sketch import WHITE, Sketch, blended, fan, ui_scale

_FONT = 0
Rectangle = tuple[float, float, float, float]


class Labels:
    """Collects labels in order of importance, and leaves out those that would cover an earlier one."""

    def __init__(self) -> None:
        self.scale = ui_scale()
        self.placed: list[tuple[str, Rectangle, Vec3, float]] = []
        self.obstacles: list[Rectangle] = []

    def keep_clear(self, rectangle: Rectangle) -> None:
        """Have the labels that are added from now on rise above a handle instead of covering it."""
        self.obstacles.append(rectangle)

    def add(self, text: str, x: float, y: float, color: Vec3 = WHITE, size: float = 11) -> None:
        """Centre a label above a pixel."""
        blf.size(_FONT, size * self.scale)
        half_width = blf.dimensions(_FONT, text)[0] / 2 + 5 * self.scale
        left, right, height = x - half_width, x + half_width, (size + 7) * self.scale
        for obstacle in sorted(self.obstacles, key=lambda obstacle: obstacle[1]):
            if _overlap((left, y, right, y + height), obstacle):
                y = obstacle[3] + 3 * self.scale
        rectangle = (left, y, right, y + height)
        if not any(_overlap(rectangle, other) for _, other, _, _ in self.placed):
            self.placed.append((text, rectangle, color, size))

    def draw(self) -> None:
        plates = Sketch()
        for _, (x1, y1, x2, y2), _, _ in self.placed:
            plates.add_triangles(fan([(x1, y1, 0), (x2, y1, 0), (x2, y2, 0), (x1, y2, 0)]), (0.06, 0.06, 0.08, 0.72))
        with blended(behind_geometry=False):
            plates.draw_triangles()
        for text, (left, bottom, _, _), color, size in self.placed:
            blf.size(_FONT, size * self.scale)
            blf.color(_FONT, *color, 1)
            blf.position(_FONT, round(left + 5 * self.scale), round(bottom + 5 * self.scale), 0)
            blf.draw(_FONT, text)


def _overlap(a: Rectangle, b: Rectangle) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
