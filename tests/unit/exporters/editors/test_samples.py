"""Real maps, against the values that were counted in them."""

import math
from collections import Counter

import pytest

from levelsmith.core.geometry import rotations
from levelsmith.core.tiles.layer import layers_of
from levelsmith.core.vectors import add
from levelsmith.exporters.level_files import levels_in

from ....other_editors import sample


def read(name):
    return [file.level for file in levels_in(sample(name))]


def filled(level):
    return {layer.name: len(layer.cells) for layer in layers_of(level)}


def links(levels):
    kinds = {(level.name, it.id): it.kind for level in levels for it in level.entities}
    found = ((it, ref) for level in levels for it in level.entities for _, ref in it.refs())
    return Counter(f"{it.kind} {kinds[ref['level'], ref['entity']]}" for it, ref in found)


def at(entity, pivot=(0.5, 0.5)):
    """Return a point of an entity's box, in cells."""
    across, _, down = entity.fields.get("size", (0, 0, 0))
    offset = ((pivot[0] - 0.5) * across, 0, (pivot[1] - 0.5) * down)
    return add(entity.position, rotations.rotate(entity.rotation, offset))[::2]


def test_ldtk_entities():
    (file,) = levels_in(sample("Entities.ldtk"))
    level, kinds = file.level, file.source.project.kinds
    assert (level.name, level.settings["grid"]["size"]) == ("Entities_demo", [51, 29])
    assert (list(filled(level)), filled(level)["Collisions"]) == (
        ["Bg", "Collisions tiles", "Collisions tiles 2", "Collisions"],
        1069,
    )
    assert Counter(it.tags[0] for it in level.entities) == {"GameEntities": 9, "Triggerables": 18}
    assert Counter(it.kind for it in level.entities) == Counter(
        Button=1, Chest=2, Door=4, Enemy=3, Exit=1, Item=1, MessagePopUp=3, PlayerStart=1, Repeater=2, SpotLight=4
    ) + Counter(Teleporter=2, TriggerArea=3)
    assert len(file.definitions.kinds) == 12
    enums = (("Item", "type"), ("Enemy", "type"), ("TriggerArea", "condition"))
    assert [len(kinds[kind].fields[name].values) for kind, name in enums] == [11, 4, 3]
    assert links([level]) == {
        "Button Door": 1,
        "Button Repeater": 1,
        "Enemy Door": 1,
        "Repeater Door": 2,
        "Repeater SpotLight": 3,
        "Teleporter Teleporter": 2,
        "TriggerArea MessagePopUp": 3,
        "TriggerArea Repeater": 1,
    }
    start = next(it for it in level.entities if it.kind == "PlayerStart")
    door = next(it for it in level.entities if it.id == "f80ee800-66b0-11ec-b121-9b6ebb5b8d6e")
    assert [tuple(map(math.floor, at(it))) for it in (start, door)] == [(4, 22), (34, 22)]
    assert [at(it, (0.5, 1)) for it in (start, door)] == [(72 / 16, 368 / 16), (552 / 16, 368 / 16)]
    assert door.fields["size"][::2] == [12 / 16, 2]


def test_ldtk_top_down():
    levels = read("Typical_TopDown_example.ldtk")
    assert [it.name for it in levels] == ["World_Level_0", "World_Level_1", "World_Level_2"]
    assert [it.settings["grid"]["size"] for it in levels] == [[32, 16], [16, 16], [16, 16]]
    assert [it.settings["world_position"] for it in levels] == [[16, 0, 0], [0, 0, 0], [48, 0, 0]]
    assert [len(it.entities) for it in levels] == [8, 8, 5]
    assert [filled(it)["Collisions"] for it in levels] == [200, 90, 73]
    assert [filled(it)["Custom_floor"] for it in levels] == [210, 102, 204]
    assert (levels[0].layers[-1]["name"], levels[0].layers[-1]["origin"]) == ("Wall_tops 3", [0, -1])
    kinds = Counter(it.kind for level in levels for it in level.entities)
    assert kinds == Counter(Button=3, Door=8, Item=8, Player=1, SecretWall=1)
    assert links(levels) == {"Button Door": 3, "Button SecretWall": 1}
    assert [at(it) for it in levels[0].entities if it.kind == "Player"] == [(10.5, 10.5)]
    assert [at(it, (0, 0)) for it in levels[1].entities if it.kind == "SecretWall"] == [(8, 12)]


def test_tiled_isometric():
    (level,) = read("isometric.tmx")
    by_id = {it.id: it for it in level.entities}
    assert filled(level) == {"Ground": 100, "Above": 6, "Above (Non-Iso)": 10, "Above (External)": 9}
    kinds = Counter(it.kind.removeprefix("tiled_") for it in level.entities)
    assert kinds == Counter(tile=6 + 1, polygon=2, point=1, text=1, ellipse=1, rectangle=1)
    assert by_id["22"].fields["tile"] == "external-iso-fantasy 32"
    assert (by_id["1"].name, by_id["1"].fields) == ("player", {"camera": True, "zoom": 5})
    assert (at(by_id["1"]), at(by_id["6"])) == ((3.3523, 3.4659), (-2.7109, 7.3359))
    assert "hidden" in by_id["6"].tags


def test_tiled_infinite():
    (file,) = levels_in(sample("isometric-infinite.tmj"))
    assert filled(file.level) == {"Ground": 367, "Above": 6, "Above (Non-Iso)": 10, "Above (External)": 9}
    columns, rows = zip(*layers_of(file.level)[0].cells, strict=True)
    assert (min(columns), max(columns), min(rows), max(rows)) == (-5, 14, -9, 14)
    (point,) = file.level.entities
    assert (point.id, at(point)) == ("24", pytest.approx((1.03125, -2.15625), abs=1e-4))
    assert file.source.project.kinds[point.kind].fields["zoom"].type == "float"


@pytest.mark.parametrize("suffix", ["tmx", "tmj"])
def test_tiled_orthogonal(suffix):
    (file,) = levels_in(sample(f"orthogonal-complex.{suffix}"))
    by_id, ground = {it.id: it for it in file.level.entities}, file.level.layers[0]["fields"]
    assert filled(file.level) == {"Ground": 100, "PlayerLayer": 37, "Above": 2, "InvisibleLayer": 1}
    assert len(by_id) == 5
    assert (at(by_id["1"]), by_id["1"].fields) == ((5.4583, 6.4167), {"camera": True, "zoom": 5})
    assert at(by_id["3"], (0, 0)) == pytest.approx((2.9583, 7.8333), abs=2e-4)
    assert by_id["4"].fields["tile"] == "Embedded 105"
    assert (len(ground), ground["obj"]) == (8, {"level": "orthogonal-complex", "entity": "1"})
    assert (ground["boolean"], ground["float-prop"], ground["int-prop"]) == (False, 123, 14)
    assert ground["some-color"] == pytest.approx([0x55 / 255, 0xAA / 255, 0], abs=1e-4)
    assert "Not carried over: the pictures in Cloud.png, which is missing" in file.losses
