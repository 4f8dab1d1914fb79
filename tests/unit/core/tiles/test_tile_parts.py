"""Stand-ins, variants and edges: in the project file, in edits and in the level file."""

from collections import Counter

import pytest

from levelsmith.core.geometry.grid import Cell, Grid
from levelsmith.core.geometry.space import Space
from levelsmith.core.project.sections.tiles import Tiles
from levelsmith.core.project_file.loading import parse_project
from levelsmith.core.tiles.conversion import convert_layers
from levelsmith.core.tiles.edges import Edge
from levelsmith.core.tiles.editing import Editor
from levelsmith.core.tiles.layer import Layer, Tile
from levelsmith.core.tiles.placements import placements
from levelsmith.core.tiles.strokes import rectangle
from levelsmith.core.tiles.validation import find_fault
from levelsmith.core.tiles.walls import edges_along

PROJECT = parse_project("""
tiles.road.models = { straight = "straight.glb", t = { file = "t.glb", offset = [1, 0, 0] } }
tiles.lane.models.t = { file = "t.glb", offset = [1, 0, 0] }
tiles.gate = { joins_as = "road", model = "gate.glb" }
tiles.dirt = { random_turns = true, model = [{ file = "plain.glb", weight = 3 }, "rocky.glb"] }
[tiles.brick]
size = 4
on = "edge"
models = { straight = { file = "wall.glb", turn = 90, offset = [1, 2, 3], scale = [1, 2, 3] }, single = "post.glb" }
""")
TILES = PROJECT.section(Tiles)
BRICK = TILES.types["brick"].palette_entry()
WALLS = {"name": "a", "tile": 4, "palette": [BRICK], "edges": [[2, 3, 0, 1, 1, 0], [2, 3, 1, 1, 2, 0]]}


def editor_of(layer):
    return Editor(layer, layer.tile_at, Grid(), TILES, Space())


def test_the_nearest_piece_stands_in_and_a_wall_for_a_doorway_that_cant_turn():
    assert TILES.types["road"].models == ("straight.glb",) * 3 + ("t.glb",) * 3
    assert TILES.types["gate"].models == ("gate.glb",) * 3 + ("t.glb",) * 3
    # A quarter turn takes the T's bar from X to Z, and +X to -Z.
    [straight] = TILES.types["lane"].parts["straight"]
    assert (straight.turn, straight.offset) == (90, (0, 0, -1))


def test_variants_follow_their_weights_in_no_pattern_and_stay_when_painted_over():
    layer, dirt = Layer("a", 0, 1), TILES.types["dirt"].palette_entry()
    cells = rectangle(Cell(-32, -32), Cell(31, 31))
    layer.cells = editor_of(layer).painted(cells, dirt)
    rocky = {cell for cell, tile in layer.cells.items() if tile.variant}
    assert len(rocky) == pytest.approx(4096 / 4, rel=0.1)
    for x, y in ((1, 0), (0, 1), (1, 1), (2, 0), (10, 0)):
        assert sum((i + x, j + y) in rocky for i, j in rocky) / len(rocky) == pytest.approx(1 / 4, abs=0.07)
    assert list(Counter(layer.cells[cell].turns for cell in rocky).values()) == pytest.approx([256] * 4, rel=0.25)
    assert editor_of(layer).painted(cells[::-7], dirt) == {}


def test_a_shaky_drag_along_a_line_leaves_no_stubs():
    trail = [(0.4, 0.1), (0.97, 0.2), (1.02, -0.3), (1.9, 0.3), (2.4, -0.1)]
    assert sorted(edges_along(trail)) == [(0, 0, 0), (1, 0, 0), (2, 0, 0)]
    assert edges_along([(0.9, 0.2)]) == [(1, 0, 1)]


def test_a_copy_takes_the_walls_of_its_outline_round_with_it():
    editor = editor_of(Layer.read(WALLS))
    clip = editor.copied(Cell(2, 3), Cell(3, 3))
    # From above, with +Z down the page, the top wall of the left cell turns into the left wall of the lower one.
    assert editor.placed(clip.turned(), Cell(0, 0)) == {(0, 1, 1): Tile(1, 2, 2), (0, 2, 0): Tile(1, 3, 2)}
    assert editor.placed(clip.mirrored(), Cell(0, 0)) == {(1, 0, 0): Tile(1, 1, 2), (2, 0, 1): Tile(1, 0, 2)}


@pytest.mark.parametrize("space", [Space("z", "right", 64), Space("z", "left"), Space("y", "left", 0.5)], ids=str)
def test_fitted_walls_stay_where_they_are_in_another_space(space):
    def drawn(values, space):
        return sorted((it.file, it.matrix) for it in placements(Layer.read(values), TILES, space))

    [converted] = convert_layers([WALLS], Space(), space, PROJECT)
    assert drawn(converted, space) == drawn(WALLS, Space())
    assert [file for file, _ in drawn(WALLS, Space())] == ["post.glb"] * 3 + ["wall.glb"] * 2
    assert converted["palette"] == [PROJECT.in_space(space).section(Tiles).types["brick"].palette_entry()]
    assert convert_layers([converted], space, Space(), PROJECT) == [WALLS]


def test_the_last_wall_takes_its_key_with_it():
    layer = Layer.read(WALLS)
    assert (layer.to_values(), layer.edges[Edge(2, 3, 1)]) == (WALLS, Tile(1, 2, 2))
    layer.edges.clear()
    assert "edges" not in layer.to_values()


@pytest.mark.parametrize(
    ("change", "keys", "cause"),
    [
        ({"edges": [[0, 0, 0, 1]]}, ("edges", 0), "not six whole numbers"),
        ({"edges": [[0, 0, 0, 2, 0, 0]]}, ("edges", 0), "its tile is 2, which is not from 1 to 1"),
        ({"edges": [[0, 0, 0, 1, 0, 0]] * 2}, ("edges", 1), "same place as edge 1"),
        ({"rows": [[1]], "variants": [[-1]]}, ("variants", 0, 0), "not a variant"),
        ({"palette": [BRICK | {"on": "wall"}]}, ("palette", 0, "on"), 'not "cell" or "edge"'),
        ({"palette": [BRICK | {"parts": {"t": "a.glb"}}]}, ("palette", 0, "parts", "t"), 'each have a "file"'),
        (
            {"palette": [BRICK | {"parts": {"t": [{"file": "a.glb", "scale": 0}]}}]},
            ("palette", 0, "parts", "t", 0, "scale"),
            "not a number above 0",
        ),
    ],
)
def test_a_fault_in_edges_or_parts_has_a_cause_and_a_place(change, keys, cause):
    fault = find_fault(WALLS | change)
    assert (fault.keys, cause in fault.cause) == (keys, True)
