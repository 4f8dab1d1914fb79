"""A level's values, field by field. A whole column can be passed at once, which is what keeps checks quick."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ..bulk import picked, rows_by, types_of
from ..model.curve_field import with_spare_curve
from ..model.fields import Field
from ..model.level import Entity, Level, Ref, refs_in
from ..model.places import Step
from ..model.records import Found, records_in
from ..project.settings import Project
from ..values import Raw, RawMap, Value, Values
from .findings import DropValue, SetValue

_NUMBERS = {int, float}
_SCALARS = {*_NUMBERS, str}


@dataclass(frozen=True)
class Column:
    """One field of one kind, of one component, or of the level's settings (whose entity is None).

    Each member of a record has a column of its own, and in a list of records one for each row.
    """

    name: str
    component: str | None
    spec: Field | None
    """None if the project doesn't describe the field."""
    entities: Sequence[Entity | None]
    values: list[Raw]
    """Their types are told for the whole column at once, which mypy can't follow."""
    inside: tuple[Step, ...] = ()
    """The way from the field to a member of a record."""

    @property
    def label(self) -> str:
        name = ".".join(map(str, (self.name, *self.inside)))
        return f"{self.component}.{name}" if self.component else name

    def rows(self) -> Iterator[tuple[Entity | None, Value]]:
        return zip(self.entities, self.values, strict=True)

    def set_to(self, label: str, value: Value) -> SetValue:
        return SetValue(label, self.name, value, self.component, self.inside)

    def dropped(self) -> DropValue:
        return DropValue("Discard the Value", self.name, self.component, self.inside)

    def links(self) -> Iterator["Link"]:
        for entity, value in self.rows() if self.targets else ():
            yield from (Link(self, entity, value, ref) for ref in refs_in(value))

    @cached_property
    def targets(self) -> Mapping[str, set[str]]:
        """By level, the ids that the column links to. Most often they show that no link needs a closer look."""
        if self.spec and self.spec.record:
            return {}
        if self._types.isdisjoint((list, dict)) or (self._types == {list} and self._part_types <= _SCALARS):
            return {}
        levels, ids = self._plain_links or _levels_and_ids(list(refs_in(self.values)))
        if len(set(levels)) == 1:
            return {levels[0]: set(ids)}
        return {level: set(picked(ids, rows)) for level, rows in rows_by(levels).items()}

    @cached_property
    def suspects(self) -> list[tuple[Entity | None, Value]]:
        """The rows to look at one by one: none if a few values vouch for all."""
        samples = self._samples()
        if self.spec is None or (samples is not None and not any(map(self.spec.problem, samples))):
            return []
        return list(self.rows())

    @property
    def holds_vectors(self) -> bool:
        """Whether each value is sure to be three numbers that fit the field."""
        return bool(self.spec) and self._types == {list} and self._vector_sizes == {3} and not self.suspects

    def _samples(self) -> Sequence[Value] | None:
        """Return values that fit the field only if all do."""
        if self._types in ({str}, {bool}):
            return list(set(self.values))
        if self._types <= _NUMBERS:
            return _extremes(self.values) if self.spec and (self.spec.is_decimal or self._types == {int}) else None
        if self._types == {list} and self.spec and (count := len(self.spec.axes)):
            extremes = _extremes(self._parts) if self._vector_sizes == {count} else None
            return [[part] * count for part in extremes] if extremes else None
        filled = [value for value in self.values if value]
        if self.spec and self.spec.is_link and self._plain_links:
            filled = list({type(value): value for value in filled}.values())
        elif self._types == {list} and self._part_types == {str}:
            filled = [list(items) for items in set(map(tuple, filled))]
        return filled + list({type(value): value for value in self.values if not value}.values())

    @cached_property
    def _plain_links(self) -> tuple[list[str], list[str]] | None:
        """The levels and the ids, if each value that isn't empty is a link, or each is a list of links."""
        items = self._parts if self._types == {list} else [value for value in self.values if value]
        if types_of(items) != {dict}:
            return None
        levels, ids = _levels_and_ids(items)
        return (levels, ids) if types_of(levels + ids) == {str} else None

    @cached_property
    def _vector_sizes(self) -> set[int]:
        return set(map(len, self.values)) if self._part_types <= _NUMBERS else set()

    @cached_property
    def _types(self) -> set[type]:
        return types_of(self.values)

    @cached_property
    def _parts(self) -> list[Raw]:
        return list(chain.from_iterable(self.values))

    @cached_property
    def _part_types(self) -> set[type]:
        return types_of(self._parts)


class Link(NamedTuple):
    column: Column
    entity: Entity | None
    value: Value
    """The field's whole value, which may hold several links."""
    ref: Ref


def columns_of(
    level: Level, by_kind: Mapping[str, list[Entity]], by_component: Mapping[str, list[Entity]], project: Project
) -> list[Column]:
    columns = list(_columns(project.level_fields, None, [None], [level.settings]))
    for kind, entities in by_kind.items():
        columns += _columns(project.kind(kind).fields, None, entities, [entity.fields for entity in entities])
    for name, entities in by_component.items():
        tables = [entity.components[name] for entity in entities]
        columns += _columns(project.component(name).fields, name, entities, tables)
    return [*columns, *chain.from_iterable(map(_member_columns, columns))]


def _member_columns(column: Column) -> Iterator[Column]:
    spec = column.spec
    if spec is None or not spec.record:
        return
    by_row: dict[tuple[Step, ...], tuple[list[Entity | None], list[Values]]] = defaultdict(lambda: ([], []))
    for entity, value in column.rows():
        for path, record in records_in(Found(column.inside, spec, value)):
            by_row[path][0].append(entity)
            by_row[path][1].append(record)
    for path, (entities, records) in by_row.items():
        for own in _columns(spec.members, column.component, entities, records):
            member = replace(own, name=column.name, inside=(*path, own.name))
            yield member
            yield from _member_columns(member)


def _columns(
    specs: Mapping[str, Field], component: str | None, entities: Sequence[Entity | None], tables: list[Values]
) -> Iterator[Column]:
    for name, spec in specs.items():
        default = spec.default
        yield Column(name, component, spec, entities, [values.get(name, default) for values in tables])
    if set().union(*tables) - specs.keys():
        others: dict[str, tuple[list[Entity | None], list[Value]]] = defaultdict(lambda: ([], []))
        for entity, values in zip(entities, tables, strict=True):
            for name, value in values.items():
                if name not in specs:
                    others[name][0].append(entity)
                    others[name][1].append(value)
        for name, (holders, column) in others.items():
            yield Column(name, component, with_spare_curve({}, {name: column[0]}).get(name), holders, column)


def _levels_and_ids(maps: list[RawMap]) -> tuple[list[Raw], list[Raw]]:
    return [it.get("level") for it in maps], [it.get("entity") for it in maps]


def _extremes(numbers: list[float]) -> list[float] | None:
    try:
        return [min(numbers), max(numbers)] if math.isfinite(sum(numbers)) else None
    except OverflowError:
        return None
