"""Draws the toolbar's icons into ui/icons/. Run `python -m devtools.tool_icons` after changing one.

Blender's format is a header, three points for each triangle, and then three colours for each. All are bytes,
and Y is up.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path

Point = tuple[float, float]
Color = tuple[int, int, int]
Polygon = tuple[Color, list[Point]]

FOLDER = Path(__file__).resolve().parents[1] / "ui" / "icons"
_HEADER = b"VCO\x00\xff\xff\x00\x00"
_PALE: Color = (229, 229, 229)
_GREY: Color = (140, 140, 140)
_ORANGE: Color = (255, 159, 64)
_GREEN: Color = (140, 224, 160)
_BLUE: Color = (154, 167, 255)


def _isometric(color: Color, *points: tuple[float, float, float]) -> Polygon:
    """The ground is one cell each way from the icon's middle, and heights are in cells too."""
    return color, [(128 + (i - j) * 54, 98 + (i + j) * 31 + height * 62) for i, j, height in points]


def _cell(color: Color, i: int, j: int, height: float = 0) -> Polygon:
    corners = ((0.08, 0.08), (0.92, 0.08), (0.92, 0.92), (0.08, 0.92))
    return _isometric(color, *((i + along, j + across, height) for along, across in corners))


def _ground(color: Color) -> list[Polygon]:
    return [_cell(color, i, j) for i in (-1, 0) for j in (-1, 0)]


def _shaded(color: Color, share: float) -> Color:
    red, green, blue = (round(part * share) for part in color)
    return red, green, blue


def _block(color: Color, i: int, j: int, height: float) -> Iterator[Polygon]:
    near_i, near_j, far_i, far_j = i + 0.08, j + 0.08, i + 0.92, j + 0.92
    for share, (end_i, end_j) in ((0.8, (far_i, near_j)), (0.6, (near_i, far_j))):
        wall = ((near_i, near_j, 0), (end_i, end_j, 0), (end_i, end_j, height), (near_i, near_j, height))
        yield _isometric(_shaded(color, share), *wall)
    yield _cell(color, i, j, height)


def _rectangle(color: Color, left: float, bottom: float, right: float, top: float) -> Polygon:
    return color, [(left, bottom), (right, bottom), (right, top), (left, top)]


ICONS: dict[str, list[Polygon]] = {
    "level": [
        *_ground(_GREY),
        _cell(_ORANGE, -1, -1),
        (_PALE, [(118, 226), (118, 108), (147, 136), (167, 146), (203, 146)]),
        (_PALE, [(145, 141), (166, 92), (187, 101), (165, 150)]),
    ],
    "place": [
        *_ground(_GREY),
        _isometric(_ORANGE, (-0.45, 0, 0), (0.55, 0, 0), (0.55, 0, 1.65), (-0.45, 0, 1.65)),
        _rectangle(_GREEN, 22, 185, 86, 203),
        _rectangle(_GREEN, 45, 162, 63, 226),
    ],
    "tile": [
        *_ground(_PALE)[1:],
        _cell(_GREY, -1, -1),
        _cell(_GREEN, -1, -1, 2.05),
        (_GREEN, [(108, 160), (128, 132), (148, 160)]),
    ],
    "blockout": [*_ground(_GREY), *_block(_BLUE, 0, 0, 1.1), *_block(_BLUE, -1, 0, 0.55)],
}


def encoded(polygons: list[Polygon]) -> bytes:
    """Each polygon is a fan from its first point."""
    points, colors = bytearray(), bytearray()
    for color, (first, *others) in polygons:
        for second, third in itertools.pairwise(others):
            points += bytes(round(part) for point in (first, second, third) for part in point)
            colors += bytes((*color, 255)) * 3
    return _HEADER + points + colors


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, icon in ICONS.items():
        (FOLDER / f"{name}.dat").write_bytes(encoded(icon))
