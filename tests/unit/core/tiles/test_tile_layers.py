"""A layer's cells and its file form."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelsmith.core.errors import LevelError, ReadError
from levelsmith.core.geometry.grid import Cell, Grid
from levelsmith.core.geometry.space import Space
from levelsmith.core.model.level import Level
from levelsmith.core.project.sections.tiles import Tiles
from levelsmith.core.project_file.loading import default_project, parse_project
from levelsmith.core.tiles.conversion import convert_layers
from levelsmith.core.tiles.ground import Ground
from levelsmith.core.tiles.layer import Layer, Tile
from levelsmith.core.tiles.validation import find_fault

PALETTE = [{"name": "grass", "walkable": True}, {"name": "water", "walkable": False}]
GROUND = {"name": "ground", "height": 0, "tile": 1, "origin": [-1, -1], "palette": PALETTE}
GROUND |= {"rows": [[1, 1, 0], [1, 2, 2]]}
SPACES = [Space(up, hand, units) for up in "yz" for hand in ("right", "left") for units in (1, 64)]


def test_rows_are_cells_from_the_origin():
    numbers = {cell: tile.number for cell, tile in Layer.read(GROUND).cells.items()}
    assert numbers == {(-1, -1): 1, (0, -1): 1, (-1, 0): 1, (0, 0): 2, (1, 0): 2}


@st.composite
def file_forms(draw):
    widths = draw(st.lists(st.integers(0, 4), max_size=4))

    def grid(highest):
        cell = st.integers(0, draw(st.sampled_from([0, highest])))
        return [draw(st.lists(cell, min_size=width, max_size=width)) for width in widths]

    optional = {"name": "a", "height": 2.5, "tile": 3, "origin": [5, -7], "turns": grid(3), "pieces": grid(5)}
    optional |= {"opacity": {"strays": 1}}
    items = [
        (key, draw(st.sampled_from([value, value, None]))) for key, value in optional.items() if draw(st.booleans())
    ]
    return dict(draw(st.permutations([*items, ("palette", PALETTE), ("rows", grid(2))])))


@given(file_forms())
def test_any_valid_layer_comes_back_as_it_was(values):
    assert find_fault(values) is None
    assert json.dumps(Layer.read(values, 2).to_values(2)) == json.dumps(values)


def test_a_new_layer_covers_whole_blocks_and_has_turns_only_when_used():
    layer = Layer("ground", 0, 1, PALETTE, {Cell(-1, 16): Tile(2)})
    values = layer.to_values()
    assert list(values) == ["name", "height", "tile", "origin", "palette", "rows"]
    assert values["origin"] == [-16, 16]
    assert values["rows"] == [[0] * 15 + [2]] + [[0] * 16] * 15
    layer.cells[Cell(-16, 17)] = Tile(1, turns=3)
    assert layer.to_values()["turns"][1][0] == 3
    assert "pieces" not in layer.to_values()


def test_odd_extents_grow_only_on_the_side_that_is_painted():
    layer = Layer.read(GROUND)
    layer.cells[Cell(2, 0)] = Tile(1)
    values = layer.to_values()
    assert values["origin"] == [-1, -1]
    assert values["rows"] == [[1, 1] + [0] * 15, [1, 2, 2, 1] + [0] * 13]


def test_cells_too_far_apart_are_refused():
    with pytest.raises(LevelError, match=r'Layer "far": 3008 by 3008 cells are more than the 4,194,304'):
        Layer("far", 0, 1, PALETTE, {Cell(0, 0): Tile(1), Cell(3000, 3000): Tile(1)}).to_values()


@pytest.mark.parametrize(
    ("change", "keys", "cause"),
    [
        ({"rows": [[1], [1, 3]]}, ("rows", 1, 1), "palette's 2 entries"),
        ({"rows": [[-1]]}, ("rows", 0, 0), "is -1"),
        ({"rows": [[True]]}, ("rows", 0, 0), "is true"),
        ({"rows": [[1.5]]}, ("rows", 0, 0), "is 1.5"),
        ({"rows": [[[1]]]}, ("rows", 0, 0), "is [1]"),
        ({"rows": [1]}, ("rows", 0), "not a list"),
        ({"rows": "11"}, ("rows",), "not a list"),
        ({"turns": [[0, 0, 0]]}, ("turns",), "has 1 rows"),
        ({"turns": [[0, 0, 0], [0, 0]]}, ("turns", 1), "has 2 cells"),
        ({"turns": [[0, 0, 4], [0, 0, 0]]}, ("turns", 0, 2), "0 to 3"),
        ({"pieces": [[0, 0, 0], [6, 0, 0]]}, ("pieces", 1, 0), "0 to 5"),
        ({"tile": 0}, ("tile",), "above 0"),
        ({"height": float("nan")}, ("height",), "a number"),
        ({"origin": [0.5, 0]}, ("origin",), "whole numbers"),
        ({"origin": [10**9, 0]}, ("origin",), "1,000,000 cells"),
        ({"palette": ["grass", "water"]}, ("palette", 0), '"name"'),
        ({"palette": [PALETTE[0], {"name": "a", "walkable": "no"}]}, ("palette", 1, "walkable"), "true or false"),
        ({"rows": [[0] * 3000] + [[]] * 3000}, ("rows",), "4,194,304"),
    ],
)
def test_a_fault_has_a_cause_and_a_place(change, keys, cause):
    fault = find_fault(GROUND | change)
    assert fault.keys == keys
    assert cause in fault.cause


@pytest.mark.parametrize("space", SPACES, ids=str)
def test_converted_tiles_stay_where_they_are_in_the_world(space):
    def in_blender(values, space):
        layer = Layer.read(values)
        centers = {Grid(layer.tile).center(cell, layer.height, space): tile for cell, tile in layer.cells.items()}
        return {space.point_to_blender(center): tile for center, tile in centers.items()}

    values = GROUND | {"height": 2, "origin": [3, 5], "turns": [[1, 0, 0], [0, 2, 3]]}
    [converted] = convert_layers([values], Space(), space, default_project())
    assert in_blender(converted, space) == in_blender(values, Space())
    assert convert_layers([converted], space, Space(), default_project()) == [values]


@pytest.mark.parametrize(
    ("upper_height", "feet", "expected"),
    [(0, 0, "grass"), (0.5, 0, "grass"), (0.6, 0, "water"), (3, 3, "grass"), (3, 1.5, None), (-0.2, 0, "water")],
)
def test_the_highest_layer_within_a_step_decides(upper_height, feet, expected):
    upper = GROUND | {"name": "bridge", "height": upper_height, "origin": [0, 0], "rows": [[1, 0]]}
    ground = Ground(Level("id", "town", layers=[GROUND, upper]), step=0.5)
    footing = ground.footing_near(0.5, 0.5, feet)
    assert (footing and footing.name) == expected
    assert ground.footing_below((1.5, 9, 0.5)) == (0, False, "water", "ground", (1, 0), False)


def test_a_project_adds_types_and_changes_the_default_ones():
    text = """
    space.units_per_meter = 64
    tiles.water.walkable = true
    tiles.road = { model = 'tiles\\road.glb', fields = { speed = 1.5, sound = { type = "enum", values = ["tap"] } } }
    """
    tiles = parse_project(text).section(Tiles)
    assert tiles.step == 32
    assert tiles.types["water"].palette_entry() == {"name": "water", "walkable": True}
    assert tiles.types["road"].palette_entry() == {
        "name": "road",
        "walkable": True,
        "model": "tiles/road.glb",
        "fields": {"speed": 1.5, "sound": "tap"},
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tiles.lava.walkabel = false", 'tiles.lava.walkabel: .* Did you mean "walkable"'),
        ("tiles.rail.models.end = { turn = 90 }", "tiles.rail.models.end.file: it is missing"),
        ('tiles.rail.model = ["a.glb", { file = "b.glb", weight = 0 }]', r"model\[2\].weight: 0 is not"),
        ('tiles.door.joins_as = "wal"', 'tiles.door.joins_as: .* Did you mean "wall"'),
        ('tiles.door.joins_as = "door"', 'tiles.door.joins_as: "door" itself joins as'),
        ('tiles.rock.side_corner = "a.glb"', 'tiles.rock.side_corner: it needs "side"'),
        ("walking.step = 0", "walking.step: 0 is not a number above 0"),
    ],
)
def test_mistakes_in_tile_types_are_named(text, cause):
    with pytest.raises(ReadError, match=cause):
        parse_project(text)
