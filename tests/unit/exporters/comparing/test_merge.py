from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from levelsmith.cli import main

from .helpers import Version, merged, merged_text, ref


@pytest.fixture
def ours():
    return Version()


@pytest.fixture
def theirs():
    return Version()


def test_one_moves_a_door_while_the_other_retargets_it(ours, theirs):
    ours["gate"]["position"] = [3, 1, 0]
    theirs["gate"]["fields"]["target"] = ref("back", "house")
    status, level = merged(ours, theirs)
    assert (status, level["gate"]["position"], level["gate"]["fields"]["target"]) == (
        0,
        [3, 1, 0],
        ref("back", "house"),
    )


def test_both_add_entities_and_tags(ours, theirs):
    ours.add("zoo", "prop", [0, 0, 0])
    theirs.add("yard", "prop", [1, 0, 0])
    ours["well"]["tags"], theirs["well"]["tags"] = ["old"], ["deep"]
    status, level = merged(ours, theirs)
    assert (status, level.ids()[3:], level["well"]["tags"]) == (0, ["well", "yard", "zoo"], ["deep", "old"])


def test_both_paint_with_new_tiles(ours, theirs):
    ours.paint(0, 0, "water")
    theirs.paint(1, 0, "sand")
    theirs.paint(2, 1, None)
    status, level = merged(ours, theirs)
    assert (status, level.tiles()) == (0, [["water", "sand", "grass"], ["grass", "grass", None]])


def test_paths_that_meet_join_up():
    base = Version()
    base.paint(1, 0, "path")
    ours, theirs = Version(base.data), Version(base.data)
    ours.paint(0, 0, "path")
    theirs.paint(2, 0, "path")
    ours.data["layers"][0] |= {"pieces": [[1, 1, 0], [0, 0, 0]], "turns": [[1, 3, 0], [0, 0, 0]]}
    theirs.data["layers"][0] |= {"pieces": [[0, 1, 1], [0, 0, 0]], "turns": [[0, 1, 3], [0, 0, 0]]}
    status, level = merged(ours, theirs, base)
    assert (status, level.data["layers"][0]["pieces"][0]) == (0, [1, 2, 1])


def test_walls_merge_edge_by_edge_and_variants_with_their_cells(capsys):
    base = Version()
    base.data["layers"][0]["edges"] = [[0, 0, 0, 1, 1, 0], [1, 0, 0, 1, 1, 0]]
    ours, theirs = Version(base.data), Version(base.data)
    ours.data["layers"][0]["edges"] = [[0, 0, 0, 1, 3, 0], [1, 0, 0, 1, 1, 0], [0, 1, 1, 1, 0, 2]]
    theirs.data["layers"][0] |= {"edges": [[2, 0, 1, 1, 0, 0]], "variants": [[0, 4, 0], [0, 0, 0]]}
    status, level = merged(ours, theirs, base)
    [layer] = level.data["layers"]
    assert layer["edges"] == [[0, 0, 0, 1, 3, 0], [2, 0, 1, 1, 0, 0], [0, 1, 1, 1, 0, 2]]
    assert (status, layer["variants"]) == (1, [[0, 4, 0], [0, 0, 0]])
    assert "they made cell (0, -1 | 0, 0) empty" in capsys.readouterr().err


def test_a_renamed_level_takes_the_other_sides_new_links_along(ours, theirs):
    ours.data["name"] = "city"
    ours["gate"]["fields"]["target"] = ref("hatch", "city")
    theirs["hatch"]["fields"]["target"] = ref("gate")
    status, level = merged(ours, theirs)
    assert (status, level["hatch"]["fields"]["target"]) == (0, ref("gate", "city"))


def test_both_change_one_value(ours, theirs, capsys):
    ours["nest"]["fields"]["count"], theirs["nest"]["fields"]["count"] = 5, 7
    theirs["nest"]["name"] = "Hive"
    status, level = merged(ours, theirs)
    assert (status, level["nest"]["fields"]["count"], level["nest"]["name"]) == (1, 5, "Hive")
    assert 'Spawner "Nest": we set count to 5, and they set count to 7' in capsys.readouterr().err


def test_both_paint_one_cell(ours, theirs, capsys):
    ours.paint(0, 0, "water")
    theirs.paint(0, 0, "sand")
    theirs.paint(1, 0, "sand")
    status, level = merged(ours, theirs)
    assert (status, level.tiles()[0]) == (1, ["water", "sand", "grass"])
    assert "we made cell (0, 0) water, and they made cell (0, 0) sand" in capsys.readouterr().err


@pytest.mark.parametrize("use", ["edit", "link", "parent", "new entity"])
@pytest.mark.parametrize("we_delete", [True, False])
def test_one_deletes_what_the_other_uses(use, we_delete, capsys):
    deleter, user = Version(), Version()
    deleter.remove("well")
    if use == "edit":
        user["well"]["position"] = [9, 0, 2]
    elif use == "link":
        user["gate"]["fields"]["target"] = ref("well")
    elif use == "parent":
        user["gate"]["parent"] = "well"
    else:
        user.add("plate", "trigger", [0, 0, 0], targets=[ref("well"), ref("gate")])
    status, level = merged(*((deleter, user) if we_delete else (user, deleter)))
    assert (status, "well" in level.ids()) == (1, not we_delete)
    assert 'Prop "Well"' in capsys.readouterr().err
    assert level["gate"] == (deleter if we_delete else user)["gate"]
    if use == "new entity":
        assert level["plate"]["fields"]["targets"] == [ref("well")] * (not we_delete) + [ref("gate")]


