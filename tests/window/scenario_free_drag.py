"""Sliding an entity by its body, the wheel, the menu, and what scripts hear of them."""

import bpy
import pytest
from mathutils import Vector

from .helpers import (
    deselect,
    drag_arrow,
    hover,
    listen,
    near,
    options,
    place,
    position,
    readout,
    selected,
    start_bare,
    stop_listening,
)


def count():
    return options().api.get_field(bpy.data.objects["Rats"], "count")


@pytest.mark.parametrize("ortho", [False, True])
def test_it_slides_in_the_plane_that_faced_the_camera(ui, ortho):
    yield from start_bare(ui, ortho, preset="babylon")
    yield from place(ui, "trigger", "Zone", (2, 0, 1))
    yield from deselect(ui)
    right, up = (ui.view.view_rotation @ Vector(axis) for axis in ((1, 0, 0), (0, 1, 0)))
    origin = Vector((2, 0, 1))
    grab = origin + right * 0.6
    yield from ui.drag(grab, grab - right * 3 + up * 2, hold=True, ctrl=True, moves=1)
    assert position("Zone") == near(origin - right * 3 + up * 2, 0.04)
    yield from ui.set_view((0, -14, 6), ortho=ortho)
    yield from ui.move(grab + right - up, ctrl=True)
    yield from ui.release(ctrl=True)
    assert (selected(), position("Zone")) == (["Zone"], near(origin + right - up, 0.04))
    yield from ui.undo()
    assert (selected(), position("Zone")) == ([], (2, 0, 1))


def test_two_axes_from_the_top_and_the_side_or_along_the_ground(ui):
    yield from start_bare(ui)
    yield from place(ui, "trigger", "Zone", (0.1, 0.1, 1.1))
    yield from ui.set_view((0, 0, 16))
    yield from ui.drag((-0.6, 0.6, 1.1), (1.4, 2.6, 1.1), moves=1)
    assert position("Zone") == near((2, 2, 1.1), 1e-6)
    yield from ui.set_view((16, 0, 0), ortho=True)
    yield from ui.drag((2, 2, 1.1), (2, -1.1, 2.2), moves=1, ctrl=True)
    assert (position("Zone")[0], position("Zone")) == (2, near((2, -1.1, 2.2), 0.03))

    yield from start_bare(ui)
    options().slide_on_ground, (x, y, z) = True, position("Zone")
    yield from ui.drag((x, y, z), (-2, 1, z), moves=1)
    options().slide_on_ground = False
    assert position("Zone") == near((-2, 1, z), 1e-6)


def test_pick_sphere_draggable_and_template(ui):
    yield from start_bare(ui)
    yield from ui.set_view((0, 0, 16), ortho=True)
    yield from place(ui, "collider", "Below", (0, 0, -4))
    yield from place(ui, "spawner", "Rats", (0, 0, 0))
    yield from deselect(ui)
    settings = bpy.data.objects["Rats"].levelsmith_drag
    settings.pick_radius = 1.5
    yield from ui.move((1.6, 0, 0))
    assert hover(ui).marker is None
    yield from ui.drag((1.4, 0, 0), (1.4, 1, 0), hold=True, moves=1)
    assert position("Rats") == (0, 1, 0)
    yield from ui.key("ESC")
    yield from ui.release()
    assert (position("Rats"), selected()) == ((0, 0, 0), [])

    settings.draggable = False
    yield from ui.move((0.2, 0, 0))
    assert hover(ui).marker.name == "Below"
    settings.draggable, settings.template = True, True
    yield from ui.drag((-3, -3, 0), (3, 3, 0), moves=1)
    assert selected() == ["Below"]
    yield from ui.click((-1, 0, 0))
    assert selected() == []


def test_bounds_hold_every_drag(ui):
    yield from start_bare(ui)
    yield from ui.set_view((5, -8, 6), (0, 0, 0.6))
    yield from place(ui, "spawner", "Rats", (0, 0, 0))
    settings = bpy.data.objects["Rats"].levelsmith_drag
    settings.bounded, settings.min, settings.max = True, (-2, 0, -1), (1.6, 1, 2)
    yield from drag_arrow(ui, (0, 0, 0), (1, 0, 0), 3, hold=True, moves=1)
    assert position("Rats") == near((1.6, 0, 0))
    yield from ui.screenshot("gizmo-bounds", crop=True, docs=True)
    yield from ui.release()
    yield from ui.set_view((0, 0, 16), ortho=True)
    yield from ui.drag((1.6, 0, 0), (-5, -4, 0), moves=1)
    assert position("Rats") == near((-2, -2, 0))
    red, _, blue = yield from ui.color((1.6, -0.5, 1))
    assert red > blue + 30, "the bounds are drawn"


def test_a_click_on_empty_space(ui):
    yield from start_bare(ui)
    heard = listen("empty_click")
    yield from ui.set_view((0, -14, 0), ortho=True)
    press = ui.pixel((2, 0, 3))
    yield from ui.drag(press, press + Vector((4, 3)), moves=1)
    assert bpy.context.scene.cursor.location[:] == near((2, 0, 3), 0.03)
    yield from ui.drag(press - Vector((200, 0)), press - Vector((208, 0)), moves=1)
    stop_listening()
    assert [event.position for event in heard] == [near((2, 3, 0), 0.03)]


