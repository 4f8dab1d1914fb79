"""Spheres, capsules, cylinders and polygons: their geometry and fields, and play, checks and maps of them."""

import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelsmith.core.checks import Game, find_problems
from levelsmith.core.checks.boxes import EntityBox
from levelsmith.core.checks.findings import Move, SetValue
from levelsmith.core.console import Log
from levelsmith.core.edits.reshaping import following
from levelsmith.core.edits.space_conversion import convert_level
from levelsmith.core.geometry.outlines import fault_of
from levelsmith.core.geometry.rays import Box, Ray
from levelsmith.core.geometry.rotations import from_euler
from levelsmith.core.geometry.shapes import SHAPES, Form
from levelsmith.core.geometry.space import Space
from levelsmith.core.maps.level_map import LevelMap
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.play import game
from levelsmith.core.play.boxes import BLENDER_SPACE
from levelsmith.core.play.stage import Stage
from levelsmith.core.project_file.loading import parse_project
from levelsmith.core.vectors import normalized

PROJECT = parse_project("")
TRIGGER = PROJECT.kind("trigger")
L = [[-2, -2], [2, -2], [2, 0], [0, 0], [0, 2], [-2, 2]]
"""A square of side 4, without the quarter where both numbers are positive."""
L_FIELDS = {"size": [4, 4, 2], "shape": "polygon", "outline": L}
SPACES = [Space(), Space("y", "left", 0.5), Space("z", "left", 100)]
EAST = game.Controls(right=-1)
close = pytest.approx


def one(kind, at=(0, 0, 0), **fields):
    return Entity(kind, kind, kind, at, fields=fields)


def level(*entities):
    return Level("town", "town", BLENDER_SPACE, entities=list(entities))


def findings(level, project=PROJECT):
    return {problem.code: problem.finding for problem in find_problems(Game(project, [level]))}


def walked_east(start, seconds, *entities):
    stage = Stage(level(*entities), PROJECT)
    played = game.Game(stage, lambda _name: stage, Log(), start)
    for _ in range(round(seconds * 20)):
        played.advance(1 / 20, EAST)
    return played


@pytest.mark.parametrize(
    ("name", "point", "nearest"),
    [
        ("sphere", (3, 4, 0), (1.2, 1.6, 0)),
        ("sphere", (0, 0, 9), (0, 0, 2)),
        ("capsule", (3, 0, 7), (1.2, 0, 4.6)),
        ("capsule", (5, 0, -3), (2, 0, -3)),
        ("cylinder", (3, 4, 9), (1.2, 1.6, 5)),
        ("polygon", (1.5, 0.5, 9), (1.5, 0, 5)),
        ("polygon", (-1, 1, 4), (-1, 1, 4)),
    ],
)
def test_the_nearest_point(name, point, nearest):
    shape = Form(name, L).of_size((4, 4, 10))
    assert shape.nearest_point(point) == close(nearest)
    assert shape.contains(point) == (point == nearest)


POINTS = st.tuples(*[st.integers(-40, 40).map(lambda tenths: tenths / 10 + 0.013)] * 3)


@given(st.sampled_from(list(SHAPES)), POINTS, POINTS, POINTS, st.floats(-6, 6))
def test_a_line_is_in_a_span_exactly_where_it_is_in_the_shape(name, angles, origin, direction, distance):
    shape = Form(name, L).in_box(Box.turned((0.5, 0, 0), from_euler(angles), (4, 7, 5)), up=1)
    line = Ray(origin, normalized(direction))
    spans, depth = shape.spans(line), shape.depth_of(line.at(distance))
    assert abs(depth) < 1e-6 or any(enter <= distance <= leave for enter, leave, _ in spans) == (depth > 0)
    assert [shape.depth_of(line.at(end)) for span in spans for end in span[:2]] == close([0, 0] * len(spans), abs=1e-6)


