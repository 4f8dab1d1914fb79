"""Links to the entity that is clicked. Blender's own eyedropper sees only objects, not the shapes drawn for them."""

import bpy

from ..scene.editing import value_editing
from ..scene.feedback import Pixel
from ..scene.objects.members import Member
from ..scene.storage import entities, levels, unique_ids
from ..scene.viewport import picking
from . import keys
from .fields import FieldOperator

_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NUMPAD", "NDOF")


def is_navigation(event: bpy.types.Event) -> bool:
    return bool(event.type.startswith(_NAVIGATION) or (event.alt and event.type == "LEFTMOUSE"))


def region_under_mouse(context: bpy.types.Context, event: bpy.types.Event) -> tuple[bpy.types.Region, Pixel] | None:
    """An operator that starts in the sidebar has to find the viewport's region, and the pixel in it, by itself."""
    for region in context.area.regions:
        x, y = event.mouse_x - region.x, event.mouse_y - region.y
        if region.type == "WINDOW" and 0 <= x < region.width and 0 <= y < region.height:
            return region, (x, y)
    return None


class LEVELSMITH_OT_pick_ref(FieldOperator):
    """Click the entity that this links to in the viewport"""

    bl_idname = "levelsmith.pick_ref"
    bl_label = "Pick Entity"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_viewport(context)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        with self.reporting_errors():
            spec = self.spec(context)
            self.kinds = spec.kinds if spec else ()
            self._show(context, None)
            context.window.cursor_modal_set("EYEDROPPER")
            context.window_manager.modal_handler_add(self)
            return {"RUNNING_MODAL"}
        return {"CANCELLED"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if is_navigation(event):
            return {"PASS_THROUGH"}
        if keys.pressed(event) == "CANCEL":
            self.cancel(context)
            return {"CANCELLED"}
        if event.type == "MOUSEMOVE":
            self._show(context, self._under_mouse(context, event))
        elif event.type == "LEFTMOUSE" and event.value == "PRESS" and (member := self._under_mouse(context, event)):
            self.cancel(context)
            with self.reporting_errors():
                unique_ids.settle(context.scene)
                entity_id = member.entity_id
                self.set_or_append(context, {"level": levels.name_of(context.scene), "entity": entity_id})
                return {"FINISHED"}
            return {"CANCELLED"}
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        context.window.cursor_modal_restore()
        if context.area:
            context.area.header_text_set(None)

    def _show(self, context: bpy.types.Context, member: Member | None) -> None:
        project = levels.project_of(context.scene)
        wanted = " or ".join(project.kind(kind).label for kind in self.kinds) or "entity"
        text = f"Link to {entities.describe(member.obj)}" if member else f"Click the {wanted} to link to"
        if member and member.instancers:
            text += f' in "{member.selectable.name}"'
        context.area.header_text_set(f"{text}. Esc cancels")

    def _under_mouse(self, context: bpy.types.Context, event: bpy.types.Event) -> Member | None:
        under = region_under_mouse(context, event)
        if under is None:
            return None
        with context.temp_override(region=under[0]):
            hits = picking.entities_along(context, picking.mouse_ray(context, under[1]))
        return next((hit.member for hit in hits if hit.member and self._fits(context, hit.member)), None)

    def _fits(self, context: bpy.types.Context, member: Member) -> bool:
        is_other = entities.is_entity(member.obj) and value_editing.holder_for(member) != self.holder(context)
        return is_other and (not self.kinds or entities.kind_name(member.obj) in self.kinds)


classes = (LEVELSMITH_OT_pick_ref,)
