"""The handles that fields give: box faces, rings, points and link knobs."""

import math

import bpy
import pytest
from mathutils import Vector

from .helpers import GAME_AXES, LEVEL, drag_arrow, place, position, selected, start

GUARD = """
[kinds.guard]
color = "#f2a65a"
shape = "figure"
fields.route = { type = "vec3", role = "point", list = true }
"""


def api():
    return bpy.context.window_manager.levelsmith.api


def field(name, key):
    return api().get_field(bpy.data.objects[name], key)


def grips(ui):
    return {grip.name: grip for grip in ui.module("gizmos.field_handles.group").shown[ui.region.as_pointer()]}


def grip(ui, name):
    return Vector(grips(ui)[name].position)


def pull(ui, name, offset, **options):
    yield from ui.drag(grip(ui, name), grip(ui, name) + Vector(offset), moves=1, **options)


def readout(ui):
    return ui.module("scene.feedback").gesture.drag.readout


def use_project(ui, text):
    (ui.folder / "levelsmith.toml").write_text(text, encoding="utf-8")
    yield from ui.run("wm.save_as_mainfile", filepath=str(ui.folder / "work.blend"))


@pytest.mark.parametrize("ortho", [False, True])
def test_a_face_moves_and_the_opposite_one_stays(ui, ortho):
    yield from start(ui, ortho)
    yield from place(ui, "trigger", "Zone", (0, 0, 1))
    yield from pull(ui, "face +X", (1.55, 0, 0), hold=True)
    assert readout(ui) == "Size X 3.5"
    yield from ui.release()
    yield from pull(ui, "face -Y", (0, -0.95, 0))
    assert (field("Zone", "size"), position("Zone")) == ([3.5, 2, 3], (0.75, -0.5, 1))
    if not ortho:
        yield from ui.set_view((6, -8, 6), (0.75, -0.5, 1))
        yield from ui.screenshot("handles-box", crop=True, docs=True)
    yield from pull(ui, "face +Z", (0, 0, 1), hold=True)
    assert field("Zone", "size") == [3.5, 3, 3]
    yield from ui.key("ESC")
    yield from ui.release()
    assert (field("Zone", "size"), position("Zone")) == ([3.5, 2, 3], (0.75, -0.5, 1))
    yield from ui.undo()
    assert (field("Zone", "size"), position("Zone")) == ([3.5, 2, 2], (0.75, 0, 1))


def test_a_face_of_a_turned_scaled_child_in_other_units(ui):
    yield from start(ui, preset="isometric")
    yield from place(ui, "prop", "Cart", (1, 0, 0))
    yield from place(ui, "trigger", "Zone", (0, 0, 0.5))
    cart, zone = bpy.data.objects["Cart"], bpy.data.objects["Zone"]
    zone.parent, cart.rotation_euler.z, cart.scale = cart, math.pi / 2, (2, 2, 2)
    yield from ui.checkpoint()
    yield from pull(ui, "face -X", (0, -2.05, 0), hold=True)
    assert readout(ui) == "Size X 192"
    yield from ui.type("96")
    yield from ui.release()
    assert field("Zone", "size") == [96, 128, 128]
    assert position("Zone") == pytest.approx((1, 0.5, 1), abs=1e-5)


def test_a_left_handed_game_that_snaps_only_with_ctrl(ui):
    yield from use_project(ui, '[space]\nhandedness = "left"\n[snap]\nmove = 0.5\nalways = false')
    yield from ui.set_view((6, -8, 7))
    yield from ui.set_tool(LEVEL)
    yield from place(ui, "door", "Gate", (0, 0, 1))
    yield from pull(ui, "point arrival 0", (0, -1.2, 0), ctrl=True)
    yield from pull(ui, "face +Z", (0, 0, 0.8))
    assert field("Gate", "size") == pytest.approx([1, 2.8, 0.25], abs=0.04)
    assert field("Gate", "arrival") == pytest.approx([0, -1.4, -2], abs=0.02)
    yield from ui.key("E")
    with ui.context():
        assert not ui.module("gizmos.field_handles.group").LEVELSMITH_GGT_field_handles.poll(bpy.context)
    yield from ui.key("W")


@pytest.mark.parametrize("ortho", [False, True])
def test_a_ring_is_taken_by_its_knob_or_anywhere(ui, ortho):
    yield from start(ui, ortho)
    yield from place(ui, "spawner", "Nest", (0, 0, 0))
    api().set_field(bpy.data.objects["Nest"], "radius", 2)
    yield from ui.checkpoint()
    yield from pull(ui, "radius radius 0", grip(ui, "radius radius 0").normalized() * 1.05)
    assert field("Nest", "radius") == 3
    yield from ui.move((-3, 0, 0))
    if not ortho:
        yield from ui.screenshot("handles-ring", crop=True, docs=True)
    yield from ui.drag((-3, 0, 0), (-3.6, 0, 0), moves=1, hold=True, ctrl=True)
    assert field("Nest", "radius") == pytest.approx(3.6, abs=0.05)
    yield from ui.click(button="RIGHTMOUSE")
    yield from ui.release()
    assert field("Nest", "radius") == 3
    yield from ui.set_view((0, -15, 0), ortho=True)
    yield from ui.drag((-3, 0, 0), (-1.55, 0, 0), moves=1)
    assert field("Nest", "radius") == 1.5
    yield from ui.undo()
    assert (field("Nest", "radius"), position("Nest")) == (3, (0, 0, 0))


