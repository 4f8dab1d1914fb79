"""An instance's own shape for a member, whose size and outline follow it."""

import json
from pathlib import Path

import bpy
import pytest

from levelsmith import api

from ..helpers import place, use_project
from .test_prefabs import make_prefab, unpack

ops = bpy.ops.levelsmith
FILE = Path("levels/Scene.json")
TRIANGLE = [[-3, 2], [3, 2], [0, -2]]
BOX = {"size": [2, 6, 2]}
CYLINDER = BOX | {"shape": "cylinder"}
POLYGON = {"shape": "polygon", "size": [6, 6, 4], "outline": TRIANGLE}


def written():
    ops.export()
    [zone] = json.loads(FILE.read_text())["entities"]
    return {name: value for name, value in zone["fields"].items() if name in POLYGON}


def set_in_prefab(name, value):
    api.set_field(bpy.data.objects["Zone"], name, value)


def override_with_triangle():
    ops.set_shape(shape="polygon")
    ops.edit_as_json(field="outline", text=json.dumps(TRIANGLE))
    assert written() == POLYGON


@pytest.fixture(autouse=True)
def instance():
    use_project("")
    zone = place("trigger", "Zone")
    for name, value in CYLINDER.items():
        api.set_field(zone, name, value)
    made = make_prefab(zone, name="Post")
    ops.choose_member(member="Zone")
    return made


def test_reset_of_a_shape_takes_its_size_and_outline_along(instance):
    override_with_triangle()
    ops.reset_override(field="outline")
    assert written() == BOX | {"shape": "polygon", "outline": [[-1, -1], [1, -1], [1, 1], [-1, 1]]}
    ops.set_shape(shape="sphere")
    assert written() == {"shape": "sphere", "size": [2, 2, 2]}
    ops.reset_override(field="shape")
    assert written() == CYLINDER
    assert "ls_overrides" not in instance


def test_a_box_writes_no_shape_and_can_be_given_one():
    set_in_prefab("shape", "polygon")
    ops.set_shape(shape="box")
    ops.export()
    ops.reload()
    assert written() == BOX
    ops.apply_override()
    ops.edit_as_json(field="shape", text='"cylinder"')
    assert written() == CYLINDER
    assert api.get_field(bpy.data.objects["Zone"], "shape") == "box"


def test_an_outline_is_not_written_once_the_prefab_is_round(instance):
    set_in_prefab("shape", "polygon")
    override_with_triangle()
    set_in_prefab("shape", "sphere")
    assert written() == {"shape": "sphere", "size": [4, 4, 4]}
    unpack(instance)
    assert written() == {"shape": "sphere", "size": [4, 4, 4]}


@pytest.mark.parametrize("field", ["", "shape", "outline"])
def test_a_shape_is_applied_whole(instance, field):
    override_with_triangle()
    ops.apply_override(field=field)
    assert written() == POLYGON
    assert "ls_overrides" not in instance


def test_a_teammates_box_arrives_as_an_override():
    ops.export()
    level = json.loads(FILE.read_text())
    del level["entities"][0]["fields"]["shape"]
    FILE.write_text(json.dumps(level))
    ops.reload()
    assert written() == BOX
    assert "ls_overrides" in bpy.data.objects["Post"]
