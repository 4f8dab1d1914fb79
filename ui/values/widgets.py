"""Gives each value that a panel shows a Blender property, so that it gets a real widget.

These store nothing: they read the active entity or the level, and write to the whole selection. They sit on the
Scene, where an edit makes an undo step and a library override never replays it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bpy
from bpy import props

from ...core.errors import LevelError
from ...core.fields import Field
from ...core.kind_tables import builtin_level_fields
from ...core.level import Value
from ...core.numbers import round_length
from ...core.places import ABSENT, SETTINGS, Place
from ...scene import feedback, storage, timers
from ...scene.values import editing, world
from ..properties import alerting

_INT32_MAX = 2**31 - 1
_LONGEST_DROPDOWN = 8


class LevelsmithWidgets(bpy.types.PropertyGroup):
    """Its properties are added as panels ask for them."""


@dataclass(frozen=True)
class Widget:
    place: Place
    spec: Field
    """Of one item, where the field is a list."""
    as_text: bool
    """A long enum is searched. And only text can show an enum's lost value, or a number beyond 32 bits."""

    @classmethod
    def showing(cls, place: Place, spec: Field, value: Value) -> "Widget":
        if spec.type == "enum":
            return cls(place, spec, len(spec.values) > _LONGEST_DROPDOWN or value not in spec.values)
        return cls(place, spec, spec.type == "int" and abs(value) > _INT32_MAX)


_names: dict[Place, list[tuple[Widget, str]]] = {}
_wanted: list[Widget] = []


def property_name(widget: Widget) -> str | None:
    """Return the widget's property on `scene.levelsmith_widgets`. Drawing can't add one, so a new one comes late."""
    name = _registered_name(widget)
    if name is None:
        _wanted.append(widget)
        timers.start(add_wanted, persistent=True)
    return name


def add_wanted() -> None:
    count = sum(map(len, _names.values()))
    while _wanted:
        widget = _wanted.pop()
        if _registered_name(widget) is None:
            count += 1
            setattr(LevelsmithWidgets, f"value_{count}", _property_for(widget))
            _names.setdefault(widget.place, []).append((widget, f"value_{count}"))
    feedback.redraw_viewports()


def changed_parts(shown: Any, old: Any) -> dict[int, float]:
    """A widget hands back a whole vector in 32-bit floats. Return the parts that were touched."""
    parts = enumerate(zip(map(storage.short_float, shown), old, strict=True))
    return {axis: new for axis, (new, was) in parts if new != storage.short_float(was)}


def _registered_name(widget: Widget) -> str | None:
    return next((name for known, name in _names.get(widget.place, ()) if known == widget), None)


def _property_for(widget: Widget) -> Any:
    spec = widget.spec
    common = {
        "name": spec.label,
        "description": spec.help,
        "default": _to_widget(widget, spec.default),
        "options": set(),
        "get": lambda _self: _to_widget(widget, _current(widget)),
        "set": lambda _self, shown: _edit(widget, shown),
    }
    limits = {key: limit for key, limit in (("min", spec.min), ("max", spec.max)) if limit is not None}
    match spec.type:
        case "enum" if widget.as_text:
            return props.StringProperty(
                **common, search=lambda _self, _context, _text: spec.values, search_options=set()
            )
        case "enum":
            return props.EnumProperty(**common, items=[(f"V{at}", value, "") for at, value in enumerate(spec.values)])
        case "bool":
            return props.BoolProperty(**common)
        case "int" if not widget.as_text:
            return props.IntProperty(**common, **{key: _int32(limit) for key, limit in limits.items()})
        case "float":
            return props.FloatProperty(**common, **limits, precision=3, step=10)
        case "vec3":
            return props.FloatVectorProperty(**common, **limits, subtype="XYZ", precision=3, step=10)
        case "color":
            return props.FloatVectorProperty(**common, **limits, subtype="COLOR_GAMMA")
        case _:
            return props.StringProperty(**common)


def _current(widget: Widget) -> Value:
    """Blender may read any property at any time, so this gives the default instead of raising."""
    holder = editing.holder_of(bpy.context, widget.place)
    value = ABSENT if holder is None else editing.get(holder, widget.place)
    return widget.spec.default if widget.spec.type_problem(value) else value


def _to_widget(widget: Widget, value: Value) -> Any:
    spec = widget.spec
    if spec.type == "int":
        return str(int(value)) if widget.as_text else _int32(value)
    if spec.type == "enum" and not widget.as_text:
        return spec.values.index(value) if value in spec.values else 0
    return value


@alerting("The value was not changed")
def _edit(widget: Widget, shown: Any) -> None:
    context, place = bpy.context, widget.place
    if change := _change_for(widget, shown):
        editing.edit(context, place, change)
    is_look = place.part == SETTINGS and place.path[0] in builtin_level_fields()
    if is_look and context.area and context.area.type == "VIEW_3D":
        world.show_in(context.space_data.shading)


def _change_for(widget: Widget, shown: Any) -> Callable[[Value], Value] | None:
    spec = widget.spec

    def rounded(number: float) -> float:
        return round_length(number) if spec.is_spatial or spec.type == "color" else number

    if spec.type in ("vec3", "color"):
        now = _current(widget)
        parts = {axis: rounded(part) for axis, part in changed_parts(shown, now).items()}
        if not parts:
            return None
        # Each entity keeps its own other axes. A colour is chosen as a whole.
        return lambda old: [parts.get(axis, part) for axis, part in enumerate(old if spec.type == "vec3" else now)]
    if spec.type == "float":
        number = storage.short_float(shown)
        return lambda old: old if storage.short_float(old) == number else rounded(number)
    if spec.type == "enum":
        shown = (shown or spec.default) if widget.as_text else spec.values[shown]
    elif widget.as_text:
        try:
            shown = int(shown)
        except ValueError:
            raise LevelError(f'"{shown}" is not a whole number') from None
    return lambda _old: shown


def _int32(number: float) -> int:
    return int(min(max(number, -_INT32_MAX), _INT32_MAX))


classes = (LevelsmithWidgets,)


def register() -> None:
    bpy.types.Scene.levelsmith_widgets = props.PointerProperty(type=LevelsmithWidgets)


def unregister() -> None:
    del bpy.types.Scene.levelsmith_widgets
    for widgets in _names.values():
        for _, name in widgets:
            delattr(LevelsmithWidgets, name)
    _names.clear()
    _wanted.clear()
