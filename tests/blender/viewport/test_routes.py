"""Routes, whose points are in world space, go along with their entities."""

import bpy
import pytest

from ..helpers import exported, place, select, use_project


@pytest.mark.parametrize(
    ("wish", "is_alone", "moves"),
    [("SELECTION", False, True), ("SELECTION", True, False), ("ALWAYS", True, True), ("NEVER", False, False)],
)
def test_a_route_goes_along_with_a_selection(wish, is_alone, moves):
    use_project('[kinds.guard]\nfields.route = { type = "vec3", role = "point", list = true, default = [[1, 0, 0]] }\n')
    door, guard = place("door", "Door"), place("guard", "Guard")
    select(*([guard] if is_alone else [door, guard]))
    options = bpy.context.window_manager.levelsmith
    options.move_routes = wish
    bpy.ops.levelsmith.move(offset=(2, 0, 3))
    options.property_unset("move_routes")
    assert exported()["Guard"]["fields"]["route"] == [[3, 3, 0] if moves else [1, 0, 0]]


def test_waypoints_in_records_turn_with_the_selection():
    use_project(
        '[records.Stop]\nfields.at = { type = "vec3", role = "point", default = [1, 0, 0] }\n'
        '[kinds.guard]\nfields.stops = { type = "record", of = "Stop", list = true, default = [{}] }\n'
        'fields.watches = { type = "vec3", role = "point", default = [5, 0, 0] }\n'
    )
    select(place("door", "Door"), place("guard", "Guard"))
    bpy.ops.levelsmith.rotate(handle="Y", degrees=180)
    assert exported()["Guard"]["fields"] == {"stops": [{"at": [-1, 0, 0]}], "watches": [5, 0, 0]}
