"""Write level files in another format."""

import contextlib
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...core.errors import LevelError
from ...core.files.disk import check_level_name, read_bytes, write_atomically
from ...core.model.ids import id_from
from ...core.model.level import Level
from ...core.model.links import GEOMETRY_SETTINGS
from ...core.project.settings import Project
from ...core.project_file.loading import default_project, project_for
from ...exporters.editors.base import MapFile, losses_of
from ...exporters.editors.definitions import keep_definitions
from ...exporters.format import Format, LevelFile
from ...exporters.formats import FORMATS, MAP_FORMATS, format_named
from ...exporters.glb.collision import CollisionFile
from ...exporters.level_files import level_files_of, levels_in, read_level_file, render_level
from ...exporters.project.overwriting import ChangedOnDiskError, check_overwrite, fingerprint
from ..paths import Claims, ExpandedPaths
from ..reporting import DONE, blaming_the_call, fail, warn


def configure(parser: ArgumentParser) -> None:
    formats = f"{', '.join(FORMATS)}, or one that the project describes"
    parser.add_argument("levels", metavar="LEVEL", nargs="+", action=ExpandedPaths, help="a level file in any format")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True, help="the folder to write to")
    parser.add_argument("--format", required=True, help=f"the format to write: {formats}")
    parser.add_argument("--force", action="store_true", help="overwrite a different level, or one in another format")


def run(arguments: Namespace) -> int:
    status, claims, files = DONE, Claims(), []
    for given in arguments.levels:
        try:
            destination = project_for(arguments.output)
            home = destination.root or arguments.output
            for path in level_files_of(given):
                files += levels_in(path, map_project=destination if destination.root else None, map_home=home)
        except LevelError as error:
            status = max(status, fail(error))
    for loss in losses_of(files):
        warn(loss)
    firsts = {file.source: file for file in reversed(files)}
    # In its own format, a file that holds several scenes is written once, with them all.
    for file in (file for file in files if file.format.family != arguments.format or firsts[file.source] is file):
        try:
            _convert(file, files, arguments, claims)
        except LevelError as error:
            status = max(status, fail(error))
    return status


def _convert(file: LevelFile, files: list[LevelFile], arguments: Namespace, claims: Claims) -> None:
    level, source = file.level, file.source
    format, project = _format_and_project(arguments, source.project)
    if isinstance(file, MapFile):
        project = file.definitions.applied_to(project)
    format = file.format if format.name == file.format.family != file.format.name else format
    keeps_name = format.name == file.format.name and format.has_free_title
    if not keeps_name:
        check_level_name(level.name)
    target = arguments.output.absolute() / (source.path.name if keeps_name else format.file_name(level.name))
    claims.claim(target, level.name, source.path)
    models = _models(level, source.path.parent, target.parent)
    # In its own format, a level's models are as the engine wants them already.
    copies, models = (models, {}) if format.name == file.format.name else ({}, models)
    if (collision := CollisionFile(source.path, level.name).path).is_file():
        copies[target.with_name(collision.name)] = read_bytes(collision)
    output = render_level(level, format, file, target, project, models=models, names_in=partial(_names, file, files))
    content = output.text.encode()
    if not arguments.force:
        _refuse_other_format(target, format, level, project)
    with contextlib.suppress(ChangedOnDiskError):  # An earlier conversion of this level is there to be replaced.
        written = level if output.ids is None else replace(level, id=id_from(level.name))
        check_overwrite(target, copies | output.companions, written, {fingerprint(content)}, project, arguments.force)
    if isinstance(file, MapFile):
        format_name = format.name if format.name in FORMATS else default_project().format
        if project_file := keep_definitions(file.definitions, target.parent, format_name, level.space):
            print(f"added the definitions of {source.path.name} to {project_file}")
    for path, data in (copies | output.companions | {target: content}).items():
        write_atomically(path, data)
    for loss in output.losses:
        warn(loss)
    print(f"wrote {arguments.output / target.name}")


def _refuse_other_format(target: Path, format: Format, level: Level, project: Project) -> None:
    """Several formats end in .json, and no earlier conversion to this one can have written a file in another."""
    try:
        found = read_level_file(target, project)
    except LevelError:
        return
    if found.format.family not in (format.family, *MAP_FORMATS) and not found.format.is_placeholder(found.source):
        raise LevelError(
            f'Level "{level.name}" was not written as {format.label}: that would replace {target}, which holds '
            f'"{found.level.name}" as {found.format.label}. Choose another folder with -o, or add --force'
        )


def _format_and_project(arguments: Namespace, own: Project) -> tuple[Format, Project]:
    """A layout may be described by the project that the level goes to, or by the one that it comes from."""
    destination = project_for(arguments.output)
    project = destination if destination.root and (own.root is None or destination.format == arguments.format) else own
    with blaming_the_call():
        return format_named(arguments.format, project), project


def _names(file: LevelFile, files: list[LevelFile], level_name: str, format: Format) -> dict[str, str]:
    """Find a linked level among those being converted, or else beside the one that links to it."""
    if not format.links_by_name:
        return {}
    level = next((other.level for other in files if other.level.name == level_name), None)
    with contextlib.suppress(LevelError):
        check_level_name(level_name)
        level = level or read_level_file(file.source.path.with_name(file.format.file_name(level_name))).level
    return {entity.id: entity.name for entity in level.entities} if level else {}


def _models(level: Level, source: Path, target: Path) -> dict[Path, bytes]:
    """A level names its geometry by a path from its file, so what lies beside the file goes along."""
    return {
        target / name: read_bytes(source / name)
        for name in map(level.settings.get, GEOMETRY_SETTINGS)
        if isinstance(name, str)
        and Path(name).name == name
        and name.lower().endswith(".glb")
        and (source / name).is_file()
    }
