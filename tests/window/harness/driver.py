"""What a scenario does to Blender. It is the scenario's first argument, `ui`.

Methods marked `@step` take time: call them with `yield from`. A place is a world point (three numbers) or a pixel
of the window (two, from the bottom left). Modifiers are `shift`, `ctrl`, `alt` and `oskey`, each True or False.
"""

import ctypes
import functools
import importlib
import inspect
import math
import time
from pathlib import Path

import bpy
from bpy_extras import view3d_utils
from mathutils import Euler, Vector

from .keys import key_for
from .screen import Screen

ADDON = "bl_ext.user_default.levelsmith"

# A turn of Blender's main loop handles events, runs timers (us), then draws. So two turns handle and draw what we
# sent, however busy the machine is, and two more do the same for the events and redraws which that gave rise to.
TURNS_TO_SETTLE = 4


def step(method):
    """Remember each call, because one without `yield from` silently does nothing."""

    @functools.wraps(method)
    def remembered(self, *args, **kwargs):
        generator = method(self, *args, **kwargs)
        caller = inspect.currentframe().f_back
        self._steps.append((generator, f"{caller.f_code.co_filename}:{caller.f_lineno}"))
        return generator

    return remembered


class Driver:
    def __init__(self, request):
        self.folder = Path(request.folder)
        self.mouse = Vector((0, 0))
        self._request = request
        self._steps = []

    # Looked up on each use, because loading a file replaces them.

    @property
    def window(self):
        return bpy.context.window_manager.windows[0]

    @property
    def area(self):
        return next(area for area in self.window.screen.areas if area.type == "VIEW_3D")

    @property
    def region(self):
        return self._region("WINDOW")

    @property
    def sidebar(self):
        return self._region("UI")

    @property
    def view(self):
        return self.area.spaces.active.region_3d

    def module(self, name):
        """Import a module of the installed extension, such as "core.geometry.grid"."""
        return importlib.import_module(f"{ADDON}.{name}")

    def context(self):
        """Return a context manager in which `bpy.context` is the viewport's."""
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.region)

    def pixel(self, place):
        if len(place) == 2:
            return Vector(place)
        region = self.region
        at = view3d_utils.location_3d_to_region_2d(region, self.view, place)
        if at is None or not (0 <= at.x < region.width and 0 <= at.y < region.height):
            raise ValueError(f"{tuple(place)} is out of view")
        return at + Vector((region.x, region.y))

    def pixel_along(self, origin, direction, pixels):
        """Return the pixel that far from a world point in a world direction, such as a spot on a gizmo's arrow."""
        start = self.pixel(origin)
        ahead = self.pixel(Vector(origin) + Vector(direction).normalized() * self.view.view_distance / 100)
        return start + (ahead - start).normalized() * pixels

    # Waiting

    @step
    def settle(self):
        """Let Blender handle what was sent or changed, and draw the result."""
        for _ in range(TURNS_TO_SETTLE):
            yield

    @step
    def until(self, condition, seconds=30):
        """Wait for something that runs by the clock, such as a timer or another process."""
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"The condition was still false after {seconds} s")
            yield
        yield from self.settle()

    # Mouse and keys

    @step
    def move(self, place, **modifiers):
        self.mouse = self.pixel(place)
        # The first event in a region only makes it the active one; gizmos notice the second.
        self._send("MOUSEMOVE", "NOTHING", **modifiers)
        self._send("MOUSEMOVE", "NOTHING", **modifiers)
        yield from self.settle()

    @step
    def press(self, button="LEFTMOUSE", **modifiers):
        """Hold a mouse button or a key down."""
        self._send(button, "PRESS", **modifiers)
        yield from self.settle()

    @step
    def release(self, button="LEFTMOUSE", **modifiers):
        self._send(button, "RELEASE", **modifiers)
        yield from self.settle()

    @step
    def click(self, place=None, button="LEFTMOUSE", **modifiers):
        """Click at a place, or where the mouse is. Two clicks never make a double click."""
        if place is not None:
            yield from self.move(place, **modifiers)
        yield from self.press(button, **modifiers)
        yield from self.release(button, **modifiers)

    @step
    def double_click(self, place=None, button="LEFTMOUSE", **modifiers):
        yield from self.click(place, button, **modifiers)
        _make_double_click(self._send(button, "PRESS", **modifiers))
        yield from self.settle()
        yield from self.release(button, **modifiers)

    @step
    def drag(self, start, end, button="LEFTMOUSE", hold=False, moves=3, **modifiers):
        """Drag in a straight line. With `hold`, the button stays down until `release`."""
        start, end = self.pixel(start), self.pixel(end)
        yield from self.move(start, **modifiers)
        yield from self.press(button, **modifiers)
        for done in range(1, moves + 1):
            yield from self.move(start.lerp(end, done / moves), **modifiers)
        if not hold:
            yield from self.release(button, **modifiers)

    @step
    def wheel(self, notches, **modifiers):
        """Turn the wheel up, or down if `notches` is negative."""
        for _ in range(abs(notches)):
            yield from self.press("WHEELUPMOUSE" if notches > 0 else "WHEELDOWNMOUSE", **modifiers)

    @step
    def key(self, key, **modifiers):
        """Tap a key by Blender's name for it: "G", "RET", "ESC", "NUMPAD_7"."""
        yield from self.press(key, **modifiers)
        yield from self.release(key)  # Blender counts the last key event's modifiers as held, also in the next file.

    @step
    def type(self, text):
        for character in text:
            self._send(key_for(character), "PRESS", unicode=character, shift=character.isupper())
            self._send(key_for(character), "RELEASE")
        yield from self.settle()

    # Blender

    @step
    def reset(self):
        """Start from an empty, unsaved file with the default workspace, and the mouse in the viewport."""
        with bpy.context.temp_override(window=self.window):
            bpy.ops.wm.read_homefile(use_empty=True)
        yield from self.settle()
        yield from self.move((self.region.x + self.region.width // 2, self.region.y + self.region.height // 2))

    @step
    def run(self, operator, invoke=False, **properties):
        """Run an operator such as "levelsmith.place" in the viewport, with its undo step, and return its result."""
        group, name = operator.split(".")
        with self.context():
            result = getattr(getattr(bpy.ops, group), name)(
                "INVOKE_DEFAULT" if invoke else "EXEC_DEFAULT", True, **properties
            )
        yield from self.settle()
        return result

    @step
    def checkpoint(self):
        """Make an undo step of what the scenario changed through `bpy.data`."""
        with self.context():
            bpy.ops.ed.undo_push(message="Checkpoint")
        yield from self.settle()

    @step
    def undo(self):
        """Press Ctrl+Z. References to objects are stale afterwards."""
        yield from self.key("Z", ctrl=True)

    @step
    def redo(self):
        yield from self.key("Z", ctrl=True, shift=True)

    @step
    def set_tool(self, tool):
        with self.context():
            if bpy.ops.wm.tool_set_by_id(name=tool) != {"FINISHED"}:
                raise ValueError(f'There is no tool "{tool}"')
        yield from self.settle()

    @step
    def set_view(self, eye, target=(0, 0, 0), ortho=False):
        """Look from `eye` at `target`. Their distance also sets the zoom of an orthographic view."""
        back = Vector(eye) - Vector(target)
        yaw = math.atan2(back.x, -back.y) if back.xy.length else 0
        self.view.view_rotation = Euler((math.atan2(back.xy.length, back.z), 0, yaw)).to_quaternion()
        self.view.view_location = target
        self.view.view_distance = back.length
        self.view.view_perspective = "ORTHO" if ortho else "PERSP"
        yield from self.settle()

    @step
    def open_sidebar(self, tab="Level"):
        self.area.spaces.active.show_region_ui = True
        yield from self.settle()  # its tabs exist once it has been drawn
        self.sidebar.active_panel_category = tab
        self.sidebar.tag_redraw()
        yield from self.settle()

    # The screen

    @step
    def screen(self):
        """Return the screen as it is now, to read many pixels from with `color(x, y)`."""
        yield from self.settle()
        # The X server shows a frame in its own time, but before it takes the next. Redrawing the header forces
        # one, and doesn't cover up a viewport that failed to ask for its own redraw.
        self._region("HEADER").tag_redraw()
        yield from self.settle()
        return Screen(self._request.frame_buffer)

    @step
    def color(self, place):
        """Return the colour on screen at a place, as (red, green, blue) from 0 to 255."""
        screen = yield from self.screen()
        x, y = self.pixel(place)
        return screen.color(round(x), round(y))

    @step
    def screenshot(self, name, crop=False, docs=False):
        """Save the window, or with `crop` the viewport, and return the file. `docs` marks a picture of the manual."""
        screen = yield from self.screen()
        area = self.area
        box = (area.x, area.y, area.width, area.height) if crop else ()
        if docs and self._request.docs_images:
            screen.save(Path(self._request.docs_images, f"{name}.png"), *box)
        return screen.save(Path(self._request.screenshots, f"{name}.png"), *box)

    def forgotten_steps(self):
        return "".join(
            f"{line}: {generator.__name__}() does nothing without `yield from`\n"
            for generator, line in self._steps
            if inspect.getgeneratorstate(generator) == inspect.GEN_CREATED
        )

    def _region(self, kind):
        return next(region for region in self.area.regions if region.type == kind)

    def _send(self, kind, value, **details):
        return self.window.event_simulate(kind, value, x=round(self.mouse.x), y=round(self.mouse.y), **details)


def _make_double_click(event):
    """Blender neither simulates nor detects double clicks among simulated events, so edit the queued press."""
    values = event.bl_rna.properties["value"].enum_items
    # struct wmEvent starts with two pointers, then `short type, val`.
    value = ctypes.c_short.from_address(event.as_pointer() + 2 * ctypes.sizeof(ctypes.c_void_p) + 2)
    if value.value != values["PRESS"].value:
        raise RuntimeError("This Blender lays out struct wmEvent differently")
    value.value = values["DOUBLE_CLICK"].value
