"""A merge through git keeps whatever either side changed, and a diff shows it."""

import json
from pathlib import Path

import pytest

from levelsmith.cli import main

from ....engine_scenes import FIXTURES, OWN
from ....git import git, let_git_find_levelsmith
from .helpers import Version
from .repository import branch_out, commit, data_of, merge, start, swapped, text_of, write

FILE = "levels/town.json"
LAYOUT = """\
format = "f"
[formats.f.lists.e]
kind = "prop"
match = { type = "gate" }
"""
YARD = """\
{
  "e": [
    {"type": "gate", "name": "Gate", "position": [1.0, 2.0, 3.0], "mass": 2.0},
    {"type": "wind", "name": "Breeze", "speed": 1},
    {"type": "gate", "name": "Hatch", "position": [5.0, 0.0, 0.0], "mass": 2.0, "lock": true}
  ]
}
"""
MOVE_GATE = ("[1.0, 2.0, 3.0]", "[4.0, 2.0, 3.0]")


@pytest.fixture(autouse=True)
def _with_the_driver(tmp_path, monkeypatch):
    let_git_find_levelsmith(tmp_path, monkeypatch)


def merges_both(name, base, our_edits, their_edits):
    result = merge({name: swapped(base, *our_edits)}, {name: swapped(base, *their_edits)})
    assert (result.returncode, result.stderr) == (0, "")
    assert text_of(name) == swapped(base, *our_edits, *their_edits)


def test_entries_that_match_no_kind():
    start(LAYOUT, {FILE: YARD})
    rain = ('"speed": 1},', '"speed": 9},\n    {"type": "rain", "name": "Drizzle", "drops": 1.50},')
    merges_both(FILE, YARD, [MOVE_GATE], [rain])
    assert git("diff", "HEAD^", "HEAD").stdout.splitlines()[1:3] == [
        '  Entry "Breeze": speed changed from 1 to 9',
        '  Entry "Drizzle": added',
    ]


@pytest.mark.parametrize("spelling", ["777.0", "2", "7.770e2"])
def test_a_teammates_number_keeps_its_spelling(spelling):
    start(LAYOUT, {FILE: YARD})
    merges_both(FILE, YARD, [MOVE_GATE], [('"mass": 2.0', f'"mass": {spelling}')])
    assert 'Prop "Gate": mass changed from 2' in git("diff", "HEAD^", "HEAD").stdout


def test_the_root_of_a_helios_scene():
    name, base = "Assets/Scenes/Main_Scene.hvescn", OWN["helios"].read_text(encoding="utf-8")
    start('format = "helios"\nlevels = "Assets/Scenes"', {name: base})
    script = ("        SceneRoot:\n", "        Script:\n          class_name: Game.Quarry\n        SceneRoot:\n")
    merges_both(name, base, [("[0, 6, 9]", "[0, 7, 9]")], [script])
    assert 'Entry "Quarry": components.Script added' in git("diff", "HEAD^", "HEAD").stdout


@pytest.mark.parametrize("format", ["json", "pvg"])
def test_a_deleted_key_stays_deleted(format):
    door = {"id": "gate", "name": "Gate", "kind": "door", "position": [0, 0, 0], "scale": [2, 2, 2]}
    door = door if format == "json" else {"name": "Gate", "pos": [0, 0, 0], "size": [2, 2, 2]}
    _, _, position, key = [None, *door][-4:]

    def level(door):
        return {"levelsmith": 1, "name": "town", "entities": [door]} if format == "json" else {"doors": [door]}

    start(f'format = "{format}"', {FILE: level(door)})
    without = {name: value for name, value in door.items() if name != key}
    assert merge({FILE: level(door | {position: [3, 0, 0]})}, {FILE: level(without)}).returncode == 0
    assert data_of(FILE) == level(without | {position: [3, 0, 0]})


INDEX = '{\n  "first": "town",\n  "a": 1,\n  "b": 2,\n  "last": "cave"\n}\n'


def test_a_file_that_is_no_level_gets_gits_own_merge_and_diff():
    start("", {"levels/index.json": INDEX})
    merges_both("levels/index.json", INDEX, [("town", "port")], [("cave", "mine")])
    assert git("diff", "HEAD^", "HEAD").stdout == git("diff", "--no-ext-diff", "HEAD^", "HEAD").stdout


def test_a_conflict_in_a_file_that_is_no_level_has_gits_markers():
    name = "levels/index.json"
    start("", {name: INDEX})
    assert merge({name: INDEX.replace("town", "port")}, {name: INDEX.replace("town", "fort")}).returncode == 1
    assert '<<<<<<< yours\n  "first": "port",\n=======\n  "first": "fort",\n>>>>>>> theirs\n' in text_of(name)


