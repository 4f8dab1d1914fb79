"""Each rule, on a game that trips it and on the nearest one that doesn't."""

import math
import re
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelsmith.core.checks import Game, find_problems
from levelsmith.core.checks.boxes import BoxHash, EntityBox
from levelsmith.core.checks.findings import Add, Delete, DropValue, Move, SetValue
from levelsmith.core.checks.rule import all_rules
from levelsmith.core.edits.space_conversion import convert_level
from levelsmith.core.errors import ReadError
from levelsmith.core.geometry.space import Space
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.project_file.loading import default_project, parse_project

QUARTER_TURN = (0, math.sqrt(0.5), 0, math.sqrt(0.5))
GRID = {"grid": {"tile": 2, "origin": [-2, -2], "size": [4, 4]}}
CHEST = """
[kinds.chest]
fields.gold = { type = "int", default = 10, min = 0, max = 99 }
fields.loot = { type = "enum", values = ["sword", "potion"], list = true }
fields.guard = { type = "ref", kinds = ["spawner"] }
[kinds.sign]
fields.text = { type = "string", required = true }
[components.Health]
fields.max = { type = "float", default = 1, min = 1 }
"""


def one(kind, id, at=(0, 0, 0), **values):
    own = {key: values.pop(key) for key in ("rotation", "scale", "parent", "components") if key in values}
    return Entity(id, kind, id, at, fields=values, **own)


def ref(text):
    level, entity = text.split(".")
    return {"level": level, "entity": entity}


def door(id, target=None, x=0, key=None, **values):
    return one("door", id, (x, 1, 0), target=target and ref(target), key=key and ref(key), **values)


def problems(town=(), toml=CHEST, root=None, settings=None, is_whole=True, **others):
    levels = [Level(name, name, entities=list(found)) for name, found in ({"town": town} | others).items()]
    levels[0].settings = settings or {}
    return find_problems(Game(parse_project(toml, root), levels, is_whole))


def found(*arguments, **options):
    return [(problem.code, problem.finding.entity_id) for problem in problems(*arguments, **options)]


START = one("player_start", "start", (9, 0, 9))
WALL = one("collider", "wall", (0, 1, 0), size=[4, 2, 1])
TURNED_WALL = one("collider", "wall", rotation=QUARTER_TURN, scale=(8, 1, 1))
FLOOR = one("collider", "floor", (0, -0.5, 0), size=[20, 1, 20], walkable=True)
PAIR = [door("a", "town.b", x=-5), door("b", "town.a", x=5)]

