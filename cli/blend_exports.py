"""Exports the levels of saved .blends. `levelsmith export` prints the results, and a second Blender hands them back."""

import contextlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import LevelError, ReadError
from ..core.files.disk import find_blends
from ..core.project_file.loading import project_for
from ..exporters.formats import format_named
from . import blender
from .paths import Claims
from .reporting import blaming_the_call

if TYPE_CHECKING:
    from ..scene.sync.export_plan import Export


@dataclass(frozen=True)
class Options:
    skip: Collection[Path] = ()
    output: Path | None = None
    format_name: str = ""
    force: bool = False
    check: bool = False
    """Write nothing."""
    navigation: bool = False


@dataclass(frozen=True)
class Exported:
    export: "Export"
    changed: list[Path]
    """The files that were written, or that a check has found stale."""


def export_blends(paths: Iterable[Path], options: Options) -> Iterator[Exported | LevelError]:
    """Yield each level's result as it comes. A path is a .blend or a folder, and no error stops the others."""
    blender.start()
    claims, skipped = Claims(), {path.resolve() for path in options.skip}
    for path in paths:
        blends = find_blends(path) if path.is_dir() else [path]
        if not blends:
            yield ReadError("there is no .blend in this folder", file=path)
        for blend in blends:
            if blend.resolve() in skipped:
                continue
            try:
                yield from _export_blend(blend, options, claims, needs_a_level=blend == path)
            except LevelError as error:
                yield error


def _export_blend(
    blend: Path, options: Options, claims: Claims, needs_a_level: bool
) -> Iterator[Exported | LevelError]:
    from ..scene import projects
    from ..scene.project import open_and_save
    from ..scene.storage import levels, own_file
    from ..scene.sync.export_writing import write_export
    from ..scene.sync.exporting import plan_mended_export, prepare_export

    if options.format_name:
        with blaming_the_call():
            format_named(options.format_name, project_for(blend))
    with open_and_save.opening_as_saved() if options.force else contextlib.nullcontext():
        blender.open_blend(blend)
    scenes = levels.all_levels()
    if needs_a_level and not scenes:
        raise LevelError(f"{blend} holds no level. Place an entity in it, or export it once from Blender")
    for scene in scenes:
        project = projects.require(scene)
        has_place = project.root or own_file.linked_file(scene, project)
        folder = options.output or (None if has_place else blend.parent / project.levels)
        try:
            job = prepare_export(scene, folder=folder, format_name=options.format_name, force=options.force)
            export = plan_mended_export(job, options.navigation)
            claims.claim(export.path, export.level.name, blend, export.format.name if export.format.is_of_scene else "")
            changed = export.stale_files() if options.check else write_export(export, is_as_saved=True)
        except LevelError as error:
            yield LevelError(f"{blend}: {error}")
        else:
            yield Exported(export, changed)
