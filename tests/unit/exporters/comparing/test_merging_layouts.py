"""Merging, comparing and checking files with hierarchies, maps by id and several scenes."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.edits.asset_replacement import Replacement
from levelsmith.core.edits.relabelling import LevelRename
from levelsmith.core.errors import LevelError
from levelsmith.core.project_file.loading import project_for
from levelsmith.exporters.level_files import levels_in, render_level
from levelsmith.exporters.project.levels import Rewrite, plan_rewrites, read_project_files, write_rewrites
from levelsmith.exporters.project.renaming import plan_rename

from ....git import let_git_find_levelsmith
from . import repository
from .repository import data_of, swapped, text_of, write

FILE = "levels/world.json"
NESTED = """\
format = "f"
[formats.f.entries]
path = "nodes"
nested = "children"
[formats.f.lists.nodes]
kind = "prop"
"""
YARD = """\
{"nodes": [
  {"name": "Cart", "position": [10.0, 0.0, 0.0], "children": [
    {"name": "Wheel", "position": [1.0, 0.0, 0.0], "mass": 2.0}
  ]},
  {"name": "Barn", "position": [50.0, 0.0, 0.0], "children": []}
]}
"""
SCENES = """\
format = "f"
[formats.f]
scenes = "scenes"
ids = "numbers"
[formats.f.entries]
path = "entities"
keyed_by = "id"
parent = "parent"
[formats.f.lists.entities]
kind = "prop"
fields.model = "mesh"
[checks]
no-player-start = "off"
missing-asset = "off"
"""


def entry(name, x, parent=None):
    return {"name": name, "position": [float(x), 0.0, 0.0], "parent": parent, "mesh": f"{name.lower()}.glb"}


def scene(name, cart=10, wheel=1, **more):
    """Scenes are often copies of each other, so that their entities have the same ids."""
    entities = {"1": entry("Cart", cart), "2": entry("Wheel", wheel, 1)}
    return {"name": name, "entities": entities | {key.removeprefix("id"): it for key, it in more.items()}}


def by_key(*scenes):
    return {"scenes": {it["name"][0]: it for it in scenes}}


def as_list(*scenes):
    return {"scenes": list(scenes)}


TWO = by_key(scene("Menu"), scene("Cave"))


def merge(project, base, ours, theirs):
    write({"levelsmith.toml": project, "base.json": base, FILE: ours, "theirs.json": theirs})
    return main(["merge", "base.json", FILE, "theirs.json"])


def diff(project, old, new, capsys):
    write({"levelsmith.toml": project, "old.json": old, FILE: new})
    assert main(["diff", "old.json", FILE]) == 1
    return capsys.readouterr().out.splitlines()


def world_xs():
    return [{it.name: it.position[0] for it in file.level.entities} for file in levels_in(Path(FILE).absolute())]


def test_we_move_a_parent_and_they_its_nested_child():
    ours, theirs = ("[10.0,", "[20.0,"), ('[1.0, 0.0, 0.0], "mass": 2.0', '[3.0, 0.0, 0.0], "mass": 777.0')
    assert merge(NESTED, YARD, swapped(YARD, ours), swapped(YARD, theirs)) == 0
    assert text_of(FILE) == swapped(YARD, ours, theirs)
    assert world_xs() == [{"Cart": 20, "Wheel": 23, "Barn": 50}]


def test_we_edit_a_nested_child_that_they_give_another_parent():
    theirs = json.loads(YARD)
    theirs["nodes"][1]["children"] = [theirs["nodes"][0]["children"].pop() | {"position": [-39.0, 0.0, 0.0]}]
    assert merge(NESTED, YARD, swapped(YARD, ("2.0}", "777.0}")), theirs) == 0
    theirs["nodes"][1]["children"][0]["mass"] = 777
    assert (data_of(FILE), '"mass": 777.0' in text_of(FILE)) == (theirs, True)


@pytest.mark.parametrize("file", [by_key, as_list])
def test_each_side_moves_the_twin_in_another_scene(file):
    base, ours = file(scene("Menu"), scene("Cave")), file(scene("Menu", cart=20), scene("Cave"))
    assert merge(SCENES, base, ours, file(scene("Menu", wheel=2), scene("Cave", cart=777))) == 0
    assert world_xs() == [{"Cart": 20, "Wheel": 22}, {"Cart": 777, "Wheel": 778}]
    assert "777.0" in text_of(FILE)


@pytest.mark.parametrize("file", [by_key, as_list])
def test_they_delete_the_first_scene_and_both_edit_the_others(file, capsys):
    base = file(scene("Menu", 1), scene("Cave", 2), scene("Yard", 3))
    ours, theirs = file(scene("Menu", 1), scene("Cave", 7), scene("Yard", 3)), file(scene("Cave", 2), scene("Yard", 9))
    assert merge(SCENES, base, ours, theirs) == 0
    assert data_of(FILE) == file(scene("Cave", 7), scene("Yard", 9))
    assert not any(line.startswith("Cave") for line in diff(SCENES, base, theirs, capsys))


def test_an_id_that_both_sides_took_changes_in_that_scene_only():
    menu = scene("Menu", id3=entry("Sign", 3), id4=entry("Bell", 4, 3))
    base, ours, theirs = (
        by_key(menu, scene("Cave", **new)) for new in ({}, {"id3": entry("Bat", 5)}, {"id3": entry("Rat", 6)})
    )
    assert merge(SCENES, base, ours, theirs) == 0
    assert data_of(FILE) == by_key(menu, scene("Cave", id3=entry("Bat", 5), id4=entry("Rat", 6)))


def test_a_conflict_names_its_scene_until_it_is_settled(tmp_path, monkeypatch, capsys):
    def world(x, mass):
        cave = scene("Cave", cart=x, id3=entry("Bat", 5) | {"mass": mass})
        return {FILE: by_key(scene("Menu", id3=entry("Sign", 5)), cave)}

    let_git_find_levelsmith(tmp_path, monkeypatch)
    repository.start(SCENES, world(10, 1))
    assert repository.merge(world(20, 2), world(30, 3)).returncode == 1
    assert data_of(FILE) == world(20, 2)[FILE]
    capsys.readouterr()
    assert main(["check", FILE]) == 1
    *conflicts, count = capsys.readouterr().out.splitlines()
    assert [line.split(": ")[2] for line in conflicts] == ['Prop "Cart" in "Cave"', 'Prop "Bat" in "Cave"']
    assert count == "2 errors in 2 levels"


def test_the_diff_names_the_scene(capsys):
    lines = diff(SCENES, TWO, by_key(scene("Menu"), scene("Cave", wheel=2)), capsys)
    assert lines == ['Cave: Prop "Wheel": moved by [1, 0, 0] (a distance of 1), from [11, 0, 0] to [12, 0, 0]']


def test_unnamed_entries_are_not_renamed_when_an_earlier_one_goes(capsys):
    project = 'format = "f"\n[formats.f.lists.e]\nkind = "prop"\nid = "id"\nlabel = "mesh"\n'
    entries = [{"id": f"a{x}", "mesh": "wall.glb", "position": [x, 0, 0]} for x in range(3)]
    assert diff(project, {"e": entries}, {"e": entries[1:]}, capsys) == ['Prop "wall#0": removed at [0, 0, 0]']


@pytest.mark.parametrize("path", [".", "levels", FILE])
def test_check_sees_the_second_scene(path, capsys):
    write({"levelsmith.toml": SCENES, FILE: by_key(scene("Menu"), scene("Cave", id3=entry("Cart", 10)))})
    assert main(["check", path]) == 1
    problem, count = capsys.readouterr().out.splitlines()
    assert ("[stacked]" in problem, '"Cave"' in problem, count) == (True, True, "1 error in 2 levels")


def test_a_change_to_the_project_reaches_each_scene_and_can_be_taken_back():
    write({"levelsmith.toml": SCENES, FILE: TWO})
    project, before = project_for(Path().absolute()), text_of(FILE)
    rewrites = plan_rewrites(project, lambda level: Replacement("cart.glb", "van.glb").in_level(level, project))
    write_rewrites(rewrites)
    assert (len(rewrites), text_of(FILE)) == (2, before.replace("cart.glb", "van.glb"))
    write_rewrites(Rewrite(it.new, it.old) for it in rewrites)
    assert text_of(FILE) == before


def rename(project, index, new):
    level = read_project_files(project).files[index].level
    write_rewrites(*plan_rename(project, LevelRename(frozenset([level.id]), level.name, new)))


@pytest.mark.parametrize("index", [0, 1])
def test_renaming_a_scene_leaves_the_file_and_the_other_scene(index):
    names = ["world", "Cave"]
    write({"levelsmith.toml": SCENES, FILE: as_list(*map(scene, names))})
    rename(project_for(Path().absolute()), index, "Mine")
    names[index] = "Mine"
    assert (data_of(FILE), len([*Path("levels").iterdir()])) == (as_list(*map(scene, names)), 1)


def test_a_scene_that_has_no_place_for_a_name_is_not_renamed():
    write({"levelsmith.toml": swapped(SCENES, ("ids =", 'name = ""\nids =')), FILE: TWO})
    with pytest.raises(LevelError, match=r'"world C" was not renamed: .*world\.json has no place for its name'):
        rename(project_for(Path().absolute()), 1, "Mine")
    assert data_of(FILE) == TWO


def test_a_copy_of_a_nested_parent_has_none_of_its_children():
    write({"levelsmith.toml": NESTED, FILE: YARD})
    (file,) = levels_in(Path(FILE).absolute())
    entities = [*file.level.entities, replace(file.level.entities[0], id="new", name="Wagon")]
    text = render_level(replace(file.level, entities=entities), file.format, file, Path(FILE), file.source.project).text
    assert json.loads(text.content)["nodes"][2] == {"name": "Wagon", "position": [10, 0, 0]}  # As the leaf, Wheel.
