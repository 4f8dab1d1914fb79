import gc
import math

import pytest
import yaml

from levelsmith.core.errors import ReadError
from levelsmith.exporters.syntax import JSON, SJSON, YAML


@pytest.fixture(params=["libyaml", "python"])
def either_parser(request, monkeypatch):
    if request.param == "python":
        monkeypatch.delattr(yaml, "CBaseLoader", raising=False)


def refusal(syntax, text):
    with pytest.raises(ReadError) as caught:
        syntax.parse(text)
    return caught.value


def test_json_with_what_people_leave_in_it():
    text = '// top\r\n{\r\n\t"a": [{"b": [1, /* two */ 2,], "url": "x://y",},], // end\r\n"c": "\\ud83d\\udeaa"}'
    assert JSON.parse(text).data == {"a": [{"b": [1, 2], "url": "x://y"}], "c": "🚪"}


def test_json_with_a_comment_in_every_entity():
    text = '{"a": [' + '{"b": 1 /* why */},' * 200 + "]}"
    assert JSON.parse(text).data == {"a": [{"b": 1}] * 200}


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("a = 1\n'b': [1 2\n3,] c =\n NPC", {"a": 1, "b": [1, 2, 3], "c": "NPC"}),
        ("{a = [+1, 5., 0x1F, Infinity, -Infinity]}", {"a": [1, 5, 31, math.inf, -math.inf]}),
        ("a = 'it\\'s \"so\"'", {"a": 'it\'s "so"'}),
        ('a = "kept\\\ndropped"', {"a": "kept"}),
        ("{a = true} ignored }", {"a": True}),
        ('"null" = null', {"null": None}),
    ],
)
def test_sjson(text, data):
    assert SJSON.parse(text).data == data


@pytest.mark.usefixtures("either_parser")
@pytest.mark.parametrize(
    ("token", "value"),
    [
        *[(word, word) for word in ("no", "on", "1:30", "2024-01-02", "1_000", "0b1", "=")],
        ("010", 10),
        ("0o10", 8),
        ("0x1F", 31),
        ("18446744073709551615", 18446744073709551615),
        ("1e+10", 1e10),
        ("-.inf", -math.inf),
        ("True", True),
        ("~", None),
        ("", None),
        ('"12"', "12"),
        ("!!str 12", "12"),
        ('!!int "12"', 12),
        ("!!python/object/apply:builtins.len [ab]", ["ab"]),
        ("{1: a, true: b, ~: c}", {"1": "a", "true": "b", "~": "c"}),
        ('"\\ud83d\\udeaa \\udc80"', "🚪 \udc80"),
    ],
)
def test_yaml_is_typed_by_the_core_schema(token, value):
    read = YAML.parse(f"key: {token}\n").data["key"]
    assert (read, type(read)) == (value, type(value))


def test_own_keys_beat_merged_ones_and_earlier_maps_beat_later():
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2, w: 2}\nc:\n  x: 3\n  <<: [*a, *b]\n  w: 3\n"
    assert YAML.parse(text).data["c"] == {"x": 3, "y": 1, "z": 2, "w": 3}


@pytest.mark.parametrize(
    ("syntax", "text", "line", "cause"),
    [
        (JSON, " \n// nothing\n", 1, "empty"),
        (JSON, '{"a": [{"b": 1,\n"b": 2}]}', 2, 'Duplicate key "b"'),
        (JSON, '{"a": [\n{"b": 1\n\n', 2, "cut off"),
        (JSON, '{"a":\n"abc', 2, "cut off"),
        (JSON, '{"a":\ntr', 2, "cut off"),
        (JSON, '{"a": 1\n/* so', 2, "a comment"),
        (JSON, '{\r\n<<<<<<< HEAD\r\n"a": 1', 2, "merge-conflict"),
        (JSON, '{"a": [[\nNaN]]}', 2, "can't hold the value NaN"),
        (JSON, '{"a": [[\n-Infinity]]}', 2, "can't hold the value -Infinity"),
        (JSON, '{"a": [[\n1e999]]}', 2, "too large"),
        (JSON, '{"a": [[\n' + "9" * 101 + "]]}", 2, "too long"),
        (JSON, '{"a": 1\r"b": 2}', 2, "Expected a comma"),
        (JSON, "{a: 1}", 1, "double quotes"),
        (JSON, '{"a": "C:\\models"}', 1, "backslash"),
        (JSON, '{"a": "b\n}', 1, "no closing quote"),
        (JSON, "{}\n}", 2, "more after the end"),
        (SJSON, "a = 1\na = 2", 2, "Duplicate key"),
        (SJSON, "a = [1,, 2]", 1, "Expected a value"),
        (SJSON, '{"a": [[1\n, 2]]}', 2, "can't start with a comma"),
        (SJSON, "a = 1\nb\n= 2", 3, 'can\'t start with "="'),
        (SJSON, "a = .5", 1, "not a number"),
        (SJSON, "a = -.5\n", 1, "not a number"),
        (SJSON, "a = 1\ntrue = 2", 2, "needs quotes"),
        (SJSON, "a = 1\n# no", 2, "Expected a key"),
    ],
)
def test_json_errors_name_line_and_cause(syntax, text, line, cause):
    error = refusal(syntax, text)
    assert cause in error.cause
    assert error.line == line


