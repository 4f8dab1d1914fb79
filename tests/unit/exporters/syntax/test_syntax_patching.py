import pytest

from levelsmith.exporters.syntax import JSON, SJSON, YAML, Edited, Inline


def put(*path_and_value):
    """Return an edit that sets one value, as a format would: by copying only the path to it."""
    *path, value = path_and_value

    def edit(data, path=path):
        if not path:
            return value
        part, *rest = path
        if isinstance(data, dict):
            return Edited(data, {**data, part: edit(data.get(part), rest)})
        return [*data[:part], edit(data[part] if part < len(data) else None, rest), *data[part + 1 :]]

    return edit


def pick(key, *parts):
    """Return an edit that keeps only some of a collection's entries, in the given order."""

    def edit(data):
        old = data[key]
        new = Edited(old, {part: old[part] for part in parts}) if isinstance(old, dict) else [old[i] for i in parts]
        return {**data, key: new}

    return edit


def cases(table):
    return pytest.mark.parametrize(("text", "edit", "expected"), table.values(), ids=table.keys())


@cases(
    {
        "equal numbers": ('{"a": [1.0, 2e0], "b": 0}', lambda _: {"b": 0.0, "a": [1, 2]}, '{"a": [1.0, 2e0], "b": 0}'),
        "true is not 1": ('{"a": [1, true]}', put("a", [True, 1]), '{"a": [true, 1]}'),
        "one component": ("[0.0, 1.00 , 0e0]", put([1, 0, 0]), "[1.0, 0.0 , 0e0]"),
        "key after its predecessor": ('{"a": 1, "b": 2}', put({"b": 2, "a": 1, "c": 3}), '{"a": 1, "c": 3, "b": 2}'),
        "first key": ('{ "a": 1 }', put({"z": 0, "a": 1}), '{ "z": 0, "a": 1 }'),
        "minified": ('{"a":[]}', put("a", [{"b": [1, 2], "c": 1}]), '{"a":[{"b":[1,2],"c":1}]}'),
        "tabs and CRLF": (
            '{\r\n\t"a": 1\r\n}',
            put("b", {"c": [1, 2]}),
            '{\r\n\t"a": 1,\r\n\t"b": {\r\n\t\t"c": [1, 2]\r\n\t}\r\n}',
        ),
        "comma before a comment": ("[\n  1 // one\n]", put([1, 2]), "[\n  1, // one\n  2\n]"),
        "trailing comma": ("[\n  1,\n]", put([1, 2]), "[\n  1,\n  2,\n]"),
        "commas first": ("[ 1\n, 2\n]", put([0, 1, 2, 3]), "[ 0\n, 1\n, 2\n, 3\n]"),
        "padded sibling": ('[\n  { "a": 1 }\n]', put(1, {"a": [2]}), '[\n  { "a": 1 },\n  { "a": [2] }\n]'),
        "inline sibling": ('[\n  {"a": 1}\n]', put(1, {"b": 2}), '[\n  {"a": 1},\n  {"b": 2}\n]'),
        "hugging brackets": ('[{\n  "a": 1\n}]', put(1, {"a": 2}), '[{\n  "a": 1\n}, {\n  "a": 2\n}]'),
        "expanded siblings": (
            '[\n    {\n        "v": [\n            1\n        ]\n    }\n]',
            put(1, Inline(w=[2])),
            (
                '[\n    {\n        "v": [\n            1\n        ]\n    },\n'
                '    {\n        "w": [\n            2\n        ]\n    }\n]'
            ),
        ),
        "empty list like its sibling": (
            '{\n  "a": [],\n  "b": [\n    { "x": 1 }\n  ]\n}',
            put("a", 0, {"x": 2}),
            '{\n  "a": [\n    { "x": 2 }\n  ],\n  "b": [\n    { "x": 1 }\n  ]\n}',
        ),
        "comment in an empty list": (
            '{\n  "a": [ // none yet\n  ]\n}',
            put("a", [[1]]),
            '{\n  "a": [ // none yet\n    [1]\n  ]\n}',
        ),
        "shrink to empty": ('{"a": [\n  1, // one\n  2\n]}', put("a", []), '{"a": []}'),
        "reorder": (
            '{"a": [\n  // x\n  {"x": 1}, // X\n  {"y": 1.0} // Y\n]}',
            pick("a", 1, 0),
            '{"a": [\n  {"y": 1.0}, // Y\n  // x\n  {"x": 1} // X\n]}',
        ),
        "identity among equals": ('{"a": [[1.0], [1.00]]}', pick("a", 1), '{"a": [[1.00]]}'),
        "equality without identity": ("[[1.0], [2.0], [3.0]]", put([[3], [1]]), "[[3.0], [1.0]]"),
        "a heading outlives its first item": (
            '{"a": [\n  1,\n\n  // Doors\n\n  // two\n  2,\n  3\n]}',
            pick("a", 0, 2),
            '{"a": [\n  1,\n\n  // Doors\n\n  3\n]}',
        ),
        "an edited item moves": (
            '[{"n": 1.0}, {"n": 2.0}]',
            lambda data: [{"n": 0}, Edited(data[0], {"n": 1, "m": 1})],
            '[{"n": 0}, {"n": 1.0, "m": 1}]',
        ),
        "rename in place": (
            '{"a": {"n": 1.0}, /* b */ "b": {}}',
            lambda data: {"b": data["b"], "c": Edited(data["a"], {"n": 1})},
            '{"c": {"n": 1.0}, /* b */ "b": {}}',
        ),
        "swap names": (
            '{"a": {"n": 1.0}, "b": {"n": 2.0}}',
            lambda data: {"a": Edited(data["b"], {"n": 2}), "b": Edited(data["a"], {"n": 1})},
            '{"b": {"n": 1.0}, "a": {"n": 2.0}}',
        ),
        "a value reused under another key": (
            '{"a": null, "b": {"n": 1}}',
            lambda data: {"a": data["b"], "b": None},
            '{"a": {"n": 1}, "b": null}',
        ),
    }
)
def test_json(text, edit, expected):
    document = JSON.parse(text)
    assert document.patched(edit(document.data)) == expected


