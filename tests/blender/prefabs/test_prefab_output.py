"""What the project file can ask for: the names of prefabs on their entities, and a file for each prefab."""

import json
import shutil
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.core.files.gltf import Glb
from levelsmith.scene.reading.open_levels import known_levels

from ..helpers import add_cube, duplicate, import_file, open_blend, place, save, start_over, use_project
from .test_prefabs import make_prefab, place_prefab, unpack

ops = bpy.ops.levelsmith
LEVEL, POST = Path("levels/Scene.json"), Path("levels/Post.prefab.json")
FILES = '[export]\nprefab_files = "levels"\n'


def by_name(path):
    return {entity["name"]: entity for entity in json.loads(path.read_text())["entities"]}


def build_post(project, *art):
    use_project(project)
    guard, gate = place("spawner", "Guard", (5, 6, 0)), place("door", "Gate", (7, 6, 1))
    api.set_field(gate, "key", guard)
    return make_prefab(*art, gate, guard, name="Post")


def set_count(count):
    api.set_field(bpy.data.objects["Guard"], "count", count)


def test_nothing_is_added_unless_it_is_asked_for():
    build_post("")
    ops.export()
    assert "prefab" not in LEVEL.read_text()
    assert not list(Path().rglob("*.prefab.*"))


def test_entities_name_their_prefab_and_instance():
    post = build_post("")
    place("prop", "Well")
    ops.export()
    Path("levelsmith.toml").write_text("[export]\nprefab_names = true\n")
    LEVEL.write_text(LEVEL.read_text().replace('"count": 1', '"count": 4'))
    ops.reload()  # From a file that doesn't name them yet.
    ops.export()
    found, label = by_name(LEVEL), {"name": "Post", "instance": post["ls_id"]}
    assert [found[name].get("prefab") for name in ("Guard", "Gate", "Well")] == [label, label, None]
    before = LEVEL.read_bytes()
    save()

    start_over()
    import_file(LEVEL)
    ops.export()
    assert LEVEL.read_bytes() == before
    duplicate(bpy.data.objects["Guard"])
    ops.export()
    assert "prefab" not in by_name(LEVEL)["Guard.001"]

    LEVEL.write_bytes(before)
    open_blend()
    unpack(bpy.data.objects["Post"])
    ops.export()
    assert "prefab" not in LEVEL.read_text()


def test_a_prefabs_file_has_its_own_values_about_its_origin_and_is_no_level():
    build_post(FILES, add_cube(location=(7, 8, 1)))
    bpy.data.collections["Post"].instance_offset = (5, 6, 0)
    place_prefab((20, 0, 0), "Post")
    ops.choose_member(member="Guard")
    ops.edit_as_json(field="count", text="9")
    ops.export()
    data, found = json.loads(POST.read_text()), by_name(POST)
    assert (data["levelsmith_prefab"], data["name"], data["settings"]) == (1, "Post", {"geometry": "Post.prefab.glb"})
    assert (found["Guard"]["position"], found["Gate"]["position"]) == ([0, 0, 0], [2, 1, 0])
    assert found["Guard"]["fields"]["count"] == 1
    assert found["Gate"]["fields"]["key"] == {"level": ".", "entity": found["Guard"]["id"]}
    cube, root = Glb.parse(Path("levels/Post.prefab.glb").read_bytes()).document["nodes"]
    assert [a + b for a, b in zip(cube["translation"], root["translation"], strict=True)] == [2, 1, -2]
    known = known_levels(bpy.context.scene)
    assert ([level.name for level in known.levels], known.errors) == (["Scene"], {})
    with pytest.raises(RuntimeError, match="is a prefab for the game to spawn, not a level"):
        import_file(POST)


def test_a_solid_mesh_of_a_prefab_has_its_triangles_beside_it():
    cube = add_cube(location=(7, 8, 1))
    ops.set_solid(how="MESH")
    build_post(FILES, cube)
    ops.export()
    [node] = Glb.parse(Path("levels/Post.prefab.collision.glb").read_bytes()).document["nodes"]
    assert node["name"] == by_name(POST)["Cube Collider"]["id"]


def test_a_file_that_someone_else_changed_is_not_overwritten():
    build_post(FILES)
    ops.export()
    set_count(2)
    ops.export()
    theirs = POST.read_text().replace('"count": 2', '"count": 7')
    POST.write_text(theirs)
    ops.export()
    assert POST.read_text() == theirs
    set_count(3)
    with pytest.raises(RuntimeError, match=r"is not as this \.blend left it"):
        ops.export()
    assert (POST.read_text(), by_name(LEVEL)["Guard"]["fields"]["count"]) == (theirs, 2)
    ops.export(force=True)
    assert by_name(POST)["Guard"]["fields"]["count"] == 3


def test_a_file_that_another_computer_exported_from_this_blend_is_its_own():
    build_post(FILES)
    save()
    ops.export()
    shutil.rmtree(".levelsmith")
    open_blend()
    set_count(2)
    ops.export()
    assert by_name(POST)["Guard"]["fields"]["count"] == 2


def test_a_prefab_whose_name_is_no_file_name_does_not_hold_up_the_level(capfd):
    build_post(FILES)
    bpy.data.collections["Post"].name = "../Post"
    ops.export()
    assert 'Prefab "../Post" was not written' in capfd.readouterr().out
    assert (len(by_name(LEVEL)), list(Path().rglob("*.prefab.*"))) == (2, [])
