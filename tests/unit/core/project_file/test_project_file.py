"""What the project file accepts, and how it names each mistake."""

import pytest

from levelsmith.core.errors import NewerVersionError, ReadError
from levelsmith.core.geometry.space import Space
from levelsmith.core.project_file.loading import parse_project


def field(text):
    return f"[kinds.chest]\nfields.x = {{ {text} }}"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ('formt = "json"', ["formt", 'Did you mean "format"']),
        ('[space]\nup = "x"', ["space.up", '"y", "z"']),
        ("[space]\nunits_per_meter = 0", ["space.units_per_meter", "above 0"]),
        ("[grid]\ntile = 1e-300", ["grid.tile", "above 0"]),
        ('[snap]\nmove = "0.5"', ["snap.move", "Leave out the quotes"]),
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


@pytest.mark.parametrize(("limit", "default"), [("min = 0.5", 1), ("max = -0.5", -1), ("min = 2.0", 2)])
def test_a_whole_numbers_default_is_whole_and_within_its_range(limit, default):
    assert repr(parse_project(field(f'type = "int", {limit}')).kinds["chest"].defaults["x"]) == repr(default)
