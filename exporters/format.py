"""What every level format provides, and what it is given."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from ..core import progress
from ..core.comparing.aligning import states_ids, with_ids_of, with_list_names_of
from ..core.comparing.diff import Change, diff_levels
from ..core.comparing.merge import Merged, merge_levels
from ..core.edits.relabelling import relabelled, with_level_refs
from ..core.errors import ReadError, naming
from ..core.files.disk import Text
from ..core.geometry.space import Space
from ..core.model.ids import id_from
from ..core.model.level import Level, Ref
from ..core.model.links import LevelLinks
from ..core.project.settings import Project
from ..core.values import Value, spell
from .glb.collision import CollisionFile
from .syntax import Document, Syntax
from .values import KeyPath

SCENE_MARK = "#"
"""Stands between a format's name and the key of one of a file's scenes."""
_NO_CHARACTER = re.compile(r"[\x00\ud800-\udfff]")
"""A file can spell these, but Blender would cut the text there or refuse it."""

NamesIn = Callable[[str, "Format"], Mapping[str, str]]
"""Gives what a format's links call another level's entities, by id."""


@dataclass(frozen=True, eq=False)
class Source:
    """A file's text on its way to being read. Each syntax parses it at most once."""

    text: Text
    path: Path
    project: Project
    _parsed: dict[Syntax, Document | ReadError] = field(default_factory=dict, init=False, repr=False)

    def document(self, syntax: Syntax) -> Document:
        if syntax not in self._parsed:
            self._parse(syntax)
        parsed = self._parsed[syntax]
        if isinstance(parsed, ReadError):
            raise parsed
        return parsed

    def parse_after(self, earlier: "Source", syntax: Syntax) -> None:
        """Parse now, with the help of an earlier version of the text."""
        if syntax not in self._parsed and isinstance(before := earlier._parsed.get(syntax), Document):
            if before.text == self.text.content:
                self._parsed[syntax] = before
            else:
                self._parse(syntax, before)

    def _parse(self, syntax: Syntax, earlier: Document | None = None) -> None:
        try:
            self._parsed[syntax] = syntax.parse(self.text.content, earlier)
        except ReadError as error:
            self._parsed[syntax] = error

    def root(self, syntax: Syntax) -> dict[str, Value]:
        """Return the top-level map, for recognising a format. It is empty if the text is anything else."""
        try:
            data = self.document(syntax).data
        except ReadError:
            return {}
        return data if isinstance(data, dict) else {}


@dataclass(frozen=True)
class LevelFile:
    """A level together with the text that it was read from."""

    format: "Format"
    source: Source
    level: Level

    def __post_init__(self) -> None:
        for what, text in (("name", self.level.name), ("id", self.level.id)):
            if found := _NO_CHARACTER.search(text):
                cause = f"the level's {what} holds \\u{ord(found[0]):04x}, which is no character. Remove it"
                raise ReadError(cause, file=self.source.path)

    @cached_property
    def links(self) -> LevelLinks:
        return LevelLinks.of(self.level)

    def is_known_as(self, name: str) -> bool:
        """Tell whether this is the level of that name, as far as a file without ids can say."""
        return not self.format.has_ids and self.level.name == name and not self.format.is_placeholder(self.source)

    def holds_any(self, ids: Container[str]) -> bool:
        """Tell whether it has one of these very entities. An id that is only a name, such as "Door", says nothing."""
        return self.format.has_ids and any(entity.id in ids for entity in self.level.entities)

    def with_ids(self, ids: Mapping[str, str]) -> "LevelFile":
        """Give entities other ids than those that they were read by. Ids that the file stores are final."""
        return replace(self, level=relabelled(self.level, ids)) if ids and not self.format.has_ids else self


@dataclass(frozen=True)
class Written:
    content: str
    losses: tuple[str, ...] = ()
    """A sentence for each thing that the format can't express."""
    companions: dict[Path, bytes] = field(default_factory=dict)
    """Other files that the engine needs, such as its list of assets."""
    ids: dict[str, str] | None = None
    """From a format that can't store Levelsmith's ids: the id by which each written entity is read again."""


@dataclass(frozen=True)
class Package:
    """A level's models in the form and the place that an engine wants, and the level that names them."""

    level: Level
    files: dict[Path, bytes]
    losses: tuple[str, ...] = ()


