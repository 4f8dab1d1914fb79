"""Playing in the real game: the example's raylib program runs on the same screen as Blender."""

import json
import os
import shutil
from pathlib import Path
from unittest import mock

import bpy

from .helpers import GAME_AXES, LEVEL, drag_arrow, is_near, position
from .sidebar import point_at, show_only

GAME = Path(__file__).parents[2] / "examples/game"
PLAYER_RED, OVER_BUDGET = (230, 41, 55), (255, 107, 97)


def said(ui, channel="game"):
    return [line.text for line in ui.module("core.console").log.lines() if line.channel == channel]


def shows_player(ui):
    """With no window manager the game is in the middle of the screen, and its camera looks at the player."""
    screen = yield from ui.screen()
    return is_near(screen.color(700, 460), PLAYER_RED, 5)


def shows_a_red_row(ui):
    screen = yield from ui.screen()
    corner = [(ui.region.x + x, ui.region.y + y) for x in range(70, 200) for y in range(40, 300)]
    return sum(is_near(screen.color(*pixel), OVER_BUDGET, 30) for pixel in corner) > 10


def test_the_running_game_follows_a_door_that_is_moved_and_saved(ui):
    env = json.loads(os.environ["LEVELSMITH_GAME_ENV"]) | {"LEVELSMITH_CONFIG": str(ui.folder / "user")}
    session = ui.module("operators.play_in_game").session
    game = shutil.copytree(GAME, ui.folder / "game")
    with bpy.context.temp_override(window=ui.window):
        bpy.ops.wm.open_mainfile(filepath=str(game / "game.blend"))
    yield from ui.settle()
    yield from ui.set_tool(LEVEL)
    yield from ui.set_view((18, -14, 14), (4, 0, 0))
    ui.window.scene.levelsmith.export_on_save = True
    ui.module("core.console").log.clear()

    with mock.patch.dict(os.environ, env), show_only(ui, "LEVELSMITH_PT_play", "LEVELSMITH_PT_play_game"):
        yield from ui.open_sidebar()
        yield from ui.move((600, 500))
        yield from ui.key("F6")
        yield from ui.screenshot("game-approval", crop=True)
        yield from ui.key("ESC")
        assert not session.is_under_way
        yield from ui.key("F6")
        yield from ui.key("RET")
        yield from ui.until(lambda: 'In "village" at 0, 0, 8' in said(ui) or not session.is_under_way, seconds=90)
        assert session.launch.status == "Success", said(ui)

        yield from ui.click(position("Forest Gate"))
        yield from drag_arrow(ui, position("Forest Gate"), GAME_AXES["Z"], 2)
        yield from ui.key("S", ctrl=True)
        yield from ui.until(lambda: '"Forest Gate" is now at 9.5, 1, 2' in said(ui))
        yield from ui.until(lambda: said(ui)[-1] == 'In "village" at 0, 0, 8')
        assert (yield from shows_player(ui))
        yield from ui.screenshot("game-running", docs=True)

        yield from point_at(ui, "stop_game", from_right=45)
        yield from ui.click()
        yield from ui.until(lambda: not session.launch.advance())
        assert not (yield from shows_player(ui))

        project = game / "levelsmith.toml"
        build = """build = ["python3", "-c", "exit('game.c:12: error: expected a semicolon')"]"""
        project.write_text(project.read_text().replace("[commands]", f"[commands]\n{build}"))
        yield from ui.move((600, 500))
        yield from ui.key("F6")
        assert not session.is_under_way, "Changed commands ran without being approved"
        yield from ui.key("RET")
        yield from ui.until(lambda: session.launch.status == "Failed")
        assert said(ui, "build")[-2:] == ["game.c:12: error: expected a semicolon", "The build ended with status 1"]
        yield from ui.screenshot("game-failed", crop=True)
        yield from ui.key("ESC")

    ui.module("operators.play_in_game").unregister()  # Or the failure would stay in later scenarios' sidebars.
    project.write_text(project.read_text().replace("kinds.light = 8", "kinds.door = 1"))
    yield from check_the_stats(ui)


def check_the_stats(ui):
    stats, scene = ui.module("scene.content.stats"), ui.window.scene
    ui.module("scene.projects").refresh(scene)
    bpy.context.window_manager.levelsmith_show_stats = True
    yield from ui.until(lambda: stats.shown(scene))
    yield from ui.run("levelsmith.place", kind="door", name="Third", location=(6, -4, 1))
    yield from ui.until(lambda: stats.shown(scene).kinds["door"] == 3)
    yield from ui.drag((600, 500), (640, 500), button="MIDDLEMOUSE", moves=6, hold=True)
    yield from ui.screenshot("stats", crop=True, docs=True)
    yield from ui.release("MIDDLEMOUSE")
    assert (yield from shows_a_red_row(ui))
    yield from ui.key("F5")
    assert ui.module("scene.play.session").current()
    assert (yield from shows_a_red_row(ui))
    yield from ui.screenshot("stats-in-play", crop=True)
    yield from ui.key("ESC")
    bpy.context.window_manager.levelsmith_show_stats = False
    assert not (yield from shows_a_red_row(ui))
