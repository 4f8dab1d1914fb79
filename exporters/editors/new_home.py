"""Gives a converted map's kinds a project file to live in."""

from pathlib import Path

from ...core.presets import Preset, create_project
from ...core.project_file import load_project, project_for
from ...core.space import Space
from .definitions import Definitions


def keep_definitions(definitions: Definitions, folder: Path, format_name: str, space: Space) -> Path | None:
    """Add definitions to a folder's project, which is started if there is none. Return its file if that changed."""
    project = project_for(folder)
    if project.root is None and definitions.applied_to(project) is not project:
        project = load_project(create_project(folder, Preset("", "", format_name, levels=".", space=space)))
    return definitions.add_to_file(project)
