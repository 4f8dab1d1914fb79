"""Say what changed between two versions of a level."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.comparing.diff import Change
from ...core.errors import LevelError
from ...core.project_file.loading import project_for
from ...core.values import Values
from ...exporters.comparing.diff import diff_all, holds_own_levels, levels_of, read_version
from ...exporters.comparing.git_files import patch
from ...exporters.editors.base import MapFile
from ...exporters.formats import MAP_FORMATS
from ...exporters.level_files import levels_in, parse_levels
from ..reporting import DONE, NOT_DONE, CallError

# Git passes one argument for a path that is not yet merged, and two more than seven for one that was renamed.
_GIT_ARGUMENT_COUNTS = (1, 7, 9)


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s OLD NEW [--json]\n       %(prog)s --git PATH OLD OLD-HEX OLD-MODE NEW NEW-HEX NEW-MODE"
    parser.add_argument("files", metavar="OLD NEW", nargs="+", help="two level files, in any formats")
    parser.add_argument("--json", action="store_true", help="print one JSON object, for tools")
    parser.add_argument("--git", action="store_true", help="take the arguments of git's external diff, and exit 0")


def run(arguments: Namespace) -> int:
    if arguments.git:
        return _for_git(arguments.files)
    if len(arguments.files) != 2:
        raise CallError("diff takes two files: OLD and NEW")
    old, new = map(Path, arguments.files)
    project = project_for(new)
    project = project if project.root else project_for(old)
    after = levels_in(new, project)
    # The old version is read under the new one's name, which a level that states none would take for a rename.
    # It stays in its own folder, where a map finds its tilesets and separate levels.
    is_map = isinstance(after[0], MapFile) or any(old.suffix.lower() in it.suffixes for it in MAP_FORMATS.values())
    before = levels_of(read_version(old, old.parent / new.name if is_map else new, project))
    if before and isinstance(before[0], MapFile) and isinstance(after[0], MapFile) and old.parent != new.parent:
        # Or every path would differ by the folders of the two copies.
        before, after = (parse_levels(it[0].source, project, it[0].source.path.parent) for it in (before, after))
    changes, has_several = diff_all(before, after), max(len(before), len(after)) > 1
    if arguments.json:
        data = [({"level": name} if has_several else {}) | _as_data(change) for name, change in changes]
        print(json.dumps({"level": after[0].level.name if len(after) == 1 else None, "changes": data}, indent=2))
    else:
        for line in _as_lines(changes, has_several):
            print(line)
    return NOT_DONE if changes else DONE


def _for_git(files: list[str]) -> int:
    """Git stops at any other status than 0, so even a version that can't be read is only reported."""
    if len(files) not in _GIT_ARGUMENT_COUNTS:
        raise CallError("--git takes the seven arguments that git gives an external diff")
    name = files[7] if len(files) > 7 else files[0]
    try:
        lines, is_whole = _in_words(Path(name), files)
    except LevelError as error:
        lines, is_whole = [f"can't be compared: {error}"], False
    if lines:
        print(f"{Path(name).as_posix()}:", *lines, sep="\n  ", flush=True)
    # `git apply` passes over whatever stands between patches, so a redirected diff can have both.
    is_for_reading = sys.stdout.isatty() or "GIT_PAGER_IN_USE" in os.environ
    if len(files) > 1 and not (is_whole and is_for_reading):
        content = patch(files[1], files[4], (files[0], name), (files[3], files[6]))
        if is_for_reading:
            print(content.decode(errors="replace"), end="")
        else:
            sys.stdout.buffer.write(content)
    return DONE


def _in_words(path: Path, files: list[str]) -> tuple[list[str], bool]:
    """Return the changes, and whether they are all that there is to see."""
    if len(files) == 1:
        return ["not yet merged: `levelsmith check` lists the conflicts"], True
    project = project_for(path)
    versions = [read_version(Path(files[index]), path, project) for index in (1, 4)]
    if not any(version and version.files for version in versions) and not holds_own_levels(versions):
        return [], False
    old, new = map(levels_of, versions)
    lines = _as_lines(diff_all(old, new), max(len(old), len(new)) > 1)
    return lines or ["only comments, order or layout changed"], bool(lines)


def _as_lines(changes: list[tuple[str, Change]], names_levels: bool) -> list[str]:
    return [f"{name}: {change.text}" if names_levels else change.text for name, change in changes]


def _as_data(change: Change) -> Values:
    entity = change.new or change.old
    identity = {"id": entity.id.removeprefix("old:"), "kind": entity.kind} if entity else {}
    head = {"action": change.action, "subject": change.subject, "name": change.name}
    return head | identity | change.details | {"text": change.text}
