"""What a click, a hover and a box take in the Level tool."""

import bpy
import pytest
from mathutils import Vector

from .helpers import EYE, arrow_head, deselect, hover, near, place, position, selected, start_bare


def hovered(ui):
    return hover(ui).marker and hover(ui).marker.name


def cursor():
    return tuple(bpy.context.scene.cursor.location)


@pytest.mark.parametrize(("ortho", "preset"), [(False, None), (True, "isometric")])
def test_a_handle_wins_then_an_entity_then_geometry_then_the_ground(ui, ortho, preset):
    yield from start_bare(ui, ortho, preset=preset)
    yield from ui.run("mesh.primitive_cube_add", size=2, location=(-4, 0, 1))
    toward_eye = Vector(EYE).normalized()
    yield from place(ui, "collider", "Far", (0, 0, 0))
    yield from place(ui, "collider", "Near", toward_eye * 3)
    yield from deselect(ui)

    yield from ui.move((0, 0, 0))
    assert (hovered(ui), hover(ui).spot) == ("Near", None)
    yield from ui.click()
    assert selected() == ["Near"]

    head = arrow_head(ui, position("Near"), (1, 0, 0))
    yield from place(ui, "collider", "Behind", head)
    yield from ui.click(position("Near"))
    yield from ui.move(head)
    assert hovered(ui) is None
    yield from ui.click()
    assert selected() == ["Near"]

    yield from ui.click((-4, 0.5, 2))
    assert (selected(), cursor()) == ([], near((-4, 0.5, 2), 0.04))
    picked = Vector(cursor())
    grab = arrow_head(ui, picked, (0, 0, 1))
    yield from ui.drag(grab, grab + Vector((0, 0, 1.05)), moves=1)
    assert cursor() == near((picked.x, picked.y, 3))

    yield from ui.click((2, 4, 0))
    assert cursor() == near((2, 4, 0), 0.04)
    yield from ui.undo()
    assert cursor() == near((picked.x, picked.y, 3))


def test_the_box_is_the_size_else_the_mesh_else_a_unit_cube(ui):
    yield from start_bare(ui)
    yield from ui.set_view((0, 0, 16), ortho=True)
    yield from ui.run("levelsmith.place", kind="door", name="Turned", location=(-4, 0, 0), heading=0.785398)
    bpy.context.window_manager.levelsmith.api.set_field(bpy.data.objects["Turned"], "size", [4, 2, 0.5])
    yield from ui.run("mesh.primitive_uv_sphere_add", radius=1.5, location=(1, 0, 0), segments=8, ring_count=4)
    yield from ui.run("levelsmith.make_entity", kind="prop")
    yield from place(ui, "player_start", "Start", (5, 0, 0))
    yield from deselect(ui)
    for point, expected in (
        ((-2.8, 1.2, 0), "Turned"),
        ((-2.8, -1.2, 0), None),
        ((2.4, 1.4, 0), "Sphere"),
        ((2.6, 0, 0), None),
        ((5.4, 0.4, 0), "Start"),
        ((5.6, 0, 0), None),
    ):
        yield from ui.move(point)
        assert hovered(ui) == expected, point


def test_a_volume_yields_and_clicks_cycle(ui):
    yield from start_bare(ui)
    yield from place(ui, "trigger", "Room", (3, 0, 0.5))
    yield from place(ui, "spawner", "Rats", (3, 0, 0.5))
    yield from deselect(ui)
    spot, diamond = ui.pixel((3, 0, 0.5)), (3, 0, 0.77)
    unlit = yield from ui.color(diamond)
    yield from ui.move(spot)
    assert sum((yield from ui.color(diamond))) > sum(unlit) + 20, "the hovered entity is lit"
    for expected in ("Rats", "Room", "Rats"):
        yield from ui.click(spot)
        assert selected() == [expected]


@pytest.mark.parametrize("ortho", [False, True])
def test_shift_extends_and_a_drag_from_empty_space_selects_a_box(ui, ortho):
    yield from start_bare(ui, ortho)
    for name, x in (("A", -5), ("B", 0), ("C", 5)):
        yield from place(ui, "collider", name, (x, 0, 0))
    yield from ui.click((-5, 0, 0), shift=True)
    assert selected() == ["A", "C"]
    yield from ui.click((-5, 0, 0), shift=True)
    assert selected() == ["C"]

    corner, opposite = ui.pixel((-5, 0, 0)) + Vector((-60, 60)), ui.pixel((0, 0, 0)) + Vector((40, -40))
    yield from ui.drag(corner, opposite, shift=True, moves=1)
    assert selected() == ["A", "B", "C"]
    yield from ui.drag(corner, opposite, moves=1)
    assert selected() == ["A", "B"]
    assert position("A") == (-5, 0, 0)


def test_a_scene_that_is_first_shown_after_loading_has_its_entities_in_place(ui):
    yield from place(ui, "trigger", "Zone", (4, 0, 1))
    yield from deselect(ui)
    level, file = ui.window.scene.name, str(ui.folder / "two.blend")
    ui.window.scene = bpy.data.scenes.new("Other")
    yield from ui.run("wm.save_as_mainfile", filepath=file)
    with ui.context():
        bpy.ops.wm.open_mainfile(filepath=file)
    yield from ui.settle()
    ui.window.scene = bpy.data.scenes[level]
    yield from start_bare(ui)
    yield from ui.move((3.3, 0, 0.3))
    assert (hovered(ui), position("Zone")) == ("Zone", (4, 0, 1))
