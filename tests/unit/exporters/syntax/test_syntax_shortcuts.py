"""The quick ways through a long list give what the plain ways give."""

import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from levelsmith.core.errors import ReadError
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.project_file.loading import default_project
from levelsmith.exporters.native import JSON_FORMAT, YAML_FORMAT
from levelsmith.exporters.syntax import JSON, YAML, Edited, Inline

from .test_syntax_properties import WORDS, each_syntax, edited, random_map, seeds, texts, typed

modest = settings(max_examples=60)


def long_list(rng):
    """Items of a few shapes, as a level's entities are, and some of their own."""

    def refilled(value):
        if isinstance(value, dict):
            return type(value)({key: refilled(item) for key, item in value.items()})
        if isinstance(value, list):
            return [refilled(item) for item in value]
        return rng.choice([None, True, 1, 0.5, "100%", "%s", "\0", *WORDS])

    shapes = [{"id": 0, "50%": Inline(a=[1, 2]), **random_map(rng)} for _ in range(2)]
    return [refilled(rng.choice(shapes)) if rng.random() < 0.9 else random_map(rng) for _ in range(60)]


@each_syntax
@modest
@given(seeds)
def test_a_long_list_is_written_as_its_items_are_alone(syntax, seed):
    items = long_list(random.Random(seed))
    alone = [syntax.dump([item]) for item in items]
    expected = "".join(alone) if syntax is YAML else "[\n" + ",\n".join(text[2:-3] for text in alone) + "\n]\n"
    assert syntax.dump(items) == expected


@pytest.mark.parametrize("format", [JSON_FORMAT, YAML_FORMAT])
@settings(max_examples=8)
@given(seeds)
def test_many_entities_are_written_as_each_is_alone(format, seed):
    rng = random.Random(seed)
    levels, ids = rng.sample(["town", "cave", 3, None], 2), rng.sample(["a", "b", 1, True], 2)

    def entity(number):
        link = {"level": rng.choice(levels), "entity": rng.choice(ids)}
        fields = {"to": link, "all": [link] * rng.randrange(2), "n": rng.choice([1, True, 1.5])}
        parent, extras = rng.choice([None, "0", "1"]), {"kind": number, "own": rng.random()}
        return Entity(
            str(number), "door", "Gate", (rng.random(), 0.0, 1.0), parent=parent, fields=fields, extras=extras
        )

    def lines(entities):
        text = format.write(Level("id", "town", entities=entities), None, Path(), default_project()).content
        return [line.rstrip(",") for line in text.splitlines()][: -3 if format is JSON_FORMAT else -1]

    entities = [entity(number) for number in range(400)]
    head = lines(entities[:1])
    start = next(number for number, line in enumerate(head) if "entities" in line) + 1
    assert lines(entities)[start:] == [line for it in entities for line in lines([it])[start:]]


@each_syntax
@modest
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([-0.0, 10.0, 0.05]), min_size=1)
    | st.lists(texts, min_size=1)
)
def test_a_column_is_spelled_as_its_values_are_alone(syntax, values):
    assert syntax.parse(syntax.dump([[value] for value in values] * 16)).data == [[value] for value in values] * 16
    alone = [syntax.dump([value]).strip() for value in values] * 16
    lines = syntax.dump([[value] for value in values] * 16).strip().split("\n")
    assert [line.strip("- ,") for line in (lines if syntax is YAML else lines[1:-1])] == alone


@each_syntax
@modest
@given(seeds)
def test_an_earlier_version_changes_nothing_in_reading_or_patching(syntax, seed):
    rng = random.Random(seed)

    def changed(data):
        items = [edited(rng, item) if rng.random() < 0.2 else item for item in data["items"] if rng.random() < 0.95]
        return Edited(data, data | {"items": items})

    document = syntax.parse(syntax.dump({"name": "town", "items": long_list(rng)[:25], "after": [1]}))
    for _ in range(3):
        text, state = document.patched(changed(document.data)), rng.getstate()
        document, plain = syntax.parse(text, document), syntax.parse(text)
        assert typed(document.data) == typed(plain.data)
        assert document.line_of(("items", 7, "id")) == plain.line_of(("items", 7, "id"))
        patched = document.patched(changed(document.data))
        rng.setstate(state)
        assert patched == plain.patched(changed(plain.data))


