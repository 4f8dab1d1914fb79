"""Inside Blender: takes requests from standard input, and advances their scenario once per turn of the main loop."""

import ast
import ctypes
import importlib
import inspect
import os
import sys
import traceback

import bpy
import pytest

from .driver import ADDON, Driver
from .protocol import MARKER, Outcome, Request


def start():
    preferences = bpy.context.preferences
    preferences.use_preferences_save = False
    preferences.view.show_splash = False
    # These two would change the screen as time passes.
    preferences.view.show_tooltips = False
    preferences.view.smooth_view = 0

    turns = _serve()
    bpy.app.timers.register(lambda: _advance(turns), persistent=True)


def _advance(turns):
    next(turns)
    return 0.0  # again on the next turn


def _serve():
    # Waiting for a request blocks Blender, so an idle one costs no time, and it ends when pytest does.
    for line in sys.stdin:
        outcome = yield from _run(Request(*ast.literal_eval(line)))
        ctypes.CDLL(None).fflush(None)  # what Blender's C code printed belongs to this scenario
        sys.stderr.flush()
        print(f"{MARKER}{tuple(outcome)!a}", flush=True)
    os._exit(0)


def _run(request):
    ui = Driver(request)
    try:
        if ADDON not in bpy.context.preferences.addons:
            pytest.fail("The extension is not enabled")
        scenario = getattr(importlib.import_module(request.module), request.function)
        # Smoothing takes more than half of a software renderer's time, so only the manual's pictures get it.
        system = bpy.context.preferences.system
        system.viewport_aa = "FXAA" if request.docs_images else "OFF"
        system.use_overlay_smooth_wire = bool(request.docs_images)
        # Each of the workspace's editors takes time to draw, so only its own scenarios get it.
        bpy.context.preferences.addons[ADDON].preferences.opens_workspace = False
        yield from ui.reset()
        steps = scenario(ui, **request.arguments)
        if inspect.isgenerator(steps):
            yield from steps
        yield from ui.settle()  # an error in drawing the last change belongs to this scenario
    except pytest.skip.Exception as skip:
        return Outcome("skipped", skip.msg)
    except (Exception, pytest.fail.Exception):  # noqa: BLE001
        return Outcome("failed", traceback.format_exc() + ui.forgotten_steps())
    if forgotten := ui.forgotten_steps():
        return Outcome("failed", forgotten)
    return Outcome("passed")
