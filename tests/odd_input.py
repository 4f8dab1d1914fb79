"""Damages good input at random, for the property tests of readers."""

import copy

ODD_VALUES = [None, True, -1, 0, 0.5, 2**31, 1e30, 1e-30, 10**60, "", "x", "a b\n\0", [], [[]], [1], {}, {"x": []}]
ODD_VALUES += [[0, 0, 0], [0, 0, 0, 0], [1e30, -1e30, 1e-30], ["x", "y", "z"], {"level": "", "entity": ""}]


def places_in(value):
    for key in value.keys() if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


def with_odd_value(data, random, values=ODD_VALUES):
    """Return a copy in which one value, at any depth, is another or is gone."""
    data = copy.deepcopy(data)
    holder, key = random.choice(list(places_in(data)))
    if random.random() < 0.1:
        del holder[key]
    else:
        holder[key] = random.choice(values)
    return data


def mangled(content, random):
    """Return bytes that are cut off, or in which a short stretch is gone, doubled or overwritten."""
    at = random.randrange(len(content))
    head, part, rest = content[:at], content[at : at + 4], content[at + 4 :]
    other = bytes(random.choices(b"\0\xff\n\"'<>[]{}=,.-#\\ 9a", k=len(part)))
    return random.choice([head, head + rest, head + part * 2 + rest, head + other + rest])
