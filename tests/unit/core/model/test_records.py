"""Records, flags and the other compound fields: their definitions, and all that has to reach inside them."""

import re

import pytest

from levelsmith.core.checks import Game, find_problems
from levelsmith.core.checks.findings import DropValue, SetValue
from levelsmith.core.comparing.diff import diff_levels
from levelsmith.core.comparing.merge import merge_levels
from levelsmith.core.edits.asset_replacement import Replacement
from levelsmith.core.edits.space_conversion import convert_level
from levelsmith.core.errors import LevelError, ReadError
from levelsmith.core.geometry.space import Space
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.project.renames import Owner, Rename
from levelsmith.core.project_file import editing
from levelsmith.core.project_file.loading import load_project, parse_project

TOML = """
[records.Wave]
fields.drops = { type = "record", of = "Drop", list = true, default = [{ item = "sword" }] }
fields.gate = { type = "ref", kinds = ["door"] }
fields.spot = { type = "vec3", role = "point" }
fields.music = { type = "file" }
fields.title = { type = "string" }

[records.Drop]
fields.item = { type = "enum", values = ["gold", "sword", "gem"] }
fields.weight = { type = "int", default = 1, min = 0 }

[kinds.enemy]
fields.loot = { type = "record", of = "Drop", list = true }
fields.wave = { type = "record", of = "Wave" }
fields.immune = { type = "flags", values = ["fire", "ice", "acid"] }

[components.Bag]
fields.top = { type = "record", of = "Drop" }

[level]
fields.prize = { type = "record", of = "Drop" }
"""
PROJECT = parse_project(TOML)
DROP = Owner("records", "Drop")


def level(**fields):
    return Level("town", "town", entities=[Entity("e", "enemy", "Orc", fields=fields)])


def fields_of(level):
    return level.entities[0].fields


def loot(text):
    return [{"item": item, "weight": int(weight)} for item, weight in re.findall(r"([a-z]+)(\d+)", text)]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "levelsmith.toml").write_text(TOML)
    return load_project(tmp_path / "levelsmith.toml")


def test_a_default_is_filled_in_at_every_depth():
    wave = {"drops": loot("sword1"), "gate": None, "spot": [0, 0, 0], "music": "", "title": ""}
    assert PROJECT.kinds["enemy"].defaults == {"loot": [], "wave": wave, "immune": []}


@pytest.mark.parametrize(
    ("definition", "default"),
    [
        ('"vec2", min = 2', [2, 2]),
        ('"vec4"', [0, 0, 0, 0]),
        ('"color", alpha = true, default = "#ff000033"', [1, 0, 0, 0.2]),
        ('"color", alpha = true, default = [1, 0, 0]', [1, 0, 0, 1]),
        ('"flags", values = ["a", "b"], default = ["b"]', ["b"]),
        ('"string", multiline = true, default = "a\\nb"', "a\nb"),
    ],
)
def test_defaults(definition, default):
    assert parse_project(f"[kinds.x]\nfields.it = {{ type = {definition} }}").kinds["x"].defaults == {"it": default}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('records.A.fields.a = { type = "record", of = "A", list = true }', "records.A.fields.a: .* A holds A"),
        (
            'records.A.fields.b = { type = "record", of = "B" }\nrecords.B.fields.a = { type = "record", of = "A" }',
            "A holds B holds A",
        ),
        ('records.Drop = {}\nlevel.fields.x = { type = "record", of = "Drp" }', 'level.fields.x.of: "Drp" .*Drop'),
        ('records.Drop = {}\nlevel.fields.x = { type = "record" }', "of: it is missing"),
        ('level.fields.x = { type = "record", of = "Drop" }', "no records yet"),
        ('records.A = {}\nlevel.fields.x = { type = "record", of = "A", default = { b = 1 } }', '"b" is not a field'),
        (
            'records.A.fields.n.type = "int"\nlevel.fields.x = { type = "record", of = "A", default = { n = "" } }',
            'x.n: "" is not a whole number',
        ),
        ('records.A.fields = { level.type = "string", entity.type = "string" }', "would read as a link"),
        ('level.fields.x = { type = "flags", values = ["a"], list = true }', "a list already"),
        ("kinds.light.fields.color.alpha = true", "built-in colour"),
    ],
)
def test_a_wrong_definition_is_refused(text, cause):
    with pytest.raises(ReadError, match=cause):
        parse_project(text)


@pytest.mark.parametrize(
    ("wave", "code", "name", "fix"),
    [
        ({"gate": {"level": "town", "entity": "gone"}}, "broken-link", "gate", SetValue),
        ({"gate": {"level": "town", "entity": "e"}}, "wrong-kind-link", "gate", SetValue),
        ({"drops": [{}, {"weight": -1}]}, "out-of-range", "drops.1.weight", SetValue),
        ({"drops": [{"item": "axe"}]}, "out-of-range", "drops.0.item", SetValue),
        ({"drops": [{"weight": "heavy"}]}, "wrong-type", "drops.0.weight", SetValue),
        ({"drops": [3]}, "wrong-type", "drops", SetValue),
        ({"luck": 3}, "orphaned-value", "luck", DropValue),
        ({"music": "gone.ogg"}, "missing-asset", "music", None),
    ],
)
def test_checks_name_the_member(project, wave, code, name, fix):
    (problem,) = (it for it in find_problems(Game(project, [level(wave=wave)], True)) if it.finding.entity_id)
    assert problem.code == code
    assert re.match(rf"wave\.{name}[: ]", problem.finding.text)
    assert [(type(it), it.field, ".".join(map(str, it.inside))) for it in problem.finding.fixes] == (
        [(fix, "wave", name)] if fix else []
    )


