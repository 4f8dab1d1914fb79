"""Strokes, routes, joining up, and regions."""

from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelsmith.core.errors import LevelError
from levelsmith.core.geometry.grid import Cell, Grid
from levelsmith.core.geometry.space import Space
from levelsmith.core.project.sections.tiles import Tiles
from levelsmith.core.project_file.loading import default_project
from levelsmith.core.tiles import strokes
from levelsmith.core.tiles.editing import EMPTY, Editor
from levelsmith.core.tiles.layer import Layer, Tile
from levelsmith.core.tiles.pieces import piece_for
from levelsmith.core.tiles.strokes import route

PATH, GRASS = {"name": "path"}, {"name": "grass"}
CELLS = st.builds(Cell, st.integers(-40, 40), st.integers(-40, 40))


def editor_of(cells, space=None, palette=(PATH, GRASS)):
    layer, tiles = Layer("a", 0, 1, list(palette)), default_project().section(Tiles)
    return Editor(layer, lambda cell: cells.get(cell, EMPTY), Grid(), tiles, space or Space())


def is_unbroken(cells):
    return all(abs(a.i - b.i) + abs(a.j - b.j) == 1 for a, b in pairwise(cells))


@given(CELLS, CELLS)
def test_a_line_has_no_gaps_and_keeps_near_the_true_one(start, end):
    cells = strokes.line(start, end)
    assert (cells[0], cells[-1], is_unbroken(cells)) == (start, end, True)
    across, along = end.i - start.i, end.j - start.j
    assert all(2 * abs((i - start.i) * along - (j - start.j) * across) <= abs(across) + abs(along) for i, j in cells)


def test_a_hollow_rectangle_is_its_edge():
    assert len(strokes.rectangle(Cell(3, 2), Cell(0, 0), hollow=True)) == 10
    assert strokes.rectangle(Cell(0, 0), Cell(0, 2), hollow=True) == [(0, 0), (0, 1), (0, 2)]


def test_a_fill_does_not_leak_through_a_corner_and_says_when_it_is_cut_short():
    fence = {(1, 0), (0, 1), (-1, 0), (0, -1)}
    assert strokes.flood(Cell(0, 0), lambda cell: int(cell in fence), Grid()) == ([(0, 0)], "")
    assert "32 cells" in strokes.flood(Cell(0, 0), lambda _cell: 0, Grid()).limit
    cut = strokes.flood(Cell(0, 0), lambda _cell: 0, Grid.centered(1, (10**6, 10**6)), most=100)
    assert (len(cut.cells), cut.limit) == (100, "stopped at 100 cells")


def test_a_layer_with_larger_cells_keeps_to_those_inside_the_bounds():
    assert strokes.grid_for_layer(Grid(1, Cell(-3, 0), (8, 4)), 2) == Grid(2, Cell(-1, 0), (3, 2))
    assert strokes.grid_for_layer(Grid(0.3, Cell(-1, 0), (2, 1)), 0.1) == Grid(0.1, Cell(-3, 0), (6, 3))


def test_a_route_is_shortest_and_then_straightest():
    cells = route(Cell(0, 0), Cell(6, 0), lambda cell: not (cell.i == 3 and abs(cell.j) <= 2))
    steps = [(b.i - a.i, b.j - a.j) for a, b in pairwise(cells)]
    assert (len(steps), sum(a != b for a, b in pairwise(steps)), is_unbroken(cells)) == (12, 2, True)
    assert len(route(Cell(0, 0), Cell(900, 900), lambda _cell: True)) == 1801


def test_a_route_to_a_walled_in_cell_of_an_endless_plain_gives_up():
    with pytest.raises(LevelError, match="nearest 20,000 cells"):
        route(Cell(5, 0), Cell(0, 0), lambda cell: abs(cell.i) + abs(cell.j) != 1)


def test_every_set_of_neighbours_has_its_piece():
    by_count = [[piece_for(sides) for sides in combinations(range(4), count)] for count in range(5)]
    assert by_count == [
        [(0, 0)],
        [(1, 0), (1, 1), (1, 2), (1, 3)],
        [(3, 0), (2, 0), (3, 3), (3, 1), (2, 1), (3, 2)],
        [(4, 1), (4, 0), (4, 3), (4, 2)],
        [(5, 0)],
    ]


def test_erasing_an_arm_makes_a_crossing_a_t():
    cells = editor_of({}).painted([Cell(0, 0), *(Cell(*step) for step in strokes.STEPS)], PATH)
    assert cells[0, 0] == Tile(1, 0, 5)
    # The T's stem is the unturned one, along the default space's +Z.
    assert editor_of(cells).painted([Cell(0, -1)], None) == {(0, -1): EMPTY, (0, 0): Tile(1, 0, 4)}
    assert editor_of(cells).painted([Cell(0, 1)], GRASS) == {(0, 1): Tile(2), (0, 0): Tile(1, 2, 4)}
    assert editor_of(cells).turned([Cell(0, 1)]) == {}


def test_painting_beside_an_imported_path_leaves_it_alone():
    assert editor_of({(0, 0): Tile(1), (1, 0): Tile(1)}).painted([Cell(0, 1)], GRASS) == {(0, 1): Tile(2)}


def test_a_copy_keeps_its_look_on_a_layer_with_another_palette_and_other_axes():
    clip = editor_of({(0, 0): Tile(2, 1), (0, 1): Tile(1)}).copied(Cell(0, 0), Cell(1, 1))
    other = editor_of({}, Space("z"), [GRASS])
    assert other.placed(clip, Cell(5, 5)) == {(5, 6): Tile(1, 1), (5, 5): Tile(2)}
    assert other.layer.palette == [GRASS, PATH]
    assert other.autotiled(other.placed(clip.turned(), Cell(5, 5))) == {(5, 5): Tile(1, 2), (6, 5): Tile(2)}
    assert clip.turned().turned().turned().turned() == clip
