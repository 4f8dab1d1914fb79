"""The Tile tool: what each mode does to the cells that the mouse has passed, its preview, and what it holds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

import bpy

from ...core.cache import UNTIL_UNREGISTER
from ...core.errors import LevelError, suggest
from ...core.geometry.grid import Cell
from ...core.geometry.rays import Ray
from ...core.tiles import strokes, walls
from ...core.tiles.edges import Edge, Spot, edges_in, middle_of, place_name
from ...core.tiles.editing import Changes
from ...core.tiles.layer import Layer, is_walkable
from ...core.tiles.looks import look_of
from ...core.tiles.strokes import corners, route
from ...core.tiles.walls import Point, cell_at
from ...core.values import RawMap
from ...core.vectors import Vec3
from . import layers, storeys
from .canvas import Canvas, point_along
from .room_mode import plan_room
from .stairwells import around_stairwells, with_stairwells
from .targets import canvas_for, target_along

MOST_PREVIEWED = 10_000
"""Of more cells than this, a preview shows the outline or the nearest, so that it keeps up with the mouse."""

Box = tuple[Cell, Cell]
"""The lowest and the highest cell."""


class Brush(NamedTuple):
    mode: str
    tile: str
    turns: int = 0
    erases: bool = False
    """Erase in the mode's shape."""
    wall: str = ""
    """For a room, of which `tile` is the floor."""
    on_edges: bool = False
    at_walls: bool = False
    """The stroke began on the face of a wall, and keeps to walls."""

    @property
    def is_for_any_tile(self) -> bool:
        return self.mode in ("ERASE", "TURN", "PICK", "SELECT")

    def spot_at(self, point: Point) -> Spot:
        is_edge = self.on_edges and self.mode not in ("RECTANGLE", "FILL")
        return walls.nearest_edge(point) if is_edge else cell_at(point)

    def is_turnable(self, canvas: Canvas) -> bool:
        """Tell whether it paints something of which the heading is the designer's to choose, and shows."""
        entry = canvas.entry_named(self.tile)
        if entry is None or self.is_for_any_tile or self.mode == "ROOM":
            return False
        look = look_of(entry, canvas.tiles)
        return not (look.joins or look.on_edge) and bool(self.turns or look.models[0])


class Aim(NamedTuple):
    """Where a stroke would begin."""

    canvas: Canvas
    brush: Brush
    point: Point

    @property
    def spot(self) -> Spot:
        return self.brush.spot_at(self.point)


def aim_along(context: bpy.types.Context, brush: Brush, ray: Ray) -> Aim | None:
    """A doorway is aimed at the wall under the mouse, and the eraser at whatever is there. Paint goes to the ground."""
    canvas, brush = ready_brush(context.scene, brush)
    if brush.mode != "SELECT" and (brush.is_for_any_tile or _family_sought(canvas, brush)):
        target = target_along(context, ray, _family_sought(canvas, brush))
        if target and (brush.is_for_any_tile or brush.on_edges == isinstance(target.spot, Edge)):
            brush = brush._replace(on_edges=isinstance(target.spot, Edge), at_walls=target.is_wall)
            return Aim(target.canvas, brush, middle_of(target.spot))
    point = point_along(canvas, ray)
    return point and Aim(canvas, brush, point)


def ready_brush(scene: bpy.types.Scene, brush: Brush, layer_name: str = "") -> tuple[Canvas, Brush]:
    """Return the layer that a brush paints on, unless one is named, and the brush with `on_edges` set by its tile."""
    if layer_name or brush.is_for_any_tile:
        canvas = Canvas(scene, layers.layer_named(scene, layer_name) if layer_name else layers.active_layer(scene))
    else:
        canvas = canvas_for(scene, brush.tile)
    if brush.is_for_any_tile:
        return canvas, brush
    if brush.mode == "ROOM" and canvas.collection is None and canvas.tiles.types.keys() >= {brush.tile, brush.wall}:
        size = canvas.tiles.types[brush.tile].size or canvas.tiles.types[brush.wall].size
        canvas = Canvas(scene, None, replace(canvas.layer, tile=size or canvas.layer.tile))
    is_for_edges = (canvas.entry_named(brush.tile) or {}).get("on") == "edge"
    return canvas, brush._replace(on_edges=is_for_edges or (brush.on_edges and brush.erases))


