"""What every level format provides, and what it is given."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path

from ..core.errors import ReadError
from ..core.files import Text
from ..core.level import Level, Value
from ..core.project import Project
from ..core.space import Space
from .syntax import Document, Syntax


@dataclass(frozen=True, eq=False)
class Source:
    """A file's text on its way to being read. Each syntax parses it at most once."""

    text: Text
    path: Path
    project: Project
    _parsed: dict[Syntax, Document | ReadError] = field(default_factory=dict, init=False, repr=False)

    def document(self, syntax: Syntax) -> Document:
        if syntax not in self._parsed:
            try:
                self._parsed[syntax] = syntax.parse(self.text.content)
            except ReadError as error:
                self._parsed[syntax] = error
        parsed = self._parsed[syntax]
        if isinstance(parsed, ReadError):
            raise parsed
        return parsed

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


@dataclass(frozen=True)
class Written:
    content: str
    losses: tuple[str, ...] = ()
    """A sentence for each thing that the format can't express."""


class Format(ABC):
    name: str
    label: str
    syntax: Syntax
    suffixes: tuple[str, ...]
    """The first is given to new files."""
    space: Space | None = None
    """The space that the engine fixes; None if the file states its own."""

    @abstractmethod
    def recognises(self, source: Source) -> bool: ...

    @abstractmethod
    def read(self, source: Source) -> Level:
        """Read a level, or raise `ReadError` with the line and the cause."""

    @abstractmethod
    def write(self, level: Level, base: LevelFile | None, path: Path, project: Project) -> Written:
        """Return the text for `path`. `base`, if given, is in this format, and what is unchanged keeps its text."""

    def file_name(self, level_name: str) -> str:
        return level_name + self.suffixes[0]
