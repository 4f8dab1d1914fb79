"""A level's file while git has it unmerged. Its conflicts are worked out again from the versions that git holds."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from pathlib import Path
from typing import Self

from ...core.comparing.three_way import Conflict
from ...core.errors import LevelError, ReadError
from ...core.files import git
from ...core.files.disk import Text, list_folder, read_bytes, read_if_any, write_atomically
from ...core.project.settings import Project
from ..editors.base import MapFile
from ..format import LevelFile, Source
from ..formats import format_for_suffix
from ..level_files import has_own_id, levels_in, render_level
from .file_merge import WHOLE_FILE, merge_versions, whole_file_conflict
from .git_files import project_with, reverting
from .version import Version


class _Everything:
    def __contains__(self, key: object) -> bool:
        return True


@dataclass(frozen=True)
class Unmerged:
    path: Path
    project: Project
    base: bytes | None
    mine: bytes | None
    """The user's own work, which in a rebase or from a stash is what git calls theirs. None if it was deleted."""
    theirs: bytes | None
    base_blob: str = ""
    former: Path | None = None
    """The file that git has unmerged, if one side edited that while the other moved its level to `path`."""

    @classmethod
    def read(cls, path: Path, blobs: dict[int, str], project: Project) -> Self:
        stages = (1, 3, 2) if git.is_own_work(blobs.get(3, ""), path) else (1, 2, 3)
        # With the filters, each version has the line ends that a checkout gives it.
        command = ("cat-file", "--filters")
        base, mine, theirs = (
            git.git(path.parent, *command, f":{at}:./{path.name}").stdout if at in blobs else None for at in stages
        )
        file = cls(path, project, base, mine, theirs, blobs.get(1, ""))
        with suppress(LevelError):  # The choice is then between the whole files.
            return file._in_successor()
        return file

    @classmethod
    def at(cls, path: Path, project: Project) -> Self | None:
        return next(cls.among(path.parent, {path}, project), None)

    @classmethod
    def among(cls, folder: Path, paths: Container[Path], project: Project) -> Iterator[Self]:
        for path, blobs in git.unmerged_files(folder).items():
            may_have_moved = blobs.keys() in ({1, 2}, {1, 3}) and format_for_suffix(path, project)
            if path in paths or may_have_moved:
                file = cls.read(path, blobs, project)
                if path in paths or file.path in paths:
                    yield file

    def _in_successor(self) -> Self:
        """Git doesn't follow a level into another format. It says that one side deleted the file."""
        edited = self.mine or self.theirs
        if not (self.base and edited) or (self.mine and self.theirs):
            return self
        olds = [self._version(content).files for content in (self.base, edited)]
        new = _successor(olds[0][0]) if all(len(files) == 1 for files in olds) else None
        if new is None:
            return self
        path = new.source.path
        base, edited = (render_level(old.level, new.format, None, path, self.project).text.encode() for (old,) in olds)
        moved = git.git(path.parent, "cat-file", "--filters", f":0:./{path.name}").stdout
        mine, theirs = (edited, moved) if self.mine else (moved, edited)
        return replace(self, path=path, base=base, mine=mine, theirs=theirs, former=self.path)

    @cached_property
    def conflicts(self) -> list[Conflict]:
        return self.merged(())[1]

    def merged(self, for_them: Container[str]) -> tuple[bytes | None, list[Conflict]]:
        """Return what the file holds if the conflicts with these keys go to them, and all conflicts."""
        whole = self.theirs if WHOLE_FILE in for_them else self.mine
        if not self.mine or not self.theirs:
            doings = ("edited it" if side else "deleted it" for side in (self.mine, self.theirs))
            return whole, [whole_file_conflict("The whole file", *doings)]
        try:
            base = self._version(self.base) if self.base and self.base.strip() else None
            merged = merge_versions(base, self._version(self.mine), self._version(self.theirs), for_them)
        except LevelError as error:
            cause = error.cause if isinstance(error, ReadError) else str(error)
            return whole, [whole_file_conflict(f"The whole file, which can't be merged ({cause})")]
        return merged.text.encode(), merged.conflicts

    def is_one_sided(self) -> bool:
        """Tell whether the file lacks changes that are no conflict, as it does if git could not start the driver."""
        current = read_if_any(self.path)
        if current not in (self.mine, self.theirs):
            return False
        return all(current != self.merged(for_them)[0] for for_them in ((), _Everything()))

    def resolve(self, for_them: Container[str]) -> None:
        """Write the merge with these choices, and tell git that it is done. What was edited since then stays."""
        content, conflicts = self.merged(for_them)
        current = read_if_any(self.path)
        if current and current not in (content, self.mine, self.theirs):
            is_of_parts = content and all(conflict.key != WHOLE_FILE for conflict in conflicts)
            if content and is_of_parts and (edited := self._version(current)).files:
                left = self._version(self.merged(())[0] or content)
                content = merge_versions(left, edited, self._version(content), _Everything()).text.encode()
            else:  # Such as a file with git's markers, which someone may have begun to mend.
                write_atomically(self.path.with_name(f"{self.path.name}.orig"), current)
        if content is None:
            git.git(self.path.parent, "rm", "--force", "--", self.path.name)
        else:
            write_atomically(self.path, content)
            git.git(self.path.parent, "add", "--", self.path.name)
        if self.former:
            _remove_former(self.former)

    def _version(self, content: bytes) -> Version:
        version = Version.read(Source(Text.decode(content), self.path, self.project))
        return reduce(Version.after_renames_of, self._projects, version)

    @cached_property
    def _projects(self) -> list[Project]:
        before = project_with(self.base_blob, self.path, self.project.root) if self.base_blob else None
        return [*reverting(before, [self.project]), self.project]


def _successor(old: LevelFile) -> LevelFile | None:
    """Return the other file in a level's folder that holds it now."""
    path, project, found = old.source.path, old.source.project, []
    for other in list_folder(path.parent):
        if other != path and format_for_suffix(other, project):
            with suppress(LevelError):
                found += [file for file in levels_in(other, project) if _is_same_level(old, file)]
    return found[0] if len(found) == 1 and not found[0].format.is_of_scene else None


def _is_same_level(old: LevelFile, new: LevelFile) -> bool:
    if isinstance(new, MapFile):
        return False
    return old.level.id == new.level.id if has_own_id(old) and has_own_id(new) else old.level.name == new.level.name


def _remove_former(path: Path) -> None:
    """Someone may have begun to resolve the conflict there, by hand."""
    blobs = git.unmerged_files(path.parent).get(path, {})
    if path.exists() and git.words(path.parent, "hash-object", "--", path.name)[0] not in blobs.values():
        write_atomically(path.with_name(f"{path.name}.orig"), read_bytes(path))
    git.git(path.parent, "rm", "--force", "--", path.name)
