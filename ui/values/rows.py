"""Lays out values: a label, the widget of the value's type, and the buttons that go with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import bpy

from ...core.model.curve_field import with_spare_curve
from ...core.model.field_types import field_like
from ...core.model.fields import Field
from ...core.model.ids import id_from
from ...core.model.level import is_ref
from ...core.model.places import ABSENT, COMPONENTS, Place, value_at
from ...core.project.renames import RECORDS, Owner
from ...core.values import Value, Values, as_list, as_map, as_text, same_value, spell
from ...scene.editing import value_editing
from ...scene.objects.members import Member
from ...scene.storage import levels
from ..sidebar import paragraph
from .field_widgets import widget_for, widget_type
from .widgets import Layout, button

_DEEPEST = 3
_MOST_UNKNOWN_ITEMS = 16
_MOST_COLUMNS = 4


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
    holder: value_editing.Holder
    others: Sequence[value_editing.Holder] = ()
    """Other selected entities, to mark where they differ."""
    offers_defaults: bool = True
    _values_of_others: dict[str, list[Values]] = field(default_factory=dict)

    def group(self, layout: Layout, place: Place, values: Values, owner: Owner) -> None:
        """Draw an owner's fields, and then the stored values that it doesn't describe."""
        specs = with_spare_curve(levels.project_of(self.context.scene).fields_of(owner), values)
        for name, spec in specs.items():
            self._field(self.frame(layout, place / name), place / name, spec, values[name], owner)
        unknown = [name for name in values if name not in specs]
        if unknown and specs:
            layout = layout.box().column()
            layout.label(text="Not in the Project File", icon="ORPHAN_DATA")
        for name in unknown:
            self.unknown(self.frame(layout, place / name), place / name, values[name], owner if specs else None)

    def frame(self, layout: Layout, place: Place) -> Layout:
        """Return where a field is to be drawn."""
        return layout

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
                button(row, "add_item", place, "ADD", emboss=False)
        else:
            row = labelled(layout, name).row(align=True)
            if spec:
                widget_for(place, spec, value).draw(self.context, row, value, is_item=False)
            else:
                button(row, "edit_as_json", place, "NONE", spell(value))
        if self._differs(place, value):
            button(row, "copy_field", place, "DUPLICATE", emboss=False)
        menu = row.operator("levelsmith.value_menu", text="", icon="DOWNARROW_HLT", emboss=False)
        menu.field, menu.group, menu.owner = str(place), owner.group if owner else "", owner.name if owner else ""
        if opens:
            for step, item in value.items() if isinstance(value, dict) else enumerate(as_list(value)):
                self.unknown(layout, place / step, item, depth=depth + 1)

    def components(self, layout: Layout) -> None:
        """Draw each in a panel of its own. An instance can't remove those of its members."""
        project = levels.project_of(self.context.scene)
        for name, values in value_editing.values_in(self.holder, COMPONENTS).items():
            header, body = layout.panel(f"levelsmith_component_{id_from(name)}")
            header.label(text=project.component(name).label, translate=False)
            if not isinstance(self.holder, Member):
                header.operator("levelsmith.remove_component", text="", icon="X", emboss=False).component = name
            if body:
                column = body.column()
                column.enabled = value_editing.owner_of(self.holder).is_editable
                self.group(column, Place(COMPONENTS, (name,)), as_map(values), Owner("components", name))

    def extras(self, layout: Layout, part: str) -> None:
        """Draw the keys of the level file that Levelsmith doesn't know."""
        if values := value_editing.values_in(self.holder, part):
            header, body = layout.panel(f"levelsmith_{part}", default_closed=True)
            header.label(text="Other Keys of the File")
            if body:
                for name, value in values.items():
                    self.unknown(body, Place(part, (name,)), value)

    def _field(self, layout: Layout, place: Place, spec: Field, value: Value, owner: Owner) -> None:
        if spec.record and not spec.type_problem(value):
            self._records(layout.box().column(), place, spec, value)
            return
        if spec.is_multiline and not spec.is_list and not spec.type_problem(value):
            self._heading(layout, place, spec, value)
            widget_for(place, spec, value).draw(self.context, layout, value, is_item=False)
            return
        missing, problem = spec.is_missing(value), spec.problem(value)
        column = labelled(layout, spec.label + " *" * spec.required, alert=missing or bool(problem))
        row = column.row(align=True)
        if spec.type_problem(value):
            button(row, "edit_as_json", place, "NONE", spell(value))
        elif spec.is_list and not spec.is_set:
            self._list(row.column(align=True), place, spec, as_list(value))
        else:
            widget_for(place, spec, value).draw(self.context, row, value, is_item=False)
        self._side_button(row, place, spec, value)
        self._problem(layout, spec, value, owner)

    def _heading(self, layout: Layout, place: Place, spec: Field, value: Value) -> None:
        """Put the label above a value that needs the panel's whole width."""
        row = layout.row(align=True)
        row.alert = spec.is_missing(value)
        row.label(text=spec.label + " *" * spec.required, translate=False)
        self._side_button(row, place, spec, value)

    def _side_button(self, row: Layout, place: Place, spec: Field, value: Value) -> None:
        if self._differs(place, value):
            button(row, "copy_field", place, "DUPLICATE", emboss=False)
        elif is_ref(value):
            button(row, "clear_ref", place, "X", emboss=False)
        elif self.offers_defaults and not same_value(value, spec.default):
            button(row, "reset_field", place, "LOOP_BACK", emboss=False)
        else:
            row.label(icon="BLANK1")

    def _problem(self, layout: Layout, spec: Field, value: Value, owner: Owner) -> None:
        if problem := spec.problem(value):
            box = layout.box()
            paragraph(self.context, box, problem, icon="ERROR")
            if spec.values and not spec.type_problem(value):
                lost = next(item for item in spec.items(value) if item not in spec.values)
                rename_button(box, owner, spec.name, as_text(lost), "Rename Everywhere...")

    def _list(self, column: Layout, place: Place, spec: Field, items: Sequence[Value]) -> None:
        item_spec = replace(spec, is_list=False, default=spec.first_item())
        for index, item in enumerate(items):
            row = column.row(align=True)
            widget = widget_for(place / index, item_spec, item)
            widget.draw(self.context, row, item, is_item=True)
            _item_buttons(row, place, index, len(items))
            if widget.height() > 1:
                column.separator(factor=0.5)
        widget_type(spec).draw_add(column.row(align=True), place)

    def _records(self, box: Layout, place: Place, spec: Field, value: Value) -> None:
        self._heading(box, place, spec, value)
        records, owner = [as_map(item) for item in spec.items(value)], Owner(RECORDS, spec.record)
        if not spec.is_list:
            self.group(box, place, records[0], owner)
            return
        if _fit_a_table(spec, records):
            self._table(box, place, spec, records)
        else:
            for index, record in enumerate(records):
                card = box.box().column()
                row = card.row(align=True)
                row.label(text=f"{spec.record} {index + 1}", translate=False)
                _item_buttons(row, place, index, len(records))
                self.group(card, place / index, record, owner)
        button(box, "add_item", place, "ADD", "Add")

    def _table(self, box: Layout, place: Place, spec: Field, records: Sequence[Values]) -> None:
        table, members = box.column(align=True), spec.members.values()

        def cells(row: Layout) -> Layout:
            return row.grid_flow(row_major=True, columns=len(members), even_columns=True, align=True)

        heading = table.row(align=True)
        titles = cells(heading)
        for member in members:
            titles.label(text=member.label + " *" * member.required, translate=False)
        for _ in range(min(len(records), 2)):  # Above the buttons of the rows.
            heading.label(icon="BLANK1")
        for index, record in enumerate(records):
            row = table.row(align=True)
            grid = cells(row)
            for member in members:
                cell, held, spot = grid.row(align=True), record[member.name], place / index / member.name
                cell.alert = member.is_missing(held) or bool(member.problem(held))
                widget_for(spot, member, held).draw(self.context, cell, held, is_item=False)
                if is_ref(held):
                    button(cell, "clear_ref", spot, "PANEL_CLOSE")
            _item_buttons(row, place, index, len(records))
            for member in members:
                self._problem(table, member, record[member.name], Owner(RECORDS, spec.record))

    def _differs(self, place: Place, value: Value) -> bool:
        if place.part not in self._values_of_others:
            self._values_of_others[place.part] = [value_editing.values_in(obj, place.part) for obj in self.others]
        theirs = (value_at(values, place.path) for values in self._values_of_others[place.part])
        differing = [
            obj
            for obj, own in zip(self.others, theirs, strict=True)
            if own is not ABSENT and not same_value(own, value)
        ]
        return not place.outermost_list and any(value_editing.peers(self.holder, place, [obj]) for obj in differing)


