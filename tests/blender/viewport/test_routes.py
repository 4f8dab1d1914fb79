"""Routes, whose points are in world space, go along with their entities."""

import bpy
import pytest

from levelsmith import api
from levelsmith.scene.viewport.index import index_for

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


def test_a_line_joins_the_rows_of_a_list_and_not_the_points_of_two_records():
    use_project(
        '[records.Stop]\nfields.at = { type = "vec3", role = "point" }\n'
        '[kinds.guard]\nfields.stops = { type = "record", of = "Stop", list = true }\n'
        'fields.home = { type = "record", of = "Stop" }\nfields.post = { type = "record", of = "Stop" }\n'
    )
    api.set_field(place("guard", "Guard"), "stops", [{"at": [1, 0, 0]}, {"at": [2, 0, 0]}])
    bpy.context.view_layer.update()
    (marker,) = index_for(bpy.context).markers
    assert marker.routes.tolist() == [[[1, 0, 0], [2, 0, 0]]]


def test_waypoints_in_records_turn_with_the_selection():
    use_project(
        '[records.Stop]\nfields.at = { type = "vec3", role = "point", default = [1, 0, 0] }\n'
        '[kinds.guard]\nfields.stops = { type = "record", of = "Stop", list = true, default = [{}] }\n'
        'fields.watches = { type = "vec3", role = "point", default = [5, 0, 0] }\n'
    )
    select(place("door", "Door"), place("guard", "Guard"))
    bpy.ops.levelsmith.rotate(handle="Y", degrees=180)
    assert exported()["Guard"]["fields"] == {"stops": [{"at": [-1, 0, 0]}], "watches": [5, 0, 0]}
