"""Reading and changing all of a project's levels at once."""

import json
from dataclasses import replace
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.scene.reading.open_levels import known_levels, rewrite_project

from ..helpers import instance, new_collection, place, use_project

CAVE = """\
levelsmith: 1
name: cave  # by hand
entities:
  - {id: a, kind: spawner, position: [0, 0, 0], fields: {spawns: rat}}
  - {id: b, kind: spawner, position: [1.50, 0, 0], fields: {spawns: bat}}
"""


def rats_to_mice(level):
    return replace(
        level,
        entities=[
            replace(entity, fields=entity.fields | {"spawns": "mouse"}) if entity.fields["spawns"] == "rat" else entity
            for entity in level.entities
        ],
    )


@pytest.fixture
def rat():
    use_project()
    rat = place("spawner", "Rat")
    api.set_field(rat, "spawns", "rat")
    bpy.ops.levelsmith.export()
    Path("levels/cave.yaml").write_text(CAVE)
    return rat


def test_open_levels_stand_in_for_their_files(rat):
    Path("levels/broken.json").write_text('{"levelsmith": 1,')
    Path("levels/settings.json").write_text('{"volume": 3}')
    rat.location.x = 4
    found = known_levels(bpy.context.scene)
    assert [(level.name, bool(level.scene)) for level in found.levels] == [("cave", False), ("Scene", True)]
    assert found.named("Scene").read().entities[0].position == (4, 0, 0)
    assert [path.name for path in found.errors] == ["broken.json"]


def test_a_rewrite_changes_files_and_scenes_and_leaves_work_unexported(rat):
    member = place("spawner", "Member")
    api.set_field(member, "spawns", "rat")
    instance(new_collection("Nest", member, in_scene=False), (0, 0, 0))
    rewrite_project(bpy.context.scene, rats_to_mice)
    assert Path("levels/cave.yaml").read_text() == CAVE.replace("rat", "mouse")

    def spawned():
        return [entity["fields"]["spawns"] for entity in json.loads(Path("levels/Scene.json").read_text())["entities"]]

    assert spawned() == ["mouse"]
    bpy.ops.levelsmith.export()
    assert spawned() == ["mouse", "mouse"]


def test_an_unreadable_file_stops_a_rewrite(rat):
    Path("levels/broken.json").write_text('{"levelsmith": 1,')
    with pytest.raises(api.LevelError, match=r"broken\.json"):
        rewrite_project(bpy.context.scene, rats_to_mice)
    assert Path("levels/cave.yaml").read_text() == CAVE
    assert api.get_field(rat, "spawns") == "rat"


def test_a_failed_write_puts_the_other_files_back(rat):
    with pytest.raises(api.LevelError, match="Nothing was changed"):
        rewrite_project(bpy.context.scene, rats_to_mice, {Path("levelsmith.toml/inside").absolute(): b""})
    assert Path("levels/cave.yaml").read_text() == CAVE
    assert api.get_field(rat, "spawns") == "rat"
