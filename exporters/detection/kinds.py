"""Finds the lights and cameras among a list's entries, the engine's components, and how a door is to be written."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ...core.kind_tables import MAX_NAME_BYTES, builtin_kinds
from ...core.layout_tables import kind_name_like
from ...core.layouts import Keys, join_keys
from ...core.level import Value, Values
from ...core.numbers import are_numbers, is_number
from ...core.space import DEFAULT_SPACE
from ..engines.editing import has_key, value_at
from ..engines.layouts.entities import read_color
from ..engines.layouts.numbers import read_vector
from ..engines.layouts.siblings import Siblings
from ..engines.layouts.words import words_in
from .survey import Survey

_LIGHT_TYPES = {
    "point": "point",
    "omni": "point",
    "spot": "spot",
    "directional": "directional",
    "dir": "directional",
    "sun": "directional",
    "area": "area",
}
_FILLERS = frozenset(("component", "comp", "c", "actor", "node", "object", "entity", "source", "d", "data"))
_CAMERA_WORDS = frozenset(("camera", "perspective", "orthographic"))
_FIELD_WORDS = {
    "light": {
        "color": ("color", "colour", "lightcolor", "radiance", "diffuse", "diffusecolor", "colorvalue"),
        "intensity": ("intensity", "energy", "brightness", "strength"),
        "range": ("range", "outerradius", "radius", "distance"),
    },
    "camera": {
        "fov": (
            "fov",
            "fovy",
            "yfov",
            "fieldofview",
            "verticalfov",
            "verticalfieldofview",
            "perspectivefov",
            "fovdegrees",
        ),
        "near": ("near", "znear", "nearclip", "nearplane", "nearclipplane", "perspectivenear"),
        "far": ("far", "zfar", "farclip", "farplane", "farclipplane", "perspectivefar"),
    },
}
_COUNT_WORDS = frozenset(
    ("count", "num", "number", "index", "id", "type", "mode", "layer", "layers", "order", "priority", "flags", "mask",
     "group", "samples", "resolution", "segments", "axis", "shape", "projection", "asset", "level", "version", "frame")
)  # fmt: skip
_PLACED_BY_DESIGNERS = ("door", "trigger", "spawner", "player_start")


class Rule(NamedTuple):
    """A list of the layout for some of a container's entries."""

    title: str
    keys: Values
    taken: list[Keys]


def rules_of(survey: Survey, taken: list[Keys]) -> list[Rule]:
    """`taken` are the places that the layout accounts for already."""
    rules = []
    for holder, mark, words in _marks(survey):
        entries = [entry for entry in survey.entries if _is_marked(entry, mark)]
        if "camera" in words and words <= _CAMERA_WORDS:
            rules.append(_rule("camera", "cameras", mark, {}, holder, entries, taken))
        elif words & {"light", "lights"} and words <= {"light", "lights", *_LIGHT_TYPES}:
            rules += _light_rules(holder, mark, words, entries, taken)
    return rules


def other_kinds_of(survey: Survey) -> Values:
    """Return the layout's `other_kinds`."""
    names = list(survey.by_component) if survey.components else survey.given(survey.type_key)
    names = [name for name in names if isinstance(name, str) and words_in(name)]
    suffix = "Component" if 2 * sum(name.endswith("Component") for name in names) > len(names) else ""
    is_lower, is_upper = (2 * sum(map(test, names)) > len(names) for test in (lambda it: it[0].islower(), str.isupper))
    is_plain = not names and not any(keys[0][:1].isupper() for keys in survey.places)
    pattern = ("{KIND}" if is_upper else "{kind}" if is_lower or is_plain else "{Kind}") + suffix
    type_key = survey.type_key or (("type",) if ("type",) not in survey.places else ("levelsmith_kind",))
    table: Values = {"name": pattern} if survey.components else {"type": join_keys(type_key), "name": pattern}
    # The engine's own collider is a part of a prop, and Levelsmith's is a thing by itself.
    others = (kind for kind in builtin_kinds(DEFAULT_SPACE) if kind not in (*_PLACED_BY_DESIGNERS, "prop"))
    clashes = {
        kind: kind_name_like(pattern, f"level_{kind}") for kind in others if kind_name_like(pattern, kind) in names
    }
    return table | ({"names": clashes} if clashes else {})


def components_of(survey: Survey, structure: list[Keys], taken: list[Keys]) -> dict[str, Values]:
    """Return each component's fields. One that holds the `structure`, such as the transform, is not one to add."""
    style, components = survey.components, {}
    writes_decimals = Siblings(survey.entries).writes_decimals
    for name, instances in survey.by_component.items():
        assert style
        at, siblings = (*style.at, name), Siblings(instances)
        if (
            not name.strip()
            or not name.isprintable()
            or "#" in name
            or any(keys[: len(at)] == at for keys in structure)
        ):
            continue
        keys = dict.fromkeys(key for values in instances for key in values if _is_field_name(key) and key != style.id)
        free = (key for key in keys if not any(path[: len(at) + 1] == (*at, key) for path in taken))
        fields = {key: _field(key, siblings.at(key), writes_decimals) for key in free}
        components[name] = {key: spec for key, spec in fields.items() if spec}
    return components


