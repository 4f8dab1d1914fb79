"""What other engines write: numbers with a point, tags, and odd keys."""

import pytest

from levelsmith.exporters.syntax import JSON, SJSON, TAG, YAML, Edited, Inline, Real

from .test_syntax_patching import cases, pick, put
from .test_syntax_properties import each_syntax
from .test_syntax_reading import either_parser, refusal  # noqa: F401


@each_syntax
def test_a_real_has_a_point(syntax):
    numbers = [Real(2), 2.0, Real(-0.0), Real(0.5), Real(1e20)]
    assert syntax.dump(numbers) == "[2.0, 2, 0.0, 0.5, 1.0e+20]\n"
    assert syntax.dump([[Real(n), n * 1.0, Real(1)] for n in range(20)]).count(".0") == 40
    assert syntax.dump([[Real(1) if n % 2 else 1.0] for n in range(20)]).count(".0") == 10


@each_syntax
@cases(
    {
        "a real": ("[1, 1.5]", put([Real(2), Real(3)]), "[2.0, 3.0]"),
        "an unchanged real": ("[1]", put([Real(1)]), "[1]"),
        "a new vector": ("[[\n 1.0\n]]", put(1, [Real(2)]), "[[\n 1.0\n], [\n 2.0\n]]"),
        "the point stays": ("[1.0, 1.0, 1.0, 1.0]", put([2, 777.0, True, 0.5]), "[2.0, 777.0, true, 0.5]"),
        "no point is added": ("[1, 1.5]", put([2.0, 2.0]), "[2, 2]"),
        "an id stays exact": ("[1.0]", put([2**64 - 1]), "[18446744073709551615]"),
    }
)
def test_numbers(syntax, text, edit, expected):
    document = syntax.parse(text)
    assert document.patched(edit(document.data)) == expected


TAGGED = """\
!Scene
Hierarchy:
    Roots:
        - ref!! a1
    Parts:
        -   Entity:
                Id: a1
                Components:
                    c1: !Transform
                        Position: {X: 7.0, Y: 1.6, Z: -1.0}
                        Children: {}
                    c2: !Game.Lamp,Game
                        Model: 9d-af:Lamp post
                        Mode: !Light.Soft {}
"""


@pytest.mark.usefixtures("either_parser")
@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("!A\nb: 1", {TAG: "A", "b": 1}),
        ("- &x !A.B,C\n  b: 1\n- *x", [{TAG: "A.B,C", "b": 1}] * 2),
        ("[!A,B {}, !L%601[[A,B]],C {b: 1}]", [{TAG: "A,B"}, {TAG: "L`1[[A,B]],C", "b": 1}]),
        ("- !A,B 1\n- !A [1]\n- !!map {}", [1, [1], {}]),
        ("- !A,B {}\n- say !C,D now", [{TAG: "A,B"}, "say !C,D now"]),
        ("!A {'!': b}", {TAG: "b"}),
    ],
)
def test_a_tag_is_the_first_key(text, data):
    assert repr(YAML.parse(text).data) == repr(data)


def test_tags_are_dumped():
    data = {TAG: "A", "b": {TAG: "B,C", "c": [{TAG: "D", "e": 1}, {TAG: "E"}, Inline({"f": 1, TAG: "a b"})]}}
    assert YAML.dump(data) == "!A\nb: !B,C\n  c:\n    - !D\n      e: 1\n    - !E {}\n    - !a%20b {f: 1}\n"
    assert YAML.dump([{TAG: tag} for tag in ("no", "A,B") * 16]) == "- !no {}\n- !A,B {}\n" * 16
    assert JSON.dump(Inline({TAG: "A"})) == '{"!": "A"}\n'


