"""Finds the sidebar's buttons the way a person does: by moving the mouse over them."""

from contextlib import contextmanager

import bpy

ROW = 20


def hovered(ui, pane=None):
    """Return the name of the property under the mouse, or the call that the button there makes."""
    with bpy.context.temp_override(
        window=ui.window, area=pane or ui.area, region=pane.regions[-1] if pane else ui.sidebar
    ):
        if bpy.ops.ui.copy_python_command_button.poll():
            bpy.ops.ui.copy_python_command_button()
            return bpy.context.window_manager.clipboard
        if found := bpy.context.property:
            owner, path, index = found
            name = path.rpartition(".")[2]
            groups = (bpy.context.scene.levelsmith_widgets, bpy.context.scene.levelsmith_selection, owner)
            label = next((g.bl_rna.properties[name].name for g in groups if name in g.bl_rna.properties), name)
            return label if index < 0 else f"{label}[{index}]"
    return ""


def point_at(ui, text, from_right=90, start=None):
    """Go down the sidebar, from its top or a pixel, to the first button whose name or call holds a text."""
    region = ui.sidebar
    x = region.x + region.width - from_right
    for y in range(int(start[1]) if start else region.y + region.height - 40, region.y, -(ROW - 3)):
        yield from ui.move((x, y))
        if text in hovered(ui):
            return (x, y)
    raise LookupError(f"The sidebar has no button {text}")


def enter(ui, text):
    """Type a value into the field under the mouse."""
    yield from ui.click(ctrl=True)
    yield from ui.key("A", ctrl=True)
    yield from ui.type(text)
    yield from ui.key("RET")


@contextmanager
def show_only(ui, *names):
    """Leave these panels in the sidebar, opened. The others would push them out of the window."""
    panels = [cls for cls in _descendants(ui.module("ui.sidebar").SidebarPanel) if cls.is_registered]
    panels.sort(key=lambda cls: (hasattr(cls, "bl_parent_id"), getattr(cls, "bl_order", 0)))
    # Blender remembers by name that a panel was closed, so those that are shown are copies with other names.
    copies = [_opened_copy(cls) for cls in panels if cls.__name__ in names]
    _swap(panels, copies)
    try:
        yield
    finally:
        _swap(copies, panels)


def _opened_copy(cls):
    parent = {"bl_parent_id": f"{cls.bl_parent_id}_alone"} if hasattr(cls, "bl_parent_id") else {}
    return type(f"{cls.__name__}_alone", (cls,), {"bl_options": set(), **parent})


def _swap(old, new):
    for cls in reversed(old):
        bpy.utils.unregister_class(cls)
    for cls in new:
        bpy.utils.register_class(cls)


def _descendants(cls):
    return [found for child in cls.__subclasses__() for found in (child, *_descendants(child))]
