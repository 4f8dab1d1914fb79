"""A change of name for a kind, a component, a record, a field or an enum's value, and what it does to stored values."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from dataclasses import field as dataclass_field
from itertools import count

from ..model.fields import Field
from ..model.level import Entity, Level, V
from ..parsing.tables import Table
from ..values import Value, Values, same_value

SEEN_RENAMES = "ls_renames"
"""Where a level keeps the keys of the renames that it has caught up with."""
RECORDS = "records"


@dataclass(frozen=True)
class Owner:
    """What has fields: a kind, a component, a record, or the level."""

    group: str
    """Its table in the project file: "kinds", "components", "records" or "level"."""
    name: str = ""

    @property
    def path(self) -> tuple[str, ...]:
        return (self.group,) if self == LEVEL else (self.group, self.name)


LEVEL = Owner("level")

Holders = Mapping[Owner, Mapping[str, str]]
"""For each owner, its fields that hold records, with the record's name."""


@dataclass(frozen=True)
class Rename:
    """The last of `owner`, `field` and `value` that is given takes the name `to`."""

    owner: Owner
    to: str
    field: str | None = None
    value: str | None = None
    holders: Holders = dataclass_field(default_factory=dict, compare=False, repr=False)
    """Where records lay at the time. A rename inside a record needs it, and gets it from `located`."""

    @property
    def old(self) -> str:
        return next(name for name in (self.value, self.field, self.owner.name) if name is not None)

    def reversed(self) -> "Rename":
        if self.value is not None:
            return replace(self, value=self.to, to=self.value)
        if self.field is not None:
            return replace(self, field=self.to, to=self.field)
        return Rename(replace(self.owner, name=self.to), self.owner.name)

    def to_table(self) -> Values:
        owner = {"level": True} if self.owner == LEVEL else {self.owner.group.removesuffix("s"): self.owner.name}
        parts = {"field": self.field, "value": self.value, "to": self.to}
        return owner | {key: name for key, name in parts.items() if name is not None}

    def in_level(self, level: Level, fields: Mapping[str, Field]) -> Level:
        entities = [self.in_entity(entity, fields) for entity in level.entities]
        return replace(level, settings=self.in_values_of(LEVEL, level.settings, fields), entities=entities)

    def in_entity(self, entity: Entity, fields: Mapping[str, Field]) -> Entity:
        """`fields` are the owner's. An entity that isn't affected is returned itself."""
        name = self.owner.name
        if self.field is None:
            if self.owner == Owner("kinds", entity.kind):
                return replace(entity, kind=self.to)
            if self.owner.group == "components" and name in entity.components:
                return replace(entity, components=_with_key_renamed(entity.components, name, self.to))
            return entity
        values = self.in_values_of(Owner("kinds", entity.kind), entity.fields, fields)
        components = {
            name: self.in_values_of(Owner("components", name), own, fields) for name, own in entity.components.items()
        }
        if values is entity.fields and all(own is entity.components[name] for name, own in components.items()):
            return entity
        return replace(entity, fields=values, components=components)

    def in_values_of(self, holder: Owner, values: Values, fields: Mapping[str, Field]) -> Values:
        """Migrate any owner's values, and the records in them. If they aren't affected they are returned themselves."""
        if holder == self.owner:
            return self._in_own_values(values, fields)
        held = {name: record for name, record in self.holders.get(holder, {}).items() if name in values}
        changed = {name: self.in_record(record, values[name], fields) for name, record in held.items()}
        return values if all(values[name] == value for name, value in changed.items()) else values | changed

    def in_record(self, record: str, value: Value, fields: Mapping[str, Field]) -> Value:
        if isinstance(value, list):
            return [self.in_record(record, item, fields) for item in value]
        return self.in_values_of(Owner(RECORDS, record), value, fields) if isinstance(value, dict) else value

    def _in_own_values(self, values: Values, fields: Mapping[str, Field]) -> Values:
        if self.field is None or self.field not in values:
            return values
        if self.value is not None:
            renamed = self.in_enum(values[self.field])
            return values if renamed == values[self.field] else values | {self.field: renamed}
        if self.to in values and self.to in fields and same_value(values[self.to], fields[self.to].default):
            values = {name: value for name, value in values.items() if name != self.to}
        return _with_key_renamed(values, self.field, self.to)

    def in_enum(self, value: Value) -> Value:
        if isinstance(value, list):
            return [self.in_enum(item) for item in value]
        return self.to if value == self.value else value


def read_renames(root: Table) -> tuple[Rename, ...]:
    return tuple(_read_rename(table) for table in root.listed_tables("renames"))


def located(renames: Sequence[Rename], fields: Mapping[Owner, Mapping[str, Field]]) -> tuple[Rename, ...]:
    """Give renames their `holders`. `fields` are as the last one leaves them, so the others are traced back from it."""
    holders: Holders = {
        owner: held
        for owner, specs in fields.items()
        if (held := {name: spec.record for name, spec in specs.items() if spec.record})
    }
    found = []
    for rename in reversed(renames):
        found.append(replace(rename, holders=holders) if rename.owner.group == RECORDS else rename)
        holders = _holders_before(rename, holders)
    return tuple(reversed(found))


def _holders_before(rename: Rename, holders: Holders) -> Holders:
    """The new name is kept too, since orphaned values may have been moved to one that was there already."""
    owner = rename.owner
    if rename.value is not None:
        return holders
    if rename.field is not None:
        held = {name: record for name, record in holders.get(owner, {}).items() if name != rename.field}
        return {**holders, owner: held | ({rename.field: held[rename.to]} if rename.to in held else {})}
    before = {**holders, owner: holders.get(replace(owner, name=rename.to), {})}
    if owner.group != RECORDS:
        return before
    return {
        holder: {name: owner.name if record == rename.to else record for name, record in held.items()}
        for holder, held in before.items()
    }


def keys_of(renames: tuple[Rename, ...]) -> list[str]:
    """Name each rename by its content, so that a merge may reorder them. A repeat gets a name of its own."""
    seen: Counter[Rename] = Counter()
    keys = []
    for rename in renames:
        seen[rename] += 1
        keys.append(json.dumps([astuple(rename.owner), rename.to, rename.field, rename.value, seen[rename]]))
    return keys


def rename_of(key: str) -> Rename:
    owner, to, field, value, _count = json.loads(key)
    return Rename(Owner(*owner), to, field, value)


def _read_rename(table: Table) -> Rename:
    owners = [Owner(f"{key}s", name) for key in ("kind", "component", "record") if (name := table.text(key, ""))]
    owners += [LEVEL] * table.flag("level", default=False)
    to, field, value = table.text("to", ""), table.text("field", None), table.text("value", None)
    table.finish()
    if len(owners) != 1:
        raise table.error("kind", "a rename needs one of kind, component, record and level = true")
    if not to:
        raise table.error("to", "the new name is missing")
    if field is None and (value is not None or owners == [LEVEL]):
        raise table.missing("field")
    return Rename(owners[0], to, field, value)


def _with_key_renamed(values: dict[str, V], old: str, new: str) -> dict[str, V]:
    """Keep the order. A value that already has the new name steps aside, so that it isn't lost."""
    spare = next(name for number in count(1) if (name := f"{new}_old{number if number > 1 else ''}") not in values)
    names = {new: spare, old: new}
    return {names.get(name, name): value for name, value in values.items()}
