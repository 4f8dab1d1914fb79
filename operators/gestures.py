"""The event loops: one behind every drag, and one for a button that asks for a click in the viewport."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Literal

import bpy

from ..core.errors import LevelError
from ..core.geometry.rays import Ray
from ..core.gestures import typed_number
from ..core.gestures.typed_number import TypedNumber
from ..scene import events, feedback
from ..scene.feedback import Pixel
from ..scene.viewport import picking
from . import keys
from .base import LevelOperator

_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", "MOUSEROTATE", "MOUSESMARTZOOM")
_REFRESHING = frozenset(("MOUSEMOVE", "LEFT_CTRL", "RIGHT_CTRL", "OSKEY"))
_NOTCHES = {"WHEELUPMOUSE": 1, "WHEELDOWNMOUSE": -1}
_DIGITS = ("ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE")
_NUMBER_KEYS = {
    **{key: str(digit) for digit, name in enumerate(_DIGITS) for key in (name, f"NUMPAD_{digit}")},
    **dict.fromkeys(("PERIOD", "NUMPAD_PERIOD", "COMMA"), "."),
    **dict.fromkeys(("MINUS", "NUMPAD_MINUS"), "-"),
    "BACK_SPACE": typed_number.BACKSPACE,
}


class Gesture(ABC):
    hint = "Esc or right-click: cancel"
    warning = ""
    """What the designer should hear of once it has finished."""

    takes_number = False
    typed: float | None = None
    """With `takes_number`: what has been typed so far. It is set before `follow`, and outranks the mouse."""

    action = ""
    """Names the drag to scripts, such as "move". Without it, they hear nothing of it."""
    subject: bpy.types.Object | None = None

    def value(self) -> object:
        """Return what the drag has come to, in game units. Scripts hear of a move only when this changes."""
        return None

    @abstractmethod
    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        """Catch up with the mouse and the modifier keys."""

    def wheel(self, context: bpy.types.Context, notches: int) -> bool:
        """Return whether the gesture has a use for the wheel, which otherwise zooms."""
        return False

    @abstractmethod
    def finish(self, context: bpy.types.Context) -> bool:
        """Return whether anything changed, which makes the gesture an undo step. If not, it is cancelled."""

    def cancel(self, context: bpy.types.Context) -> None:  # noqa: B027
        """Put everything back. A gesture that changes nothing until it finishes leaves this as it is."""


class GestureOperator(LevelOperator):
    """A press becomes `start_gesture` once the mouse has moved `click_radius` pixels, and otherwise `click`."""

    click_radius = 2

    def start_gesture(self, context: bpy.types.Context) -> Gesture | None:
        raise NotImplementedError

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        """Return whether anything changed."""
        return False

    def finish_gesture(self, context: bpy.types.Context, gesture: Gesture) -> bool:
        changed = gesture.finish(context)
        if not changed:
            gesture.cancel(context)
        if gesture.warning:
            self.report({"WARNING"}, gesture.warning)
        return changed

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if context.region_data is None:
            raise LevelError("Only in a 3D viewport")
        self.press = mouse_pixel(event)
        self.aim = picking.aim_at(context, self.press)  # The view may change before the gesture begins.
        self.button = event.type if event.value == "PRESS" and event.type.endswith("MOUSE") else "LEFTMOUSE"
        self.gesture: Gesture | None = None
        self.number = TypedNumber()
        self.has_left_press = False
        self.told_value: object = None
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        with self.reporting_errors():
            try:
                return self._handle(context, event)
            except ReferenceError:
                self.report({"WARNING"}, "The object was removed while it was being dragged")
        self.cancel(context)
        return {"CANCELLED"}

    def cancel(self, context: bpy.types.Context) -> None:
        try:
            if self.gesture:
                self.gesture.cancel(context)
        except ReferenceError:
            pass  # What is gone needs no putting back.
        self._end(context, cancelled=True)

    def _handle(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        action = keys.pressed(event)
        if action == "CANCEL" or event.type == "WINDOW_DEACTIVATE":
            self.cancel(context)
            return {"CANCELLED"}
        if self.gesture and self.gesture.subject is not None and not _is_in_scene(self.gesture.subject):
            raise ReferenceError
        lets_go = event.type in ("LEFTMOUSE", self.button) and event.value == "RELEASE"
        if lets_go or (self.gesture and action == "CONFIRM"):
            changed = self.finish_gesture(context, self.gesture) if self.gesture else self.click(context, event)
            self._end(context, cancelled=False)
            return {"FINISHED" if changed else "CANCELLED"}
        notches = _NOTCHES.get(event.type)
        if notches and self._offer(context, lambda gesture: gesture.wheel(context, notches)):
            self._follow(context, event)
        elif event.type.startswith(_NAVIGATION):
            return {"PASS_THROUGH"}
        elif (key := _number_key(event)) and self._offer(context, lambda gesture: gesture.takes_number):
            self.number = self.number.after(key)
            self._follow(context, event)
        elif event.type in _REFRESHING:
            self.has_left_press |= math.dist(mouse_pixel(event), self.press) > self.click_radius
            if self.has_left_press:
                self._offer(context, lambda _gesture: True)
            self._follow(context, event)
        return {"RUNNING_MODAL"}

    def _offer(self, context: bpy.types.Context, takes: Callable[[Gesture], bool]) -> bool:
        """Offer an event to the gesture. One that hasn't begun begins now, if it takes the event."""
        if self.gesture:
            return takes(self.gesture)
        gesture = self.start_gesture(context)
        if gesture is None:
            return False
        if not takes(gesture):
            gesture.cancel(context)
            feedback.reset()
            return False
        self.gesture, self.told_value = gesture, gesture.value()
        self._tell("drag_started")
        return True

    def _follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        if self.gesture is None:
            return
        self.gesture.typed, feedback.gesture.typed = self.number.value, self.number.text
        feedback.gesture.is_resting = not self.has_left_press
        self.gesture.follow(context, event)
        context.workspace.status_text_set(self.gesture.hint)
        context.area.tag_redraw()
        if (value := self.gesture.value()) != self.told_value:
            self.told_value = value
            self._tell("drag_moved")

    def _tell(self, event: str, **details: object) -> None:
        if self.gesture and self.gesture.action:
            subject = self.gesture.subject
            subject = subject if subject is not None and _is_in_scene(subject) else None
            events.emit(event, action=self.gesture.action, object=subject, value=self.told_value, **details)

    def _end(self, context: bpy.types.Context, cancelled: bool) -> None:
        feedback.reset()
        if context.workspace:
            context.workspace.status_text_set(None)
        feedback.redraw_viewports()
        self._tell("drag_ended", cancelled=cancelled)


