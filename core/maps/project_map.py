"""A project as a graph: a box for each level with its ways out, in columns by their distance from the start."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..geometry.outlines import Point
from ..model.level import Level
from .level_map import ways_out
from .svg import ALARM, FAINT, INK, LETTER_WIDTH, Picture, points

_MARGIN, _GAP, _ROW, _HEAD = 40, 90, 20, 34


@dataclass
class _Node:
    name: str
    exits: list[tuple[str, str]]
    """Each entity that links to another level: its label, and that level's name."""
    note: str = ""
    x: float = 0
    y: float = 0

    @property
    def width(self) -> float:
        texts = [f"{self.name}   {self.note}   ", *(label for label, _ in self.exits)]
        return max(140, max(map(len, texts)) * LETTER_WIDTH + 24)

    @property
    def height(self) -> float:
        return _HEAD + len(self.exits) * _ROW + 6


def draw_project(levels: Sequence[Level], start: str | None, title: str) -> str:
    """Without a start level, nothing counts as unreachable."""
    nodes = {level.name: _Node(level.name, _exits(level)) for level in levels}
    first = nodes.get(start) if start else None
    columns = _columns(nodes, [first.name] if first else list(nodes)[:1])
    if first:
        first.note = "start"
        for node in columns[-1]:
            node.note = "unreachable"

    left, bottom = float(_MARGIN), 0.0
    for column in filter(None, columns):
        top = 70.0
        for node in column:
            node.x, node.y = left, top
            top += node.height + 30
        left, bottom = left + max(node.width for node in column) + _GAP, max(bottom, top)
    picture = Picture(title)
    picture.label(title, (_MARGIN, 40), font_size=20)
    for node in nodes.values():
        for row, (_, target) in enumerate(node.exits):
            if target in nodes:
                picture.arrow(_route(node, row, nodes[target]), class_="link", opacity=0.6)
    for node in nodes.values():
        _draw_node(picture, node, nodes)
    return picture.finished(max(left - _GAP + _MARGIN, 300), bottom + _MARGIN)


def _exits(level: Level) -> list[tuple[str, str]]:
    ways = ((entity.name, *way) for entity in level.entities for way in ways_out(entity, level.name))
    return sorted({(f"{name} {label}", target) for name, label, target in ways})


def _columns(nodes: dict[str, _Node], first: list[str]) -> list[list[_Node]]:
    """The last column has the levels that no way leads to, and may be empty."""
    columns, seen, names = [], set(first), first
    while names:
        columns.append([nodes[name] for name in names])
        names = sorted({target for name in names for _, target in nodes[name].exits if target in nodes} - seen)
        seen.update(names)
    return [*columns, [node for name, node in nodes.items() if name not in seen]]


def _route(source: _Node, row: int, target: _Node) -> str:
    """Leave from the exit's own row, on the side that faces the target, and arrive at the target's name."""
    leaving, arriving = (1 if target.x > source.x else -1), (-1 if target.x >= source.x else 1)
    start: Point = (source.x + source.width * (leaving > 0), source.y + _HEAD + row * _ROW + 8)
    end: Point = (target.x + target.width * (arriving > 0), target.y + _HEAD / 2)
    pulls = [(start[0] + leaving * _GAP / 2, start[1]), (end[0] + arriving * _GAP / 2, end[1])]
    return f"M{points([start])}C{points([*pulls, end])}"


def _draw_node(picture: Picture, node: _Node, nodes: dict[str, _Node]) -> None:
    is_lost = node.note == "unreachable"
    group = picture.add("g", class_="level unreachable" if is_lost else "level")
    border = {"stroke": ALARM, "stroke_dasharray": "6 4"} if is_lost else {"stroke": INK if node.note else FAINT}
    picture.add("rect", group, x=node.x, y=node.y, width=node.width, height=node.height, rx=6, fill="#2b303a", **border)
    picture.label(node.name, (node.x + 12, node.y + 22), group, font_size=14, font_weight="bold")
    if node.note:
        corner = (node.x + node.width - 10, node.y + 22)
        picture.label(node.note, corner, group, text_anchor="end", fill=ALARM if is_lost else FAINT)
    for row, (label, target) in enumerate(node.exits):
        picture.label(
            label, (node.x + 12, node.y + _HEAD + row * _ROW + 12), group, fill=INK if target in nodes else ALARM
        )
