"""The steps of docs/build-a-level.md, with the mouse actions counted. Its pictures come from here.

The kit is the installed example's folder, or the one that LEVELSMITH_KIT names.
"""

import json
import os

import bpy
import pytest

from .helpers import place, selected
from .scenario_play import hold, playing
from .scenario_workspace import opened, pane, point_at
from .sidebar import ROW


class Designer:
    def __init__(self, ui):
        self.ui, self.actions = ui, 0

    def click(self, point):
        self.actions += 1
        yield from self.ui.click(point)

    def drag(self, start, end):
        self.actions += 1
        yield from self.ui.drag(start, end, moves=1)

    def button(self, operator, clicks=1, **properties):
        """Do what a button does. One that opens a file browser takes a second click there."""
        self.actions += clicks
        yield from self.ui.run(f"levelsmith.{operator}", **properties)

    def choose(self, *words):
        """Click the palette's first tile that has these words in its name."""
        project = self.ui.module("scene.storage.levels").project_of(bpy.context.scene)
        types = project.section(self.ui.module("core.project.sections.tiles").Tiles).types
        name = next(name for name, it in types.items() if it.size and set(words) <= set(name.split("_")))
        yield from self.button("choose_tile", tile=name)

    def take(self, word):
        """Search the library, and click the first thumbnail."""
        bpy.context.window_manager.levelsmith_library.search = word
        entries = self.ui.module("ui.workspace.entries")
        entry = entries.entries_in(bpy.context, entries.ALL, word)[0]
        yield from self.button("take_from_library", type=entry.type, name=entry.name)

    def picture(self, name):
        yield from self.ui.settle()
        yield from self.ui.until(lambda: not self.ui.module("ui.icon_store").queue.wanted)
        yield from self.ui.screenshot(name, docs=True)


def cell(i, j, height=0):
    return (4 * i + 2, -4 * j - 2, height)


def prop(word):
    return next(obj for obj in bpy.context.scene.objects if obj.name.startswith(word))


def color_in_play(ui, screen, point):
    x, y = ui.module("gizmos.play.screen").pixel_of(point, playing(ui).eye, ui.region)
    return screen.color(round(ui.region.x + x), round(ui.region.y + y))


def test_a_dungeon_of_two_storeys_and_a_second_level(ui):
    me = Designer(ui)
    yield from start(ui, me)
    yield from build(ui, me)
    yield from play(ui)
    yield from add_a_level(ui, me)
    yield from export(ui)


def start(ui, me):
    kit = os.environ.get("LEVELSMITH_KIT") or ui.module("scene.project.starting")._EXAMPLE
    ui.module("operators.context").preferences(bpy.context).opens_workspace = True
    yield from me.button("new_project", clicks=2, directory=str(ui.folder / "game"), level_name="dungeon")
    yield from opened(ui)
    bpy.context.window_manager.levelsmith_panes.tools = "Tiles"
    bpy.context.window_manager.levelsmith_library.search = "table"  # Thumbnails take time, so few are shown.
    yield from me.button("add_kit", clicks=2, directory=str(kit))


def build(ui, me):
    yield from ui.set_view((25, -23, 29), target=(13, -5, 2), ortho=True)

    yield from me.button("tile_mode", mode="ROOM")
    yield from me.drag(cell(0, 0), cell(3, 2))
    yield from me.choose("floor", "wood")
    yield from me.drag(cell(5, 1), cell(6, 2))
    yield from me.take("table")
    yield from me.click((24.5, -7, 0))
    yield from me.take("player")
    yield from me.click((22, -6, 0))

    table = prop("table").location.copy()
    yield from me.button("tile_mode", mode="SELECT")
    yield from me.drag(cell(5, 1), cell(6, 2))
    yield from me.drag(cell(5, 1), cell(4, 1))
    assert (prop("table").location - table)[:] == pytest.approx((-4, 0, 0))
    yield from me.choose("doorway")
    yield from me.click((16, -6, 3))
    yield from me.choose("stairs")
    yield from ui.key("R")
    yield from me.click(cell(1, 1))
    bpy.context.window_manager.levelsmith_library.search = "chest"
    yield from me.picture("build-rooms")

    yield from ui.key("PAGE_UP")
    yield from ui.key("O")
    yield from me.drag(cell(0, 0, 4), cell(2, 2, 4))
    yield from me.take("chest")
    yield from me.click(cell(1, 0, 4))
    assert prop("chest").location.z == pytest.approx(4, abs=0.1)
    assert me.actions < 25
    yield from ui.key("ESC")
    yield from me.picture("build-upstairs")

    yield from ui.key("PAGE_DOWN", shift=True)
    yield from me.picture("storeys")
    assert ui.area.spaces.active.shading.color_type == "TEXTURE"
    yield from ui.click(cell(1, 0, 4.3))
    assert (prop("chest").visible_get(), selected()) == (False, [])