# The code, the entities that trip it (the first is blamed), those that don't, and the fixes.
IN_A_LEVEL = [
    ("broken-link", [one("chest", "c", guard=ref("town.gone"))], [one("chest", "c", guard=None)],
     [SetValue("Clear the Link", "guard", None)]),
    ("broken-link", [one("trigger", "t", targets=[ref("cave.x"), ref("town.start")]), START],
     [one("trigger", "t", targets=[ref("town.start")]), START],
     [SetValue("Remove the Link", "targets", [ref("town.start")])]),
    ("broken-link", [one("prop", "p", components={"Health": {}, "AI": {"plan": {"goal": ref("town.gone")}}})],
     [one("prop", "p", components={"AI": {"plan": {"goal": ref("town.p")}}})], []),
    ("wrong-kind-link", [one("chest", "c", guard=ref("town.s")), one("prop", "s")],
     [one("chest", "c", guard=ref("town.s")), one("spawner", "s")], [SetValue("Clear the Link", "guard", None)]),
    ("door-no-target", [door("a")], PAIR, []),
    ("door-no-target", [door("b", x=5), door("a", "town.b")], [door("b", x=5), door("a", "town.b", one_way=True)],
     [SetValue('Link Back to "a"', "target", ref("town.a"))]),
    ("no-way-back", [door("c", "town.a"), *PAIR], [door("c", "town.a", one_way=True), *PAIR],
     [SetValue("Mark as One-Way", "one_way", True)]),
    ("missing-value", [one("sign", "s", text="")], [one("sign", "s", text="Inn")], []),
    ("missing-value", [one("sign", "s")], [one("chest", "c")], []),
    ("wrong-type", [one("chest", "c", gold=True), one("chest", "d", (1, 0, 0), gold=1)], [one("chest", "c", gold=1.0)],
     [SetValue("Reset to Default", "gold", 10)]),
    ("wrong-type", [one("spawner", "s", radius=math.nan), one("spawner", "t", (1, 0, 0))], [one("spawner", "s")],
     [SetValue("Reset to Default", "radius", 1)]),
    ("out-of-range", [one("chest", "c", gold=100)], [one("chest", "c", gold=99)], [SetValue("Set to 99", "gold", 99)]),
    ("out-of-range", [one("collider", "c", size=[1, -2, 3])], [one("collider", "c", size=[1, 2, 3])],
     [SetValue("Set to [1, 0, 3]", "size", [1, 0, 3])]),
    ("out-of-range", [one("chest", "c", loot=["sword", "axe"])], [one("chest", "c", loot=["sword"])],
     [SetValue("Remove the Unknown Values", "loot", ["sword"])]),
    ("out-of-range", [one("prop", "p", components={"Health": {"max": 0}})],
     [one("prop", "p", components={"Health": {"max": 1}})], [SetValue("Set to 1", "max", 1, "Health")]),
    ("empty-trigger", [one("trigger", "t", once=True)], [one("trigger", "t", event="go")], [Delete()]),
    ("empty-trigger", [one("trigger", "t", event="go", size=[1, 0, 1])],
     [one("trigger", "t", event="go", size=[1, 1, 1])], [SetValue("Reset the Size", "size", [2, 2, 2])]),
    ("unknown-kind", [one("chets", "c", gold=1)], [one("chest", "c", gold=1)], []),
    ("orphaned-value", [one("chest", "c", silver=1)], [one("chest", "c", gold=1)],
     [DropValue("Discard the Value", "silver")]),
    ("unknown-component", [one("prop", "p", components={"Mana": {"max": 1}})],
     [one("prop", "p", components={"Health": {}})], [DropValue("Remove the Component", None, "Mana")]),
    ("duplicate-id", [one("prop", "p"), one("chest", "p")], [one("prop", "p"), one("chest", "c")], []),
    ("inside-collider", [one("spawner", "s", (1, 0, 0.25)), WALL], [one("spawner", "s", (1, 0, 0.5)), WALL],
     [Move("Move Out", (1, 0, 1))]),
    ("inside-collider", [one("player_start", "s", (1, 0, 0.25)), WALL], [one("player_start", "s", (1, 2, 0)), WALL],
     [Move("Move Out", (1, 0, 1))]),
    ("inside-collider", [one("spawner", "s", (0.25, 0, 3)), TURNED_WALL],
     [one("spawner", "s", (3, 0, 0.25)), TURNED_WALL],
     [Move("Move Out", (1, 0, 3))]),
    ("inside-collider", [door("a", "town.b", x=-2.75, rotation=QUARTER_TURN, arrival=[-0.4, -1, 1]), PAIR[1], WALL],
     [door("a", "town.b", x=-2.75, arrival=[-0.4, -1, 1]), PAIR[1], WALL],
     [SetValue("Move Out", "arrival", [-1, -1, 1])]),
    ("sunk-in-floor", [one("spawner", "s", (1, -0.5, 2)), FLOOR], [one("spawner", "s", (1, 0, 2)), FLOOR],
     [Move("Put on Top", (1, 0, 2))]),
    ("arrival-in-door", [door("a", "town.b", arrival=[0, -1, 0.1]), PAIR[1]],
     [door("a", "town.b", arrival=[0, -1, 0.2]), PAIR[1]], [SetValue("Move in Front", "arrival", [0, -1, 1])]),
]  # fmt: skip


@pytest.mark.parametrize(("code", "bad", "good", "fixes"), IN_A_LEVEL, ids=[case[0] for case in IN_A_LEVEL])
def test_a_rule_in_a_level(code, bad, good, fixes):
    (finding,) = [problem.finding for problem in problems(bad) if problem.code == code]
    assert (finding.entity_id, list(finding.fixes)) == (bad[0].id, fixes)
    assert [problem.code for problem in problems(good) if problem.code == code or problem.severity == "error"] == []


@pytest.mark.parametrize("space", [Space("z", "right", 64), Space("y", "left", 0.5), Space("z", "left", 100)])
@pytest.mark.parametrize("case", [case for case in IN_A_LEVEL if case[0].startswith(("inside", "sunk", "arrival"))])
def test_places_are_judged_alike_in_every_space(case, space):
    project = default_project()
    for entities in case[1:3]:
        level = Level("town", "town", entities=entities)
        moved = convert_level(level, space, project)
        before, after = ([problem.code for problem in find_problems(Game(project, [one]))] for one in (level, moved))
        assert after == before


def test_a_message_names_the_entity_the_cause_and_the_way_out():
    (problem,) = problems([one("chest", "Hoard", gold=-1)])
    assert problem.message == 'Chest "Hoard": gold: -1 is below the minimum, 0. Bring it into range'


