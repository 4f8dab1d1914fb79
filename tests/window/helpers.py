"""Steps that many scenarios share."""

import shutil
from pathlib import Path

import bpy
import pytest
from mathutils import Vector

LEVEL, PLACE = "levelsmith.level", "levelsmith.place"
EYE = (9, -12, 10)
GAME_AXES = {"X": (1, 0, 0), "Y": (0, 0, 1), "Z": (0, -1, 0)}
"""The default space's axes, in Blender's."""

_unsubscribers = []


def start(ui, ortho=False, tool=LEVEL, preset=None):
    if preset:
        yield from ui.run("levelsmith.new_project", directory=str(ui.folder), preset=preset)
    yield from ui.set_view(EYE, ortho=ortho)
    yield from ui.set_tool(tool)


def open_town(ui):
    """Open a project of two small levels, "town" and "house", whose art is plain meshes."""
    shutil.copytree(Path(__file__).parents[1] / "town", ui.folder, dirs_exist_ok=True)
    paths = [ui.folder / "levels" / name for name in ("town.json", "house.json")]
    with ui.context():
        ui.module("scene.project.starting").build_blend(paths, ui.folder / "town.blend", with_art=True)
        ui.module("operators.context").show_level_tool()
    yield from ui.checkpoint()


def start_bare(ui, *arguments, **options):
    """Start without Blender's floor and its coloured axes, which a test of an arrow's colour could mistake for it."""
    overlay = ui.area.spaces.active.overlay
    overlay.show_floor = overlay.show_ortho_grid = overlay.show_axis_x = overlay.show_axis_y = False
    yield from start(ui, *arguments, **options)


def place(ui, kind, name, location):
    yield from ui.run("levelsmith.place", kind=kind, name=name, location=location)


def deselect(ui):
    yield from ui.run("object.select_all", action="DESELECT")


def position(name):
    return tuple(bpy.data.objects[name].matrix_world.translation)


def selected():
    return sorted(obj.name for obj in bpy.context.view_layer.objects.selected)


def hover(ui):
    return ui.module("gizmos.tile_highlight").hover


def arrow_head(ui, origin, direction):
    """Return the world point of an arrow's head, which is always the same number of pixels long."""
    right = ui.view.view_rotation @ Vector((1, 0, 0))
    pixels_per_meter = (ui.pixel(Vector(origin) + right * 0.01) - ui.pixel(origin)).length * 100
    return Vector(origin) + Vector(direction) * 70 / pixels_per_meter


def drag_arrow(ui, origin, direction, distance, **options):
    """Grab the arrow that points in a direction, and move the mouse by a distance along it."""
    grab = arrow_head(ui, origin, direction)
    yield from ui.drag(grab, grab + Vector(direction) * distance, **options)


def is_near(color, expected, tolerance=40):
    return all(abs(a - b) <= tolerance for a, b in zip(color, expected, strict=True))


def near(expected, tolerance=1e-4):
    return pytest.approx(tuple(expected), abs=tolerance)


def options():
    return bpy.context.window_manager.levelsmith


def readout(ui):
    return ui.module("scene.feedback").gesture.drag.readout


def on_gizmo(ui, origin, *directions, pixels=70):
    """Return the world point that is a number of unforeshortened pixels along each direction from a gizmo's centre."""
    offsets = (arrow_head(ui, origin, direction) - Vector(origin) for direction in directions)
    return sum((offset * pixels / 70 for offset in offsets), Vector(origin))


def subscribe(name, subscriber):
    _unsubscribers.append(options().api.subscribe(name, subscriber))


def listen(*names):
    """Return a list that collects these events."""
    heard = []
    for name in names:
        subscribe(name, heard.append)
    return heard


def stop_listening():
    """The add-on's own subscriptions stay."""
    while _unsubscribers:
        _unsubscribers.pop()()
