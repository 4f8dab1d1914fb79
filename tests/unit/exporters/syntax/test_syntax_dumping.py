import math

import pytest

from levelsmith.core.errors import LevelError
from levelsmith.exporters.syntax import JSON, SJSON, YAML, Inline

LEVEL = {
    "name": "Tür 扉",
    "space": Inline(up="y", size=[2, 2], more={"a": [[1]]}),
    "settings": {},
    "entities": [{"position": (1.0, -0.0, 0.1), "tags": [], "fields": {"once": True, "key": None}}],
    "palette": [Inline(name="grass")],
    "rows": [[1, 0], [0, 2]],
}


@pytest.mark.parametrize("syntax", [JSON, SJSON])
def test_json_house_style(syntax):
    assert syntax.dump(LEVEL) == (
        """\
{
  "name": "Tür 扉",
  "space": {"up": "y", "size": [2, 2], "more": {"a": [[1]]}},
  "settings": {},
  "entities": [
    {
      "position": [1, 0, 0.1],
      "tags": [],
      "fields": {
        "once": true,
        "key": null
      }
    }
  ],
  "palette": [
    {"name": "grass"}
  ],
  "rows": [
    [1, 0],
    [0, 2]
  ]
}
"""
    )


def test_yaml_house_style():
    assert YAML.dump(LEVEL) == (
        """\
name: Tür 扉
space: {up: "y", size: [2, 2], more: {a: [[1]]}}
settings: {}
entities:
  - position: [1, 0, 0.1]
    tags: []
    fields:
      once: true
      key: null
palette:
  - {name: grass}
rows:
  - [1, 0]
  - [0, 2]
"""
    )


@pytest.mark.parametrize("syntax", [JSON, YAML])
def test_numbers(syntax):
    numbers = [1, True, 1.0, 0.00001, 1e-9, -2.5e-9, 1e22, 0.123456789012, 18446744073709551615]
    assert (
        syntax.dump(numbers)
        == "[1, true, 1, 0.00001, 1.0e-09, -2.5e-09, 1.0e+22, 0.123456789012, 18446744073709551615]\n"
    )


@pytest.mark.parametrize(
    "string",
    [
        *(
            "no",
            "On",
            "y",
            "N",
            "null",
            "~",
            "<<",
            "=",
            "",
            " a",
            "a ",
            "a: b",
            "#x",
            "a, b",
            "- a",
            "*a",
            "---",
            "...",
        ),
        *("010", "0x1F", "0o7", "0b1", "1_0", "1:30", "25921e05", "+1", ".5", ".inf", "2024-01-02"),
    ],
)
def test_yaml_quotes_what_a_reader_could_mistake(string):
    assert YAML.dump({string: string}) == f'"{string}": "{string}"\n'


@pytest.mark.parametrize("string", ["3kf9a2c1", "Meshes/Cube.hvemesh", "Main Camera", "None", "it's", "e5"])
def test_yaml_leaves_other_strings_plain(string):
    assert YAML.dump([string]) == f"[{string}]\n"


@pytest.mark.parametrize("syntax", [JSON, YAML])
def test_invisible_characters_are_escaped(syntax):
    assert syntax.dump("é\x01\n\x85\u2028\udc80") == '"é\\u0001\\n\\u0085\\u2028\\udc80"\n'


def test_only_yaml_holds_infinity():
    assert YAML.dump([math.nan, -math.inf]) == "[.nan, -.inf]\n"
    with pytest.raises(LevelError, match="can't hold"):
        JSON.dump([math.inf])


def test_a_key_that_yaml_readers_would_refuse():
    with pytest.raises(LevelError, match="too long"):
        YAML.dump({"k" * 2000: 1})


def test_subclasses_of_scalars_are_written_as_their_base():
    class Length(float):
        def __repr__(self):
            return "Length()"

    assert JSON.dump([Length(0.5)]) == "[0.5]\n"
    with pytest.raises(TypeError, match="set"):
        JSON.dump([{1}])
