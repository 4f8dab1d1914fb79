"""What the project file accepts, and how it names each mistake."""

import pytest

from levelsmith.core.data_files import DataFiles
from levelsmith.core.errors import NewerVersionError, ReadError
from levelsmith.core.project_file import load_project, parse_project
from levelsmith.core.space import Space


def field(text):
    return f"[kinds.chest]\nfields.x = {{ {text} }}"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ('formt = "json"', ["formt", 'Did you mean "format"']),
        ('[space]\nup = "x"', ["space.up", '"y", "z"']),
        ("[space]\nunits_per_meter = 0", ["space.units_per_meter", "above 0"]),
        ("[snap]\nmove = true", ["snap.move", "true is not a number"]),
        ("[grid]\nsize = [20]", ["grid.size", "two whole numbers"]),
        ('levels = "C:/levels"', ["levels", "not a path from the project"]),
        ("version = 1\nversion = 1", ["line 2", "not valid TOML"]),
        ("<<<<<<< HEAD\n", ["line 1", "merge-conflict"]),
        ('[kinds."big chest"]', ["kinds", "one word"]),
        ('[kinds.chest]\ncolour = "#ffffff"', ["kinds.chest.colour", 'Did you mean "color"']),
        ('[kinds.chest]\ncolor = "gold"', ["kinds.chest.color", "#d9a441"]),
        (field('type = "flaot"'), ["kinds.chest.fields.x.type", 'Did you mean "float"']),
        (field("default = 1"), ["x.type", "missing"]),
        (field('type = "int", default = 1.5'), ["x.default", "not a whole number"]),
        (field('type = "int", default = 1, min = 2'), ["x.default", "below the minimum, 2"]),
        (field('type = "int", min = 2, max = 1'), ["x.min", "above max"]),
        (field('type = "string", min = 2'), ["x.min", "not known here"]),
        (field('type = "enum"'), ["x.values", "needs some"]),
        (field('type = "enum", values = ["sword"], default = "swrod"'), ["x.default", 'Did you mean "sword"']),
        (field('type = "ref", kinds = ["dor"]'), ["x.kinds", 'Did you mean "door"']),
        (field('type = "int", list = true, default = 1'), ["x.default", "not a list"]),
        ("[components.Health]\nfeilds.max = {}", ["components.Health.feilds", 'Did you mean "fields"']),
        ('[level]\nfields.grid = { type = "int" }', ["level.fields.grid", "another name"]),
        ('[[renames]]\nkind = "a"', ["renames[1].to", "missing"]),
        ('[[renames]]\nto = "a"', ["renames[1]", "one of kind, component"]),
        ('[[renames]]\nlevel = true\nto = "a"', ["renames[1].field", "missing"]),
    ],
)
def test_a_mistake_gets_its_key_and_cause(text, parts):
    with pytest.raises(ReadError) as caught:
        parse_project(text)
    for part in parts:
        assert part in str(caught.value)


def test_a_newer_version_says_to_upgrade():
    with pytest.raises(NewerVersionError, match="Upgrade"):
        parse_project("version = 2")


@pytest.mark.parametrize(
    ("value", "missing"), [("", True), (None, True), ([], True), (0, False), (False, False), ("a", False)]
)
def test_required_counts_zero_and_false_as_values(value, missing):
    assert (
        parse_project(field('type = "string", required = true')).kinds["chest"].fields["x"].is_missing(value) is missing
    )


def test_components_and_level_fields_follow_the_space():
    spatial = 'fields.at = { type = "vec3", role = "point", default = [1, 2, 3] }'
    project = parse_project(f"[components.Home]\n{spatial}\n[level]\n{spatial}").in_space(Space("z", "right", 10))
    assert project.components["Home"].defaults == {"at": [10, -30, 20]}
    assert project.level_fields["at"].default == [10, -30, 20]


def enum_from(folder, name, content, options="", files=None):
    if content is not None:
        (folder / name).write_bytes(content.encode())
    (folder / "levelsmith.toml").write_text(field(f'type = "enum", values = {{ file = "{name}"{options} }}'))
    return load_project(folder / "levelsmith.toml", files).kinds["chest"].fields["x"].values


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.json", '["no", "010", "no"]', ""),
        ("a.json", '\ufeff{"no": {}, "010": {}}', ""),
        ("a.json", '{"game": {"items": [{"id": "no"}, {"id": "010"}]}}', ', at = "game.items"'),
        ("a.json", '{"1": {"code": "no"}, "2": {"code": "010"}}', ', key = "code"'),
        ("a.yaml", "- name: no\n- name: 010", ""),
        ("a.toml", "[items.no]\n[items.010]", ', at = "items"'),
        ("a.csv", "cost;id\r\n1;no\r\n2;010\r\n", ""),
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
        ("a.yaml", "a: [", "", "not valid YAML"),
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
