"""A teammate's edit to a member that its instance can't simply override is never exported away."""

import json
from pathlib import Path

import bpy
import pytest

from levelsmith import api

from ..helpers import open_blend, place, save, start_over, use_project
from .test_prefabs import make_prefab

ops = bpy.ops.levelsmith
FILE = Path("levels/Scene.json")


def in_file():
    return {entity["name"]: entity for entity in json.loads(FILE.read_text())["entities"]}


def teammate_edits(edit):
    entities = in_file()
    edit(entities)
    FILE.write_text(json.dumps(json.loads(FILE.read_text()) | {"entities": list(entities.values())}))
    return entities


def move(entities):
    entities["Zone"]["position"][0] = 7


def make_box(entities):
    del entities["Zone"]["fields"]["shape"], entities["Zone"]["fields"]["outline"]


def remove(entities):
    del entities["Zone"]


@pytest.fixture(autouse=True)
def inner():
    use_project("")
    zone = place("trigger", "Zone")
    api.set_field(zone, "shape", "polygon")
    return make_prefab(zone, place("door", "Gate", (9, 0, 0)), name="Inner")


@pytest.mark.parametrize(("edit", "take_in"), [(move, open_blend), (make_box, ops.reload), (remove, ops.merge)])
def test_an_edit_three_prefabs_deep_is_kept(inner, edit, take_in):
    make_prefab(make_prefab(inner, name="Middle"), name="Outer")
    ops.export()
    save()
    theirs = teammate_edits(edit)
    take_in()
    ops.export()
    assert in_file() == theirs


def test_a_field_removed_from_a_linked_member_stops_the_export():
    holder = bpy.data.objects["Inner"]
    bpy.data.libraries.write("library.blend", {holder})
    start_over()
    save()
    with bpy.data.libraries.load(str(Path("library.blend").absolute()), link=True) as (_, linked):
        linked.objects = ["Inner"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    ops.export()
    teammate_edits(make_box)
    for _ in range(2):
        ops.reload()
        with pytest.raises(RuntimeError, match=r'"Zone": the file changed its field .*shape.*, but it is linked'):
            ops.export()