def test_a_point_in_a_record_follows_the_space():
    converted = convert_level(level(wave={"spot": [1, 2, 3], "luck": 3}), Space("z", "right", 100), PROJECT)
    assert fields_of(converted) == {"wave": {"spot": [100, -300, 200], "luck": 3}}


def test_replacing_an_asset_changes_paths_and_not_text():
    replaced = Replacement("a.ogg", "b.ogg").in_level(level(wave={"music": "a.ogg", "title": "a.ogg"}), PROJECT)
    assert fields_of(replaced) == {"wave": {"music": "b.ogg", "title": "a.ogg"}}


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("gold1 sword2", "gem1 sword2", "gold5 sword2", "gem5 sword2"),
        ("gold1 gold1", "gem1 gold1", "gold1 gold7", "gem1 gold7"),
        ("gold1 sword2", "gold2 sword1", "gold1 gem2", "gold2 gem1"),
        ("gold1 sword2", "sword2", "gold1 sword9", "sword9"),
        ("gold1 sword2", "sword2 gold1", "gold4 sword2", "sword2 gold4"),
        ("gold1 sword2", "gem3 gold1 sword8", "gold1 gem2", "gem3 gold1 gem8"),
        ("gold1", "gold1 gem3", "gold1 sword2", "gold1 gem3 sword2"),
        ("gold1", "gold1 gem3", "gold4 gem3", "gold4 gem3"),
    ],
)
def test_rows_merge_whichever_side_is_ours(base, ours, theirs, merged):
    for sides in ((ours, theirs), (theirs, ours)):
        result = merge_levels(*(level(loot=loot(it)) for it in (base, *sides)), PROJECT)
        assert (fields_of(result.level), result.conflicts) == ({"loot": loot(merged)}, [])


@pytest.mark.parametrize(
    ("ours", "theirs", "kept", "doing"),
    [
        ("gold3 sword2", "gold4 gem2", "gold3 gem2", "set loot.0.weight to 3"),
        ("sword2", "gold4 sword2", "sword2", "set loot to"),
    ],
)
def test_rows_conflict(ours, theirs, kept, doing):
    result = merge_levels(*(level(loot=loot(it)) for it in ("gold1 sword2", ours, theirs)), PROJECT)
    assert fields_of(result.level) == {"loot": loot(kept)}
    assert [conflict.ours[: len(doing)] for conflict in result.conflicts] == [doing]


def test_filling_in_a_default_is_no_edit_to_a_merge():
    versions = ([{"item": "gold"}], loot("gem1"), [{"item": "gold", "weight": 5}])
    result = merge_levels(*(level(loot=it) for it in versions), PROJECT)
    assert (fields_of(result.level), result.conflicts) == ({"loot": loot("gem5")}, [])


def test_flags_merge_one_by_one():
    result = merge_levels(*(level(immune=it) for it in (["ice"], ["ice", "acid"], ["fire"])), PROJECT)
    assert (fields_of(result.level), result.conflicts) == ({"immune": ["fire", "acid"]}, [])


def test_a_diff_names_the_cell():
    changes = diff_levels(level(loot=loot("gold1 sword2")), level(loot=loot("gold1 sword3")), PROJECT)
    assert [change.text for change in changes] == ['Enemy "Orc": loot.1.weight changed from 2 to 3']


def everywhere(drop):
    made = level(loot=[drop], wave={"drops": [drop]}, other={"item": "sword"})
    made.entities[0].components, made.settings = {"Bag": {"top": drop}}, {"prize": drop}
    return made


@pytest.mark.parametrize(
    ("rename", "drop"),
    [
        (Rename(DROP, "thing", "item"), {"thing": "sword", "weight": 1}),
        (Rename(DROP, "blade", "item", "sword"), {"item": "blade", "weight": 1}),
        (Rename(DROP, "Prize"), {"item": "sword", "weight": 1}),
    ],
)
def test_a_rename_reaches_every_use_of_a_record(project, rename, drop):
    renamed = editing.rename(project, rename).project
    assert renamed.records["Wave"].defaults["drops"] == [drop]
    assert renamed.renames[0].in_level(everywhere({"item": "sword", "weight": 1}), {}) == everywhere(drop)


def test_a_rename_finds_its_records_under_the_names_that_they_had_then(project):
    for rename in (
        Rename(DROP, "thing", "item"),
        Rename(DROP, "Prize"),
        Rename(Owner("records", "Wave"), "prizes", "drops"),
        Rename(Owner("kinds", "enemy"), "attack", "wave"),
        Rename(Owner("kinds", "enemy"), "foe"),
    ):
        edit = editing.rename(project, rename)
        edit.file.write_bytes(edit.content)
        project = edit.project
    old = level(wave={"drops": [{"item": "gem"}]})
    for rename in project.renames:
        old = rename.in_level(old, project.fields_of(rename.owner))
    assert fields_of(old) == {"attack": {"prizes": [{"thing": "gem"}]}}


def test_a_record_in_use_is_not_removed(project):
    with pytest.raises(LevelError, match=r"held by kinds\.enemy\.fields\.wave"):
        editing.remove(project, Owner("records", "Wave"))
