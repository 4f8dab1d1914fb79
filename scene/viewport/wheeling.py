"""Steps an entity's wheel field."""

import bpy

from ...core.geometry.numbers import show
from ...core.gestures.drag_settings import stepped, wheel_field
from ...core.model.fields import Field
from .. import events
from ..editing import field_access
from ..storage import entities


def field_of(obj: bpy.types.Object | None) -> Field | None:
    """Return the field that the wheel can step on an object, if there is one."""
    if obj is None or not entities.is_entity(obj) or not obj.is_editable:
        return None
    return wheel_field(field_access.kind_of(obj))


def step(obj: bpy.types.Object, spec: Field, notches: int) -> str:
    """Step the field, and return a readout of it."""
    value = stepped(spec, field_access.get_field(obj, spec.name), notches)
    field_access.set_field(obj, spec.name, value)
    events.emit("wheel", object=obj, field=spec.name, value=value, notches=notches)
    return f"{spec.label} {show(value)}"
