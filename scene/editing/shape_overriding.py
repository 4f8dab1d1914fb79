"""Overrides and resets a member's fields so that its shape, size and outline go on agreeing."""

from ...core.edits import reshaping
from ...core.edits.reshaping import tied_names
from ...core.model.places import ABSENT, FIELDS, Absent, Place
from ...core.model.shape_fields import OUTLINE, SHAPE
from ...core.values import Value
from ..objects.members import Member
from ..storage import levels
from . import field_access, overriding

_SHAPE, _OUTLINE = Place(FIELDS, (SHAPE,)), Place(FIELDS, (OUTLINE,))


def tied_fields(member: Member) -> list[Place]:
    return [Place(FIELDS, (name,)) for name in tied_names(field_access.kind_of(member.obj))]


def store(member: Member, field: Place, stored: Value | Absent) -> None:
    tied = tied_fields(member)
    if field not in tied or stored is ABSENT:
        overriding.store(member, field, stored)
        return
    values = overriding.values_of(member, FIELDS)
    if field == _SHAPE and stored != values[SHAPE]:
        if stored == overriding.inherited(member, field):
            reset(member, field)
            return
        if _OUTLINE in tied:
            overriding.reset(member, _OUTLINE)
    kind, space = field_access.kind_of(member.obj), levels.project_of(levels.scene_of(member.selectable)).space
    overriding.store(member, field, stored)
    for name, value in reshaping.following(kind, values, {field.name: stored}, space).items():
        overriding.store(member, Place(FIELDS, (name,)), value)


def reset(member: Member, field: Place) -> None:
    """A size and an outline are reset together, and with the shape. A shape that stays is fitted to the prefab's."""
    tied = tied_fields(member)
    shape = overriding.overridden(member).get(_SHAPE)
    for each in tied if field in tied else [field]:
        overriding.reset(member, each)
    if field in tied and field != _SHAPE and shape is not None:
        store(member, _SHAPE, shape)


def to_hand_over(member: Member) -> dict[Place, Value]:
    """Return the overrides, and what follows them, in the order in which another holder has to store them."""
    found, tied = overriding.overridden(member), tied_fields(member)
    if not found.keys() & tied:
        return found
    values = overriding.values_of(member, FIELDS)
    shown = (field for field in tied if field.name in values and (field != _SHAPE or field in found))
    others = {field: value for field, value in found.items() if field not in tied}
    return others | {field: values[field.name] for field in shown}
