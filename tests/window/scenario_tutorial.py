"""The manual's tutorial, step by step. Its pictures come from here."""

import json

import bpy

from .sidebar import ROW, point_at


def cell(i, j):
    return (i + 0.5, -j - 0.5, 0)


def paint(ui, tile, key, start, end):
    yield from ui.run("levelsmith.choose_tile", tile=tile)
    yield from ui.move(cell(*start))
    yield from ui.key(key)
    yield from ui.drag(cell(*start), cell(*end), moves=1)


def test_a_two_level_game_from_nothing(ui):
    yield from ui.run("levelsmith.new_project", directory=str(ui.folder), level_name="town")
    yield from ui.until(lambda: ui.sidebar.active_panel_category == "Level")
    ui.view.view_location, ui.view.view_distance = (1.5, 1.5, 0), 20

    yield from ui.open_sidebar("Tiles")
    yield from paint(ui, "grass", "U", (-5, -5), (4, 4))
    yield from paint(ui, "wall", "U", (-4, -4), (-1, -2))
    yield from paint(ui, "water", "U", (-1, 0), (1, 2))
    yield from paint(ui, "path", "P", (3, 3), (-3, -1))
    yield from ui.screenshot("tutorial-tiles", crop=True, docs=True)

    yield from ui.open_sidebar()
    yield from ui.run("levelsmith.choose_kind", kind="player_start")
    yield from ui.click(cell(3, 3))
    yield from ui.run("levelsmith.choose_kind", kind="door")
    bpy.context.window_manager.levelsmith.place_snap = "EDGE"
    yield from ui.click((-2.5, 0.9, 0))
    yield from ui.key("ESC")
    yield from ui.screenshot("tutorial-door", crop=True)

    x, y = yield from point_at(ui, "go_through", from_right=200, start=(0, 411))
    yield from ui.click((x, y - ROW))  # Create the Other Side
    yield from ui.key("A")  # In a New Level
    yield from ui.type("house")
    yield from ui.key("RET")
    yield from ui.key("RET")
    yield from ui.click((x, y))
    assert bpy.context.scene.name == "house"
    yield from ui.screenshot("tutorial-through", crop=True)
    yield from paint(ui, "floor", "U", (-2, -1), (2, 3))
    yield from point_at(ui, "choose_level_tool")
    yield from ui.click()
    yield from ui.click(cell(2, 2))
    yield from ui.key("P")
    yield from ui.type("spawner Cat")
    yield from ui.key("RET")

    yield from ui.open_sidebar("Project")
    yield from ui.run("levelsmith.export_all")
    yield from ui.screenshot("tutorial-levels", crop=True, docs=True)
    town, house = (json.loads((ui.folder / "levels" / f"{name}.json").read_bytes()) for name in ("town", "house"))
    outside, inside = (next(it for it in level["entities"] if it["kind"] == "door") for level in (town, house))
    assert outside["fields"]["target"] == {"level": "house", "entity": inside["id"]}
    assert inside["fields"]["target"] == {"level": "town", "entity": outside["id"]}
    assert sum(bool(tile) for row in house["layers"][0]["rows"] for tile in row) == 5 * 5
    assert ui.module("cli").main(["check", str(ui.folder)]) == 0
