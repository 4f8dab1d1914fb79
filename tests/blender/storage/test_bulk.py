"""Reading and writing a whole level at once gives what one entity at a time would."""

import json
from itertools import combinations
from pathlib import Path

import bpy
import numpy as np
import pytest

from levelsmith.core.bulk import in_row_order
from levelsmith.core.geometry.numbers import round_lengths, round_rotation
from levelsmith.core.geometry.space import Space
from levelsmith.scene.objects.decomposing import Parts, game_parts
from levelsmith.scene.storage import id_properties
from levelsmith.scene.storage.tables import tables_of


@pytest.mark.parametrize("space", [Space(), Space("y", "left", 100), Space("z", "left", 0.5), Space("z", "right", 32)])
def test_transforms_are_rounded_as_single_ones_are(space):
    chance, count = np.random.default_rng(1), 2000
    lengths = (chance.uniform(-1, 1, (count, 3)) * 10.0 ** chance.integers(-5, 7, (count, 3))).astype(np.float32)
    turns = chance.normal(size=(count, 4)) * chance.integers(0, 2, (count, 4))
    turns[~turns.any(axis=1)] = (0, 0, -1, 0)
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    parts, aimed = Parts(lengths.astype(float), turns, lengths.astype(float), {}), [True, False] * (count // 2)
    expected = [
        (
            tuple(round_lengths(space.point_to_game(length), space.units_per_meter)),
            round_rotation(space.rotation_to_game(turn, is_aimed)),
            tuple(round_lengths(space.local_axes(is_aimed).swap(length))),
        )
        for length, turn, is_aimed in zip(lengths.tolist(), turns.tolist(), aimed, strict=True)
    ]
    assert repr(list(game_parts(parts, aimed, space))) == repr(expected)


def read_in_bulk(*objects):
    tables = tables_of(list(objects), "ls_kind", ".")
    return in_row_order(len(objects), ((rows, table.fields({})) for rows, table in tables))


def test_the_bulk_reader_decodes_whatever_a_script_has_stored():
    obj = bpy.data.objects.new("Odd", None)
    obj["ls_kind"] = "prop"
    odd = {"a": [1.5, 2], "b": ["x"], "c": {"d": 1}, "e": obj, "f": [], "g": "json:{", "h": "json:null", "i": b"x"}
    for name, value in odd.items():
        obj[f"lv_{name}"] = value
    id_properties.put_field(obj, "long" * 20, [None])
    assert read_in_bulk(obj) == [id_properties.fields(obj)]
    id_properties.drop_field(obj, "long" * 20)
    assert read_in_bulk(obj) == [id_properties.fields(obj)]


def test_objects_that_store_unlike_values_under_one_key_are_each_read_as_they_are():
    stored = [1, True, 2.5, "text", "json:[1]", "json: 2 ", "json:1,2", [1.0, 2.0], "json:null", "a json:1"]
    expected = [1, True, 2.5, "text", [1], 2, "json:1,2", [1.0, 2.0], None, "a json:1"]
    objects = [bpy.data.objects.new("Odd", None) for _ in stored]
    for obj, value in zip(objects, stored, strict=True):
        obj["ls_kind"], obj["lv_a"] = "prop", value
    for start, end in combinations(range(len(stored) + 1), 2):
        assert repr(read_in_bulk(*objects[start:end])) == repr([{"a": value} for value in expected[start:end]])


@pytest.mark.parametrize("format", ["json", "yaml"])
def test_each_export_sees_what_a_script_changed_without_an_update(format):
    path = Path(f"town.{format}").absolute()
    for number in range(3):
        bpy.ops.levelsmith.place(kind="spawner", name=f"Bats {number}", location=(4 * number, 0, 0))
    for count in (2, 1, True, 7):
        del bpy.data.objects["Bats 1"]["lv_count"]  # Or Blender would keep its type.
        bpy.data.objects["Bats 1"]["lv_count"] = count
        bpy.data.objects["Bats 2"].location.x = 20 + count
        bpy.ops.export_scene.levelsmith(filepath=str(path))
        text = path.read_text().replace('"', "")
        assert f"count: {json.dumps(count)}" in text.partition("Bats 1")[2].partition("interval")[0]
        assert f"position: [{20 + count}, 0, 0]" in text


def test_an_entity_whose_own_properties_were_edited_by_hand_still_exports():
    bpy.ops.levelsmith.place(kind="spawner")
    obj = bpy.context.object
    del obj["ls_id"], obj["ls_version"]
    obj["ls_version"] = "one"
    bpy.ops.export_scene.levelsmith(filepath=str(Path("town.json").absolute()))
    assert [entity["id"] for entity in json.loads(Path("town.json").read_text())["entities"]] == [obj["ls_id"]]
    assert obj["ls_id"]
