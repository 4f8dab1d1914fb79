"""Making, placing, editing and unpacking prefabs."""

import json
import math
from pathlib import Path

import bpy
import pytest

from levelsmith import api

from ..helpers import (
    add_cube,
    duplicate,
    export,
    exported,
    instance,
    new_collection,
    place,
    reopen,
    select,
    use_project,
)


def make_prefab(*objects, name="Room"):
    select(*objects)
    bpy.ops.levelsmith.make_prefab(name=name)
    return bpy.context.object


def place_prefab(location, prefab="Room"):
    bpy.ops.levelsmith.place_prefab(prefab=prefab, location=location)
    return bpy.context.object


def unpack(*instances):
    select(*instances)
    bpy.ops.levelsmith.unpack_prefab()


def by_id():
    return {entity["id"]: entity for entity in export()["entities"]}


@pytest.fixture
def room():
    """A gate, locked by its child, in a prefab. A hall's door outside it leads to the gate and back."""
    gate, key, hall = place("door", "Gate", (2, 5, 1)), place("prop", "Key", (1, 0, 0)), place("door", "Hall")
    key.parent = gate
    api.set_field(gate, "key", key)
    api.set_field(gate, "target", hall)
    api.set_field(hall, "target", gate)
    return make_prefab(gate)


def test_making_a_prefab_moves_nothing_and_keeps_links(room):
    found = exported()
    gate, key, hall = found["Gate"], found["Key"], found["Hall"]
    assert len(by_id()) == 3
    assert (gate["position"], key["position"], tuple(room.location)) == ([2, 1, -5], [3, 1, -5], (2, 5, 0))
    assert gate["id"] == f"{room['ls_id']}/{bpy.data.objects['Gate']['ls_id']}"
    assert (gate["fields"]["key"]["entity"], key["parent"]) == (key["id"], gate["id"])
    assert (gate["fields"]["target"]["entity"], hall["fields"]["target"]["entity"]) == (hall["id"], gate["id"])


def test_each_instance_has_its_own_ids_and_links(room):
    place_prefab((10, 0, 0))
    reopen()
    found = by_id()
    gates = [entity for entity in found.values() if entity["name"] == "Gate"]
    pairs = [(gate["position"], found[gate["fields"]["key"]["entity"]]["position"]) for gate in gates]
    assert sorted(pairs) == [([2, 1, -5], [3, 1, -5]), ([10, 1, 0], [11, 1, 0])]


@pytest.mark.parametrize("hangs", [False, True])
def test_unpacking_changes_no_byte_of_the_level(room, hangs):
    other = place_prefab((10, 0, 0))
    other.rotation_euler.z, other.scale = math.pi / 2, (2, 2, 2)
    if hangs:
        other.parent = place("spawner", "Above", (0, 0, 4))
        place("prop", "Below", (1, 1, 1)).parent = other
    export()
    before = Path("level.json").read_bytes()
    unpack(room, other)
    assert not any(obj.instance_collection for obj in bpy.context.scene.objects)
    reopen()
    export()
    assert Path("level.json").read_bytes() == before


def test_nested_prefabs_unpack_one_layer_at_a_time(room):
    house = make_prefab(room, bpy.data.objects["Hall"], name="House")
    before = by_id()
    assert {len(id.split("/")) for id in before} == {2, 3}
    unpack(house)
    assert by_id() == before
    unpack(*(obj for obj in bpy.context.selected_objects if obj.instance_collection))
    assert by_id() == before


def test_unpacked_entities_no_longer_follow_the_prefab():
    lamp = place("light", "Lamp")
    room = make_prefab(lamp)
    place_prefab((5, 0, 0))
    unpack(room)
    api.set_field(lamp, "intensity", 99)
    assert sorted(entity["fields"]["intensity"] for entity in by_id().values()) == [10, 99]


def test_copies_of_unpacked_entities_link_to_each_other(room):
    unpack(room)
    duplicate(*bpy.context.selected_objects)
    found = by_id()
    keys = {entity["fields"]["key"]["entity"] for entity in found.values() if entity["name"].startswith("Gate")}
    assert len(keys & found.keys()) == 2


def test_art_in_a_prefab_stays_level_art():
    unpack(make_prefab(add_cube(), place()))
    assert export()["settings"]["geometry"] == "Scene.glb"


def test_a_link_from_a_closed_level_follows_and_undo_takes_it_back():
    use_project()
    gate = place("door", "Gate")
    bpy.ops.levelsmith.export()
    old_id, cave = gate["ls_id"], Path("levels/cave.json")
    door = {
        "id": "d",
        "kind": "door",
        "position": [0, 0, 0],
        "fields": {"target": {"level": "Scene", "entity": old_id}},
    }
    cave.write_text(json.dumps({"levelsmith": 1, "id": "cave0001", "name": "cave", "entities": [door]}))

    def target():
        return json.loads(cave.read_text())["entities"][0]["fields"]["target"]["entity"]

    bpy.ops.ed.undo_push()
    new_id = f"{make_prefab(gate)['ls_id']}/{old_id}"
    bpy.ops.ed.undo_push()
    assert target() == new_id
    bpy.ops.ed.undo()
    assert target() == old_id
    bpy.ops.ed.redo()
    unpack(bpy.data.objects["Room"])
    bpy.ops.levelsmith.export()
    assert [entity["id"] for entity in json.loads(Path("levels/Scene.json").read_text())["entities"]] == [target()]
    assert target() == new_id


def test_what_is_placed_while_editing_joins_every_instance(room):
    place_prefab((10, 0, 0))
    bpy.ops.levelsmith.edit_prefab(prefab="Room")
    place("spawner", "Guard", (2, 6, 0))
    with pytest.raises(RuntimeError, match="inside itself"):
        place_prefab((0, 0, 0))
    bpy.ops.levelsmith.edit_prefab(prefab="Room")
    assert "Guard" not in bpy.context.view_layer.objects
    guards = [entity["position"] for entity in by_id().values() if entity["name"] == "Guard"]
    assert sorted(guards) == [[2, 0, -6], [10, 0, -1]]


def test_a_sheared_instance_is_refused_and_left_as_it_is():
    door = place()
    door.rotation_euler.z = 0.5
    stretched = instance(new_collection("Room", door, in_scene=False), (0, 0, 0))
    stretched.scale.x = 3
    bpy.context.view_layer.update()
    with pytest.raises(RuntimeError, match=r'"Room Instance" can\'t be unpacked'):
        unpack(stretched)
    assert list(bpy.context.scene.objects) == [stretched]


def test_an_unknown_prefab_gets_the_nearest_name(room):
    with pytest.raises(RuntimeError, match='Did you mean "Room"'):
        place_prefab((0, 0, 0), "Rom")
