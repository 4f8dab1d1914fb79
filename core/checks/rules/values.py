"""Values that don't fit their fields, and those that the project doesn't describe (any more)."""

from collections.abc import Iterator

from ...errors import suggest
from ...geometry.numbers import is_integer
from ...model.fields import Field
from ...model.level import Entity
from ...values import Value, as_number, spell
from ..columns import Column
from ..findings import Delete, DropValue, Finding, SetValue
from ..rule import WARNING, level_rule
from ..subjects import Subject


@level_rule("missing-value", "A required field is empty")
def missing_values(subject: Subject) -> Iterator[Finding]:
    for column in subject.columns:
        if column.spec and column.spec.required:
            for entity, value in column.rows():
                if column.spec.is_missing(value):
                    yield subject.finding(entity, f"{column.label} is required, and empty. Give it a value")


@level_rule("wrong-type", "A value is not of its field's type")
def wrong_types(subject: Subject) -> Iterator[Finding]:
    for column, spec, entity, value in _suspects(subject):
        if cause := spec.type_problem(value):
            yield subject.finding(entity, f"{column.label}: {cause}. Set it again", *_resetting(column, spec))


@level_rule("out-of-range", "A number is beyond its field's limits, or an enum has no such value")
def values_out_of_range(subject: Subject) -> Iterator[Finding]:
    for column, spec, entity, value in _suspects(subject):
        if spec.type_problem(value) or not (cause := spec.range_problem(value)):
            continue
        if spec.values:  # The cause ends in the choices.
            known = [item for item in spec.items(value) if item in spec.values]
            fixes = [column.set_to("Remove the Unknown Values", known)] if spec.is_list else _resetting(column, spec)
            yield subject.finding(entity, f"{column.label}: {cause}", *fixes)
        else:
            nearest = _clamped(value, spec)
            fix = column.set_to(f"Set to {spell(nearest)}", nearest)
            yield subject.finding(entity, f"{column.label}: {cause}. Bring it into range", fix)


@level_rule("empty-trigger", "A trigger fires no event and has no targets, or its box has no volume")
def empty_triggers(subject: Subject) -> Iterator[Finding]:
    kind = subject.project.kind("trigger")
    for trigger in subject.of_kind(kind.name):
        size = subject.value(trigger, "size")
        if isinstance(size, list) and 0 in size:
            fix = SetValue("Reset the Size", "size", kind.defaults["size"])
            yield subject.finding(trigger, "its box has no volume, so nothing can enter it. Give it a size", fix)
        elif not subject.value(trigger, "event") and not _does_something_else(trigger, subject):
            yield subject.finding(trigger, "it does nothing. Give it an event or targets", Delete())


@level_rule("unknown-kind", "The project doesn't define an entity's kind", WARNING)
def unknown_kinds(subject: Subject) -> Iterator[Finding]:
    kinds = subject.project.kinds
    for name in sorted(subject.by_kind.keys() - kinds.keys()):
        cause = f'"{name}" is not a kind of the project. Define it in the project file, or change the kind'
        text = f"{cause}. {suggest(name, kinds)}"
        yield from (subject.finding(entity, text) for entity in subject.of_kind(name))


@level_rule("orphaned-value", "An entity holds a value that its kind or component has no field for", WARNING)
def orphaned_values(subject: Subject) -> Iterator[Finding]:
    project = subject.project
    for column in subject.columns:
        first = column.entities[0]
        if column.spec or first is None:  # Settings are also where formats keep what is their own.
            continue
        if not column.component and column.name in project.kind(first.kind).shape_fields:
            continue
        owner = project.components.get(column.component) if column.component else project.kinds.get(first.kind)
        for entity, value in column.rows() if owner else ():
            cause = f"{column.label} = {spell(value)} is kept, but the project has no such field"
            yield subject.finding(
                entity, f"{cause}. Define or rename the field, or discard the value", column.dropped()
            )


@level_rule("unknown-component", "The project doesn't define a component that an entity has", WARNING)
def unknown_components(subject: Subject) -> Iterator[Finding]:
    if not subject.project.components:  # Then components are the engine's own business.
        return
    holders = subject.by_component
    for name in sorted(holders.keys() - subject.project.components.keys()):
        text = f'its component "{name}" is kept, but the project has no such component. Define it, or remove it'
        fix = DropValue("Remove the Component", None, name)
        yield from (subject.finding(entity, text, fix) for entity in holders[name])


def _suspects(subject: Subject) -> Iterator[tuple[Column, Field, Entity | None, Value]]:
    for column in subject.columns:
        if spec := column.spec:
            yield from ((column, spec, *row) for row in column.suspects if not spec.is_missing(row[1]))


def _resetting(column: Column, spec: Field) -> Iterator[SetValue]:
    if not spec.problem(spec.default):
        yield column.set_to("Reset to Default", spec.default)


def _clamped(value: Value, spec: Field) -> Value:
    if isinstance(value, list):
        return [_clamped(item, spec) for item in value]
    nearest = spec.clamped(as_number(value))
    return int(nearest) if is_integer(nearest) else nearest


def _does_something_else(trigger: Entity, subject: Subject) -> bool:
    """A game may give its triggers meaning through components, or fields of its own."""
    kind = subject.project.kind(trigger.kind)
    names = (trigger.fields.keys() | kind.fields.keys()) - {"size", "once", *kind.shape_fields}
    if trigger.components or subject.may_say_otherwise(trigger, "event"):
        return True
    return any(subject.value(trigger, name) for name in names)