def test_unchanged_yaml_items_are_not_parsed_again():
    items = [{"id": name, "at": [1, 2]} for name in ("a" * 99, "b" * 99, "c" * 99)]
    earlier = YAML.parse(YAML.dump({"items": items}))
    later = YAML.parse(earlier.text.replace("b" * 99, "d"), earlier)
    assert [new is old for new, old in zip(later.data["items"], earlier.data["items"], strict=True)] == [
        True,
        False,
        True,
    ]


def test_nor_are_those_of_a_list_inside_a_yaml_map():
    earlier = YAML.parse("tags: [a]\nscene:\n  items:\n    - a: 1\n    - a: 2\n")
    later = YAML.parse(earlier.text.replace("2", "3"), earlier)
    assert later.data == {"tags": ["a"], "scene": {"items": [{"a": 1}, {"a": 3}]}}
    assert later.data["scene"]["items"][0] is earlier.data["scene"]["items"][0]
    for text in (earlier.text.replace("scene", "other"), earlier.text.replace("  items:\n", "")):
        assert YAML.parse(text, earlier).data == YAML.parse(text).data


@pytest.mark.parametrize(
    "text",
    [
        "note: |\n  - a: 1\n  - a: 2\n",
        "note: 'one\n  - a: 1\n  - a: 2\n  '\n",
        "items:\n  - a: 1\n    b: 3\n  - a: 2\n",
        "items:\n  - a: 1\n      more\n  - a: 2\n",
        "others:\n  - a: 1\n  - a: 2\n",
    ],
)
def test_the_text_of_an_earlier_yaml_item_may_mean_something_else(text):
    earlier = YAML.parse("items:\n  - a: 1\n  - a: 2\n")
    assert YAML.parse(text, earlier).data == YAML.parse(text).data


@pytest.mark.parametrize(
    ("syntax", "text", "line"),
    [(YAML, "items:\n  - a: 1\n  - a: [\n", 3), (JSON, '{"items": [\n{"a": 1},\n{"a": }]}', 3)],
)
def test_an_error_after_an_unchanged_item_has_its_line(syntax, text, line):
    with pytest.raises(ReadError) as raised:
        syntax.parse(text, syntax.parse(syntax.dump({"items": [{"a": 1}, {"a": 2}]})))
    assert raised.value.line == line


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("is_keyed", [False, True])
def test_unchanged_json_items_are_not_parsed_again(is_keyed, indent):
    items = {name: {"at": [number, 2]} for number, name in enumerate("abcdef", 10)}
    text = json.dumps({"scene": {"items": items if is_keyed else list(items.values())}}, indent=indent)
    earlier = JSON.parse(text)
    later = JSON.parse(text.replace("13", "1300"), earlier)
    assert later.data == json.loads(text.replace("13", "1300"))
    old, new = (it.data["scene"]["items"] for it in (earlier, later))
    keys = "bcde" if is_keyed else range(1, 5)
    assert [new[key] is old[key] for key in keys] == [True, True, False, True]
    assert later.patched(earlier.data) == text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"a"', '"c"'),
        ('"d"', '"c"'),
        ('"items": {', '"items": {/*'),
        ('"items": {', '"items": {}, "others": {'),
        ('"items": {', '"items": ['),
    ],
)
def test_the_text_of_an_earlier_json_item_may_mean_something_else(old, new):
    def outcome(*earlier):
        try:
            return JSON.parse(text.replace(old, new), *earlier).data
        except ReadError as error:
            return str(error)

    text = json.dumps({"items": {name: {"n": number} for number, name in enumerate("abcde")}}, indent=2)
    assert outcome(JSON.parse(text)) == outcome()
