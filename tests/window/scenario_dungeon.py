"""From an empty project to a dungeon of two storeys, with the mouse actions counted and no text edited.

It uses the generated kit, or the folder that LEVELSMITH_KIT names.
"""

import os
from pathlib import Path

import bpy
import pytest

from ..example_kit import write_kit
from .helpers import LEVEL, place, selected
from .scenario_play import hold, playing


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
        """Do what a button of the sidebar does. One that opens a file browser takes a second click there."""
        self.actions += clicks
        yield from self.ui.run(f"levelsmith.{operator}", **properties)

    def choose(self, *words):
        """Click the palette's first tile that has these words in its name."""
        project = self.ui.module("scene.storage.levels").project_of(bpy.context.scene)
        types = project.section(self.ui.module("core.project.sections.tiles").Tiles).types
        name = next(name for name, it in types.items() if it.size and set(words) <= set(name.split("_")))
        yield from self.button("choose_tile", tile=name)

    def take(self, word):
        """Click the thumbnail of a model."""
        root = self.ui.folder / "game"
        yield from self.button("take_brush", model=min(root.rglob(f"{word}*.glb")).relative_to(root).as_posix())


def cell(i, j, height=0):
    return (4 * i + 2, -4 * j - 2, height)


def prop(word):
    return next(obj for obj in bpy.context.scene.objects if obj.name.startswith(word))


def color_in_play(ui, screen, point):
    x, y = ui.module("gizmos.play.screen").pixel_of(point, playing(ui).eye, ui.region)
    return screen.color(round(ui.region.x + x), round(ui.region.y + y))


def test_a_dungeon_of_two_storeys(ui):
    kit = Path(os.environ.get("LEVELSMITH_KIT") or ui.folder / "download")
    if "LEVELSMITH_KIT" not in os.environ:
        names = ("wall", "wall_doorway", "wall_corner", "pillar", "floor_stone", "floor_wood", "stairs")
        write_kit(kit, *names, "table", "chest")
    (ui.folder / "game").mkdir()
    me = Designer(ui)
    yield from me.button("new_project", clicks=2, directory=str(ui.folder / "game"), level_name="dungeon")
    yield from me.button("add_kit", clicks=2, directory=str(kit))
    yield from ui.set_view((28, -23, 27), target=(16, -5, 0), ortho=True)

    yield from me.button("tile_mode", mode="ROOM")
    yield from me.drag(cell(0, 0), cell(3, 2))
    yield from me.choose("floor", "wood")
    yield from me.drag(cell(5, 1), cell(6, 2))
    yield from me.take("table")
    yield from me.click((24.5, -7, 0))
    yield from me.button("take_brush", kind="player_start")
    yield from me.click((22, -6, 0))

    yield from me.choose("doorway")
    table = prop("table").location.copy()
    yield from ui.key("S")
    yield from me.drag(cell(5, 1), cell(6, 2))
    yield from me.drag(cell(5, 1), cell(4, 1))
    assert (prop("table").location - table)[:] == pytest.approx((-4, 0, 0))
    yield from ui.key("B")
    yield from me.click((16, -6, 3))
    yield from me.choose("stairs")
    yield from ui.key("R")
    yield from me.click(cell(1, 1))

    yield from ui.key("PAGE_UP")
    yield from ui.key("O")
    yield from me.drag(cell(0, 0, 4), cell(2, 2, 4))
    yield from me.take("chest")
    yield from me.click(cell(1, 0, 4))
    assert prop("chest").location.z == pytest.approx(4, abs=0.1)
    assert me.actions < 25
    yield from ui.set_tool(LEVEL)
    yield from ui.screenshot("dungeon-upstairs", crop=True)

    yield from ui.key("PAGE_DOWN", shift=True)
    yield from ui.open_sidebar("Tiles")
    yield from ui.screenshot("storeys", crop=True, docs=True)
    assert ui.area.spaces.active.shading.color_type == "TEXTURE"
    yield from ui.click(cell(1, 0, 4.3))
    assert (prop("chest").visible_get(), selected()) == (False, [])
    ui.area.spaces.active.show_region_ui = False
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
