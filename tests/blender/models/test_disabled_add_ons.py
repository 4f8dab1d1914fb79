"""An importer or exporter that the user has disabled stays so, until they enable it."""

import json
from pathlib import Path

import addon_utils
import bpy
import pytest

from levelsmith.cli import main
from levelsmith.scene import add_ons
from levelsmith.scene.models import model_updates
from levelsmith.scene.storage import marks
from levelsmith.scene.tiles import following

from ..helpers import add_cube, export, place, reopen, save, use_project
from ..model_files import shown_size, write_model

GLTF, FBX = "io_scene_gltf2", "io_scene_fbx"


@pytest.fixture(autouse=True)
def _enabled_afterwards():
    yield
    for add_on in (GLTF, FBX):
        if not addon_utils.check(add_on)[1]:
            bpy.ops.preferences.addon_enable(module=add_on)


def test_an_export_names_the_button_and_writes_nothing():
    bpy.ops.preferences.addon_disable(module=GLTF)
    place()
    export("entities.json")
    assert add_ons.missing() == []
    add_cube()
    with pytest.raises(RuntimeError, match=r"glTF 2\.0 add-on is disabled\. Click Enable glTF 2\.0"):
        export()
    assert not list(Path().glob("level.*"))
    assert (addon_utils.check(GLTF), add_ons.missing()) == ((False, False), [GLTF])

    bpy.ops.preferences.addon_enable(module=GLTF)
    assert add_ons.missing() == []
    assert Path(export()["settings"]["geometry"]).read_bytes().startswith(b"glTF")


@pytest.mark.parametrize(("add_on", "file", "is_reopened"), [(GLTF, "box.glb", True), (FBX, "box.fbx", False)])
def test_a_model_appears_once_its_importer_is_enabled(add_on, file, is_reopened):
    add_cube()
    getattr(bpy.ops.export_scene, "gltf" if add_on == GLTF else "fbx")(filepath=str(Path(file).absolute()))
    bpy.ops.object.delete()
    use_project(f'kinds.box.model = "{file}"')
    bpy.ops.preferences.addon_disable(module=add_on)
    assert "add-on is disabled" in marks.problem_of(place("box", "Box").instance_collection)
    assert addon_utils.check(add_on) == (False, False)

    bpy.ops.preferences.addon_enable(module=add_on)
    reopen() if is_reopened else model_updates.update_models()
    assert shown_size(bpy.data.objects["Box"]) == (2, 2, 2)


def highest_point():
    drawn = bpy.context.evaluated_depsgraph_get().object_instances
    return max((it.matrix_world @ v.co).z for it in drawn if it.object.type == "MESH" for v in it.object.data.vertices)


def test_tiles_take_their_model_once_its_importer_is_enabled():
    write_model(Path("spike.gltf"), size=(1, 7, 1))
    use_project('tiles.spike.model = "spike.gltf"')
    bpy.ops.preferences.addon_disable(module=GLTF)
    bpy.ops.levelsmith.paint_tiles(tile="spike", start=(0, 0))
    following.look_at_project(bpy.context.scene)
    assert highest_point() < 1

    bpy.ops.preferences.addon_enable(module=GLTF)
    following.look_at_project(bpy.context.scene)
    assert highest_point() == pytest.approx(7)


def test_the_command_line_says_that_it_uses_a_disabled_add_on(capsys):
    use_project()
    place()
    add_cube()
    save()
    bpy.ops.preferences.addon_disable(module=GLTF)
    assert main(["export", "work.blend"]) == 0
    assert "glTF 2.0 add-on is disabled. It is used for this command only" in capsys.readouterr().err
    (level,) = Path("levels").glob("*.json")
    assert level.with_name(json.loads(level.read_bytes())["settings"]["geometry"]).is_file()
