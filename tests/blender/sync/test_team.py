"""Two people on one level: merging in Blender, comparing, and two clones of one repository."""

import json
import os
import shutil
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.cli import main
from levelsmith.scene.sync import comparison, merging

from ...git import git, let_git_find_levelsmith
from ..helpers import add_cube, import_file, open_blend, place, save, start_over, use_project

pytestmark = pytest.mark.slow

FILE = Path("levels/Scene.json")


def start(project=""):
    use_project(project)
    place(name="Gate", location=(1, 0, 1))
    place("spawner", "Nest", (5, 0, 0))
    bpy.ops.levelsmith.export()
    save()


def in_file():
    return {entity["name"]: entity for entity in json.loads(FILE.read_bytes())["entities"]}


def they_replace(*pairs):
    text = FILE.read_text(encoding="utf-8")
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    FILE.write_text(text, encoding="utf-8")


def test_merge_keeps_both_peoples_work():
    start()
    bpy.data.objects["Gate"].location.x = 3
    place("prop", "Well")
    they_replace(('"one_way": false', '"one_way": true'), ('"Nest"', '"Hive"'))
    bpy.ops.levelsmith.merge()
    bpy.ops.levelsmith.export()
    found = in_file()
    assert sorted(found) == ["Gate", "Hive", "Well"]
    assert (found["Gate"]["position"], found["Gate"]["fields"]["one_way"]) == ([3, 1, 0], True)


def test_conflicts_are_settled_one_by_one_and_nothing_is_written_before():
    start()
    bpy.data.objects["Gate"].location.x = 3
    api.set_field(bpy.data.objects["Nest"], "count", 5)
    they_replace(("[1, 1, 0]", "[9, 1, 0]"), ('"count": 1', '"count": 7'))
    bpy.ops.levelsmith.merge()
    titles = [conflict.title for conflict in merging.disputes[bpy.context.scene.session_uid].conflicts]
    bpy.ops.levelsmith.settle_conflict(index=titles.index('Door "Gate"'), side="THEIRS")
    with pytest.raises(RuntimeError, match="changed on disk"):
        bpy.ops.levelsmith.export()
    bpy.ops.levelsmith.settle_conflict(index=titles.index('Spawner "Nest"'), side="OURS")
    bpy.ops.levelsmith.export()
    assert (in_file()["Gate"]["position"], in_file()["Nest"]["fields"]["count"]) == ([9, 1, 0], 5)


def test_merging_a_file_that_has_no_ids():
    start('format = "pvg"')
    bpy.data.objects["Gate"].location.x = 3
    level = json.loads(FILE.read_bytes())
    level["entity_spawners"].insert(0, {"name": "Den", "pos": [7, 0, 0], "mood": "calm"})
    FILE.write_text(json.dumps(level, indent=1), encoding="utf-8")
    bpy.ops.levelsmith.merge()
    bpy.ops.levelsmith.export()
    level["doors"][0]["pos"] = [3, 1, 0]
    assert (json.loads(FILE.read_bytes()), "Den" in bpy.data.objects) == (level, True)


def test_comparing_with_the_last_commit():
    start()
    with pytest.raises(RuntimeError, match="not in the last commit"):
        bpy.ops.levelsmith.compare_with_commit()
    git("init")
    git("add", "--all")
    git("commit", "--message", "Start")
    bpy.data.objects["Gate"].location.x = 3
    bpy.data.objects.remove(bpy.data.objects["Nest"])
    place("prop", "Well")
    bpy.ops.levelsmith.export()
    bpy.ops.levelsmith.compare_with_commit()
    changes = comparison.current(bpy.context.scene).changes
    assert sorted((change.name, change.action) for change in changes) == [
        ("Gate", "moved"),
        ("Nest", "removed"),
        ("Well", "added"),
    ]


def test_a_teammate_without_the_blend_sees_the_geometry_and_leaves_it_whole():
    add_cube("Castle")
    start()
    glb = Path("levels/Scene.glb").read_bytes()
    start_over()
    import_file(FILE)
    assert bpy.context.scene.objects["Castle"].type == "MESH"
    bpy.data.objects["Gate"].location.x = 3
    bpy.ops.levelsmith.export()
    assert (in_file()["Gate"]["position"], Path("levels/Scene.glb").read_bytes()) == ([3, 1, 0], glb)
    assert json.loads(FILE.read_bytes())["settings"]["geometry"] == "Scene.glb"


def paint(name, cell):
    bpy.ops.levelsmith.paint_tiles(tile=name, start=cell, end=cell)


@pytest.mark.parametrize("kept", ["--ours", "--theirs"])
@pytest.mark.parametrize("saved_first", [False, True])
def test_two_clones_end_up_with_both_peoples_work(kept, saved_first, tmp_path, monkeypatch):
    let_git_find_levelsmith(tmp_path, monkeypatch)
    git("init", "--initial-branch=main", "one")
    os.chdir("one")
    use_project()
    paint("grass", (0, 0))
    start()
    Path(".gitignore").write_text("*.blend1\n", encoding="utf-8")
    assert main(["git-setup"]) == 0
    git("add", "--all")
    git("commit", "--message", "Start")
    git("clone", ".", "../two")
    for clone, name, tile, cell in (("one", "Gate", "water", (1, 0)), ("two", "Nest", "sand", (2, 0))):
        os.chdir(tmp_path / clone)
        open_blend()
        bpy.data.objects[name].location.y = 4
        paint(tile, cell)
        for step in (save, bpy.ops.levelsmith.export)[:: 1 if saved_first else -1]:
            step()
        git("commit", "--all", "--message", "Edit")
    assert main(["git-setup"]) == 0
    git("pull", "--no-rebase", check=False)
    assert git("diff", "--name-only", "--diff-filter=U").stdout.split() == ["work.blend"]
    git("checkout", kept, "work.blend")
    shutil.rmtree(".levelsmith")
    open_blend()
    assert [bpy.data.objects[name].location.y for name in ("Gate", "Nest")] == [4, 4]
    bpy.ops.levelsmith.export(force=True)
    (layer,) = json.loads(FILE.read_bytes())["layers"]
    row = layer["rows"][-layer["origin"][1]][-layer["origin"][0] :]
    assert [layer["palette"][number - 1]["name"] for number in row[:3]] == ["grass", "water", "sand"]


def test_a_last_commit_that_cannot_be_read_is_named_as_the_cause():
    start()
    path = next(Path("levels").glob("*.json"))
    path.write_bytes(b"\xff not text")
    git("init")
    git("add", "--all")
    git("commit", "--message", "Start")
    with pytest.raises(RuntimeError, match=rf"{path.name}, as the last commit has it, can't be read: .*UTF-8"):
        bpy.ops.levelsmith.compare_with_commit()
