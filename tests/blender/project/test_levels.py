"""The project's levels: making, opening, renaming and exporting them, also across .blends."""

import json
import shutil
import tomllib
from pathlib import Path

import bpy
import pytest

from levelsmith import api, cli
from levelsmith.scene.project import watching

from ..helpers import add_cube, import_file, open_blend, place, save, start_over
from ..two_blends import files, level_file, make_game, rename, target_in_file

ops = bpy.ops.levelsmith


@pytest.fixture(autouse=True)
def game():
    make_game()


def marked():
    bpy.context.view_layer.update()
    return [row.name for row in watching.rows(bpy.context.scene) if row.is_unexported]


def start():
    return tomllib.loads(Path("levelsmith.toml").read_text())["start"]


def test_rename_moves_the_files_and_changes_only_the_names():
    before = files()
    bpy.context.scene.levelsmith_name = "city"
    after = files()
    assert sorted(after) == ["city.glb", "city.json", "house.json"]
    assert after["house.json"] == before["house.json"].replace(b'"town"', b'"city"')
    assert after["city.json"] == before["town.json"].replace(b'"town', b'"city')
    assert Path("levelsmith.toml").read_text() == 'start = "city"  # first\n'
    assert bpy.context.scene.name == "city"
    assert marked() == []
    ops.export()
    assert files() == after


def test_rename_leaves_unexported_work_unexported():
    bpy.data.objects["Gate"].location.x = 7
    rename("town", "city")
    assert level_file("city")["entities"][0]["position"] == [1, 0, 0]
    assert marked() == ["city"]
    ops.export()
    assert level_file("city")["entities"][0]["position"] == [7, 0, 0]


@pytest.mark.parametrize("level", ["town", "house"])
def test_undo_and_redo_of_a_rename_cover_the_files(level):
    before = files()
    bpy.ops.ed.undo_push()
    rename(level, "keep")
    bpy.ops.ed.undo_push()
    after = files()
    bpy.ops.ed.undo()
    assert (files(), start(), bpy.context.scene.levelsmith_name) == (before, "town", "town")
    ops.export()
    assert files() == before
    bpy.ops.ed.redo()
    ops.export()
    assert files() == after


def test_undoing_a_rename_after_an_export_still_lets_the_level_export():
    bpy.ops.ed.undo_push()
    rename("town", "city")
    bpy.data.objects["Gate"].location.x = 7
    ops.export()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    ops.export()
    assert level_file("town")["entities"][0]["position"] == [1, 0, 0]
    assert not Path("levels/city.json").exists()


@pytest.mark.parametrize("name", ["house", "HOUSE", "../x", "CON", "a/b", "", "notes"])
def test_a_bad_name_changes_nothing(name):
    Path("levels/notes.json").write_text("{}")
    before = files()
    with pytest.raises(RuntimeError, match="another name"):
        rename("town", name)
    assert (files(), bpy.context.scene.levelsmith_name) == (before, "town")


def test_a_name_that_differs_only_in_how_its_accent_is_composed_is_taken():
    rename("town", "caf\u00e9")
    with pytest.raises(RuntimeError, match="another name"):
        bpy.ops.levelsmith.new_level(name="cafe\u0301")


def test_a_name_may_change_by_letter_case_alone():
    rename("town", "Town")
    assert sorted(files()) == ["Town.glb", "Town.json", "house.json"]


def edit_house():
    open_blend("house.blend")
    bpy.data.objects["Front"].location.x = 9
    save("house.blend")
    open_blend("town.blend")


def test_a_closed_blend_with_unexported_changes_follows_renames():
    edit_house()
    rename("town", "city")
    rename("house", "home")
    shutil.rmtree(".levelsmith")  # As on a teammate's computer.
    open_blend("house.blend")
    assert bpy.context.scene.levelsmith_name == "home"
    ops.export()
    assert sorted(files()) == ["city.glb", "city.json", "home.json"]
    assert level_file("home")["entities"][0]["position"] == [9, 0, 0]
    assert target_in_file("home", "Front") == ("city", "Gate")


def test_a_closed_blend_follows_two_levels_that_swapped_names():
    edit_house()
    for old, new in (("town", "spare"), ("house", "town"), ("spare", "house")):
        rename(old, new)
    open_blend("house.blend")
    ops.export()
    assert level_file("town")["entities"][0]["position"] == [9, 0, 0]
    assert target_in_file("town", "Front") == ("house", "Gate")


def test_links_follow_the_level_and_not_a_new_one_with_its_old_name():
    rename("town", "city")
    ops.new_level(name="town")
    open_blend("house.blend")
    assert api.get_field(bpy.data.objects["Front"], "target")["level"] == "city"


def test_a_rename_holds_if_its_blend_is_not_saved():
    rename("town", "city")
    open_blend("town.blend")
    ops.export()
    assert sorted(files()) == ["city.glb", "city.json", "house.json"]


