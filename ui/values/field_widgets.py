"""The widget of each field type, listed in `WIDGETS`."""

from dataclasses import dataclass
from typing import Any

import bpy
from bpy import props

from ...core.errors import LevelError
from ...core.geometry.numbers import round_length
from ...core.model import curves, field_types
from ...core.model.curve_field import CurveField
from ...core.model.fields import Field
from ...core.model.level import is_ref
from ...core.model.places import FIELDS, Place
from ...core.values import Value, as_list, as_number, as_text
from ...scene.links import targets
from ...scene.storage import id_properties
from .widgets import Change, Layout, PropertyWidget, Widget, button, changed_parts, property_name

_INT32_MAX = 2**31 - 1
_LONGEST_DROPDOWN = 8


class Checkbox(PropertyWidget):
    text = " "  # Without a text, a checkbox doesn't fill its row.

    def new_property(self, **common: Any) -> object:
        return props.BoolProperty(**common)


class TextBox(PropertyWidget):
    def new_property(self, **common: Any) -> object:
        return props.StringProperty(**common)


class StringBox(TextBox):
    def suited_to(self, value: Value) -> Widget:
        return TextLines(self.place, self.spec) if self.spec.is_multiline else self


class TextLines(Widget):
    """Blender's text box holds one line, so each line gets its own."""

    def draw(self, context: bpy.types.Context, row: Layout, value: Value, is_item: bool) -> None:
        column, count = row.column(align=True), as_text(value).count("\n") + 1
        for index in range(count):
            line = column.row(align=True)
            LineBox(self.place, self.spec, index).draw(context, line, value, is_item)
            button(line, "insert_line", self.place, "ADD").index = index
            if count > 1:
                button(line, "remove_line", self.place, "REMOVE").index = index

    def height(self) -> int:
        return 2


@dataclass(frozen=True)
class LineBox(TextBox):
    index: int

    def shown(self, value: Value) -> object:
        return "".join(as_text(value).split("\n")[self.index : self.index + 1])

    def change(self, shown: str) -> Change:
        """A text is written as a whole, since a line's number means nothing in another."""
        lines = as_text(self.current()).split("\n")
        lines[self.index : self.index + 1] = [shown]
        return lambda _old: "\n".join(lines)


class PathBox(TextBox):
    def draw(self, context: bpy.types.Context, row: Layout, value: Value, is_item: bool) -> None:
        super().draw(context, row, value, is_item)
        button(row, "choose_file", self.place, "FILE_FOLDER")

    @classmethod
    def draw_add(cls, row: Layout, place: Place) -> None:
        button(row, "choose_file", place, "ADD", "Add")


class IntSlider(PropertyWidget):
    def suited_to(self, value: Value) -> Widget:
        return HugeIntBox(self.place, self.spec) if abs(as_number(value)) > _INT32_MAX else self

    def new_property(self, **common: Any) -> object:
        limits: dict[str, Any] = {key: _int32(limit) for key, limit in _limits(self.spec).items()}
        return props.IntProperty(**common, **limits)

    def shown(self, value: Value) -> object:
        return _int32(as_number(value))


class HugeIntBox(TextBox):
    """Only text can show a number beyond 32 bits."""

    def shown(self, value: Value) -> object:
        return str(int(as_number(value)))

    def change(self, shown: str) -> Change:
        try:
            number = int(shown)
        except ValueError:
            raise LevelError(f'"{shown}" is not a whole number') from None
        return lambda _old: number


class FloatSlider(PropertyWidget):
    def new_property(self, **common: Any) -> object:
        return props.FloatProperty(**common, **_limits(self.spec), precision=3, step=10)

    def change(self, shown: float) -> Change:
        number = id_properties.short_float(shown)
        return lambda old: old if id_properties.short_float(as_number(old)) == number else _rounded(number, self.spec)


class Dropdown(PropertyWidget):
    def suited_to(self, value: Value) -> Widget:
        is_listed = len(self.spec.values) <= _LONGEST_DROPDOWN and value in self.spec.values
        return self if is_listed else SearchBox(self.place, self.spec)

    def new_property(self, **common: Any) -> object:
        return props.EnumProperty(**common, items=[(f"V{at}", value, "") for at, value in enumerate(self.spec.values)])

    def shown(self, value: Value) -> object:
        return self.spec.values.index(value) if value in self.spec.values else 0

    def change(self, shown: int) -> Change:
        return lambda _old: self.spec.values[shown]


class SearchBox(PropertyWidget):
    """A long enum is searched. And only text can show a value that the enum has lost."""

    def new_property(self, **common: Any) -> object:
        values = self.spec.values
        return props.StringProperty(**common, search=lambda _self, _context, _text: values, search_options=set())

    def change(self, shown: str) -> Change:
        return lambda _old: shown or self.spec.default


class FlagToggles(Widget):
    def draw(self, context: bpy.types.Context, row: Layout, value: Value, is_item: bool) -> None:
        grid = row.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for flag in dict.fromkeys((*self.spec.values, *map(as_text, as_list(value)))):
            FlagToggle(self.place, self.spec, flag).draw(context, grid, value, is_item)

    def height(self) -> int:
        return (len(self.spec.values) + 1) // 2


