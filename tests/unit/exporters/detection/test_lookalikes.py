"""Parts of a scene that look like something that they are not, or that go by unusual names."""

import math

import pytest

from levelsmith.core.model.level import Entity
from levelsmith.exporters.formats import UnknownFormatError
from levelsmith.exporters.level_files import read_level_file

from .scenes import data_of, detected, project_file, write

CRATE = Entity("crate001", "prop", "Crate", (4, 5, 0))


@pytest.mark.parametrize(
    "table",
    [
        {"surfaces": [{"name": "floor", "rough": 0.5}, {"name": "wall", "rough": 0.25}]},
        {"surfaces": [{"name": "floor", "tint": [1, 1, 1]}, {"name": "wall", "tint": [1, 1, 1]}]},
        {"materials": ["floor", "wall"]},
    ],
)
def test_a_table_with_the_names_of_the_entities_is_left_alone(table):
    scene = detected(table | {"things": [{"name": "floor", "pos": [1, 0, 0]}, {"name": "wall", "pos": [2, 0, 0]}]})
    for output, count in ((scene.added(CRATE), 3), (scene.deleted("wall"), 1)):
        data = data_of(output)
        assert (len(data.pop("things")), data) == (count, table)


def test_a_name_and_a_second_id_may_be_in_a_component():
    def thing(id, name):
        about = {"name": name, "guid": f"{id}1c0ffee-0000-4000-8000-00000000000{id}"}
        return {"id": id, "components": {"Metadata": about, "Transform": {"position": [id, 0, 0]}}}

    scene = detected({"entities": [thing(1, "Bat"), thing(2, "Rat")]})
    assert scene.names == ["Bat", "Rat"]
    abouts = [it["components"]["Metadata"] for it in data_of(scene.added(CRATE))["entities"]]
    assert [it["name"] for it in abouts] == ["Bat", "Rat", "Crate"]
    assert len({it["guid"] for it in abouts if len(it["guid"]) == 36}) == 3


def actors():
    return [
        {"id": "a", "class": "Group", "name": "Yard", "transform": {"pos": [0, 0, 0]}},
        {"id": "b", "class": "Group", "name": "Shed", "parent": "a", "transform": {"pos": [3, 0, 0]}},
        {"id": "c", "class": "Group", "name": "Loft", "parent": "b"},
        {"id": "d", "class": "Solid", "name": "Beam", "parent": "c"},
        {"id": "e", "class": "Creak", "parent": "d"},
    ]


def test_an_entity_at_its_parents_place_may_leave_its_transform_out():
    scene = detected({"actors": actors()})
    assert [(it.name, it.position[0]) for it in scene.entities] == [("Yard", 0), ("Shed", 3), ("Loft", 3), ("Beam", 3)]
    expected = actors()
    expected[3]["transform"] = {"pos": [2, 0, 0]}
    assert data_of(scene.changed("Beam", position=(5, 0, 0))) == {"actors": expected}


def test_a_script_is_deleted_with_its_entity():
    assert data_of(detected({"actors": actors()}).deleted("Beam")) == {"actors": actors()[:3]}


def test_an_entry_with_its_place_among_overrides_is_not_put_at_the_origin(capsys):
    things = [{"id": x, "name": f"Post {x}", "position": [x, 0, 0], "on": True} for x in (0, 1)]
    instance = {"id": 2, "prefab": "well", "overrides": [{"key": "position", "value": [7, 0, 0]}]}
    scene = detected({"things": [*things, instance]})
    assert scene.names == ["Post 0", "Post 1"]
    assert "1 other entry" in capsys.readouterr().out
    assert data_of(scene.added(CRATE))["things"][2:] == [
        instance,
        {"id": 3, "name": "Crate", "position": [4, 5, 0], "on": True},
    ]


@pytest.mark.parametrize(("key", "model"), [("source", "well.obj"), ("name", None)])
def test_any_key_but_an_entitys_name_may_name_a_row_of_the_models(key, model):
    write("well.obj", "v 0 0 0")
    things = [{key: "well", "position": [1, 0, 0]}, {key: "pump", "position": [2, 0, 0]}]
    scene = detected({"library": {"well": "well.obj", "pump": "pump.obj"}, "things": things})
    assert scene.entities[0].fields.get("model") == model


def test_children_that_no_entry_has_yet_are_nested():
    things = [{"id": x, "name": name, "position": [x, 0, 0], "children": []} for x, name in enumerate("AB", 1)]
    scene = detected({"things": things})
    expected = [things[0] | {"children": [things[1] | {"position": [1, 0, 0]}]}]
    assert data_of(scene.changed("B", parent=scene["A"].id)) == {"things": expected}


@pytest.mark.parametrize(("fov", "unit"), [(math.pi / 3, "radians"), (60, "degrees")])
def test_where_nothing_is_turned_a_camera_shows_the_unit_of_angles(fov, unit):
    eye = {"name": "Eye", "type": "camera", "position": [1, 0, 0], "rotation": [0, 0, 0], "fov": fov}
    detected({"things": [eye, eye | {"name": "Other eye"}]})
    assert project_file()["formats"]["game"]["angles"] == unit


def test_a_deletion_says_what_went_with_it():
    assert ["1 hidden entry" in loss for loss in detected({"actors": actors()}).deleted("Beam").losses] == [True]


