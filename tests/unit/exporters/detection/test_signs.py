"""What detection makes of the shapes that engines give their files, and what edits then do to them."""

from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.model.level import Entity
from levelsmith.exporters.level_files import levels_in

from .scenes import data_of, detected, project_file, write

CRATE = Entity("crate001", "prop", "Crate", (4, 5, 0))
HALF = 0.5**0.5


def room():
    def sprite(name, x, y):
        return {"cls": "Sprite", "name": name, "rotation": 0.0, "x": x, "y": y}

    return {
        "start_order": [{"name": name, "file": "room.json"} for name in ("hero", "bat")],
        "layers": [
            {"cls": "Sprites", "name": "Actors", "instances": [sprite("hero", 32.0, 64.0), sprite("bat", 96.0, 8.0)]},
            {"cls": "Backdrop", "name": "Sky", "x": 0, "y": 0},
        ],
    }


def test_layers_are_no_entities_even_with_a_place_of_their_own(capsys):
    assert detected(room()).names == ["hero", "bat"]
    assert "2 other entries" in capsys.readouterr().out


def test_an_entity_comes_into_a_layer_and_into_the_list_that_names_all():
    expected = room()
    expected["layers"][0]["instances"].append({"cls": "Sprite", "name": "Crate", "rotation": 0.0, "x": 4.0, "y": 5.0})
    expected["start_order"].append({"name": "Crate", "file": "room.json"})
    assert repr(data_of(detected(room()).added(CRATE))) == repr(expected)


def test_a_deleted_entity_leaves_the_list_that_names_all():
    expected = room()
    del expected["layers"][0]["instances"][0], expected["start_order"][0]
    assert data_of(detected(room()).deleted("hero")) == expected


def test_a_parent_is_reported_where_only_layers_hold_entities():
    scene = detected(room())
    output = scene.changed("bat", parent=scene["hero"].id)
    assert output.text.content == scene.text
    assert ["parent" in loss for loss in output.losses] == [True]


def pool():
    """Every object of a scene in one list, where `{"ref": 3}` stands for the fourth."""

    def node(name, parent, children, parts, position):
        refs = {"children": [{"ref": it} for it in children], "parts": [{"ref": it} for it in parts]}
        return {"type": "Node", "name": name, "uid": f"u-{name}", "parent": {"ref": parent}, **refs, "pos": position}

    return [
        {"type": "Asset", "main": {"ref": 1}},
        {"type": "Stage", "parent": None, "children": [{"ref": 2}, {"ref": 6}]},
        node("Cart", 1, [4], [3], [10, 0, 0]),
        {"type": "Camera", "owner": {"ref": 2}, "fov": 60},
        node("Wheel", 2, [], [5], [1, 0, 2]),
        {"type": "Spin", "owner": {"ref": 4}},
        node("Well", 1, [], [7], [0, 0, 0]),
        {"type": "Drip", "owner": {"ref": 6}},
        *({"type": "Setting", "value": index} for index in range(12)),
    ]


def test_in_a_pool_of_objects_only_those_with_a_place_are_entities():
    found = [(entity.name, entity.kind, entity.position) for entity in detected(pool()).entities]
    assert found == [("Cart", "prop", (10, 0, 0)), ("Wheel", "prop", (11, 0, 2)), ("Well", "prop", (0, 0, 0))]


def test_a_new_entity_of_a_pool_joins_the_scene_and_has_the_engines_class():
    data = data_of(detected(pool()).added(CRATE, Entity("door0001", "door", "Gate")))
    crate, gate = data[20:]
    assert data[1]["children"] == [{"ref": 2}, {"ref": 6}, {"ref": 20}, {"ref": 21}]
    assert (crate["type"], crate["parent"], crate["children"], crate["parts"]) == ("Node", {"ref": 1}, [], [])
    assert (gate["type"], gate["levelsmith_kind"]) == ("Node", "Door")
    assert len({entry["uid"] for entry in data if "uid" in entry}) == 5


def test_deleting_from_a_pool_shifts_no_index():
    expected = pool()
    expected[4], expected[2]["children"] = None, []
    assert data_of(detected(pool()).deleted("Wheel")) == expected


