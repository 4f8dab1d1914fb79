"""Records, flags, short and long vectors and colours with alpha, in engines' files."""

import json
from pathlib import Path

import pytest

from levelsmith.core.model.level import Entity
from levelsmith.exporters.level_files import read_level_file

KINDS = """
[records.Drop]
fields.weight = { type = "int", default = 1 }
fields.owner = { type = "ref" }
[kinds.enemy]
fields.loot = { type = "record", of = "Drop", list = true }
fields.immune = { type = "flags", values = ["fire", "ice", "acid"] }
fields.uv = { type = "vec2" }
fields.rect = { type = "vec4" }
fields.tint = { type = "color", alpha = true }
"""
LAYOUT = """
[formats.mine.lists.foes]
kind = "enemy"
fields = { loot = "drops", immune = "immune", uv = "uv", rect = ["x", "y", "w", "h"], tint = "tint" }
"""


def foe_with(keys):
    Path("levelsmith.toml").write_text(f'format = "mine"\n{KINDS}{LAYOUT}')
    Path("town.json").write_text(json.dumps({"foes": [{"name": "Orc", "position": [0, 0, 0], **keys}]}))
    return read_level_file(Path("town.json")).level.entities[0]


@pytest.mark.parametrize(
    ("name", "before", "read", "edited", "after"),
    [
        ("immune", {"immune": 5}, ["fire", "acid"], ["ice"], {"immune": 2}),
        ("immune", {"immune": ["ice"]}, ["ice"], [], {"immune": []}),
        ("uv", {"uv": {"x": 1, "y": 2}}, [1, 2], [3, 4], {"uv": {"x": 3, "y": 4}}),
        ("rect", {"x": 1, "y": 2, "w": 3, "h": 4}, [1, 2, 3, 4], [1, 2, 3, 5], {"w": 3, "h": 5}),
        ("tint", {"tint": "#ff000033"}, [1, 0, 0, 0.2], [0, 1, 0, 0.4], {"tint": "#00ff0066"}),
        ("tint", {"tint": 0xFF0000}, [1, 0, 0, 1], [0, 1, 0, 1], {"tint": 0x00FF00}),
        ("tint", {"tint": [1, 0, 0]}, [1, 0, 0, 1], [0, 1, 0, 1], {"tint": [0, 1, 0]}),
        ("loot", {"drops": [{"weight": 2}]}, [{"weight": 2}], [{"weight": 3}], {"drops": [{"weight": 3}]}),
    ],
)
def test_a_value_keeps_the_files_spelling(edit, name, before, read, edited, after):
    foe = foe_with(before)
    assert foe.fields[name] == read
    output = edit("town.json", foe.id, fields=foe.fields | {name: edited})
    assert after.items() <= json.loads(output.text.content)["foes"][0].items()
    assert not output.losses


@pytest.mark.parametrize("tint", ["#ff0000", [1, 0, 0]])
def test_an_alpha_with_no_place_is_a_loss(edit, tint):
    foe = foe_with({"tint": tint})
    (loss,) = edit("town.json", foe.id, fields=foe.fields | {"tint": [1, 0, 0, 0.5]}).losses
    assert "tint" in loss


@pytest.mark.parametrize("format_name", ["babylon", "helios", "pvg"])
def test_an_engine_holds_each_or_reports_it(fresh, format_name):
    Path("levelsmith.toml").write_text(KINDS)
    fields = {"loot": [{"weight": 73, "owner": None}], "immune": ["acid"], "uv": [74, 1], "rect": [75, 1, 1, 1]}
    data, losses = fresh(format_name, Entity("a", "enemy", "Orc", fields=fields))
    is_held = all(mark in json.dumps(data, default=str) for mark in ("73", "acid", "74", "75"))
    assert is_held != any("Orc" in loss or "Enemy" in loss for loss in losses)