def _family_sought(canvas: Canvas, brush: Brush) -> str:
    if brush.mode != "BRUSH" or (entry := canvas.entry_named(brush.tile)) is None:
        return ""
    is_aimed = entry.get("joins_as") or (brush.erases and entry.get("role") == "wall")
    look = look_of(entry, canvas.tiles)
    return look.family if is_aimed and look.role == "wall" else ""


class Plan(NamedTuple):
    cells: list[Spot]
    """What the stroke covers within the bounds, changed or not."""
    changes: dict[Canvas, Changes]
    note: str = ""

    def apply(self, view_layer: bpy.types.ViewLayer) -> bool:
        """Return whether anything changed. Nothing does if a layer refuses."""
        if refusal := next(filter(None, (canvas.refusal(view_layer) for canvas in self.changes)), None):
            raise LevelError(refusal)
        for canvas, changes in self.changes.items():
            canvas.apply(changes, view_layer)
        return any(self.changes.values())


def plan_stroke(canvas: Canvas, brush: Brush, trail: Sequence[Point], most: int = strokes.MAX_STROKE_CELLS) -> Plan:
    """`trail` starts at the press and ends at the mouse. A fill stops at `most` cells."""
    entry = None if brush.erases or brush.is_for_any_tile else _entry(canvas, brush.tile)
    start, end, note = cell_at(trail[0]), cell_at(trail[-1]), ""
    spots: Sequence[Spot]
    if brush.mode == "ROOM":
        return _room(canvas, brush, start, end)
    if brush.mode == "RECTANGLE":
        hollow = bool(entry and look_of(entry, canvas.tiles).joins and entry.get("role") != "floor")
        box = _bounded(canvas, start, end)
        spots = strokes.rectangle(*box, hollow and not brush.on_edges) if box else []
        if box and brush.on_edges:
            spots = list(walls.outline(strokes.rectangle(*box)) if entry else edges_in(*box))
    elif brush.mode == "FILL":
        cells, limit = strokes.flood(end, lambda cell: canvas.tile_at(cell).number, canvas.grid, most)
        spots, note = list(walls.outline(cells)) if brush.on_edges else cells, limit and f"The fill {limit}"
    elif brush.on_edges:
        follow = walls.edges_picked if brush.at_walls else walls.edges_along
        spots = follow([trail[0], trail[-1]] if brush.mode in ("LINE", "PATH") else trail)
    elif brush.mode == "LINE":
        spots = strokes.line(start, end)
    elif brush.mode == "PATH":
        spots = _route(canvas, start, end, brush.tile)
    else:
        passed = (cell for pair in pairwise(map(cell_at, trail)) for cell in strokes.line(*pair))
        spots = list(dict.fromkeys([start, *passed]))
    spots = list(filter(strokes.within(canvas.grid), spots) if entry else spots)
    if brush.mode == "TURN":
        changes = canvas.editor.turned(spots)
        return Plan(spots, {canvas: changes}, "" if changes else _why_unturned(canvas, spots))
    changes = canvas.editor.painted(spots, entry, brush.turns)
    if brush.mode in ("RECTANGLE", "FILL"):
        changes = around_stairwells(canvas, changes)
    return Plan(spots, with_stairwells(canvas, changes), note)


def _room(canvas: Canvas, brush: Brush, start: Cell, end: Cell) -> Plan:
    floor, wall = _entry(canvas, brush.tile), _entry(canvas, brush.wall)
    if floor.get("on") == "edge":
        raise LevelError(f'"{brush.tile}" stands on edges, so it can\'t be the floor of a room')
    if look_of(wall, canvas.tiles).role != "wall":
        raise LevelError(f'"{brush.wall}" is not a wall. Choose one that is, or give it role = "wall"')
    if (box := _bounded(canvas, start, end)) is None:
        return Plan([], {})
    planned = plan_room(canvas, floor, wall, *box, brush.erases)
    return Plan([*strokes.rectangle(*box)], {it: around_stairwells(it, changes) for it, changes in planned.items()})


