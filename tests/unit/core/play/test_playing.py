"""The simulation. Levels are written in Blender's axes; the follow camera looks along -Y, so W walks that way."""

import math

import pytest

from levelsmith.core.console import Log
from levelsmith.core.edits.space_conversion import convert_level
from levelsmith.core.errors import LevelError
from levelsmith.core.geometry.rotations import IDENTITY, from_euler, rotate
from levelsmith.core.geometry.space import Space
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.play.boxes import BLENDER_SPACE
from levelsmith.core.play.game import Controls, Game
from levelsmith.core.play.stage import Stage
from levelsmith.core.project_file.loading import parse_project
from levelsmith.core.project_file.presets import PRESETS, project_text

STILL, EAST, WEST = Controls(), Controls(right=-1), Controls(right=1)
NORTH, SOUTH, NORTH_EAST = Controls(forward=-1), Controls(forward=1), Controls(-1, -1)
PROJECT = parse_project("")


def entity(kind, name, position=(0, 0, 0), turn=None, **fields):
    rotation = from_euler(tuple(map(math.radians, turn))) if turn else IDENTITY
    return Entity(name, kind, name, position, rotation, fields=fields)


def box(position, size, turn=None, walkable=False):
    return entity("collider", f"box {position}", position, turn, size=list(size), walkable=walkable)


def ref(name, level="town"):
    return {"level": level, "entity": name}


def level(*entities, name="town", rows=None):
    palette = [{"name": "grass"}, {"name": "water", "walkable": False}]
    layers = [{"name": "ground", "height": 0, "tile": 1, "origin": [0, 0], "palette": palette, "rows": rows}]
    return Level(name, name, BLENDER_SPACE, entities=list(entities), layers=layers if rows else [])


def play(*levels, at=(0, 0, 0), project=PROJECT, keys=()):
    stages = {one.name: Stage(one, project, keys) for one in levels}

    def named(name):
        if name not in stages:
            raise LevelError(f'There is no level "{name}"')
        return stages[name]

    return Game(stages[levels[0].name], named, Log(), at)


def walk(game, controls, seconds):
    for _ in range(round(seconds * 20)):
        game.advance(1 / 20, controls)
    return pytest.approx(game.body.feet, abs=0.005)


def said(game):
    return [line.text for line in game.log.lines()[1:] if line.level != "debug"]


@pytest.mark.parametrize("frames", [3, 24, 60, 144, 1000])
def test_the_speed_is_the_same_at_any_frame_rate_and_on_a_diagonal(frames):
    game = play(level())
    for _ in range(frames):
        game.advance(1 / frames, NORTH_EAST)
    assert game.body.feet == pytest.approx((math.sqrt(8), math.sqrt(8), 0))


def test_keys_follow_the_screen_as_the_camera_turns():
    game = play(level())
    assert game.eye.position == pytest.approx((0, 5, 4.25))
    assert rotate(game.eye.rotation, (0, 0, -math.sqrt(41))) == pytest.approx((0, -5, -4))
    assert walk(game, SOUTH, 1) == (0, -4, 0)
    walk(game, Controls(turn=1), 0.75)
    assert walk(game, Controls(forward=1), 1) == (-4, -4, 0)


def test_an_active_camera_takes_over():
    camera = entity("camera", "Above", (0, 0, 9), active=True, projection="orthographic", ortho_height=7)
    game = play(level(entity("camera", "Idle"), camera))
    assert (game.eye.position, game.eye.ortho_height) == ((0, 0, 9), 7)
    assert walk(game, Controls(forward=1), 1) == (0, 4, 0)
    game.uses_camera_entities = False
    assert walk(game, Controls(forward=1), 1) == (0, 0, 0)


@pytest.mark.parametrize("project", [project_text(preset) for preset in PRESETS.values()], ids=list(PRESETS))
@pytest.mark.parametrize("space", [None, Space("y", "left", 100), Space("z", "left", 16)])
def test_every_space_plays_alike(project, space):
    project = parse_project(project)
    town = level(entity("player_start", "Start", (0.5, 0.5, 0)), box((3, 0.5, 1), (1, 1, 2)), rows=[[1] * 5, [2] * 5])
    game = play(convert_level(town, space or project.space, project), at=None, project=project)
    assert walk(game, EAST, 0.25) == (1.5, 0.5, 0)
    assert walk(game, NORTH_EAST, 1) == (2.25, 0.75, 0)


