"""What field handles do to an entity, driven without a mouse."""

import math

import bpy
import pytest
from mathutils import Vector

from levelsmith import api
from levelsmith.core.geometry.space import DEFAULT_SPACE
from levelsmith.core.gestures.drag_settings import DragSettings
from levelsmith.scene.storage import drag_settings

from ..helpers import add_cube, exported, place, use_project

ops = bpy.ops.levelsmith
SPACES = ["", '[space]\nhandedness = "left"', '[space]\nup = "z"\nhandedness = "left"\nunits_per_meter = 64']


def world(obj, point=(0, 0, 0)):
    bpy.context.view_layer.update()
    return (obj.matrix_world @ Vector(point))[:]


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("side", [-1, 1])
def test_the_opposite_face_stays(space, axis, side):
    use_project(space)
    parent, zone = place("prop", "Parent", (1, 2, 3), heading=0.4), place("trigger", "Zone", (1, 0, 0), heading=1)
    zone.parent, parent.scale, zone.scale = parent, (2, 2, 2), (-1, 0.5, 3)
    units = api.get_field(zone, "size")[0] / 2
    opposite = [-side * (index == axis) for index in range(3)]
    before = world(zone, opposite)
    ops.drag_face(axis=axis, far_side=side > 0, size=5 * units)
    assert world(zone, [part * 2.5 for part in opposite]) == pytest.approx(before, abs=1e-4)
    game_axis = axis if "up" in space else (0, 2, 1)[axis]
    assert api.get_field(zone, "size") == [units * (5 if index == game_axis else 2) for index in range(3)]


def test_a_taller_doors_arrival_stays_on_the_floor_and_its_child_in_place():
    lamp, door = place("light", "Lamp", (0, 0, 2)), place("door", "Gate", (0, 0, 1))
    lamp.parent = door
    ops.drag_face(axis=2, far_side=True, size=3)
    ops.drag_face(axis=0, far_side=True, size=2)
    found = exported()
    assert (found["Gate"]["position"], found["Gate"]["fields"]["arrival"]) == ([0.5, 1.5, 0], [0, -1.5, 1])
    assert found["Lamp"]["position"] == [0, 3, 0]


def test_a_resize_stops_at_the_fields_range_and_the_entitys_bounds():
    use_project("[kinds.trigger]\nfields.size = { max = 6 }")
    zone = place("trigger", "Zone")
    drag_settings.store(zone, DragSettings(limits=((-9, -9, -9), (0.5, 9, 9))), DEFAULT_SPACE)
    ops.drag_face(axis=0, far_side=True, size=5)
    ops.drag_face(axis=2, far_side=True, size=50)
    assert (api.get_field(zone, "size"), zone.location[:]) == ([3, 6, 2], (0.5, 0, 2))


def test_a_locked_entity_grows_on_both_sides():
    zone = place("trigger", "Zone")
    zone.lock_location = (True, True, True)
    ops.drag_face(axis=0, far_side=True, size=5)
    assert (api.get_field(zone, "size"), zone.location[:]) == ([5, 2, 2], (0, 0, 0))


def test_a_solid_mesh_with_its_origin_elsewhere_is_scaled():
    cube = add_cube(location=(4, 0, 0))
    bpy.ops.object.transform_apply()
    ops.set_solid()
    ops.drag_face(axis=0, far_side=False, size=6)
    assert (world(cube, (3, 0, 0)), world(cube, (5, 0, 0))) == ((-1, 0, 0), (5, 0, 0))


def test_radii_points_and_links():
    use_project('[kinds.spawner]\nfields.route = { type = "vec3", role = "offset", list = true, max = 9 }')
    nest = place("spawner", "Nest")
    ops.drag_radius(field="radius", radius=2.5)
    ops.drag_point(field="route", insert=True, point=(1, 0, 0))
    ops.drag_point(field="route", insert=True, point=(2, 0, 0))
    ops.drag_point(field="route", index=1, point=(0.1, 20, 0))
    assert (api.get_field(nest, "radius"), api.get_field(nest, "route")) == (2.5, [[2, 0, 0], [0.1, 9, 0]])
    place("trigger", "Zone")
    ops.drag_link(field="targets", target="Nest")
    ops.drag_link(field="targets", target="Nest")
    found = exported()
    assert found["Zone"]["fields"]["targets"] == [{"level": "Scene", "entity": found["Nest"]["id"]}]


@pytest.mark.parametrize(
    ("operator", "properties", "message"),
    [
        ("drag_link", {"field": "target", "target": "Nest"}, '"Nest" is no door'),
        ("drag_link", {"field": "size", "target": "Nest"}, "not a link"),
        ("drag_point", {"field": "arrival", "index": 1}, "no item 1"),
        ("drag_point", {"field": "arrival", "insert": True}, "no place"),
        ("drag_radius", {"field": "reach"}, 'no usable field "reach"'),
        ("drag_face", {"size": math.nan}, "size of nan"),
    ],
)
def test_an_edit_that_does_not_fit_changes_nothing(operator, properties, message):
    place("spawner", "Nest")
    place("door", "Gate")
    before = exported()
    with pytest.raises(RuntimeError, match=message):
        getattr(ops, operator)(**properties)
    assert exported() == before


def test_only_a_draggable_entity_has_handles():
    zone = place("trigger", "Zone")
    assert ops.drag_face.poll()
    drag_settings.store(zone, DragSettings(draggable=False), DEFAULT_SPACE)
    assert not ops.drag_face.poll()


def test_the_follow_view_says_when_there_is_nothing_to_follow():
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(window=window, area=area), pytest.raises(RuntimeError, match="nothing to follow"):
        ops.follow_view()