def test_links_into_levels_that_are_not_known_are_taken_on_trust():
    assert found([door("a", "house.b")], is_whole=False) == []
    assert found([door("a", "house.b")], is_whole=False, house=[]) == [("broken-link", "a")]


def test_stacked_entities():
    prop = one("prop", "a", (1, 0, 1))
    (problem,) = problems([prop, one("prop", "b", (1, 0.0005, 1))])
    assert (problem.code, problem.finding.entity_id, problem.finding.fixes) == (
        "stacked",
        "b",
        (Delete("Delete the Copy"),),
    )
    assert found([one("spawner", "s", START.position), START]) == [("stacked", "s")]
    for other in (
        one("prop", "b", (1, 0.01, 1)),
        one("collider", "b", (1, 0, 1)),
        one("prop", "b", (1, 0, 1), parent="a"),
    ):
        assert found([prop, other]) == []
    assert found([WALL, one("collider", "across", (0, 1, 0), size=[4, 2, 1], rotation=QUARTER_TURN)]) == []
    assert found([WALL, one("collider", "copy", (0, 1, 0), size=[4, 2, 1])]) == [("stacked", "copy")]


def test_the_copy_to_delete_is_the_one_that_nothing_links_to():
    assert found([one("spawner", "a"), one("spawner", "b"), one("chest", "c", guard=ref("town.b"))]) == [
        ("stacked", "a")
    ]


def test_stacking_is_found_across_the_borders_of_the_hash():
    xs = [step * 0.0007 + step // 2 * 0.01 for step in range(2000)]  # Pairs, 0.7 mm apart.
    assert len(found([one("prop", str(x), (x, -x / 9, x / 7)) for x in xs])) == 1000


def test_outside_the_grid():
    (problem,) = problems([one("prop", "p", (9, 5, 0.5))], settings=GRID)
    assert (problem.code, problem.finding.fixes) == ("outside-grid", (Move("Move Inside", (3, 5, 0.5)),))
    assert found([one("prop", "p", (9, 5, 0.5))]) == []
    border = [one("prop", "edge", (4, 0, -4)), one("collider", "fence", (4.5, 0, 0)), one("camera", "eye", (9, 9, 9))]
    assert found(border, settings=GRID) == []


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("models/Well.glb", None),
        ("", None),
        ("models/well.glb", "asset-case"),
        ("MODELS/Well.glb", "asset-case"),
        ("models\\Well.glb", "asset-case"),
        ("models/mill.glb", "missing-asset"),
        ("models", "missing-asset"),
        ("models/Well.glb/\0", "missing-asset"),
    ],
)
def test_asset_files(tmp_path, path, code):
    (tmp_path / "models").mkdir()
    (tmp_path / "models/Well.glb").touch()
    listed = problems([one("prop", "p", model=path)], root=tmp_path, settings={"skybox": path})
    assert [(problem.code, problem.finding.entity_id) for problem in listed] == (
        [(code, None), (code, "p")] if code else []
    )
    if code == "asset-case":
        assert listed[1].finding.fixes[0].value == "models/Well.glb"


def starting(town, **others):
    return found([START, *town], 'start = "town"', **others)


def test_the_start():
    assert starting([]) == []
    (problem,) = problems([], 'start = "town"')
    assert (problem.code, problem.finding.fixes) == ("no-player-start", (Add("Add a Player Start", "player_start"),))
    assert found([START], 'start = "twon"') == [("no-start-level", None)]
    assert found([], "", cave=[]) == []


def test_levels_that_nothing_reaches():
    islands = {"isle": [door("a", "reef.b")], "reef": [door("b", "isle.a")]}
    listed = problems([START], 'start = "town"', **islands)
    assert [(problem.code, problem.finding.level) for problem in listed] == [
        ("unreachable-level", "isle"),
        ("unreachable-level", "reef"),
    ]
    assert starting([one("trigger", "ferry", targets=[ref("isle.a")])], **islands) == []


def test_any_door_back_to_the_level_is_a_way_back():
    entrance = door("in", one_way=True)
    assert starting([door("a", "house.in")], house=[entrance]) == [("no-way-back", "a")]
    assert starting([door("a", "house.in")], house=[entrance, door("out", "town.a", x=3)]) == []


def test_two_levels_with_one_name():
    assert found([], Town=[]) == [("duplicate-level", None)]
    twins = [Level("1", "town"), Level("2", "town")]
    assert [problem.code for problem in find_problems(Game(default_project(), twins))] == ["duplicate-level"]


