"""What the overlay's own shaders put on the screen."""

import bpy

from .helpers import deselect, is_near, place, start_bare


def colors_across(ui, screen, point):
    x, y = map(round, ui.pixel(point))
    return [screen.color(x + step, y) for step in range(-3, 4)]


def has_line(ui, screen, point):
    reds = [red for red, _, _ in colors_across(ui, screen, point)]
    return max(reds) - min(reds) > 8


def link(source, target):
    bpy.context.window_manager.levelsmith.api.set_field(bpy.data.objects[source], "target", bpy.data.objects[target])


def test_the_grid_has_lines_between_cells_and_ends_at_its_bounds(ui):
    (ui.folder / "levelsmith.toml").write_text("[grid]\ntile = 2\nsize = [4, 4]", encoding="utf-8")
    yield from ui.run("wm.save_as_mainfile", filepath=str(ui.folder / "work.blend"))
    yield from start_bare(ui)
    yield from ui.set_view((0, -12, 12))
    screen = yield from ui.screen()
    assert [x for x in (-6, -3, -2, -1, 1, 2, 3, 6) if has_line(ui, screen, (x, 1, 0))] == [-2, 2]


def test_a_line_keeps_its_colour_and_width_when_it_starts_behind_the_viewer(ui):
    yield from start_bare(ui, tool="builtin.select")
    yield from place(ui, "trigger", "Hall", (0, 0, 0))
    bpy.data.objects["Hall"].scale = (1, 50, 1)
    yield from deselect(ui)
    yield from ui.set_view((1, -10, 3), (1, 0, 1))
    screen = yield from ui.screen()
    color = [
        round(part * 255)
        for part in ui.module("scene.storage.levels").project_of(ui.window.scene).kind("trigger").color
    ]
    for y in (-5, 5):
        assert 1 <= sum(is_near(pixel, color, 45) for pixel in colors_across(ui, screen, (1, y, 1))) <= 2


def test_an_arrow_shows_through_a_wall_and_stays_where_a_move_left_it(ui):
    yield from ui.set_view((0, 0.01, 20))
    yield from place(ui, "door", "North", (3, 4, 1))
    yield from place(ui, "door", "South", (3, -4, 1))
    link("South", "North")
    yield from ui.run("transform.translate", value=(2, 0, 0))
    yield from ui.run("mesh.primitive_cube_add", size=3, location=(4, 0, 2))
    screen = yield from ui.screen()
    top_of_arch = (4, 0, 1 + 68**0.5 * 0.7 / 4)
    assert any(red > blue + 60 for red, _, blue in colors_across(ui, screen, top_of_arch))