def _item_buttons(row: Layout, place: Place, index: int, count: int) -> None:
    if count > 1:
        button(row, "move_item", place, "TRIA_UP").index = index
    button(row, "remove_value", place / index, "X")


def _fit_a_table(spec: Field, records: Sequence[Values]) -> bool:
    """Each member must take one cell, and no record may hold what a cell can't show."""
    members = spec.members.values()
    return (
        0 < len(members) <= _MOST_COLUMNS
        and not any(member.record or member.is_list for member in members)
        and all(widget_for(Place(""), member, member.default).height() == 1 for member in members)
        and all(record.keys() == spec.members.keys() for record in records)
        and not any(member.type_problem(record[member.name]) for record in records for member in members)
    )


def rename_button(layout: Layout, owner: Owner, field: str = "", value: str = "", text: str = "") -> None:
    rename = layout.operator("levelsmith.rename_definition", text=text, icon="SORTALPHA")
    rename.group, rename.owner, rename.field, rename.value = owner.group, owner.name, field, value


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
            button(menu.layout, "edit_as_json", place, "TEXT", "Edit as JSON...")
            if owner:
                rename_button(menu.layout, owner, str(place.path[-1]), text="Move to a Field Everywhere...")
            button(menu.layout, "remove_value", place, "X", "Remove")

        context.window_manager.popup_menu(draw, title=place.name)
        return {"FINISHED"}


classes = (LEVELSMITH_OT_value_menu,)