@cases(
    {
        "changed": ("a: &x !A,B # c\n  b: 1\n", put("a", TAG, "C"), "a: &x !C # c\n  b: 1\n"),
        "changed at the root": ("!A\nb: 1\n", put(TAG, "C"), "!C\nb: 1\n"),
        "changed when empty": ("a: !A {}\n", put("a", TAG, "C"), "a: !C {}\n"),
        "left out": ("a: !A\n  b: 1\nc: !C {}\n", put({"a": {"b": 2}, "c": {}}), "a: !A\n  b: 2\nc: !C {}\n"),
        "gained": ("a: # c\n  b: 1\n", put("a", TAG, "A"), "a: !A # c\n  b: 1\n"),
        "gained by an item": ("-   b: 1\n", put(0, TAG, "A"), "- !A\n    b: 1\n"),
        "gained by the root": ("b: 1\n", put(TAG, "A"), "!A\nb: 1\n"),
        "gained after a marker": ("--- {}\n", put(TAG, "A"), "--- !A {}\n"),
        "gained in brackets": ("[{b: 1}]", put(0, TAG, "A"), "[!A {b: 1}]"),
        "grown": ("a: !A {} # c\n", put("a", "b", 1), "a: !A # c\n  b: 1\n"),
        "emptied": ("a: !A\n  b: 1\n", pick("a", TAG), "a: !A {}\n"),
        "gone with its map": ("a: !A\n  b: 1\n", put("a", None), "a: null\n"),
        "in place of a scalar": ("a: !M 1\n", put("a", {TAG: "A", "b": 1}), "a: !A\n  b: 1\n"),
        "on a scalar or list": ("a: !M,N 1\nb: !L [1]\n", put({"a": 2, "b": [1, 2]}), "a: !M,N 2\nb: !L [1, 2]\n"),
        "new item": ("- !A\n    b: 1\n", put(1, {TAG: "C", "b": 2}), "- !A\n    b: 1\n- !C\n    b: 2\n"),
    }
)
def test_tags(text, edit, expected):
    document = YAML.parse(text)
    assert document.patched_with_notes(edit(document.data)) == (expected, ())


def test_a_tagged_scene_takes_edits_in_its_own_style():
    document = YAML.parse(TAGGED)
    transform = {TAG: "Transform", "Position": {"X": Real(7), "Y": 1.6, "Z": Real(-1)}, "Children": {}}
    lamp = {TAG: "Game.Lamp,Game", "Model": "9d-af:Lamp post", "Mode": {TAG: "Light.Soft"}}
    part = {"Entity": {"Id": "a1", "Components": {"d1": transform, "d2": lamp}}}
    part_text = TAGGED[TAGGED.index("        -   ") :].replace("c1", "d1").replace("c2", "d2")
    place = ("Hierarchy", "Parts", 0, "Entity", "Components", "c1")
    for edit, expected in [
        (put(*place, "Position", "X", 8), TAGGED.replace("7.0", "8.0")),
        (put("Hierarchy", "Parts", 1, part), TAGGED + part_text),
        (put("Hierarchy", "Roots", 1, "ref!! b2"), TAGGED.replace("!! a1\n", "!! a1\n        - ref!! b2\n")),
        (put(*place, "Children", "k", "ref!! b2"), TAGGED.replace(": {}\n", f":\n{' ' * 28}k: ref!! b2\n")),
    ]:
        assert document.patched(edit(document.data)) == expected


@each_syntax
def test_an_id_that_looks_like_a_huge_number_is_text(syntax):
    document = syntax.parse('{"a": [{"id": 12e4567, "n": 1}]}')
    assert document.data == {"a": [{"id": "12e4567", "n": 1}]}
    assert document.patched(put("a", 0, "n", 2)(document.data)) == '{"a": [{"id": 12e4567, "n": 2}]}'


@each_syntax
@cases(
    {
        "beside": ('{"//": "x", "a": 1, "//": "y"}', put("a", 2), '{"//": "x", "a": 2, "//": "y"}'),
        "deep": ('[[{"#": 1, "#": [2], "a": 1}]]', put(0, 0, "b", 2), '[[{"#": 1, "#": [2], "a": 1, "b": 2}]]'),
        "a key between goes": ('{"//": 1, "a": 1, "//": 2}', put({"//": 1}), '{"//": 1, "//": 2}'),
        "all go with the first": ('{"//": 1, "a": 1, "//": 2}', put({"a": 1, "b": 2}), '{"a": 1, "b": 2}'),
    }
)
def test_a_repeated_comment_is_kept(syntax, text, edit, expected):
    document = syntax.parse(text)
    assert document.patched(edit(document.data)) == expected