@cases(
    {
        "rootless": ("// top\na = 1 // one", put("two words", "x"), '// top\na = 1 // one\n"two words" = "x"'),
        "rootless to empty": ("// top\na = 1\n", put({}), "// top\n{}\n"),
        "remove the first key": ("// top\na = 1\nb = 2\n", put({"b": 2}), "// top\nb = 2\n"),
        "no commas": ("a = [1 2]", put("a", 2, 3), "a = [1 2 3]"),
        "quotes stay": ("a = ['x', NPC, NPC]", put("a", ["y", "Cat", "true"]), "a = ['y', Cat, \"true\"]"),
        "new item": (
            "a = [\n\t{\n\t\tb = 1\n\t\tc = 2\n\t}\n]\n",
            put("a", 1, {"b": "x", "null": [1, 2]}),
            'a = [\n\t{\n\t\tb = 1\n\t\tc = 2\n\t}\n\t{\n\t\tb = "x"\n\t\t"null" = [1, 2]\n\t}\n]\n',
        ),
        "NaN is unchanged": ("a = NaN b = 0x10", lambda _: {"a": float("nan"), "b": 17}, "a = NaN b = 17"),
    }
)
def test_sjson(text, edit, expected):
    document = SJSON.parse(text)
    assert document.patched(edit(document.data)) == expected