@pytest.mark.parametrize("ortho", [False, True])
def test_a_turned_doors_arrival(ui, ortho):
    yield from start(ui, ortho)
    yield from ui.run("levelsmith.place", kind="door", name="Gate", location=(0, 0, 1), heading=math.pi / 2)
    assert grips(ui)["point arrival 0"].home == pytest.approx((1, 0, 0), abs=1e-5)
    yield from pull(ui, "point arrival 0", (1.55, 0.95, 0), hold=True)
    assert readout(ui) == "Arrival   X 1   Y -1   Z 2.5"
    yield from ui.release()
    yield from pull(ui, "point arrival 0", (0, 0, 0.55), shift=True)
    assert field("Gate", "arrival") == [1, -0.5, 2.5]
    yield from pull(ui, "point arrival 0", (1, 0, 0), hold=True)
    yield from ui.key("ESC")
    yield from ui.release()
    yield from ui.undo()
    assert field("Gate", "arrival") == [1, -1, 2.5]


def test_a_path_gains_and_loses_points(ui):
    yield from use_project(ui, GUARD)
    yield from start(ui)
    yield from place(ui, "guard", "Sentry", (-3, -2, 0))
    yield from ui.click(grip(ui, "insert route 0"))
    assert field("Sentry", "route") == [[-2, 0, 2]]
    yield from pull(ui, "point route 0", (1, -1, 0))
    yield from pull(ui, "insert route 1", (4, 0, 0))
    yield from pull(ui, "insert route 2", (-1, 6, 0))
    yield from ui.click(grip(ui, "insert route 2"))
    assert field("Sentry", "route") == [[-1, 0, 3], [4, 0, 3], [4, 0, 0], [4, 0, -3]]
    yield from pull(ui, "point route 2", (-2, 1, 0))
    yield from ui.screenshot("handles-path", crop=True, docs=True)
    yield from pull(ui, "insert route 1", (0, -2, 0), hold=True)
    assert len(field("Sentry", "route")) == 5
    yield from ui.key("ESC")
    yield from ui.release()
    yield from ui.click(grip(ui, "point route 1"), ctrl=True)
    assert field("Sentry", "route") == [[-1, 0, 3], [2, 0, -1], [4, 0, -3]]
    yield from ui.undo()
    assert field("Sentry", "route") == [[-1, 0, 3], [4, 0, 3], [2, 0, -1], [4, 0, -3]]


@pytest.mark.parametrize("ortho", [False, True])
def test_a_knob_links_to_what_it_is_dropped_on(ui, ortho):
    yield from start(ui, ortho)
    yield from place(ui, "door", "Cellar", (4, 2, 1))
    yield from place(ui, "prop", "Lever", (3, -4, 0.5))
    yield from place(ui, "door", "Gate", (-1, -2, 1))
    yield from ui.drag(grip(ui, "link target"), (3, -4, 0.5), moves=1, hold=True)
    assert readout(ui) == "Lever is no door"
    yield from ui.release()
    assert field("Gate", "target") is None
    yield from ui.drag(grip(ui, "link target"), (4, 2, 1), moves=1, hold=True)
    if not ortho:
        yield from ui.screenshot("handles-link", crop=True, docs=True)
    yield from ui.release()
    link = {"level": "Scene", "entity": bpy.data.objects["Cellar"]["ls_id"]}
    assert (field("Gate", "target"), selected()) == (link, ["Gate"])
    yield from ui.click(grip(ui, "link target"), ctrl=True)
    assert field("Gate", "target") is None
    yield from ui.undo()
    assert field("Gate", "target") == link


def test_knobs_hang_from_a_corner_and_work_from_afar(ui):
    yield from ui.set_view((0, -45, 1), (0, 0, 1), ortho=True)
    yield from ui.set_tool(LEVEL)
    yield from place(ui, "prop", "Lever", (8, 0, 0.5))
    yield from place(ui, "door", "Gate", (0, 0, 1))
    knob, screen = grips(ui)["link key"], (yield from ui.screen())
    assert (knob.home[0], knob.home[2]) == (-0.5, 2)
    x, y = map(round, (ui.pixel(knob.home) + ui.pixel(knob.position)) / 2)
    assert any(red > blue + 80 for red, _, blue in (screen.color(x, y + step) for step in (-1, 0, 1)))
    yield from ui.drag(knob.position, (8, 0, 0.5), moves=1)
    assert field("Gate", "key")["entity"] == bpy.data.objects["Lever"]["ls_id"]


def test_a_far_face_has_a_handle_from_nearby(ui):
    yield from start(ui)
    yield from place(ui, "trigger", "Zone", (0, 0, 1))
    assert "face -X" not in grips(ui)
    yield from ui.set_view((4.5, -6, 6), (0, 0, 1))
    yield from pull(ui, "face -X", (-1.05, 0, 0))
    assert (field("Zone", "size"), position("Zone")) == ([3, 2, 2], (-0.5, 0, 1))


@pytest.mark.parametrize(("distance", "roles"), [(0.8, ["face", "face", "face", "point"]), (2.5, [])])
def test_the_move_arrows_stay_free(ui, distance, roles):
    yield from ui.set_view(Vector((9, -12, 10)) * distance, (0, 0, 1))
    yield from ui.set_tool(LEVEL)
    yield from place(ui, "door", "Gate", (0, 0, 1))
    yield from ui.screenshot(f"handles-door-{distance}", crop=True)
    assert sorted(grip.role for grip in grips(ui).values()) == sorted([*roles, "link", "link"])
    for direction in GAME_AXES.values():
        yield from drag_arrow(ui, position("Gate"), direction, 1, moves=1)
    assert (position("Gate"), field("Gate", "size")) == ((1, -1, 2), [1, 2, 0.25])
