"""Enum values that come from a game's own data files."""

import pytest

from levelsmith.core.errors import ReadError
from levelsmith.core.parsing.data_files import DataFiles
from levelsmith.core.project.sections.tiles import Tiles
from levelsmith.core.project_file.loading import load_project, parse_project


def enum_from(folder, name, content, options="", files=None):
    if content is not None:
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    field = f'type = "enum", values = {{ file = "{name}"{options} }}'
    (folder / "levelsmith.toml").write_text(f"kinds.chest.fields.x = {{ {field} }}")
    return load_project(folder / "levelsmith.toml", files).kinds["chest"].fields["x"].values


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.json", '["no", "010", "no"]', ""),
        ("a.json", '\ufeff{"no": {}, "010": {}}', ""),
        ("a.json", '{"game": {"items": [{"id": "no"}, {"id": "010"}]}}', ', at = "game.items"'),
        ("a.json", '{"1": {"code": "no"}, "2": {"code": "010"}}', ', key = "code"'),
        ("a.json", '// "a"\n["no", /* "b",\n"c" */ "010", // ]\n]', ""),
        ("a.json", '{"no": NaN, "010": 1, "no": 2}', ""),
        ("a.JSONC", '{"no": {"url": "http://a/*,]",},"010": 1,}', ""),
        ("a.json", '[\r\n"no", // Tür\r\n"010"]'.encode("utf-16"), ""),
        ("a.json", '["no", // old Mac\r"010"]', ""),
        ("a.csv", "sep=;\n# items, by id\n\nCost,net; ID \n1,5; no\n;\n2; 010\n\n", ""),
        ("a.yaml", "- name: no\n- name: 010", ""),
        ("a.toml", "[items.no]\n[items.010]", ', at = "items"'),
        ("a.csv", "cost;id\r\n1;no\r\n2;010\r\n", ""),
        ("a.csv", "id,cost\n,(coins)\nno,1\n010,2", ""),
        ("a.txt", "# items\nno\n\n010\n", ""),
        ("a.h", "ITEM(no)\r\nITEM(010)\r\n", r", pattern = '^ITEM\((\w+)\)$'"),
    ],
)
def test_an_enum_takes_its_values_from_a_data_file(tmp_path, name, content, options):
    assert enum_from(tmp_path, name, content, options) == ("no", "010")


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.json", None, "", "a.json: there is no such file"),
        ("a.json", '[\n"a" "b"]', "", "a.json, line 2: this is not valid JSON"),
        ("a.json", '/*\n*/ ["a"\n"b"]', "", "a.json, line 3: this is not valid JSON"),
        ("a.txt", "a\n<<<<<<< HEAD\nb\n", "", "a.txt, line 2: this is a merge-conflict marker"),
        ("a.txt", "a\nTür".encode("cp1252"), "", "a.txt, line 2: .*Save the file as UTF-8"),
        ("a.yaml", "a: [", "", "not valid YAML"),
        ("a.yaml", "\n", "", "a.yaml: the file is empty"),
        ("a.json", "[]", "", "holds no values"),
        ("a.json", '{"items": []}', ', at = "item"', 'Did you mean "items"'),
        ("a.json", '[{"code": "a"}]', ', key = "cod"', 'entry 1 has no key "cod". Did you mean "code"'),
        ("a.json", "[null]", "", "entry 1 is not a name"),
        ("a.h", "x", "", "Give a pattern"),
        ("a.h", "x", ', pattern = "("', "not a regular expression"),
        ("C:/a.json", None, "", "not a path from the project"),
    ],
)
def test_a_mistake_in_a_data_file_names_the_key_and_the_file(tmp_path, name, content, options, cause):
    with pytest.raises(ReadError, match=rf"kinds\.chest\.fields\.x\.values: .*{cause}"):
        enum_from(tmp_path, name, content, options)


def test_a_missing_data_file_is_watched_too(tmp_path):
    files = DataFiles(tmp_path)
    with pytest.raises(ReadError):
        enum_from(tmp_path, "a.txt", None, files=files)
    assert not files.have_changed()
    (tmp_path / "a.txt").write_text("a")
    assert files.have_changed()


def test_a_number_names_one_value_however_it_is_written(tmp_path):
    assert enum_from(tmp_path, "a.json", '[{"id": 1}, {"id": 2.0}]') == ("1", "2")


def test_a_pattern_finds_any_letters(tmp_path):
    assert enum_from(tmp_path, "a.h", "Tür 扉", r", pattern = '\w+'") == ("Tür", "扉")


def test_a_tiles_enum_takes_its_values_from_a_data_file_too(tmp_path):
    (tmp_path / "sounds.txt").write_text("thud\nsplash")
    project = parse_project('tiles.mud.fields.step = { type = "enum", values = { file = "sounds.txt" } }', tmp_path)
    assert project.section(Tiles).types["mud"].fields["step"].values == ("thud", "splash")
