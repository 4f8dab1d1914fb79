"""When a layout changes, the scene takes in what it now reads before any export could write that away."""

import json
from pathlib import Path

import bpy
import pytest

from levelsmith import api

from ..helpers import import_file, open_blend, save, use_project

FILE = Path("levels/town.json")
DOORS = 'format = "f"\n[formats.f.lists.doors]\nkind = "door"\n'
MORE = DOORS + 'fields.one_way = "oneWay"\n[formats.f.lists.nests]\nkind = "spawner"\n'
LEVEL = {
    "name": "town",
    "doors": [{"name": "Gate", "position": [1, 0, 0], "oneWay": True}],
    "nests": [{"name": "Rats", "position": [4, 0, 0]}],
}


def start(layout):
    use_project(layout)
    FILE.parent.mkdir()
    FILE.write_text(json.dumps(LEVEL))
    import_file(FILE)
    bpy.data.objects["Gate"].location.x = 2
    save()


def with_gate_at(position):
    return LEVEL | {"doors": [LEVEL["doors"][0] | {"position": position}]}


@pytest.mark.parametrize("then", ["export", "open", "merge"])
def test_entries_and_keys_that_are_read_only_now_are_taken_in(then):
    start(DOORS)
    Path("levelsmith.toml").write_text(MORE)
    open_blend() if then == "open" else getattr(bpy.ops.levelsmith, then)()
    assert bpy.data.objects["Rats"].location.x == 4
    assert api.get_field(bpy.data.objects["Gate"], "one_way") is True
    bpy.ops.levelsmith.export()
    assert json.loads(FILE.read_bytes()) == with_gate_at([2, 0, 0])


def test_entries_that_are_no_longer_read_stay_in_the_file():
    start(MORE)
    Path("levelsmith.toml").write_text(DOORS)
    bpy.ops.levelsmith.export()
    assert json.loads(FILE.read_bytes()) == with_gate_at([2, 0, 0])
    assert "Rats" not in bpy.data.objects


def test_correcting_a_layouts_units_changes_the_scene_and_not_the_file():
    start(MORE)
    bpy.ops.levelsmith.export()
    before = FILE.read_bytes()
    Path("levelsmith.toml").write_text(MORE + "[formats.f.space]\nunits_per_meter = 2\n")
    bpy.ops.levelsmith.export()
    assert (FILE.read_bytes(), bpy.data.objects["Rats"].location.x) == (before, 2)
