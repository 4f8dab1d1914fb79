"""The list of levels, link arrows and the door buttons, with the mouse."""

import json
from pathlib import Path

import bpy

from .helpers import is_near, open_town, place, selected
from .sidebar import point_at

ORANGE = (255, 159, 64)
GO_THROUGH, LINK_BOTH_WAYS, OTHER_SIDE = (0.25, 0), (0.65, 0), (0.45, 20)
OPEN_ICON, NAME, STAR = 0.125, 0.45, 0.797
"""How far across the sidebar the parts of a level's row are."""


def api():
    return bpy.context.window_manager.levelsmith.api


def target(name):
    return api().get_field(bpy.data.objects[name], "target")


def listed():
    return [row.name + "*" * row.is_unexported for row in bpy.context.window_manager.levelsmith_levels.rows]


def select(ui, *names):
    ui.module("scene.objects.selection").select_only(ui.window.view_layer, [bpy.data.objects[name] for name in names])


def press_door_button(ui, button):
    """They are in reach without scrolling, with all the panels in their places."""
    yield from ui.open_sidebar()
    _, y = yield from point_at(ui, "go_through", from_right=200, start=in_sidebar(ui, 0, 400))
    across, down = button
    yield from ui.click((in_sidebar(ui, across, 0)[0], y - down))


def in_sidebar(ui, across, down):
    return (ui.sidebar.x + across * ui.sidebar.width, ui.sidebar.y + ui.sidebar.height - down)


def in_row(ui, across, number):
    return in_sidebar(ui, across, 52 + 21 * number)


def shows_orange(ui, point):
    screen, (x, y) = (yield from ui.screen()), map(round, ui.pixel(point))
    return any(is_near(screen.color(x, y + step), ORANGE, 60) for step in range(-4, 5))


def test_link_two_doors_and_see_the_arrow(ui):
    yield from ui.set_view((0, -16, 9))
    yield from place(ui, "door", "East", (4, 0, 1))
    yield from place(ui, "door", "West", (-4, 0, 1))
    top_of_arch = (0, 0, 1 + 8 * 0.7 / 4)
    assert not (yield from shows_orange(ui, top_of_arch))
    select(ui, "East", "West")
    yield from ui.checkpoint()
    yield from press_door_button(ui, LINK_BOTH_WAYS)
    assert (yield from shows_orange(ui, top_of_arch))

    yield from press_door_button(ui, GO_THROUGH)
    assert selected() == ["East"]
    yield from ui.set_view((0, -16, 9))
    yield from ui.run("transform.translate", value=(4, 0, 0))
    assert (yield from shows_orange(ui, (2, 0, 1 + 12 * 0.7 / 4)))
    assert not (yield from shows_orange(ui, top_of_arch))

    yield from ui.move((300, 300))
    for _ in range(3):
        yield from ui.undo()
    assert target("East") is None
    assert not (yield from shows_orange(ui, top_of_arch))


def test_create_the_other_side_in_another_blend_and_go_through(ui):
    yield from ui.run("levelsmith.new_project", directory=str(ui.folder), level_name="house")
    yield from place(ui, "spawner", "Cat", (0, 0, 0))
    yield from ui.run("levelsmith.export")
    yield from ui.run("wm.save_mainfile")
    yield from ui.reset()
    ui.window.scene.name = "town"
    yield from ui.run("wm.save_as_mainfile", filepath=str(ui.folder / "town.blend"))
    yield from place(ui, "door", "Gate", (0, 0, 1))
    yield from ui.until(lambda: ui.module("scene.reading.link_index").level_names() == ["house", "town"])

    yield from press_door_button(ui, OTHER_SIDE)
    yield from ui.key("I")  # In "house", the first entry of the menu.
    assert target("Gate")["level"] == "house"
    yield from press_door_button(ui, GO_THROUGH)
    assert Path(bpy.data.filepath).name == "town.blend"
    yield from ui.key("RET")
    assert (Path(bpy.data.filepath).name, selected()) == ("house.blend", ["To town"])

    yield from ui.open_sidebar("Project")
    yield from ui.until(lambda: listed() == ["house", "town*"])
    yield from ui.click(in_sidebar(ui, 0.45, 181))  # Export All
    yield from ui.until(lambda: listed() == ["house", "town"], seconds=90)
    (gate,) = json.loads((ui.folder / "levels" / "town.json").read_bytes())["entities"]
    assert target("To town") == {"level": "town", "entity": gate["id"]}


def test_the_list_of_levels(ui):
    yield from open_town(ui)
    yield from place(ui, "door", "Gate", (4.5, -3.5, 1))
    yield from ui.run("levelsmith.create_other_side", new_level="cave")
    yield from place(ui, "trigger", "Lever", (-1.5, -4.5, 1))
    api().set_field(bpy.data.objects["Lever"], "targets", [bpy.data.objects["Gate"]])
    select(ui)
    yield from ui.checkpoint()
    yield from ui.open_sidebar("Project")
    yield from ui.move(in_sidebar(ui, 0.5, 12))
    yield from ui.until(lambda: listed() == ["cave*", "house", "town*"])
    yield from ui.screenshot("levels", crop=True, docs=True)

    yield from ui.click(in_row(ui, STAR, 0))
    assert 'start = "cave"' in (ui.folder / "levelsmith.toml").read_text()

    yield from ui.double_click(in_row(ui, NAME, 0))
    yield from ui.type("house")
    yield from ui.key("RET")
    yield from ui.screenshot("level_name_taken")
    assert 'there is a level "house" already' in ui.module("core.console").log.lines()[-1].text
    assert listed() == ["cave*", "house", "town*"]
    yield from ui.key("ESC")

    yield from ui.double_click(in_row(ui, NAME, 0))
    yield from ui.type("grotto")
    yield from ui.key("RET")
    yield from ui.until(lambda: listed() == ["grotto*", "house", "town*"])
    assert target("Gate")["level"] == "grotto"
    yield from ui.move((300, 300))
    yield from ui.undo()
    yield from ui.until(lambda: listed() == ["cave*", "house", "town*"])
    assert (target("Gate")["level"], (ui.folder / "levels" / "cave.json").exists()) == ("cave", True)

    yield from ui.click(in_row(ui, OPEN_ICON, 1))
    assert ui.window.scene.name == "house"

    yield from ui.open_sidebar()
    yield from ui.click(in_sidebar(ui, 0.55, 47))  # The Level panel's Name
    yield from ui.type("home")
    yield from ui.key("RET")
    assert target("HouseDoor")["level"] == "home"
    yield from ui.move((300, 300))
    yield from ui.undo()
    assert sorted(path.name for path in (ui.folder / "levels").glob("ho*")) == ["house.glb", "house.json"]
