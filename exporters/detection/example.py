"""Makes the entry that stands in for siblings in a file that has none, such as a new one."""

from ...core.project.layouts import Container, Keys
from ...core.values import Raw, RawMap
from ..engines.editing import has_key, ordered_like, value_at, with_value, without_key
from ..engines.layouts.folding import folded
from ..engines.layouts.siblings import Siblings
from .signs import maps_in, starts_with
from .survey import Survey

_TOML_INTEGERS = 2**63


def example_of(survey: Survey, transform: list[Keys], references: list[Keys]) -> RawMap:
    """It has the keys that all entries have, a whole transform, and no component that could be left out."""
    siblings, style = Siblings(survey.entries), survey.components
    data: RawMap = siblings.typical
    at = style.at if style else ()
    for name in survey.by_component:
        if not any(starts_with(keys, (*at, name)) for keys in (*transform, *references)):
            data = without_key(data, (*at, name))
    for keys in filter(survey.given, transform):
        for holder in (keys[:depth] for depth in range(len(at) + 1, len(keys))):
            data = data if has_key(data, holder) else with_value(data, holder, siblings.at(*holder).typical)
        data = with_value(data, keys, siblings.at(*keys).example)
    for keys in references:
        if has_key(data, keys):
            data = with_value(data, keys, _naming_no_other(survey, keys, references))
    if has_key(data, survey.nested):
        data = with_value(data, survey.nested, [])
    items = (item for held in survey.holders for item in maps_in(held))
    model = next((item for item in items if not at or value_at(survey.unfolded(item), at)), None)
    container = Container(survey.path, inside=survey.inside, components=survey.listed_components)
    return folded(_for_toml(ordered_like(data, survey.entries[0])), container, None, model, "example")


def _naming_no_other(survey: Survey, keys: Keys, references: list[Keys]) -> Raw:
    """Return an id or a name, or what an entry without a parent or children has."""
    others = {str(value) for other in references if other != keys for value in survey.given(other)}
    values = survey.places.get(keys, [None])
    value = next((value for value in values if str(value) not in others), values[0])
    return [] if isinstance(value, list) else value


def _for_toml(value: Raw) -> Raw:
    """TOML has no null, only texts for keys, and no integer of 64 bits or more."""
    if isinstance(value, dict):
        return {key: _for_toml(item) for key, item in value.items() if isinstance(key, str) and item is not None}
    if isinstance(value, list):
        return [_for_toml(item) for item in value if item is not None]
    if isinstance(value, float):
        return float(value)
    return _TOML_INTEGERS - 1 if type(value) is int and abs(value) >= _TOML_INTEGERS else value
