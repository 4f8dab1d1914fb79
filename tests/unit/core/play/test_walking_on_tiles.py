"""Play and the checks, on the shapes of a kit's tiles. Cells are 4 wide, and levels are in Blender's axes."""

import math

import pytest

from levelsmith.core.checks.rule import all_rules
from levelsmith.core.checks.subjects import Game as CheckedGame
from levelsmith.core.console import Log
from levelsmith.core.edits.space_conversion import convert_level
from levelsmith.core.geometry.grid import Cell
from levelsmith.core.geometry.space import Space
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.play.boxes import BLENDER_SPACE
from levelsmith.core.play.game import Controls, Game
from levelsmith.core.play.stage import Stage
from levelsmith.core.project.sections.tiles import Tiles
from levelsmith.core.project_file.loading import parse_project
from levelsmith.core.tiles.edges import Edge
from levelsmith.core.tiles.layer import STRAIGHT, Layer, Tile
from levelsmith.exporters.glb.triangles import triangles_of

from ....example_kit import write_kit

EAST, NORTH, SOUTH = Controls(right=-1), Controls(forward=-1), Controls(forward=1)
TYPES = """
[tiles.stone]
model = "floor_stone.gltf.glb"
[tiles.masonry]
role = "wall"
models.straight = { file = "wall.gltf.glb", turn = 90 }
[tiles.arch]
joins_as = "masonry"
model = { file = "wall_doorway.glb", turn = 90 }
[tiles.rails]
role = "wall"
models.straight = "fence.gltf.glb"
[tiles.steps]
role = "stairs"
rise = 4
model = { file = "stairs.gltf.glb", offset = [0, 0, -2] }
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    write_kit(folder, "floor_stone", "wall", "wall_doorway", "stairs", "fence")
    return parse_project(TYPES, folder)


def layer(project, tiles, height=0):
    """`tiles` has a type's name for each cell or edge. Walls run along X."""
    made, types = Layer("layer", height, 4), project.in_space(BLENDER_SPACE).section(Tiles).types
    for spot, name in tiles.items():
        number = made.number_of(types[name].palette_entry())
        tile = Tile(number, 1, STRAIGHT) if types[name].joins else Tile(number)
        (made.edges if len(spot) == 3 else made.cells)[Edge(*spot) if len(spot) == 3 else Cell(*spot)] = tile
    return made.to_values()


def corridor(project, *others, floor="stone"):
    """Three cells that lead north from the origin."""
    return Level("id", "town", BLENDER_SPACE, layers=[layer(project, {(0, j): floor for j in range(3)}), *others])


def walked(project, level, start, controls=NORTH, seconds=3):
    game = Game(Stage(level, project, read_model=triangles_of), None, Log(), start)
    for _ in range(round(seconds * 10)):
        game.advance(0.1, controls)
    return game


def is_reached(project, level, goal, start=(2, 1, 0)):
    """The answer has to be the same in every space."""
    door = Entity("door", "door", "door", (*goal[:2], goal[2] + 1), fields={"size": [1, 0.25, 2]})
    level.entities = [Entity("start", "player_start", "start", start), door]
    answers = set()
    for space in (Space(), Space("y", "left", 16)):
        game = CheckedGame(project, [convert_level(level, space, project)], read_model=triangles_of)
        answers.add(not list(all_rules()["unreachable-door"].find(game)))
    [answer] = answers
    return answer


@pytest.mark.parametrize(("spot", "middle"), [((0, 1), 6), ((0, 1, 0), 4)], ids=["through a cell", "on an edge"])
def test_a_wall_blocks_only_where_it_stands(project, spot, middle):
    level = corridor(project, layer(project, {spot: "masonry"}))
    _, y, z = walked(project, level, (2, 1, 0)).body.feet
    assert middle - 1 < y < middle - 0.25
    assert z == pytest.approx(0.05, abs=0.011)
    assert is_reached(project, level, (2, middle - 1, 0))
    assert not is_reached(project, level, (2, middle + 1.5, 0))


@pytest.mark.parametrize("spot", [(0, 1), (0, 1, 0)], ids=["through a cell", "on an edge"])
def test_a_doorway_lets_through_but_its_jamb_does_not(project, spot):
    level = corridor(project, layer(project, {spot: "arch"}))
    assert walked(project, level, (2, 1, 0), seconds=2).body.feet[1] == pytest.approx(9)
    assert walked(project, level, (0.4, 1, 0)).body.feet[1] < 6
    assert is_reached(project, level, (2, 10, 0))


