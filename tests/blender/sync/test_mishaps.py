"""What goes wrong around an export in real projects."""

import json
import shutil
from pathlib import Path

import bpy
import pytest

from levelsmith.cli import main
from levelsmith.scene.sync import outside_changes

from ..helpers import add_cube, export, open_blend, place, save, use_project

FILE = Path("levels/Scene.json")


@pytest.mark.parametrize("is_closed", [False, True])
def test_line_ends_that_git_changed_are_no_change_on_disk(is_closed):
    use_project()
    place(name="Old")
    bpy.ops.levelsmith.export()
    place(name="New")
    save()
    FILE.write_bytes(FILE.read_bytes().replace(b"\n", b"\r\n"))
    if is_closed:
        shutil.rmtree(".levelsmith")
        open_blend()
    assert outside_changes.changed_file(bpy.context.scene) is None
    bpy.ops.levelsmith.export()
    assert {entity["name"] for entity in json.loads(FILE.read_bytes())["entities"]} == {"Old", "New"}
    assert FILE.read_bytes().count(b"\r\n") == (FILE.read_bytes().count(b"\n") if is_closed else 0)


def test_an_artists_model_with_the_levels_name_is_replaced_only_by_force():
    add_cube()
    export("mine/level.json")
    model = Path("Scene.glb")
    bpy.ops.export_scene.gltf(filepath=str(model.absolute()))
    before = model.read_bytes()
    with pytest.raises(RuntimeError, match=r"would replace .*Scene.glb, which Levelsmith did not make"):
        export()
    assert main(["convert", "mine/level.json", "-o", ".", "--format", "yaml"]) == 1
    assert (model.read_bytes(), Path("level.json").exists(), Path("Scene.yaml").exists()) == (before, False, False)
    export(force=True)
    assert model.read_bytes() == Path("mine/Scene.glb").read_bytes()


def test_a_level_is_not_written_over_its_own_geometry():
    add_cube()
    with pytest.raises(RuntimeError, match="where its geometry goes"):
        export("Scene.glb", force=True)


def test_a_path_that_the_system_refuses_gives_no_traceback():
    place()
    with pytest.raises(RuntimeError, match=r"^Error: \S*x\.json"):
        export("x" * 300 + ".json")


@pytest.mark.parametrize("how", ["LINK_COPY", "FULL_COPY", "EMPTY"])
def test_a_scene_that_was_just_copied_goes_to_its_own_file(how):
    use_project()
    place()
    bpy.ops.levelsmith.export()
    before = FILE.read_bytes()
    bpy.ops.scene.new(type=how)
    bpy.ops.levelsmith.export(force=True)
    assert FILE.read_bytes() == before
    assert json.loads(Path("levels/Scene.001.json").read_bytes())["name"] == "Scene.001"


def test_undoing_a_levels_first_entity_leaves_it_its_file():
    use_project()
    bpy.ops.ed.undo_push()
    place(name="Old")
    bpy.ops.levelsmith.export()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    place(name="New")
    bpy.ops.levelsmith.export()
    assert [entity["name"] for entity in json.loads(FILE.read_bytes())["entities"]] == ["New"]