def test_a_copy_in_a_pool_is_told_that_it_shares_its_parts():
    (loss,) = detected(pool()).copied("Well").losses
    assert 'Prop "Copy"' in loss
    assert "shares" in loss


def test_parents_by_index_are_renumbered_where_nothing_else_goes_by_index():
    parents = {"Well": -1, "Cart": -1, "Wheel": 1}
    scene = detected({"nodes": [{"name": name, "parent": at, "pos": [1, 2, 3]} for name, at in parents.items()]})
    nodes = data_of(scene.deleted("Well"))["nodes"]
    assert [(node["name"], node["parent"]) for node in nodes] == [("Cart", -1), ("Wheel", 0)]


def test_a_whole_transform_in_one_list_is_read_and_stays_a_list():
    cart = {"name": "Cart", "trs": {"array": [1, 2, 3, 0, HALF, 0, HALF, 2, 2, 2]}}
    scene = detected({"nodes": [cart, {"name": "Well", "trs": {"array": [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]}}]})
    assert (scene["Cart"].position, scene["Cart"].scale) == ((1, 2, 3), (2, 2, 2))
    assert scene["Cart"].rotation == pytest.approx((0, HALF, 0, HALF))
    moved = data_of(scene.changed("Cart", position=(9, 2, 3)))["nodes"][0]
    assert moved["trs"]["array"] == [9, 2, 3, 0, HALF, 0, HALF, 2, 2, 2]
    assert data_of(scene.added(CRATE))["nodes"][2]["trs"] == {"array": [4, 5, 0, 0, 0, 0, 1, 1, 1, 1]}
    assert data_of(scene.copied("Cart"))["nodes"][2]["trs"]["array"] == pytest.approx(cart["trs"]["array"], abs=1e-5)


def test_an_entry_with_one_component_is_not_taken_for_a_wrapped_one():
    entities = [
        {"transform": {"name": "Pond", "position": [0, 0, 0]}, "water": {"depth": 2}},
        {"script": {"file": "weather.lua"}},
        {"transform": {"name": "Hill", "position": [5, 0, 1]}, "terrain": {"height": 9}},
    ]
    scene = detected({"entities": entities})
    assert scene.names == ["Pond", "Hill"]
    assert data_of(scene.added(CRATE))["entities"] == [
        *entities,
        {"transform": {"name": "Crate", "position": [4, 5, 0]}},
    ]


def test_a_few_wrapped_entries_among_bare_ones_are_entities():
    entries = [{"id": id, "name": name, "pos": [id, 0, 0]} for id, name in enumerate(("Top", "Well", "Cart"), 1)]
    assert detected([{"scene": entries[0]}, *entries[1:]]).names == ["Top", "Well", "Cart"]


def test_pools_of_components_under_counted_keys_are_refused(capsys):
    values = [2, 0, {"tag": "Well"}, 1, {"tag": "Cart"}, 2, 0, {"position": [0, 0, 0]}, 1, {"position": [3, 0, 1]}]
    snapshot = {"world": {"data": {f"item{index}": value for index, value in enumerate(values)}}}
    assert main(["detect", str(write("town.json", snapshot))]) == 2
    assert "under keys that only count" in capsys.readouterr().err
    assert not Path("levelsmith.toml").exists()


def test_a_rotation_that_is_not_used_is_named(capsys):
    detected({"things": [{"pos": [1, 2, 3], "rotation": {"axis": "up", "turns": 2}}]})
    assert '"rotation" is in no spelling that Levelsmith knows' in capsys.readouterr().out
    detected({"nodes": [{"pos": [1, 2, 3], "euler": [0, 0, 0], "rot": [0, 0, 0, 1]}]}, "cave.json")
    assert 'goes by "rot", so "euler" is left as it is' in capsys.readouterr().out


def test_a_new_prop_has_the_commonest_type_that_needs_no_model():
    types = ["Goal", "Statue", "Statue", "Statue", "Marker", "Marker"]
    models = {"Statue": {"model": "statue.glb"}}
    things = [{"type": type, "name": type, "pos": [x, 0, 0]} | models.get(type, {}) for x, type in enumerate(types)]
    added = data_of(detected({"things": things}).added(CRATE))["things"][-1]
    assert added == {"type": "Marker", "name": "Crate", "pos": [4, 5, 0]}


