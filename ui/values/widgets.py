"""Gives each value that a panel shows a Blender property, so that it gets a real widget.

These store nothing: they read the active entity or the level, and write to the whole selection. They sit on the
Scene, where an edit makes an undo step and a library override never replays it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import bpy
from bpy import props

from ...core.cache import UNTIL_UNREGISTER
from ...core.model.fields import Field
from ...core.model.places import ABSENT, SETTINGS, Place
from ...core.project.kind_tables import builtin_level_fields
from ...core.values import Value
from ...scene import feedback
from ...scene.editing import value_editing
from ...scene.feedback import alerting
from ...scene.migration import world
from ...scene.runtime import scheduler
from ...scene.storage import id_properties

Layout: TypeAlias = bpy.types.UILayout
Change = Callable[[Value], Value]


class LevelsmithWidgets(bpy.types.PropertyGroup):
    """Its properties are added as panels ask for them."""


@dataclass(frozen=True)
class Widget(ABC):
    place: Place
    spec: Field
    """Of one item, where the field is a list."""

    @abstractmethod
    def draw(self, context: bpy.types.Context, row: Layout, value: Value, is_item: bool) -> None: ...

    @classmethod
    def draw_add(cls, row: Layout, place: Place) -> None:
        """Draw what adds an item to the list at a place."""
        button(row, "add_item", place, "ADD", "Add")

    def suited_to(self, value: Value) -> "Widget":
        """Return another widget for a value that this one can't show."""
        return self

    def height(self) -> int:
        """Count its rows."""
        return 1


class PropertyWidget(Widget):
    """One of Blender's own widgets."""

    text = ""

    @abstractmethod
    def new_property(self, **common: Any) -> object:
        """Call one of `bpy.props` with the arguments that all have in common."""

    def shown(self, value: Value) -> object:
        """Turn a value into the property's."""
        return value

    def change(self, shown: Any) -> Change | None:
        """Turn what the property was set to into the change for each selected entity, if there is one."""
        return lambda _old: shown

    def current(self) -> Value:
        """Blender may read any property at any time, so this gives the default instead of raising."""
        holder = value_editing.holder_of(bpy.context, self.place)
        value = ABSENT if holder is None else value_editing.get(holder, self.place)
        return self.spec.default if value is ABSENT else self.spec.or_default(value)

    def draw(self, context: bpy.types.Context, row: Layout, value: Value, is_item: bool) -> None:
        column = row.column(align=True)
        if name := property_name(self):
            column.prop(context.scene.levelsmith_widgets, name, text=self.text, translate=False)
        else:
            column.scale_y = self.height()
            column.label()


def button(
    layout: Layout, name: str, place: Place, icon: str, text: str = "", emboss: bool = True
) -> bpy.types.OperatorProperties:
    """Draw one of the operators that act on the value at a place."""
    properties = layout.operator(f"levelsmith.{name}", text=text, icon=icon, emboss=emboss, translate=False)
    properties.field = str(place)
    return properties


_names: dict[Place, list[tuple[PropertyWidget, str]]] = UNTIL_UNREGISTER.keep({})
_wanted: list[PropertyWidget] = UNTIL_UNREGISTER.keep([])


def property_name(widget: PropertyWidget) -> str | None:
    """Return the widget's property on `scene.levelsmith_widgets`. Drawing can't add one, so a new one comes late."""
    name = _registered_name(widget)
    if name is None:
        _wanted.append(widget)
        scheduler.soon(add_wanted)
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
    parts = enumerate(zip(map(id_properties.short_float, shown), old, strict=True))
    return {axis: new for axis, (new, was) in parts if new != id_properties.short_float(was)}


def _registered_name(widget: PropertyWidget) -> str | None:
    return next((name for known, name in _names.get(widget.place, ()) if known == widget), None)


def _property_for(widget: PropertyWidget) -> object:
    return widget.new_property(
        name=widget.spec.label,
        description=widget.spec.help,
        default=widget.shown(widget.spec.default),
        options=set(),
        get=lambda _self: widget.shown(widget.current()),
        set=lambda _self, shown: _edit(widget, shown),
    )


@alerting("The value was not changed")
def _edit(widget: PropertyWidget, shown: Any) -> None:
    context, place = bpy.context, widget.place
    if change := widget.change(shown):
        value_editing.edit(context, place, change)
    is_look = place.part == SETTINGS and place.path[0] in builtin_level_fields()
    if is_look and (viewport := feedback.viewport_of(context)):
        world.show_in(viewport.spaces.active.shading)


classes = (LevelsmithWidgets,)
PROPERTIES = {"Scene.levelsmith_widgets": props.PointerProperty(type=LevelsmithWidgets)}


def unregister() -> None:
    for widgets in _names.values():
        for _, name in widgets:
            delattr(LevelsmithWidgets, name)
