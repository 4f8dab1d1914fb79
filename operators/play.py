"""Playing in the viewport, and the console's buttons."""

import time

import bpy
from bpy.props import BoolProperty, StringProperty

from ..core.console import log
from ..core.play.game import STEP, Controls
from ..scene import feedback
from ..scene.objects import selection
from ..scene.play import console
from ..scene.play import session as sessions
from ..scene.runtime import scheduler
from ..scene.waiting import showing_progress
from .base import A_LEVEL, OBJECT_MODE, VIEWPORT, LevelOperator, Need
from .keys import PLAY_KEYMAP, action_of

_CONTROLS = (("RIGHT", "LEFT"), ("FORWARD", "BACK"), ("TURN_RIGHT", "TURN_LEFT"))
_TOGGLES = {"SHOW_WIRES": "show_wires", "USE_CAMERAS": "use_cameras"}
_ZOOMS = {"WHEELUPMOUSE": 0.8, "WHEELDOWNMOUSE": 1.25}
_NEAREST_ZOOM, _FARTHEST_ZOOM = 0.25, 4
_FILE_KEYS = {"S", "O", "N", "Q"}
"""With Ctrl these save, open and quit, as ever."""


class LEVELSMITH_OT_play(LevelOperator):
    """Walk through the level in this viewport"""

    bl_idname = "levelsmith.play"
    bl_label = "Play"
    needs = [
        VIEWPORT,
        OBJECT_MODE,
        A_LEVEL,
        Need(lambda _context: not sessions.current(), "A level is being played already"),
    ]

    from_here: BoolProperty(name="From Here", description="Start at the picked point", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        where = "the picked point" if properties.from_here else "the player start"
        return f"Walk through the level in this viewport, from {where}. Nothing in the file is changed"

    def execute(self, context: bpy.types.Context) -> set[str]:
        with self.reporting_errors(), showing_progress():
            session = sessions.start(context.scene, selection.picked_point(context.scene) if self.from_here else None)
            regions = [region for region in context.area.regions if region.type == "WINDOW"]
            session.take_over(context.space_data, context.region if context.region in regions else regions[-1])
            session.timer = context.window_manager.event_timer_add(STEP, window=context.window)
            self._session, self._clock = session, time.monotonic()
            self._held: dict[str, str] = {}  # By key: its action, while it is down.
            context.window_manager.modal_handler_add(self)
            scheduler.soon(feedback.redraw_status_bars)  # The tool's keys don't work meanwhile.
            return {"RUNNING_MODAL"}
        return {"CANCELLED"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        area = self._area(context)
        if area is None or sessions.current() is not self._session:
            self.cancel(context)
            return {"CANCELLED", "PASS_THROUGH"}
        if event.value == "PRESS" and not event.is_repeat and action_of(event, PLAY_KEYMAP) == "STOP":
            self.cancel(context)
            return {"CANCELLED"}
        is_shortcut = (event.ctrl or event.oskey) and event.type in _FILE_KEYS and event.value == "PRESS"
        if event.type == "TIMER":
            self._advance(context)
            next(region for region in area.regions if region.as_pointer() == self._session.region).tag_redraw()
        elif event.type == "WINDOW_DEACTIVATE" or is_shortcut:  # The keys' releases will go elsewhere.
            self._held.clear()
        elif event.value != "NOTHING" and "MOUSE" not in event.type:
            self._take_key(context, event)
            return {"RUNNING_MODAL"}
        elif event.type != "MOUSEMOVE" and _is_over_level(area, event):
            game = self._session.game
            game.zoom = min(max(game.zoom * _ZOOMS.get(event.type, 1), _NEAREST_ZOOM), _FARTHEST_ZOOM)
            return {"RUNNING_MODAL"}
        return {"PASS_THROUGH"}

    def cancel(self, _context: bpy.types.Context) -> None:
        if sessions.current() is self._session:
            sessions.stop()
        scheduler.soon(feedback.redraw_status_bars)

    def _area(self, context: bpy.types.Context) -> bpy.types.Area | None:
        """The viewport is gone after a change of workspace or of editor."""
        areas = (area for area in context.window.screen.areas if area.type == "VIEW_3D")
        return next((a for a in areas if any(it.as_pointer() == self._session.region for it in a.regions)), None)

    def _advance(self, context: bpy.types.Context) -> None:
        game = self._session.game
        stage, now = game.stage, time.monotonic()
        game.uses_camera_entities = context.window_manager.levelsmith_play.use_cameras
        held = ((more in self._held.values()) - (less in self._held.values()) for more, less in _CONTROLS)
        game.advance(now - self._clock, Controls(*held))
        # The time that it takes to load a level isn't walked.
        self._clock = now if game.stage is stage else time.monotonic()

    def _take_key(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        action = action_of(event, PLAY_KEYMAP)
        if any(action in pair for pair in _CONTROLS):
            self._advance(context)  # Up to now, with the keys as they were.
            self._held[event.type] = "" if event.value == "RELEASE" else action
        elif event.value == "PRESS" and not event.is_repeat:
            options = context.window_manager.levelsmith_play
            if action == "RESET_CAMERA":
                self._session.game.turn, self._session.game.zoom = 0, 1
            elif name := _TOGGLES.get(action):
                setattr(options, name, not getattr(options, name))


class LEVELSMITH_OT_stop_playing(LevelOperator):
    """Stop playing in the viewport (Esc)"""

    bl_idname = "levelsmith.stop_playing"
    bl_label = "Stop Playing"
    needs = [Need(lambda _context: sessions.current(), "No level is being played")]

    def run(self, _context: bpy.types.Context) -> None:
        sessions.stop()


def _is_over_level(area: bpy.types.Area, event: bpy.types.Event) -> bool:
    """The sidebar and the headers lie over the viewport, and stay in use."""
    under = {
        region.type
        for region in area.regions
        if 0 <= event.mouse_x - region.x < region.width and 0 <= event.mouse_y - region.y < region.height
    }
    return "WINDOW" in under and under.isdisjoint(("UI", "HEADER"))


class LEVELSMITH_OT_copy_console(LevelOperator):
    """Copy the lines that the filters let through, oldest first"""

    bl_idname = "levelsmith.copy_console"
    bl_label = "Copy Console"
    needs = [Need(lambda context: console.refresh(context.window_manager.levelsmith_console).lines, "No line is shown")]

    def run(self, context: bpy.types.Context) -> None:
        context.window_manager.clipboard = "".join(f"{line.spelled()}\n" for line in reversed(console.shown.lines))


class LEVELSMITH_OT_clear_console(LevelOperator):
    """Remove all lines, also those that are filtered out"""

    bl_idname = "levelsmith.clear_console"
    bl_label = "Clear Console"

    def run(self, _context: bpy.types.Context) -> None:
        log.clear()


class LEVELSMITH_OT_toggle_channel(LevelOperator):
    """Show or hide the lines of this channel"""

    bl_idname = "levelsmith.toggle_channel"
    bl_label = "Toggle Console Channel"
    bl_options = {"INTERNAL"}

    channel: StringProperty(name="Channel")

    def run(self, _context: bpy.types.Context) -> None:
        console.shown.hidden_channels ^= {self.channel}


classes = (
    LEVELSMITH_OT_play,
    LEVELSMITH_OT_stop_playing,
    LEVELSMITH_OT_copy_console,
    LEVELSMITH_OT_clear_console,
    LEVELSMITH_OT_toggle_channel,
)