def test_parents_cannot_form_a_loop(ours, theirs):
    ours["gate"]["parent"], theirs["well"]["parent"] = "well", "gate"
    status, level = merged(ours, theirs)
    assert (status, level["gate"]["parent"], "parent" in level["well"]) == (1, "well", False)


YAML = """\
levelsmith: 1
name: town
entities:
- id: a   # the gate
  kind: door
  position: [1.0, 2, 3]

- id: b
  kind: prop
  position: [0, 0, 0]
"""


def test_the_files_style_and_both_sides_comments_stay():
    ours = YAML.replace("[1.0, 2, 3]", "[1.0, 5, 3]")
    theirs = YAML.replace("- id: b", "# by the well\n- id: b").replace("[0, 0, 0]", "[0, 0, 4]")
    assert merged_text(YAML, ours, theirs, ".yaml") == (0, theirs.replace("[1.0, 2, 3]", "[1.0, 5, 3]"))


def test_a_comment_that_cannot_be_placed_is_not_dropped_in_silence(capsys):
    ours, theirs = YAML.replace("the gate", "north"), YAML.replace("the gate", "south")
    assert merged_text(YAML, ours, theirs, ".yaml") == (1, ours)
    assert "comments" in capsys.readouterr().err


def boxes(*xs):
    lines = ",\n".join(f'    {{ "center": [{x}, 0, 0], "size": [{size}, 1, 1] }}' for x, size in xs)
    return f'{{\n  "name": "cave",\n  "doors": [],\n  "static_geometry": [\n{lines}\n  ]\n}}\n'


def test_unnamed_entries_are_paired_by_content():
    base = boxes((1, 1), (2, 1), (3, 1))
    status, text = merged_text(base, boxes((2, 1), (3, 1)), boxes((1, 1), (2, 1), (3, 9)), ".json")
    assert (status, text) == (0, boxes((2, 1), (3, 9)))


def test_both_add_unnamed_entries():
    status, text = merged_text(boxes((1, 1)), boxes((1, 1), (2, 1)), boxes((1, 1), (3, 1)), ".json")
    assert (status, text.count("center"), "[2, 0, 0]" in text, "[3, 0, 0]" in text) == (0, 3, True, True)


def test_an_unreadable_side_leaves_ours_alone(ours, capsys):
    Path("t.json").write_text("{", encoding="utf-8")
    before = Path(ours.save("o.json")).read_bytes()
    assert main(["merge", Version().save("b.json"), "o.json", "t.json"]) == 2
    assert (Path("o.json").read_bytes(), "t.json, line 1" in capsys.readouterr().err) == (before, True)


# Each edit has a target. Edits with different targets are disjoint.
TARGETS = [
    *((id, part) for id in ("gate", "hatch", "nest") for part in ("position", "name", "gold", "tag")),
    *(("cell", column, row) for column in range(3) for row in range(2)),
    *(("add", id) for id in ("a", "b", "m", "n", "y", "z")),
    ("delete", "well"),
    ("setting", "music"),
    ("setting", "weather"),
]
EDITS = st.dictionaries(st.sampled_from(TARGETS), st.integers(0, 3), max_size=10)
EXAMPLES = settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])


def edited(edits):
    version = Version()
    for target, number in edits.items():
        match target:
            case ("cell", column, row):
                version.paint(column, row, [None, "sand", "water", "floor"][number])
            case ("add", id):
                version.add(id, "prop", [number, 0, 0])
            case ("delete", id):
                version.remove(id)
            case ("setting", key):
                version.data["settings"][key] = number
            case (id, "gold"):
                version[id]["fields"]["gold"] = number
            case (id, "tag"):
                version[id]["tags"].append(f"tag{number}")
            case (id, part):
                version[id][part] = [number, 9, 9] if part == "position" else f"Name {number}"
    return version


def essence(version):
    """Palettes may be numbered differently, and a new entity gains the keys that it left out."""
    entities = [
        {key: it[key] for key in ("id", "name", "position", "tags", "fields")} for it in version.data["entities"]
    ]
    return entities, version.data["settings"], version.tiles()


@EXAMPLES
@given(EDITS, st.booleans())
def test_merging_with_an_unchanged_side_gives_the_other(edits, is_ours):
    changed, unchanged = edited(edits), Version()
    if not is_ours:  # The same data in another order of keys, so that the texts can't just be compared.
        unchanged.data = dict(reversed(unchanged.data.items()))
    status, level = merged(*((changed, unchanged) if is_ours else (unchanged, changed)))
    assert (status, essence(level)) == (0, essence(changed))


@EXAMPLES
@given(EDITS, EDITS)
def test_disjoint_edits_merge_to_the_same_level_in_either_order(first, second):
    second = {target: number for target, number in second.items() if target not in first}
    (status, one), (other_status, other) = merged(edited(first), edited(second)), merged(edited(second), edited(first))
    assert (status, other_status) == (0, 0)
    assert essence(one) == essence(other) == essence(edited(first | second))
    assert one.data["layers"] == other.data["layers"]


@pytest.mark.parametrize("is_swapped", [False, True])
def test_an_edit_follows_its_entity_into_a_prefab(ours, theirs, is_swapped):
    ours["nest"]["id"] = "first/nest"
    ours.add("second/nest", "spawner", [9, 0, 9], count=1)
    theirs["nest"]["fields"]["count"] = 7
    theirs["hatch"]["fields"]["target"] = ref("nest")
    status, level = merged(*((theirs, ours) if is_swapped else (ours, theirs)))
    counts = {id: level[id]["fields"]["count"] for id in level.ids() if "nest" in id}
    assert (status, counts) == (0, {"first/nest": 7, "second/nest": 1})
    assert level["hatch"]["fields"]["target"] == ref("first/nest")
