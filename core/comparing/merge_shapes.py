"""An entity's size, shape and outline describe one thing. Where a mix of two sides' would not fit, one side wins."""

from dataclasses import replace

from ..edits.reshaping import corrected_size
from ..geometry.shapes import BOX, POLYGON
from ..geometry.space import Space
from ..model.kinds import Kind
from ..model.level import Entity
from ..model.places import ABSENT
from ..model.shape_fields import SHAPE
from ..values import Values, same_value
from .parts import Speaker
from .three_way import Owner, Referee


def with_one_shape(base: Entity | None, ours: Entity, theirs: Entity, owner: Owner) -> tuple[Entity, Entity]:
    """Return both sides. Shapes that can't be merged field by field are a conflict, and both get the winner's."""
    speaker = owner.referee.speaker
    kind = speaker.project.kind(theirs.kind if base and base.kind == ours.kind else ours.kind)
    was, here, there = (_shape_in(it.fields if it else {}, kind) for it in (base, ours, theirs))
    if sum(not same_value(here.get(name, ABSENT), there.get(name, ABSENT)) for name in here | there) < 2:
        return ours, theirs  # Any result is all of one side's.
    trial = replace(owner, referee=Referee(speaker, ()))
    mix = trial.merge(was, here, there, ("fields",))
    if not trial.referee.conflicts and (mix in (here, there) or _fits(kind, mix, speaker.project.space)):
        return ours, theirs
    if owner.prefers_theirs(SHAPE, _doing(here, speaker), _doing(there, speaker)):
        return with_shape_of(theirs, ours, kind), theirs
    return ours, with_shape_of(ours, theirs, kind)


def with_shape_of(model: Entity, entity: Entity, kind: Kind) -> Entity:
    old, new = _shape_in(entity.fields, kind), _shape_in(model.fields, kind)
    kept = {name: value for name, value in entity.fields.items() if name in new or name not in old}
    return replace(entity, fields=kept | new)


def _shape_in(fields: Values, kind: Kind) -> Values:
    names = (kind.size_field.name, *kind.shape_fields) if kind.size_field and kind.shape_fields else ()
    return {name: fields[name] for name in names if name in fields}


def _fits(kind: Kind, values: Values, space: Space) -> bool:
    lacks_outline = values.get(SHAPE) == POLYGON and kind.form_in(values) is None
    return not lacks_outline and corrected_size(kind, values, space) is None


def _doing(values: Values, speaker: Speaker) -> str:
    parts = [f"{name} to {speaker.value(value)}" for name, value in ({SHAPE: BOX} | values).items()]
    return f"set {', '.join(parts)}"
