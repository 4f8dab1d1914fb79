"""Versions of one level file, such as git hands over: reading, comparing and merging them."""

import json
import os
import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from ..core.comparing.diff import Change, diff_levels
from ..core.comparing.lines import carry_edits
from ..core.comparing.merge import merge_levels
from ..core.comparing.three_way import Conflict
from ..core.errors import ReadError
from ..core.files import Text, read_text
from ..core.level import Level
from ..core.project import Project
from .editors.base import MapFile
from .format import LevelFile, Source
from .level_files import parse_level_file, parse_levels, render_level

_WORD = re.compile(r"\w*[^\W\d_]{2}\w*")


@dataclass(frozen=True)
class MergedFile:
    text: Text
    conflicts: list[Conflict]
    losses: list[str]
    """What their side wrote that the merged file doesn't have, although it is no conflict."""


def read_version(path: Path, real_path: Path, project: Project) -> LevelFile | None:
    """Read a file as if it lay at `real_path`. An empty one is a version in which the level didn't exist."""
    files = read_versions(path, real_path, project)
    if len(files) > 1:
        raise ReadError(f"this {files[0].format.label} project holds several levels. Convert it first", file=path)
    return files[0] if files else None


def read_versions(path: Path, real_path: Path, project: Project) -> list[LevelFile]:
    """The same, for a file that may hold several levels."""
    if str(path) in (os.devnull, str(Path("/dev/null"))):
        return []
    text = read_text(path)
    if not text.content.strip():
        return []
    try:
        return parse_levels(Source(text, real_path, project))
    except ReadError as error:
        raise type(error)(error.cause, error.line, path if error.file == real_path else error.file) from None


def diff_all(old: list[LevelFile], new: list[LevelFile]) -> list[tuple[str, Change]]:
    """Return each change with its level's name. A lone level file is compared with its own level of a map."""
    before, after = ({file.level.id: file for file in files} for files in (old, new))
    if len(old) == len(new) == 1:
        return [(new[0].level.name, change) for change in diff_files(old[0], new[0])]
    lone = [file.level.id for file in (*old, *new) if not isinstance(file, MapFile)]
    levels = {id: file.level for id, file in (before | after).items() if id in lone or not lone}
    return [(levels[id].name, change) for id in levels for change in diff_files(before.get(id), after.get(id))]


def diff_files(old: LevelFile | None, new: LevelFile | None) -> list[Change]:
    either = new or old
    if either is None:
        return []
    before, after = (file.level if file else _empty(either.level) for file in (old, new))
    has_ids = all(file.format.has_ids for file in (old, new) if file)
    project = old.definitions.applied_to(either.source.project) if isinstance(old, MapFile) else either.source.project
    return diff_levels(before, after, project, has_ids)


def merge_files(base: LevelFile | None, ours: LevelFile, theirs: LevelFile) -> MergedFile:
    """The result is our text with their changes spliced in."""
    if base and base.source.text == ours.source.text:
        return MergedFile(theirs.source.text, [], [])
    project, has_ids = ours.source.project, all(file.format.has_ids for file in (base, ours, theirs) if file)
    merged = merge_levels(base.level if base else _empty(ours.level), ours.level, theirs.level, project, has_ids)
    output = render_level(merged.level, ours.format, ours, ours.source.path, project)
    # A format also warns of unfinished work, such as a missing camera. A side may have had that already.
    known = {warning for side in (ours, theirs) for warning in _warnings(side)} if output.losses else set()
    text, losses = output.text, [loss for loss in output.losses if loss not in known]
    if base and base.format.name == theirs.format.name == ours.format.name:
        with_comments = _with_their_text(text, base, ours, theirs)
        if with_comments is None:
            losses.append("the comments that they changed could not be placed, and are only in their version")
        text = with_comments or text
    return MergedFile(text, merged.conflicts, losses)


def _warnings(file: LevelFile) -> tuple[str, ...]:
    return render_level(file.level, file.format, file, file.source.path, file.source.project).losses


def _empty(level: Level) -> Level:
    return Level(level.id, level.name, level.space)


def _with_their_text(merged: Text, base: LevelFile, ours: LevelFile, theirs: LevelFile) -> Text | None:
    """Carry over what they changed besides the level's data, such as a comment."""
    project, path, their_comments = ours.source.project, ours.source.path, _comment_words(theirs)
    if their_comments == _comment_words(base):
        return merged
    their_data = merge_levels(base.level, base.level, theirs.level, project, base.format.has_ids).level
    plain = render_level(their_data, base.format, base, path, project).text
    if their_comments == _comment_words(parse_level_file(Source(plain, path, project), base.format)):
        return merged
    content = carry_edits(plain.content, theirs.source.text.content, merged.content)
    if content is None:
        return None
    carried = replace(merged, content=content)
    try:
        before, after = (parse_level_file(Source(text, path, project), ours.format) for text in (merged, carried))
    except ReadError:
        return None
    return None if diff_files(before, after) else carried


def _comment_words(file: LevelFile) -> Counter[str]:
    """Return the words of a file that aren't its data's. Layout doesn't count: ours is the one that is kept."""
    content = file.source.text.content
    if not any(mark in content for mark in ("#", "//", "/*")):
        return Counter()
    data = json.dumps(file.source.document(file.format.syntax).data, ensure_ascii=False)
    return Counter(_WORD.findall(content)) - Counter(_WORD.findall(data))
