"""Importing a level and exporting it again changes only what was edited."""

import difflib
import json
import math
from pathlib import Path

import bpy
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from levelsmith import api

from ..helpers import duplicate, export, import_file, import_level, reopen, start_over

AWKWARD = """\
// Kept by hand.
{
\t"levelsmith": 1, "name": "town", "music": {"track": "day"},
\t"entities": [
\t\t{"id": "b", "kind": "door", "position": [1.0, 0.123456789012, 12345.678901]},
\t\t{
\t\t\t"id": "a", "name": "Idol", "kind": "relic", "parent": "b",
\t\t\t"position": [1e-3, 2, 3], /* near the door */
\t\t\t"rotation": [0, 0.7071, 0, -0.7071],
\t\t\t"scale": [1, -2, 0.333333333],
\t\t\t"fields": {
\t\t\t\t"gold": 3000000000, "handle": 18446744073709551615, "odds": 0.123456789012,
\t\t\t\t"a very long name of a field that no ID property of Blender's could ever have": [1, null],
\t\t\t},
\t\t\t"components": {"Health": {"max": 10}},
\t\t\t"author": "x"
\t\t},
\t\t{"id": "c", "kind": "camera", "position": [0, 0, 0], "fields": {"fov": 33.333333333, "active": true}},
\t\t{"id": "d", "kind": "camera", "position": [0, 0, 0], "parent": "gone", "fields": {"active": true}},
\t\t{"id": "e", "kind": "light", "position": [0, 0, 0], "fields": {"type": "tube", "color": [0.123456, 1, 1]}},
\t]
}
"""


def changed_lines(before, after):
    return [line for line in difflib.ndiff(before.splitlines(), after.splitlines()) if line[0] in "+-"]


@pytest.mark.parametrize(
    "content",
    [AWKWARD.encode(), AWKWARD.encode("utf-8-sig"), AWKWARD.encode("utf-16"), AWKWARD.replace("\n", "\r\n").encode()],
    ids=["plain", "mark", "utf-16", "crlf"],
)
def test_the_same_bytes_come_back_through_a_reopened_blend(content):
    Path("town.json").write_bytes(content)
    import_file("town.json")
    reopen()
    bpy.ops.export_scene.levelsmith(filepath="out.json")
    assert Path("out.json").read_bytes() == content


def test_moving_an_entity_changes_one_number():
    Path("town.json").write_text(AWKWARD, encoding="utf-8")
    import_file("town.json")
    bpy.data.objects["Idol"].location.z += 1
    bpy.ops.levelsmith.export()
    assert Path("town.json").read_text(encoding="utf-8") == AWKWARD.replace("[1e-3, 2, 3]", "[1e-3, 3, 3]")


def test_a_field_that_the_file_left_out_appears_once_it_is_set():
    import_level([{"id": "a", "kind": "door", "position": [0, 0, 0]}])
    api.set_field(bpy.data.objects["a"], "one_way", True)
    assert export()["entities"] == [{"id": "a", "kind": "door", "position": [0, 0, 0], "fields": {"one_way": True}}]


def test_a_copy_has_every_field_and_the_originals_unknown_keys():
    import_level([{"id": "~", "kind": "collider", "position": [0, 0, 0], "author": "x"}])
    duplicate(bpy.data.objects["~"])
    copy = export()["entities"][0]
    assert (copy["fields"], copy["author"]) == ({"size": [1, 1, 1], "walkable": False}, "x")


def test_yaml_keeps_its_comments_and_changes_one_line():
    text = "levelsmith: 1  # version\nentities:\n- id: a\n  kind: door\n  # by the well\n  position: [1, 2, 3]\n"
    Path("town.yaml").write_text(text, encoding="utf-8")
    import_file("town.yaml")
    reopen()
    bpy.data.objects["a"].location.x = 4
    bpy.ops.levelsmith.export()
    after = Path("town.yaml").read_text(encoding="utf-8")
    assert changed_lines(text, after) == ["-   position: [1, 2, 3]", "+   position: [4, 2, 3]"]
    assert yaml.safe_load(after)["entities"][0]["position"] == [4, 2, 3]


def test_an_import_is_in_blenders_axes_whatever_the_files_space():
    space = {"up": "z", "handedness": "left", "units_per_meter": 64}
    import_level([{"id": "a", "kind": "door", "position": [64, 128, 32]}], space=space)
    assert (bpy.context.scene.name, bpy.data.objects["a"].location[:]) == ("town", (1, -2, 0.5))
    assert api.get_field(bpy.data.objects["a"], "size") == [64, 16, 128]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"id": "a"', '"id": "b"', 'line 7: .*duplicate id "b", also on line 5'),
        ('"author": "x"', '"author": "x", "author": "y"', "line 16: .*author"),
        ('\t\t\t"author"', '<<<<<<< HEAD\n"author"', "line 16: .*conflict"),
        ("[1e-3, 2, 3]", "[1, 2]", 'line 8: entity "Idol": "position".*three numbers'),
        ('"kind": "relic", ', "", 'line [67]: entity "Idol": "kind" is missing'),
        ("\t]\n}\n", "", r"line \d+: "),
        ('"levelsmith": 1', '"levelsmith": 2', "line 3: .*Upgrade"),
        ('"levelsmith": 1,', "", "line 1: this is not a level"),
    ],
)
def test_a_bad_file_gets_file_line_and_cause_and_changes_nothing(old, new, message):
    Path("town.json").write_text(AWKWARD.replace(old, new), encoding="utf-8")
    with pytest.raises(RuntimeError, match=f"town.json, {message}"):
        import_file("town.json")
    assert (len(bpy.data.objects), len(bpy.data.scenes)) == (0, 1)


def number(low, high):
    return st.floats(low, high).map(lambda value: round(value, 9))


EXTENT = st.one_of(number(0.05, 20), number(-20, -0.05), st.just(1))
TRANSFORM = st.fixed_dictionaries(
    {
        "position": st.lists(number(-1e5, 1e5) | number(-3, 3), min_size=3, max_size=3),
        "rotation": st.lists(number(-1, 1), min_size=4, max_size=4).filter(lambda parts: math.hypot(*parts) > 0.1),
        "scale": st.lists(EXTENT, min_size=3, max_size=3),
        "kind": st.sampled_from(["door", "camera"]),
    }
)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(TRANSFORM, min_size=1, max_size=4), st.sampled_from("yz"), st.sampled_from(["left", "right"]))
def test_no_chain_of_transforms_is_altered_by_32_bit_floats(transforms, up, handedness):
    start_over()
    entities = [
        {"id": f"e{at}", **transform, **({"parent": f"e{at - 1}"} if at else {})}
        for at, transform in enumerate(transforms)
    ]
    path = import_level(entities, space={"up": up, "handedness": handedness, "units_per_meter": 16})
    before = json.loads(path.read_bytes())
    assert export() == before


@pytest.mark.parametrize("key", ["name", "id"])
@pytest.mark.parametrize("code", ["0000", "d800"])
def test_a_name_or_id_that_blender_cannot_hold_is_refused_before_anything_changes(key, code):
    path = Path("town.json").absolute()
    path.write_text(f'{{"levelsmith": 1, "{key}": "to\\u{code}wn"}}')
    with pytest.raises(RuntimeError, match=rf"town.json: the level's {key} holds \\u{code}"):
        bpy.ops.import_scene.levelsmith(filepath=str(path))
    assert len(bpy.data.scenes) == 1
