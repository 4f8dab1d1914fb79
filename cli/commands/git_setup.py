"""Make git merge and diff a project's levels through Levelsmith. Run it once in each clone."""

import re
import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path, PurePosixPath

from ...core.errors import LevelError
from ...core.files.disk import read_text, write_atomically
from ...core.files.git import GitError, git
from ...core.project.settings import PROJECT_FILE_NAME, Project
from ...core.project_file.loading import project_for
from ...exporters.comparing.file_merge import REGISTRIES
from ...exporters.formats import format_named
from ...exporters.native import JSON_FORMAT, YAML_FORMAT, NativeFormat
from ...exporters.project.levels import level_paths
from ..reporting import DONE, CallError

_PACKAGE = __name__.partition(".cli.")[0]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, nargs="?", default=Path(), help="the project's folder")


def run(arguments: Namespace) -> int:
    if _PACKAGE != "levelsmith":
        raise CallError("Git can't run Blender's copy of Levelsmith. Install it with pip, and run this command there")
    project = project_for(arguments.folder)
    if project.root is None:
        raise CallError(f"{arguments.folder} is in no project: it has no {PROJECT_FILE_NAME}")
    # Git runs drivers through its own shell, on Windows too, and quotes the paths itself. Its pager expects UTF-8.
    command = f"{shlex.quote(Path(sys.executable).as_posix())} -P -X utf8 -m levelsmith.cli"
    _configure(project.root, "merge.levelsmith.name", "Levelsmith levels")
    _configure(project.root, "merge.levelsmith.driver", f"{command} merge --path=%P -- %O %A %B")
    # Where two branches have each merged the other, git would merge their ancestors with the driver, and take the side
    # that a conflict went to for the base.
    _configure(project.root, "merge.levelsmith.recursive", "binary")
    _configure(project.root, "diff.levelsmith.command", f"{command} diff --git --")
    # A level's tile mesh is made from its layers, so either side's will do until the next export.
    _configure(project.root, "merge.levelsmith-tiles.driver", "echo %P: export the level to rebuild this >&2")
    attributes = project.root / ".gitattributes"
    text = read_text(attributes).content if attributes.exists() else ""
    if missing := [line for line in _attribute_lines(project) if line not in text.splitlines()]:
        newline = "\r\n" if "\r\n" in text else "\n"
        write_atomically(attributes, newline.join([*text.splitlines(), *missing, ""]).encode())
        print(f"wrote {attributes}: commit it")
    print("This clone now merges and diffs levels through Levelsmith")
    return DONE


def _attribute_lines(project: Project) -> list[str]:
    folder = PurePosixPath(project.levels)
    if ".." in folder.parts:
        raise LevelError(f"The levels folder, {folder}, lies outside the project. Put the attributes there by hand")
    literal = re.sub(r"([*?\[\\\"])", r"\\\1", "".join(f"/{part}" for part in folder.parts)).replace(" ", "[[:space:]]")
    format = format_named(project.format, project)
    # A project may go from JSON to YAML on one branch, long after this was run.
    usual = (*JSON_FORMAT.suffixes, *YAML_FORMAT.suffixes) if isinstance(format, NativeFormat) else format.suffixes
    suffixes = dict.fromkeys([*usual, *(path.suffix for path in level_paths(project))])
    levels = [f"{literal}/*{suffix} merge=levelsmith diff=levelsmith" for suffix in suffixes]
    if ".hvescn" in suffixes:
        levels += [f"*{suffix} merge=levelsmith" for suffix in REGISTRIES]
    return [*levels, f"{literal}/*.tiles.glb merge=levelsmith-tiles"]


def _configure(folder: Path, key: str, value: str) -> None:
    try:
        git(folder, "config", "--local", key, value)
    except GitError as error:
        raise CallError(f"{folder}: {error}") from None
