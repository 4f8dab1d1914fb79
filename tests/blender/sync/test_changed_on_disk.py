"""A level file that someone else changed is never overwritten unasked, and is taken in when that loses nothing."""

import json
from pathlib import Path

import bpy
import pytest

from ..helpers import add_cube, instance, new_collection, open_blend, place, save, use_project

FILE = Path("levels/Scene.json")


@pytest.fixture(autouse=True)
def _exported_level(empty_file):
    use_project()
    add_cube("Floor")
    place(name="Doomed")
    place(name="Gate", location=(1, 0, 0))
    bpy.ops.levelsmith.export()
    save()


def pull():
    """A teammate moves Gate, deletes Doomed, adds Well and bounds the grid."""
    level = json.loads(FILE.read_bytes())
    gate = next(entity for entity in level["entities"] if entity["name"] == "Gate")
    gate["position"] = [7, 0, 0]
    level["entities"] = [gate, {"id": "w", "name": "Well", "kind": "prop", "position": [0, 0, 2]}]
    level["settings"]["grid"]["size"] = [4, 6]
    FILE.write_text(json.dumps(level, indent=4), encoding="utf-8")
    return FILE.read_bytes()


def gate_in_file():
    return next(entity["position"] for entity in json.loads(FILE.read_bytes())["entities"] if entity["name"] == "Gate")


def test_export_refuses_until_forced():
    pulled = pull()
    with pytest.raises(RuntimeError, match="changed on disk"):
        bpy.ops.levelsmith.export()
    assert FILE.read_bytes() == pulled
    bpy.ops.levelsmith.export(force=True)
    assert gate_in_file() == [1, 0, 0]


def test_reloading_updates_in_place_and_leaves_the_art():
    gate, floor = bpy.data.objects["Gate"], bpy.data.objects["Floor"]
    floor.parent = bpy.data.objects["Doomed"]
    pulled = pull()
    bpy.ops.levelsmith.reload()
    assert sorted(bpy.context.scene.objects.keys()) == ["Floor", "Gate", "Well"]
    assert (gate.location[:], floor.location[:]) == ((7, 0, 0), (0, 0, 0))
    assert bpy.context.scene.levelsmith_grid.size[:] == (4, 6)
    bpy.ops.levelsmith.export()
    assert FILE.read_bytes() == pulled


def test_opening_catches_up_when_nothing_would_be_lost():
    pull()
    open_blend()
    assert bpy.data.objects["Gate"].location.x == 7


def test_opening_asks_when_both_changed(capfd):
    bpy.data.objects["Gate"].location.y = 5
    save()
    pull()
    open_blend()
    assert bpy.data.objects["Gate"].location[:] == (1, 5, 0)
    assert "both changed" in capfd.readouterr().err
    with pytest.raises(RuntimeError, match="changed on disk"):
        bpy.ops.levelsmith.export()


def test_a_broken_file_leaves_the_opened_level_as_it_was(capfd):
    FILE.write_text("<<<<<<< HEAD\n" + FILE.read_text(encoding="utf-8"), encoding="utf-8")
    open_blend()
    assert "Doomed" in bpy.data.objects
    assert "conflict" in capfd.readouterr().err


@pytest.mark.parametrize("reopened", [False, True])
def test_undoing_past_an_export_is_no_change_on_disk(reopened):
    bpy.ops.ed.undo_push()
    bpy.data.objects["Gate"].location.x = 2
    bpy.ops.levelsmith.export()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    if reopened:
        save()
        open_blend()
    bpy.ops.levelsmith.export()
    assert gate_in_file() == [1, 0, 0]


@pytest.mark.parametrize(
    ("moves", "instances", "objects"),
    [({"Gate": 3, "Doomed": 3}, [13], []), ({"Gate": 3, "Doomed": 0}, [], [10, 14]), ({}, [], [])],
    ids=["moved whole", "one member moved", "deleted"],
)
def test_a_prefab_instance_follows_what_a_teammate_did_to_its_members(moves, instances, objects):
    instance(new_collection("Room", bpy.data.objects["Gate"], bpy.data.objects["Doomed"], in_scene=False), (10, 0, 0))
    bpy.ops.levelsmith.export()
    level = json.loads(FILE.read_bytes())
    level["entities"] = [entity for entity in level["entities"] if entity["name"] in moves]
    for entity in level["entities"]:
        entity["position"][0] += moves[entity["name"]]
    FILE.write_text(json.dumps(level), encoding="utf-8")
    bpy.ops.levelsmith.reload()
    empties = [obj for obj in bpy.context.scene.objects if obj.type == "EMPTY"]
    assert [obj.location.x for obj in empties if obj.instance_collection] == instances
    assert sorted(obj.location.x for obj in empties if not obj.instance_collection) == objects
    bpy.ops.levelsmith.export()
    assert json.loads(FILE.read_bytes()) == level


def test_tiles_that_were_never_exported_are_not_reloaded_away(capfd):
    bpy.ops.levelsmith.new_project(directory=str(Path("other").absolute()), level_name="town", keep_scene=False)
    bpy.ops.levelsmith.paint_tiles(tile="grass", start=(0, 0))
    bpy.ops.wm.save_mainfile()
    empty = {"levelsmith": 1, "id": bpy.context.scene.levelsmith.level_id, "name": "town"}
    Path("other/levels").mkdir()
    Path("other/levels/town.json").write_text(json.dumps(empty), encoding="utf-8")
    open_blend("other/town.blend")
    assert "both changed" in capfd.readouterr().err
    bpy.ops.levelsmith.merge()
    bpy.ops.levelsmith.export()
    assert len(json.loads(Path("other/levels/town.json").read_bytes())["layers"]) == 1
