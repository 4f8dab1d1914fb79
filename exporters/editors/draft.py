"""What a reader has found so far. Places are in cells from the map's top left, across and then down."""

import math
import posixpath
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...core.files.disk import relative_path
from ...core.geometry import rotations
from ...core.geometry.grid import Cell, Grid, is_grid_size
from ...core.geometry.numbers import round_length, round_lengths, round_rotation
from ...core.geometry.space import Space
from ...core.model.fields import title
from ...core.model.level import Entity, Level
from ...core.project.kind_tables import MAX_NAME_BYTES, RESERVED_SETTINGS
from ...core.project.settings import Project
from ...core.values import Raw, RawMap
from ...core.vectors import ONES, UNIT_AXES, vec3
from .definitions import Definitions, takes_a_box
from .nodes import Node

MAX_MAP_CELLS = 4096 * 4096
"""In all layers of all levels together, filled or not."""

Pair = tuple[float, float]
UNSET: Raw = object()
_MOST_NAMED = 4


class Typed(NamedTuple):
    spec: RawMap
    """The field, as the project file spells it."""
    value: Raw = UNSET


@dataclass
class Thing:
    """An entity whose kind may not be complete yet."""

    id: str
    kind: str
    name: str
    center: Pair
    fields: RawMap
    size: Pair | None = None
    height: float = 0
    clockwise: float = 0
    """In degrees."""
    is_mirrored: bool = False
    tags: list[str] = field(default_factory=list)
    shape_fields: dict[str, Typed] = field(default_factory=dict)
    """What its shape adds, such as a polygon's points. They give way to the user's own names."""


@dataclass
class Sheet:
    """A level on its way."""

    id: str
    name: str
    size: tuple[int, int] | None
    settings: RawMap = field(default_factory=dict)
    things: dict[str, Thing] = field(default_factory=dict)
    layers: list[RawMap] = field(default_factory=list)

    def add(self, thing: Thing, node: Node) -> None:
        if self.things.setdefault(thing.id, thing) is not thing:
            raise node.error(f'the id "{thing.id}" is used twice, so a link to it could mean either. Change one')


