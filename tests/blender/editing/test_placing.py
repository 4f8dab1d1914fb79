"""Placing entities, making objects entities, and their fields."""

import math
from pathlib import Path

import bpy
import pytest

import levelsmith
from levelsmith import api

from ..helpers import add_cube, export, exported, open_blend, place, reopen, save, select, use_project

FIELDS = {
    "door": ["size", "target", "arrival", "one_way", "key"],
    "trigger": ["size", "event", "once", "targets"],
    "spawner": ["spawns", "count", "radius", "interval"],
    "player_start": [],
    "collider": ["size", "walkable"],
    "prop": ["model"],
    "camera": ["projection", "fov", "ortho_height", "near", "far", "active"],
    "light": ["type", "color", "intensity", "range", "angle"],
}


@pytest.mark.parametrize("kind", FIELDS)
def test_every_kind_is_written_with_every_field(kind):
    place(kind, "Thing", (1, 2, 0))
    thing = exported()["Thing"]
    assert (thing["kind"], thing["position"], list(thing["fields"])) == (kind, [1, 0, -2], FIELDS[kind])


def test_the_api_is_on_the_window_manager():
    door, shared = place(), bpy.context.window_manager.levelsmith.api
    shared.set_field(door, "one_way", True)
    assert (shared.get_field(door, "one_way"), shared.get_field(door, "size")) == (True, [1, 2, 0.25])


@pytest.mark.parametrize(
    ("preset", "position", "size", "arrival"),
    [("default", [2, 1, -3], [1, 2, 0.25], [0, -1, 1]), ("isometric", [128, 192, 64], [64, 16, 128], [0, -64, -64])],
)
def test_a_door_stands_on_the_picked_point(preset, position, size, arrival, tmp_path):
    bpy.ops.levelsmith.new_project(directory=str(tmp_path), preset=preset)
    bpy.context.scene.cursor.location = (2, 3, 0)
    bpy.ops.levelsmith.quick_place(text="do Town Door")
    door = exported()["Town Door"]
    assert (door["position"], door["fields"]["size"], door["fields"]["arrival"]) == (position, size, arrival)


def test_a_projects_own_kind_and_its_additions_to_a_built_in_one():
    use_project(
        '[kinds.chest]\nfields.gold = { type = "int", default = 10 }\n'
        '[kinds.door]\nfields.creaks = { type = "bool" }\nfields.size = { default = [2, 3, 0.5] }'
    )
    place("chest", "Chest")
    place()
    found = exported()
    assert found["Chest"]["fields"] == {"gold": 10}
    assert (found["Door"]["fields"]["creaks"], found["Door"]["fields"]["arrival"]) == (False, [0, -1.5, 1])


def test_an_unknown_kind_gets_the_nearest_spelling():
    with pytest.raises(RuntimeError, match=r'"dor" is not a kind.*"door"'):
        place("dor")
    assert not bpy.data.objects


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("one_way", "yes", "not true or false"),
        ("size", [1, 2], "not three numbers"),
        ("size", [1, 2, math.nan], "not three numbers"),
        ("target", "Far", "not a link"),
        ("one_wya", True, '"one_way"'),
    ],
)
def test_a_wrong_value_is_refused_by_name(field, value, cause):
    door = place(name="Gate")
    before = exported()
    with pytest.raises(api.LevelError, match=f'Door "Gate".*{cause}'):
        api.set_field(door, field, value)
    assert exported() == before


@pytest.mark.parametrize("given", ["models\\chest.glb", "//../models/chest.glb", "ABSOLUTE"])
def test_a_file_is_relative_to_the_project(given, tmp_path):
    Path("levelsmith.toml").touch()
    Path("art").mkdir()
    save("art/work.blend")
    api.set_field(place("prop", "Chest"), "model", given.replace("ABSOLUTE", str(tmp_path / "models" / "chest.glb")))
    assert exported()["Chest"]["fields"]["model"] == "models/chest.glb"


