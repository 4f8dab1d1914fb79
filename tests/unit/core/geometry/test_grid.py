"""Cells, bounds, and where the Place tool puts things."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelsmith.core.geometry.grid import Cell, Grid, snapped
from levelsmith.core.geometry.space import Space
from levelsmith.core.gestures.placement import find_spot

ISOMETRIC = Space("z", "right", 64)


@pytest.mark.parametrize(
    ("ground", "center"), [(10, 32), (-10, -32), (64, 96), (-64, -32), (-64.01, -96), (5000, 608), (-5000, -608)]
)
def test_tile_centres_on_a_bounded_grid(ground, center):
    spot = find_spot((ground, ground, 7), "CENTER", Grid.centered(64, (20, 20)), 16, ISOMETRIC)
    assert spot.point == (center, center, 7)


def test_an_odd_number_of_cells_starts_at_minus_half_rounded_down():
    assert Grid.centered(1, (5, 4)).origin == (-2, -2)


@pytest.mark.parametrize(
    ("point", "edge", "degrees"),
    [((2.5, 0, 3.1), (2.5, 0, 3), 0), ((2.5, 0, 3.9), (2.5, 0, 4), 180), ((2.1, 0, 3.6), (2, 0, 3.5), 90)],
)
def test_on_an_edge_an_entity_faces_into_the_cell(point, edge, degrees):
    spot = find_spot(point, "EDGE", Grid(), 0.25, Space())
    assert (spot.point, spot.cell, math.degrees(spot.heading)) == (edge, (2, 3), degrees)


def test_the_move_step_keeps_the_height_and_the_bounds():
    assert find_spot((0.38, 0.07, 99), "STEP", Grid.centered(1, (4, 4)), 0.25, Space()).point == (0.5, 0.07, 2)


@given(st.floats(-1e5, 1e5), st.sampled_from([0.25, 0.5, 16]))
def test_snapping_gives_the_nearest_multiple(value, step):
    result = snapped(value, step)
    assert (result % step, abs(result - value) <= step / 2 + 1e-9) == (0, True)


def test_moving_a_side_leaves_the_opposite_one():
    grid = Grid(1, Cell(-2, -2), (4, 4))
    assert grid.with_side_moved(0, far_side=False, cells=-3) == Grid(1, Cell(-5, -2), (7, 4))
    assert grid.with_side_moved(1, far_side=False, cells=9) == Grid(1, Cell(-2, 1), (4, 1))


def test_bounds_cover_the_same_ground_in_another_space():
    # The game's Z from 1 to 4 is Blender's Y from -4 to -1.
    assert Grid(1, Cell(0, 1), (2, 3)).converted(Space(), ISOMETRIC) == Grid(64, Cell(0, -4), (2, 3))
