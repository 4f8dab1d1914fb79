"""Random documents, in random styles, under random edits. Each example grows from one seed."""

import copy
import json
import random

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from levelsmith.core.errors import ReadError
from levelsmith.exporters.syntax import JSON, SJSON, YAML, Edited, Inline

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
seeds = st.integers(0, 2**32)
each_syntax = pytest.mark.parametrize("syntax", [JSON, SJSON, YAML], ids=lambda syntax: syntax.name)

WORDS = [
    "door",
    "Tür 扉",
    "🚪",
    "",
    "no",
    "010",
    "a: b",
    "#x",
    "it's",
    "//",
    "/*",
    "a, b",
    "]",
    "one\ntwo\n",
    "-",
    "<<",
]
KEYS = ["id", "name", "kind", "pos", "size", "on", "two words", "7", "<<", "é", "", "a\nb"]

# A pair of surrogates is one character to every reader, so only the low ones appear.
texts = st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from("\udc80\x85\u2028\ufeff"), max_size=8)
texts |= st.text("0123456789_.:+-exob ynNO~#'", max_size=6)
plain_data = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**70), 2**70) | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda items: st.lists(items, max_size=4) | (maps := st.dictionaries(texts, items, max_size=4)) | maps.map(Inline),
    max_leaves=12,
)


def typed(value):
    """Make `==` tell True from 1."""
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    return (value, isinstance(value, bool))


