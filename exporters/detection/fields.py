"""Derives the engine's components, and the types of their fields, from the values that entries have."""

from collections import Counter

from ...core.kind_tables import MAX_NAME_BYTES
from ...core.layouts import Keys
from ...core.numbers import are_numbers, is_number
from ...core.values import Raw, RawMap
from ..engines.layouts.siblings import Siblings
from .signs import has_word, starts_with
from .survey import Survey

_COUNT_WORDS = frozenset(
    ("count", "num", "number", "index", "id", "type", "mode", "layer", "layers", "order", "priority", "flags", "mask",
     "group", "samples", "resolution", "segments", "axis", "shape", "projection", "asset", "level", "version", "frame")
)  # fmt: skip
_LIST_WORDS = ("layers", "ids", "indices", "assets")
_EXACT_IN_A_WIDGET = 2**24


def components_of(survey: Survey, structure: list[Keys], taken: list[Keys]) -> dict[str, RawMap]:
    """Return each component's fields. One that holds the `structure`, such as the transform, is not one to add."""
    style, components = survey.components, dict[str, RawMap]()
    if style is None:
        return components
    writes_decimals = Siblings(survey.entries).writes_decimals
    for name, instances in survey.by_component.items():
        at, siblings = (*style.at, name), Siblings(instances)
        if not _is_component_name(name) or any(starts_with(keys, at) for keys in structure):
            continue
        keys = dict.fromkeys(key for values in instances for key in values if _is_field_name(key) and key != style.id)
        free = (key for key in keys if not any(starts_with(path, (*at, key)) for path in taken))
        fields = {key: _field(key, siblings.at(key).values, writes_decimals) for key in free}
        components[name] = {key: spec for key, spec in fields.items() if spec}
    return components


def _is_component_name(name: str) -> bool:
    """An entity's second component of one type is `Name#2`."""
    return bool(name.strip()) and name.isprintable() and "#" not in name


def _is_field_name(key: Raw) -> bool:
    """Keys in brackets, and YAML tags, only keep a component's shape."""
    return isinstance(key, str) and key.isprintable() and 0 < len(key.encode()) <= MAX_NAME_BYTES and key[0] not in "(!"


def _field(key: str, values: list[Raw], writes_decimals: bool) -> RawMap | None:
    type_name = _type_of(key, values, writes_decimals)
    if type_name is None:
        return None
    usual = Counter(map(repr, values)).most_common(1)[0][0]
    default = next(value for value in values if repr(value) == usual)
    return {"type": type_name, "default": Siblings([default]).typical if type_name == "string" else default}


def _type_of(key: str, values: list[Raw], writes_decimals: bool) -> str | None:
    """Return None for what has no widget of its own. The inspector goes by the value then."""
    types = set(map(type, values))
    if types == {bool}:
        return "bool"
    if types == {str}:
        return "string"
    if all(is_number(value) and abs(value) < _EXACT_IN_A_WIDGET for value in values):
        # Where `1.0` is spelled `1`, only the name can tell a count from a length.
        return "int" if types == {int} and (writes_decimals or has_word(key, _COUNT_WORDS)) else "float"
    if all(are_numbers(value, 3) for value in values) and not has_word(key, _LIST_WORDS):
        are_fractions = all(0 <= part <= 1 for value in values for part in value)
        return "color" if are_fractions and has_word(key, ("color", "colour", "tint")) else "vec3"
    return None
