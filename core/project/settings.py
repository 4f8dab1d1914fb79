"""A game's project: its space, its snapping and its kinds. Lengths are in game units."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self, TypeVar

from ..errors import require_known
from ..geometry.grid import Grid
from ..geometry.space import Space
from ..model.fields import Field, Scope, fields_in_space
from ..model.kinds import Component, Kind
from ..model.places import COMPONENTS, FIELDS, SETTINGS, Place
from ..model.records import field_at
from ..parsing.tables import Table
from .renames import LEVEL, RECORDS, Owner, Rename, located

PROJECT_FILE_NAME = "levelsmith.toml"
PROJECT_VERSION = 1


@dataclass(frozen=True)
class Snap:
    move: float
    rotate: float
    """In degrees."""
    scale: float
    always: bool
    surfaces: bool = True
    """Whether a free drag slides over surfaces, and not in the plane that faces the camera."""


class Section(ABC):
    """A part of the project file that one feature owns. See `sections/`."""

    @classmethod
    @abstractmethod
    def read(cls, root: Table, project: "Project") -> Self:
        """Read the feature's keys from the file's top-level table. `project` has no sections yet."""

    def converted(self, old: Space, new: Space) -> Self:
        """Return the section with its lengths in another space."""
        return self


SectionT = TypeVar("SectionT", bound=Section)


@dataclass(frozen=True, eq=False)
class Project:
    """Projects compare by identity: a reloaded file gives a new one, which is how caches notice."""

    root: Path | None
    """The folder of the project file; None for the defaults that apply without one."""
    format: str
    levels: str
    start: str | None
    space: Space
    snap: Snap
    grid: Grid
    """The grid that a new level starts with."""
    kinds: dict[str, Kind]
    components: dict[str, Component] = field(default_factory=dict)
    records: dict[str, Component] = field(default_factory=dict)
    level_fields: dict[str, Field] = field(default_factory=dict)
    """What a level's `settings` may hold: the built-in look of a level, then the project's own fields."""
    renames: tuple[Rename, ...] = ()
    """Oldest first. A .blend that was closed at the time catches up with them."""
    sections: tuple[Section, ...] = ()
    _in_other_spaces: dict[Space, "Project"] = field(default_factory=dict, init=False, repr=False)

    @property
    def file(self) -> Path | None:
        return self.root and self.root / PROJECT_FILE_NAME

    @property
    def levels_folder(self) -> Path | None:
        return self.root and self.root / self.levels

    @property
    def scope(self) -> Scope:
        return Scope(list(self.kinds), {name: record.fields for name, record in self.records.items()})

    def section(self, wanted: type[SectionT]) -> SectionT:
        return next(section for section in self.sections if isinstance(section, wanted))

    def kind(self, name: str) -> Kind:
        """Return a kind, or a plain stand-in if the project doesn't define it (any more)."""
        return self.kinds.get(name) or Kind.plain(name)

    def component(self, name: str) -> Component:
        """Return a component, or a stand-in with no fields if the project doesn't define it."""
        return self.components.get(name) or Component(name, name)

    def owners_in(self, group: str) -> Mapping[str, Kind | Component]:
        return self.kinds if group == "kinds" else self.records if group == RECORDS else self.components

    def fields_of(self, owner: Owner) -> dict[str, Field]:
        if owner == LEVEL:
            return self.level_fields
        defined = self.owners_in(owner.group).get(owner.name)
        return defined.fields if defined else {}

    def field_at(self, place: Place, kind: str) -> Field | None:
        """Return the innermost field that a place is, or is in. `kind` is that of the entity, if it is in one."""
        if place.part == FIELDS:
            return field_at(self.kind(kind).fields, place.path)
        if place.part == COMPONENTS and place.path:
            return field_at(self.component(str(place.path[0])).fields, place.path[1:])
        return field_at(self.level_fields, place.path) if place.part == SETTINGS else None

    def located(self, renames: Sequence[Rename]) -> tuple[Rename, ...]:
        """Tell renames, which end in this project's names, where the records are that they change."""
        owners = [Owner(group, name) for group in ("kinds", "components", RECORDS) for name in self.owners_in(group)]
        return located(renames, {owner: self.fields_of(owner) for owner in (*owners, LEVEL)})

    def has_retired(self, rename: Rename) -> bool:
        """Tell whether a rename's old name is out of use, so that whatever still has it predates the rename."""
        if rename.field is None:
            return rename.old not in self.owners_in(rename.owner.group)
        spec = self.fields_of(rename.owner).get(rename.field)
        return spec is None or (rename.value is not None and rename.value not in spec.values)

    def renames_back(self, gone: Sequence[Rename]) -> tuple[Rename, ...]:
        """Reverse renames that the project is without, as on an older branch. Nothing, if its list was only tidied."""
        renamed_otherwise = {replace(rename, to="") for rename in self.renames}
        if not any(not self.has_retired(it) or replace(it, to="") in renamed_otherwise for it in gone):
            return ()
        return tuple(filter(self.has_retired, (rename.reversed() for rename in reversed(gone))))

    def with_old_name(self, rename: Rename) -> "Project":
        """Return the project with a kind's old name defined too: engines' formats read only the names that are."""
        owner = rename.owner.name
        kind = self.kinds.get(rename.to if rename.field is None else owner)
        if rename.owner.group != "kinds" or kind is None:
            return self
        if rename.field is None:
            kind = replace(kind, name=owner)
        elif rename.value is None and (spec := kind.fields.get(rename.to)):
            kind = replace(kind, fields=kind.fields | {rename.field: replace(spec, name=rename.field)})
        elif rename.value is not None and (spec := kind.fields.get(rename.field)):
            kind = replace(kind, fields=kind.fields | {spec.name: replace(spec, values=(*spec.values, rename.value))})
        return replace(self, kinds=self.kinds | {owner: kind})

    def defined_kind(self, name: str) -> Kind:
        require_known(name, self.kinds, "a kind of entity")
        return self.kinds[name]

    def in_space(self, space: Space) -> "Project":
        """Return the project with its lengths and defaults in another space, for a level that has its own."""
        if space == self.space:
            return self
        if space not in self._in_other_spaces:
            self._in_other_spaces[space] = replace(
                self,
                space=space,
                snap=replace(self.snap, move=self.snap.move * self.space.ratio_to(space)),
                grid=self.grid.converted(self.space, space),
                kinds={name: kind.converted(self.space, space) for name, kind in self.kinds.items()},
                components={name: group.converted(self.space, space) for name, group in self.components.items()},
                records={name: group.converted(self.space, space) for name, group in self.records.items()},
                level_fields=fields_in_space(self.level_fields, self.space, space),
                sections=tuple(section.converted(self.space, space) for section in self.sections),
            )
        return self._in_other_spaces[space]