def test_a_level_without_an_id_is_followed_by_its_entities():
    door = {"id": "mouth", "name": "Mouth", "kind": "door", "position": [0, 0, 0]}
    Path("levels/cave.json").write_text(json.dumps({"levelsmith": 1, "entities": [door]}))
    api.set_field(bpy.data.objects["Gate"], "target", {"level": "cave", "entity": "mouth"})
    ops.open_level(level="cave")
    bpy.data.objects["Mouth"].location.x = 2
    save("town.blend")
    open_blend("house.blend")
    rename("cave", "mine")
    open_blend("town.blend")
    assert api.get_field(bpy.data.objects["Gate"], "target")["level"] == "mine"
    ops.export()
    assert level_file("mine")["entities"][0]["position"] == [2, 0, 0]
    assert "cave.json" not in files()


def test_renaming_a_second_level_of_one_name_leaves_the_first_alone():
    before = files()
    start_over()
    bpy.context.scene.name = "town"
    api.set_field(place(name="Near"), "target", place(name="Far"))
    save("other.blend")
    rename("town", "port")
    assert (files(), start()) == (before, "town")
    ops.export()
    assert target_in_file("port", "Near") == ("port", "Far")


def test_a_new_level_is_shown_and_exported_and_can_be_undone():
    bpy.ops.ed.undo_push()
    ops.new_level(name="cave")
    bpy.ops.ed.undo_push()
    assert (bpy.context.scene.name, level_file("cave")["entities"]) == ("cave", [])
    with pytest.raises(RuntimeError, match='level "house" already'):
        ops.new_level(name="House")
    bpy.ops.ed.undo()
    assert "cave.json" not in files()


def test_set_as_start():
    ops.set_start_level(level="house")
    assert Path("levelsmith.toml").read_text() == 'start = "house"  # first\n'
    with pytest.raises(RuntimeError, match='Did you mean "house"'):
        ops.set_start_level(level="hose")


def test_opening_another_blend_never_loses_work():
    Path("house.blend").rename("indoors.blend")
    bpy.data.objects["Gate"].location.x = 7
    with pytest.raises(RuntimeError, match="unsaved changes"):
        ops.open_level(level="house")
    ops.open_level(level="house", save=True)
    assert (Path(bpy.data.filepath).name, bpy.context.scene.name) == ("indoors.blend", "house")
    open_blend("town.blend")
    assert bpy.data.objects["Gate"].location.x == 7


def test_a_level_with_no_blend_is_imported_with_its_art_as_a_backdrop():
    open_blend("house.blend")
    Path("town.blend").write_bytes(b"not a blend")
    before = files()
    ops.open_level(level="town")
    assert sorted(obj.name for obj in bpy.context.scene.objects) == ["Floor", "Gate"]
    assert marked() == []
    ops.export()
    assert files() == before


def test_the_mark_follows_edits_of_entities_and_art():
    assert marked() == []
    for name in ("Gate", "Floor"):
        obj = bpy.data.objects[name]
        obj.location.z += 1
        assert marked() == ["town"]
        obj.location.z -= 1
        assert marked() == []
    add_cube("Wall")
    assert marked() == ["town"]
    ops.export()
    assert marked() == []


def test_a_file_that_moved_on_is_no_unexported_change():
    path = Path("levels/town.json")
    path.write_text(path.read_text().replace("Gate", "Portal"))
    assert marked() == []


def test_export_all_covers_closed_blends_and_leaves_the_open_one_alone():
    start_over()
    save("props.blend")
    edit_house()
    gate = bpy.data.objects["Gate"]
    gate.location.x = 7
    assert marked() == ["house", "town"]
    blends = {path: path.read_bytes() for path in Path().glob("*.blend")}
    ops.export_all()
    assert [level_file(name)["entities"][0]["position"][0] for name in ("house", "town")] == [9, 7]
    assert (marked(), gate.location.x) == ([], 7)
    assert {path: path.read_bytes() for path in blends} == blends


def test_export_all_names_a_blend_that_fails_and_goes_on():
    edit_house()
    Path("broken.blend").write_bytes(b"not a blend")
    with pytest.raises(RuntimeError, match=r"broken\.blend"):
        ops.export_all()
    assert level_file("house")["entities"][0]["position"] == [9, 0, 0]


def test_the_command_line_sees_no_stale_file_after_a_rename():
    rename("town", "city")
    assert cli.main(["export", ".", "--check"]) == 0


def test_the_example_opens_with_nothing_to_export(tmp_path):
    ops.open_example(directory=str(tmp_path / "example"))
    assert marked() == []
    ops.paint_tiles(tile="grass", start=(-9, -9), end=(-9, -9), mode="BRUSH")
    assert marked() == ["keep"]


def test_texts_named_level_and_entity_do_not_make_their_entity_a_link():
    fields = {"level": "yard", "entity": "north", "key": {"level": "yard", "entity": "p"}}
    portal = {"id": "p", "kind": "portal", "name": "Portal", "position": [0, 0, 0], "fields": fields}
    path = Path("levels/yard.json")
    path.write_text(json.dumps({"levelsmith": 1, "id": "yard0001", "name": "yard", "entities": [portal]}))
    import_file(path)
    bpy.ops.levelsmith.export()
    assert json.loads(path.read_text())["entities"] == [portal]
    bpy.ops.levelsmith.rename_level(level="yard", name="court")
    bpy.ops.levelsmith.export()
    [renamed] = json.loads(Path("levels/court.json").read_text())["entities"]
    assert renamed["fields"] == fields | {"key": {"level": "court", "entity": "p"}}
