"""Dragging a link's knob onto another entity."""

from dataclasses import dataclass

import bpy
from bpy.props import StringProperty
from bpy_extras import view3d_utils

from ...core.errors import LevelError
from ...core.model.fields import Field
from ...core.model.level import Ref
from ...core.vectors import Vec3, vec3
from ...scene import feedback
from ...scene.field_handles.subject import Subject
from ...scene.objects.members import Member
from ...scene.storage import entities, unique_ids
from ...scene.viewport import picking
from ...scene.viewport.markers import Marker
from ...scene.viewport.snapping import holds_ctrl
from ..gestures import Gesture, mouse_pixel
from .base import HandleOperator


@dataclass(frozen=True)
class LinkDrag(feedback.Drag):
    target: Marker | None = None


class LinkGesture(Gesture):
    hint = "Let go over an entity to link to it   |   Esc or right-click: cancel"
    action = "link"

    def __init__(self, entity: Subject, spec: Field, handle: str, knob: Vec3) -> None:
        self.entity, self.spec, self.handle, self.knob = entity, spec, handle, knob
        self.subject = entity.obj
        self.target: Member | None = None

    def value(self) -> str | None:
        return _ref_to(self.target)["entity"] if self.target else None

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        pixel, label = mouse_pixel(event), self.spec.label
        hits = picking.entities_along(context, picking.mouse_ray(context, pixel))
        others = [hit for hit in hits if hit.member != Member(self.entity.obj)]
        target = next((hit for hit in others if _suits(self.spec, hit.kind.name)), None)
        self.target = target.member if target else None
        if target:
            readout, anchor = f"{label}: {target.name}", target.box.center
        else:
            wanted = _wanted(self.entity, self.spec)
            readout = f"{others[0].name} is no {wanted}" if others else f"{label}: drop on any {wanted}"
            anchor = vec3(view3d_utils.region_2d_to_location_3d(context.region, context.region_data, pixel, self.knob))
        feedback.gesture.drag = LinkDrag(self.handle, readout, anchor, target=target)

    def finish(self, context: bpy.types.Context) -> bool:
        return self.target is not None and _link(self.entity, self.spec, self.target)


class LEVELSMITH_OT_drag_link(HandleOperator):
    """Drag onto another entity to link to it. Ctrl+click clears the link"""

    bl_idname = "levelsmith.drag_link"
    bl_label = "Link to Entity"

    target: StringProperty(name="Target", description="The name of the object to link to", options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        subject, spec = self.subject_and_field(context)
        target = context.scene.objects.get(self.target)
        if not spec.is_link:
            raise LevelError(f"{entities.describe(subject.obj)}: {spec.name} is not a link")
        if not (entities.is_entity(target) and _suits(spec, entities.kind_name(target))):
            raise LevelError(f'"{self.target}" is no {_wanted(subject, spec)} of this level')
        _link(subject, spec, Member(target))

    def start_gesture(self, context: bpy.types.Context) -> Gesture:
        return LinkGesture(*self.subject_and_field(context), self.handle, vec3(self.anchor))

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        subject, spec = self.subject_and_field(context)
        if not (holds_ctrl(event) and subject.values[spec.name]):
            return False
        subject.store_items(spec, [] if spec.is_list else [None])
        return True


def _link(subject: Subject, spec: Field, target: Member) -> bool:
    """Set a link, or add it to a list. Return whether it is new."""
    unique_ids.ensure(subject.scene)
    ref, items = _ref_to(target), subject.items(spec)
    if ref in items:
        return False
    subject.store_items(spec, [*items, ref] if spec.is_list else [ref])
    return True


def _ref_to(member: Member) -> Ref:
    return {"level": entities.THIS_LEVEL, "entity": member.entity_id}


def _suits(spec: Field, kind_name: str) -> bool:
    return not spec.kinds or kind_name in spec.kinds


def _wanted(subject: Subject, spec: Field) -> str:
    return " or ".join(subject.project.kind(name).label.lower() for name in spec.kinds) or "entity"


classes = (LEVELSMITH_OT_drag_link,)
