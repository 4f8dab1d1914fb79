"""The game's views, the camera preview, and the handles of the grid's bounds."""

import math

import bpy
import pytest
from mathutils import Vector

from .helpers import deselect, is_near, place, start


def on_screen(ui, vector):
    return ui.pixel(vector) - ui.pixel((0, 0, 0))


def eye(ui):
    return ui.view.view_matrix.inverted().translation[:]


def grid(ui):
    found = ui.module("scene.storage.levels").grid_of(bpy.context.scene)
    return tuple(found.origin), found.size


def test_isometric_views(ui):
    yield from start(ui)
    yield from ui.run("levelsmith.isometric_view")
    x, y, z = (on_screen(ui, axis) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1)))
    assert (x.length, y.length) == pytest.approx((z.length, z.length), rel=1e-3)
    assert x.y / x.x == pytest.approx(-math.tan(math.radians(30)), abs=1e-3)
    with ui.context():
        bpy.context.window_manager.levelsmith.isometric_style = "PIXEL"
    yield from ui.settle()
    corners = []
    for _ in range(5):
        x = on_screen(ui, (1, 0, 0))
        assert abs(x.x / x.y) == pytest.approx(2, abs=1e-3)
        back = ui.view.view_rotation @ Vector((0, 0, 1))
        corners.append((back.x > 0, back.y > 0))
        yield from ui.run("levelsmith.isometric_view")
    assert corners == [(True, False), (True, True), (False, True), (False, False), (True, False)]
    bpy.context.window_manager.levelsmith.isometric_style = "TRUE"


def test_top_and_side(ui):
    yield from start(ui)
    for operator, looking in (("side", (0, 1, 0)), ("side", (-1, 0, 0)), ("top", (0, 0, -1))):
        yield from ui.run(f"levelsmith.{operator}_view")
        assert (ui.view.view_rotation @ Vector((0, 0, -1)))[:] == pytest.approx(looking, abs=1e-5)
        assert not ui.view.is_perspective
    assert on_screen(ui, (1, 0, 0)).normalized()[:] == pytest.approx((1, 0), abs=1e-4)


@pytest.mark.parametrize("preset", ["default", "isometric"])
def test_the_follow_camera(ui, preset):
    yield from start(ui, ortho=True, preset=preset)
    yield from place(ui, "player_start", "Start", (1, 2, 0))
    yield from place(ui, "door", "Gate", (2, -2, 1))
    yield from ui.run("levelsmith.follow_view")
    assert eye(ui) == pytest.approx((2, 3, 5), abs=1e-4)
    yield from deselect(ui)
    yield from ui.run("levelsmith.follow_view")
    assert eye(ui) == pytest.approx((1, 7, 4), abs=1e-4)
    assert math.degrees(2 * math.atan(1 / ui.view.window_matrix[1][1])) == pytest.approx(45, abs=0.01)


def test_the_focus_stays_in_the_grid(ui):
    yield from start(ui, preset="isometric")
    yield from place(ui, "door", "Gate", (0, 0, 1))
    yield from ui.set_view((30, 3, 20), (30, 3, 0), ortho=True)
    assert ui.view.view_location.x == 30
    options = bpy.context.window_manager.levelsmith_view
    options.keep_in_grid = True
    yield from ui.until(lambda: ui.view.view_location[:] == (10, 3, 0))
    yield from ui.drag((12, 3, 0), (8, 3, 0), button="MIDDLEMOUSE", shift=True)
    yield from ui.until(lambda: ui.view.view_location.x == 10)
    yield from ui.drag((8, 3, 0), (12, 3, 0), button="MIDDLEMOUSE", shift=True)
    options.keep_in_grid = False
    assert ui.view.view_location.x < 9


def test_the_preview_shows_what_the_camera_sees(ui):
    yield from start(ui)
    yield from ui.run("levelsmith.draw_box", what="RAMP", corner=(-4, 1, 0), opposite=(-2, 5, 2))
    yield from ui.run("levelsmith.draw_box", corner=(-1, 2, 0), opposite=(1, 4, 2))
    red = bpy.data.objects["Block"].data.materials[0] = bpy.data.materials.new("Red")
    red.diffuse_color = (1, 0, 0, 1)
    yield from place(ui, "camera", "Lookout", (0, -4, 1))
    with ui.context():
        left, bottom, width, height = ui.module("gizmos.camera_preview").frame_in(bpy.context)
    assert (width, height) == (320, 180)
    middle = (ui.region.x + left + 166, ui.region.y + bottom + 96)
    seen = yield from ui.color(middle)
    assert seen[0] > 1.5 * max(seen[1:])
    screen = yield from ui.screen()
    between_grid_lines = min(screen.color(ui.region.x + 400 + step, middle[1]) for step in range(40))
    assert is_near(screen.color(middle[0], middle[1] + 70), between_grid_lines, 20)
    yield from ui.screenshot("camera-preview", crop=True, docs=True)
    bpy.data.objects["Block"].location.x = 4
    assert not is_near((yield from ui.color(middle)), seen)
    bpy.data.objects["Lookout"].location.x = 4
    assert is_near((yield from ui.color(middle)), seen)
    yield from deselect(ui)
    assert not is_near((yield from ui.color(middle)), seen)


@pytest.mark.parametrize("ortho", [False, True])
def test_the_grids_sides_are_dragged(ui, ortho):
    yield from start(ui, preset="isometric")
    yield from ui.set_view((18, -24, 22), ortho=ortho)
    yield from ui.drag((10.2, 0, 0), (13.3, 0, 0), moves=1)
    assert grid(ui) == ((-10, -10), (23, 20))
    yield from ui.drag((1.5, -10.2, 0), (1.5, -6.1, 0), moves=1, hold=True)
    if not ortho:
        yield from ui.screenshot("grid-bounds", crop=True, docs=True)
    yield from ui.release()
    assert grid(ui) == ((-10, -6), (23, 16))
    yield from ui.drag((-10.2, 2, 0), (-5, 2, 0), moves=1, hold=True)
    assert grid(ui) == ((-5, -6), (18, 16))
    yield from ui.key("ESC")
    yield from ui.release()
    assert grid(ui) == ((-10, -6), (23, 16))
    yield from ui.undo()
    assert grid(ui) == ((-10, -10), (23, 20))
