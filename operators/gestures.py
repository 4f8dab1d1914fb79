"""The one event loop behind every drag: press, move, and then release or cancel."""

import math
from abc import ABC, abstractmethod

import bpy

from ..scene import feedback
from ..scene.feedback import Pixel
from .base import LevelOperator

_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", "MOUSEROTATE", "MOUSESMARTZOOM")
_REFRESHING = frozenset(("MOUSEMOVE", "LEFT_CTRL", "RIGHT_CTRL"))


class Gesture(ABC):
    hint = "Esc or right-click: cancel"

    @abstractmethod
    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        """Catch up with the mouse and the modifier keys."""

    @abstractmethod
    def finish(self, context: bpy.types.Context) -> bool:
        """Return whether anything changed, which makes the gesture an undo step."""

    @abstractmethod
    def cancel(self, context: bpy.types.Context) -> None:
        """Put everything back."""


class GestureOperator(LevelOperator):
    """A press becomes `start_gesture` once the mouse has moved `click_radius` pixels, and otherwise `click`."""

    click_radius = 2

    def start_gesture(self, context: bpy.types.Context, press: Pixel) -> Gesture | None:
        raise NotImplementedError

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        """Return whether anything changed."""
        return False

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.press = mouse_pixel(event)
        self.gesture: Gesture | None = None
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
        if self.gesture:
            self.gesture.cancel(context)
        self._end(context)

    def _handle(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type in ("ESC", "RIGHTMOUSE", "WINDOW_DEACTIVATE") and event.value != "RELEASE":
            self.cancel(context)
            return {"CANCELLED"}
        if event.type == "LEFTMOUSE" and event.value == "RELEASE":
            changed = self.gesture.finish(context) if self.gesture else self.click(context, event)
            self._end(context)
            return {"FINISHED" if changed else "CANCELLED"}
        if event.type.startswith(_NAVIGATION):
            return {"PASS_THROUGH"}
        if event.type in _REFRESHING:
            if self.gesture is None and math.dist(mouse_pixel(event), self.press) > self.click_radius:
                self.gesture = self.start_gesture(context, self.press)
            if self.gesture:
                self.gesture.follow(context, event)
                context.workspace.status_text_set(self.gesture.hint)
                context.area.tag_redraw()
        return {"RUNNING_MODAL"}

    def _end(self, context: bpy.types.Context) -> None:
        feedback.reset()
        if context.workspace:
            context.workspace.status_text_set(None)
        feedback.redraw_viewports()


def mouse_pixel(event: bpy.types.Event) -> Pixel:
    return (event.mouse_region_x, event.mouse_region_y)
