"""Levels and doors in the engines' formats, whose files have no ids and name what they link to."""

from pathlib import Path

import bpy
import pytest

from levelsmith import api, cli
from levelsmith.scene.links import targets
from levelsmith.scene.project import watching

from ..helpers import add_cube, open_blend, place, save, start_over
from ..two_blends import rename

ops = bpy.ops.levelsmith


formats_with_links = pytest.mark.parametrize("preset", ["pvg", "babylon"])


def make_game(preset):
    """Leave town.blend open, with its door active."""
    assert cli.main(["new", ".", "--preset", preset]) == 0
    for name, door in (("house", "Back"), ("town", "Gate")):
        start_over()
        bpy.context.scene.name = name
        save(f"{name}.blend")
        add_cube("Floor")
        place("door", door, (1, 0, 0))
        ops.export()
        save(f"{name}.blend")


def make_linked_game(preset):
    make_game(preset)
    ops.create_other_side(level="house")
    ops.export()


def marked():
    bpy.context.view_layer.update()
    return [row.name for row in watching.rows(bpy.context.scene) if row.is_unexported]


def target_shown():
    return targets.describe(bpy.context.scene, api.get_field(bpy.context.object, "target"))


@formats_with_links
def test_there_and_back(preset):
    make_linked_game(preset)
    assert (marked(), target_shown()) == ([], ("To town (house)", True))
    ops.go_through(save=True)
    assert (Path(bpy.data.filepath).name, marked(), target_shown()) == ("house.blend", [], ("Gate (town)", True))
    ops.go_through(save=True)
    assert (Path(bpy.data.filepath).name, bpy.context.object.name) == ("town.blend", "Gate")


@formats_with_links
def test_renames_reach_a_closed_blend(preset):
    make_linked_game(preset)
    ops.go_through(save=True)
    ops.go_through(save=True)
    rename("town", "city")
    rename("house", "home")
    assert marked() == []
    ops.export()
    open_blend("house.blend")
    assert (bpy.context.scene.levelsmith_name, target_shown()) == ("home", ("Gate (city)", True))
    ops.export()
    assert [row.name for row in watching.rows(bpy.context.scene)] == ["city", "home"]
    assert sorted(path.name for path in Path().rglob("*.glb")) == ["city.glb", "home.glb"]


def test_a_file_that_cannot_hold_the_link_is_left_alone():
    make_game("helios")
    before = Path("Assets/Scenes/house.hvescn").read_bytes()
    with pytest.raises(RuntimeError, match="can't hold a door's target"):
        ops.create_other_side(level="house")
    assert Path("Assets/Scenes/house.hvescn").read_bytes() == before
    assert api.get_field(bpy.context.object, "target") is None


def test_a_helios_scene_follows_its_rename():
    make_game("helios")
    rename("house", "home")
    assert "scene_path: Scenes/home.hvescn" in Path("Assets/Scenes/home.hvescn").read_text()
    open_blend("house.blend")
    assert (bpy.context.scene.levelsmith_name, marked()) == ("home", [])
    ops.export()
    assert [path for path in Path("Assets").rglob("*") if "house" in str(path)] == []
    assert "house" not in Path("AssetRegistry.hvereg").read_text()


def test_a_model_that_is_found_by_name_follows_a_rename_right_after_its_first_export():
    assert cli.main(["new", ".", "--preset", "pvg"]) == 0
    bpy.context.scene.name = "town"
    save()
    place("collider", "Wall")
    ops.export()
    ops.export()
    add_cube("Floor")
    ops.export()
    ops.rename_level(name="city")
    assert [path.name for path in Path().rglob("*.glb")] == ["city.glb"]