def test_lights_and_cameras_are_found_with_their_fields():
    def thing(name, **component):
        return {"name": name, "pos": [0, 0, 0], "components": [component]}

    things = [
        thing("Eye", id="Tin::Camera", fov=1.0471976, near=0.5),
        thing("Lamp", id="Tin::Light", type="spot", color=[255, 51, 0], shadow={"range": 99}),
        thing("Fog", id="Tin::LightFog", density=2),
    ]
    eye, lamp, fog = detected({"things": things}).entities
    assert (eye.kind, eye.fields) == ("camera", {"fov": pytest.approx(60), "near": 0.5})
    assert (lamp.kind, lamp.fields) == ("light", {"type": "spot", "color": pytest.approx([1, 0.2, 0])})
    assert fog.kind == "prop"


@pytest.mark.parametrize(
    ("mesh", "in_scene", "registry"),
    [
        ("art\\well.obj", {}, None),
        (1, {"meshes": ["art/cart.obj", "art/well.obj"]}, None),
        ("well", {"assets": {"meshes": {"cart": "art/cart.obj", "well": "art/well.obj"}}}, None),
        (70451, {}, [{"id": 70450, "path": "art/cart.obj"}, {"id": 70451, "path": "art/well.obj"}]),
    ],
    ids=["path", "index", "name", "registry"],
)
def test_a_model_is_found_however_it_is_named(mesh, in_scene, registry):
    write("data/art/well.obj", "v 0 0 0\n")
    if registry:
        write("data/assets.json", registry)
    scene = detected(in_scene | {"things": [{"name": "Well", "pos": [1, 2, 3], "mesh": mesh}]}, "data/maps/town.json")
    assert scene["Well"].fields["model"] == "data/art/well.obj"
    assert data_of(scene.copied("Well"))["things"][1]["mesh"] == mesh
    assert "missing-asset" not in project_file()["formats"]["game"]["checks"]


def test_models_that_only_the_engine_finds_are_no_problem(capsys):
    write("well.obj", "v 0 0 0\n")
    detected({"things": [{"pos": [1, 0, 0], "mesh": "well.obj"}, {"pos": [2, 0, 0], "mesh": "builtin/ball.obj"}]})
    assert '"builtin/ball.obj"' in capsys.readouterr().out
    assert main(["check", "town.json"]) == 0


def test_a_type_that_ends_like_a_models_file_is_none():
    things = [{"type": f"Tin.{type}", "name": type, "pos": [1, 2, 3]} for type in ("StaticModel", "EmptyActor")]
    scene = detected({"things": things})
    assert [entity.fields for entity in scene.entities] == [{}, {}]
    assert data_of(scene.added(CRATE))["things"][2]["type"] == "Tin.EmptyActor"


def test_groups_are_entities_where_entities_hold_others_too():
    sign = {"label": "Sign", "y": 20, "list": [{"label": "Text", "x": 1, "y": 2, "list": []}]}
    scene = detected({"display": [{"label": "Front", "list": [sign, {"label": "Tree", "x": 5, "y": 6, "list": []}]}]})
    positions = {entity.name: entity.position[:2] for entity in scene.entities}
    assert positions == {"Front": (0, 0), "Sign": (0, 20), "Text": (1, 22), "Tree": (5, 6)}


def test_a_vector_that_is_a_map_by_index_stays_one():
    things = [{"name": "Well", "position": [1, 2, 3]}, {"name": "Cart", "position": {"0": 4, "1": 5, "2": 6}}]
    scene = detected({"things": things})
    assert scene["Cart"].position == (4, 5, 6)
    assert scene.changed("Cart", position=(4, 7, 6)).text.content == scene.text.replace("5", "7")