def test_a_file_that_is_no_level_need_not_be_utf_8():
    for name, text in zip("bot", (INDEX, INDEX.replace("town", "café"), INDEX.replace("cave", "mine")), strict=True):
        Path(f"{name}.json").write_bytes(text.replace("first", "première").encode("latin-1"))
    assert main(["merge", "b.json", "o.json", "t.json"]) == 0
    wanted = swapped(INDEX, ("town", "café"), ("cave", "mine"), ("first", "première"))
    assert Path("o.json").read_bytes() == wanted.encode("latin-1")


def test_each_branch_adds_a_helios_level():
    root = FIXTURES / "helios"
    files = {str(path.relative_to(root)): path.read_text("utf-8") for path in root.rglob("*") if path.is_file()}
    start('format = "helios"\nlevels = "Assets/Scenes"', files)
    for branch, name in (("theirs", "cave"), ("ours", "town")):
        git("switch", "--create", branch, "main")
        write({"site/new.json": {"levelsmith": 1, "name": name, "entities": []}})
        assert main(["convert", "site/new.json", "-o", "Assets/Scenes", "--format", "helios"]) == 0
        commit({})
    assert git("merge", "--no-edit", "theirs", check=False).returncode == 0
    registry = text_of("AssetRegistry.hvereg")
    assert registry.startswith(files["AssetRegistry.hvereg"])
    assert [registry.count(f"FilePath: Scenes/{name}.hvescn") for name in ("cave", "town")] == [1, 1]


def test_a_redirected_diff_is_a_patch():
    files = {FILE: Version().data, "levels/old one.json": Version().data | {"name": "old"}, "levels/index.json": INDEX}
    start("", files | {"levels/a.json": {"levelsmith": 1, "name": "a", "notes": list("abcdefgh")}})
    moved = Version()
    moved["gate"]["position"] = [3, 1, 0]
    Path("levels/old one.json").unlink()
    Path("levels/a.json").rename("levels/b é.json")
    commit({FILE: moved.data, "levels/new.json": {"levelsmith": 1, "name": "new"}, "levels/index.json": "[]"})
    patch = git("diff", "HEAD^", "HEAD").stdout
    assert 'Door "Gate": moved by [3, 0, 0]' in patch
    git("switch", "--detach", "HEAD^")
    write({"site/x.patch": patch})
    git("apply", "--index", "site/x.patch")
    assert git("diff", "--cached", "--name-only", "main").stdout == ""


def test_a_diff_that_is_read_in_the_pager_has_only_the_words(monkeypatch):
    start(LAYOUT, {FILE: YARD})
    write({FILE: swapped(YARD, MOVE_GATE)})
    monkeypatch.setenv("GIT_PAGER_IN_USE", "true")
    moved = '  Prop "Gate": moved by [3, 0, 0] (a distance of 3), from [1, 2, 3] to [4, 2, 3]'
    assert git("diff").stdout.splitlines() == [f"{FILE}:", moved]


CHEST = '[kinds.chest]\nfields.gold = { type = "int" }\n'
RENAMED = CHEST.replace("gold", "coins") + '[[renames]]\nkind = "chest"\nfield = "gold"\nto = "coins"\n'


@pytest.mark.parametrize("command", ["merge", "rebase"])
@pytest.mark.parametrize("we_rename", [True, False])
def test_a_field_that_one_branch_renames_is_renamed_in_the_others_work(command, we_rename):
    def town(**chests):
        version = Version()
        for id, fields in chests.items():
            version.add(id, "chest", [0, 0, 0], **fields)
        return version.data

    start(CHEST, {FILE: town(box={"gold": 10})})
    renaming = {"levelsmith.toml": RENAMED, FILE: town(box={"coins": 10})}
    adding = {FILE: town(box={"gold": 20}, hoard={"gold": 500})}
    branch_out(*((renaming, adding) if we_rename else (adding, renaming)))
    assert git(command, "theirs", check=False).returncode == 0
    assert json.dumps(data_of(FILE)) == json.dumps(town(box={"coins": 20}, hoard={"coins": 500}))


def test_levels_are_still_merged_after_a_change_to_yaml():
    name, base = "levels/town.yaml", "levelsmith: 1\nname: town\nwind: 1\nrain: 1\n"
    start('format = "json"', {})
    commit({"levelsmith.toml": 'format = "yaml"', name: base})
    merges_both(name, base, [("wind: 1", "wind: 2")], [("rain: 1", "rain: 3")])