def random_value(rng, depth=3):
    kind = rng.randrange(5) if depth else 0
    if kind < 2:
        return rng.choice([None, True, False, 0, 1, -7, 0.25, 1e-9, 2**64, rng.choice(WORDS), rng.choice(WORDS)])
    if kind == 2:
        return [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return random_map(rng, depth)


def random_map(rng, depth=3):
    return {key: random_value(rng, depth - 1) for key in rng.sample(KEYS, rng.randrange(5))}


def edited(rng, value):
    chance = rng.random()
    if chance < 0.3:
        return value if chance < 0.2 else copy.deepcopy(value)
    if chance < 0.4 or not isinstance(value, dict | list):
        return random_value(rng, 2)
    pairs = value.items() if isinstance(value, dict) else ((None, item) for item in value)
    pairs = [(key if rng.random() < 0.9 else rng.choice(KEYS), edited(rng, item)) for key, item in pairs]
    pairs = [pair for pair in pairs if rng.random() < 0.8]
    while rng.random() < 0.4:
        pairs.insert(rng.randint(0, len(pairs)), (rng.choice(KEYS), random_value(rng, 2)))
    if rng.random() < 0.3:
        rng.shuffle(pairs)
    if isinstance(value, list):
        return [item for _, item in pairs]
    return Edited(value, pairs) if rng.random() < 0.7 else dict(pairs)


def untidy_json(rng, value, sjson, root=False):
    def blank(breaks=True):
        return rng.choice(["", " ", " ", "\t", " /* a, b */ ", *(["\n  ", " // c,\n", "\n\n// d\n\n\t"] * breaks)])

    def string(text):
        if sjson and text.isascii() and text.isalpha() and rng.random() < 0.7:
            return rng.choice([text, f"'{text}'"])
        return json.dumps(text, ensure_ascii=rng.random() < 0.5)

    def comma():
        return rng.choice([blank(False) + ",", " ", "\n"]) if sjson else blank() + ","

    if not isinstance(value, dict | list):
        return string(value) if isinstance(value, str) else json.dumps(value)
    if isinstance(value, dict):
        keys = [string(key) + blank(not sjson) + rng.choice(":=" if sjson else ":") + blank() for key in value]
        items = [key + untidy_json(rng, item, sjson) for key, item in zip(keys, value.values(), strict=True)]
    else:
        items = [untidy_json(rng, item, sjson) for item in value]
    body = "".join(blank() + item + comma() for item in items[:-1])
    body += (blank() + items[-1] + rng.choice(["", ","]) if items else "") + blank()
    if isinstance(value, list):
        return f"[{body}]"
    return body if root and sjson and items and rng.random() < 0.5 else f"{{{body}}}"


def untidy_yaml(rng, data):
    """PyYAML's own styles, with anchors for what is shared, and comments where they leave the data alone."""
    if data and rng.random() < 0.3:
        shared = rng.choice(list(data.values()))
        data = {**data, "again": shared, "more": [shared, {"k": shared}]}

    class Dumper(yaml.SafeDumper):
        def represent_scalar(self, tag, value, style=None):
            if tag.endswith(":str"):
                style = rng.choice(["|", ">", '"'] if "\n" in value else [None, None, None, "'", '"'])
            return super().represent_scalar(tag, rng.choice([value, ""]) if tag.endswith(":null") else value, style)

        def increase_indent(self, flow=False, indentless=False):
            return super().increase_indent(flow, indentless and rng.random() < 0.5)

    text = yaml.dump(
        data,
        Dumper=Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=rng.choice([False, False, None, None, True]),
        indent=rng.choice([2, 4]),
        width=rng.choice([20, 1000]),
        explicit_start=rng.random() < 0.2,
        canonical=rng.random() < 0.03,
    )
    lines = [line + rng.choice(["", "", "", " # a: b", "\n# c", "\n\n   # d\n"]) for line in text.splitlines()]
    commented = "\n".join(lines) + rng.choice(["", "\n"])
    try:
        return commented if yaml.safe_load(commented) == data else text
    except yaml.YAMLError:
        return text


def random_text(rng, syntax):
    data = random_map(rng)
    if syntax is YAML and rng.random() < 0.9:
        text = untidy_yaml(rng, data)
    elif syntax is YAML or rng.random() < 0.3:
        layout = rng.choice([{"indent": 4}, {"indent": "\t"}, {}, {"separators": (",", ":")}])
        text = json.dumps(data, ensure_ascii=False, **layout)
    else:
        text = untidy_json(rng, data, syntax is SJSON, root=True)
        assert typed(syntax.parse(text).data) == typed(data)
    return text.replace("\n", rng.choice(["\n", "\n", "\r\n"]))


@seeded
@given(plain_data)
def test_other_readers_agree_on_a_dump(data):
    assert typed(json.loads(JSON.dump(data).encode())) == typed(data)
    assert typed(yaml.load(YAML.dump(data).encode(), yaml.SafeLoader)) == typed(data)


@each_syntax
@seeded
@given(plain_data)
def test_a_dump_reads_back(syntax, data):
    assert typed(syntax.parse(syntax.dump(data)).data) == typed(data)


@each_syntax
@seeded
@given(seeds)
def test_a_patched_text_holds_the_new_data(syntax, seed):
    rng = random.Random(seed)
    text = random_text(rng, syntax)
    for _ in range(3):
        document = syntax.parse(text)
        assert document.patched(copy.deepcopy(document.data)) == text
        data = edited(rng, document.data)
        text = document.patched(data)
        assert typed(syntax.parse(text).data) == typed(data)


@each_syntax
@seeded
@given(seeds)
def test_items_keep_their_text_and_comments(syntax, seed):
    rng = random.Random(seed)
    values = [{"n": number, "value": random_value(rng)} for number in range(rng.randint(1, 6))]
    if syntax is YAML:
        bodies = [json.dumps(value, ensure_ascii=False) for value in values]
        blocks = [f"\n  # above {n}\n  - {body} # beside {n}" for n, body in enumerate(bodies)]
        text = "items:" + "".join(blocks) + "\n"
    else:
        bodies = [untidy_json(rng, value, syntax is SJSON) for value in values]
        blocks = [f"\n  // above {n}\n  {body}, // beside {n}" for n, body in enumerate(bodies)]
        text = '{"items": [' + "".join(blocks) + "\n]}"
    document = syntax.parse(text)
    order = rng.sample(range(len(values)), rng.randint(1, len(values)))
    items = [document.data["items"][number] for number in order]
    if len(order) == len(values):
        items.insert(rng.randint(0, len(items)), random_value(rng))
    patched = document.patched({"items": items})
    places = [patched.index(blocks[number]) for number in order]
    assert places == sorted(places)
    assert patched.count("above") == patched.count("beside") == len(order)


@pytest.mark.parametrize("syntax", [JSON, YAML], ids=lambda syntax: syntax.name)
@seeded
@given(seeds)
def test_patching_a_dump_gives_the_dump_of_the_new_data(syntax, seed):
    rng = random.Random(seed)

    def value(key):
        ref = Inline(level=rng.choice(WORDS), entity=rng.choice(WORDS))
        vector = [rng.choice([0, 1, 0.5]) for _ in range(rng.randrange(4))]
        choices = [[None, ref], [[], [ref], [ref, ref], [None, ref], [None]], [vector], [[], [vector, vector]], WORDS]
        return rng.choice(choices[KEYS.index(key) % 5])

    def entity(number):
        fields = {key: value(key) for key in KEYS if rng.random() < 0.3}
        components = {"components": {"Health": Inline(max=rng.randrange(3))}} if rng.random() < 0.3 else {}
        return {"id": number, "tags": rng.sample(WORDS, rng.randrange(3)), "fields": fields, **components}

    def level():
        entities = [entity(number) for number in rng.sample(range(6), rng.randrange(5))]
        return {"space": Inline(up=rng.choice("yz")), "entities": entities}

    document, new = syntax.parse(syntax.dump(level())), level()
    old = {item["id"]: item for item in document.data["entities"]}
    entities = [Edited(old[item["id"]], item) if item["id"] in old else item for item in new["entities"]]
    assert document.patched({**new, "entities": entities}) == syntax.dump(new)


@each_syntax
@seeded
@given(seeds)
def test_a_mangled_text_is_refused_with_a_line_or_can_be_patched(syntax, seed):
    rng = random.Random(seed)
    text = random_text(rng, syntax)
    pieces = [
        *"{}[],:=\"'\\/*#&!|>?-%\t\r\n \x00\ud800\ufeff\x85",
        "",
        "&a ",
        "*a",
        "<<: ",
        "? ",
        "---\n",
        "\\U",
        "1e999",
    ]
    for _ in range(rng.randint(1, 3)):
        position = rng.randint(0, len(text))
        text = text[:position] + rng.choice(pieces) + text[position + rng.choice([0, 0, 1, 3, 500]) :]
    try:
        document = syntax.parse(text)
    except ReadError as error:
        line, message = error.line, str(error)
    else:
        data = edited(rng, document.data)
        data = data if isinstance(data, dict | list) else [data]  # in SJSON, only brackets fend off trailing text
        assert typed(syntax.parse(document.patched(data)).data) == typed(data)
        return
    assert 1 <= line <= len(text.splitlines()) + 1
    assert message.isprintable()