def test_the_project_sets_the_player_and_even_a_fast_one_is_stopped_by_a_thin_wall():
    project = parse_project("[player]\nradius = 0.5\nspeed = 120")
    assert walk(play(level(box((9, 0, 1), (0, 9, 2))), project=project), EAST, 1) == (8.5, 0, 0)
    with pytest.raises(LevelError, match=r"player\.radius: 0 is not a number above 0"):
        parse_project("[player]\nradius = 0")


def test_it_slides_along_a_turned_wall_and_stops_in_a_corner():
    wall = box((0, 0, 1), (40, 0, 2), turn=(0, 0, 45))
    touching = 0.25 * math.sqrt(2)
    assert walk(play(level(wall), at=(-touching, 0, 0)), EAST, 1) == (2 - touching, 2, 0)
    game = play(level(wall, box((0, 0, 1), (40, 0, 2), turn=(0, 0, -45))), at=(-2, 0.3, 0))
    walk(game, EAST, 2)
    assert game.body.feet == pytest.approx((-touching, 0, 0), abs=0.01)


def test_it_keeps_its_distance_from_a_box_that_is_turned_on_three_axes():
    turn = (20, 25, 30)
    normal = rotate(from_euler(tuple(map(math.radians, turn))), (-1, 0, 0))
    game = play(level(box((3, 0, 0), (1, 30, 30), turn), box((0, 0, -1), (30, 30, 2))))
    walk(game, EAST, 2)
    x, y, z = game.body.center
    assert (x - 3) * normal[0] + y * normal[1] + z * normal[2] == pytest.approx(0.75, abs=0.002)
    assert y < -1


@pytest.mark.parametrize(("degrees", "walkable", "climbs"), [(30, True, True), (60, True, False), (30, False, False)])
def test_only_a_gentle_walkable_slope_is_climbed(degrees, walkable, climbs):
    game = play(level(box((2, 0, 0), (20, 4, 0), (0, -degrees, 0), walkable), box((0, 0, -1), (30, 9, 2))))
    resting = 2 - 0.25 * math.tan(math.radians(degrees / 2))
    assert walk(game, EAST, 1) == ((4, 0, 2 * math.tan(math.radians(degrees))) if climbs else (resting, 0, 0))
    assert walk(game, WEST, 1) == (0 if climbs else resting - 4, 0, 0)


def test_steps_are_climbed_ledges_are_not_and_one_falls_from_them():
    town = level(box((2, 0, 0), (2, 2, 0.8), walkable=True), box((4, 0, 0), (2, 2, 4), walkable=True))
    assert walk(play(town), EAST, 2) == (2.75, 0, 0.4)
    game = play(level(*town.entities, box((0, 0, -1), (40, 9, 2))), at=(4, 0, 2))
    walk(game, EAST, 0.4)
    assert 0 < game.body.feet[2] < 2
    assert walk(game, STILL, 1) == (5.6, 0, 0)


def test_a_low_roof_stops_it_and_a_high_one_does_not():
    assert walk(play(level(box((2, 0, 1.1), (2, 2, 1)))), EAST, 1) == (4, 0, 0)
    game = play(level(box((2, 0, 0.9), (2, 2, 1))))
    walk(game, EAST, 1)
    assert game.body.feet == pytest.approx((0.8, 0, 0), abs=0.01)


def test_it_is_moved_out_of_a_collider_that_it_starts_in():
    assert walk(play(level(box((0.3, 0, 1), (1, 4, 2)))), STILL, 0.1) == (-0.45, 0, 0)


def test_it_is_never_stuck():
    slot = level(box((0.4, 0, 1), (0.5, 2, 2)), box((-0.4, 0, 1), (0.5, 2, 2)))
    game = play(slot)
    walk(game, NORTH, 1)
    assert game.body.feet[1] > 3.9
    game = play(level(box((2, 0, 0), (2, 2, 0.8), walkable=True), box((2, 0, 1.2), (9, 9, 1))))
    walk(game, EAST, 1)
    assert game.body.feet == pytest.approx((0.97, 0, 0), abs=0.04)
    walk(game, WEST, 1)
    assert game.body.feet[0] < -3


