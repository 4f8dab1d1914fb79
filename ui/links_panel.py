"""Under the inspector: a door's buttons, and what refers to the active entity."""

import bpy

from ..operators.base import icon_of
from ..scene import entities, levels
from ..scene.linking import doors, link_index, targets
from .inspector import LEVELSMITH_PT_inspector
from .sidebar import SidebarPanel

_MOST_REFERRERS = 12


class LEVELSMITH_MT_other_side(bpy.types.Menu):
    """Add a door to a level, and link it and this one to each other"""

    bl_label = "Create the Other Side"

    def draw(self, context: bpy.types.Context) -> None:
        layout, here = self.layout, levels.name_of(context.scene)
        layout.operator_context = "INVOKE_DEFAULT"
        for name in link_index.level_names():
            if name != here:
                layout.operator("levelsmith.create_other_side", text=name, translate=False).level = name
        layout.separator()
        layout.operator("levelsmith.create_other_side", text="This Level").level = here
        layout.operator("levelsmith.create_other_side", text="New Level...", icon="ADD")


def draw_link_buttons(context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
    """Draw the active door's buttons, in a panel or a menu. Other objects have none."""
    if doors.is_door(context.active_object):
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("levelsmith.go_through", icon="FORWARD")
        layout.operator("levelsmith.link_both_ways", icon="ARROW_LEFTRIGHT")
        layout.menu(LEVELSMITH_MT_other_side.__name__, icon="ADD")


class LEVELSMITH_PT_links(SidebarPanel):
    bl_label = "Links"
    bl_parent_id = LEVELSMITH_PT_inspector.__name__
    bl_order = 1

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.active_object
        is_shown = entities.is_entity(obj) and obj.select_get()
        return bool(is_shown and (doors.is_door(obj) or targets.referrers(context.scene, obj, 1)))

    def draw(self, context: bpy.types.Context) -> None:
        layout, project = self.layout, levels.project_of(context.scene)
        draw_link_buttons(context, layout.column(align=True))
        found = targets.referrers(context.scene, context.active_object, _MOST_REFERRERS + 1)
        column = layout.column(align=True)
        column.label(text="Referred to by" if found else "Nothing refers to it")
        for source, field in found[:_MOST_REFERRERS]:
            icon = icon_of(project.kind(source.kind))
            text = f"{source.label}: {field}"
            button = column.operator("levelsmith.open_level", text=text, icon=icon, translate=False)
            button.level, button.entity = source.level, source.id
        if len(found) > _MOST_REFERRERS:
            column.label(text="and more")


classes = (LEVELSMITH_MT_other_side, LEVELSMITH_PT_links)
