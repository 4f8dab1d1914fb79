"""The project file's tables as the forms that edit them, and a filled-in form as the keys that it changes."""

from collections.abc import Mapping

from ..colors import to_hex
from ..errors import LevelError
from ..geometry.numbers import is_number
from ..model.field_types import FIELD_TYPES
from ..model.fields import Field
from ..model.kinds import Component, Kind
from ..parsing.toml_editing import spell_value
from ..parsing.toml_reading import parse_value
from ..values import Raw, RawMap

Form = Mapping[str, Raw]


def owner_form(owner: Kind | Component) -> RawMap:
    form = {"label": owner.label, "help": owner.help}
    if isinstance(owner, Component):
        return form
    return form | {"category": owner.category, "color": owner.color, "shape": owner.shape, "model": owner.model}


def owner_changes(before: Form, after: Form) -> RawMap:
    old, new = ({key: to_hex(form[key]) if key == "color" else form[key] for key in before} for form in (before, after))
    return {key: new[key] or None for key in old if new[key] != old[key]}


def field_form(spec: Field, written: RawMap) -> RawMap:
    """`written` is the field's table in the project file, which may add to a built-in field."""
    source = written["values"] if isinstance(written.get("values"), dict) else {}
    return {
        "type": spec.type,
        "label": spec.label,
        "help": spec.help,
        "list": spec.is_list and not spec.is_set,
        "required": spec.required,
        "default": _spell(written.get("default")),
        "min": _spell(spec.min if "min" in spec.options else None),
        "max": _spell(spec.max if "max" in spec.options else None),
        "wheel": _spell(spec.wheel),
        "unit": spec.is_length,
        "handle": spec.handle is not None,
        "role": spec.role,
        "values": "" if source else ", ".join(spec.values),
        "values_file": source.get("file", ""),
        "values_at": source.get("at", ""),
        "values_key": source.get("key", ""),
        "kinds": ", ".join(spec.kinds),
        "multiline": spec.is_multiline,
        "alpha": "a" in spec.axes,
        "of": spec.record,
    }


def field_changes(before: Form, after: Form, written: RawMap, is_builtin: bool) -> RawMap:
    """Return the keys to set, with None for those to remove. What wasn't touched keeps its text."""
    own = FIELD_TYPES[after["type"]].options
    foreign = {option for field in FIELD_TYPES.values() for option in field.options} - set(own)
    touched = [key for key in before if after[key] != before[key] and key not in foreign]
    changes: RawMap = {} if is_builtin else {"type": after["type"]}
    if after["type"] != before["type"]:
        changes |= dict.fromkeys((*foreign, "on_floor"))
    if {"type", "list", "of"}.intersection(touched):
        changes["default"] = None
    for key in touched:
        if key.startswith("values"):
            changes["values"] = _values(after, written.get("values"))
        elif key in ("list", "required"):
            changes[key] = after[key] if is_builtin else after[key] or None
        else:
            changes[key] = _entry(key, after)
    return changes | {"list": None} if FIELD_TYPES[after["type"]].is_set else changes


def _entry(key: str, form: Form) -> Raw:
    given = form[key]
    if not given:
        return None
    if key in ("unit", "handle"):
        return "length" if key == "unit" else "radius"
    if key == "kinds":
        return _words(given)
    if key == "default":
        return _default(given, form)
    if key in ("min", "max", "wheel"):
        if not is_number(number := parse_value(given)):
            raise LevelError(f'{key}: "{given}" is not a number')
        return number
    return given


def _default(text: str, form: Form) -> Raw:
    """Take what a person would type: `sword`, `1, 2, 3` or `#ff8800`, as well as TOML."""
    field = FIELD_TYPES[form["type"]]
    if form["list"] or field.is_set or field.axes:
        parsed = parse_value(text if text.lstrip().startswith("[") else f"[{text}]")
        return parsed if isinstance(parsed, list) else _words(text) if field.is_text else text
    return text if field.is_text else parse_value(text)


def _values(form: Form, written: Raw) -> Raw:
    if not form["values_file"]:
        return _words(form["values"]) or None
    source = (written if isinstance(written, dict) else {}) | {
        key: form[f"values_{key}"] for key in ("file", "at", "key")
    }
    return {key: text for key, text in source.items() if text}


def _words(text: str) -> list[str]:
    return [word for word in map(str.strip, text.split(",")) if word]


def _spell(value: Raw) -> str:
    return "" if value is None else value if isinstance(value, str) else spell_value(value)
