"""The one cache of parsed level files. An export's base, its checks and the list of levels parse each text once."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..core.cache import UNTIL_LOAD
from ..core.errors import ReadError
from ..core.files.disk import read_text
from ..core.files.stamps import Stamp
from ..core.project.settings import Project
from .format import Format, LevelFile, Source

Found = list[LevelFile] | ReadError


@dataclass
class _Versions:
    """The versions of one file."""

    bases: dict[str, LevelFile] = field(default_factory=dict)
    """By format, which tells a file's scenes apart."""
    on_disk: Found = field(default_factory=list)
    disk_state: tuple[Stamp, Project] | None = None
    draft: LevelFile | None = None
    """What a format last wrote and read back, among the files that were around it before."""

    def files(self) -> list[LevelFile]:
        return [*self.bases.values(), *self.files_on_disk()]

    def files_on_disk(self) -> list[LevelFile]:
        return self.on_disk if isinstance(self.on_disk, list) else []


_by_path: defaultdict[Path, _Versions] = UNTIL_LOAD.keep(defaultdict(_Versions))


def parsed(source: Source, format: Format) -> LevelFile:
    """Return a text's level: one that has been read, or else one that is read with the help of that."""
    earlier = [file for file in _by_path[source.path].files() if file.format is format]
    return _still_good(earlier, source) or format.level_file_of(_prepared(source), next(iter(earlier), None))


def base(source: Source, format: Format) -> LevelFile:
    """A base stays as its scene took it in, even when someone else changes the files around it."""
    kept = _by_path[source.path].bases.get(format.name)
    return kept if kept and kept.format is format and _is_same(kept, source) else keep_base(parsed(source, format))


def keep_base(file: LevelFile) -> LevelFile:
    _by_path[file.source.path].bases[file.format.name] = file
    return file


def note(draft: LevelFile) -> None:
    _by_path[draft.source.path].draft = draft


def note_export(written: Source, changed: list[Path]) -> None:
    """A draft needs no second reading, unless the export also changed the files around it."""
    versions = _by_path[written.path]
    if changed == [written.path] and (draft := versions.draft) and _is_same(draft, written):
        keep_base(draft.format.level_file_of(draft.source))
    elif changed:
        versions.bases = {name: file for name, file in versions.bases.items() if _is_current(file)}


def on_disk(path: Path, stamp: Stamp, project: Project, read: Callable[[Source], list[LevelFile]]) -> Found:
    """Return a file's levels. It is read again only when it has changed, or a file that was read along with it."""
    versions = _by_path[path]
    if versions.disk_state != (stamp, project) or not all(map(_is_current, versions.files_on_disk())):
        try:
            versions.on_disk = read(_prepared(Source(read_text(path), path, project)))
        except ReadError as error:
            versions.on_disk = error.in_file(path)
        versions.disk_state = (stamp, project)
    return versions.on_disk


def forget_stamp(path: Path) -> None:
    """For a change that a file's stamp may not show."""
    _by_path[path].disk_state = None


def _prepared(source: Source) -> Source:
    """Return the source that has this text already, or else this one, parsed with the help of another version."""
    versions = _by_path[source.path]
    if same := _still_good(versions.files(), source):
        return same.source
    helper = versions.draft or next(iter(versions.files()), None)
    if helper and (syntax := getattr(helper.format, "syntax", None)):  # A script's format may have none.
        source.parse_after(helper.source, syntax)
    return source


def _still_good(files: list[LevelFile], source: Source) -> LevelFile | None:
    return next((file for file in files if _is_same(file, source) and _is_current(file)), None)


def _is_current(file: LevelFile) -> bool:
    return file.format.is_current(file.source)


def _is_same(file: LevelFile, source: Source) -> bool:
    """An export hands on the project in its level's space, which reads the file no differently."""
    space = file.level.space
    return file.source.text == source.text and file.source.project.in_space(space) is source.project.in_space(space)
