"""One version of a file, with the levels that it holds."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from operator import getitem
from typing import Self

from ...core.edits.reshaping import has_outlived
from ...core.errors import LevelError, ReadError
from ...core.files.disk import Text
from ...core.model.level import Level
from ...core.project.settings import Project
from ...core.values import Raw
from ..format import LevelFile, Source
from ..level_files import parse_levels, render_level
from ..syntax import Document, Syntax
from ..values import KeyPath


@dataclass(frozen=True)
class Version:
    source: Source
    files: list[LevelFile]
    error: ReadError | None = None
    """Why it holds no levels."""

    @classmethod
    def read(cls, source: Source) -> Self:
        try:
            return cls(source, parse_levels(source))
        except ReadError as error:
            return cls(source, [], error)

    @property
    def syntax(self) -> Syntax | None:
        """A format that a script registered needn't have one."""
        return getattr(self.files[0].format, "syntax", None) if self.files else None

    def document(self, syntax: Syntax) -> Document:
        return self.source.document(syntax)

    def with_text(self, text: Text) -> Self:
        if text == self.source.text:
            return self
        source = Source(text, self.source.path, self.source.project)
        if self.syntax:
            source.parse_after(self.source, self.syntax)
        return self.read(source)

    def with_data(self, data: Raw, syntax: Syntax) -> Self:
        return self.with_text(replace(self.source.text, content=self.document(syntax).patched(data)))

    def with_level(self, index: int, level: Level) -> Self:
        """Return the version with one of its levels changed, or as it is if its format can't hold the change."""
        file = self.files[index]
        if level != file.level:
            with suppress(LevelError):
                output = render_level(level, file.format, file, self.source.path, self.source.project)
                if len((changed := self.with_text(output.text)).files) == len(self.files):
                    return changed
        return self

    def after_renames_of(self, project: Project) -> Self:
        """Return the version with the new names of the kinds, fields and values that a project has renamed."""
        text = self.source.text
        for rename in filter(project.has_retired, project.renames):
            fields, earlier = project.fields_of(rename.owner), project.with_old_name(rename)
            for index in range(len(self.files)) if rename.old in text.content else ():
                with suppress(LevelError, IndexError):
                    file = parse_levels(Source(text, self.source.path, earlier))[index]
                    level = rename.in_level(file.level, fields)
                    pairs = zip(file.level.entities, level.entities, strict=True)
                    level.entities = [
                        old if has_outlived(rename, project.kind(old.kind), old.fields) else new for old, new in pairs
                    ]
                    if level != file.level:
                        text = render_level(level, file.format, file, file.source.path, earlier).text
        return self.with_text(text)

    def position_of(self, other: "Version", index: int) -> int | None:
        """Find another version's level among these."""
        if len(self.files) == len(other.files) == 1:
            return 0
        # A scene's key may be only its place in a list, so its name counts for more. Its format is named after the key.
        wanted, names = other.files[index], [file.level.name for file in self.files]
        if wanted.level.name in names:
            return names.index(wanted.level.name)
        taken = {file.level.name for file in other.files}
        keys = [None if file.level.name in taken else file.format.name for file in self.files]
        return keys.index(wanted.format.name) if wanted.format.name in keys else None

    def path_of(self, index: int) -> KeyPath:
        return self.files[index].format.path_in(self.source)

    def data_of(self, index: int, syntax: Syntax) -> Raw:
        """Return the part of the data that holds one of the levels."""
        return reduce(getitem, self.path_of(index), self.document(syntax).data)


def with_new_names(file: LevelFile) -> LevelFile:
    """Return a file as its project's renames would have left it, had it not been on another branch at the time."""
    if not any(rename.old in file.source.text.content for rename in file.source.project.renames):
        return file
    version = Version.read(file.source)
    renamed = version.after_renames_of(file.source.project)
    twins = (new for old, new in zip(version.files, renamed.files, strict=False) if old.level.id == file.level.id)
    return file if renamed is version else next(twins, file)
