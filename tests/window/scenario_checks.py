"""The live list of problems, used with the mouse."""

import shutil
import time
from pathlib import Path

import bpy

from .helpers import place, position, selected, start
from .sidebar import point_at

GAME = Path(__file__).parents[2] / "examples/game"
FIRST_ROW, ROW = 35, 21
"""Pixels below the panel's header."""


def listed(ui):
    return [problem.code for problem in ui.module("scene.checks.live").results.problems]


def red_count_in_header(ui):
    screen = yield from ui.screen()
    bar = ui.sidebar
    for y in range(bar.y + bar.height - 130, bar.y + bar.height - 150, -1):  # Its header, under the Level panel.
        for x in range(bar.x + bar.width // 2, bar.x + bar.width - 30):
            red, green, blue = screen.color(x, y)
            if red > 170 and red > 1.5 * max(green, blue):
                return (x, y - 5)
    return None


def test_link_two_doors_and_apply_a_quick_fix(ui):
    yield from start(ui, preset="default")
    yield from ui.open_sidebar()
    yield from ui.until(lambda: listed(ui) == ["no-player-start"])
    assert (yield from red_count_in_header(ui)) is None  # Nothing has been done yet, so nothing is wrong.
    yield from place(ui, "collider", "Pillar", (0, 0, 0.5))
    yield from place(ui, "player_start", "Start", (0.25, 0, 0))
    yield from place(ui, "door", "Gate", (-3, 2, 1))
    yield from place(ui, "door", "Cellar", (2, 3, 1))
    yield from ui.until(lambda: listed(ui) == ["door-no-target", "door-no-target", "inside-collider"])
    _, y = yield from red_count_in_header(ui)
    left = ui.sidebar.x + 80
    yield from ui.click((left, y))
    yield from ui.click((left, y - FIRST_ROW - 2 * ROW))
    yield from ui.screenshot("checks", crop=True, docs=True)
    assert selected() == ["Start"]

    bpy.data.objects["Gate"].select_set(True)
    bpy.data.objects["Start"].select_set(False)
    bpy.data.objects["Cellar"].select_set(True)
    bpy.context.view_layer.objects.active = bpy.data.objects["Gate"]
    yield from ui.run("levelsmith.link_both_ways")
    yield from ui.until(lambda: listed(ui) == ["inside-collider"])

    yield from point_at(ui, "fix_problem", start=(left, y))
    yield from ui.click()
    assert (position("Start"), listed(ui)) == ((1, 0, 0), [])
    yield from ui.screenshot("checks-clean", crop=True)
    yield from ui.move((0, -3, 0))
    yield from ui.undo()
    assert position("Start") == (0.25, 0, 0)
    yield from ui.until(lambda: listed(ui) == ["inside-collider"])


def test_the_list_stands_still_until_a_drag_ends(ui):
    live = ui.module("scene.checks.live")
    yield from start(ui)
    yield from ui.open_sidebar()
    yield from place(ui, "collider", "Pillar", (0, 0, 0.5))
    yield from place(ui, "spawner", "Rats", (0, 0, 0))
    yield from ui.until(lambda: listed(ui) == ["inside-collider"])
    yield from ui.move((0, 0, 0))
    yield from ui.key("G")
    yield from ui.move((-3, -3, 0))
    long_after = time.monotonic() + 1.5
    yield from ui.until(lambda: time.monotonic() > long_after)
    assert (live.results.is_stale, listed(ui)) == (True, ["inside-collider"])
    yield from ui.click()
    yield from ui.until(lambda: listed(ui) == [])
    yield from ui.until(lambda: not ui.module("scene.runtime.scheduler").is_waiting(live.check_if_stale))


def test_the_example_game_opens_clean(ui):
    shutil.copytree(GAME, ui.folder / "game")
    with bpy.context.temp_override(window=ui.window):
        bpy.ops.wm.open_mainfile(filepath=str(ui.folder / "game/game.blend"))
    yield from ui.settle()
    yield from ui.open_sidebar()
    yield from ui.until(lambda: ui.module("scene.checks.live").results.summary == "No problems")
    assert ui.window.scene.name == "village"
    yield from ui.screenshot("game-village", crop=True, docs=True)