class PointingOperator(LevelOperator):
    """Waits for a click on something that `find` accepts, and hands that to `take`. Meanwhile the view can be moved."""

    cursor: ClassVar[Literal["CROSSHAIR", "EYEDROPPER"]] = "CROSSHAIR"

    def prompt(self, context: bpy.types.Context, found: Any) -> str:
        raise NotImplementedError

    def find(self, context: bpy.types.Context, aim: picking.Aim) -> Any:
        raise NotImplementedError

    def take(self, context: bpy.types.Context, found: Any) -> None:
        raise NotImplementedError

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        if not feedback.viewport_of(context):
            return {"CANCELLED"}
        context.area.header_text_set(f"{self.prompt(context, None)}. Esc cancels")
        context.window.cursor_modal_set(self.cursor)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type.startswith((*_NAVIGATION, "NUMPAD")) or (event.alt and event.type == "LEFTMOUSE"):
            return {"PASS_THROUGH"}
        if keys.pressed(event) == "CANCEL":
            self.cancel(context)
            return {"CANCELLED"}
        if event.type == "MOUSEMOVE":
            context.area.header_text_set(f"{self.prompt(context, self._under_mouse(context, event))}. Esc cancels")
        elif (event.type, event.value) == ("LEFTMOUSE", "RELEASE") and (found := self._under_mouse(context, event)):
            self.cancel(context)
            with self.reporting_errors():
                self.take(context, found)
                feedback.redraw_viewports()
                return {"FINISHED"}
            return {"CANCELLED"}
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        context.window.cursor_modal_restore()
        if context.area:
            context.area.header_text_set(None)

    def _under_mouse(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        """An operator that starts in the sidebar has to find the viewport's region, and the pixel in it, by itself."""
        for region in context.area.regions:
            x, y = event.mouse_x - region.x, event.mouse_y - region.y
            if region.type == "WINDOW" and 0 <= x < region.width and 0 <= y < region.height:
                with context.temp_override(region=region):
                    return self.find(context, picking.aim_at(context, (x, y)))
        return None


def mouse_pixel(event: bpy.types.Event) -> Pixel:
    return (event.mouse_region_x, event.mouse_region_y)


def event_ray(context: bpy.types.Context, event: bpy.types.Event) -> Ray:
    return picking.mouse_ray(context, mouse_pixel(event))


def _number_key(event: bpy.types.Event) -> str | None:
    """The character comes first, because the keys' names are those of a US keyboard."""
    if event.value != "PRESS":
        return None
    return event.unicode if event.unicode in typed_number.KEYS else _NUMBER_KEYS.get(event.type)


def _is_in_scene(obj: bpy.types.Object) -> bool:
    try:
        return bool(obj.users) and bool(obj.visible_get())
    except ReferenceError:
        return False