def play(ui):
    yield from place(ui, "prop", "Statue", (13, -9, 0))
    yield from place(ui, "light", "Brazier", (10, -9, 1.5))
    bpy.context.object.data.color, bpy.context.object.data.energy = (1, 0.3, 0), 60

    yield from ui.key("F5")
    game = playing(ui)
    yield from hold(ui, "D", lambda: game.body.feet[0] < 13, frame_seconds=0.2)
    assert game.ceiling == 4
    yield from ui.screenshot("dungeon-play-below", crop=True)
    screen = yield from ui.screen()
    red, _, blue = color_in_play(ui, screen, (10, -9, 0))
    assert red > 1.6 * blue, "The brazier lights the floor"
    red, _, blue = color_in_play(ui, screen, (13, -9, 0.6))
    assert red > 1.2 * blue, "The statue has no model, and shows in the colour of props"
    yield from ui.wheel(-1)
    assert game.zoom > 1
    yield from hold(ui, "D", lambda: game.body.feet[0] < 3, frame_seconds=0.4)
    assert game.body.feet[2] == pytest.approx(4, abs=0.5)
    assert game.ceiling > 4
    yield from ui.screenshot("dungeon-play-above", crop=True)
    yield from ui.key("ESC")
    assert not prop("chest").visible_get()


def add_a_level(ui, me):
    yield from me.take("door")
    yield from me.click(cell(2, 0))
    yield from ui.key("ESC")
    yield from point_at(ui, pane(ui, "INSPECTOR"), "go_through", 50, from_top=10)
    x, y = ui.mouse
    yield from ui.click((x, y - ROW))  # Create the Other Side
    yield from ui.key("A")  # In a New Level
    yield from ui.type("cellar")
    yield from ui.key("RET")
    yield from ui.key("RET")
    yield from ui.click((x, y))
    assert bpy.context.scene.name == "cellar"

    yield from ui.set_view((16, -20, 27), target=(2, -2, 0), ortho=True)
    yield from me.button("tile_mode", mode="ROOM")
    yield from me.drag(cell(-1, -1), cell(1, 1))
    yield from ui.key("ESC")
    yield from ui.click((3, -3, 0))
    yield from ui.key("P")
    yield from ui.type("spawner Rats")
    yield from ui.key("RET")


def export(ui):
    bpy.context.window_manager.levelsmith_panes.tools = "Project"
    yield from ui.run("levelsmith.export_all")
    yield from ui.screenshot("build-export", docs=True)
    root = ui.folder / "game"
    dungeon, cellar = (json.loads((root / f"levels/{name}.json").read_bytes()) for name in ("dungeon", "cellar"))
    there, back = (next(it for it in level["entities"] if it["kind"] == "door") for level in (dungeon, cellar))
    assert there["fields"]["target"] == {"level": "cellar", "entity": back["id"]}
    assert back["fields"]["target"] == {"level": "dungeon", "entity": there["id"]}
    assert [it["name"] for it in cellar["entities"] if it["kind"] == "spawner"] == ["Rats"]
    assert sum(bool(tile) for row in cellar["layers"][0]["rows"] for tile in row) == 3 * 3
    assert ui.module("cli").main(["check", str(root)]) == 0
