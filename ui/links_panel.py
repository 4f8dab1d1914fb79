"""Under the inspector: what refers to the active entity."""

import bpy

from ..operators.base import icon_of
from ..scene import levels
from ..scene.linking import targets
from .sidebar import EntitySubpanel

_MOST_REFERRERS = 12


class LEVELSMITH_PT_links(EntitySubpanel):
    bl_label = "Referred to By"
    bl_order = 1

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and bool(targets.referrers(context.scene, context.active_object, 1))

    def draw(self, context: bpy.types.Context) -> None:
        column, project = self.layout.column(align=True), levels.project_of(context.scene)
        found = targets.referrers(context.scene, context.active_object, _MOST_REFERRERS + 1)
        for source, field in found[:_MOST_REFERRERS]:
            icon = icon_of(project.kind(source.kind))
            text = f"{source.label}: {field}"
            button = column.operator("levelsmith.open_level", text=text, icon=icon, translate=False)
            button.level, button.entity = source.level, source.id
        if len(found) > _MOST_REFERRERS:
            column.label(text="and more")


classes = (LEVELSMITH_PT_links,)
