"""Entities show their model files."""

import shutil
from pathlib import Path

import bpy
import pytest

import levelsmith
from levelsmith import api
from levelsmith.scene.models import library, model_updates
from levelsmith.scene.storage import marks

from ..helpers import add_cube, export, import_level, open_blend, place, reopen, save, select, use_project
from ..model_files import shown_size, write_model

CHEST = '[kinds.chest]\nmodel = "models/chest.gltf"\n'


@pytest.fixture
def chest():
    write_model("models/chest.gltf", (1, 2, 3))
    use_project(CHEST)
    return place("chest", "Chest")


def prop(model):
    obj = place("prop", "Prop")
    api.set_field(obj, "model", model)
    bpy.context.view_layer.update()
    model_updates.update_models()
    return obj


def test_a_placed_entity_shows_its_kinds_model_at_once(chest):
    assert shown_size(chest) == (1, 3, 2)
    assert marks.bounds_of(chest.instance_collection) == ((0.5, -1.5, 1), (1, 3, 2))
    assert (chest.name, bpy.context.object, len(bpy.data.scenes)) == ("Chest", chest, 1)
    assert list(bpy.context.scene.objects) == [chest]


def test_a_file_is_imported_once_and_is_not_level_art(chest):
    assert prop("models\\chest.gltf").instance_collection == chest.instance_collection
    assert (len(bpy.data.meshes), len(bpy.data.materials)) == (1, 1)
    level = export()
    assert "geometry" not in level["settings"]
    assert len(level["entities"]) == 2


def test_the_model_goes_with_the_field_and_with_the_entity(chest):
    cleared = prop("models/chest.gltf")
    api.set_field(cleared, "model", "")
    select(chest)
    bpy.ops.levelsmith.clear_entity()
    bpy.context.view_layer.update()
    model_updates.update_models()
    assert (shown_size(cleared), shown_size(chest)) == (None, None)
    save()
    assert (len(bpy.data.objects), len(bpy.data.meshes), len(bpy.data.materials)) == (2, 0, 0)


def test_a_changed_file_is_shown_and_leaves_nothing_behind(chest):
    write_model("models/chest.gltf", (40, 5, 6))
    model_updates.update_models()
    assert shown_size(chest) == (40, 6, 5)
    assert (len(bpy.data.objects), len(bpy.data.meshes), len(bpy.data.materials)) == (2, 1, 1)


def test_a_file_that_changed_while_the_blend_was_closed_is_shown(chest):
    save()
    write_model("models/chest.gltf", (4, 5, 6))
    open_blend()
    assert shown_size(bpy.data.objects["Chest"]) == (4, 6, 5)


def test_undo_keeps_showing_the_file_as_it_is_now(chest):
    bpy.ops.ed.undo_push()
    place("door", "Door")
    bpy.ops.ed.undo_push()
    write_model("models/chest.gltf", (40, 5, 6))
    model_updates.update_models()
    for step in (bpy.ops.ed.undo, bpy.ops.ed.redo, bpy.ops.ed.undo):
        step()
        assert shown_size(bpy.data.objects["Chest"]) == (40, 6, 5)
    assert "Door" not in bpy.data.objects


def test_an_imported_level_shows_its_models():
    write_model("tree.gltf", (1, 2, 3))
    import_level([{"id": "a", "name": "Tree", "kind": "prop", "position": [0, 0, 0], "fields": {"model": "tree.gltf"}}])
    assert shown_size(bpy.data.objects["Tree"]) == (1, 3, 2)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.gltf", None, "no such file"),
        ("a.gltf", "{", "can't be read"),
        ("a.gltf", '{"asset": {"version": "2.0"}, "nodes": [{"mesh": 7}]}', "can't be read"),
        ("a.glb", "glTF", "can't be read"),
        ("a.fbx", "rubbish", "can't be read"),
        ("a.obj", "# nothing", "no mesh"),
        ("a.max", "?", "can't be shown"),
    ],
)
def test_a_bad_file_shows_nothing_and_says_why(name, content, cause):
    use_project()
    if content:
        Path(name).write_text(content)
    obj = prop(name)
    assert cause in marks.problem_of(obj.instance_collection)
    assert (shown_size(obj), len(bpy.data.objects), len(bpy.data.scenes)) == (None, 1, 1)
    assert export()["entities"][0]["fields"]["model"] == name


def test_a_file_that_breaks_keeps_its_last_mesh_until_it_is_mended(chest):
    Path("models/chest.gltf").write_text("{")
    model_updates.update_models()
    assert shown_size(chest) == (1, 3, 2)
    assert marks.problem_of(chest.instance_collection)
    write_model("models/chest.gltf", (2, 2, 2))
    model_updates.update_models()
    assert (shown_size(chest), marks.problem_of(chest.instance_collection)) == ((2, 2, 2), "")


def test_a_change_to_a_file_that_the_model_names_is_noticed():
    use_project()
    Path("a.obj").write_text("mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 3\nv 0 2 0\nf 1 2 3\n")
    Path("a.mtl").write_text("newmtl m\nKd 1 0 0\n")
    obj = prop("a.obj")
    Path("a.mtl").write_text("newmtl m\nKd 0 0 1.0\n")
    model_updates.update_models()
    assert shown_size(obj) == (1, 3, 2)
    assert obj.instance_collection.objects[0].active_material.diffuse_color[:3] == (0, 0, 1)


def test_a_rigged_model_becomes_a_plain_mesh():
    cube = add_cube()
    bpy.ops.object.armature_add()
    select(cube, bpy.context.object)
    bpy.ops.object.parent_set(type="ARMATURE_AUTO")
    bpy.ops.export_scene.gltf(filepath=str(Path("hero.glb").absolute()))
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.armatures])
    use_project()
    assert shown_size(prop("hero.glb")) == (2, 2, 2)
    assert (len(bpy.data.armatures), len(bpy.data.collections)) == (0, 1)


def test_the_model_is_visible_without_the_add_on(chest):
    save()
    levelsmith.unregister()
    reopen()
    assert shown_size(bpy.data.objects["Chest"]) == (1, 3, 2)


def test_a_clone_of_the_project_imports_nothing_again(chest, tmp_path_factory):
    chest.instance_collection.objects[0]["seen"] = True
    save()
    open_blend(shutil.copytree(".", tmp_path_factory.mktemp("clone") / "game") / "work.blend")
    assert [model.objects[0].get("seen") for model in library.all_models()] == [True]