@pytest.mark.parametrize(
    ("syntax", "text"),
    [
        (JSON, '{"n": 3, "e": [[{"a": {"x": 1}, "b": 5, "a": {"x": 1}}]], "n": 3}'),
        (SJSON, "var level = {n: 3, e: [[{a: {x: 1}, b: 5, a: {x: 1}}]], n: 3};"),
        (YAML, "n: 3\ne:\n- - a:\n      x: 1\n    b: 5\n    a:\n      x: 1\nn: 3\n"),
    ],
)
def test_a_key_that_repeats_with_its_value_is_read_and_both_follow_an_edit(syntax, text):
    document = syntax.parse(text)
    assert document.data == {"n": 3, "e": [[{"a": {"x": 1}, "b": 5}]]}
    assert document.patched(put("e", 0, 0, "b", 6)(document.data)) == text.replace("5", "6")
    assert document.patched(put("e", 0, 0, "a", "x", 2)(document.data)) == text.replace("1", "2")
    assert document.patched(put("n", 4)(document.data)) == text.replace("3", "4")
    assert syntax.parse(document.patched({"e": 1})).data == {"e": 1}


def test_odin_takes_no_repeat_at_all():
    assert refusal(SJSON, "a = 1\na = 1").line == 2


@each_syntax
@pytest.mark.parametrize("key", ["comment", "//wall.png", "#ff0000"])
def test_no_other_key_may_repeat_with_another_value(syntax, key):
    error = refusal(syntax, f'{{"a": [{{"//": 1, "//": 2, "{key}": 1,\n"{key}": 2}}]}}')
    assert (error.line, error.cause.split(". ")[0]) == (2, f'Duplicate key "{key}"')


@pytest.mark.usefixtures("either_parser")
@pytest.mark.parametrize(
    ("odd", "data"),
    [
        ("? [0, 1]\n: x", {"[0, 1]": "x"}),
        ("? [0, 1]", {"[0, 1]": None}),
        ("[0,1]: x", {"[0, 1]": "x"}),
        ("? - 0\n  - {a: 1}\n: - x", {"[0, {a: 1}]": ["x"]}),
        ("0: x\n-1: z", {"0": "x", "-1": "z"}),
        ("//: x\n'//': z", {"//": "x"}),
    ],
)
@pytest.mark.parametrize("end", ["", "---\n", "--- # end\n...\n"])
def test_odd_yaml_outlives_edits_beside_it(odd, data, end):
    document = YAML.parse(f"{odd}\na: 1 # c\n{end}")
    assert document.data == {**data, "a": 1}
    assert document.line_of(["a"]) == odd.count("\n") + 2
    assert document.patched({**data, "a": 2, "b": 3}) == f"{odd}\na: 2 # c\nb: 3\n{end}"
    assert document.patched({"b": 3, **data}) == f"b: 3\n{odd}\n{end}"


@cases(
    {
        "ids as keys": ("0: {a: 1}\n", put("17", {"a": 2}), "0: {a: 1}\n17: {a: 2}\n"),
        "an id renamed": ("0: {a: 1}\n", lambda data: {"1": data["0"]}, "1: {a: 1}\n"),
        "texts as keys": ('"0": 1\n', put("17", 2), '"0": 1\n"17": 2\n'),
        "a list as a key": ("- ? [0, 1]\n  : x\n", put(1, {"[0, 1]": "z"}), "- ? [0, 1]\n  : x\n- [0, 1]: z\n"),
        "a time stays text": ("a: b:c\n", put("d", "1:30"), 'a: b:c\nd: "1:30"\n'),
        "empty below": ("a:\n  []\n", put("b", {"c": []}), "a:\n  []\nb:\n  c:\n    []\n"),
        "emptied below": ("a:\n  []\nb: # c\n  - 1\n", put("b", []), "a:\n  []\nb: # c\n  []\n"),
        "nested like a sibling": ("- p: {x: 1}\n", put(1, {"p": {"x": 2}}), "- p: {x: 1}\n- p: {x: 2}\n"),
        "like a map from afar": (
            "a:\n    b:\n        p: {x: 1}\n",
            put("c", {"d": {"e": {"q": {"x": 2}}}}),
            "a:\n    b:\n        p: {x: 1}\nc:\n    d:\n        e:\n            q: {x: 2}\n",
        ),
    }
)
def test_new_yaml_follows_the_file(text, edit, expected):
    document = YAML.parse(text)
    assert document.patched(edit(document.data)) == expected