def test_a_ray_passes_through_the_notch_of_a_polygon():
    shape = Form("polygon", L).of_size((4, 4, 2))
    assert shape.hit_distance(Ray((1, 1, 5), (0, 0, -1))) is None
    assert shape.hit_distance(Ray((-1, 1, 5), (0, 0, -1))) == 4
    assert shape.hit_distance(Ray((5, 1, 0), (-1, 0, 0))) == 5


@pytest.mark.parametrize(
    ("outline", "fault"),
    [
        (L, None),
        ([*L, L[0]], None),
        ([[0, 0], [2, 2], [2, 0], [0, 3]], "crosses itself"),
        ([[0, 0], [4, 0], [4, 2], [2, 0], [0, 2]], "crosses itself"),
        ([[0, 0], [1, 1], [2, 2]], "has no area"),
    ],
)
def test_faults_of_an_outline(outline, fault):
    assert fault_of(outline) == fault


@pytest.mark.parametrize(
    ("old", "changed", "expected"),
    [
        ({"size": [4, 2, 6]}, {"shape": "sphere"}, {"size": [2, 2, 2]}),
        ({"size": [4, 2, 6]}, {"shape": "cylinder"}, {"size": [4, 2, 4]}),
        ({"size": [4, 2, 6]}, {"shape": "polygon"}, {"outline": [[-2, -3], [2, -3], [2, 3], [-2, 3]]}),
        ({"size": [2, 2, 2], "shape": "sphere"}, {"size": [2, 5, 2]}, {"size": [5, 5, 5]}),
        ({"size": [2, 3, 2], "shape": "cylinder"}, {"size": [2, 3, 5]}, {"size": [5, 3, 5]}),
        ({"size": [2, 3, 2], "shape": "capsule"}, {"size": [5, 3, 2]}, {"size": [5, 5, 5]}),
        ({"size": [2, 3, 2], "shape": "capsule"}, {"size": [2, 1, 2]}, {"size": [1, 1, 1]}),
        (L_FIELDS, {"size": [8, 1, 4]}, {"outline": [[2 * u, v] for u, v in L]}),
        (L_FIELDS, {"outline": [[-1, -3], [1, -3], [0, 3]]}, {"size": [2, 4, 6]}),
        ({"size": [4, 2, 6]}, {"size": [1, 2, 3]}, {}),
    ],
)
def test_the_size_stays_the_bounding_box(old, changed, expected):
    assert following(TRIGGER, old, changed, Space()) == expected


@pytest.mark.parametrize("space", SPACES)
def test_a_turned_and_mirrored_polygon_stays_in_place_in_another_space(space):
    zone = Entity("z", "trigger", "z", (10, 0, 0), from_euler((0, 0, math.pi / 2)), (-2, 1, 1), fields=L_FIELDS)
    (moved,) = convert_level(level(zone), space, PROJECT).entities
    shape = EntityBox.of(moved, TRIGGER, space).shape
    quarters = [(9, -3, 0.9), (9, 3, 0.9), (11, -3, 0.9), (11, 3, 0.9)]
    assert [shape.contains(space.point_to_game(point)) for point in quarters] == [False, True, True, True]


def test_a_kind_keeps_its_own_fields_of_these_names():
    project = parse_project(
        'kinds.trigger.fields.shape = { type = "string" }\nkinds.collider.fields.outline = { type = "bool" }'
    )
    assert project.kind("trigger").form_in({"shape": "sphere"}) is None
    shapes = project.kind("collider").shape_fields["shape"].values
    assert shapes == ("box", "sphere", "capsule", "cylinder", "hull", "mesh")
    own = one("trigger", event="e", shape="star", size=[1, 2, 3]), one("collider", shape="sphere", outline=True)
    assert findings(level(*own), project) == {}


@pytest.mark.parametrize(
    ("fields", "codes"),
    [
        (L_FIELDS, []),
        ({"shape": "box"}, []),
        ({"shape": "ball"}, ["unknown-shape"]),
        ({"shape": ["sphere"]}, ["unknown-shape"]),
        ({"shape": "polygon"}, ["bad-outline"]),
        (L_FIELDS | {"outline": [[0, 0], [1, "a"], [2]]}, ["bad-outline"]),
        (L_FIELDS | {"outline": [[-2, -2], [2, 2], [2, -2], [-2, 1]]}, ["bad-outline"]),
        (L_FIELDS | {"size": [9, 4, 2]}, ["shape-size"]),
    ],
)
def test_checks_of_the_fields(fields, codes):
    assert list(findings(level(one("trigger", event="e", **fields)))) == codes


