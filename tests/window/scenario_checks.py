"""The live list of problems, used with the mouse."""

import shutil
from pathlib import Path

import bpy

from .helpers import place, selected, start

GAME = Path(__file__).parents[2] / "examples/game"


def listed(ui):
    return [problem.code for problem in ui.module("scene.checks.live").results.problems]


def red_count_in_header(ui):
    screen = yield from ui.screen()
    bar = ui.sidebar
    for y in range(bar.y + bar.height - 1, bar.y, -1):
        for x in range(bar.x + bar.width // 2, bar.x + bar.width - 30):
            red, green, blue = screen.color(x, y)
            if red > 170 and red > 1.5 * max(green, blue):
                return (x, y - 5)
    raise AssertionError("The sidebar shows no count of errors")


def test_link_two_doors_and_apply_a_quick_fix(ui):
    yield from start(ui, preset="default")
    yield from ui.open_sidebar()
    yield from place(ui, "collider", "Pillar", (0, 0, 0.5))
    yield from place(ui, "player_start", "Start", (0.25, 0, 0))
    yield from place(ui, "door", "Gate", (-3, 2, 1))
    yield from place(ui, "door", "Cellar", (2, 3, 1))
    yield from ui.until(lambda: listed(ui) == ["door-no-target", "door-no-target", "inside-collider"])
    _, y = yield from red_count_in_header(ui)
    left = ui.sidebar.x + 80
    yield from ui.click((left, y))
    yield from ui.click((left, y - 32 - 2 * 20))
    yield from ui.screenshot("checks", crop=True, docs=True)
    assert selected() == ["Start"]

    bpy.data.objects["Gate"].select_set(True)
    bpy.data.objects["Start"].select_set(False)
    bpy.data.objects["Cellar"].select_set(True)
    bpy.context.view_layer.objects.active = bpy.data.objects["Gate"]
    yield from ui.run("levelsmith.link_both_ways")
    yield from ui.until(lambda: listed(ui) == ["inside-collider"])
    yield from ui.screenshot("checks-one")


def test_the_example_game(ui):
    shutil.copytree(GAME, ui.folder / "game")
    for name in ("crypt", "forest", "village"):
        with ui.context():
            path = ui.folder / "game/game.blend"
            with bpy.data.libraries.load(str(path)) as (_, wanted):
                wanted.scenes = [name]
        ui.window.scene = bpy.data.scenes[name]
        yield from ui.set_view((14, -24, 20))
        yield from ui.screenshot(f"game-{name}", crop=True, docs=name == "village")