class Draft:
    def __init__(self, path: Path, project: Project, category: str) -> None:
        self.path, self.project, self.category = path, project, category
        self.cell = project.grid.tile
        # With Y up, X runs across a map that is seen from above and Z runs down it, so nothing is mirrored.
        self.space = Space("y", "right", project.space.units_per_meter)
        self.sheets: list[Sheet] = []
        self._kinds: dict[str, RawMap] = {}
        self._level_fields: RawMap = {}
        self._sizes: dict[str, Pair] = {}
        self._losses: dict[str, dict[str, None]] = {}
        self._cells = 0

    def lose(self, what: str, where: str = "") -> None:
        self._losses.setdefault(what, {})[where] = None

    def losses(self) -> list[str]:
        return [f"Not carried over: {what}{_listed(list(places))}" for what, places in self._losses.items()]

    def spend(self, cells: int, node: Node) -> None:
        """Count cells before making room for them."""
        self._cells += cells
        if self._cells > MAX_MAP_CELLS:
            raise node.error(f"the layers have more than the limit of {MAX_MAP_CELLS:,} cells in all. Split the map")

    def point(self, across: float, down: float, height: float = 0) -> list[float]:
        return round_lengths((part * self.cell for part in (across, height, down)), self.space.units_per_meter)

    def asset_path(self, node: Node, path: str) -> str:
        """Spell a path from the project's folder, or from the map's if that lies in no project."""
        root, path = self.project.root, path.replace("\\", "/")
        if not path or posixpath.isabs(path) or ":" in path:
            return path
        is_inside = root and self.path.absolute().is_relative_to(root)
        return relative_path(node.file.parent / path, root if root and is_inside else self.path.parent)

    def kind(self, name: str, size: Pair | None = None, **keys: Raw) -> str:
        """Define a kind, unless that is done. Return its name as a project can have it."""
        word = "".join(char if char.isprintable() and char != " " else "_" for char in name) or "_"
        if word not in self._kinds:
            if any(other.label == title(word) and other.name != word for other in self.project.kinds.values()):
                keys["label"] = f"{title(word)} ({self.category})"
            given = {key: value for key, value in keys.items() if value}
            self._kinds[word] = {"category": self.category, **given, "fields": {}}
        if size:
            self._sizes.setdefault(word, size)
        return word

    def fields(self, kind: str | None, found: dict[str, Typed]) -> RawMap:
        """Define fields of a kind, or of the level. Return the values that are set, by their final names."""
        specs = self._level_fields if kind is None else self._kinds[kind]["fields"]
        values: RawMap = {}
        for given, (spec, value) in found.items():
            name, number = _cut(given, MAX_NAME_BYTES) or "_", 1
            while name in values or (kind is None and name in RESERVED_SETTINGS) or not _merge(specs, name, spec):
                number += 1
                name = f"{_cut(given, MAX_NAME_BYTES - 8)}_{number}"
            if name != given:
                self.lose("names that are too long, or taken by a field of another type", f"{given} is now {name}")
            values[name] = value
        return {name: value for name, value in values.items() if value is not UNSET}

    def finish(self) -> tuple[list[Level], Definitions]:
        """Return the levels, still in the draft's own space."""
        given = {name: set(table["fields"]) for name, table in self._kinds.items()}
        levels = []
        for sheet in self.sheets:
            grid = Grid(self.cell, size=sheet.size if is_grid_size(sheet.size) else None)
            # Both editors allow things outside the map, which a bounded grid would report as mistakes.
            if not all(grid.contains(Cell(*map(math.floor, thing.center))) for thing in sheet.things.values()):
                grid = Grid(self.cell)
            entities = [self._entity(thing, given[thing.kind]) for thing in sheet.things.values()]
            settings = {"grid": grid.to_setting()} | sheet.settings
            levels.append(Level(sheet.id, sheet.name, self.space, settings, entities, sheet.layers))
        for name in self._kinds:
            self._box(name, given[name])
        return levels, Definitions(self.space, self._kinds, self._level_fields)

    def _entity(self, thing: Thing, given: set[str]) -> Entity:
        own = {_free(name, given): typed for name, typed in thing.shape_fields.items()}
        fields = thing.fields | self.fields(thing.kind, own)
        size_name, tall = self._box(thing.kind, given)
        if thing.size and size_name:
            fields = {size_name: self.point(*thing.size, tall / self.cell)} | fields
        elif thing.size:
            self.lose("sizes, where the project's kind has no box", thing.kind)
        height = thing.height + (self.project.kind(thing.kind).lift + tall / 2) / self.cell
        position = vec3(self.point(*thing.center, height))
        rotation = round_rotation(rotations.about_axis(UNIT_AXES[1], -math.radians(thing.clockwise)))
        scale = (-1.0, 1.0, 1.0) if thing.is_mirrored else ONES
        tags = list(dict.fromkeys(filter(None, thing.tags)))
        return Entity(thing.id, thing.kind, thing.name, position, rotation, scale, tags=tags, fields=fields)

    def _box(self, kind: str, given: set[str]) -> tuple[str | None, float]:
        """Return the name of a kind's size field, if it has one, and its height in game units."""
        specs = self._kinds[kind]["fields"]
        known = self.project.in_space(self.space).kinds.get(kind)
        size: Raw
        if known and known.size_field:
            name, size = known.size_field.name, known.size_field.default
            if name in given:
                return None, size[1]
        elif kind in self._sizes and takes_a_box(known, self.category):
            # A map has no third dimension. Things stand as tall as they are wide, up to one cell.
            across, down = self._sizes[kind]
            name, size = _free("size", given), self.point(across, down, min(across or 1, down or 1, 1))
        else:
            return None, 0
        specs.setdefault(name, {"type": "vec3", "role": "size", "default": size, "min": 0})
        return name, round_length(size[1])


def _merge(specs: RawMap, name: str, spec: RawMap) -> bool:
    """Define a field, or tell whether the one of that name can hold the values of `spec`."""
    known = specs.setdefault(name, spec)
    if known.get("list") != spec.get("list") or known.get("values") != spec.get("values"):
        return False
    if {known["type"], spec["type"]} == {"int", "float"}:
        specs[name] = known | {"type": "float"}
        return True
    return bool(known["type"] == spec["type"])


def _cut(name: str, size: int) -> str:
    return name.encode(errors="replace")[:size].decode(errors="ignore")


def _free(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _listed(places: list[str]) -> str:
    named = ", ".join(filter(None, places[:_MOST_NAMED]))
    more = f" and {len(places) - _MOST_NAMED} more" if len(places) > _MOST_NAMED else ""
    return f" ({named}{more})" if named else ""
