"""A tile type's field may be a link, which each layer keeps in its palette."""

import json
from pathlib import Path

import bpy
import pytest
from bpy import ops

from levelsmith.scene.sync import exporting, importing

from ..helpers import export, place, select, use_project


def link_of_pad(level):
    [layer] = level["layers"]
    [pad] = layer["palette"]
    return pad["fields"]["to"]["entity"]


def on_disk(name):
    return json.loads(Path(f"levels/{name}.json").read_text())


@pytest.fixture
def gate():
    use_project('[tiles.pad]\nfields.to = { type = "ref", default = { level = "Scene", entity = "gate" } }\n')
    gate = place("door", "Gate")
    gate["ls_id"] = "gate"
    return gate


def make_prefab(gate):
    select(gate)
    ops.levelsmith.make_prefab(name="Room")
    return bpy.context.object["ls_id"]


def paint_in_cave():
    home, cave = bpy.context.scene, bpy.data.scenes.new("cave")
    importing.show(cave)
    ops.levelsmith.paint_tiles(tile="pad", start=(0, 0))
    ops.levelsmith.export()
    importing.show(home)
    return cave


def test_it_follows_its_target_into_a_prefab(gate):
    ops.levelsmith.paint_tiles(tile="pad", start=(0, 0))
    instance_id = make_prefab(gate)
    assert link_of_pad(export()) == f"{instance_id}/gate"


def test_it_follows_from_a_level_that_is_only_a_file(gate):
    bpy.data.scenes.remove(paint_in_cave())
    instance_id = make_prefab(gate)
    assert link_of_pad(on_disk("cave")) == f"{instance_id}/gate"


def test_it_follows_the_id_that_an_engines_file_gives_its_target(gate):
    home, cave = bpy.context.scene, paint_in_cave()
    exporting.export_level(home, Path("levels/Scene.json"), "pvg")
    exporting.export_level(cave)
    assert link_of_pad(on_disk("cave")) == "Gate"
    gate.name = "Arch"
    exporting.export_level(home)
    assert link_of_pad(on_disk("cave")) == "Arch"
    exporting.export_level(cave)
    assert link_of_pad(on_disk("cave")) == "Arch"
