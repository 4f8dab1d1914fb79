"""Files of the first release, with a .blend saved by Blender 4.2. Every later release must open them whole.

They are never made again: a change to what is stored comes with a migration that keeps these tests passing.
"""

import json
import shutil
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.cli import main
from levelsmith.core.files.gltf import Glb

from ..helpers import import_file, open_blend, reopen, save

FIXTURES = Path(__file__).parents[2] / "fixtures/version-1"
LEVELS = ("town", "cave")


@pytest.fixture(autouse=True)
def project(tmp_path):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)


def level_texts(folder):
    return {name: (folder / f"levels/{name}.json").read_text(encoding="utf-8") for name in LEVELS}


def test_the_level_files_check_clean():
    assert main(["check", "."]) == 0


def test_the_blend_alone_gives_its_level_files():
    shutil.rmtree("levels")
    open_blend()
    reopen()
    assert main(["export", "work.blend"]) == 0
    assert level_texts(Path()) == level_texts(FIXTURES)
    art, tiles = (Glb.parse(Path("levels", name).read_bytes()) for name in ("town.glb", "town.tiles.glb"))
    assert [node["name"] for node in art.document["nodes"]] == ["Wall"]
    assert tiles.document["meshes"]


@pytest.mark.parametrize("source", ["blend", "level files"])
def test_what_was_stored_can_be_read_and_edited(source):
    if source == "blend":
        open_blend()
    else:
        save("new.blend")
        for name in reversed(LEVELS):
            import_file(f"levels/{name}.json")
    chest = bpy.data.objects["Tür 扉"]
    nest = {"level": "town", "entity": bpy.data.objects["Nest"]["ls_id"]}
    stored = {"serial": 2**64 - 1, "weight": 0.123456789012, "label": "010", "loot": ["no", "sword"], "guard": nest}
    assert {name: api.get_field(chest, name) for name in stored} == stored
    assert api.get_components(chest) == {"Health": {"max": 40, "healer": nest}}
    assert (list(api.get_tags(chest)), api.get_setting(bpy.context.scene, "weather")) == (["wooden", "quest"], "rain")

    api.set_field(chest, "gold", 7)
    bpy.ops.levelsmith.export()
    expected = json.loads(level_texts(FIXTURES)["town"].replace('"gold": 250', '"gold": 7'))
    assert json.loads(level_texts(Path())["town"]) == expected
