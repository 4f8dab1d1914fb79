"""Git's merge of level files that hold records."""

import json
from pathlib import Path

import pytest

from .helpers import entity, merged_text

PROJECT = """
[records.Drop]
fields.item = { type = "string" }
fields.weight = { type = "int" }
[kinds.enemy]
fields.loot = { type = "record", of = "Drop", list = true }
"""
LAYOUT = '[formats.mine.lists.foes]\nkind = "enemy"\nfields.loot = "drops"\n'


def own_file(loot):
    return {"levelsmith": 1, "id": "t", "name": "town", "entities": [entity("orc", "enemy", [0, 0, 0], loot=loot)]}


def engine_file(loot):
    return {"foes": [{"name": "Orc", "position": [0, 0, 0], "drops": loot}]}


@pytest.mark.parametrize(("file", "project"), [(own_file, PROJECT), (engine_file, f'format = "mine"{PROJECT}{LAYOUT}')])
def test_edits_to_two_members_of_one_row_merge(file, project):
    Path("levelsmith.toml").write_text(project)
    base, ours, theirs, both = (
        json.dumps(file([{"item": item, "weight": weight}, {"item": "axe", "weight": 2}]), indent=2)
        for item, weight in (("gold", 1), ("gem", 1), ("gold", 5), ("gem", 5))
    )
    assert merged_text(base, ours, theirs, ".json") == (0, both)
