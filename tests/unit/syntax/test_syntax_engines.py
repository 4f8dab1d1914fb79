"""What other engines write: numbers with a point, tags, and odd keys."""

import pytest

from levelsmith.exporters.syntax import JSON, TAG, YAML, Inline, Real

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