@cases(
    {
        "one component": ("é: [0.100000001, -0, 1] # c", put("é", 2, 2.5), "é: [0.100000001, -0, 2.5] # c"),
        "quotes": ("a: 'x'\nb: \"no\"\nc: x", put({"a": "y z", "b": "z", "c": "010"}), "a: 'y z'\nb: z\nc: \"010\""),
        "no final newline": ("a:\n  b: 1 # one", put("a", "c", 2), "a:\n  b: 1 # one\n  c: 2"),
        "indentless": ("a:\r\n- b: 1\r\n", put("c", [{"d": 1, "e": 2}]), "a:\r\n- b: 1\r\nc:\r\n- d: 1\r\n  e: 2\r\n"),
        "wide indents": (
            "a:\n    -   b: 1\n",
            put("a", 1, {"b": {"c": 1}}),
            "a:\n    -   b: 1\n    -   b:\n            c: 1\n",
        ),
        "vectors as blocks": ("a:\n- 1\n- 2\n", put("b", [3]), "a:\n- 1\n- 2\nb:\n- 3\n"),
        "first key of an item goes": ("- a: 1\n  b: 2\n", put(0, {"b": 2}), "- b: 2\n"),
        "new first key of an item": ("- a: 1\n", put(0, {"z": 0, "a": 1}), "- z: 0\n  a: 1\n"),
        "reorder": (
            "a: # list\n  # x\n  - x: 1 # X\n  - y: 2 # Y\n# end\n",
            pick("a", 1, 0),
            "a: # list\n  - y: 2 # Y\n  # x\n  - x: 1 # X\n# end\n",
        ),
        "grow": ("a: [] # c\nb: 1\n", put("a", [{"x": 1}]), "a: # c\n  - x: 1\nb: 1\n"),
        "grow from its own line": ("- a:\n    {}\n- b", put(0, "a", {"x": 1}), "- a:\n    x: 1\n- b"),
        "shrink": ("a: # c\n  - 1\n  - 2\nb: 1\n", put("a", []), "a: [] # c\nb: 1\n"),
        "empty values": ("a:\nb: # c\nc:\n  -\n", put({"a": 1, "b": 2, "c": [3]}), "a: 1\nb: 2 # c\nc:\n  - 3\n"),
        "minified neighbour": ('- {"a":1}\n- b: 1\n', put(0, "c", 2), '- {"a":1,"c":2}\n- b: 1\n'),
        "root after a marker": ("--- {}\n", put("a", 1), "---\na: 1\n"),
        "block scalar edited": ("a: | # c\n   x\n   y\n\nb: 1\n", put("a", "x\nz\n"), "a: | # c\n   x\n   z\n\nb: 1\n"),
        "block scalar replaced": ("a: >\n  x\n  y\n\nb: 1\n", put("a", "z"), "a: z\n\nb: 1\n"),
        "after a block scalar": ("a: |+\n  x\n\n", put("b", 1), "a: |+\n  x\n\nb: 1\n"),
        "after an unfinished block scalar": ("z: |\n  z\na: |\n  x", put("b", 1), "z: |\n  z\na: x\nb: 1"),
        "block scalar ends up last": ("a: |\n  x\nb: 1", put({"a": "x\n"}), "a: |\n  x\n"),
        "tags": ("a: !Metres 1\nb: !!str 1\n", put({"a": 2, "b": 2}), "a: !Metres 2\nb: 2\n"),
        "beside an alias": ("a: &v [1]\nb: *v\nc: 1\n", put("c", 2), "a: &v [1]\nb: *v\nc: 2\n"),
        "through an alias": ("a: &v [1]\nb: *v\nc: *v\n", put("b", 0, 2), "a: &v [1]\nb: [2]\nc: *v\n"),
        "at an anchor": ("a: &v [1] # c\nb: *v\n", put("a", 0, 2), "a: &v [2] # c\nb: [1]\n"),
        "anchor and alias alike": ("a: &v 1\nb: *v\n", put({"a": 2, "b": 2}), "a: &v 2\nb: *v\n"),
        "anchor removed": ("a: &v 1\nb: *v # c\n", put({"b": 1}), "b: 1 # c\n"),
        "anchor moved below": ("a:\n- [&v 1]\n- [*v, 2]\n", pick("a", 1, 0), "a:\n- [1, 2]\n- [&v 1]\n"),
        "merged key overridden": (
            "a: &v {p: 1}\nb:\n  <<: *v\n",
            put("b", "p", 2),
            "a: &v {p: 1}\nb:\n  <<: *v\n  p: 2\n",
        ),
        "merged map edited": ("a: &v {p: 1}\nb:\n  <<: *v\n", put("a", "p", 2), "a: &v {p: 2}\nb:\n  <<: *v\n  p: 1\n"),
        "merged key removed": (
            "a: &v {p: 1, q: 2}\nb:\n  <<: *v\n",
            pick("b", "q"),
            "a: &v {p: 1, q: 2}\nb:\n  q: 2\n",
        ),
        "explicit key renamed": ("? a\n: [1]\n", lambda data: {"b": data["a"]}, "? b\n: [1]\n"),
        "tab on a blank line": ("a: x\n \t\nb: 1 # c\n", put("a", "no"), 'a: "no"\n\nb: 1 # c\n'),
        "map without braces": ("a: [b: 1] # c\n", put("a", 0, "d", 2), "a: [{b: 1, d: 2}] # c\n"),
    }
)
def test_yaml(text, edit, expected):
    document = YAML.parse(text)
    assert document.patched(edit(document.data)) == expected