def _why_unturned(canvas: Canvas, spots: Sequence[Spot]) -> str:
    if number := next(filter(None, (canvas.tile_at(spot).number for spot in spots)), 0):
        return f"{label_of(canvas, canvas.layer.palette[number - 1]['name'])} joins up, so its neighbours turn it"
    return f'Layer "{canvas.layer.name}" has no tile here to turn'


def tile_names(canvas: Canvas) -> list[str]:
    """Return the palette: the project's types, the built-in ones unless they are hidden, and the layer's others."""
    types = canvas.tiles.types
    own = [] if canvas.scene.levelsmith_built_in_tiles else [name for name, it in types.items() if not it.is_built_in]
    return [*(own or types), *dict.fromkeys(it["name"] for it in canvas.layer.palette if it["name"] not in types)]


def label_of(canvas: Canvas, name: str) -> str:
    return canvas.tiles.types[name].label if name in canvas.tiles.types else name


def describe_tile(canvas: Canvas, name: str) -> str:
    entry = canvas.entry_named(name) or {"name": name}
    known = canvas.tiles.types.get(name)
    sentences = (
        known.help if known else "Not a type of the project: it came with this layer",
        "Can be walked on" if is_walkable(entry) else "Can't be walked on",
        "Joins up with its neighbours" * look_of(entry, canvas.tiles).joins,
    )
    return ". ".join(filter(None, sentences))


def _entry(canvas: Canvas, name: str) -> RawMap:
    if entry := canvas.entry_named(name):
        return entry
    raise LevelError(f'"{name}" is not a type of tile. {suggest(name, tile_names(canvas))}')


def _bounded(canvas: Canvas, start: Cell, end: Cell) -> Box | None:
    low, high = strokes.corners(start, end)
    columns, rows = strokes.cell_ranges(canvas.grid)
    if high.i < columns.start or low.i >= columns.stop or high.j < rows.start or low.j >= rows.stop:
        return None
    return canvas.grid.clamped(low), canvas.grid.clamped(high)


def _route(canvas: Canvas, start: Cell, end: Cell, name: str) -> list[Cell]:
    """A path keeps to the ground, unless one of its ends has none. A wall may follow walls of its own type."""
    ground, layer = canvas.ground(), canvas.layer
    if not (canvas.grid.contains(start) and canvas.grid.contains(end)):
        raise LevelError("A path has to start and end within the grid's bounds")
    columns, rows = strokes.cell_ranges(canvas.grid)

    def state_of(cell: Cell) -> bool | None:
        footing = ground.footing_near((cell.i + 0.5) * layer.tile, (cell.j + 0.5) * layer.tile, layer.height)
        return footing and (footing.walkable or footing.name == name)

    on_storey = [Canvas(canvas.scene, it) for it in storeys.layers_on(canvas.scene, storeys.current(canvas.scene))]
    walled = [it for it in on_storey if any(entry.get("on") == "edge" for entry in it.layer.palette)]

    def entries_at(spot: Spot, canvases: list[Canvas]) -> list[RawMap]:
        alike = (it for it in canvases if it.layer.tile == layer.tile)
        return [it.layer.palette[number - 1] for it in alike if (number := it.tile_at(spot).number)]

    def is_wall(cell: Cell) -> bool:
        looks = (look_of(entry, canvas.tiles) for entry in entries_at(cell, on_storey))
        return state_of(cell) is False and any(look.role == "wall" or look.shape == "block" for look in looks)

    def is_walled(a: Cell, b: Cell) -> bool:
        return not all(map(is_walkable, entries_at(walls.edge_between(a, b), walled)))

    if is_wall(start) or is_wall(end):  # The path then stops short, on the side that faces its other end.
        clear = [cell for cell in strokes.line(start, end) if not is_wall(cell)] or [start]
        start, end = clear[0], clear[-1]
    free = (True, None) if None in (state_of(start), state_of(end)) else (True,)

    def is_free(cell: Cell) -> bool:
        return cell.i in columns and cell.j in rows and state_of(cell) in free

    return route(start, end, is_free, is_walled if walled else None)


