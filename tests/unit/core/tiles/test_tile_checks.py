"""The checks on tiles. Each map is drawn as text: `g` is grass, `w` water and `.` empty."""

import math

import pytest

from levelsmith.core.checks.rule import all_rules
from levelsmith.core.checks.subjects import Game
from levelsmith.core.edits.space_conversion import convert_level
from levelsmith.core.geometry.space import Space
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.project_file.loading import parse_project

PALETTE = [{"name": "grass"}, {"name": "water", "walkable": False}]
RIVER = "ggwgg", "ggwgg", "ggwgg"


def layer(*rows, **keys):
    return {"name": "ground", "palette": PALETTE, "rows": [[".gw".index(it) for it in row] for row in rows], **keys}


def on_cell(kind, i, j, height=0, name=None, **fields):
    return Entity(name or kind, kind, name or kind, (i + 0.5, height, j + 0.5), fields=fields)


def door(i, j, height=0, name="door", to=None):
    """Its arrival is on the next cell along `j`."""
    target = to and dict(zip(("level", "entity"), to.split("."), strict=True))
    return on_cell("door", i, j, height + 1, name, target=target)


def town(layers, *entities, **settings):
    return Level("id", "town", settings=settings, entities=list(entities), layers=layers)


def found(code, *levels, project="", root=None):
    game, rule = Game(parse_project(project, root), levels), all_rules()[code]
    return list(rule.find(game if rule.spans_game else game.levels["town"]))


def unreachable(*levels, **options):
    return [finding.entity_id for finding in found("unreachable-door", *levels, **options)]


START = on_cell("player_start", 0, 0)


def test_whoever_appears_on_water_is_named_with_the_cell():
    level = town([layer(*RIVER)], START, on_cell("spawner", 2, 2), door(2, 0), on_cell("prop", 2, 1))
    assert [finding.text.partition(", which")[0] for finding in found("unwalkable-tile", level)] == [
        'it is on water (cell 2, 2 of layer "ground")',
        'its arrival is on water (cell 2, 1 of layer "ground")',
    ]


@pytest.mark.parametrize(("bridge", "is_stuck"), [(0, False), (0.5, False), (0.6, True), (-0.1, True)])
def test_a_bridge_within_a_step_decides(bridge, is_stuck):
    level = town([layer(*RIVER), layer("..g", height=bridge)], on_cell("spawner", 2, 0), START, door(4, 0))
    assert bool(found("unwalkable-tile", level)) == bool(unreachable(level)) == is_stuck


@pytest.mark.parametrize("space", [Space(), Space("y", "left"), Space("z", "right", 64)], ids=str)
@pytest.mark.parametrize(
    ("rows", "expected"),
    [(RIVER, ["door"]), (("gg.gg",), ["door"]), (("ggwgg", "gwggg"), ["door"]), (("ggwgg", "ggggg"), [])],
)
def test_a_door_needs_a_way_of_cells_that_share_sides(rows, expected, space):
    level = town([layer(*rows)], START, door(4, 0))
    assert unreachable(convert_level(level, space, parse_project(""))) == expected


def test_stairs_of_layers_are_climbed_but_a_cliff_is_not():
    stairs = [layer("g"), layer(".g", height=0.5), layer("..gg", height=1)]
    assert unreachable(town(stairs, START, door(3, 0, height=1))) == []
    assert unreachable(town([layer("gggg"), stairs[2]], START, door(3, 0, height=1))) == ["door"]
    assert unreachable(town(stairs, START, door(3, 0, height=1)), project="walking.step = 0.3") == ["door"]


def test_a_door_in_a_wall_is_reached_from_beside_it():
    assert unreachable(town([layer("ggw")], START, door(2, 0))) == []
    assert unreachable(town([layer("gww")], START, door(2, 0))) == ["door"]


def test_colliders_bridge_and_block():
    plank = on_cell("collider", 2, 0, size=[1.5, 0.2, 1], walkable=True)
    level = town([layer(*RIVER)], START, door(4, 0), plank, on_cell("spawner", 2, 0, 0.1))
    assert unreachable(level) == found("unwalkable-tile", level) == []
    fence = Entity("fence", "collider", "fence", (1, 1, 0), fields={"size": [0.1, 2, 5000]})
    assert unreachable(town([layer("ggggg", "ggggg")], START, door(4, 0), fence)) == ["door"]


def test_a_tilted_collider_is_a_ramp():
    half = math.atan2(1.2, 4) / 2
    fields = {"size": [4.2, 0.02, 1], "walkable": True}
    ramp = Entity("ramp", "collider", "ramp", (3, 0.6, 0.5), (0, 0, math.sin(half), math.cos(half)), fields=fields)
    layers = [layer("g"), layer(".....g", height=1.2)]
    assert unreachable(town(layers, START, door(5, 0, 1.2))) == ["door"]
    assert unreachable(town(layers, START, door(5, 0, 1.2), ramp)) == []


def test_a_door_is_not_reached_by_the_way_back_through_itself():
    house = Level("h", "house", entities=[door(0, 0, to="town.door"), START])
    assert unreachable(town([layer(*RIVER)], START, door(4, 0, to="house.door")), house) == ["door"]


def test_another_level_can_be_the_way_across():
    cave = Level("c", "cave", entities=[door(0, 0, name="in", to="town.west"), door(5, 0, name="out", to="town.east")])
    doors = [door(1, 0, name="west", to="cave.in"), door(3, 0, name="east", to="cave.out"), door(4, 1)]
    assert unreachable(town([layer(*RIVER)], START, *doors), cave) == []
    assert unreachable(town([layer(*RIVER)], START, *doors[1:]), cave) == ["east", "door"]


def test_a_level_without_a_player_start_is_entered_by_its_doors():
    field = Level("f", "field", entities=[START, door(0, 0, to="town.gate")])
    level = town([layer(*RIVER)], door(0, 0, name="gate", to="field.door"), door(4, 0))
    assert unreachable(level, field) == unreachable(level, field, project='start = "field"') == ["door"]
    assert unreachable(level) == []


def test_what_may_stand_on_art_is_not_judged():
    assert unreachable(town([layer("gg")], START, door(9, 9))) == ["door"]
    assert unreachable(town([layer("gg")], START, door(9, 9), geometry="town.glb")) == []
    assert unreachable(town([layer(".wg")], START, door(2, 0), geometry="town.glb")) == []


def test_a_missing_model_is_named(tmp_path):
    (tmp_path / "here.glb").touch()
    palette = [{"name": "a", "model": "here.glb"}, {"name": "b", "models": ["here.glb"] * 5 + ["gone.glb"]}]
    [finding] = found("missing-tile-model", town([{"palette": palette}]), root=tmp_path)
    assert '"gone.glb" for the tile "b"' in finding.text
