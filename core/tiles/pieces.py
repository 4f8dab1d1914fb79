"""Which of the six pieces joins a path or wall to its neighbours, and how it is turned."""

from collections.abc import Iterable

from ..geometry.grid import Cell
from ..geometry.space import Space
from ..project.tile_parts import OPEN_SIDES

SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
"""In Blender's X and Y. Side 0 is the way an entity faces, and a quarter turn takes each side to the next."""

# The fewest turns come last, so they win where a piece is symmetric.
_BY_SIDES = {
    frozenset((side + turns) % 4 for side in sides): (piece, turns)
    for piece, sides in enumerate(OPEN_SIDES)
    for turns in (3, 2, 1, 0)
}


def piece_for(sides: Iterable[int]) -> tuple[int, int]:
    """Return the piece and the quarter turns that are open on just these sides."""
    return _BY_SIDES[frozenset(sides)]


def neighbours(cell: Cell, space: Space) -> list[Cell]:
    """Return the cell beyond each of `SIDES`."""
    return [Cell(cell.i + x, cell.j + y * space.row_direction) for x, y in SIDES]
