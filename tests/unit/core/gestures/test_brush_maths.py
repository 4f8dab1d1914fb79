"""Rows, scatters, and how a thing sits on a floor or a wall."""

import math
from itertools import combinations, pairwise

import pytest

from levelsmith.core.errors import LevelError
from levelsmith.core.gestures.placement import Bulk
from levelsmith.core.gestures.strokes import JitteredGrid, SpacedPoints, row_along
from levelsmith.core.model import prop_names


@pytest.mark.parametrize(
    ("length", "middles"), [(1, [2]), (12, [2, 6, 10]), (13.9, [2, 6, 10]), (14.1, [2, 6, 10, 14])]
)
def test_pieces_end_to_end_come_nearest_to_the_paths_length(length, middles):
    posts = row_along([(0, 0, 0), (0, length, 0)], 4, end_to_end=True)
    assert [post.point[1] for post in posts] == pytest.approx(middles)
    assert [post.angle for post in posts] == pytest.approx([math.pi / 2] * len(middles))


def test_posts_are_a_straight_distance_apart_round_a_bend():
    arc = [(10 * math.cos(step / 50), 10 * math.sin(step / 50), 0) for step in range(158)]
    posts = row_along(arc, 3, end_to_end=False)
    assert len(posts) == 1 + int(math.pi / (2 * math.asin(0.15)))
    assert [math.dist(a.point, b.point) for a, b in pairwise(posts)] == pytest.approx([3] * 10)


def test_a_scatter_has_its_density_and_its_spacing():
    seeds = [(seed.x, seed.y, 0) for seed in JitteredGrid(0.5, seed=1).about((0, 0, 0), 20)]
    assert len(seeds) == pytest.approx(0.5 * math.pi * 400, rel=0.03)
    kept = list(filter(SpacedPoints(2).admits, seeds))
    assert len(kept) > 100
    assert min(math.dist(*pair) for pair in combinations(kept, 2)) >= 2


def test_too_many_copies_are_refused_at_once():
    with pytest.raises(LevelError, match="up to 5000"):
        list(JitteredGrid(1000, seed=0).about((0, 0, 0), 500))
    with pytest.raises(LevelError, match="up to 5000"):
        row_along([(0, 0, 0), (1e9, 0, 0)], 1, end_to_end=True)


@pytest.mark.parametrize(
    ("low", "high", "height", "expected"),
    [
        ((-0.3, -0.6, -0.4), (0.3, 0, 0.7), 2, (0, 0, 0)),  # The origin is at its back.
        ((-1, -0.7, 0.5), (1, -0.4, 3.5), 2, (0, 0.4, -2)),  # It is made for the origin of a thick wall.
        ((0, -1, 0), (2, 1, 2), 0.5, (-1, -1, -0.5)),  # It would reach into the floor.
    ],
)
def test_the_back_goes_against_the_wall(low, high, height, expected):
    assert Bulk(low, high).origin_on_wall(height) == pytest.approx(expected)


@pytest.mark.parametrize(("bottom", "top", "lift"), [(0, 1, 0), (-0.2, 0.2, 0.2), (-0.2, 5, 0), (0.5, 3, -0.5)])
def test_a_thing_rests_on_the_floor_but_roots_stay_in_it(bottom, top, lift):
    assert Bulk((0, 0, bottom), (1, 1, top)).lift == lift


@pytest.mark.parametrize(
    ("name", "expected"),
    [("barrel", "keg.v2"), ("barrel.012", "keg.v2.012"), ("barrel.gltf.002", "keg.v2.002"), ("barrel 2", "barrel 2")],
)
def test_a_name_follows_its_model(name, expected):
    assert prop_names.following(name, "kit/barrel.gltf.glb", "kit\\keg.v2.GLB") == expected
