"""A change of name for a kind, a component, a field or an enum's value, and what it does to stored values."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from itertools import count

from ..model.fields import Field
from ..model.level import Entity, Level, V
from ..parsing.tables import Table
from ..values import Value, Values, same_value

SEEN_RENAMES = "ls_renames"
"""Where a level keeps the keys of the renames that it has caught up with."""


@dataclass(frozen=True)
class Owner:
    """What has fields: a kind, a component, or the level."""

    group: str
    """Its table in the project file: "kinds", "components" or "level"."""
    name: str = ""

    @property
    def path(self) -> tuple[str, ...]:
        return (self.group,) if self == LEVEL else (self.group, self.name)


LEVEL = Owner("level")


@dataclass(frozen=True)
class Rename:
    """The last of `owner`, `field` and `value` that is given takes the name `to`."""

    owner: Owner
    to: str
    field: str | None = None
    value: str | None = None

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
        if self.owner == LEVEL:
            return replace(level, settings=self.in_values(level.settings, fields))
        return replace(level, entities=[self.in_entity(entity, fields) for entity in level.entities])

    def in_entity(self, entity: Entity, fields: Mapping[str, Field]) -> Entity:
        """`fields` are the owner's. An entity that isn't affected is returned itself."""
        name = self.owner.name
        if self.owner == Owner("kinds", entity.kind):
            if self.field is None:
                return replace(entity, kind=self.to)
            values = self.in_values(entity.fields, fields)
            return entity if values is entity.fields else replace(entity, fields=values)
        if self.owner.group == "components" and name in entity.components:
            if self.field is None:
                return replace(entity, components=_with_key_renamed(entity.components, name, self.to))
            values = self.in_values(entity.components[name], fields)
            if values is not entity.components[name]:
                return replace(entity, components=entity.components | {name: values})
        return entity

    def in_values(self, values: Values, fields: Mapping[str, Field]) -> Values:
        """Migrate the values of the owner's fields. If they aren't affected they are returned themselves."""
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


def keys_of(renames: tuple[Rename, ...]) -> list[str]:
    """Name each rename by its content, so that a merge may reorder them. A repeat gets a name of its own."""
    seen: Counter[Rename] = Counter()
    keys = []
    for rename in renames:
        seen[rename] += 1
        keys.append(json.dumps([*astuple(rename), seen[rename]]))
    return keys


def rename_of(key: str) -> Rename:
    owner, to, field, value, _count = json.loads(key)
    return Rename(Owner(*owner), to, field, value)


def _read_rename(table: Table) -> Rename:
    owners = [Owner(f"{key}s", name) for key in ("kind", "component") if (name := table.text(key, ""))]
    owners += [LEVEL] * table.flag("level", default=False)
    to, field, value = table.text("to", ""), table.text("field", None), table.text("value", None)
    table.finish()
    if len(owners) != 1:
        raise table.error("kind", "a rename needs one of kind, component and level = true")
    if not to:
        raise table.error("to", "the new name is missing")
    if field is None and (value is not None or owners == [LEVEL]):
        raise table.error("field", "it is missing")
    return Rename(owners[0], to, field, value)


def _with_key_renamed(values: dict[str, V], old: str, new: str) -> dict[str, V]:
    """Keep the order. A value that already has the new name steps aside, so that it isn't lost."""
    spare = next(name for number in count(1) if (name := f"{new}_old{number if number > 1 else ''}") not in values)
    names = {new: spare, old: new}
    return {names.get(name, name): value for name, value in values.items()}