def test_an_object_becomes_an_entity_and_goes_back():
    wall = add_cube("Wall", size=1, scale=(4, 0.5, 3), location=(1, 0, 1.5))
    bpy.ops.levelsmith.make_entity(kind="collider")
    level = export()
    assert (level["entities"][0]["fields"]["size"], "geometry" in level["settings"]) == ([4, 3, 0.5], False)
    bpy.ops.levelsmith.clear_entity()
    level = export()
    assert (level["entities"], level["settings"]["geometry"], list(wall.keys())) == ([], "Scene.glb", [])


def test_changing_the_kind_keeps_the_id_and_the_values_that_were_set():
    api.set_field(place(), "size", [3, 3, 3])
    before = exported()["Door"]["id"]
    bpy.ops.levelsmith.make_entity(kind="collider")
    after = exported()["Door"]
    assert (after["id"], after["fields"]) == (before, {"size": [3, 3, 3], "walkable": False})


def test_only_a_camera_can_be_a_camera():
    add_cube()
    with pytest.raises(RuntimeError, match="only a Blender camera"):
        bpy.ops.levelsmith.make_entity(kind="camera")


def test_a_cameras_fields_come_from_blenders_camera():
    bpy.ops.object.camera_add()
    camera = bpy.context.scene.camera = bpy.context.object
    bpy.ops.levelsmith.make_entity(kind="camera")
    # A 36 mm sensor at 16:9 is 20.25 mm high, so a lens of half that sees 90 degrees.
    camera.data.lens, camera.data.clip_end = 10.125, 50
    fields = exported()["Camera"]["fields"]
    assert (fields["fov"], fields["near"], fields["far"], fields["active"]) == (90, 0.1, 50, True)
    api.set_field(camera, "projection", "orthographic")
    assert (camera.data.type, api.get_field(camera, "fov")) == ("ORTHO", 90)


def test_a_lights_fields_come_from_blenders_light():
    lamp = place("light", "Lamp")
    api.set_field(lamp, "angle", 30)
    api.set_field(lamp, "type", "spot")
    assert lamp.data.spot_size == pytest.approx(math.radians(30))
    lamp.data.color, lamp.data.energy = (1, 0.21404114, 0), 0.1
    fields = exported()["Lamp"]["fields"]
    assert (fields["color"], fields["intensity"], fields["angle"]) == ([1, 0.5, 0], 0.1, 30)


def test_entities_keep_their_size_when_the_project_changes_its_space():
    use_project()
    api.set_field(place(location=(1, 2, 3)), "size", [1, 3, 0.5])
    place("light", "Lamp")
    bpy.ops.levelsmith.export()
    Path("levelsmith.toml").write_text('[space]\nup = "z"\nunits_per_meter = 10', encoding="utf-8")
    level = export("levels/Scene.json")
    found = {entity["name"]: entity for entity in level["entities"]}
    assert (found["Door"]["position"], found["Door"]["fields"]["size"]) == ([10, 20, 30], [10, 5, 30])
    assert (found["Lamp"]["fields"]["range"], level["settings"]["grid"]["tile"]) == (100, 10)


@pytest.mark.parametrize("without", ["project", "add-on"])
def test_no_value_is_lost_by_saving_without(without):
    text = '[space]\nunits_per_meter = 2\n[kinds.chest]\nfields.gold = { type = "int" }'
    use_project(text)
    api.set_field(place("chest", "Chest", (1, 0, 0)), "gold", 3_000_000_000)
    before = export()
    save()
    Path("levelsmith.toml").unlink() if without == "project" else levelsmith.unregister()
    open_blend()
    save()
    Path("levelsmith.toml").write_text(text, encoding="utf-8")
    levelsmith.register()
    open_blend()
    assert export("after.json") == before
    assert before["entities"][0]["fields"] == {"gold": 3_000_000_000}


def test_a_level_from_a_newer_release_is_not_touched():
    place()
    bpy.context.scene.levelsmith.version = 2
    reopen()
    select()
    with pytest.raises(RuntimeError, match="Upgrade"):
        export()
