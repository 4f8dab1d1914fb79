"""The maths behind picking and the handles."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelsmith.core.geometry.bounds import Bounds
from levelsmith.core.geometry.rays import Box, Ray, axis_visibility, pick_order, plane_visibility
from levelsmith.core.geometry.rotations import EULER_ORDERS, IDENTITY, about_axis, compose, from_euler, rotate
from levelsmith.core.geometry.shapes import Sphere
from levelsmith.core.gestures.drag_settings import DragSettings, stepped
from levelsmith.core.gestures.dragging import Slide, screen_axes
from levelsmith.core.gestures.turning import Dial, nearest_euler, snapped_factor, snapped_turn, twist
from levelsmith.core.gestures.typed_number import TypedNumber
from levelsmith.core.model.field_types import FloatField, IntField
from levelsmith.core.vectors import UNIT_AXES, ZERO, add, cross, dot, length, normalized, scaled, subtract

X, Y, Z = UNIT_AXES
numbers = st.floats(-50, 50)
points = st.tuples(numbers, numbers, numbers)
angles = st.floats(-math.pi, math.pi)
# Whole degrees, which are either on an axis or clear of what counts as noise.
eulers = st.tuples(*[st.integers(-180, 180).map(math.radians)] * 3)
rotations = eulers.map(from_euler)
steps = st.sampled_from([0.1, 0.25, 0.5, 1, 16])


def close(expected, tolerance=1e-6):
    return pytest.approx(expected, abs=tolerance)


def looking_at(target, direction):
    return Ray(subtract(target, scaled(normalized(direction), 500)), normalized(direction))


def is_multiple(value, step):
    return abs(math.remainder(value, step)) < 1e-6


def test_a_misaligned_entity_lands_on_the_grid():
    slide = Slide.spanned_by((0.13, 0.31, 0.07), (X,), looking_at((1, 0.31, 0.07), (0, 1, -1)))
    assert slide.offset(looking_at((2, 0.31, 0.07), (0, 1, -1)), 0.25) == close((1.12, 0, 0))


@given(points, rotations, numbers, numbers, steps)
def test_an_arrow_follows_the_mouse_without_a_jump(origin, rotation, grab, distance, step):
    axis, view = rotate(rotation, X), rotate(rotation, (0.5, 1, 0.3))
    press, moved = (looking_at(add(origin, scaled(axis, along)), view) for along in (grab, grab + distance))
    slide = Slide.spanned_by(origin, (axis,), press)
    assert slide.offset(press, None) == close(ZERO)
    assert slide.offset(moved, None) == close(scaled(axis, distance), 1e-2)
    stepped_offset = slide.offset(moved, step)
    assert length(cross(stepped_offset, axis)) < 1e-2, "snapping keeps it on its line"
    assert abs(dot(stepped_offset, axis) - distance) <= step / 2 + 1e-2


@given(points, st.integers(0, 2), points, points, steps)
def test_a_plane_snaps_its_two_axes_and_leaves_the_third(origin, fixed, start, end, step):
    axes = tuple(axis for index, axis in enumerate(UNIT_AXES) if index != fixed)
    offset = Slide.spanned_by(origin, axes, looking_at(start, (1, 2, -3))).offset(looking_at(end, (1, 2, -3)), step)
    assert offset[fixed] == 0
    assert all(is_multiple(dot(add(origin, offset), axis), step) for axis in axes)


@given(points, rotations, numbers, numbers)
def test_a_free_drag_keeps_its_plane_and_its_grab_offset(origin, view, across, up):
    forward, shift = rotate(view, Y), rotate(view, (across, 0, up))
    grab = add(origin, rotate(view, (0.4, 0, -0.2)))
    slide = Slide.begin(origin, forward, True, looking_at(grab, forward))
    assert slide.offset(looking_at(add(grab, shift), rotate(view, (0.3, 1, 0))), None) == close(shift, 1e-2)


def test_a_top_view_with_rounding_noise_moves_on_exactly_two_axes():
    slide = Slide.begin((0, 0, 1.1), (4e-8, -9e-8, -1), True, looking_at(ZERO, (0, 0, -1)))
    assert slide.offset(looking_at((30, 40, 0), (0, 0, -1)), None)[2] == 0


@given(st.floats(0, 90))
def test_a_handle_fades_out_before_it_could_throw_an_entity(degrees):
    view = (math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0)
    assert plane_visibility(Y, view) == close(axis_visibility(X, view))
    if degrees <= 7.9 or degrees >= 20.1:
        assert axis_visibility(X, view) == (degrees > 20)
    along = looking_at((0, 0.01, 0), view).along_line(ZERO, X)
    assert along is None or abs(along) < 0.15


@given(points, rotations, st.lists(st.floats(-3, 3), min_size=1, max_size=8))
def test_a_dial_counts_whole_turns(center, rotation, turns):
    def at(angle, radius):
        spoke = rotate(rotation, (radius * math.cos(angle), radius * math.sin(angle), 0))
        return looking_at(add(center, spoke), rotate(rotation, (0.4, 0.2, -1)))

    dial = Dial.begin(center, rotate(rotation, Z), 1, at(0, 1))
    for done in range(1, len(turns) + 1):
        assert dial.follow(at(sum(turns[:done]), 3)) == close(sum(turns[:done]))


def test_a_dial_seen_edge_on_rolls_with_its_near_side():
    dial = Dial.begin(ZERO, Z, 2, looking_at(ZERO, Y))
    assert dial.follow(looking_at((3, 0, 0), Y)) == close(1.5)


@given(angles, st.floats(-10, 10), st.floats(-3, 3))
def test_a_snapped_turn_ends_on_a_multiple_of_the_step(heading, turn, tilt):
    rotation, step = compose(about_axis(Z, heading), about_axis(X, tilt)), math.pi / 4
    snapped = snapped_turn(twist(rotation, Z), turn, step)
    assert abs(snapped - turn) <= step / 2 + 1e-4
    assert abs(math.remainder(heading + snapped, step)) < 1e-4


@given(st.floats(0.05, 20), st.booleans(), numbers, steps)
def test_a_snapped_scale_is_a_multiple_of_the_step_and_never_flips(size, mirrored, factor, step):
    snapped = snapped_factor(-size if mirrored else size, factor, step)
    assert size * snapped >= step - 1e-4
    assert abs(math.remainder(size * snapped, step)) < 1e-4
    assert snapped_factor(size, factor, None) > 0


@given(eulers, eulers, st.sampled_from(EULER_ORDERS))
def test_the_nearest_euler_spells_the_same_rotation(euler, near, order):
    rotation = from_euler(euler, order)
    found = from_euler(nearest_euler(rotation, order, near), order)
    assert [rotate(found, axis) for axis in UNIT_AXES] == [close(rotate(rotation, axis)) for axis in UNIT_AXES]


def test_a_turn_about_the_middle_axis_stays_one_angle():
    assert nearest_euler(about_axis(Y, 2.5), "XYZ", ZERO) == close((0, 2.5, 0))


@given(points, points, points, points)
def test_bounds_keep_an_entity_in_and_never_pull_one(corner, opposite, start, offset):
    bounds = Bounds.around((corner, opposite))
    room = bounds.room_from(start)
    assert room.clamped(ZERO) == ZERO
    for allowed in (room.clamped(offset), room.shortened(offset)):
        end = add(start, allowed)
        assert math.dist(end, bounds.clamped(end)) <= math.dist(start, bounds.clamped(start)) + 1e-6
    assert length(cross(room.shortened(offset), offset)) < 1e-5
    inside = bounds.clamped(start)
    assert add(inside, bounds.room_from(inside).clamped(offset)) == close(bounds.clamped(add(inside, offset)))


@given(points, rotations, rotations, st.tuples(*[st.floats(-0.99, 0.99)] * 3))
def test_a_ray_at_a_point_in_a_box_or_sphere_meets_its_surface(center, rotation, view, shares):
    box = Box.turned(center, rotation, (2, 4, 6))
    ray = looking_at(add(center, rotate(rotation, (shares[0], shares[1] * 2, shares[2] * 3))), rotate(view, Y))
    hit = ray.at(box.hit_distance(ray))
    assert box.contains(hit, 1e-6)
    assert not box.contains(hit, -1e-6)
    assert math.dist(ray.at(Sphere.about(center, 4).hit_distance(ray)), center) == close(4)
    assert box.hit_distance(Ray(ray.origin, scaled(ray.direction, -1))) is None


def test_the_nearest_hit_wins_but_a_volume_yields():
    ray = Ray((-10, 0, 0), X)
    room, far, near, aside = (
        Box.turned(center, IDENTITY, (side,) * 3)
        for center, side in ((ZERO, 8), ((2, 0, 0), 1), ((-2, 0, 0), 1), ((-7, 2, 0), 1))
    )
    assert list(pick_order(ray, [room, far, near, aside])) == [2, 1, 0]
    assert list(pick_order(ray, [far, near, aside], [None, None, Sphere.about(aside.center, 2.1)])) == [2, 1, 0]


@given(angles, st.floats(0, math.pi))
def test_nudges_go_the_way_that_they_look(yaw, pitch):
    view = from_euler((pitch, 0, yaw))
    right, up, forward = rotate(view, X), rotate(view, Y), rotate(view, (0, 0, -1))
    across, away = screen_axes(right, forward)
    assert dot(across, right) > 0.69
    assert dot(away, up) > 0.1
    assert dot(across, away) == 0


@pytest.mark.parametrize(
    ("keys", "value"), [("1.5", 1.5), ("2-", -2), ("--3", 3), (",5", 0.5), ("1.2.3", 1.23), ("12\b", 1), ("-.", None)]
)
def test_typed_numbers(keys, value):
    number = TypedNumber()
    for key in keys:
        number = number.after(key)
    assert number.value == value


@given(st.integers(0, 40), st.integers(-9, 9))
def test_the_wheel_steps_within_the_range(start, notches):
    gold = IntField("gold", default=10, min=0, max=40, wheel=5)
    assert stepped(gold, start, notches) == sorted((0, start + 5 * notches, 40))[1]
    assert stepped(gold, "lots", 1) == 15
    assert stepped(FloatField("glow", wheel=0.1), 0.2, 1) == 0.3


def test_pointer_drag_has_its_own_defaults_and_keeps_its_other_keys():
    assert DragSettings.from_pointer_drag({}) == DragSettings(pick_radius=1.5)
    assert DragSettings.from_pointer_drag({"pickRadius": "big", "min": [1]}) == DragSettings(pick_radius=1.5)
    changed = DragSettings(pick_radius=1.5, draggable=False)
    assert changed.into_pointer_drag({"button": 2}) == {"button": 2, "enabled": False}
