"""A `.world` file: which maps lie where."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ....core.files.disk import relative_path
from ....core.values import spell
from ..draft import Draft, Pair
from ..nodes import MAX_PIXELS, Node


class Placed(NamedTuple):
    file: Path
    name: str
    corner: Pair
    """In the world, in pixels."""


def maps_of(draft: Draft, world: Node) -> list[Placed]:
    """Tiled opens a world without its missing maps, and a map's first mention gives its place."""
    listed = ((it.named_file("fileName"), (it.pixels("x"), it.pixels("y"))) for it in world.children("maps"))
    matched = (found for pattern in world.children("patterns") for found in _matches(pattern))
    corners: dict[Path, Pair] = {}
    for file, corner in (*listed, *matched):
        if os.path.isfile(file):  # noqa: PTH113 (never raises)
            corners.setdefault(Path(os.path.normpath(file)), corner)
        else:
            draft.lose("maps that are missing", relative_path(file, world.file.parent))
    if not corners:
        raise world.error("none of this world's maps was found. Keep them where it names them")
    uses = Counter(file.stem.casefold() for file in corners)
    return [
        Placed(file, file.stem if uses[file.stem.casefold()] == 1 else _long_name(file, world), corner)
        for file, corner in corners.items()
    ]


def are_neighbours(a: tuple[Pair, Pair], b: tuple[Pair, Pair]) -> bool:
    """Tell whether two rectangles, each a corner and a size, share more than a point."""
    shared = [min(p + s, q + t) - max(p, q) for p, s, q, t in zip(*a, *b, strict=True)]
    return min(shared) >= 0 and max(shared) > 0


def _long_name(file: Path, world: Node) -> str:
    return re.sub("[/.:]+", "_", relative_path(file, world.file.parent)).strip("_")


def _matches(pattern: Node) -> Iterator[tuple[Path, Pair]]:
    text = pattern.text("regexp")
    try:
        expression = re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", text))  # Qt's spelling of a named group.
    except (re.error, OverflowError) as error:
        raise pattern.error(f"{spell(text)} is not a regular expression: {error}", "regexp") from None
    if expression.groups != 2:
        raise pattern.error(f"{spell(text)} has to capture two numbers, the map's x and y", "regexp")
    for file in sorted(pattern.file.parent.iterdir()):
        if file.name != pattern.file.name and (match := expression.search(file.name)):
            steps = (int(part) if re.fullmatch(r"[-+]?\d+", part) else 0 for part in match.groups(""))
            x, y = (
                step * pattern.pixels(f"multiplier{axis}", 1) + pattern.pixels(f"offset{axis}")
                for step, axis in zip(steps, "XY", strict=True)
            )
            if max(abs(x), abs(y)) > MAX_PIXELS:
                raise pattern.error(f"{file.name} would lie over {MAX_PIXELS:,.0f} pixels away", "regexp")
            yield file, (x, y)
