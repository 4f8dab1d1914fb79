"""Lays out values: a label, the widget of the value's type, and the buttons that go with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import bpy

from ...core.fields import EMPTY_VALUES, Field, spell
from ...core.kind_tables import first_item
from ...core.level import Value, Values, is_ref, same_value
from ...core.places import ABSENT, Place, field_like, value_at
from ...core.renames import Owner
from ...scene import levels
from ...scene.linking import targets
from ...scene.values import editing
from ..sidebar import paragraph
from . import widgets

Layout: TypeAlias = bpy.types.UILayout

_DEEPEST = 3
_MOST_UNKNOWN_ITEMS = 16


def labelled(layout: Layout, text: str, alert: bool = False) -> Layout:
    """Start a row with a label, and return the column for its widgets."""
    split = layout.split(factor=0.34)
    label = split.row()
    label.alignment, label.alert = "RIGHT", alert
    label.label(text=text, translate=False)
    return split.column(align=True)


@dataclass
class Rows:
    """Draws the values of one entity or level."""

    context: bpy.types.Context
    holder: editing.Holder
    others: Sequence[bpy.types.Object] = ()
    """Other selected entities, to mark where they differ."""
    _values_of_others: dict[str, list[Values]] = field(default_factory=dict)

    def group(self, layout: Layout, place: Place, values: Values, owner: Owner) -> None:
        """Draw an owner's fields, and then the stored values that it doesn't describe."""
        specs = levels.project_of(self.context.scene).fields_of(owner)
        for name, spec in specs.items():
            self._field(layout, place / name, spec, values[name], owner)
        unknown = [name for name in values if name not in specs]
        if unknown and specs:
            layout = layout.box().column()
            layout.label(text="Not in the Project File", icon="ORPHAN_DATA")
        for name in unknown:
            self.unknown(layout, place / name, values[name], owner if specs else None)

    def unknown(self, layout: Layout, place: Place, value: Value, owner: Owner | None = None, depth: int = 0) -> None:
        """Draw a value by its own type. With an `owner`, it can be moved to one of that owner's fields."""
        name = str(place.path[-1])
        spec = field_like(name, value)
        opens = (
            not spec and isinstance(value, dict | list) and 0 < len(value) <= _MOST_UNKNOWN_ITEMS and depth < _DEEPEST
        )
        if opens:
            layout = layout.box().column()
            row = layout.row(align=True)
            row.label(text=name, translate=False)
            if isinstance(value, list):
                _button(row, "add_item", place, "ADD", emboss=False)
        else:
            row = labelled(layout, name).row(align=True)
            if spec:
                self._widget(row, place, replace(spec, default=EMPTY_VALUES[spec.type]), value)
            else:
                _button(row, "edit_as_json", place, "NONE", spell(value))
        if self._differs(place, value):
            _button(row, "copy_field", place, "DUPLICATE", emboss=False)
        menu = row.operator("levelsmith.value_menu", text="", icon="DOWNARROW_HLT", emboss=False)
        menu.field, menu.group, menu.owner = str(place), owner.group if owner else "", owner.name if owner else ""
        if opens:
            for step, item in value.items() if isinstance(value, dict) else enumerate(value):
                self.unknown(layout, place / step, item, depth=depth + 1)

    def extras(self, layout: Layout, part: str) -> None:
        """Draw the keys of the level file that Levelsmith doesn't know."""
        if values := editing.values_in(self.holder, part):
            header, body = layout.panel(f"levelsmith_{part}", default_closed=True)
            header.label(text="Other Keys of the File")
            for name, value in values.items() if body else ():
                self.unknown(body, Place(part, (name,)), value)

    def _field(self, layout: Layout, place: Place, spec: Field, value: Value, owner: Owner) -> None:
        missing, problem = spec.is_missing(value), spec.problem(value)
        column = labelled(layout, spec.label + " *" * spec.required, alert=missing or bool(problem))
        row = column.row(align=True)
        if spec.type_problem(value):
            _button(row, "edit_as_json", place, "NONE", spell(value))
        elif spec.is_list:
            self._list(row.column(align=True), place, spec, value)
        else:
            self._widget(row, place, spec, value)
        if self._differs(place, value):
            _button(row, "copy_field", place, "DUPLICATE", emboss=False)
        elif is_ref(value):
            _button(row, "clear_ref", place, "X", emboss=False)
        elif not same_value(value, spec.default):
            _button(row, "reset_field", place, "LOOP_BACK", emboss=False)
        else:
            row.label(icon="BLANK1")
        if problem:
            box = layout.box()
            paragraph(self.context, box, problem, icon="ERROR")
            if spec.type == "enum" and not spec.type_problem(value):
                lost = next(item for item in spec.items(value) if item not in spec.values)
                rename_button(box, owner, spec.name, lost, "Rename Everywhere...")

    def _list(self, column: Layout, place: Place, spec: Field, items: list[Value]) -> None:
        item_spec = replace(spec, is_list=False, default=first_item(spec))
        for index, item in enumerate(items):
            row = column.row(align=True)
            self._widget(row, place / index, item_spec, item, is_item=True)
            if len(items) > 1:
                _button(row, "move_item", place, "TRIA_UP").index = index
            _button(row, "remove_value", place / index, "X")
            if spec.type == "vec3":
                column.separator(factor=0.5)
        row = column.row(align=True)
        _button(row, {"ref": "choose_ref", "file": "choose_file"}.get(spec.type, "add_item"), place, "ADD", "Add")
        if spec.type == "ref":
            _button(row, "pick_ref", place, "EYEDROPPER")

    def _widget(self, row: Layout, place: Place, spec: Field, value: Value, is_item: bool = False) -> None:
        if spec.type == "ref":
            self._link(row, place, value, is_item)
            return
        column = row.column(align=True)
        if name := widgets.property_name(widgets.Widget.showing(place, spec, value)):
            text = " " if spec.type == "bool" else ""  # Without a text, a checkbox doesn't fill its row.
            column.prop(self.context.scene.levelsmith_widgets, name, text=text, translate=False)
        else:
            column.scale_y = 3 if spec.type == "vec3" else 1
            column.label()
        if spec.type == "file":
            _button(row, "choose_file", place, "FILE_FOLDER")

    def _link(self, row: Layout, place: Place, ref: Values | None, is_item: bool) -> None:
        text, is_whole = targets.describe(self.context.scene, ref) if ref else ("None", True)
        name = row.row(align=True)
        name.alert = not is_whole
        _button(name, "choose_ref", place, "NONE", text)
        if not is_item:
            _button(row, "pick_ref", place, "EYEDROPPER")

    def _differs(self, place: Place, value: Value) -> bool:
        if place.part not in self._values_of_others:
            self._values_of_others[place.part] = [editing.values_in(obj, place.part) for obj in self.others]
        theirs = (value_at(values, place.path) for values in self._values_of_others[place.part])
        differing = [
            obj
            for obj, own in zip(self.others, theirs, strict=True)
            if own is not ABSENT and not same_value(own, value)
        ]
        return not place.outermost_list and any(editing.peers(self.holder, place, [obj]) for obj in differing)