def test_a_fence_is_not_climbed_or_rolled_under(project):
    level = corridor(project, layer(project, {(0, 1, 0): "rails"}))
    for x in (1, 1.5):
        _, y, z = walked(project, level, (x, 3, 0), seconds=0.7).body.feet
        assert (y, z) == pytest.approx((3.68, 0.05), abs=0.08)
    assert not is_reached(project, level, (2, 10, 0))


def test_a_way_between_two_walls_is_found(project):
    walls = layer(project, {(i, j): "masonry" for i in range(3) for j in range(2)})
    level = Level("id", "town", BLENDER_SPACE, layers=[walls])
    assert is_reached(project, level, (11, 4, 0), start=(1, 4, 0))
    assert not is_reached(project, level, (11, 7.5, 0), start=(1, 4, 0))


def two_storeys(project, upper=(2,), floor="stone"):
    landing = layer(project, {(0, j): floor for j in upper}, height=4)
    return corridor(project, layer(project, {(0, 1): "steps"}), landing, floor=floor)


@pytest.mark.parametrize(("floor", "top"), [("stone", 4.05), ("floor", 4)])
def test_stairs_connect_storeys_through_a_stairwell(project, floor, top):
    level = two_storeys(project, floor=floor)
    game = walked(project, level, (2, 2, 0), seconds=2)
    assert game.body.feet == pytest.approx((2, 10, top), abs=0.011)
    assert walked(project, level, game.body.feet, SOUTH, 2.5).body.feet[2] == pytest.approx(top - 4, abs=0.011)
    assert is_reached(project, level, (2, 10, 4))
    covered = two_storeys(project, upper=(1, 2), floor=floor)
    assert walked(project, covered, (2, 2, 0)).body.feet[2] < 3.7
    assert not is_reached(project, covered, (2, 10, 4))


@pytest.mark.parametrize("radius", [0.25, 0.4])
def test_stairs_end_on_top_of_the_wall_that_holds_the_upper_floor(project, radius):
    project = parse_project(f"{TYPES}[player]\nradius = {radius}", project.root)
    level = two_storeys(project)
    level.layers.append(layer(project, {(0, 2, 0): "masonry"}))
    assert walked(project, level, (2, 2, 0), seconds=2).body.feet == pytest.approx((2, 10, 4.05), abs=0.011)
    assert is_reached(project, level, (2, 10, 4))


def test_banisters_are_not_steps(project):
    """The step is at 2.4, the beam beside it at 2.7, and the handrail at 3.4."""
    game = walked(project, two_storeys(project), (2, 6.2, 2.4), seconds=0)
    assert game.body.ground_under(game.body.feet) == pytest.approx(2.4, abs=0.01)
    game.advance(0.46, EAST)
    assert game.body.feet[0] > 3.4
    assert game.body.feet[2] < 2.9


def test_what_is_above_the_player_is_cut_away(project):
    level = two_storeys(project, upper=(0, 2))
    assert walked(project, level, (2, 2, 0), seconds=0).ceiling == 4
    assert walked(project, level, (2, 2, 0), seconds=2).ceiling == math.inf


def test_a_hill_is_not_cut_away(project):
    level = corridor(project, layer(project, {(1, 0): "grass"}, height=4))
    assert walked(project, level, (2, 2, 0), seconds=0).ceiling == math.inf


def test_the_camera_swings_over_a_wall_and_back(project):
    level = corridor(project, layer(project, {(0, 1): "masonry"}))
    _, y, z = walked(project, level, (2, 4, 0), seconds=0).eye.position
    assert 0.25 + (z - 0.25) * (5.75 - 4) / (y - 4) > 4, "The line of sight passes over the wall"
    game = walked(project, level, (2, 4, 0), Controls(turn=1), 1.5)
    game.advance(1, Controls())
    game.advance(1, Controls())
    assert game.eye.position == pytest.approx((2, 4 - 10, 8.3), abs=0.05), "Twice as far, among tiles of 4"


def test_the_player_passes_colliders_of_other_layers():
    project = parse_project('collision.layers = ["world", "water"]\nplayer.collides_with = ["world"]')
    walls = [
        Entity(name, "collider", name, (0, y, 1), fields={"size": [9, 1, 2], "layers": [name]})
        for name, y in (("water", 2), ("world", 5))
    ]
    level = Level("id", "town", BLENDER_SPACE, entities=walls)
    assert walked(project, level, (0, 0, 0)).body.feet == pytest.approx((0, 4.25, 0), abs=0.005)