def _marks(survey: Survey) -> Iterator[tuple[Keys, Values, set[str]]]:
    """Yield each thing that could say what an entry is: where its values are, the keys that test for it, its words."""
    for name in survey.by_component:
        assert survey.components
        holder = (*survey.components.at, name)
        yield holder, {"has": holder}, set(words_in(name.rpartition(".")[2])) - _FILLERS
    for value in dict.fromkeys(survey.given(survey.type_key)):
        yield (), {"match": {survey.type_key: value}}, set(words_in(value)) - _FILLERS
    if survey.path and words_in(survey.path[-1])[-1:] == ("lights",):
        yield (), {}, set(words_in(survey.path[-1]))


def _is_marked(entry: Values, mark: Values) -> bool:
    matches = (value_at(entry, keys) == value for keys, value in mark.get("match", {}).items())
    return ("has" not in mark or has_key(entry, mark["has"])) and all(matches)


def _light_type(text: Value) -> str | None:
    return (
        next((_LIGHT_TYPES[word] for word in words_in(text) if word in _LIGHT_TYPES), None)
        if isinstance(text, str)
        else None
    )


def _light_rules(
    holder: Keys, mark: Values, words: set[str], entries: list[Values], taken: list[Keys]
) -> Iterator[Rule]:
    types = {(): next((_LIGHT_TYPES[word] for word in sorted(words) if word in _LIGHT_TYPES), None)}
    keys = next(
        (
            it
            for it in _places_in(holder, entries)
            if "type" in words_in("_".join(it[len(holder) :]))
            and any(_light_type(value_at(one, it)) for one in entries)
        ),
        (),
    )
    if types[()] or not keys:
        type = types[()] or "point"
        yield _rule("light", f"{type}_lights", mark, {"type": type}, holder, entries, taken)
        return
    for value in dict.fromkeys(it for entry in entries if _light_type(it := value_at(entry, keys))):
        own = {"match": mark.get("match", {}) | {keys: value}}
        marked = [entry for entry in entries if _is_marked(entry, own)]
        yield _rule("light", f"{_light_type(value)}_lights", own, {"type": _light_type(value)}, holder, marked, taken)


def _places_in(holder: Keys, entries: list[Values], depth: int = 3) -> Iterator[Keys]:
    """Yield the places below a component, the shallow ones first."""
    level = [holder]
    for _ in range(depth):
        maps = ((at, value_at(entry, at) if at else entry) for at in level for entry in entries)
        level = list(
            dict.fromkeys((*at, key) for at, it in maps if isinstance(it, dict) for key in it if isinstance(key, str))
        )
        yield from level


def _rule(
    kind: str, title: str, mark: Values, when: Values, holder: Keys, entries: list[Values], taken: list[Keys]
) -> Rule:
    fields, paths = {}, list(mark.get("match", ()))
    places = [it for it in _places_in(holder, entries) if not any(it[: len(path)] == path[: len(it)] for path in taken)]
    places = [keys for keys in places if not any("shadow" in words_in(key) for key in keys)]
    for name, words in _FIELD_WORDS[kind].items():
        for keys in places:
            is_named = "".join(words_in(keys[-1])) in words or "".join(words_in("_".join(keys[-2:]))) in words
            values = [value for entry in entries if (value := value_at(entry, keys)) is not None]
            if is_named and values and (factor := _factor(name, values)):
                fields[name] = join_keys(keys) if factor == 1 else {"key": join_keys(keys), "factor": factor}
                paths.append(keys)
                break
    table = {
        "kind": kind,
        "has": "has" in mark and join_keys(mark["has"]),
        "match": {join_keys(keys): value for keys, value in mark.get("match", {}).items()},
        "when": when,
        "fields": fields,
    }
    return Rule(title, {key: value for key, value in table.items() if value}, paths)


def _factor(field: str, values: list[Value]) -> float | None:
    """Return what the field is multiplied by in the file, or None if the values aren't the field's."""
    if field == "color":
        colors = [read_color(value) or read_vector(value, "rgb", (0, 0, 0)) for value in values]
        parts = [part for color in colors for part in color or (-1,)]
        are_bytes = max(parts) <= 255 and all(type(part) is int for part in parts)
        return None if min(parts) < 0 else 1 if max(parts) <= 1 else 255 if are_bytes else None
    if not all(is_number(value) and value >= 0 for value in values) or (field != "intensity" and not all(values)):
        return None
    return (math.pi / 180 if max(values) < math.pi else 1 if max(values) < 180 else None) if field == "fov" else 1


def _is_field_name(key: Value) -> bool:
    return isinstance(key, str) and key.isprintable() and 0 < len(key.encode()) <= MAX_NAME_BYTES and key[0] not in "(!"


def _field(key: str, siblings: Siblings, writes_decimals: bool) -> Values | None:
    """Return None for what has no widget of its own. The inspector goes by the value then."""
    values, words = siblings.values, set(words_in(key))
    if all(type(value) is bool for value in values):
        type_name = "bool"
    elif all(type(value) is str for value in values):
        type_name = "string"
    elif all(is_number(value) and abs(value) < 2**24 for value in values):
        are_whole = all(type(value) is int for value in values)
        # Where `1.0` is spelled `1`, only the name can tell a count from a length.
        type_name = "int" if are_whole and (writes_decimals or words & _COUNT_WORDS) else "float"
    elif all(are_numbers(value, 3) for value in values) and not words & {"layers", "ids", "indices", "assets"}:
        is_color = words & {"color", "colour", "tint"} and all(0 <= part <= 1 for value in values for part in value)
        type_name = "color" if is_color else "vec3"
    else:
        return None
    usual = Counter(map(repr, values)).most_common(1)[0][0]
    default = next(value for value in values if repr(value) == usual)
    return {"type": type_name, "default": Siblings([default]).typical if type_name == "string" else default}