def test_a_parent_that_is_not_there_is_named(capsys):
    parents = {1: 0, 2: 1, 3: 1, 4: 77}
    detected({"things": [{"id": id, "parent": parent, "pos": [id, 0, 0]} for id, parent in parents.items()]})
    assert 'an id under "parent" that no entry has stands for none (1 of 3)' in capsys.readouterr().out


def test_vectors_in_texts_show_that_a_file_spells_whole_numbers_as_decimals():
    scene = detected({"things": [{"name": "Well", "pos": "1.0 2.5 3.0", "scale": 1.5}]})
    assert repr(data_of(scene.added(CRATE))["things"][1]) == repr({"name": "Crate", "pos": "4.0 5.0 0.0", "scale": 1.0})


@pytest.mark.parametrize("shape", ["by id", "listed"])
def test_each_of_a_files_scenes_is_a_level(shape):
    scenes = [{"name": name, "things": [{"pos": [x, 0, 0]}]} for x, name in enumerate(("Town", "Cave"), 1)]
    detected({"7041": scenes[0], "7042": scenes[1]} if shape == "by id" else {"version": 2, "scenes": scenes})
    levels = [file.level for file in levels_in(Path("town.json").absolute())]
    assert [(level.name, level.entities[0].position[0]) for level in levels] == [("Town", 1), ("Cave", 2)]


def test_a_rotation_that_leaves_out_all_its_numbers_is_no_turn():
    turns = {"Well": {}, "Cart": {"w": HALF, "x": 0, "y": 0, "z": HALF}}
    scene = detected({"things": [{"name": name, "pos": [1, 2, 3], "rot": turn} for name, turn in turns.items()]})
    assert (scene["Well"].rotation, scene["Cart"].rotation) == ((0, 0, 0, 1), pytest.approx((0, 0, HALF, HALF)))


def test_a_parent_of_zero_is_none_beside_ids():
    things = [{"id": id, "name": name, "parent": 0, "pos": [id, 0, 0]} for id, name in ((1, "Well"), (7, "Cart"))]
    scene = detected({"things": things})
    assert [(entity.parent, entity.position) for entity in scene.entities] == [(None, (1, 0, 0)), (None, (7, 0, 0))]
    well, cart = data_of(scene.changed("Well", parent=scene["Cart"].id))["things"]
    assert (well["parent"], well["pos"], cart) == (7, [-6, 0, 0], things[1])
    assert data_of(scene.added(CRATE))["things"][2]["parent"] == 0


def test_a_parent_of_zero_throughout_is_left_alone_without_ids(capsys):
    scene = detected({"things": [{"name": name, "parent": 0, "pos": [1, 0, 0]} for name in ("Well", "Cart")]})
    assert scene["Cart"].position == (1, 0, 0)
    assert '"parent" is 0 for none' in capsys.readouterr().out
    output = scene.changed("Well", parent=scene["Cart"].id)
    assert (output.text.content, len(output.losses)) == (scene.text, 1)


def test_a_parent_of_zero_is_a_place_where_none_is_spelled_otherwise(capsys):
    rows = ((11, "Cart", -1), (12, "Wheel", 0))
    scene = detected({"things": [{"id": id, "name": name, "parent": at, "pos": [1, 0, 0]} for id, name, at in rows]})
    assert scene["Wheel"].position == (2, 0, 0)
    assert 'a number under "parent" is a place in the list' in capsys.readouterr().out.split("Assumed:")[1]


@pytest.mark.parametrize(
    ("others", "home"),
    [({"statues": [{"mesh": "well.obj", "pos": [1, 2, 3]}]}, "statues"), ({}, "entities")],
    ids=["general", "its own"],
)
def test_doors_and_props_stay_out_of_a_list_of_lights(others, home):
    lights = [{"pos": [x, 2, 0], "color": [1, 0, 0]} for x in range(3)]
    scene = detected({"pointLights": lights} | others)
    assert scene.written(scene.entities).text.content == scene.text
    data = data_of(scene.added(Entity("door0001", "door", "Gate", fields={"one_way": True}), CRATE))
    assert data["pointLights"] == lights
    assert len(data[home]) == len(others) + 2
    (file,) = levels_in(write("town.json", data).absolute())
    (gate,) = (entity for entity in file.level.entities if entity.kind == "door")
    assert (gate.name, gate.fields["one_way"]) == ("Gate", True)


