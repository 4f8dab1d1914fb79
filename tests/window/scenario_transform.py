"""The rotation rings, the scale handles, and the Level tool's keys."""

import math

import bpy
import pytest
from mathutils import Matrix, Vector

from .helpers import LEVEL, PLACE, drag_arrow, near, on_gizmo, options, place, position, readout, selected, start_bare

UP = (0, 0, 1)


def degrees(name):
    return tuple(math.degrees(angle) for angle in bpy.data.objects[name].rotation_euler)


def turn_ring(ui, center, axis, spoke, angle, **keys):
    """Grab a ring on a spoke and go round it, leaving the button down."""
    yield from ui.move(on_gizmo(ui, center, Vector(spoke).normalized(), pixels=75))
    yield from ui.press(**keys)
    for share in (0.5, 1):
        turned = Matrix.Rotation(math.radians(angle * share), 3, axis) @ Vector(spoke).normalized()
        yield from ui.move(on_gizmo(ui, center, turned, pixels=140), **keys)


@pytest.mark.parametrize("ortho", [False, True])
def test_rings_turn_in_steps(ui, ortho):
    yield from start_bare(ui, ortho)
    yield from place(ui, "door", "Gate", (0, 0, 1))
    yield from ui.key("E")
    yield from turn_ring(ui, (0, 0, 1), UP, (1, -1, 0), 230)
    assert readout(ui) == "Y 225°"
    yield from ui.release()
    assert degrees("Gate") == near((0, 0, -135), 1e-3)
    yield from ui.undo()
    assert degrees("Gate") == (0, 0, 0)

    yield from turn_ring(ui, (0, 0, 1), (0, -1, 0), (1, 0, 1), 20, ctrl=True)
    assert degrees("Gate") == near((0, -20, 0), 1)
    yield from ui.type("12.5")
    assert (readout(ui), degrees("Gate")) == ("Z 12.5°", near((0, -12.5, 0), 1e-3))
    yield from ui.key("ESC")
    yield from ui.release()
    assert degrees("Gate") == (0, 0, 0)


def test_a_ring_seen_edge_on_rolls_and_local_rings_follow_the_entity(ui):
    yield from start_bare(ui)
    yield from ui.set_view((0, -14, 0), ortho=True)
    yield from place(ui, "door", "Gate", (0, 0, 0))
    yield from ui.key("E")
    grab = ui.pixel((0, 0, 0)) + Vector((-40, 0))
    yield from ui.drag(grab, grab + Vector((118, 0)), moves=1)  # A quarter of a ring of 75 pixels.
    assert degrees("Gate") == near((0, 0, 90), 1e-3)

    options().transform_space = "LOCAL"
    yield from turn_ring(ui, (0, 0, 0), (0, 1, 0), (1, 0, 1), 50)
    assert readout(ui).startswith("X 45°")
    yield from ui.release()
    options().transform_space = "WORLD"
    assert degrees("Gate") == near((45, 0, 90), 1e-3)


@pytest.mark.parametrize("ortho", [False, True])
def test_scale_handles(ui, ortho):
    yield from start_bare(ui, ortho)
    yield from place(ui, "trigger", "Zone", (0, 0, 1))
    yield from ui.key("R")
    yield from ui.drag(
        on_gizmo(ui, (0, 0, 1), UP, pixels=76), on_gizmo(ui, (0, 0, 1), UP, pixels=115), hold=True, moves=1
    )
    assert readout(ui) == "Scale   X 1   Y 1.5   Z 1"
    yield from ui.release()
    assert bpy.data.objects["Zone"].scale[:] == near((1, 1, 1.5))

    center = ui.pixel((0, 0, 1))
    yield from ui.drag(center, center + Vector((100 * bpy.context.preferences.system.ui_scale, 0)), moves=1)
    assert bpy.data.objects["Zone"].scale[:] == near((2, 2, 3))
    yield from ui.undo()

    yield from drag_arrow(ui, (0, 0, 1), (1, 0, 0), -4, hold=True, moves=1)
    assert bpy.data.objects["Zone"].scale[:] == near((0.1, 1, 1.5)), "never zero or mirrored by the mouse"
    yield from ui.type("0.25")
    assert bpy.data.objects["Zone"].scale[:] == near((0.25, 1, 1.5))
    yield from ui.key("RIGHTMOUSE")
    yield from ui.release()
    assert bpy.data.objects["Zone"].scale[:] == near((1, 1, 1.5))


def test_keys(ui):
    yield from start_bare(ui)
    yield from ui.set_view((2, -12, 9))
    yield from place(ui, "door", "Gate", (0.1, 0, 3))
    for key, mode in (("E", "ROTATE"), ("R", "SCALE"), ("W", "MOVE")):
        yield from ui.key(key)
        assert options().transform_mode == mode
    for key, expected in (
        ("RIGHT_ARROW", (0.35, 0, 3)),
        ("UP_ARROW", (0.35, 0.25, 3)),
        ("PAGE_UP", (0.35, 0.25, 3.25)),
    ):
        yield from ui.key(key)
        assert position("Gate") == near(expected)
    yield from ui.key("RIGHT_ARROW", shift=True)
    yield from ui.key("END", ctrl=True)
    yield from ui.key("END")
    assert (position("Gate"), degrees("Gate")) == (near((0.25, 0.25, 1)), near((0, 0, -90), 1e-3))
    assert bpy.context.scene.frame_current == 1

    yield from ui.key("F")
    assert ui.view.view_location[:] == near((0.25, 0.25, 1))
    assert 0.3 < (ui.pixel((0.25, 0.25, 2)) - ui.pixel((0.25, 0.25, 0))).length / ui.region.height < 0.9

    yield from ui.key("D", ctrl=True)
    assert selected() == ["Gate.001"]
    assert len({obj["ls_id"] for obj in bpy.data.objects}) == 2
    yield from ui.undo()
    assert [obj.name for obj in bpy.data.objects] == ["Gate"]

    yield from ui.set_tool(PLACE)
    yield from ui.key("E")
    yield from ui.key("D", ctrl=True)
    assert (options().transform_mode, len(bpy.data.objects)) == ("MOVE", 1), "only in the Level tool"


def test_pictures(ui):
    yield from ui.set_tool(LEVEL)
    yield from ui.set_view((3.4, -5, 4), (0, 0, 0.9))
    yield from place(ui, "door", "Gate", (0, 0, 1))
    yield from ui.move((2, -1, 0))
    yield from ui.screenshot("gizmo-move", crop=True, docs=True)
    yield from ui.key("E")
    yield from ui.screenshot("gizmo-rotate", crop=True)
    yield from turn_ring(ui, (0, 0, 1), UP, (1, -1, 0), 95)
    yield from ui.screenshot("gizmo-turning", crop=True, docs=True)
    yield from ui.release()
    assert degrees("Gate") == near((0, 0, 90), 1e-3)
    yield from ui.undo()
    yield from ui.move((2, -1, 0))
    yield from ui.key("R")
    yield from ui.screenshot("gizmo-scale", crop=True, docs=True)
