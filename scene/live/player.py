"""Where the running game says that its player is, and viewports that follow them."""

from contextlib import suppress
from dataclasses import dataclass

import bpy
from bpy.props import BoolProperty

from ...core.cache import UNTIL_UNREGISTER
from ...core.vectors import Vec3
from ...exporters.live.files import Player, player_file, read_player
from .. import feedback, projects
from ..runtime import scheduler
from ..storage import levels

_SECONDS_BETWEEN_LOOKS = 1 / 30


@dataclass
class _Heard:
    player: Player | None = None


_heard = UNTIL_UNREGISTER.keep(_Heard())


def start_listening() -> None:
    if root := projects.cached(bpy.context.scene).project.root:
        with suppress(OSError):  # It is from an earlier game, or else will be written again.
            player_file(root).unlink()
    scheduler.every(_SECONDS_BETWEEN_LOOKS, listen, pause=None)


def stop_listening() -> None:
    scheduler.cancel(listen)
    _heard.player = None


def player_in(scene: bpy.types.Scene) -> Player | None:
    return _heard.player if _heard.player and _heard.player.level == levels.name_of(scene) else None


def feet_in(scene: bpy.types.Scene) -> Vec3 | None:
    """In Blender's axes."""
    player = player_in(scene)
    return player and levels.space_of(scene).point_to_blender(player.position)


def listen() -> None:
    root = projects.cached(bpy.context.scene).project.root
    player = read_player(root) if root else None
    if player and player != _heard.player:
        _heard.player = player
        _follow()
        feedback.redraw_viewports()


def _follow() -> None:
    """The view keeps its angle and distance, and holds still under a drag."""
    if not (_heard.player and bpy.context.window_manager.levelsmith_follow_player) or scheduler.is_busy():
        return
    scene = levels.named(_heard.player.level)
    for window, area in feedback.viewports():
        if scene and window.scene != scene and bpy.context.mode == "OBJECT":
            window.scene = scene
        if feet := feet_in(window.scene):
            area.spaces.active.region_3d.view_location = feet


PROPERTIES = {
    "WindowManager.levelsmith_follow_player": BoolProperty(
        name="Follow Player",
        description="While Live is on, keep the view on the running game's player, also into other open levels",
        update=lambda _owner, _context: _follow(),
    )
}
