"""The shapes that engines' files have, merged as data with no help from a layout."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from levelsmith.core.comparing.parts import Speaker
from levelsmith.core.model.level import Level
from levelsmith.core.project_file.loading import default_project
from levelsmith.exporters.comparing.data_merge import DataMerge
from levelsmith.exporters.comparing.places import Directory, Place
from levelsmith.exporters.comparing.texts import with_text_of
from levelsmith.exporters.syntax import JSON, YAML

from .repository import swapped


def merged(base, ours, theirs, for_them=()):
    speaker = Speaker(default_project(), Level("", ""))
    merge = DataMerge(for_them)
    data = merge.merged(base, ours, theirs, Place(Directory([], speaker), "The level"))
    return data, merge.conflicts


def merged_text(syntax, *texts):
    base, ours, theirs = map(syntax.parse, texts)
    data, conflicts = merged(base.data, ours.data, theirs.data)
    text, has_all_comments = with_text_of(theirs, base, ours.patched(data), syntax)
    assert (conflicts, has_all_comments) == ([], True)
    return text


def node(name, *children, x=0, **keys):
    return {"name": name, "position": [x, 0, 0], **keys, "children": list(children)}


def test_an_edit_follows_an_entry_to_its_new_parent():
    base = [node("A", node("C")), node("B")]
    edited, moved = [node("A", node("C", hp=5)), node("B")], [node("A"), node("B", node("New", node("C", x=3)))]
    wanted = [node("A"), node("B", node("New", node("C", x=3, hp=5)))]
    assert merged(base, edited, moved) == merged(base, moved, edited) == (wanted, [])


def test_an_entry_that_both_sides_moved_is_in_one_place():
    base = [node("A"), node("B"), node("C")]
    ours, theirs = [node("A", node("C")), node("B")], [node("A"), node("B", node("C"))]
    data, (conflict,) = merged(base, ours, theirs)
    assert (data, merged(base, ours, theirs, {conflict.key})[0]) == (ours, theirs)


@pytest.mark.parametrize("ids", [(1, 20, 30), ("a", "b", "c")])
def test_both_add_a_child_and_its_id(ids):
    def scene(*children):
        return [{"id": ids[0], "children": list(children)}, *({"id": id, "name": "Cube"} for id in children)]

    assert merged(scene(), scene(ids[1]), scene(ids[2])) == (scene(*ids[1:]), [])


def test_an_entry_that_is_kept_stays_among_its_parents_children():
    def scene(**children):
        return [{"id": "root", "children": list(children)}, *({"id": id, "hp": hp} for id, hp in children.items())]

    data, (conflict,) = merged(scene(a=1, b=1), scene(a=2, b=1), scene())
    assert (data, conflict.text) == (scene(a=2), 'Entry "a": we edited it, and they deleted it')


def test_they_delete_a_child_of_what_we_delete():
    base = [node("A", node("B", node("C")), node("D")), node("E")]
    assert merged(base, [node("E")], [node("A", node("B"), node("D")), node("E")]) == ([node("E")], [])


def test_we_add_a_child_where_they_delete_the_last_one_and_its_list():
    base, ours, theirs = (
        node("A", node("B")),
        node("A", node("B"), node("C", x=1)),
        {"name": "A", "position": [0, 0, 0]},
    )
    assert merged([base], [ours], [theirs]) == merged([base], [theirs], [ours]) == ([node("A", node("C", x=1))], [])


def test_a_rotation_is_one_value_even_as_a_map():
    def turned(**parts):
        return {"rotation": {"$type": "Quat", "x": 0, "y": 0, "z": 0, "w": 0.7} | parts}

    data, conflicts = merged(turned(), turned(x=0.7), turned(y=0.7))
    assert (data, len(conflicts)) == (turned(x=0.7), 1)


def test_slots_keep_their_places():
    assert merged(["z", "y"], ["x", "y"], ["z", "a"]) == (["x", "a"], [])
    assert len(merged(["z", "y"], ["x", "y"], ["a", "y"])[1]) == 1


def test_components_are_told_apart_by_their_types():
    def parts(*components):
        return {"components": [{"type": type, "value": value} for type, value in components]}

    base = parts(("Box", 1), ("Mesh", 1))
    data, conflicts = merged(base, parts(("Mesh", 1), ("Light", 1)), parts(("Box", 1), ("Mesh", 2), ("Light", 2)))
    assert (data, len(conflicts)) == (parts(("Mesh", 2), ("Light", 1)), 1)


def test_a_new_unnamed_entry_does_not_inherit_our_edit_to_a_deleted_one():
    def planes(*xs):
        return [{"type": "Plane", "position": [x, 0, 0], "hp": 1} for x in xs]

    ours = planes(1, 2)
    ours[0]["hp"] = 5
    data, conflicts = merged(planes(1, 2), ours, planes(2, 9))
    assert (data, len(conflicts)) == (ours + planes(9), 1)


def test_ids_that_the_engine_counts_afresh_at_each_save():
    def scene(**hps):
        return [{"id": id, "name": name, "hp": hp} for id, (name, hp) in enumerate(hps.items())]

    assert merged(scene(a=1, b=1, c=1), scene(a=1, b=7, c=1), scene(b=1, c=1)) == (scene(b=7, c=1), [])


@pytest.mark.parametrize("key", ["entity", "id"])
def test_a_field_that_is_named_like_an_id(key):
    def nest(creature, hp):
        return [{"name": "Nest", "pos": [1, 0, 0], key: creature, "hp": hp}]

    assert merged(nest(1, hp=1), nest(1, hp=5), nest(2, hp=1)) == (nest(2, hp=5), [])


TAGGED = """\
!SceneAsset
RootParts:
    - ref!! aa
