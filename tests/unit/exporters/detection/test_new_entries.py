"""What is written for a new entity, for a copy, and into a file that has no entry to follow."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.model.level import Entity
from levelsmith.exporters.engines.layouts.ids import IdMaker
from levelsmith.exporters.format import Source
from levelsmith.exporters.level_files import parse_level_file

from .scenes import Scene, data_of, detected

GATE = Entity("door0001", "door", "Gate", (1, 2, 3))


def read_again(scene, output):
    return Scene(parse_level_file(Source(output.text, scene.file.source.path, scene.file.source.project)))


def yard():
    """The marker has no transform, so not every entry has a scale."""
    turned = {"position": [1.23456789, 2.0, 3.0], "rotation": [0.0, 192.20293, 0.0], "scale": [1.1234567] * 3}
    return {
        "entities": [
            {"id": 7, "name": "Crate", "Transform": turned, "Body": {"mass": 2.0}},
            {"id": 9, "name": "Keg", "Transform": turned | {"position": [4.0, 5.0, 6.0]}},
            {"id": 12, "name": "Barrel", "Transform": turned | {"position": [7.0, 5.0, 6.0]}},
            {"id": 3, "name": "Marker", "Note": {"text": "here"}},
        ]
    }


def listed():
    def thing(id, name, x):
        place = {"position": [x, 2, 3], "rotation": [0, 0, 0, 1]}
        parts = [
            {"name": "Transform", "on": True, "id": 2**63 + 2**40 * id, "type": 1, "data": place},
            {"name": "Body", "on": True, "id": 2**62 + 2**41 * id, "type": 4, "data": {"mass": 2}},
        ]
        return {"id": id, "name": name, "components": parts}

    return {"things": [thing(7, "Crate", 1), thing(40, "Keg", 4)]}


def keyed():
    def thing(number, name):
        parts = [
            {"$type": "Transform", "Id": number * 3, "Position": [1.0, 2.0, 3.0]},
            {"$type": "Lock", "Id": number * 5},
            {"$type": "Body", "Id": number * 7, "Mass": 2.0},
        ]
        return {"Id": f"Thing<{number}>", "Name": name, "Components": {f"Part<{it['Id']}>": it for it in parts}}

    return {"Things": {it["Id"]: it for it in (thing(5_000_000_000_123, "Crate"), thing(7_000_000_000_456, "Keg"))}}


def test_a_new_entity_has_its_own_transform_and_not_a_siblings():
    output = detected(yard()).added(GATE)
    assert output.losses == ()
    assert data_of(output)["entities"][-1]["Transform"] == {
        "position": [1, 2, 3],
        "rotation": [0, 0, 0],
        "scale": [1, 1, 1],
    }


def test_an_entry_that_gets_its_first_transform_is_only_moved():
    scene = detected(yard())
    marker = read_again(scene, scene.changed("Marker", position=(5, 0, 0)))["Marker"]
    assert (marker.position, marker.rotation, marker.scale) == ((5, 0, 0), (0, 0, 0, 1), (1, 1, 1))


@pytest.mark.parametrize("name", ["Crate.001", "Chest"])
def test_a_copy_has_its_originals_numbers_but_for_what_differs(name):
    scene = detected(yard())
    # As Blender hands it back: rounded, and with the rotation's other spelling.
    rotation = tuple(-round(part, 6) for part in scene["Crate"].rotation)
    copy = replace(scene["Crate"], id="copy0001", name=name, position=(1.2346, 8, 3), rotation=rotation)
    entry = data_of(scene.added(replace(copy, scale=(1.1235,) * 3)))["entities"][-1]
    assert entry["Transform"] == yard()["entities"][0]["Transform"] | {"position": [1.23456789, 8, 3]}


def test_a_copy_keeps_its_empty_components_in_their_order_and_under_their_new_ids():
    things = data_of(detected(keyed()).copied("Crate"))["Things"]
    key, copy = list(things.items())[-1]
    assert re.fullmatch(r"Thing<\d{9,}>", key)
    assert copy["Id"] == key
    assert [part["$type"] for part in copy["Components"].values()] == ["Transform", "Lock", "Body"]
    assert list(copy["Components"]) == [f"Part<{part['Id']}>" for part in copy["Components"].values()]
    assert len({key for thing in things.values() for key in thing["Components"]}) == 9


@pytest.mark.parametrize(
    ("ids", "pattern"),
    [
        (["e1", "e2"], "e3"),
        (["node2d(008)", "node2d(009)"], r"node2d\(010\)"),
        (["Root", "E[5000000000123]", "E[7000000000456]"], r"E\[\d{9,16}\]"),
        (["Player1"], "wish"),
        (["Cube1", "Cube2", "Player"], "wish"),
    ],
)
def test_ids_of_a_text_a_number_and_a_text_are_followed(ids, pattern):
    assert re.fullmatch(pattern, IdMaker(ids).make("seed", "wish"))


def test_a_new_type_of_component_has_the_keys_of_every_component_and_keeps_them():
    scene = detected(listed())
    output = scene.added(GATE, Entity("trig0001", "trigger", "Alarm"))
    door, trigger = (thing["components"][1] for thing in data_of(output)["things"][2:])
    assert list(door) == ["name", "on", "id", "type", "data"]
    assert (door["name"], door["on"], door["type"], trigger["type"]) == ("Door", True, 100, 101)
    assert output.losses[0].startswith('Door "Gate": the file has no Door component yet to show its "type"')

    # The entity in Blender knows nothing of those keys.
    output = read_again(scene, output).changed("Gate", position=(4, 4, 4), components={})
    assert data_of(output)["things"][2]["components"][1] == door


def there_and_back(content):
    detected(content)
    assert main(["convert", "town.json", "-o", "out", "--format", "json"]) == 0
    assert main(["convert", "out/town.json", "-o", "back", "--format", "game"]) == 0
    return json.loads(Path("back/town.json").read_text())


def test_a_file_that_is_written_afresh_has_the_engines_ids():
    things = there_and_back(listed())["things"]
    assert [thing["id"] for thing in things] == [7, 40]
    parts = [part for thing in things for part in thing["components"]]
    assert [(part["name"], part["type"]) for part in parts] == [("Transform", 1), ("Body", 4)] * 2
    assert len({part["id"] for part in parts if 2**24 < part["id"] < 2**64}) == 4


def test_a_file_that_is_written_afresh_has_the_engines_shapes():
    things = there_and_back(keyed())["Things"]
    assert list(things) == list(keyed()["Things"])
    for thing in things.values():
        parts = {part["$type"]: (key, part) for key, part in thing["Components"].items()}
        assert parts.keys() == {"Transform", "Lock", "Body"}
        assert all(key == f"Part<{part['Id']}>" for key, part in parts.values())
        assert repr(parts["Transform"][1]["Position"]) == "[1.0, 2.0, 3.0]"


def test_a_loss_in_a_detected_layout_is_said_in_plain_words():
    output = detected(yard()).changed("Keg", tags=["wet"])
    assert output.losses == ("Prop \"Keg\": the engine's file can't hold its tags, so the game won't get that",)


def test_entries_without_names_are_renumbered_though_they_are_untouched():
    scene = detected({"things": [{"pos": [x, 2, 3]} for x in range(4)]})
    assert scene.deleted("things#1").ids == {"things#0": "things#0", "things#2": "things#1", "things#3": "things#2"}