def dungeon(key_a, key_b):
    """The town has a locked door to each of two levels, and any of the three may hold a key."""
    levels = {
        "town": [door("a", "crypt.out", key=f"{key_a}.key_a"), door("b", "tower.out", x=3, key=f"{key_b}.key_b")],
        "crypt": [door("out", "town.a")],
        "tower": [door("out", "town.b")],
    }
    levels[key_a].append(one("prop", "key_a"))
    levels[key_b].append(one("prop", "key_b", (1, 0, 0)))
    return levels


@pytest.mark.parametrize(
    ("key_a", "key_b", "blamed"),
    [
        ("town", "town", ""),
        ("town", "crypt", ""),
        ("tower", "town", ""),
        ("crypt", "town", "a"),
        ("crypt", "crypt", "a"),
        ("tower", "crypt", "ab"),
        ("crypt", "tower", "ab"),
    ],
)
def test_keys_behind_their_own_doors(key_a, key_b, blamed):
    assert starting(**dungeon(key_a, key_b)) == [("key-behind-door", name) for name in blamed]


def test_another_way_in_frees_the_key():
    levels = dungeon("crypt", "town")
    levels["tower"].append(door("chute", "crypt.out", x=3, one_way=True))
    assert starting(**levels) == []


def test_a_stuck_door_behind_another_is_found_in_the_same_run():
    levels = dungeon("crypt", "town")
    levels["crypt"].append(door("c", "vault.out", x=3, key="vault.key"))
    levels["vault"] = [door("out", "crypt.c"), one("prop", "key")]
    assert starting(**levels) == [("key-behind-door", "a"), ("key-behind-door", "c")]


def test_naming_a_key_is_no_way_to_fetch_it():
    levels = dungeon("town", "town") | {"isle": [one("prop", "far")]}
    levels["town"][0].fields["key"] = ref("isle.far")
    assert starting(**levels) == [("key-behind-door", "a")]


def test_the_project_sets_severities_and_errors_come_first():
    entities = [door("a"), one("trigger", "t"), one("ghost", "g")]
    listed = problems(entities, '[checks]\ndoor-no-target = "warning"\nempty-trigger = "off"\nunknown-kind = "error"')
    assert [(problem.code, problem.severity) for problem in listed] == [
        ("unknown-kind", "error"),
        ("door-no-target", "warning"),
    ]


@pytest.mark.parametrize(("line", "advice"), [('stakced = "off"', '"stacked"'), ('stacked = "warn"', '"warning"')])
def test_a_mistake_in_the_severities_gets_the_nearest_spelling(line, advice):
    with pytest.raises(ReadError, match=f"Did you mean {advice}"):
        parse_project(f"[checks]\n{line}")


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "x", "point", 10**400, ref("town.a")]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["level", "x"]), inner),
    max_leaves=4,
)
FIELDS = [(kind.name, spec) for kind in parse_project(CHEST).kinds.values() for spec in kind.fields.values()]


@given(st.sampled_from(FIELDS), st.lists(JSON, min_size=1, max_size=3))
def test_judging_a_field_in_bulk_misses_nothing_and_survives_anything(field, values):
    kind, spec = field
    entities = [one(kind, str(index), (index, 0, 0), **{spec.name: value}) for index, value in enumerate(values)]
    listed = found([*entities, WALL, *PAIR], settings=GRID)
    wrong = {str(index) for index, value in enumerate(values) if spec.problem(value) or spec.is_missing(value)}
    assert {entity for code, entity in listed if code in ("wrong-type", "out-of-range", "missing-value")} == wrong


@given(
    st.tuples(*[st.floats(0.01, 300)] * 3), st.tuples(*[st.floats(-1, 1)] * 3, st.floats(0.1, 1)), st.floats(-99, 99)
)
def test_the_hash_finds_a_box_at_each_of_its_corners(half, rotation, x):
    box = EntityBox.sized(Entity("c", "collider", "c", (x, 0, -x / 3), rotation), [2 * part for part in half])
    boxes = BoxHash([box], Space())
    for signs in product((-1, 1), repeat=3):
        u, _, v = box.to_world([sign * part * 0.99 for sign, part in zip(signs, half, strict=True)])
        assert boxes.near(u, v) == [box]
        assert BoxHash([box], Space(), margin=2).near(u + 2, v - 2) == [box]
    assert boxes.near(x + box.reach()[0] * 1.01, -x / 3) == []


def test_the_manual_lists_every_rule_with_its_severity():
    manual = (Path(__file__).parents[4] / "docs/checks.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^\| `([a-z-]+)` \| (error|warning|off) \|", manual, re.MULTILINE))
    assert listed == {code: rule.severity for code, rule in all_rules().items()}
