"""What a merge of an engine's data alone would get wrong: links, renames and ids."""

import json
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.comparing.merge import merge_levels
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.project_file.loading import default_project

from .helpers import Version, merged, merged_text

LAYOUT = """\
format = "f"
[formats.f.lists.e]
kind = "door"
fields.target = "to"
"""


def merge(project, *versions):
    Path("levelsmith.toml").write_text(project, encoding="utf-8")
    status, text = merged_text(*(json.dumps({"e": version}, indent=2) for version in versions), ".json")
    return status, json.loads(text)["e"]


def test_a_value_that_is_no_number_is_no_change(capsys):
    def level(x, tag):
        entity = f"{{id: e, kind: marker, position: [{x}, 0, 0], tags: [{tag}], fields: {{depth: .nan}}}}"
        return f"levelsmith: 1\nname: town\nentities:\n  - {entity}\n"

    assert merged_text(level(0, "a"), level(1, "a"), level(0, "z"), ".yaml") == (0, level(1, "z"))
    main(["diff", "b.yaml", "o.yaml"])
    assert capsys.readouterr().out == 'Marker "e": moved by [1, 0, 0] (a distance of 1), from [0, 0, 0] to [1, 0, 0]\n'


def door(name, x, **keys):
    return {"name": name, "position": [x, 0, 0], **keys}


@pytest.mark.parametrize("we_rename", [True, False])
def test_a_new_link_follows_the_other_sides_rename(we_rename):
    renamed, linked = [door("A", 1), door("Arch", 2)], [door("A", 1, to="B"), door("B", 2, hp=5)]
    sides = (renamed, linked) if we_rename else (linked, renamed)
    assert merge(LAYOUT, [door("A", 1), door("B", 2)], *sides) == (0, [door("A", 1, to="Arch"), door("Arch", 2, hp=5)])


@pytest.mark.parametrize("we_delete", [True, False])
def test_one_deletes_what_the_other_links_to(we_delete, capsys):
    deleted, linked = [door("A", 1, to="A")], [door("A", 1, to="B"), door("B", 2, mass=2.0)]
    sides = (deleted, linked) if we_delete else (linked, deleted)
    assert merge(LAYOUT, [door("A", 1, to="A"), door("B", 2, mass=2.0)], *sides) == (1, sides[0])
    (line,) = capsys.readouterr().err.splitlines()
    assert 'Door "B"' in line
    assert 'linked "A" to it' in line


def test_both_give_a_new_entity_the_next_number(capsys):
    project = LAYOUT.replace("[formats", '[formats.f]\nids = "numbers"\n[formats') + 'id = "id"'
    base = [door("A", 1, id=1, to=1, hp=1)]
    ours, theirs = [*base, door("Door", 5, id=2)], [door("A", 1, id=1, to=2, hp=2), door("Door", 9, id=2)]
    wanted = [door("A", 1, id=1, to=3, hp=2), door("Door", 5, id=2), door("Door", 9, id=3)]
    assert merge(project, base, ours, theirs) == (0, wanted)
    assert "the id 2, so theirs is now 3" in capsys.readouterr().err


def test_a_version_that_our_project_cannot_read_is_merged_as_data():
    base = [door("A", 1), door("B", 2)]
    odd = {"name": "B", "position": "up there"}
    assert merge(LAYOUT, base, [door("A", 5), base[1]], [base[0], odd]) == (0, [door("A", 5), odd])


def test_a_newer_version_is_not_merged(capsys):
    ours, theirs = Version(), Version()
    ours["gate"]["position"], theirs.data["levelsmith"] = [3, 0, 0], 99
    status, level = merged(ours, theirs)
    assert (status, level.data, "Upgrade" in capsys.readouterr().err) == (2, ours.data, True)


def test_a_child_that_we_edited_keeps_the_parent_that_they_deleted(capsys):
    base = Version()
    base["nest"]["parent"] = "well"
    ours, theirs = Version(base.data), Version(base.data)
    ours["nest"]["fields"]["count"] = 5
    theirs.remove("nest")
    theirs.remove("well")
    status, level = merged(ours, theirs, base)
    assert (status, level.data) == (1, ours.data)
    assert 'Prop "Well": we edited its child "Nest", and they deleted it' in capsys.readouterr().err


def test_children_follow_a_parent_that_the_other_side_moved_and_turned():
    def level(parent, *children, rotation=(0, 0, 0, 1)):
        under = [Entity(f"c{index}", "prop", "Child", at, rotation, parent="p") for index, at in enumerate(children)]
        return Level("l", "town", entities=[Entity("p", "prop", "Parent", parent, rotation), *under])

    base, theirs = level((0, 0, 0), (1, 0, 0)), level((0, 0, 0), (2, 0, 0), (0, 3, 0))
    ours = level((10, 0, 0), (9, 0, 0), rotation=(0, 1, 0, 0))
    result = merge_levels(base, ours, theirs, default_project(), children_follow=True)
    assert (result.conflicts, result.level) == ([], level((10, 0, 0), (8, 0, 0), (10, 3, 0), rotation=(0, 1, 0, 0)))


def test_the_diff_of_a_changed_entity_does_not_repeat_itself(capsys):
    Path("levelsmith.toml").write_text(LAYOUT, encoding="utf-8")
    versions = {"old": [door("A", 1), door("B", 2)], "new": [door("Arch", 1), door("C", 7, hp=1)]}
    for name, entries in versions.items():
        Path(f"{name}.json").write_text(json.dumps({"e": entries}), encoding="utf-8")
    assert main(["diff", "old.json", "new.json"]) == 1
    assert capsys.readouterr().out.splitlines() == [
        'Door "Arch": renamed from "A"',
        'Door "C": added at [7, 0, 0]',
        'Door "B": removed at [2, 0, 0]',
    ]


def test_two_levels_that_git_has_confused_are_not_merged(capsys):
    def level(id, name, x):
        gate = {"id": "gate", "kind": "door", "position": [x, 0, 0]}
        return json.dumps({"levelsmith": 1, "id": id, "name": name, "entities": [gate]})

    ours = level("aaaaaaaa", "town", 1) + "\n"
    assert merged_text(level("aaaaaaaa", "town", 1), ours, level("bbbbbbbb", "cave", 9), ".json") == (1, ours)
    assert 'the different levels "town" and "cave"' in capsys.readouterr().err