Parts:
    -   Entity:
            Id: aa
            Components:
                8c1e: !TransformComponent
                    Position: {X: 7.0, Y: 1.6, Z: -1.0}
                d62c: !Game.Health,Game
                    Max: 5.0  # at the start
"""


def test_tags_spellings_and_comments_come_as_they_were_written():
    def added(id):
        entry = f"    -   Entity:\n            Id: {id}\n            Components:\n                1: !Light\n"
        return f"    - ref!! {id}\n", f"{entry}                    Color: {{R: 1.00, G: 0.0}}\n"

    def scene(text, *ids):
        refs, entries = ("".join(parts) for parts in zip(*map(added, ids), strict=True))
        return swapped(text, ("Parts:\n    -   ", f"{refs}Parts:\n    -   ")) + entries

    move, edit = ("X: 7.0", "X: 8.0"), ("5.0  # at the start", "777.0  # when rested")
    text = merged_text(YAML, TAGGED, scene(swapped(TAGGED, move), "bb"), scene(swapped(TAGGED, edit), "cc"))
    assert text == scene(swapped(TAGGED, move, edit), "bb", "cc")


def test_a_file_of_one_line():
    base = '{"a":{"position":[1.0,0,0],"mass":2.0},"b":{"position":[0,0,0]}}'
    ours, theirs = ("1.0,0,0", "3.0,0,0"), ('2.0},"b"', '1e3},"c":{"position":[0.50,0,0]},"b"')
    assert merged_text(JSON, base, swapped(base, ours), swapped(base, theirs)) == swapped(base, ours, theirs)


NAMES = "ABCDEF"
EDITS = st.dictionaries(
    st.sampled_from([(name, part) for name in NAMES for part in ("x", "hp", "child", "parent")]), st.integers(1, 3)
)


def tree(edits, by_id):
    """Three groups with two members each. The edits move, change and reparent those, and give them children."""
    groups = [node(f"G{number}") for number in range(4)]
    for index, name in enumerate(NAMES):
        member = node(name, x=edits.get((name, "x"), 0), hp=edits.get((name, "hp"), 0))
        if (name, "child") in edits:
            member["children"].append(node(f"{name}1"))
        if by_id:
            member = {"uuid": name} | member | {"name": "Cube"}
        groups[(index // 2 + edits.get((name, "parent"), 0)) % 4]["children"].append(member)
    return groups


def in_any_order(groups):
    return [sorted(json.dumps(member, sort_keys=True) for member in group["children"]) for group in groups]


@settings(max_examples=80)
@given(EDITS, EDITS, st.booleans())
def test_disjoint_edits_to_a_tree_all_arrive(ours, theirs, by_id):
    theirs = {target: number for target, number in theirs.items() if target not in ours}
    versions = [tree(edits, by_id) for edits in ({}, ours, theirs)]
    text = merged_text(JSON, *(json.dumps(version, indent=1) for version in versions))
    assert in_any_order(json.loads(text)) == in_any_order(tree(ours | theirs, by_id))
