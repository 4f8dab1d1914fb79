"""What an export writes, where, and when it refuses."""

import json
import struct
from pathlib import Path

import bpy
import pytest
import yaml

from levelsmith import api

from ..helpers import (
    add_cube,
    export,
    exported,
    import_file,
    instance,
    new_collection,
    place,
    reopen,
    save,
    start_over,
    use_project,
)


def gltf_of(path):
    content = Path(path).read_bytes()
    magic, _, length, size = struct.unpack_from("<4sIII", content)
    assert (magic, length) == (b"glTF", len(content))
    return json.loads(content[20 : 20 + size])


def nodes_of(path):
    return sorted((node["name"], node.get("translation", [0, 0, 0])) for node in gltf_of(path)["nodes"])


def test_json_and_yaml_hold_the_same_data():
    for text in ("no", "on", "010", "1:30", "25921e05", "null", "~", "a: b", "#x", "json:[1]"):
        api.set_field(place("trigger", text), "event", text)
    level = export()
    bpy.ops.export_scene.levelsmith(filepath="level.yaml", format="yaml")
    assert yaml.safe_load(Path("level.yaml").read_bytes()) == level
    assert all(entity["fields"]["event"] == entity["name"] for entity in level["entities"])


def test_an_unchanged_level_is_not_touched_even_after_reordering():
    doors = [place(name=name) for name in "CAB"]
    add_cube()
    export()
    before = {path: path.stat().st_mtime_ns for path in Path().iterdir()}
    new_collection("Last", *reversed(doors))
    export()
    assert {path: path.stat().st_mtime_ns for path in Path().iterdir()} == before


def test_one_click_writes_to_the_projects_folder_in_its_format():
    use_project('format = "yaml"\nlevels = "data/maps"')
    place()
    bpy.ops.levelsmith.export()
    assert yaml.safe_load(Path("data/maps/Scene.yaml").read_bytes())["entities"][0]["name"] == "Door"


def test_without_a_project_the_first_export_says_where_later_ones_go():
    door = place()
    with pytest.raises(RuntimeError, match="Choose where"):
        bpy.ops.levelsmith.export()
    export("first.json")
    door.location.x = 3
    bpy.ops.levelsmith.export()
    assert json.loads(Path("first.json").read_bytes())["entities"][0]["position"] == [3, 0, 0]


def test_export_on_save_also_on_the_first_save():
    Path("levelsmith.toml").touch()
    place()
    bpy.context.scene.levelsmith.export_on_save = True
    save()
    assert json.loads(Path("levels/Scene.json").read_bytes())["entities"][0]["name"] == "Door"


def test_a_failed_export_on_save_still_saves(capfd):
    use_project()
    place().scale.x = 0
    bpy.context.scene.levelsmith.export_on_save = True
    reopen()
    assert "Door" in bpy.data.objects
    errors = capfd.readouterr().err
    assert ("scale is zero" in errors, "Traceback" in errors) == (True, False)


@pytest.mark.parametrize("name", ["../x", "CON", "a/b", "nul.txt", "x.", " "])
def test_a_name_that_is_no_file_name_writes_nothing(name, tmp_path):
    use_project()
    bpy.context.scene.name = name
    place()
    before = set(tmp_path.parent.rglob("*"))
    with pytest.raises(RuntimeError, match="another name"):
        bpy.ops.levelsmith.export()
    assert set(tmp_path.parent.rglob("*")) == before


@pytest.mark.parametrize("force", [False, True])
def test_a_file_from_a_newer_release_is_never_overwritten(force):
    Path("level.json").write_text('{"levelsmith": 2}', encoding="utf-8")
    place()
    with pytest.raises(RuntimeError, match="Upgrade"):
        export(force=force)
    assert Path("level.json").read_text(encoding="utf-8") == '{"levelsmith": 2}'


def test_a_project_file_that_never_loaded_stops_the_export():
    place()
    use_project('[space]\nupp = "z"')
    with pytest.raises(RuntimeError, match=r'space.upp.*"up"'):
        bpy.ops.levelsmith.export()