def test_a_shape_is_no_reason_for_a_trigger_and_a_loose_size_can_be_fitted():
    found = findings(level(one("trigger", shape="sphere", size=[2, 3, 4])))
    assert found.keys() == {"empty-trigger", "shape-size"}
    assert found["shape-size"].fixes == (SetValue("Fit the Size", "size", [2, 2, 2]),)


@pytest.mark.parametrize("space", [BLENDER_SPACE, *SPACES])
def test_only_who_is_in_the_true_shape_is_in_the_wall(space):
    def found(at):
        return findings(convert_level(level(one("collider", **L_FIELDS), one("spawner", at)), space, PROJECT))

    assert found((1, 1, 0)) == {}
    assert found((-0.25, 1, 0))["inside-collider"].fixes == (Move("Move Out", space.point_to_game((0.5, 1, 0))),)


def test_who_is_sunk_in_a_dome_is_put_on_it():
    dome = one("collider", shape="sphere", size=[10, 10, 10], walkable=True)
    assert findings(level(dome, one("spawner", (3, 0, 1))))["sunk-in-floor"].fixes == (Move("Put on Top", (3, 0, 4)),)


@pytest.mark.parametrize(("y", "fires"), [(1, False), (-1, True)])
def test_a_zone_fires_only_where_it_is(y, fires):
    played = walked_east((1, y, 0), 1, one("trigger", event="alarm", **L_FIELDS))
    assert any("alarm" in line.text for line in played.log.lines()) == fires


def test_a_round_trigger_does_not_fire_in_the_corner_of_its_box():
    stage = Stage(level(one("trigger", shape="sphere", size=[4, 4, 4])), PROJECT)
    assert [len(stage.touched(at)) for at in ((1.8, 1.8, 0), (1.5, 1.5, 0))] == [0, 1]


def test_a_pillar_stops_who_walks_at_it_and_turns_aside_who_grazes_it():
    pillar = one("collider", shape="cylinder", size=[2, 2, 4])
    assert walked_east((-3, 0, 0), 2, pillar).body.feet == close((-1.25, 0, 0), abs=0.005)
    x, y, _ = walked_east((-3, 0.8, 0), 2, pillar).body.feet
    assert (x > 2, y) == (True, close(1.25, abs=0.02))


def test_the_player_walks_up_a_mound_and_drops_into_the_notch_of_a_floor():
    ground = one("collider", (0, 0, -0.5), size=[30, 30, 1], walkable=True)
    mound = one("collider", (0, 0, -9), shape="sphere", size=[20, 20, 20], walkable=True)
    mound.id = "mound"
    x, _, z = walked_east((-6, 0, 0), 1, ground, mound).body.feet
    assert (x, z) == close((-2, math.sqrt(96) - 9), abs=0.02)
    floor = Entity("floor", "collider", "floor", fields=L_FIELDS | {"walkable": True})
    assert [walked_east((-1.5, y, 1), 0.85, ground, floor).body.feet[2] for y in (-1, 1)] == close([1, 0])


def test_the_map_shows_the_true_outlines():
    round_one = one("collider", (2, 2, 0), shape="cylinder", size=[2, 2, 2])
    drawn = LevelMap(level(one("trigger", **L_FIELDS), round_one), PROJECT)
    outlines = re.findall(r'<polygon class="entity" points="([^"]*)"', drawn.drawn())
    zone, pillar = ([tuple(map(float, pair.split(","))) for pair in it.split()] for it in outlines)
    assert zone == [close(drawn.pixel((u, v, 0)), abs=0.06) for u, v in L]
    assert [math.dist(it, drawn.pixel((2, 2, 0))) for it in pillar] == close([drawn.pixels_per_meter] * 32, abs=0.1)
