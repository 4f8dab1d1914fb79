"""A level's values, field by field. A whole column can be passed at once, which is what keeps checks quick."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from ..fields import Field
from ..level import Entity, Level, Value, Values, is_ref, refs_in
from ..project import Project
from .fixes import DropValue, SetValue

_NUMBERS = {int, float}


@dataclass(frozen=True)
class Column:
    """One field of one kind, of one component, or of the level's settings (whose entity is None)."""

    name: str
    component: str | None
    spec: Field | None
    """None if the project doesn't describe the field."""
    entities: Sequence[Entity | None]
    values: list[Value]

    @property
    def label(self) -> str:
        return f"{self.component}.{self.name}" if self.component else self.name

    def rows(self) -> Iterator[tuple[Entity | None, Value]]:
        return zip(self.entities, self.values, strict=True)

    def set_to(self, label: str, value: Value) -> SetValue:
        return SetValue(label, self.name, value, self.component)

    def dropped(self) -> DropValue:
        return DropValue("Discard the Value", self.name, self.component)

    @cached_property
    def links(self) -> list[tuple[Entity | None, Value, Values]]:
        """Each link in the column, after its entity and the whole value that holds it."""
        if self._types.isdisjoint((list, dict)) or (self._types == {list} and self._part_types <= _NUMBERS):
            return []
        return [
            (entity, value, ref)
            for entity, value in self.rows()
            if value
            for ref in ((value,) if is_ref(value) else refs_in(value))
        ]

    @cached_property
    def suspects(self) -> list[tuple[Entity | None, Value]]:
        """The rows to look at one by one: none if a few values vouch for all."""
        samples = self._samples()
        if self.spec is None or (samples is not None and not any(map(self.spec.problem, samples))):
            return []
        return list(self.rows())

    def _samples(self) -> list[Value] | None:
        """Return values that fit the field only if all do."""
        if self._types in ({str}, {bool}):
            return list(set(self.values))
        if self._types <= _NUMBERS:
            return _extremes(self.values) if self.spec and (self.spec.type == "float" or self._types == {int}) else None
        if self._types == {list} and self.spec and self.spec.type in ("vec3", "color"):
            are_vectors = self._part_types <= _NUMBERS and set(map(len, self.values)) == {3}
            extremes = _extremes(self._parts) if are_vectors else None
            return extremes and [[part] * 3 for part in extremes]
        filled = [value for value in self.values if value]
        if self.spec and self.spec.type == "ref" and self._holds_only_links(filled):
            filled = list({type(value): value for value in filled}.values())
        elif self._types == {list} and self._part_types == {str}:
            filled = [list(items) for items in set(map(tuple, filled))]
        return filled + list({type(value): value for value in self.values if not value}.values())

    def _holds_only_links(self, filled: list[Value]) -> bool:
        items = chain.from_iterable(filled) if self._types == {list} else filled
        return all(map(is_ref, items))

    @cached_property
    def _types(self) -> set[type]:
        return set(map(type, self.values))

    @cached_property
    def _parts(self) -> list[Value]:
        return list(chain.from_iterable(self.values))

    @cached_property
    def _part_types(self) -> set[type]:
        return set(map(type, self._parts))


def columns_of(level: Level, by_kind: Mapping[str, list[Entity]], project: Project) -> list[Column]:
    columns = list(_columns(project.level_fields, None, [None], [level.settings]))
    for kind, entities in by_kind.items():
        columns += _columns(project.kind(kind).fields, None, entities, [entity.fields for entity in entities])
    holders = defaultdict(list)
    for entity in level.entities:
        for component in entity.components:
            holders[component].append(entity)
    for name, entities in holders.items():
        tables = [entity.components[name] for entity in entities]
        columns += _columns(project.component(name).fields, name, entities, tables)
    return columns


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
        yield from (Column(name, component, None, *rows) for name, rows in others.items())


def _extremes(numbers: list[float]) -> list[float] | None:
    try:
        return [min(numbers), max(numbers)] if math.isfinite(sum(numbers)) else None
    except OverflowError:
        return None
