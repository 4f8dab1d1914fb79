"""What the formats of other editors share: they may hold several levels, define kinds, and are never written."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path

from ...core.edits.space_conversion import convert_level
from ...core.errors import LevelError, ReadError, naming
from ...core.model.level import Level
from ...core.project.settings import Project
from ..format import Format, LevelFile, Source, Written
from ..syntax import JSON
from .definitions import Definitions
from .draft import Draft


@dataclass(frozen=True)
class MapFile(LevelFile):
    """One level of a map. Its source's project already has the map's definitions, although its file may not."""

    definitions: Definitions
    losses: tuple[str, ...]
    """Of the whole map."""


class MapFormat(Format):
    syntax = JSON

    @abstractmethod
    def fill(self, draft: Draft, source: Source) -> None: ...

    def read_all(self, source: Source, home: Path | None = None) -> list[MapFile]:
        """Paths are spelled from `home`, else from the project's root, else from the map's folder."""
        draft = Draft(source.path, source.project, self.label, home)
        with naming(source.path):
            self.fill(draft, source)
            levels, definitions = draft.finish()
            project = definitions.applied_to(source.project)
        losses = (*draft.losses(), *definitions.clashes(source.project))
        source = replace(source, project=project)
        converted = (convert_level(level, project.space, project) for level in levels)
        return [MapFile(self, source, level, definitions, losses) for level in converted]

    def read(self, source: Source) -> Level:
        first, *others = self.read_all(source)
        if others:
            raise ReadError(f"this {self.label} project holds {len(others) + 1} levels. Convert or import it first")
        return first.level

    def write(self, level: Level, base: LevelFile | None, path: Path, project: Project) -> Written:
        raise LevelError(f"{path} was not written: {self.label} files are only read. Convert it to another format")


def losses_of(files: list[LevelFile]) -> list[str]:
    """Return what was not carried over from the maps among some files, each sentence once."""
    maps = {file.source.path: file for file in files if isinstance(file, MapFile)}
    return [f"{path.name}: {loss}" for path, file in maps.items() for loss in file.losses]
