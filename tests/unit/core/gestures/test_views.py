"""The angles of the game's views, and the project's `[camera]`."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelsmith.core.errors import ReadError
from levelsmith.core.geometry.grid import Grid
from levelsmith.core.geometry.rotations import from_euler, rotate
from levelsmith.core.geometry.space import Space
from levelsmith.core.gestures.views import nearest_diagonal, nearest_side, tilt_and_yaw, viewport_lens, within_grid_box
from levelsmith.core.project.sections.camera import Camera
from levelsmith.core.project_file.loading import parse_project
from levelsmith.core.vectors import length

points = st.tuples(*[st.floats(-2000, 2000)] * 3)


@given(st.floats(-7, 7), st.integers(-4, 4))
def test_the_nearest_direction_and_its_quarter_turns(yaw, turns):
    for nearest, doubled_sine in ((nearest_diagonal, 1), (nearest_side, 0)):
        assert abs(nearest(yaw) - yaw) <= math.pi / 4 + 1e-9
        assert abs(math.sin(2 * nearest(yaw))) == pytest.approx(doubled_sine, abs=1e-9)
        assert nearest(yaw, turns) - nearest(yaw) == pytest.approx(turns * math.pi / 2)


@given(points)
def test_the_camera_looks_back_along_its_offset(offset):
    tilt, yaw = tilt_and_yaw(offset)
    assert rotate(from_euler((tilt, 0, yaw)), (0, 0, length(offset))) == pytest.approx(offset, abs=1e-8)


def test_the_lens_fits_the_viewports_height():
    assert [viewport_lens(90, 1000, 500), viewport_lens(90, 500, 1000)] == pytest.approx([18, 36])


@given(points, st.sampled_from(["y", "z"]))
def test_the_focus_is_brought_no_farther_than_into_the_box(point, up):
    inside = within_grid_box(point, Grid.centered(64, (20, 20)), Space(up))
    assert inside == tuple(math.copysign(min(abs(part), 640), part) for part in point)
    assert within_grid_box(point, Grid(64), Space(up)) == point


@pytest.mark.parametrize(
    ("text", "offset"),
    [
        ("", (0, 4, -5)),
        ('[space]\nhandedness = "left"', (0, 4, 5)),
        ('[space]\nup = "z"\nunits_per_meter = 64', (0, 320, 256)),
        ("[space]\nunits_per_meter = 64\n[camera]\noffset = [1, 2, 3]", (1, 2, 3)),
    ],
)
def test_only_the_default_offset_is_converted(text, offset):
    assert parse_project(text).section(Camera) == Camera(offset, 45, (320, 180))


@pytest.mark.parametrize(
    "line", ["offset = [0, 0, 0]", "offset = 4", "fov = 180", "preview = [320]", "preview = [0, 9]"]
)
def test_a_mistake_names_its_key(line):
    with pytest.raises(ReadError, match=rf"camera\.{line.split()[0]}: "):
        parse_project(f"[camera]\n{line}")
