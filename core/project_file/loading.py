"""Finds and reads `levelsmith.toml`."""

import importlib
import os
import pkgutil
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..checks.running import Severities
from ..errors import LevelError, NewerVersionError, naming
from ..files.disk import absolute_path, read_text
from ..files.journal import finish_interrupted
from ..geometry.grid import Grid, is_grid_size
from ..geometry.space import DEFAULT_SPACE, Space
from ..limits import MAX_PROJECT_FILE_BYTES
from ..model.fields import Scope
from ..parsing.data_files import DataFiles
from ..parsing.expected import VERSION, Expected
from ..parsing.tables import Table
from ..parsing.toml_reading import parse_toml
from ..project import sections
from ..project.kind_tables import (
    SPLINE,
    builtin_kinds,
    builtin_level_fields,
    check_solid_kinds,
    read_components,
    read_kinds,
    read_level_fields,
    read_records,
    with_collision_layers,
)
from ..project.renames import Owner, read_renames
from ..project.settings import PROJECT_FILE_NAME, PROJECT_VERSION, Project, Section, Snap


def find_project_file(start: Path) -> Path | None:
    """Walk up from a file or folder to the nearest project file."""
    start = absolute_path(start)
    candidates = (folder / PROJECT_FILE_NAME for folder in (start, *start.parents))
    return next(filter(os.path.isfile, candidates), None)


def open_project_file(start: Path) -> Path | None:
    """Find the project file, and first finish any change to the project's files that was interrupted."""
    try:
        os.fsencode(start)
    except UnicodeEncodeError:  # Only where Blender is a module of a Python that follows the locale.
        raise LevelError(
            f"{start} can't be spelled in {sys.getfilesystemencoding()}. Use a UTF-8 locale, or `python -X utf8`"
        ) from None
    file, start = find_project_file(start), absolute_path(start)
    finish_interrupted(file.parent if file else start if os.path.isdir(start) else start.parent)  # noqa: PTH112
    return file


def project_for(path: Path) -> Project:
    """Return the project that a file or folder belongs to, or the defaults."""
    file = open_project_file(path)
    return load_project(file) if file else default_project()


@cache
def default_project() -> Project:
    return parse_project("")


def load_project(file: Path, files: DataFiles | None = None) -> Project:
    """`files` is told of each data file that is read, also when the project then turns out to be wrong."""
    with naming(file):
        return parse_project(read_text(file, MAX_PROJECT_FILE_BYTES).content, file.parent, files)


def parse_project(text: str, root: Path | None = None, files: DataFiles | None = None) -> Project:
    table = Table(parse_toml(text), files=files or DataFiles(root))
    version = table.value("version", PROJECT_VERSION, VERSION)
    if version > PROJECT_VERSION:
        raise NewerVersionError(f"version {version} is newer than this Levelsmith reads. Upgrade Levelsmith")
    space = table.space("space", DEFAULT_SPACE)
    renames, builtin = read_renames(table), builtin_kinds(space)
    # While a name is in use, what still has it wouldn't be renamed.
    if any(rename.owner == Owner("kinds", SPLINE) and rename.field is None for rename in renames):
        builtin = {name: kind for name, kind in builtin.items() if name != SPLINE}
    kind_names = list(builtin | table.table("kinds").data)
    records = read_records(table, kind_names)
    scope = Scope(kind_names, {name: record.fields for name, record in records.items()})
    kinds = read_kinds(table, with_collision_layers(table, builtin), space, scope)
    check_solid_kinds(table, kinds)
    format = table.text("format", "json")
    project = Project(
        root=root,
        format=format,
        levels=table.project_path("levels", "levels"),
        start=table.text("start", None),
        space=space,
        snap=_read_snap(table.table("snap"), space, format),
        grid=_read_grid(table.table("grid"), space),
        kinds=kinds,
        components=read_components(table, scope),
        records=records,
        level_fields=read_level_fields(table, builtin_level_fields(), scope),
    )
    project = replace(project, renames=project.located(renames))
    project = replace(project, sections=tuple(section.read(table, project) for section in _section_types()))
    table.finish()
    return project


@cache
def _section_types() -> list[type[Section]]:
    for found in pkgutil.iter_modules(sections.__path__):
        importlib.import_module(f"{sections.__name__}.{found.name}")
    # `[checks]` needs the rules, and so lies with them.
    return sorted({*Section.__subclasses__(), Severities}, key=lambda section: section.__module__)


def _read_snap(table: Table, space: Space, format: str) -> Snap:
    snap = Snap(
        move=table.positive("move", 0.25 * space.units_per_meter),
        rotate=table.positive("rotate", 45),
        scale=table.positive("scale", 0.1),
        always=table.flag("always", default=True),
        surfaces=table.flag("surfaces", default=format != "babylon"),  # That engine's own editor drags so.
    )
    table.finish()
    return snap


def _read_grid(table: Table, space: Space) -> Grid:
    tile = table.positive("tile", space.units_per_meter)
    size = table.value("size", None, Expected("two whole numbers of cells, such as [20, 20]", is_grid_size))
    table.finish()
    return Grid.centered(tile, (int(size[0]), int(size[1])) if size else None)
