"""Local transforms beside the world ones."""

import json
import math
from dataclasses import replace

import pytest

from levelsmith.core.errors import LevelError, ReadError
from levelsmith.core.files.disk import Text
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.project_file.loading import load_project
from levelsmith.exporters.comparing.diff import diff_files
from levelsmith.exporters.comparing.file_merge import merge_versions
from levelsmith.exporters.comparing.version import Version
from levelsmith.exporters.format import Source
from levelsmith.exporters.level_files import parse_level_file, render_level
from levelsmith.exporters.native import JSON_FORMAT, YAML_FORMAT

QUARTER_ABOUT_Y = (0, math.sqrt(0.5), 0, math.sqrt(0.5))
CART = Entity("cart", "prop", "Cart", (10, 0, 0), QUARTER_ABOUT_Y, (2, 2, 2))
LAMP = Entity("lamp", "prop", "Lamp", (10, 4, -6), QUARTER_ABOUT_Y, parent="cart")


def project_with(folder, text="[export]\nlocal_transforms = true\n"):
    (folder / "levelsmith.toml").write_text(text)
    return load_project(folder / "levelsmith.toml")


def parsed(content, project, format=JSON_FORMAT):
    return parse_level_file(Source(Text(content), project.root / f"town{format.suffixes[0]}", project))


def written(project, *entities, base=None, format=JSON_FORMAT):
    output = render_level(Level("level001", "town", entities=list(entities)), format, base, project.root, project)
    return parsed(output.text.content, project, format)


def locals_in(file):
    return [entity.get("local") for entity in file.source.root(file.format.syntax)["entities"]]


@pytest.mark.parametrize("format", [JSON_FORMAT, YAML_FORMAT])
def test_a_child_has_its_transform_within_its_parent_which_is_no_part_of_the_level(tmp_path, format):
    lamps = [replace(LAMP, id=f"lamp{height}", position=(10, 2 * height, -6)) for height in range(20)]
    file = written(project_with(tmp_path), CART, *lamps, format=format)
    wanted = [{"position": [3, height, 0], "rotation": [0, 0, 0, 1], "scale": [0.5] * 3} for height in range(20)]
    assert locals_in(file) == [None, *wanted]
    assert not file.level.extras
    assert not any(entity.extras for entity in file.level.entities)


def test_moving_the_parent_and_the_child_on_two_branches_merges_with_fresh_numbers(tmp_path):
    project = project_with(tmp_path)
    base = written(project, CART, LAMP)
    cart, lamp = replace(CART, position=(10, 2, 0)), replace(LAMP, position=(10, 8, -6))
    ours, theirs = written(project, cart, LAMP, base=base), written(project, CART, lamp, base=base)
    assert [change.name for change in diff_files(base, ours)] == ["Cart"]
    merged = merge_versions(*(Version.read(file.source) for file in (base, ours, theirs)))
    assert not merged.conflicts
    assert locals_in(parsed(merged.text.content, project))[1]["position"] == [3, 3, 0]


def test_they_come_and_go_with_the_key_and_change_no_other_line(tmp_path):
    plain = written(project_with(tmp_path, ""), CART, LAMP)
    assert "local" not in plain.source.text.content
    asked = written(project_with(tmp_path), CART, LAMP, base=plain)
    assert locals_in(asked)[1]["position"] == [3, 2, 0]
    assert written(project_with(tmp_path, ""), CART, LAMP, base=asked).source.text == plain.source.text


def test_a_games_own_key_is_kept_and_never_replaced(tmp_path):
    own = replace(LAMP, extras={"local": True})
    assert written(project_with(tmp_path, ""), CART, own).level.entities[1].extras == {"local": True}
    with pytest.raises(LevelError, match='"Lamp" has a key "local" of its own'):
        written(project_with(tmp_path), CART, own)


def test_a_child_that_is_turned_inside_a_stretched_parent(tmp_path):
    project, stretched = project_with(tmp_path), replace(CART, rotation=(0, 0, 0, 1), scale=(4, 1, 1))
    assert locals_in(written(project, stretched, LAMP))[1]["scale"] == [1, 1, 0.25]
    askew = replace(LAMP, rotation=(0, math.sin(math.pi / 8), 0, math.cos(math.pi / 8)))
    output = render_level(Level("a", "town", entities=[stretched, askew]), JSON_FORMAT, None, tmp_path, project)
    assert '"Lamp" is not exact' in output.losses[0]
    assert json.loads(output.text.content)["entities"][1]["position"] == [10, 4, -6]


@pytest.mark.parametrize("value", ["true", '"/prefabs"', '""'])
def test_the_prefabs_folder_is_a_path_from_the_projects(tmp_path, value):
    with pytest.raises(ReadError, match=r"export\.prefab_files"):
        project_with(tmp_path, f"[export]\nprefab_files = {value}\n")
