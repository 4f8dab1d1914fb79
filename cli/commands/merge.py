"""Merge two versions of a level that share a base, by entity, by field and by cell."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import ReadError
from ...core.files import write_atomically
from ...core.project_file import project_for
from ...exporters.versions import merge_files, read_version
from ..reporting import DONE, NOT_DONE


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("base", metavar="BASE", type=Path, help="the version that both started from; it may be empty")
    parser.add_argument("ours", metavar="OURS", type=Path, help="our version, which wins a conflict")
    parser.add_argument("theirs", metavar="THEIRS", type=Path, help="their version")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="write here, not to OURS")
    parser.add_argument("--path", metavar="P", type=Path, help="the file's real path, which finds the project")


def run(arguments: Namespace) -> int:
    path = arguments.path or arguments.ours
    project = project_for(path)
    base, ours, theirs = (read_version(it, path, project) for it in (arguments.base, arguments.ours, arguments.theirs))
    if ours is None or theirs is None:
        raise ReadError("the file is empty", file=arguments.theirs if ours else arguments.ours)
    merged = merge_files(base, ours, theirs)
    write_atomically(arguments.output or arguments.ours, merged.text.encode())
    for conflict in merged.conflicts:
        print(f"conflict: {path}: {conflict.text}. Ours was kept", file=sys.stderr)
    for loss in merged.losses:
        print(f"conflict: {path}: {loss}", file=sys.stderr)
    return NOT_DONE if merged.conflicts or merged.losses else DONE
