"""Settling in Blender what git couldn't merge, and taking in work from a branch that missed a rename."""

import json
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.cli import main
from levelsmith.exporters.level_files import read_level_file
from levelsmith.scene.sync import git_conflicts
from levelsmith.scene.sync.exporting import export_level

from ...git import git, let_git_find_levelsmith
from ..helpers import open_blend, place, save, use_project

pytestmark = pytest.mark.slow

ops = bpy.ops.levelsmith
FILE = Path("levels/Scene.json")


@pytest.fixture(autouse=True)
def _with_the_driver(tmp_path, monkeypatch):
    let_git_find_levelsmith(tmp_path, monkeypatch)


def start_repository():
    ops.export()
    git("init", "--initial-branch=main")
    Path(".gitignore").write_text("site\n*.blend*\n.levelsmith\n", encoding="utf-8")
    assert main(["git-setup"]) == 0
    commit()


def commit():
    git("add", "--all")
    git("commit", "--message", "Edit")


def on_their_branch(edit):
    git("switch", "--create", "theirs")
    edit()
    commit()
    git("switch", "main")


def replace_in_file(old, new):
    text = FILE.read_text(encoding="utf-8")
    assert old in text
    FILE.write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.parametrize(("side", "x"), [("OURS", 1.5), ("THEIRS", 9.5)])
@pytest.mark.parametrize(("command", "format"), [("merge", "json"), ("rebase", "pvg")])
def test_keep_mine_means_the_users_own_work(command, format, side, x):
    use_project(f'format = "{format}"')
    place(name="Gate", location=(1, 0, 1))
    place("spawner", "Nest", (5, 0, 0))
    start_repository()
    on_their_branch(lambda: (replace_in_file("[1, 1, 0]", "[9.5, 1, 0]"), replace_in_file("[5, 0, 0]", "[6, 0, 0]")))
    bpy.data.objects["Gate"].location.x = 1.5
    if side == "THEIRS":
        save()  # So that the .blend knows nothing of the export.
    ops.export()
    commit()
    assert git(command, "theirs", check=False).returncode == 1
    if side == "THEIRS":
        open_blend()
    place("spawner", "Unexported", (0, 9, 0))
    (conflict,) = git_conflicts.dispute_of(bpy.context.scene).conflicts
    assert (conflict.title, "1.5" in conflict.ours, "9.5" in conflict.theirs) == ('Door "Gate"', True, True)
    ops.settle_conflict(index=0, side=side)
    assert (git("ls-files", "--unmerged").stdout, git_conflicts.dispute_of(bpy.context.scene)) == ("", None)
    assert f"[{x}, 1, 0]" in git("show", f":{FILE.as_posix()}").stdout
    assert [bpy.data.objects[name].location.x for name in ("Gate", "Nest", "Unexported")] == [x, 6, 0]
    ops.export()
    assert "Unexported" in FILE.read_text(encoding="utf-8")


def test_finishing_a_merge_that_only_gits_text_merge_failed_at():
    use_project()
    place(name="Gate", location=(1, 0, 1))
    start_repository()
    git("config", "--remove-section", "merge.levelsmith")
    on_their_branch(lambda: replace_in_file('"rotation": [0, 0, 0, 1]', '"rotation": [0, 1, 0, 0]'))
    bpy.data.objects["Gate"].location.x = 3
    ops.export()
    commit()
    assert git("merge", "theirs", check=False).returncode == 1
    ops.finish_git_merge()
    (gate,) = json.loads(FILE.read_bytes())["entities"]
    assert (gate["position"], gate["rotation"], git("ls-files", "--unmerged").stdout) == ([3, 1, 0], [0, 1, 0, 0], "")


@pytest.mark.parametrize("take_in", [ops.reload, ops.merge, open_blend], ids=["reload", "merge", "open"])
def test_a_chest_from_a_branch_that_missed_a_rename(take_in):
    """Our branch doesn't change the level's file, so git takes theirs without calling the driver."""
    use_project('[kinds.chest]\nfields.gold = { type = "int" }\n')
    place(name="Gate")
    start_repository()

    def add_chest():
        level = json.loads(FILE.read_bytes())
        chest = {"id": "hoard", "name": "Hoard", "kind": "chest", "position": [5, 0, 0], "fields": {"gold": 500}}
        level["entities"].append(chest)
        FILE.write_text(json.dumps(level), encoding="utf-8")

    on_their_branch(add_chest)
    ops.rename_definition(owner="chest", field="gold", to="coins")
    save()
    commit()
    git("merge", "--no-edit", "theirs")
    take_in()
    assert api.get_field(bpy.data.objects["Hoard"], "coins") == 500
    ops.export()
    assert [it["fields"] for it in json.loads(FILE.read_bytes())["entities"] if it["id"] == "hoard"] == [{"coins": 500}]


