"""What a git driver needs of git: the project files that go with its versions, and its own text merge and diff."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...core.errors import LevelError
from ...core.files.disk import Text
from ...core.files.git import commit_with, git
from ...core.project.settings import PROJECT_FILE_NAME, Project
from ...core.project_file.loading import parse_project

_FAILED = 128
_NOT_PLAIN = re.compile(rb'["\\\x00-\x1f\x7f]')


def project_with(blob: str, path: Path, root: Path | None) -> Project | None:
    """Return the project of a commit in which a level's file has this content."""
    try:
        if root and (commit := commit_with(blob, path)):
            content = git(root, "cat-file", "blob", f"{commit}:./{PROJECT_FILE_NAME}").stdout
            return parse_project(Text.decode(content).content, root)
    except LevelError:
        pass
    return None


def reverting(base: Project | None, sides: Sequence[Project]) -> list[Project]:
    """For each side that has reverted renames of the base: its project, with renames back to the old names."""
    projects = []
    for side in sides:
        gone = [rename for rename in base.renames if rename not in side.renames] if base else []
        if back := side.renames_back(gone):
            projects.append(replace(side, renames=back))
    return projects


def merged_lines(base: Path, ours: Path, theirs: Path, labels: tuple[str, str]) -> tuple[bytes, int]:
    """Return the text, with git's markers, and the number of conflicts."""
    names = ("-L", labels[0], "-L", "base", "-L", labels[1])
    result = git(Path(), "merge-file", "--stdout", *names, "--", ours, base, theirs, statuses=range(_FAILED))
    return result.stdout, result.returncode


def patch(old: str, new: str, names: tuple[str, str], modes: tuple[str, str]) -> bytes:
    """Return what `git diff` would print for two files, under their names in the repository. A mode of `.` is none."""
    options = ("--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--binary")
    output = git(Path(), "diff", *options, "--", old, new, statuses=(0, 1)).stdout
    before, after = _quoted("a/", names[0]), _quoted("b/", names[1])
    lines = [b"diff --git %s %s" % (before, after)]
    if "." in modes:
        lines.append((f"new file mode {modes[1]}" if modes[0] == "." else f"deleted file mode {modes[0]}").encode())
    elif modes[0] != modes[1]:
        lines += [f"old mode {modes[0]}".encode(), f"new mode {modes[1]}".encode()]
    if names[0] != names[1]:
        lines += [b"rename from " + _quoted("", names[0]), b"rename to " + _quoted("", names[1])]
    same_mode = f" {modes[0]}".encode() * (modes[0] == modes[1])
    lines += [ids + same_mode for ids in re.findall(rb"(?m)^index \w+\.\.\w+", output)[:1]]
    body = re.search(rb"(?ms)^(@@ |GIT binary patch).*", output)
    if body and body[1] == b"@@ ":
        for mark, name, mode in zip((b"--- ", b"+++ "), (before, after), modes, strict=True):
            lines.append(mark + (b"/dev/null" if mode == "." else name + b"\t" * (b" " in name)))
    return b"\n".join([*lines, body[0] if body else b""])


def _quoted(prefix: str, name: str) -> bytes:
    raw = os.fsencode(prefix + name)
    escaped = _NOT_PLAIN.sub(lambda found: b"\\%03o" % found[0][0], raw)
    return raw if escaped == raw else b'"%s"' % escaped
