"""A level from above, as Blender's top view shows it."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from .. import progress
from ..checks.boxes import EntityBox
from ..colors import to_hex
from ..geometry.grid import Cell, Grid
from ..geometry.numbers import show
from ..geometry.outlines import Point
from ..geometry.rays import Box
from ..model.level import Entity, Level
from ..project.sections.tiles import Tiles
from ..project.settings import Project
from ..tiles.layer import Layer, is_walkable, layers_of
from ..tiles.looks import look_of
from ..vectors import UNIT_AXES, Vec3
from .svg import FAINT, INK, LETTER_WIDTH, PAPER, Picture, points

_SIDE, _MARGIN, _ROW = 900, 70, 20
_SMALLEST_SPAN = 8
"""In metres, so that a level of one door isn't drawn as one huge door."""
_MOST_NAMES = 300
"""With more entities than this, names only show on hover."""


class LevelMap:
    def __init__(self, level: Level, project: Project) -> None:
        self.level, self.space, self.project = level, level.space, project.in_space(level.space)
        self.picture = Picture(level.name)
        self.layers = sorted(layers_of(level), key=lambda layer: layer.height)
        self.grid = Grid.from_setting(level.settings.get("grid"), Grid(self.project.grid.tile))
        self.shapes = {entity.id: self._shape(entity) for entity in progress.counted(level.entities, "Measuring")}
        self.boxes = {entity.id: self._corners(entity) for entity in level.entities}
        self.legend: dict[str, str] = {}

        everything = [*itertools.chain(*self.boxes.values()), *self.grid.border(0, self.space)]
        everything += [point for layer in self.layers for point in self._layer_corners(layer)]
        xs, ys, _ = zip(*map(self.space.point_to_blender, everything or [(0, 0, 0)]), strict=True)
        spans = (max(max(xs) - min(xs), _SMALLEST_SPAN), max(max(ys) - min(ys), _SMALLEST_SPAN))
        self.pixels_per_meter = _SIDE / max(spans)
        self.top_left = ((min(xs) + max(xs) - spans[0]) / 2, (min(ys) + max(ys) + spans[1]) / 2)
        self.size = [span * self.pixels_per_meter + 2 * _MARGIN for span in spans]

    def pixel(self, point: Vec3) -> Point:
        x, y, _ = self.space.point_to_blender(point)
        left, top = self.top_left
        return (_MARGIN + (x - left) * self.pixels_per_meter, _MARGIN + (top - y) * self.pixels_per_meter)

    def drawn(self) -> str:
        self.picture.label(self.level.name, (_MARGIN, 36), font_size=20)
        for layer in self.layers:
            self._draw_layer(layer)
            self._draw_edges(layer)
        if bounds := self.grid.border(0, self.space):
            outline = points(map(self.pixel, bounds))
            self.picture.add("polygon", points=outline, fill="none", stroke=FAINT, stroke_dasharray="6 4")
        # Large things first, so that a floor doesn't cover what stands on it.
        by_size = sorted(self.level.entities, key=lambda entity: -math.dist(*self._diagonal(entity)))
        for entity in progress.counted(by_size, "Drawing"):
            self._draw_entity(entity)
        self._draw_links_and_names()
        return self.picture.finished(*self._draw_legend())

    def _shape(self, entity: Entity) -> Box | None:
        kind = self.project.kind(entity.kind)
        return EntityBox.of(entity, kind, self.space).shape if kind.size_field else None

    def _corners(self, entity: Entity) -> list[Vec3]:
        shape = self.shapes[entity.id]
        return shape.corners() if shape else [entity.position]

    def _diagonal(self, entity: Entity) -> tuple[Vec3, Vec3]:
        return self.boxes[entity.id][0], self.boxes[entity.id][-1]

    def _layer_corners(self, layer: Layer) -> list[Vec3]:
        if not (cells := [*layer.cells, *(cell for edge in layer.edges for cell in edge.cells)]):
            return []
        columns, rows = zip(*cells, strict=True)
        return Grid(layer.tile).outline(Cell(min(columns), min(rows)), Cell(max(columns), max(rows)), 0, self.space)

    def _draw_layer(self, layer: Layer) -> None:
        """One path for each type of tile, with each run of cells in a row as one rectangle."""
        outlines, grid = defaultdict(list), Grid(layer.tile)
        for number, first, last in _runs(layer):
            outlines[number].append(f"M{points(map(self.pixel, grid.outline(first, last, 0, self.space)))}z")
        for number, paths in sorted(outlines.items()):
            entry = layer.palette[number - 1]
            color = self.legend[entry["name"]] = to_hex(look_of(entry, self.project.section(Tiles)).color)
            path = self.picture.add("path", class_="tiles", d="".join(paths), fill=color, fill_opacity=0.55)
            self.picture.add("title", path, text=f"{layer.name}: {entry['name']}")

    def _draw_edges(self, layer: Layer) -> None:
        """One path for each type of wall. What can be walked through is dashed."""
        lines, grid = defaultdict(list), Grid(layer.tile)
        for edge, tile in layer.edges.items():
            lines[tile.number].append(f"M{points(self.pixel(grid.point_at(*end, 0, self.space)) for end in edge.ends)}")
        for number, paths in sorted(lines.items()):
            entry = layer.palette[number - 1]
            color = self.legend[entry["name"]] = to_hex(look_of(entry, self.project.section(Tiles)).color)
            path = self.picture.add("path", class_="walls", d="".join(paths), fill="none", stroke=color, stroke_width=4)
            if is_walkable(entry):
                path.set("stroke-dasharray", "3 5")
            self.picture.add("title", path, text=f"{layer.name}: {entry['name']}")

    def _draw_entity(self, entity: Entity) -> None:
        kind, volume = self.project.kind(entity.kind), self.shapes[entity.id]
        color = to_hex(kind.color)
        if volume:
            outline = points(volume.outline(self.pixel, decimals=2))
            shape = self.picture.add("polygon", class_="entity", points=outline, fill=color, fill_opacity=0.3)
        else:
            x, y = self.pixel(entity.position)
            shape = self.picture.add("circle", class_="entity", cx=x, cy=y, r=6, fill=color)
        shape.set("stroke", color if volume else PAPER)
        self.picture.add("title", shape, text=f"{kind.label}: {entity.name}")

    def _draw_links_and_names(self) -> None:
        places = {entity.id: self.pixel(entity.position) for entity in self.level.entities}
        # Walls are many and tell little by their names.
        named = {entity.id for entity in self.level.entities if entity.kind != "collider"}
        for entity in self.level.entities:
            x, y = places[entity.id]
            elsewhere = [label for label, _ in ways_out(entity, self.level.name)]
            for _, ref in entity.refs():
                if ref["level"] == self.level.name and ref["entity"] in places:
                    self.picture.arrow(f"M{points([(x, y), places[ref['entity']]])}", class_="link", opacity=0.7)
            lines = [entity.name] * (entity.id in named and len(named) <= _MOST_NAMES) + elsewhere
            for above, text in enumerate(reversed(lines)):
                self.picture.label(text, (x, y - 12 - 14 * above), text_anchor="middle")

    def _draw_legend(self) -> Point:
        """Return the size that the picture then has."""
        counts = Counter(entity.kind for entity in self.level.entities)
        kinds = map(self.project.kind, sorted(counts))
        rows = [(f"{kind.label} ({counts[kind.name]})", to_hex(kind.color)) for kind in kinds]
        rows += self.legend.items()
        left, group = self.size[0], self.picture.add("g", id="legend")
        for index, (text, color) in enumerate(rows):
            self.picture.add("rect", group, x=left, y=_MARGIN + index * _ROW, width=12, height=12, fill=color)
            self.picture.label(text, (left + 20, _MARGIN + index * _ROW + 10), group)
        top = _MARGIN + len(rows) * _ROW + 60
        for axis in self.space.ground_axes:
            x, y, _ = self.space.axes.to_blender(UNIT_AXES[axis])
            self.picture.arrow(f"M{points([(left, top), (left + 36 * x, top - 36 * y)])}", group)
            self.picture.label("XYZ"[axis], (left + 46 * x - 4, top - 46 * y + 4), group, fill=FAINT)
        pixels_per_unit = self.pixels_per_meter / self.space.units_per_meter
        units = 10.0 ** math.floor(math.log10(150 / pixels_per_unit))
        bar = points([(left, top + 80), (left + units * pixels_per_unit, top + 80)])
        self.picture.add("polyline", group, points=bar, stroke=INK, stroke_width=3)
        self.picture.label(f"{show(units)} {'unit' if units == 1 else 'units'}", (left, top + 98), group, fill=FAINT)
        width = max([180, *(len(text) * LETTER_WIDTH + 40 for text, _ in rows)])
        return left + width, max(self.size[1], top + 120)


def ways_out(entity: Entity, level_name: str) -> list[tuple[str, str]]:
    """Return a label and a level's name for each link that leaves the level. Only a door's target needs no word."""
    links = {(field, ref["level"]) for field, ref in entity.refs() if ref["level"] != level_name}
    return sorted((f"→ {level}" if field == "target" else f"({field}) → {level}", level) for field, level in links)


def _runs(layer: Layer) -> Iterator[tuple[int, Cell, Cell]]:
    """Yield each run of one tile along a row: its number, and its first and last cell."""
    numbers = {(j, i): tile.number for (i, j), tile in layer.cells.items()}
    for (j, first), number in sorted(numbers.items()):
        if numbers.get((j, first - 1)) != number:
            last = next(i for i in itertools.count(first) if numbers.get((j, i + 1)) != number)
            yield number, Cell(first, j), Cell(last, j)
