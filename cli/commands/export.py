"""Write every level of .blend files, or of all those in a project's folder."""

import contextlib
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import LevelError, ReadError
from ...core.files import find_blends
from ...core.project_file import project_for
from ...exporters.formats import format_named
from .. import blender
from ..claims import Claims
from ..reporting import DONE, NOT_DONE, CallError, fail, note, warn
from ..wildcards import ExpandedPaths


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", action=ExpandedPaths, help="a .blend, or a project's folder"
    )
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, help="write here, not to the levels folder")
    parser.add_argument("--format", metavar="F", default="", help="write this format, not the project's")
    parser.add_argument("--force", action="store_true", help="overwrite files that were changed elsewhere")
    parser.add_argument("--skip", metavar="FILE", type=Path, action="append", default=[], help="leave out this .blend")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")


def run(arguments: Namespace) -> int:
    blender.start()
    status, claims = DONE, Claims()
    skipped = {path.resolve() for path in arguments.skip}
    for path in arguments.paths:
        blends = find_blends(path) if path.is_dir() else [path]
        if not blends:
            status = max(status, fail(ReadError("there is no .blend in this folder", file=path)))
        for blend in blends:
            if blend.resolve() in skipped:
                continue
            try:
                status = max(status, _export_blend(blend, arguments, claims, needs_a_level=blend == path))
            except LevelError as error:
                status = max(status, fail(error))
    return status


def _export_blend(blend: Path, arguments: Namespace, claims: Claims, needs_a_level: bool) -> int:
    from ...scene import levels, open_and_save, projects
    from ...scene.exchange import level_link
    from ...scene.exchange.exporting import plan_export, write_export

    if arguments.format:
        try:
            format_named(arguments.format, project_for(blend))
        except LevelError as error:
            raise CallError(str(error)) from None
    with open_and_save.opening_as_saved() if arguments.force else contextlib.nullcontext():
        blender.open_blend(blend)
    scenes = levels.all_levels()
    if needs_a_level and not scenes:
        raise LevelError(f"{blend} holds no level. Place an entity in it, or export it once from Blender")
    status = DONE
    for scene in scenes:
        project = projects.require(scene)
        has_place = project.root or level_link.linked_file(scene, project)
        folder = arguments.output or (None if has_place else blend.parent / project.levels)
        try:
            export = plan_export(scene, folder=folder, format_name=arguments.format, force=arguments.force)
            claims.claim(export.path, export.level.name, blend, export.format.name if export.format.is_of_scene else "")
            is_forced = arguments.force
            changed = export.stale_files() if arguments.check else write_export(export, is_forced, is_as_saved=True)
        except LevelError as error:
            fail(LevelError(f"{blend}: {error}"))
            status = NOT_DONE
            continue
        for warning in export.warnings:
            warn(warning)
        if export.left_out:
            note(f'Level "{export.level.name}": {export.left_out}')
        for path in export.files:
            print(f"{('stale' if arguments.check else 'wrote') if path in changed else 'up to date'} {path}")
        if changed and arguments.check:
            status = NOT_DONE
    return status
