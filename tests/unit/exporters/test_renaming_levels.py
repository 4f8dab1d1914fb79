"""What renaming a level does to a project's files."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.edits.relabelling import LevelRename
from levelsmith.core.errors import LevelError
from levelsmith.core.project_file.loading import project_for
from levelsmith.exporters.level_files import read_level_file, render_level
from levelsmith.exporters.project.levels import read_project_files, write_rewrites, write_together
from levelsmith.exporters.project.renaming import plan_rename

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


def test_a_rename_may_change_only_the_letter_case(levels):
    write_rewrites(*plan(levels, "Town"))
    assert sorted(contents(levels)) == ["Town.glb", "Town.json", "cave.yaml"]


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


HOUSE = Path(__file__).resolve().parents[3] / "tests/town/levels/house.json"


@pytest.fixture
def helios(tmp_path):
    assert main(["new", str(tmp_path), "--preset", "helios"]) == 0
    assert main(["convert", str(HOUSE), "-o", str(tmp_path / "Assets/Scenes"), "--format", "helios"]) == 0
    return tmp_path


def rename(root, old, new):
    project = project_for(root)
    (file,) = (file for file in read_project_files(project).files if file.level.name == old)
    write_rewrites(*plan_rename(project, LevelRename(frozenset([file.level.id]), old, new)))


def tree(root):
    paths = (path for path in root.rglob("*") if ".levelsmith" not in path.parts)
    return {path.relative_to(root).as_posix(): path.is_file() and path.read_bytes() for path in paths}


def test_a_helios_scene_takes_its_meshes_and_handles_along(helios):
    before = tree(helios)
    assert {"Assets/Meshes/house/part_1.glb", "Assets/Meshes/house/part_1_1.png"} <= before.keys()
    rename(helios, "house", "home")
    after = tree(helios)
    assert after.keys() == {path.replace("house", "home") for path in before}
    for path in ("AssetRegistry.hvereg", "Assets/Scenes/house.hvescn"):
        assert after[path.replace("house", "home")] == before[path].replace(b"house", b"home")
    rename(helios, "home", "house")
    assert tree(helios) == before


def test_what_is_the_users_stays_among_a_helios_scenes_meshes(helios):
    (helios / "Assets/Meshes/house/notes.txt").write_text("Mine")
    mesh = "{name: Ruin, components: {MeshRenderer: {mesh_path: Meshes/house/part_1.glb}}}"
    (helios / "Assets/Ruin.hvescn").write_text(f"scene:\n  entities: [{mesh}]")
    before = tree(helios)
    rename(helios, "house", "home")
    for folder, names in (("house", ("notes.txt", "part_1.glb", "part_1_1.png")), ("home", ("part_1.glb",))):
        assert {f"Assets/Meshes/{folder}/{name}" for name in names} <= tree(helios).keys()
        assert f"Meshes/{folder}/part_1.glb" in (helios / "AssetRegistry.hvereg").read_text()
    rename(helios, "home", "house")
    assert tree(helios).keys() == before.keys()


def test_a_mesh_in_the_way_stops_a_helios_rename(helios):
    (helios / "Assets/Meshes/home").mkdir()
    (helios / "Assets/Meshes/home/part_1.glb").write_text("Mine")
    with pytest.raises(LevelError, match=r"part_1\.glb is in the way"):
        rename(helios, "house", "home")


def test_a_helios_export_names_the_parts_that_it_leaves_behind(helios):
    file = read_level_file(helios / "Assets/Scenes/house.hvescn")
    output = render_level(replace(file.level, settings={}), file.format, file, file.source.path, file.source.project)
    assert any("no longer uses Meshes/house/part_1.glb" in loss for loss in output.losses)


def test_a_layouts_model_follows_wherever_the_name_is_in_its_path(tmp_path):
    (tmp_path / "levelsmith.toml").write_text('format = "pvg"\nformats.pvg.geometry_file = "art/{level}/mesh.glb"')
    assert main(["convert", str(HOUSE), "-o", str(tmp_path / "levels"), "--format", "pvg"]) == 0
    rename(tmp_path, "house", "home")
    assert sorted(tree(tmp_path / "art")) == ["home", "home/mesh.glb"]
