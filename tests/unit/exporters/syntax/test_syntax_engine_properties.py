"""Random documents with tags, odd keys and nesting, under random edits and moves."""

import json
import random
import re

import yaml
from hypothesis import given, settings

from levelsmith.exporters.syntax import JSON, SJSON, TAG, YAML, Edited, Inline, Real

from .test_syntax_properties import each_syntax, edited, random_map, random_text, seeds, typed, untidy_json, untidy_yaml

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
TAGS = ["A", "Game.Script,Game", "List`1[[A,B]],C", "no"]


def maps_in(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from maps_in(item)
    if isinstance(value, dict):
        yield value


def rebuilt(value, change):
    """Return a value with `change(old, members)` in place of each map."""
    if isinstance(value, list):
        return [rebuilt(item, change) for item in value]
    if isinstance(value, dict):
        return change(value, {key: rebuilt(item, change) for key, item in value.items()})
    return value


def tagged(rng, value):
    def change(old, members):
        members |= {TAG: rng.choice(TAGS)} if rng.random() < 0.4 else {}
        return Inline(members) if rng.random() < 0.2 else Edited(old, members)

    return rebuilt(value, change)


def assert_holds(read, wanted):
    """A map that was given without a tag may have kept one."""
    if isinstance(wanted, dict):
        assert read.keys() | {TAG} == wanted.keys() | {TAG}
        for key, item in wanted.items():
            assert_holds(read[key], item)
    elif isinstance(wanted, list):
        for pair in zip(read, wanted, strict=True):
            assert_holds(*pair)
    else:
        assert typed(read) == typed(wanted)


@seeded
@given(seeds)
def test_tags_are_written_read_and_patched(seed):
    rng = random.Random(seed)
    data = tagged(rng, random_map(rng))
    text = YAML.dump(data)
    assert typed(YAML.parse(text).data) == typed(data)
    events = [event for event in yaml.parse(text, yaml.BaseLoader) if getattr(event, "tag", None)]
    assert sorted(event.tag[1:] for event in events) == sorted(it[TAG] for it in maps_in(data) if TAG in it)
    text = rng.choice([text, untidy_yaml(rng, random_map(rng))])
    for _ in range(3):
        document = YAML.parse(text)
        data = tagged(rng, edited(rng, document.data))
        data = rebuilt(data, lambda old, members: Edited(old, members | {TAG: "A"} if TAG in old else members))
        text, notes = document.patched_with_notes(data)
        assert not notes
        assert_holds(YAML.parse(text).data, data)


@each_syntax
@seeded
@given(seeds)
def test_any_map_can_be_put_anywhere(syntax, seed):
    rng = random.Random(seed)
    text = random_text(rng, syntax)
    for _ in range(2):
        document = syntax.parse(text)
        maps = list(maps_in(document.data))

        def change(old, members, maps=maps):
            if rng.random() < 0.4:
                moved = edited(rng, rng.choice(maps))
                members[rng.choice([*members, "new"])] = rng.choice([moved, [moved], {"in": [1, moved]}])
            return Edited(old, members)

        data = rebuilt(document.data, change)
        text, notes = document.patched_with_notes(data)
        assert not notes
        assert typed(syntax.parse(text).data) == typed(data)


@each_syntax
@seeded
@given(seeds)
def test_reparenting_gives_the_text_that_the_engine_would_write(syntax, seed):
    rng = random.Random(seed)
    indent = rng.choice([2, 4] if syntax is YAML else [2, 4, "\t", None])
    count = rng.randint(3, 7)

    def tree(parents, entry, parent=None):
        return [entry(n, tree(parents, entry, n)) for n in range(count) if parents[n] == parent]

    def written(parents):
        data = tree(parents, lambda n, children: {"id": n, "at": [1.0, 0.125], "children": children})
        if syntax is YAML:
            return yaml.dump(data, indent=indent, sort_keys=False).replace("0.125", "0.12500")
        return json.dumps(data, indent=indent, separators=None if indent else (",", ":")).replace("0.125", "125e-3")

    before, after = ([rng.choice([None, *range(n)]) for n in range(count)] for _ in range(2))
    document = syntax.parse(written(before))
    old = {entry["id"]: entry for entry in maps_in(document.data)}
    data = tree(after, lambda n, children: Edited(old[n], old[n] | {"children": children}))
    assert document.patched(data) == written(after)


@each_syntax
@seeded
@given(seeds)
def test_reals_have_a_point_in_any_file(syntax, seed):
    rng = random.Random(seed)
    document = syntax.parse(random_text(rng, syntax))
    real = Real(777)
    data = rebuilt(document.data, lambda old, members: members | {"real": rng.choice([real, [real], {"x": real}])})
    assert set(re.findall(r"777(?:\.0)?", document.patched(data))) == {"777.0"}


@each_syntax
@seeded
@given(seeds)
def test_repeated_comments_and_the_text_around_the_data_stay(syntax, seed):
    rng = random.Random(seed)
    body = {"//": "first", **random_map(rng), "again": "second"}
    if syntax is YAML:
        start, end = "--- !Scene\n", "\n---\n"
        text = yaml.dump(body, sort_keys=False) + "? [0, 1]\n: 12e4567"
    else:
        start, end = ("export default ", ";\n") if syntax is SJSON else ("", "")
        text = untidy_json(rng, body, sjson=False)
    document = syntax.parse(start + re.sub(r'"?again"?', '"//"', text) + end)
    others = edited(rng, {key: item for key, item in document.data.items() if key in body and key != "//"})
    kept = {key: item for key, item in document.data.items() if key in ("//", "[0, 1]")}
    data = kept | (others if isinstance(others, dict) else {})
    patched = document.patched(data)
    assert_holds(syntax.parse(patched).data, data)
    assert patched.startswith(start)
    assert patched.endswith(end)
    assert patched.index("first") < patched.index("second")
    assert syntax is JSON or syntax is SJSON or "? [0, 1]\n: 12e4567" in patched