@pytest.mark.usefixtures("either_parser")
@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("# nothing\n", 1, "empty"),
        ("---\n", 1, "empty"),
        ("a:\n  - b: [1]\n    c: 2\n    'b': 3\n", 4, 'Duplicate key "b"'),
        ("a: 1\nb: [1, 2\n", 2, "cut off"),
        ('a: 1\nb: "te\nxt', 2, "cut off"),
        ("a: [1,\n<<<<<<< HEAD\n2]", 2, "merge-conflict"),
        ("a:\n\tb: 1\n", 2, "tab"),
        ("a: 1\n---\nb: 2\n", 2, "second YAML document"),
        ("a: 1\nb: " + "9" * 5000, 2, "too long"),
        ("a: 1\nb: c: d\n", 2, "quotes"),
        ("a:\n    b: 1\n  c: 2\n", 3, "indentation"),
        ("a: 1\nb: *c\n", 2, "no anchor"),
        ("a: &a\n  - *a\n", 2, "inside the value"),
        ("a: 1\n<<: 2\n", 2, "to merge"),
        ("[b]: 1\n? [b]\n: 2\n", 2, 'Duplicate key "[b]"'),
        ("%TAG !u! tag:x,1:\n--- !u!1 &1\na: 1\n--- !u!4 &2\nb: 1\n", 4, "second YAML document"),
        ("a: é\nb: \x00\n", 2, "U+0000"),
        ("a: 1\nb: \ud800\n", 2, "U+D800"),
    ],
)
def test_yaml_errors_name_line_and_cause(text, line, cause):
    error = refusal(YAML, text)
    assert cause in error.cause
    assert error.line == line


@pytest.mark.parametrize("syntax", [JSON, SJSON, YAML])
def test_nesting_is_limited_to_a_depth_that_can_be_patched(syntax):
    document = syntax.parse("[" * 100 + "1" + "]" * 100)
    data = 2
    for _ in range(100):
        data = [data]
    assert document.patched(data) == "[" * 100 + "2" + "]" * 100
    for depth in (101, 100_000):
        assert "more than 100 deep" in refusal(syntax, "[" * depth + "]" * depth).cause


def test_aliases_cannot_pass_the_limits():
    wide = "k0: &k0 [1]\n" + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(20))
    deep = "k0: &k0 [1]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}]\n" for n in range(200))
    assert "expand to more than" in refusal(YAML, wide).cause
    assert "more than 100 deep" in refusal(YAML, deep).cause


def test_garbage_collection_is_back_on_after_an_error():
    refusal(JSON, "{")
    assert gc.isenabled()


@pytest.mark.parametrize(
    ("syntax", "text"),
    [
        (JSON, '{"é": "🚪",\r\n"list": [\r\n{"a": 1},\r\n{"b": 2,\r\n"c": [3]}]}'),
        (SJSON, "e = 1\nlist = [\n{a = 1}\n{b = 2\nc = [3]}]"),
        (YAML, "é: 🚪🚪🚪🚪\r\nlist:\r\n- a: 1\r\n- b: 2\r\n  c: [3]"),
    ],
)
def test_line_of_the_deepest_part_that_exists(syntax, text):
    paths = [(), ("nope",), ("list",), ("list", 7), ("list", 1), ("list", 1, "nope"), ("list", 1, "c", 0, "deeper")]
    assert [syntax.parse(text).line_of(path) for path in paths] == [1, 1, 2, 2, 4, 4, 5]


def test_spelling():
    document = YAML.parse("a: &a {n: &n 010, t: true}\nb: [1.50, 'x y', *n]\nc:\n  <<: *a\n  empty:\n")
    paths = [("a", "n"), ("b", 0), ("b", 1), ("b", 2), ("c", "t"), ("c", "empty")]
    assert [document.spelling(path) for path in paths] == ["010", "1.50", "x y", "010", "true", ""]
    assert JSON.parse('{"a": [[1.50]]}').spelling(("a", 0, 0)) == "1.50"
    for path in (("a",), ("a", "nope")):
        with pytest.raises(KeyError):
            document.spelling(path)
