"""Live editing, with the example's raylib program as the game."""

import json
import os
import shutil
from unittest import mock

import bpy

from .helpers import GAME_AXES, LEVEL, drag_arrow, near, position
from .scenario_game import GAME, said
from .sidebar import show_only


def test_the_game_has_a_dragged_door_before_the_mouse_is_let_go(ui):
    env = json.loads(os.environ["LEVELSMITH_GAME_ENV"]) | {"LEVELSMITH_CONFIG": str(ui.folder / "user")}
    game = shutil.copytree(GAME, ui.folder / "game")
    with bpy.context.temp_override(window=ui.window):
        bpy.ops.wm.open_mainfile(filepath=str(game / "game.blend"))
    yield from ui.settle()
    yield from ui.set_tool(LEVEL)
    yield from ui.set_view((18, -22, 16), (4, -3, 0))
    ui.module("core.console").log.clear()
    player = ui.module("scene.live.player")

    def game_has_it_at(spot):
        yield from ui.until(lambda: said(ui)[-1] == f'[debug] "Forest Gate" is live at {spot}')

    with mock.patch.dict(os.environ, env), show_only(ui, "LEVELSMITH_PT_play", "LEVELSMITH_PT_play_game"):
        yield from ui.open_sidebar()
        yield from ui.run("levelsmith.live")
        yield from ui.move((600, 500))
        yield from ui.key("F6")
        yield from ui.key("RET")
        yield from ui.until(lambda: player.feet_in(ui.window.scene), seconds=90)
        assert player.feet_in(ui.window.scene) == near((0, -8, 0))
        exported = (game / "levels/village.json").read_bytes()

        yield from ui.click(position("Forest Gate"))
        yield from drag_arrow(ui, position("Forest Gate"), GAME_AXES["Z"], 2, hold=True)
        yield from game_has_it_at("9.5, 1, 2")
        assert ui.module("scene.feedback").gesture.is_under_way
        yield from ui.release()
        yield from ui.undo()
        yield from game_has_it_at("9.5, 1, 0")

        yield from ui.key("G")
        yield from ui.type("1")
        yield from game_has_it_at("10.5, 1, 0")
        yield from ui.key("ESC")
        yield from game_has_it_at("9.5, 1, 0")
        assert (game / "levels/village.json").read_bytes() == exported

        ui.module("operators.play_in_game").unregister()
        bpy.context.window_manager.levelsmith_follow_player = True
        assert ui.view.view_location[:] == near((0, -8, 0))
        yield from ui.screenshot("live", crop=True, docs=True)
        bpy.context.window_manager.levelsmith_follow_player = False
        yield from ui.run("levelsmith.live")
