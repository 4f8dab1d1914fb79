"""Blender's scrolling list over rows that live in Python: it counts blank items, and draws only those in view."""

from typing import Any, Protocol

import bpy


class BlankRow(bpy.types.PropertyGroup):
    pass


class RowList(bpy.types.UIList):
    """Subclasses write `draw_row`."""

    def draw_row(self, context: bpy.types.Context, layout: bpy.types.UILayout, index: int) -> None:
        raise NotImplementedError

    def draw_item(
        self, context: bpy.types.Context, layout: bpy.types.UILayout, _data: object, _item: object, _icon: int,
        _active_data: object, _active_property: str, index: int,
    ) -> None:  # fmt: skip
        self.draw_row(context, layout, index)


class FilteredRowList(RowList):
    """Its panel has the filters, so the list has none of its own."""

    def draw_filter(self, _context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.label(text="Search and filter above the list")

    def filter_items(self, _context: bpy.types.Context, _data: object, _name: str) -> tuple[list[int], list[int]]:
        return [], []


class HasRows(Protocol):
    rows: Any
    """A collection property of `BlankRow`."""


def draw_rows(layout: bpy.types.UILayout, list_type: str, state: HasRows, count: int, rows: int) -> None:
    """`state` has the collection `rows` and the index `active`, on the window manager, which drawing may edit."""
    if len(state.rows) > count:
        state.rows.clear()
    for _ in range(count - len(state.rows)):
        state.rows.add()
    layout.template_list(list_type, "", state, "rows", state, "active", rows=min(count, rows), maxrows=rows)


classes = (BlankRow,)
