"""Starts a project: Levelsmith's file, and those that its engine needs."""

from dataclasses import replace
from pathlib import Path

from ...core.errors import require_known
from ...core.files.disk import relative_path, write_atomically
from ...core.project_file.loading import load_project
from ...core.project_file.presets import PRESETS, create_project
from ..engines.helios.project import MAIN_SCENE, HeliosProject
from ..formats import format_named
from ..level_files import read_level_file


def start_project(folder: Path, preset_name: str = "default", start: str | None = None) -> list[Path]:
    """Return the files written. A Helios project already in the folder lends its paths, and stays as it is."""
    require_known(preset_name, PRESETS, "a preset")
    preset = PRESETS[preset_name]
    if preset.format == "helios" and (helios := HeliosProject.in_folder(folder)):
        main = helios.assets / MAIN_SCENE
        preset = replace(preset, levels=relative_path(main.parent, folder.absolute()))
        start = start or (read_level_file(main).level.name if main.is_file() else None)
    file = create_project(folder, preset, start or preset.start)
    project = load_project(file.absolute())
    others = format_named(project.format, project).start_project(project)
    for path, content in others.items():
        write_atomically(path, content)
    return [file, *(folder / relative_path(path, folder.absolute()) for path in others)]
