"""What renaming a level does to a project's files."""

import json

import pytest

from levelsmith.core.errors import LevelError
from levelsmith.core.links import LevelRename
from levelsmith.core.project_file import project_for
from levelsmith.exporters.level_renaming import plan_rename
from levelsmith.exporters.project_levels import read_project_files, write_rewrites, write_together

CAVE = """\
levelsmith: 1\r
id: cave0001\r
settings: {exit: {level: town, entity: gate}, sign: town}\r
entities:\r
  # The way out.\r
  - id: town\r
    kind: trigger\r
    position: [0.50, 0, 0]\r
    fields: {targets: [{level: cave, entity: town}, {level: town, entity: gate}]}\r
    components: {Home: {door: {level: town, entity: gate}}}\r
"""


@pytest.fixture
def levels(tmp_path):
    (tmp_path / "levelsmith.toml").write_text("")
    folder = tmp_path / "levels"
    folder.mkdir()
    town = {"levelsmith": 1, "id": "town0001", "name": "town", "settings": {"geometry": "town.glb"}}
    (folder / "town.json").write_text(json.dumps(town))
    (folder / "town.glb").write_bytes(b"art")
    (folder / "cave.yaml").write_bytes(CAVE.encode())
    return folder


def plan(levels, new="city"):
    return plan_rename(project_for(levels), LevelRename(frozenset(["town0001"]), "town", new))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_links_follow_wherever_they_are_and_other_text_stays(levels):
    write_rewrites(*plan(levels))
    found = contents(levels)
    assert sorted(found) == ["cave.yaml", "city.glb", "city.json"]
    assert found["cave.yaml"].decode() == CAVE.replace("level: town", "level: city")


def test_geometry_that_another_level_uses_is_kept_for_it(levels):
    night = {"levelsmith": 1, "id": "night001", "settings": {"geometry": "town.glb"}}
    (levels / "night.json").write_text(json.dumps(night))
    write_rewrites(*plan(levels))
    assert contents(levels)["town.glb"] == contents(levels)["city.glb"] == b"art"


@pytest.mark.parametrize("name", ["city.glb", "CITY.glb", "city.json"])
def test_no_file_is_overwritten(levels, name):
    (levels / name).write_text("{}")
    with pytest.raises(LevelError, match="in the way"):
        plan(levels)


def test_a_file_that_changes_after_planning_stops_it_all(levels):
    planned = plan(levels)
    (levels / "cave.yaml").write_text(CAVE + "# More.\n")
    before = contents(levels)
    with pytest.raises(LevelError, match="changed on disk"):
        write_rewrites(*planned)
    assert contents(levels) == before


def test_a_failed_write_restores_a_file_that_made_way_for_its_twin(levels):
    before = contents(levels)
    with pytest.raises(LevelError, match="Nothing was changed"):
        write_together({levels / "town.glb": None, levels / "Town.glb": b"art", levels / "cave.yaml" / "x": b""})
    assert contents(levels) == before


def test_only_a_changed_file_is_read_again(levels):
    project = project_for(levels)
    _, town = read_project_files(project).files
    (levels / "cave.yaml").write_text(CAVE.replace("0.50", "12.5"))
    cave, same_town = read_project_files(project).files
    assert same_town is town
    assert cave.level.entities[0].position == (12.5, 0, 0)