@dataclass(frozen=True)
class FlagToggle(PropertyWidget):
    flag: str

    def draw(self, context: bpy.types.Context, row: Layout, value: Value, is_item: bool) -> None:
        if name := property_name(self):
            row.prop(context.scene.levelsmith_widgets, name, text=self.flag, toggle=True, translate=False)
        else:
            row.label()

    def new_property(self, **common: Any) -> object:
        return props.BoolProperty(**common)

    def shown(self, value: Value) -> object:
        return self.flag in as_list(value)

    def change(self, shown: bool) -> Change:
        """Each entity keeps its own other flags."""

        def toggled(old: Value) -> Value:
            others = [flag for flag in as_list(old) if flag != self.flag]
            chosen = [*others, self.flag] if shown else others
            known = [flag for flag in self.spec.values if flag in chosen]
            return [*known, *(flag for flag in chosen if flag not in known)]

        return toggled


class VectorSliders(PropertyWidget):
    def height(self) -> int:
        return len(self.spec.axes)

    def new_property(self, **common: Any) -> object:
        limits = _limits(self.spec)
        return props.FloatVectorProperty(**common, **limits, size=self.height(), subtype="XYZ", precision=3, step=10)

    def change(self, shown: tuple[float, ...]) -> Change | None:
        """Each entity keeps its own other axes."""
        parts = {axis: _rounded(part, self.spec) for axis, part in changed_parts(shown, self.current()).items()}
        return (lambda old: [parts.get(axis, part) for axis, part in enumerate(as_list(old))]) if parts else None


class ColorSwatch(PropertyWidget):
    def new_property(self, **common: Any) -> object:
        limits = _limits(self.spec)
        return props.FloatVectorProperty(**common, **limits, size=len(self.spec.axes), subtype="COLOR_GAMMA")

    def change(self, shown: tuple[float, ...]) -> Change | None:
        """A colour is chosen as a whole."""
        now = self.current()
        parts = {axis: round_length(part) for axis, part in changed_parts(shown, now).items()}
        return (lambda _old: [parts.get(axis, part) for axis, part in enumerate(as_list(now))]) if parts else None


class LinkButton(Widget):
    def draw(self, context: bpy.types.Context, row: Layout, value: Value, is_item: bool) -> None:
        text, is_whole = targets.describe(context.scene, value) if is_ref(value) else ("None", True)
        name = row.row(align=True)
        name.alert = not is_whole
        button(name, "choose_ref", self.place, "NONE", text)
        if not is_item:
            button(row, "pick_ref", self.place, "EYEDROPPER")

    @classmethod
    def draw_add(cls, row: Layout, place: Place) -> None:
        button(row, "choose_ref", place, "ADD", "Add")
        button(row, "pick_ref", place, "EYEDROPPER")


class CurveButtons(Widget):
    """The points are edited in the viewport, by Blender."""

    def draw(self, context: bpy.types.Context, row: Layout, value: Value, is_item: bool) -> None:
        obj, text = context.active_object, curves.summary(value) if curves.is_curve(value) else ""
        if is_item or self.place.part != FIELDS or obj.type != "CURVE":
            button(row, "edit_as_json", self.place, "NONE", text)
            return
        column = row.column(align=True)
        column.operator("levelsmith.edit_curve", text=f"Edit {text}", icon="EDITMODE_HLT", depress=obj.mode == "EDIT")
        if spline := obj.data.splines.active or next(iter(obj.data.splines), None):
            column.prop(spline, "use_cyclic_u", text="Closed")
            column.prop(spline, "resolution_u", text="Resolution")


WIDGETS: dict[type[Field], type[Widget]] = {
    field_types.BoolField: Checkbox,
    field_types.IntField: IntSlider,
    field_types.FloatField: FloatSlider,
    field_types.StringField: StringBox,
    field_types.EnumField: Dropdown,
    field_types.Vec3Field: VectorSliders,
    field_types.ColorField: ColorSwatch,
    field_types.FileField: PathBox,
    field_types.RefField: LinkButton,
    CurveField: CurveButtons,
    field_types.FlagsField: FlagToggles,
    field_types.Vec2Field: VectorSliders,
    field_types.Vec4Field: VectorSliders,
}


def widget_type(spec: Field) -> type[Widget]:
    """A record has none: `rows.py` lays out those of its members."""
    return WIDGETS[field_types.FIELD_TYPES[spec.type]]


def widget_for(place: Place, spec: Field, value: Value) -> Widget:
    """`spec` and `value` are of one item, where the field is a list."""
    return widget_type(spec)(place, spec).suited_to(value)


def _limits(spec: Field) -> dict[str, Any]:
    return {key: limit for key, limit in (("min", spec.min), ("max", spec.max)) if limit is not None}


def _rounded(number: float, spec: Field) -> float:
    return round_length(number) if spec.is_spatial else number


def _int32(number: float) -> int:
    return int(min(max(number, -_INT32_MAX), _INT32_MAX))
