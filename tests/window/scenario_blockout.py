"""Drawing blocks, ramps and volumes on the grid."""

import bpy
import pytest
from mathutils import Vector

from .helpers import LEVEL, position, selected, start
from .scenario_field_handles import field, pull, readout


def take_up(ui, what, snap="CELL"):
    yield from ui.run("levelsmith.choose_blockout", what=what)
    bpy.context.window_manager.levelsmith_blockout.snap = snap


def outline(ui, corner, opposite, height, **modifiers):
    """Draw a box up to its last click."""
    yield from ui.drag(corner, opposite, moves=1, **modifiers)
    yield from ui.move(Vector(opposite) + Vector((0, 0, height)), **modifiers)


def extents(name):
    obj = bpy.data.objects[name]
    corners = [obj.matrix_world @ vertex.co for vertex in obj.data.vertices]
    return [tuple(round(pick(parts), 4) for parts in zip(*corners, strict=True)) for pick in (min, max)]


@pytest.mark.parametrize("ortho", [False, True])
def test_blocks_and_a_ramp(ui, ortho):
    yield from start(ui, ortho)
    yield from take_up(ui, "BLOCK")
    yield from outline(ui, (-3.6, 0.4, 0), (-0.4, 3.5, 0), 1.55)
    assert readout(ui) == "X 4   Y 1.5   Z 4"
    yield from ui.click()
    assert extents("Block") == [(-4, 0, 0), (0, 4, 1.5)]

    yield from outline(ui, (-3.5, 3.5, 1.5), (-2.5, 3.4, 1.5), 1)
    yield from ui.click()
    assert extents("Block.001") == [(-4, 3, 1.5), (-2, 4, 2.5)]

    yield from take_up(ui, "RAMP")
    yield from outline(ui, (3.5, 0.5, 0), (0.5, 1.5, 0), 1.5)
    if not ortho:
        yield from ui.screenshot("blockout", crop=True, docs=True)
    yield from ui.click()
    ramp = bpy.data.objects["Ramp"]
    assert extents("Ramp") == [(0, 0, 0), (4, 2, 1.5)]
    assert (ramp.matrix_world @ ramp.data.vertices[4].co)[:] == pytest.approx((0, 2, 1.5), abs=1e-5)
    if not ortho:
        yield from ui.until(lambda: ui.module("gizmos.blockout")._collider)
        yield from ui.open_sidebar()
        yield from ui.screenshot("blockout-done")
    yield from ui.undo()
    assert sorted(bpy.data.objects.keys()) == ["Block", "Block.001"]


def test_a_trigger_from_above_in_other_units_stays_in_the_bounds(ui):
    yield from start(ui, preset="isometric")
    yield from ui.set_view((8, 0, 20), (8, 0, 0), ortho=True)
    yield from take_up(ui, "trigger")
    yield from ui.drag((7.5, 0.5, 0), (13, 1.5, 0), moves=1)
    yield from ui.move((13, 2.55, 0))
    assert readout(ui) == "X 192   Y 128   Z 64"
    yield from ui.type("96")
    yield from ui.key("RET")
    assert (field("Trigger", "size"), position("Trigger")) == ([192, 128, 96], (8.5, 1, 0.75))


def test_cancelling_and_turning_and_resizing(ui):
    yield from start(ui)
    yield from take_up(ui, "collider", "STEP")
    yield from outline(ui, (0, 0, 0), (2, 2, 0), 1)
    yield from ui.key("ESC")
    assert not bpy.data.objects
    yield from outline(ui, (-3.05, -3.05, 0), (0.55, -2.8, 0), 2)
    yield from ui.click()
    assert (field("Collider", "size"), position("Collider")) == ([3.5, 2, 0.25], (-1.25, -2.875, 1))

    yield from take_up(ui, "RAMP")
    yield from outline(ui, (1.5, 0.5, 0), (4.5, 1.5, 0), 1)
    yield from ui.key("R")
    yield from ui.click()
    assert bpy.data.objects["Ramp"].rotation_euler.z == 0
    yield from ui.click((6, -3, 0))
    assert selected() == []
    yield from ui.click((3, 1, 0.5))
    yield from ui.set_tool(LEVEL)
    yield from pull(ui, "face -Y", (0, -1.05, 0))
    assert extents("Ramp") == [(1, -1, 0), (5, 2, 1)]
