"""A file that is read again means what it would on a first reading."""

import json

import pytest

from levelsmith.core.project_file.loading import default_project, load_project
from levelsmith.exporters import recent_files
from levelsmith.exporters.format import Source
from levelsmith.exporters.project.levels import read_project_files

SPAWNERS = [{"id": letter * 99, "kind": "spawner", "position": [0, 0, 0]} for letter in "abc"]
LAYOUT = """\
[formats.f.lists.things]
kind = "prop"
model = { key = "mesh", table = { file = "registry.json", path = "assets" } }
"""


def read(path, entities):
    path.unlink(missing_ok=True)
    path.write_text(json.dumps({"levelsmith": 1, "entities": entities}, indent=1))
    return read_project_files(default_project(), [path])


def test_moved_and_changed_entities_are_read_as_they_now_are(tmp_path):
    before = read(tmp_path / "town.json", SPAWNERS).files[0].level.entities
    moved = SPAWNERS[1] | {"position": [10, 0, 0]}
    after = read(tmp_path / "town.json", [SPAWNERS[2], moved, SPAWNERS[0]]).files[0].level.entities
    assert after[0] == before[2]
    assert after[1].position == (10, 0, 0)
    assert after[2] == before[0]


@pytest.mark.parametrize(
    ("added", "cause"),
    [(SPAWNERS[0], "duplicate id"), (SPAWNERS[0] | {"name": "Twin"}, "duplicate id"), ({"id": "d"}, '"kind"')],
)
def test_a_fault_among_unchanged_entities_is_named_with_its_file(tmp_path, added, cause):
    path = tmp_path / "town.json"
    read(path, SPAWNERS)
    message = str(read(path, [*SPAWNERS, added]).errors[path])
    assert cause in message
    assert "town.json" in message


def test_unchanged_entities_are_not_read_again(tmp_path):
    spawners = [SPAWNERS[0] | {"id": str(number)} for number in range(20)]
    before = read(tmp_path / "town.json", spawners).files[0].level.entities
    spawners[5] = spawners[5] | {"position": [10, 0, 0]}
    after = read(tmp_path / "town.json", spawners).files[0].level.entities
    assert after[5].position == (10, 0, 0)
    assert after[4] is before[4]
    assert after[6] is before[6]


@pytest.fixture
def game(tmp_path):
    (tmp_path / "levelsmith.toml").write_text(LAYOUT)
    (tmp_path / "registry.json").write_text('{"assets": {"m": "oak.glb"}}')
    (tmp_path / "levels").mkdir()
    (tmp_path / "levels/town.json").write_text('{"things": [{"name": "Tree", "position": [0, 0, 0], "mesh": "m"}]}')
    return load_project(tmp_path / "levelsmith.toml")


def on_disk(project):
    (file,) = read_project_files(project).files
    return file


def test_a_model_that_is_found_by_name_comes_and_goes_without_a_change_to_the_text(game):
    first, model = on_disk(game), game.root / "levels/town.glb"
    assert on_disk(game) is first
    model.touch()
    assert on_disk(game).level.settings == {"geometry": "town.glb"}
    model.unlink()
    assert on_disk(game).level.settings == {}


def test_a_changed_registry_reaches_the_file_on_disk_but_not_the_base(game):
    first = recent_files.keep_base(on_disk(game))
    (game.root / "registry.json").write_text('{"assets": {"m": "willow.glb"}}')
    assert on_disk(game).level.entities[0].fields["model"] == "willow.glb"
    base = recent_files.base(Source(first.source.text, first.source.path, game), first.format)
    assert base.level.entities[0].fields["model"] == "oak.glb"
