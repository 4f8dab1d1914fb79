"""Where a click of the Place tool puts an entity, and what the Quick Place prompt means. Points are the game's."""

import math
from dataclasses import dataclass

from ..errors import LevelError
from ..geometry.grid import Cell, Grid, snapped
from ..geometry.space import Space
from ..project.settings import Project
from ..vectors import ZERO, Vec3, with_component


def completions(text: str, project: Project) -> list[tuple[str, str]]:
    """Return each way to complete what has been typed, with its help."""
    word, name = _split(text)
    return [(f"{kind} {name}".rstrip(), project.kinds[kind].help) for kind in _matching(word, project)]


def parse(text: str, project: Project) -> tuple[str, str]:
    """Return the kind and the name, which may be empty."""
    word, name = _split(text)
    if not word:
        raise LevelError('Type a kind and a name, such as "door TownDoor"')
    kinds = _matching(word, project)
    if len(kinds) > 1:
        raise LevelError(f'"{word}" could be {" or ".join(kinds)}. Type more of it')
    return project.defined_kind(kinds[0] if kinds else word).name, name


def _split(text: str) -> tuple[str, str]:
    word, _, name = text.strip().partition(" ")
    return word, name.strip()


def _matching(word: str, project: Project) -> list[str]:
    if word in project.kinds:
        return [word]
    starting = [kind for kind in project.kinds if kind.casefold().startswith(word.casefold())]
    return [kind for kind in starting if kind.casefold() == word.casefold()] or starting


@dataclass(frozen=True)
class Spot:
    point: Vec3
    """On the ground or surface; an entity stands on it."""
    cell: Cell
    heading: float = 0.0
    """Radians about Blender's Z axis."""


def find_spot(point: Vec3, mode: str, grid: Grid, step: float, space: Space) -> Spot:
    """Snap a point to a cell's "CENTER", its "EDGE" or the move "STEP", at its own height and within bounds."""
    cell = grid.clamped(grid.cell_at(point, space))
    height = point[space.up_axis]
    if mode == "CENTER":
        return Spot(grid.center(cell, height, space), cell)
    if mode == "EDGE":
        return _on_nearest_edge(point, cell, grid, space)
    low = grid.point_at(cell.i, cell.j, height, space)
    for axis in space.ground_axes:
        inside = min(max(point[axis], low[axis]), low[axis] + grid.tile)
        point = with_component(point, axis, snapped(inside, step))
    return Spot(point, cell)


def _on_nearest_edge(point: Vec3, cell: Cell, grid: Grid, space: Space) -> Spot:
    """Stand on the middle of the cell's nearest edge, facing across it into the cell."""
    center = grid.center(cell, point[space.up_axis], space)
    axis = max(space.ground_axes, key=lambda axis: abs(point[axis] - center[axis]))
    side = math.copysign(1, point[axis] - center[axis])
    x, y, _ = space.axes.to_blender(with_component(ZERO, axis, -side))
    # An unturned entity faces Blender's -Y.
    heading = math.atan2(x + 0.0, -y + 0.0)
    return Spot(with_component(center, axis, center[axis] + side * grid.tile / 2), cell, heading)