@pytest.mark.parametrize("well", [[0, 0, 0], [4, 0, 1]])
def test_a_camera_keeps_its_place_in_its_own_component(well):
    def town(position, turn):
        eye = {"name": "Eye", "Camera": {"position": position, "rotation": turn, "near": 0.5}}
        transform = {"position": well, "rotation": [0, 45, 0], "scale": [1, 1, 1]}
        return {"things": [eye, {"name": "Well", "Transform": transform}, {"name": "Cart", "Transform": transform}]}

    scene = detected(town([0, 2, -6], [0, 0, 0]))
    assert (scene["Eye"].kind, scene["Eye"].position) == ("camera", (0, 2, -6))
    output = scene.changed("Eye", position=(1, 2, -6), rotation=(0, HALF, 0, HALF), scale=(2, 2, 2))
    assert data_of(output) == town([1, 2, -6], [0, 90, 0])
    assert data_of(scene.copied("Eye"))["things"][3] == town([0, 2, -6], [0, 0, 0])["things"][0] | {"name": "Copy"}


def test_a_position_in_another_component_is_named(capsys):
    detected(
        {"things": [{"name": "Well", "Transform": {"pos": [1, 2, 3]}}, {"name": "Hum", "Echo": {"pos": [4, 5, 6]}}]}
    )
    assert '"Echo.pos" is only a part\'s position' in capsys.readouterr().out


def test_a_light_points_along_its_direction():
    def town(direction):
        sun = {"type": "SunLight", "direction": direction}
        return {"things": [{"name": "Sun", "pos": [0, 9, 0], "rot": [0, 0, 0], "components": [sun]}]}

    scene = detected(town([0, -1, 0]))
    assert scene["Sun"].rotation == pytest.approx((-HALF, 0, 0, HALF))
    assert data_of(scene.changed("Sun", rotation=(0, HALF, 0, HALF))) == town([-1, 0, 0])


def test_clipped_words_name_the_parts_of_a_transform():
    scene = detected({"things": [{"name": "Well", "transl": [1, 2, 3], "ori": [0, 90, 0], "sca": [2, 3, 4]}]})
    assert (scene["Well"].position, scene["Well"].scale) == ((1, 2, 3), (2, 3, 4))
    assert scene["Well"].rotation == pytest.approx((0, HALF, 0, HALF))


@pytest.mark.parametrize(
    ("box", "floor"),
    [
        ({"shape": "cube", "meshSize": [2, 3, 4]}, {"shape": "plane", "meshSize": [60, 40]}),
        ({"shape": "cube", "x": 2, "y": 3, "z": 4}, {"shape": "plane", "x": 60, "z": 40}),
    ],
)
def test_a_primitive_has_the_size_that_stands_beside_its_shape(box, floor):
    parts = ({"Mesh": mesh, "Collider": {"size": [9, 9, 9]}} for mesh in (box, floor))
    scene = detected({"things": [{"pos": [1, 2, 3], "components": it} for it in parts]})
    source = scene.file.source
    looks = (scene.file.format.look_of(entity, source, source.project) for entity in scene.entities)
    sizes = [[dict(look.shape.lengths)[key] for key in ("width", "height", "depth")] for look in looks]
    assert sizes == [[2, 3, 4], [60, 0, 40]]


def test_z_is_up_where_with_y_up_all_would_be_below_the_ground():
    detected({"things": [{"pos": position} for position in ([0, 0, 12], [-2, -4, 1], [0, -3, 20])]})
    assert project_file()["space"]["up"] == "z"


def test_shaky_guesses_are_assumed_and_not_found(capsys):
    things = [{"name": "Well", "at": [1, 2, 3], "rot": [0, 3, 0]}, {"name": "Cart", "at": [4, 5, 6], "on": "Well"}]
    detected({"things": things})
    found, assumed = capsys.readouterr().out.split("Assumed:")
    for guess in ('position "at"', 'parent "on"', "in degrees"):
        assert guess in assumed
        assert guess not in found