def test_the_wheel(ui):
    yield from start_bare(ui)
    yield from place(ui, "spawner", "Rats", (0.1, 0, 0))
    yield from deselect(ui)
    heard, distance = listen("wheel"), ui.view.view_distance
    yield from ui.move((0.1, 0, 0))
    yield from ui.press()
    yield from ui.wheel(3)
    assert readout(ui).endswith("Count 4")
    yield from ui.release()
    assert (count(), position("Rats")) == (4, near((0.1, 0, 0)))
    yield from ui.press()
    yield from ui.wheel(1)
    yield from ui.key("ESC")
    yield from ui.release()
    assert count() == 4
    yield from ui.undo()
    assert count() == 1

    yield from ui.wheel(-2, ctrl=True)
    assert count() == 0
    preferences = ui.module("operators.context").preferences(bpy.context)
    assert isinstance(preferences, bpy.types.AddonPreferences)
    preferences.wheel_on_hover = True
    yield from ui.wheel(1)
    preferences.wheel_on_hover = False
    assert (count(), ui.view.view_distance) == (1, distance)
    yield from ui.wheel(1)
    yield from ui.until(lambda: ui.view.view_distance < distance)
    stop_listening()
    assert [(event.field, event.value) for event in heard] == [("count", value) for value in (2, 3, 4, 5, 0, 0, 1)]


def test_the_right_click_menu(ui):
    yield from start_bare(ui)
    yield from place(ui, "door", "Gate", (0, 0, 1))
    yield from deselect(ui)
    heard = listen("context_menu")
    yield from ui.click((0, 0, 1), "RIGHTMOUSE")
    yield from ui.screenshot("entity-menu", crop=True, docs=True)
    assert [event.object.name for event in heard] == selected() == ["Gate"]
    yield from ui.key("UP_ARROW")
    yield from ui.key("RET")
    assert not bpy.context.scene.objects, "the last entry deletes"
    yield from ui.click((4, 4, 0), "RIGHTMOUSE")
    yield from ui.key("ESC")
    stop_listening()
    assert len(heard) == 1


def test_the_menu_links_goes_through_duplicates_and_snaps(ui):
    yield from start_bare(ui)
    yield from place(ui, "door", "Hatch", (4.1, 2, 1))
    yield from place(ui, "door", "Gate", (-3, 0, 1))
    yield from ui.click((-3, 0, 1.8), "RIGHTMOUSE")
    yield from ui.key("L")
    yield from ui.type("Hatch")
    yield from ui.key("RET")
    yield from ui.click((-3, 0, 1.8), "RIGHTMOUSE")
    yield from ui.key("G")
    assert selected() == ["Hatch"]
    for key in "SD":
        yield from ui.click((4, 2, 1.8), "RIGHTMOUSE")
        yield from ui.key(key)
    assert (selected(), position("Hatch.001")) == (["Hatch.001"], (4, 2, 1))


def test_scripts_hear_hover_and_drags_and_an_entity_may_vanish(ui):
    yield from start_bare(ui)
    yield from ui.set_view((0, 0, 16), ortho=True)
    yield from place(ui, "trigger", "Zone", (0, 0, 0))
    yield from deselect(ui)
    yield from ui.move((4, 4, 0))
    heard = listen("hover_changed", "drag_started", "drag_moved", "drag_ended")
    yield from ui.move((0.7, 0.7, 0))
    yield from ui.drag((0.6, 0.6, 0), (1.6, 0.6, 0), hold=True, moves=1)
    yield from ui.move((1.65, 0.6, 0))
    yield from ui.release()
    assert [(event.name, event.object.name, getattr(event, "value", None)) for event in heard] == [
        ("hover_changed", "Zone", None),
        ("drag_started", "Zone", [0, 0, 0]),
        ("drag_moved", "Zone", [1, 0, 0]),
        ("drag_ended", "Zone", [1, 0, 0]),
    ]
    assert (heard[-1].action, heard[-1].cancelled) == ("move", False)

    yield from ui.drag((1, 0, 0), (2, 0, 0), hold=True, moves=1)
    heard.clear()
    bpy.data.objects.remove(bpy.data.objects["Zone"])
    yield from ui.move((3, 0, 0))
    yield from ui.release()
    stop_listening()
    assert [(event.object, event.cancelled) for event in heard if event.name == "drag_ended"] == [(None, True)]
    assert not ui.module("scene.feedback").gesture.is_under_way


def test_the_drag_settings_panel_draws(ui):
    yield from place(ui, "player_start", "Start", (1, 0, 0))
    obj, panel = bpy.data.objects["Start"], ui.module("ui.inspector_dragging").LEVELSMITH_PT_inspector_dragging
    ui.module("scene.storage.id_properties").put(obj, "ls_components", {"PointerDrag": {"max": [2, 1, 3]}, "Pool": {}})
    with ui.context():  # The panel starts closed, so its contents are shown in a pop-up.
        bpy.context.window_manager.popover(panel.draw, ui_units_x=14)
    yield from ui.screenshot("drag-settings", crop=True)
    yield from ui.key("ESC")
    assert (obj.levelsmith_drag.template, obj.levelsmith_drag.max[:]) == (True, (2, 1, 3))
