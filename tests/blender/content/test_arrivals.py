"""Entities and prefabs from another .blend, through the operators that a drop from the Asset Browser runs."""

from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.scene.models import library, model_updates
from levelsmith.scene.storage import levels

from ..helpers import add_cube, export, open_blend, place, save, select, start_over, use_project
from ..model_files import shown_size, write_model


@pytest.fixture(autouse=True)
def library_ids():
    write_model("chest.gltf", (1, 2, 3))
    use_project('[kinds.chest]\nmodel = "chest.gltf"\n')
    gate, key = place("door", "Gate"), place("chest", "Key")
    api.set_field(gate, "key", key)
    select(gate, key)
    bpy.ops.levelsmith.make_prefab(name="Room")
    place("chest", "Chest")
    add_cube()
    ids = {obj.name: obj.get("ls_id") for obj in bpy.data.objects}
    save("library.blend")
    start_over()
    save()
    return ids


def drop(type, name, link=False, **options):
    operator = bpy.ops.wm.link if link else bpy.ops.wm.append
    operator(directory=f"{Path('library.blend').absolute()}/{type}/", filename=name, **options)
    bpy.context.view_layer.update()
    model_updates.update_models()


@pytest.mark.parametrize("link", [False, True])
def test_an_entity_marks_the_level_and_shows_its_model(link):
    drop("Object", "Chest", link)
    assert levels.is_level(bpy.context.scene)
    assert [shown_size(obj) for obj in bpy.context.scene.objects] == [(1, 3, 2)]
    assert "geometry" not in export()["settings"]


def test_art_marks_nothing():
    drop("Object", "Cube")
    assert not levels.is_level(bpy.context.scene)


def test_each_appended_entity_gets_its_own_id_and_shares_the_model():
    drop("Object", "Chest")
    first = export()["entities"][0]["id"]
    drop("Object", "Chest")
    ids = {entity["id"] for entity in export()["entities"]}
    assert len(ids) == 2
    assert first in ids
    assert len(library.all_models()) == 1


@pytest.mark.skipif(bpy.app.version < (4, 3), reason="Blender 4.2 doesn't tell what was appended")
def test_an_appended_entity_does_not_keep_the_librarys_id_even_after_redo(library_ids):
    bpy.ops.ed.undo_push()
    bpy.ops.wm.append(directory=f"{Path('library.blend').absolute()}/Object/", filename="Chest")
    bpy.ops.ed.undo_push()
    bpy.context.view_layer.update()
    given = bpy.data.objects["Chest"]["ls_id"]
    bpy.ops.ed.undo()
    bpy.ops.ed.redo()
    assert bpy.data.objects["Chest"]["ls_id"] == given != library_ids["Chest"]


@pytest.mark.parametrize(("link", "instanced"), [(False, False), (False, True), (True, True)])
def test_a_prefab_dropped_twice_has_its_own_ids_and_links(link, instanced):
    for _ in range(2):
        drop("Collection", "Room", link, instance_collections=instanced)
    assert levels.is_level(bpy.context.scene)
    found = export()["entities"]
    keys = [entity["fields"]["key"]["entity"] for entity in found if entity["kind"] == "door"]
    assert sorted(keys) == sorted(entity["id"] for entity in found if entity["kind"] == "chest")
    assert len({entity["id"] for entity in found}) == 4
    save()
    open_blend()
    assert export()["entities"] == found


def test_an_appended_level_keeps_its_ids(library_ids):
    drop("Scene", "Scene")
    bpy.context.window.scene = bpy.data.objects["Chest"].users_scene[0]
    bpy.context.view_layer.update()
    assert bpy.data.objects["Chest"]["ls_id"] == library_ids["Chest"]