class Format(ABC):
    name: str
    label: str
    syntax: Syntax
    suffixes: tuple[str, ...]
    """The first is given to new files."""
    space: Space | None = None
    """The space that the engine fixes; None if the file states its own."""
    has_ids = True
    """Whether the file stores Levelsmith's ids. If not, `write` has to fill in `Written.ids`."""
    links_by_name = False
    """Whether a link names its target, for want of ids."""
    has_tile_geometry = True
    """Whether the file can name a second .glb. If not, the tiles' meshes go into the first."""
    has_local_transforms = False
    """Whether a child's transform is relative to its parent's."""
    needs_png = False
    """Whether the engine reads no other kind of texture."""

    @abstractmethod
    def recognises(self, source: Source) -> bool: ...

    @abstractmethod
    def read(self, source: Source) -> Level:
        """Read a level, or raise `ReadError` with the line and the cause."""

    @abstractmethod
    def write(self, level: Level, base: LevelFile | None, path: Path, project: Project) -> Written:
        """Return the text for `path`. `base`, if given, is in this format, and what is unchanged keeps its text."""

    def read_after(self, source: Source, earlier: LevelFile) -> Level:
        """As `read`. What hasn't changed since an earlier version of the file may be taken from that."""
        return self.read(source)

    def is_current(self, source: Source) -> bool:
        """Tell whether what was read of a text still holds among the files that are now around it."""
        return True

    def level_file_of(self, source: Source, earlier: LevelFile | None = None) -> LevelFile:
        """Read a level together with its file. `earlier` is another version in this format, and only saves time."""
        progress.note(f"Reading {source.path.name}")
        with naming(source.path):
            level = self.read_after(source, earlier) if earlier else self.read(source)
        collision = CollisionFile(source.path, level.name)
        find_node = collision.node if self.has_ids else None
        return LevelFile(self, source, replace(level, find_triangles=collision, find_node=find_node))

    @property
    def family(self) -> str:
        """The name without that of a scene."""
        return self.name.partition(SCENE_MARK)[0]

    @property
    def is_of_scene(self) -> bool:
        """Whether this is the format of one scene in a file that may hold others."""
        return SCENE_MARK in self.name

    @property
    def has_free_title(self) -> bool:
        """Whether the game knows a level by its file's name, so that the level's own name may be any."""
        return not self.has_ids

    def survives_reload(self, losses: Sequence[str]) -> bool:
        """Tell whether a reload keeps all of a level. Without ids, a `RoundTrip` carries the losses over."""
        return not (losses and self.has_ids)

    def with_named_links(self, level: Level, names_in: NamesIn) -> Level:
        """Return a level whose links call other levels' entities what their own files do."""
        if self.has_ids and not self.links_by_name:
            return level
        names_of = cache(names_in)

        def named(ref: Ref) -> Ref:
            if ref["level"] == level.name:
                return ref
            return ref | {"entity": names_of(ref["level"], self).get(ref["entity"], ref["entity"])}

        return with_level_refs(level, named)

    def id_in_file(self, level: Level) -> str:
        """A file without ids knows its level by name alone."""
        return level.id if self.has_ids else id_from(level.name)

    def diff_levels(self, old: Level, new: Level, project: Project) -> list[Change]:
        return diff_levels(old, new, project, self.has_ids)

    def diff_versions(self, old: Level, new: Level, project: Project) -> list[Change]:
        """Of two levels that were both read in this format, where an engine's own ids may say who is who."""
        if self.has_ids or not states_ids(old, new):
            return self.diff_levels(old, new, project)
        return diff_levels(replace(with_list_names_of(old, new), id=new.id), new, project)

    def in_ids_of(self, level: Level, model: Level, project: Project) -> Level:
        """Give a level's entities the ids that they have in another version of it."""
        return level if self.has_ids or states_ids(level, model) else with_ids_of(level, model, "new", project)

    def merge_levels(
        self,
        base: Level,
        ours: Level,
        theirs: Level,
        project: Project,
        for_them: Container[str] = (),
        *,
        is_open: bool = False,
    ) -> Merged:
        """In a level that `is_open`, a parent's move takes the children along, as it does in an engine's file."""
        children_follow = is_open and not self.has_ids
        merged = merge_levels(base, ours, theirs, project, self.has_ids, for_them, children_follow=children_follow)
        return replace(merged, their_ids={}) if self.has_ids else merged  # Ids that a file stores are final.

    def scenes_in(self, source: Source) -> "list[Format]":
        """Return a format for each scene of a file. Each reads and writes only its own, within the whole text."""
        return [self]

    def of_scene(self, key: str) -> "Format":
        """Return the one of those whose name ends in `key`."""
        return self

    def path_in(self, source: Source) -> KeyPath:
        """Return where this format's scene is in a file's data."""
        return ()

    def is_same_in(self, a: Source, b: Source) -> bool:
        """Tell whether two versions of a file with several scenes differ only in the others."""
        return False

    def file_name(self, level_name: str) -> str:
        return level_name + self.suffixes[0]

    def package(self, level: Level, models: dict[Path, bytes], path: Path, project: Project) -> Package:
        """Adapt the level's standard .glb files, which are meant to lie beside `path`, to the engine."""
        return Package(level, models)

    def is_placeholder(self, source: Source) -> bool:
        """Tell whether a file only keeps a place, so that any level may replace it."""
        return False

    def levels_of(self, path: Path) -> list[Path] | None:
        """If `path` is the engine's own project file, return its level files."""
        return None

    def start_project(self, project: Project) -> dict[Path, bytes]:
        """Return the files that the engine needs in a new project, and that are not there yet."""
        return {}


def common_format(files: Sequence[LevelFile]) -> Format:
    """Return the format that compares these versions of a level. Ids count only if all the files store them."""
    return next((file.format for file in files if not file.format.has_ids), files[0].format)


def in_scene(title: str, scene: str) -> str:
    """Say in which of a file's several scenes a thing is, since they may have things of one name."""
    if not scene:
        return title
    return f"{title} in {spell(scene)}" if title else f"Level {spell(scene)}"