def test_editor_only_objects_and_collections_are_left_out():
    place(name="Kept")
    place(name="Note").levelsmith_editor_only = True
    outer = new_collection("Guides")
    outer.children.link(new_collection("Inner", place(name="Guide"), add_cube(), in_scene=False))
    outer.levelsmith_editor_only = True
    assert list(exported()) == ["Kept"]
    assert not list(Path().glob("*.glb"))


def test_the_glb_holds_this_levels_art_and_nothing_else():
    add_cube("Elsewhere")
    bpy.context.window.scene = bpy.data.scenes.new("town")
    add_cube("Floor", location=(1, 2, 3))
    add_cube("Hidden", location=(4, 0, 0)).hide_viewport = True
    instance(new_collection("Kit", add_cube("Pillar", location=(0, 1, 0)), in_scene=False), (10, 0, 0))
    add_cube("Crate")
    bpy.ops.levelsmith.make_entity(kind="prop")
    reopen()
    counts = [len(group) for group in (bpy.data.objects, bpy.data.meshes, bpy.data.scenes)]
    assert export()["settings"]["geometry"] == "town.glb"
    assert nodes_of("town.glb") == [("Floor", [1, 3, -2]), ("Hidden", [4, 0, 0]), ("Pillar", [10, 0, -1])]
    assert [len(group) for group in (bpy.data.objects, bpy.data.meshes, bpy.data.scenes)] == counts
    assert (bpy.context.scene.name, bpy.context.object.name) == ("town", "Crate")


def test_the_glb_has_modifiers_materials_and_text():
    cube = add_cube(size=1)
    cube.modifiers.new("Row", "ARRAY").count = 3
    cube.data.materials.append(bpy.data.materials.new("Brick"))
    bpy.ops.object.text_add()
    export()
    gltf = gltf_of("Scene.glb")
    (row,) = next(mesh for mesh in gltf["meshes"] if mesh["name"] == "Cube")["primitives"]
    assert gltf["accessors"][row["attributes"]["POSITION"]]["max"] == [2.5, 0.5, 0.5]
    assert gltf["materials"][row["material"]]["name"] == "Brick"
    assert [name for name, _ in nodes_of("Scene.glb")] == ["Cube", "Text"]


def test_the_setting_goes_when_the_last_mesh_does():
    cube = add_cube()
    export()
    bpy.data.objects.remove(cube)
    assert "geometry" not in export()["settings"]


def test_geometry_from_another_blend_is_not_harmed():
    add_cube("Castle")
    export()
    start_over()
    import_file("level.json")
    add_cube("Scribble")
    place()
    glb = Path(export()["settings"]["geometry"])
    assert [name for name, _ in nodes_of(glb)] == ["Castle"]
    export(force=True)
    assert [name for name, _ in nodes_of(next(Path().glob("*.glb")))] == ["Scribble"]


def test_a_mesh_in_edit_mode_is_exported_as_it_is_being_edited():
    cube = add_cube(size=2)
    bpy.context.scene.collection.objects.link(cube.copy())
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.transform.translate(value=(3, 0, 0))
    export()
    gltf = gltf_of("Scene.glb")
    meshes = [gltf["meshes"][node["mesh"]]["primitives"][0] for node in gltf["nodes"]]
    assert [gltf["accessors"][mesh["attributes"]["POSITION"]]["max"] for mesh in meshes] == [[4, 1, 1]] * 2
    assert cube.mode == "EDIT"


def test_maps_and_lists_that_a_script_stores_directly_are_exported_as_such():
    door = place()
    door["lv_loot"] = [{"item": "coin", "odds": [1, 2]}]
    door["lv_notes"] = {"words": ["a", "b"], "scene": bpy.context.scene}
    fields = exported()["Door"]["fields"]
    assert fields["loot"] == [{"item": "coin", "odds": [1, 2]}]
    assert fields["notes"] == {"words": ["a", "b"], "scene": "Scene"}
