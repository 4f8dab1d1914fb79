"""Write every level of .blend files, or of all those in a project's folder."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import LevelError
from ..blend_exports import Exported, Options, export_blends
from ..paths import ExpandedPaths
from ..reporting import DONE, NOT_DONE, fail, note, warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", action=ExpandedPaths, help="a .blend, or a project's folder"
    )
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, help="write here, not to the levels folder")
    parser.add_argument("--format", metavar="F", default="", help="write this format, not the project's")
    parser.add_argument("--force", action="store_true", help="overwrite files that were changed elsewhere")
    parser.add_argument("--skip", metavar="FILE", type=Path, action="append", default=[], help="leave out this .blend")
    parser.add_argument("--navigation", action="store_true", help="also write each level's mesh for Recast")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")


def run(arguments: Namespace) -> int:
    options = Options(
        arguments.skip, arguments.output, arguments.format, arguments.force, arguments.check, arguments.navigation
    )
    status = DONE
    for result in export_blends(arguments.paths, options):
        status = max(status, fail(result) if isinstance(result, LevelError) else _report(result, options.check))
    return status


def _report(result: Exported, is_check: bool) -> int:
    export, verb = result.export, "stale" if is_check else "wrote"
    for warning in export.warnings:
        warn(warning)
    if export.left_out:
        note(f'Level "{export.level.name}": {export.left_out}')
    for path in export.files:
        print(f"{verb if path in result.changed else 'up to date'} {path}")
    return NOT_DONE if is_check and result.changed else DONE