@pytest.mark.parametrize("kept", ["renaming", "adding"])
@pytest.mark.parametrize(
    "project", ["", 'format = "f"\n[formats.f.lists.e]\nkind = "chest"\nfields.gold = "loot"\n'], ids=["json", "layout"]
)
def test_the_command_line_exports_the_new_name_from_either_branchs_blend(project, kept):
    use_project(project + '[kinds.chest]\nfields.gold = { type = "int" }\n')
    api.set_field(place("chest", "Box"), "gold", 10)
    start_repository()
    save()
    git("switch", "--create", "adding")
    api.set_field(place("chest", "Hoard", (5, 0, 0)), "gold", 500)
    ops.export()
    save("adding.blend")
    commit()
    git("switch", "main")
    open_blend()
    ops.rename_definition(owner="chest", field="gold", to="coins")
    save("renaming.blend")
    commit()
    git("merge", "--no-edit", "adding")
    assert main(["export", f"{kept}.blend"]) == 0
    values = {it.name: it.fields for it in read_level_file(FILE.absolute()).level.entities}
    assert (values, "gold" in FILE.read_text("utf-8")) == ({"Box": {"coins": 10}, "Hoard": {"coins": 500}}, False)


@pytest.mark.parametrize(
    "change",
    [
        lambda: ops.rename_level(name="city"),
        lambda: ops.rename_definition(owner="chest", to="box"),
        lambda: (Path("levelsmith.toml").write_text('format = "yaml"', encoding="utf-8"), ops.export(force=True)),
    ],
    ids=["level", "kind", "format"],
)
def test_a_change_to_several_files_waits_until_the_conflict_is_settled(change):
    use_project("[kinds.chest]")
    place(name="Gate", location=(1, 0, 1))
    start_repository()
    on_their_branch(lambda: replace_in_file("[1, 1, 0]", "[9.5, 1, 0]"))
    replace_in_file("[1, 1, 0]", "[1.5, 1, 0]")
    commit()
    git("merge", "theirs", check=False)
    with pytest.raises(RuntimeError, match=r"Nothing was changed, because git has .*Scene\.json unmerged"):
        change()
    assert list(FILE.parent.iterdir()) == [FILE]


@pytest.mark.parametrize(
    ("command", "format", "our_x"), [("merge", "yaml", 1), ("rebase", "yaml", 2), ("merge", "pvg", 1)]
)
def test_an_edit_follows_its_level_into_another_format(command, format, our_x, capsys):
    use_project('format = "yaml"' if format == "pvg" else "")
    place(name="Gate", location=(1, 0, 1))
    start_repository()
    (old,) = FILE.parent.iterdir()
    on_their_branch(lambda: old.write_bytes(old.read_bytes().replace(b"[1, 1, 0]", b"[9.5, 1, 0]")))
    use_project(f'format = "{format}"')
    bpy.data.objects["Gate"].location.x = our_x
    place("spawner", "Nest", (5, 0, 0))
    ops.export()
    commit()
    assert git(command, "theirs", check=False).returncode == 1
    assert main(["check", "."]) == 1
    assert f"what one side changed in {old.name}" in capsys.readouterr().out
    assert any(f"lacks the changes to {old.name}" in it for it in export_level(bpy.context.scene).warnings)
    ops.finish_git_merge() if our_x == 1 else ops.settle_conflict(index=0, side="THEIRS")
    (new,) = FILE.parent.iterdir()
    positions = {it.name: it.position[0] for it in read_level_file(new.absolute()).level.entities}
    assert (new != old, positions, git("ls-files", "--unmerged").stdout) == (True, {"Gate": 9.5, "Nest": 5}, "")
    assert bpy.data.objects["Gate"].location.x == 9.5


@pytest.mark.parametrize("kept", ["renaming", "linking"])
def test_a_new_link_follows_a_level_that_the_other_branch_renamed(kept):
    use_project()
    gate = place(name="Gate")
    town = bpy.context.scene
    ops.new_level(name="cave")
    mouth = place(name="Mouth")
    ops.export()
    bpy.context.window.scene = town
    start_repository()
    save()
    on_their_branch(lambda: (api.set_field(gate, "target", mouth), ops.export(), save("linking.blend")))
    open_blend()
    ops.rename_level(level="cave", name="mine")
    save("renaming.blend")
    commit()
    git("merge", "--no-edit", "theirs")
    assert main(["export", f"{kept}.blend"]) == 0
    assert json.loads(FILE.read_bytes())["entities"][0]["fields"]["target"]["level"] == "mine"