@pytest.mark.parametrize(("deleted", "warns"), [("B", True), ("D", False)])
def test_a_deletion_that_shifts_indices_names_the_keys_that_may_hold_some(deleted, warns):
    nodes = [{"name": name, "position": [x, 0, 0]} for x, name in enumerate("ABCD")]
    nodes[0]["children"] = [2]
    losses = detected({"nodes": nodes, "clips": [{"movedNodes": [2], "frames": 9}]}).deleted(deleted).losses
    assert ['"movedNodes"' in loss for loss in losses] == [True] * warns


def test_a_built_in_layout_leaves_a_file_alone_whose_names_it_would_miss():
    entry = "- Entity: {0}\n  Identity: {{Name: {1}}}\n  TransformComponent: {{Position: [{0}, 0, 0]}}\n"
    text = "Entities:\n" + entry.format(1, "Bat") + entry.format(2, "Rat")
    with pytest.raises(UnknownFormatError):
        read_level_file(write("cave.scn", text).absolute())
    assert detected(text, "cave.scn").names == ["Bat", "Rat"]


def test_a_whole_number_in_a_text_gets_no_point_where_others_have_none():
    scene = detected({"things": [{"name": "Post", "position": "1.25,0,2.5"}]})
    assert data_of(scene.changed("Post", position=(3, 0, 2.5)))["things"][0]["position"] == "3,0,2.5"


def test_a_rotation_may_be_a_chain_of_turns():
    chain = {"name": "Lamp", "pos": [1, 0, 0], "rotate": [[90, 0, 0, 1], [90, 1, 0, 0]]}
    things = [chain, {"name": "Post", "pos": [2, 0, 0], "rotate": [60, 0, 1, 0]}]
    scene = detected({"things": things})
    assert scene["Lamp"].rotation == pytest.approx((0.5, 0.5, 0.5, 0.5), abs=1e-5)  # Rz·Rx takes X to Y, and Y to Z.
    assert scene["Post"].rotation == pytest.approx((0, 0.5, 0, math.sqrt(0.75)), abs=1e-5)
    assert data_of(scene.changed("Lamp", position=(3, 0, 0)))["things"][0] == chain | {"pos": [3, 0, 0]}
    turned = scene.changed("Lamp", rotation=scene["Post"].rotation)
    assert data_of(turned)["things"][0] == chain | {"rotate": [[60, 0, 1, 0]]}


def test_entities_may_stand_among_settings_and_one_that_is_switched_off_is_no_model():
    def thing(name, x):
        return {"Name": name, "Transform": {"position": [x, 0, 0]}}

    items = [{"Sky": "dusk"}, {"Fog": {"density": 2}}, {"_Thing": thing("Old", 1)}, {"Thing": thing("Well", 2)}]
    scene = detected(items)
    assert scene.names == ["Old", "Well"]
    assert data_of(scene.added(CRATE)) == [*items, {"Thing": {"Name": "Crate", "Transform": {"position": [4, 5, 0]}}}]


@pytest.mark.parametrize("is_world", [True, False])
@pytest.mark.parametrize("link", ["nested", "parent", "children"])
def test_the_numbers_tell_whether_children_are_placed_in_the_world(link, is_world):
    things = []
    for x in (10, 20, 30, 40):
        post = {"id": f"post{x}", "name": f"Post {x}", "pos": [x, 0, 5]}
        lamp = {"id": f"lamp{x}", "name": f"Lamp {x}", "pos": [x, 2, 5] if is_world else [0, 2, 0]}
        things += {
            "nested": [post | {"children": [lamp]}],
            "parent": [post, lamp | {"parent": post["id"]}],
            "children": [post | {"children": [lamp["id"]]}, lamp],
        }[link]
    scene = detected({"things": things})
    assert (scene["Lamp 30"].position, scene["Lamp 30"].parent) == ((30, 2, 5), "post30")


def test_a_new_entry_gets_the_next_running_number_and_its_own_scale_factor():
    things = [{"index": str(x), "name": f"Post {x}", "pos": [x, 0, 0], "scaleFactor": 2} for x in (1, 2)]
    scene = detected({"things": things})
    assert scene["Post 1"].scale == (2, 2, 2)
    assert data_of(scene.added(CRATE))["things"][-1] == {
        "index": "3",
        "name": "Crate",
        "pos": [4, 5, 0],
        "scaleFactor": 1,
    }


@pytest.mark.parametrize(("second", "expected"), [("Tree", {}), ("", {"instanceOf": ""})])
def test_a_new_entry_is_no_instance_of_its_siblings_prefab(second, expected):
    things = [{"name": f"T{x}", "instanceOf": prefab, "pos": [x, 0, 0]} for x, prefab in enumerate(("Tree", second))]
    scene = detected({"things": things})
    assert data_of(scene.added(CRATE))["things"][-1] == {"name": "Crate", "pos": [4, 5, 0]} | expected
    assert data_of(scene.copied("T0"))["things"][-1]["instanceOf"] == "Tree"


def test_a_new_entry_has_the_component_for_its_place_in_the_world():
    parts = {"WorldTransform": {"dirty": True}, "Health": {"most": 3}}
    things = [{"name": f"T{x}", "components": {"Transform": {"pos": [x, 0, 0]}} | parts} for x in (1, 2)]
    new = data_of(detected({"things": things}).added(CRATE))["things"][-1]
    assert new["components"] == {"Transform": {"pos": [4, 5, 0]}, "WorldTransform": {"dirty": True}}