@pytest.mark.parametrize(
    "opening",
    [
        "var level =",
        "// A level\nexport const $level=",
        "export default",
        "'use strict';\nmodule.exports =",
        "levels['one'] =",
        "level =",
    ],
)
def test_a_script_that_defines_a_literal(opening):
    text = opening + " {\n  $id: 'a\\\nb', // c\n  0: -.5,\n  all: [\n    {at: [1, 2], name: 'x'},\n  ],\n};\n"
    document = SJSON.parse(text)
    assert document.data == {"$id": "ab", "0": -0.5, "all": [{"at": [1, 2], "name": "x"}]}
    patched = document.patched(put("all", 1, {"at": [3, 4], "name": "z"})(document.data))
    assert patched == text.replace("  ],", "    {at: [3, 4], name: 'z'},\n  ],")


def test_a_script_is_not_run_and_sjson_is_no_script():
    assert refusal(SJSON, "var a = [\n1 -2];").line == 2
    assert refusal(SJSON, "var a = {\nb: Math.PI};").line == 2
    assert SJSON.parse("level = {a = 1} // {};").data == {"level": {"a": 1}}


def test_minified_entries_in_a_roomy_file():
    text = '{\n    name: "a",\n    all: [\n        {"at":[1,2],"n":1}\n    ],\n}'
    document = SJSON.parse(text)
    patched = document.patched(put("all", 1, {"at": [3, 4], "n": 2})(document.data))
    assert patched == text.replace("1}", '1},\n        {"at":[3,4],"n":2}')


def adopt(data):
    """Make the second entry a child of the first, and change it."""
    parent, child = data
    return [Edited(parent, parent | {"kids": [Edited(child, child | {"n": 2})]})]


@pytest.mark.parametrize(
    ("syntax", "before", "after"),
    [
        (
            JSON,
            '[\n\t{\n\t\t"kids": []\n\t},\n\t// b\n\t{\n\t\t"n": 1.0, // c\n\n\t\t"p": [0.10, -0.0]\n\t}\n]',
            (
                '[\n\t{\n\t\t"kids": [\n\t\t\t// b\n\t\t\t{\n\t\t\t\t"n": 2.0, // c\n\n'
                '\t\t\t\t"p": [0.10, -0.0]\n\t\t\t}\n\t\t]\n\t}\n]'
            ),
        ),
        (JSON, '[{"a":1},{"n":1,"p":[1e-7]}]', '[{"a":1,"kids":[{"n":2,"p":[1e-7]}]}]'),
        (
            YAML,
            "- kids:\n    - n: 9.0\n# b\n- !T\n  n: 1 # c\n  p: [0.10]\n",
            "- kids:\n    # b\n    - !T\n      n: 2 # c\n      p: [0.10]\n",
        ),
        (YAML, "- kids: []\n- {n: 1, p: 0.10} # b\n", "- kids:\n    # b\n    - {n: 2, p: 0.10}\n"),
        (YAML, "- {kids: []}\n- n: 1\n  p: [1.0]\n", "- {kids: [{n: 2, p: [1.0]}]}\n"),
        (YAML, "- kids: []\n- n: 1\n  p: &a 1.0\n", "- kids:\n    - n: 2\n      p: 1.0\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_reparented_entry_takes_its_text_along(syntax, before, after, newline):
    document = syntax.parse(before.replace("\n", newline))
    assert document.patched(adopt(document.data)) == after.replace("\n", newline)


def test_an_entry_moves_up_and_a_copy_leaves_the_comment():
    document = YAML.parse("- kids:\n    # b\n    - a: 1.50\n      c: 0x10\n")
    (parent,) = document.data
    assert document.patched(parent["kids"]) == "# b\n- a: 1.50\n  c: 0x10\n"
    assert document.patched([parent, *parent["kids"]]) == document.text + "- a: 1.50\n  c: 0x10\n"
