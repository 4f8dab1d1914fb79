"""What a reader has found so far. Places are in cells from the map's top left, across and then down."""

import math
import posixpath
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ...core.files.disk import relative_path
from ...core.files.images import image_problem
from ...core.geometry import outlines, rotations
from ...core.geometry.grid import Cell, Grid, is_grid_size
from ...core.geometry.numbers import round_length, round_lengths, round_rotation
from ...core.geometry.shapes import POLYGON
from ...core.geometry.space import Space
from ...core.model import curves
from ...core.model.curve_field import CurveField
from ...core.model.fields import title
from ...core.model.level import Entity, Level
from ...core.model.shape_fields import FEWEST_CORNERS, OUTLINE, SHAPE
from ...core.project.kind_tables import MAX_NAME_BYTES, RESERVED_SETTINGS
from ...core.project.settings import Project
from ...core.values import Raw, RawMap
from ...core.vectors import ONES, UNIT_AXES, vec3
from ...core.wording import first_few
from .definitions import Definitions, takes_a_box
from .nodes import Node

MAX_MAP_CELLS = 4096 * 4096
"""In all layers of all levels together, filled or not."""

Pair = tuple[float, float]
UNSET: Raw = object()
_MOST_NAMED = 4
_ROUTE = {"type": "vec3", "role": "offset", "list": True}


class Typed(NamedTuple):
    spec: RawMap
    """The field, as the project file spells it. An empty list has no type until another value gives it one."""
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
    """What its shape adds, such as its text. They give way to the user's own names."""
    shape: str = ""
    """What fills its box, if it isn't the box itself."""
    points: list[Pair] = field(default_factory=list)
    """Of a polygon or a line, from `center` and before it is turned."""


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
    def __init__(self, path: Path, project: Project, category: str, home: Path | None = None) -> None:
        self.path, self.project, self.category = path, project, category
        self.home = home or project.root or path.parent
        """The folder that the levels' paths start from."""
        self.cell = project.grid.tile
        # With Y up, X runs across a map that is seen from above and Z runs down it, so nothing is mirrored.
        self.space = Space("y", "right", project.space.units_per_meter)
        self.sheets: list[Sheet] = []
        self._kinds: dict[str, RawMap] = {}
        self._level_fields: RawMap = {}
        self._sizes: dict[str, Pair] = {}
        self._losses: dict[str, dict[str, None]] = {}
        self._images: dict[Path, str] = {}
        self._paths: set[str] = set()
        self._cells = 0

    def lose(self, what: str, where: str = "") -> None:
        self._losses.setdefault(what, {})[where] = None

    def losses(self) -> list[str]:
        listed = {what: first_few(list(filter(None, places)), _MOST_NAMED) for what, places in self._losses.items()}
        return [f"Not carried over: {what}" + (f" ({places})" if places else "") for what, places in listed.items()]

    def spend(self, cells: int, node: Node) -> None:
        """Count cells before making room for them."""
        self._cells += cells
        if self._cells > MAX_MAP_CELLS:
            raise node.error(f"the layers have more than the limit of {MAX_MAP_CELLS:,} cells in all. Split the map")

    def point(self, across: float, down: float, height: float = 0) -> list[float]:
        return round_lengths((part * self.cell for part in (across, height, down)), self.space.units_per_meter)

    def asset_path(self, node: Node, path: str) -> str:
        """Spell a path that a file holds from the levels' home."""
        path = path.replace("\\", "/")
        if not path or posixpath.isabs(path) or ":" in path:
            return path
        return self._from_home(node.file.parent / path)

    def _from_home(self, file: Path) -> str:
        self._paths.add(path := relative_path(file, self.home))
        return path

    def image_path(self, node: Node, key: str) -> str:
        """Return "" for an image that can't be shown, and name it."""
        file = node.named_file(key)
        if file not in self._images:
            if problem := image_problem(file):
                self.lose(f"the pictures in {node.text(key)}, which {problem}")
            self._images[file] = "" if problem else self._from_home(file)
        return self._images[file]

    def world_settings(self, corner: list[float], neighbours: list[str]) -> dict[str, Typed]:
        position = {"type": "vec3", "role": "point", "help": "Where this level's origin lies in the world"}
        names = {"type": "string", "list": True, "help": "The levels that touch this one"}
        return {"world_position": Typed(position, corner), "neighbours": Typed(names, neighbours)}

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
        for specs in (self._level_fields, *(table["fields"] for table in self._kinds.values())):
            specs.update({name: {"type": "string"} | spec for name, spec in specs.items()})
        return levels, Definitions(self.space, self._kinds, self._level_fields, sorted(self._paths))

    def _entity(self, thing: Thing, given: set[str]) -> Entity:
        size_name, tall = self._box(thing.kind, given)
        thing = self._with_shape(thing, given, has_box=bool(size_name))
        own = {_free(name, given): typed for name, typed in thing.shape_fields.items()}
        fields = thing.fields | self.fields(thing.kind, own)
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

    def _with_shape(self, thing: Thing, given: set[str], has_box: bool) -> Thing:
        """Say a thing's shape or line in the best way that its kind has: as a curve, as a shape, or as a route."""
        kind = self.project.kind(thing.kind)
        points = [self.point(*point) for point in thing.points]
        curve = next((spec for spec in kind.fields.values() if isinstance(spec, CurveField)), None)
        if curve and points:
            spline = {"type": "poly", "closed": bool(thing.shape), "points": [{"position": it} for it in points]}
            return replace(thing, size=None, fields=thing.fields | {curve.name: curves.completed([spline])})
        corners = outlines.without_repeats([(x, z) for x, _, z in points]) if points else []
        fault = thing.shape == POLYGON and (len(corners) < FEWEST_CORNERS or outlines.fault_of(corners))
        if thing.shape and has_box and not fault and not {SHAPE, OUTLINE} & {*given, *kind.fields}:
            outline = {OUTLINE: list(map(list, corners))} if corners else {}
            return replace(thing, fields=thing.fields | {SHAPE: thing.shape} | outline)
        if fault:
            self.lose("the insides of polygons that cross themselves or have no area", thing.name)
        elif thing.shape:
            self.lose('shapes, where the kind has no box or has a "shape" or "outline" of its own', thing.kind)
        if not points:
            return thing
        routes = (it.name for it in kind.fields.values() if it.is_list and it.role == "offset" and it.name not in given)
        return replace(thing, shape_fields=thing.shape_fields | {next(routes, "points"): Typed(_ROUTE, points)})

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
    if known.get("list") and spec.get("list") and not ("type" in known and "type" in spec):
        specs[name] = spec | known
        return True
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