@dataclass(eq=False)
class Preview:
    label: str
    tints: dict[Vec3 | None, list[Spot]] = field(default_factory=dict)
    """The cells and edges that will change, by the colour of what they get. None is for those that are erased."""
    covered: frozenset[Spot] = frozenset()
    box: Box | None = None
    is_refused: bool = False
    is_whole_fill: bool = False
    """It is then the same from each of its cells, which spares working it out on every move."""
    layer: Layer | None = None
    """Whose cells these are, if not the active layer's."""


def preview_stroke(canvas: Canvas, brush: Brush, trail: Sequence[Point]) -> Preview:
    return replace(_preview_stroke(canvas, brush, trail), layer=canvas.layer)


def _preview_stroke(canvas: Canvas, brush: Brush, trail: Sequence[Point]) -> Preview:
    start, end = cell_at(trail[0]), cell_at(trail[-1])
    label, is_box = place_name(brush.spot_at(trail[-1])), brush.mode in ("RECTANGLE", "ROOM")
    if is_box and start != end:
        outline = preview_box(corners(start, end))
        if (abs(end.i - start.i) + 1) * (abs(end.j - start.j) + 1) > MOST_PREVIEWED:
            return outline
        label = outline.label
    try:
        plan = plan_stroke(canvas, brush, trail, MOST_PREVIEWED)
    except LevelError as error:
        return refused(str(error), start, end)
    if not plan.cells:
        return refused(f"{end.i}, {end.j} is outside the grid", end)
    if brush.mode == "TURN" and plan.note:
        return refused(plan.note, *plan.cells)
    if brush.mode == "ROOM":
        label = f"{label}: {label_of(canvas, brush.tile)} with {label_of(canvas, brush.wall)}"
    elif not is_box and len(plan.cells) > 1:
        is_cut = brush.mode == "FILL" and len(plan.cells) == MOST_PREVIEWED
        label = f"{len(plan.cells):,} {'edges' if brush.on_edges else 'cells'}{' or more' * is_cut}"
        if plan.note and not is_cut:
            label = f"{label}. {plan.note}"
    covered = frozenset(plan.cells)
    tints: dict[Vec3 | None, list[Spot]] = defaultdict(list)
    for changed, changes in plan.changes.items():
        shown = {spot: tile for spot, tile in changes.items() if spot in covered or isinstance(spot, Edge)}
        for color, spots in _tints(changed, shown).items():
            tints[color] += spots
    is_whole_fill = brush.mode == "FILL" and (not plan.note or len(covered) == MOST_PREVIEWED)
    return Preview(label, tints, covered, is_whole_fill=is_whole_fill)


def preview_box(box: Box) -> Preview:
    low, high = box
    return Preview(f"{high.i - low.i + 1} \N{MULTIPLICATION SIGN} {high.j - low.j + 1}", box=box)


def refused(cause: str, *cells: Spot) -> Preview:
    return Preview(cause, covered=frozenset(cells), is_refused=True)


def _tints(canvas: Canvas, changes: Changes) -> dict[Vec3 | None, list[Spot]]:
    colors = [None, *(look_of(entry, canvas.tiles).color for entry in canvas.layer.palette)]
    tints = defaultdict(list)
    for cell, tile in changes.items():
        tints[colors[tile.number]].append(cell)
    return tints


@dataclass
class Session:
    """What the Tile tool holds between strokes. Operators set it, gizmos draw it, and nothing stores it."""

    stroke: Preview | None = None
    """Of the drag under way."""
    cell: Cell | None = None
    """Under the mouse."""
    chosen: list[str] = field(default_factory=list)
    """The types of tile that have been in hand, the latest last."""


session = UNTIL_UNREGISTER.keep(Session())


def forget_selection() -> None:
    session.stroke = None
