"""Renames and git's conflicts, where one file holds several levels that have the same ids."""

import json
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.cli import main
from levelsmith.scene.sync import git_conflicts, outside_changes

from ...git import git, let_git_find_levelsmith
from ..helpers import import_file, open_blend, save, use_project

pytestmark = pytest.mark.slow

ops = bpy.ops.levelsmith
FILE = Path("levels/world.json")
PROJECT = """\
format = "f"
[kinds.chest]
fields.gold = { type = "int" }
[formats.f]
scenes = "scenes"
[formats.f.entries]
path = "entities"
keyed_by = "id"
parent = "parent"
[formats.f.lists.chests]
kind = "chest"
match = { type = "chest" }
fields.gold = "loot"
[formats.f.lists.doors]
kind = "door"
match = { type = "door" }
fields.target = { level = "to", entity = "via" }
"""


def world(first="Menu", second="Cave", golds=(1, 2)):
    def scene(name, other, gold):
        gate = {"type": "door", "name": "Gate", "position": [10.0, 0.0, 0.0], "to": other, "via": "g"}
        box = {"type": "chest", "name": "Box", "position": [1.0, 0.0, 0.0], "parent": "g", "loot": gold}
        return {"name": name, "entities": {"g": gate, "b": box}}

    return {"a": scene(first, second, golds[0]), "z": scene(second, first, golds[1])}


def write(scenes):
    """Keep the file's shape: its scenes are in a list, or in a map."""
    held = json.loads(FILE.read_bytes())["scenes"]
    FILE.write_text(json.dumps({"scenes": [*scenes.values()] if isinstance(held, list) else scenes}, indent=2))


def in_file():
    held = json.loads(FILE.read_bytes())["scenes"]
    return dict(zip("az"[-len(held) :], held, strict=True)) if isinstance(held, list) else held


@pytest.fixture(autouse=True, params=["{}", "[]"], ids=["map", "list"])
def _imported(empty_file, request):
    use_project(PROJECT)
    FILE.parent.mkdir()
    FILE.write_text(f'{{"scenes": {request.param}}}')
    write(world())
    import_file(FILE)
    save()


def show(name):
    (bpy.context.window.scene,) = (it for it in bpy.data.scenes if it.levelsmith.level_name == name)
    return bpy.context.scene


def box(name):
    return next(obj for obj in show(name).objects if obj.get("ls_id") == "b")


def export(*names):
    for name in names:
        assert outside_changes.changed_file(show(name)) is None
        ops.export()


@pytest.mark.parametrize("was_closed", [False, True])
def test_a_renamed_scene_keeps_its_links_and_unexported_work(was_closed):
    api.set_field(box("Menu"), "gold", 11)
    api.set_field(box("Cave"), "gold", 22)
    save()
    ops.rename_level(level="Cave", name="Mine")
    assert in_file() == world(second="Mine")
    if was_closed:
        open_blend()
    export("Mine", "Menu")
    assert (in_file(), [*FILE.parent.iterdir()]) == (world(second="Mine", golds=(11, 22)), [FILE])


def test_a_rename_does_not_excuse_a_pulled_change():
    write(world(golds=(1, 77)))
    show("Menu")
    ops.rename_level(level="Menu", name="Hall")
    export("Hall")
    show("Cave")
    with pytest.raises(RuntimeError, match="changed on disk"):
        ops.export()
    ops.merge()
    ops.export()
    assert in_file() == world(first="Hall", golds=(1, 77))


def test_a_renamed_field_keeps_each_scenes_value():
    api.set_field(box("Cave"), "gold", 22)
    ops.rename_definition(owner="chest", field="gold", to="coins")
    export("Cave", "Menu")
    assert (in_file(), api.get_field(box("Menu"), "coins")) == (world(golds=(1, 22)), 1)


def test_conflicts_in_two_scenes_are_settled_from_one(tmp_path, monkeypatch):
    let_git_find_levelsmith(tmp_path, monkeypatch)
    git("init", "--initial-branch=main")
    assert main(["git-setup"]) == 0
    git("add", "levels", "levelsmith.toml", ".gitattributes")
    git("commit", "--message", "Start")
    git("switch", "--create", "theirs")
    write(world(golds=(77, 88)))
    git("commit", "--all", "--message", "Theirs")
    git("switch", "main")
    for name, gold in (("Menu", 11), ("Cave", 22)):
        api.set_field(box(name), "gold", gold)
        export(name)
    git("commit", "--all", "--message", "Mine")
    assert git("merge", "theirs", check=False).returncode == 1

    titles = [conflict.title for conflict in git_conflicts.dispute_of(show("Menu")).conflicts]
    assert titles == ['Chest "Box" in "Menu"', 'Chest "Box" in "Cave"']
    ops.show_conflict(index=0)
    assert bpy.context.view_layer.objects.active == box("Menu")
    with pytest.raises(RuntimeError, match='in the level "Cave"'):
        ops.show_conflict(index=1)
    ops.settle_conflict(index=0, side="OURS")
    ops.settle_conflict(index=1, side="THEIRS")
    assert (in_file(), git("ls-files", "--unmerged").stdout) == (world(golds=(11, 88)), "")
    show("Cave")
    ops.merge()
    export("Cave", "Menu")
    assert (in_file(), api.get_field(box("Cave"), "gold")) == (world(golds=(11, 88)), 88)


def test_a_deleted_scene_is_not_taken_for_the_next():
    api.set_field(box("Cave"), "gold", 22)
    save()
    write({"z": world()["z"]})
    open_blend()
    assert [api.get_field(box(name), "gold") for name in ("Menu", "Cave")] == [1, 22]
    export("Cave")
    show("Menu")
    with pytest.raises(RuntimeError, match="no longer has it"):
        ops.export(force=True)
    assert in_file() == {"z": world(golds=(1, 22))["z"]}