def rename_button(layout: Layout, owner: Owner, field: str = "", value: str = "", text: str = "") -> None:
    button = layout.operator("levelsmith.rename_definition", text=text, icon="SORTALPHA")
    button.group, button.owner, button.field, button.value = owner.group, owner.name, field, value


def _button(
    layout: Layout, name: str, place: Place, icon: str, text: str = "", emboss: bool = True
) -> bpy.types.OperatorProperties:
    button = layout.operator(f"levelsmith.{name}", text=text, icon=icon, emboss=emboss, translate=False)
    button.field = str(place)
    return button


class LEVELSMITH_OT_value_menu(bpy.types.Operator):
    """The project doesn't describe this value. It is kept and exported as it is"""

    bl_idname = "levelsmith.value_menu"
    bl_label = "Value"
    bl_options = {"INTERNAL"}

    field: bpy.props.StringProperty()
    group: bpy.props.StringProperty()
    owner: bpy.props.StringProperty()

    def execute(self, context: bpy.types.Context) -> set[str]:
        place, owner = Place.parse(self.field), self.group and Owner(self.group, self.owner)

        def draw(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
            menu.layout.operator_context = "INVOKE_DEFAULT"
            _button(menu.layout, "edit_as_json", place, "TEXT", "Edit as JSON...")
            if owner:
                rename_button(menu.layout, owner, str(place.path[-1]), text="Move to a Field Everywhere...")
            _button(menu.layout, "remove_value", place, "X", "Remove")

        context.window_manager.popup_menu(draw, title=place.name)
        return {"FINISHED"}


classes = (LEVELSMITH_OT_value_menu,)
