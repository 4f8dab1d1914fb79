"""The arithmetic of field handles, their layout, and drawn boxes."""

import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelsmith.core.geometry.rotations import from_euler, rotate
from levelsmith.core.gestures.blockout import Draft, cell_span, rising_turns, step_span
from levelsmith.core.gestures.dragging import sliding_normal
from levelsmith.core.gestures.handles import Capsule, HandlePacker, dragged_length, insertion_point
from levelsmith.core.vectors import dot, length, normalized, subtract

numbers = st.floats(-100, 100)
points = st.tuples(numbers, numbers, numbers)
pixels = st.tuples(numbers, numbers)
steps = st.sampled_from([0.1, 0.25, 0.5, 1, 16])
directions = points.filter(lambda point: length(point) > 0.1).map(normalized)


def is_multiple(value, step):
    return abs(math.remainder(value, step)) < 1e-9


@given(st.floats(0, 100), numbers, steps)
def test_a_snapped_size_is_the_nearest_multiple_above_zero(start, travel, step):
    size = dragged_length(start, travel, step, 0.01)
    assert is_multiple(size, step)
    assert size >= step
    assert abs(size - max(start + travel, step)) <= step / 2 + 1e-9


def test_only_a_radius_reaches_zero():
    assert [dragged_length(1, -5, step, least) for step in (None, 0.25) for least in (0, 0.01)] == [0, 0.01, 0, 0.25]


@given(directions, directions)
def test_a_point_never_slides_in_a_plane_that_is_edge_on(up, view):
    assert abs(dot(sliding_normal(view, up), view)) > 0.15


@given(st.lists(points, min_size=2, max_size=6), st.data())
def test_an_inserted_point_halves_its_leg(path, data):
    index = data.draw(st.integers(1, len(path) - 1))
    point = insertion_point(path, index, (1, 0, 0))
    half = math.dist(path[index - 1], path[index]) / 2
    assert (math.dist(point, path[index - 1]), math.dist(point, path[index])) == pytest.approx((half, half), abs=1e-9)


@given(st.lists(points, min_size=1, max_size=4))
def test_an_added_point_is_a_stride_from_the_last(path):
    assert math.dist(insertion_point(path, len(path), (2, 0, 0)), path[-1]) == pytest.approx(2)


@given(
    st.lists(st.builds(Capsule, pixels, pixels, st.floats(0, 20)), max_size=6), st.lists(pixels, max_size=12), numbers
)
def test_handles_keep_clear_of_the_arrows_and_of_each_other(arrows, wishes, angle):
    packer = HandlePacker(arrows, 10)
    places = [packer.take_beside(wish, angle) for wish in wishes]
    assert all(math.dist(a, b) >= 20 for a, b in itertools.combinations(places, 2))
    assert all(arrow.distance(place) >= 10 for arrow in arrows for place in places)


def test_a_column_moves_left_until_its_knobs_and_labels_are_clear():
    assert HandlePacker([], 10).take_column((0, 0), 2, 40) == [(0, 0), (0, -21)]
    # The arrow lies along the second row, and ends at -50.
    packer = HandlePacker([Capsule((100, -21), (-50, -21), 5)], 10)
    assert packer.take_column((0, 0), 2, 40) == [(-65, 0), (-65, -21)]
    assert not packer.is_free((-105, 0))


def test_a_handle_with_room_stays_where_it_is():
    arrow = Capsule((0, 0), (90, 0), 8)
    assert (arrow.distance((50, 30)), arrow.distance((93, 4))) == (22, -3)
    assert HandlePacker([arrow], 10).take_beside((50, 30), 0) == (50, 30)


@given(numbers, numbers, steps)
def test_a_footprint_covers_whole_cells_from_press_to_mouse(start, end, tile):
    low, high = sorted(cell_span(start, end, tile))
    assert is_multiple(low, tile)
    assert is_multiple(high, tile)
    assert -1e-9 <= min(start, end) - low <= tile + 1e-9
    assert -1e-9 <= high - max(start, end) <= tile + 1e-9


@given(numbers, numbers, steps)
def test_a_span_in_steps_is_never_empty(start, end, step):
    first, last = step_span(start, end, step)
    assert is_multiple(first, step)
    assert is_multiple(last, step)
    assert abs(last - first) >= step * 0.999
    assert abs(last - end) <= 1.5 * step + 1e-9


@given(points, points)
def test_a_ramp_fills_its_corners_and_rises_the_way_it_was_dragged(start, end):
    draft, drag = Draft.between(start, end, rising_turns(start, end)), subtract(end, start)
    rotation = from_euler((0, 0, draft.heading))
    assert list(map(abs, rotate(rotation, draft.size))) == pytest.approx(list(map(abs, drag)), abs=1e-9)
    assert dot(rotate(rotation, (0, 1, 0)), drag) == pytest.approx(max(map(abs, drag[:2])), abs=1e-9)
