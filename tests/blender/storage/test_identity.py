"""Ids and links through copying, deleting, renaming and undo."""

from pathlib import Path

import bpy
import pytest

import levelsmith
from levelsmith import api

from ..helpers import duplicate, export, exported, import_level, open_blend, place, reopen, save, select, start_over


def linked_pair():
    near, far = place(name="Near"), place(name="Far", location=(5, 0, 0))
    api.set_field(near, "target", far)
    api.set_field(far, "target", near)
    return near, far


def target_of(entity):
    return entity["fields"]["target"]["entity"]


def test_the_original_keeps_its_id_when_the_copy_takes_a_lower_number():
    original = place(name="Door.002")
    api.set_field(place(name="Linker"), "target", original)
    before = exported()["Door.002"]["id"]
    (copy,) = duplicate(original)
    copy.name = "Door.001"
    after = exported()
    assert after["Door.002"]["id"] == target_of(after["Linker"]) == before
    assert after["Door.001"]["id"] != before


@pytest.mark.parametrize("how", ["duplicate", "script", "paste", "append"])
def test_copies_link_to_each_other(how):
    pair = linked_pair()
    before = exported()
    if how == "duplicate":
        duplicate(*pair)
    elif how == "paste":
        select(*pair)
        bpy.ops.view3d.copybuffer()
        bpy.ops.view3d.pastebuffer()
    elif how == "script":
        for obj in pair:
            bpy.context.scene.collection.objects.link(obj.copy())
    else:
        bpy.ops.wm.save_as_mainfile(filepath=str(Path("other.blend").absolute()), copy=True)
        files = [{"name": "Near"}, {"name": "Far"}]
        bpy.ops.wm.append(directory=str(Path("other.blend/Object").absolute()), files=files)
    after = exported()
    assert len({entity["id"] for entity in after.values()}) == 4
    assert (after["Near"], after["Far"]) == (before["Near"], before["Far"])
    assert target_of(after["Near.001"]) == after["Far.001"]["id"]
    assert target_of(after["Far.001"]) == after["Near.001"]["id"]


def test_a_lone_copy_keeps_its_link():
    near, _ = linked_pair()
    duplicate(near)
    found = exported()
    assert target_of(found["Near.001"]) == found["Far"]["id"]


def test_a_copied_scene_is_a_new_level():
    linked_pair()
    original = export()
    bpy.ops.scene.new(type="FULL_COPY")
    copy = export("copy.json")
    assert (copy["id"] != original["id"], copy["name"]) == (True, "Scene.001")
    first, second = copy["entities"]
    assert not {first["id"], second["id"]} & {entity["id"] for entity in original["entities"]}
    assert first["fields"]["target"] == {"level": "Scene.001", "entity": second["id"]}


def test_a_copy_made_without_the_add_on_is_found_by_the_level_file():
    place(name="Door.002")
    before = exported()["Door.002"]["id"]
    levelsmith.unregister()
    duplicate(bpy.data.objects["Door.002"])[0].name = "Door.001"
    save()
    levelsmith.register()
    open_blend()
    assert exported()["Door.002"]["id"] == before


def test_deleting_a_target_breaks_the_link_and_undo_mends_it(capfd):
    _, far = linked_pair()
    before = exported()
    bpy.ops.ed.undo_push()
    select(far)
    bpy.ops.object.delete()
    bpy.ops.ed.undo_push()
    capfd.readouterr()
    assert list(exported()) == ["Near"]
    assert "Near" in capfd.readouterr().out
    bpy.ops.ed.undo()
    assert exported() == before


def test_redo_gives_a_copy_the_same_id_again():
    door = place()
    bpy.ops.ed.undo_push()
    bpy.context.scene.collection.objects.link(door.copy())
    bpy.ops.ed.undo_push()
    before = exported()
    bpy.ops.ed.undo()
    bpy.ops.ed.redo()
    assert exported() == before


def test_renaming_an_entity_keeps_its_links():
    _, far = linked_pair()
    far.name = "Cellar"
    found = exported()
    assert target_of(found["Near"]) == found["Cellar"]["id"]


@pytest.mark.parametrize("names", [["x" * 100], ["y" * 300], ["Tür 扉"], ["Twin", "Twin"], [""], ["two\nlines"]])
def test_names_come_back_unchanged(names):
    import_level(
        [{"id": f"e{at}", "name": name, "kind": "prop", "position": [0, 0, 0]} for at, name in enumerate(names)]
    )
    reopen()
    assert [entity["name"] for entity in export("out.json")["entities"]] == names


def test_a_placed_name_holds_when_another_object_has_it():
    place(name="Gate")
    bpy.context.window.scene = bpy.data.scenes.new("Second")
    place(name="Gate")
    assert list(exported()) == ["Gate"]


@pytest.mark.parametrize("second", ["Scene", "scene"])
def test_two_blends_cannot_share_a_level_name(second):
    Path("levelsmith.toml").touch()
    place()
    save("first.blend")
    bpy.ops.levelsmith.export()
    before = Path("levels/Scene.json").read_bytes()
    start_over()
    bpy.context.scene.name = second
    place()
    save("second.blend")
    with pytest.raises(RuntimeError, match="Rename"):
        bpy.ops.levelsmith.export()
    assert [path.read_bytes() for path in Path("levels").iterdir()] == [before]


def test_a_new_entity_goes_before_the_first_greater_id():
    import_level([{"id": id, "kind": "prop", "position": [0, 0, 0]} for id in ("0b", "0a", "~z", "0c")])
    place()
    assert [entity.get("name", entity["id"]) for entity in export()["entities"]] == ["0b", "0a", "Door", "~z", "0c"]


def test_a_copy_does_not_take_a_name_that_its_original_once_had():
    place(name="Door")
    second = place(name="Door")
    assert second.name == "Door.001"
    second.name = "Door.007"
    (copy,) = duplicate(second)
    assert copy.name == "Door.001"
    assert sorted(exported()) == ["Door", "Door.001", "Door.007"]
