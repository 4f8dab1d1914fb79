"""`levelsmith find`, and the searches that it shares with the entity list."""

import json
from pathlib import Path

import pytest

from levelsmith.cli import main

PROJECT = """
[records.Drop]
fields.item = { type = "enum", values = ["gold", "sword"] }
[kinds.enemy]
fields.health = { type = "int", default = 60 }
fields.loot = { type = "record", of = "Drop", list = true }
"""
LEVELS = {
    "town": [
        {"name": "Rat", "kind": "enemy", "fields": {"health": 5, "loot": [{"item": "gold"}]}},
        {"name": "Old Guard", "kind": "enemy", "tags": ["zone:north"], "fields": {"loot": [{}, {"item": "sword"}]}},
        {"name": "Gate", "kind": "door", "fields": {"size": [3, 2, 1]}, "components": {"Armor": {"health": 99}}},
    ],
    "cave": [{"name": "Troll", "kind": "enemy", "fields": {"health": 200, "loot": [{"item": "sword"}]}}],
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("levelsmith.toml").write_text(PROJECT, encoding="utf-8")
    Path("levels").mkdir()
    for name, found in LEVELS.items():
        entities = [{"id": f"e{number}", "position": [number, 0, 0]} | it for number, it in enumerate(found)]
        level = {"levelsmith": 1, "name": name, "entities": entities}
        Path(f"levels/{name}.json").write_text(json.dumps(level), encoding="utf-8")


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("health>50 kind:enemy loot.item:sword", ["Troll", "Old Guard"]),
        ("health > 60", ["Troll", "Gate"]),
        ("HEALTH<=60.0", ["Rat", "Old Guard"]),
        ("health=5", ["Rat"]),
        ("armor.health:99", ["Gate"]),
        ("kind:enemy loot.item!=sword", ["Rat"]),
        ("loot.0.item:sword", ["Troll"]),
        ("size.x>2", ["Gate"]),
        ("shape:box", ["Gate"]),
        ("one_way:false level:town", ["Gate"]),
        ('name:"old g*"', ["Old Guard"]),
        ("name:old", []),
        ("guard old", ["Old Guard"]),
        ("zone:north", ["Old Guard"]),
        ("armor:", ["Gate"]),
    ],
)
def test_what_a_search_finds(query, names, capsys):
    assert main(["find", query, "--json"]) == (0 if names else 1)
    assert [found["name"] for found in json.loads(capsys.readouterr().out)] == names


def test_one_file_with_the_values_that_were_asked_for(capsys):
    assert main(["find", "health<10", "levels/town.json"]) == 0
    assert capsys.readouterr().out == 'levels/town.json: enemy "Rat" (e0)  health: 5\n1 entity in 1 level\n'


def test_a_comparison_with_no_number_is_a_wrong_call(capsys):
    assert main(["find", "health>lots"]) == 2
    assert '> compares numbers, and "lots" is none' in capsys.readouterr().err


def test_a_broken_level_is_named_and_the_others_are_searched(capsys):
    Path("levels/cave.json").write_text('{"levelsmith": 1,', encoding="utf-8")
    assert main(["find", "rat"]) == 2
    output = capsys.readouterr()
    assert "cave.json" in output.err
    assert '"Rat"' in output.out
