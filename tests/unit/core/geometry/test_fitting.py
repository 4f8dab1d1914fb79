"""Colliders fitted to points."""

import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelsmith.core.geometry.fitting import SLAB, THINNEST, box_between, slope_box, tightest_frame
from levelsmith.core.geometry.rotations import from_euler, rotate
from levelsmith.core.gestures.blockout import MESHES, RAMP
from levelsmith.core.vectors import UNIT_AXES, cross, dot, multiply

sides = st.floats(0.2, 20)
sizes = st.tuples(sides, sides, sides)
angles = st.floats(-math.pi, math.pi)
clouds = st.lists(st.tuples(*[st.floats(-50, 50)] * 3), min_size=1, max_size=20)


def fit(points, normals=()):
    frame = tightest_frame(points, normals)
    distances = [[dot(point, axis) for point in points] for axis in frame]
    return box_between(frame, tuple(map(min, distances)), tuple(map(max, distances)))


def corners(size):
    return [multiply(corner, size) for corner in itertools.product((-0.5, 0.5), repeat=3)]


@given(clouds)
def test_the_box_holds_every_point_in_a_right_handed_frame(points):
    box = fit(points)
    assert all(box.contains(point, 1e-6) for point in points)
    assert cross(*box.axes[:2]) == pytest.approx(box.axes[2], abs=1e-9)


@given(sizes, st.tuples(angles, angles, angles))
def test_a_box_whose_rotation_was_applied_is_found_again(size, turn):
    rotation = from_euler(turn)
    box = fit([rotate(rotation, corner) for corner in corners(size)], [rotate(rotation, UNIT_AXES[0])])
    assert 8 * math.prod(box.half) <= math.prod(size) / 0.8 * 1.001


def test_a_diagonal_wall_is_as_thin_as_it_looks():
    box = fit([rotate(from_euler((0, 0, math.radians(30))), corner) for corner in corners((6, 0.5, 3))])
    assert box.half == pytest.approx((3, 0.25, 1.5), abs=1e-6)
    assert box.axes[0] == pytest.approx((math.sqrt(3) / 2, 0.5, 0), abs=1e-6)


def test_a_flat_floor_grows_downward():
    box = fit(corners((4, 4, 0)))
    assert (box.center[2], box.half[2]) == pytest.approx((-THINNEST / 2, THINNEST / 2))


@given(sizes, st.integers(0, 3))
def test_a_slab_lies_on_a_ramps_slope(size, quarters):
    rotation = from_euler((0, 0, quarters * math.pi / 2))
    points = [rotate(rotation, multiply(corner, size)) for corner in MESHES[RAMP][0]]
    box, (width, run, rise) = slope_box(points), size
    assert box.half == pytest.approx((width / 2, math.hypot(run, rise) / 2, SLAB / 2), abs=1e-4)
    assert box.axes[2][2] == pytest.approx(run / math.hypot(run, rise), abs=1e-4)
    assert [box.to_local(points[index])[2] for index in (0, 1, 4, 5)] == pytest.approx([SLAB / 2] * 4, abs=1e-4)


def test_stairs_slope_over_their_noses_and_a_box_has_no_slope():
    steps = [
        (x, step * 0.3 + y, z) for step in range(10) for x in (0, 2) for y in (0, 0.3) for z in (0, step * 0.2 + 0.2)
    ]
    assert slope_box(steps).axes[1] == pytest.approx((0, 3 / math.sqrt(13), 2 / math.sqrt(13)), abs=1e-6)
    assert slope_box(corners((1, 2, 3))) is None
    assert slope_box([(0, 0, 0)]) is None
