"""Changes of axes, and rotations."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelsmith.core.geometry import rotations
from levelsmith.core.geometry.numbers import round_length, round_rotation
from levelsmith.core.geometry.space import Space
from levelsmith.core.vectors import UNIT_AXES

SPACES = st.builds(Space, st.sampled_from("yz"), st.sampled_from(["left", "right"]), st.sampled_from([1, 64, 0.5]))
POINTS = st.tuples(*[st.floats(-1e4, 1e4)] * 3)
ANGLE = st.floats(-math.pi, math.pi) | st.sampled_from([math.pi / 2, -math.pi / 2, math.pi / 2 - 1e-7])
ROTATIONS = st.tuples(ANGLE, ANGLE, ANGLE).map(rotations.from_euler)


def assert_same_turn(a, b):
    for axis in UNIT_AXES:
        assert rotations.rotate(a, axis) == pytest.approx(rotations.rotate(b, axis), abs=1e-7)


@pytest.mark.parametrize(
    ("up", "handedness", "expected"),
    [("y", "right", (1, 3, -2)), ("y", "left", (1, 3, 2)), ("z", "right", (1, 2, 3)), ("z", "left", (1, -2, 3))],
)
def test_points(up, handedness, expected):
    assert Space(up, handedness).point_to_game((1, 2, 3)) == expected


@given(SPACES, POINTS, ROTATIONS, st.booleans())
def test_there_and_back(space, point, rotation, aimed):
    assert space.point_to_blender(space.point_to_game(point)) == pytest.approx(point)
    assert_same_turn(space.rotation_to_blender(space.rotation_to_game(rotation, aimed), aimed), rotation)


@given(SPACES, POINTS, ROTATIONS, st.booleans())
def test_an_offset_turns_to_the_same_place_in_both_spaces(space, offset, rotation, aimed):
    in_game = rotations.rotate(space.rotation_to_game(rotation, aimed), space.offset_to_game(offset, aimed))
    assert in_game == pytest.approx(space.point_to_game(rotations.rotate(rotation, offset)), abs=1e-6)


@pytest.mark.parametrize(
    ("order", "image"), [("ZXY", (0.76248, 0.61544, -0.19961)), ("ZYX", (0.67121, 0.72381, -0.15993))]
)
def test_euler_orders(order, image):
    assert rotations.rotate(rotations.from_euler((0.3, 0.5, 0.7), order), (1, 0, 0)) == pytest.approx(image, abs=1e-5)


@given(st.tuples(ANGLE, ANGLE, ANGLE), st.sampled_from(rotations.EULER_ORDERS))
def test_euler_angles_rebuild_the_rotation_even_at_gimbal_lock(angles, order):
    rotation = rotations.from_euler(angles, order)
    assert_same_turn(rotations.from_euler(rotations.to_euler(rotation, order), order), rotation)


@pytest.mark.parametrize(
    ("stored", "units", "written"),
    [
        (0.10000000149, 1, "0.1"),
        (-4.37e-08, 1, "0.0"),
        (1.23456789, 1, "1.2346"),
        (5000.10009765625, 1, "5000.1"),
        (20000.125, 1, "20000.125"),
        (100.0999984741211 * 64, 64, "6406.4"),
    ],
)
def test_lengths_are_rounded_to_what_32_bits_can_tell(stored, units, written):
    assert repr(round_length(stored, units)) == written


def test_a_rotation_has_one_spelling():
    assert repr(round_rotation((0, -0.70710678, 1e-9, -0.70710678))) == "(0.0, 0.707107, 0.0, 0.707107)"
    assert round_rotation((0, -1, 0, 4e-8)) == round_rotation((0, 1, 0, -4e-8)) == (0, 1, 0, 0)