def test_it_slides_along_water_crosses_a_bridge_and_stays_on_the_map():
    rows = [[1] * 9, [2] * 9, [1] * 9]
    assert walk(play(level(rows=rows), at=(0.5, 0.5, 0)), NORTH_EAST, 1) == (0.5 + math.sqrt(8), 0.75, 0)
    game = play(level(box((0.5, 1.5, 0), (1, 2, 0.2), walkable=True), rows=rows), at=(0.5, 0.5, 0))
    assert walk(game, NORTH, 0.25) == (0.5, 1.5, 0.1)
    walk(game, NORTH, 2)
    assert 2.9 < game.body.feet[1] < 3


def test_triggers_fire_on_entering_and_start_their_spawners():
    bats = entity("spawner", "Bats", (0, 9, 0), spawns="bat", count=3, interval=1, radius=2)
    hens = entity("spawner", "Hens", spawns="hen", count=2)
    alarm = entity("trigger", "Alarm", (2, 0, 1), event="wake", once=True, targets=[ref("Bats")])
    game = play(level(bats, hens, alarm, entity("trigger", "Bell", (2.5, 0, 1))))
    assert (game.brood_of(bats).made, game.brood_of(hens).made) == (0, 2)
    walk(game, EAST, 1.5)
    assert game.brood_of(bats).made == 2
    walk(game, WEST, 3)
    assert said(game) == ['Trigger "Alarm" fired "wake" at "Bats"', 'Trigger "Bell" fired', 'Trigger "Bell" fired']
    assert len({spot for spot in game.brood_of(bats).spots if math.dist(spot, bats.position) <= 2}) == 3


def test_a_key_opens_a_door_which_leads_to_its_targets_arrival():
    gate = entity("door", "Gate", (0, 2, 1), size=[1, 0.25, 2], target=ref("Hatch", "cave"), key=ref("Key"))
    hatch = entity("door", "Hatch", (9, 9, 4), (0, 0, 90), size=[1, 0.25, 2], arrival=[0, -1, -1], target=ref("Gate"))
    game = play(level(gate, entity("prop", "Key", (0, 4, 0.5))), level(hatch, name="cave"), keys={"Key"})
    walk(game, NORTH, 1)
    while game.stage.name == "town":
        game.advance(1 / 60, SOUTH)
    assert (game.body.feet, game.facing) == (pytest.approx((10, 9, 3)), pytest.approx((1, 0, 0)))
    assert said(game) == [
        'Door "Gate" is locked. Its key is "Key"',
        'Prop "Key" was picked up',
        'Door "Gate" leads to "Hatch" in "cave"',
    ]


def test_a_held_key_does_not_walk_straight_back_through_the_door():
    doors = [entity("door", a, (x, 2, 1), target=ref(b)) for a, b, x in (("A", "B", 0), ("B", "A", 9))]
    game = play(level(*doors))
    assert walk(game, NORTH, 3) == (9, 1, 0)
    assert len(said(game)) == 1
    assert walk(game, SOUTH, 1) == (9, -3, 0)


@pytest.mark.parametrize(
    ("target", "text"),
    [
        (None, "leads nowhere. Give it a target"),
        ("nonsense", "leads nowhere. Give it a target"),
        (ref("x", "moon"), 'can\'t be passed. There is no level "moon"'),
        (ref("x"), 'can\'t be passed. Level "town" has no entity x'),
    ],
)
def test_a_broken_door_says_so_once_and_play_goes_on(target, text):
    game = play(level(entity("door", "Gate", (0, 2, 1), target=target)))
    assert walk(game, NORTH, 1) == (0, 4, 0)
    assert said(game) == [f'Door "Gate" {text}']


def test_a_level_without_a_player_start_says_what_to_do():
    with pytest.raises(LevelError, match=r"no player start\. Place one, or use Play from Here"):
        play(level(), at=None)
