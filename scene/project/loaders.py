"""Writes the project's generated loaders: on request, and when its kinds have changed."""

from functools import partial
from pathlib import Path

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.console import log
from ...core.errors import LevelError
from ...core.files.disk import absolute_path, real_path, relative_path, write_atomically
from ...core.parsing.toml_editing import with_listed_table
from ...core.project.sections.loaders import Loaders
from ...core.project.settings import Project
from ...core.project_file.editing import edited
from ...exporters.loaders.generating import loader_for
from .. import feedback, projects

_followed: dict[Path, Project] = UNTIL_LOAD.keep({})


def generate(scene: bpy.types.Scene, language: str, folder: str, is_listed: bool) -> Path:
    """Write a loader into a folder from the project's, and with `is_listed` have the project file list it."""
    project, error = projects.require(scene), projects.cached(scene).error
    if error or project.root is None:
        raise error or LevelError("A loader is made from the project file, and there is none yet. Make a project first")
    home = absolute_path(project.root / folder.replace("\\", "/"))
    listed = {(it.language, absolute_path(project.root / it.folder)) for it in project.section(Loaders).targets}
    edit = None
    if is_listed and (language, home) not in listed:
        table = {"language": language, "folder": relative_path(home, project.root)}
        edit = edited(project, partial(with_listed_table, key="loaders", table=table))
    loader = loader_for(project, language, home)
    loader.write()
    if edit:
        write_atomically(edit.file, edit.content)
        projects.refresh(scene)
    return loader.path


def keep_fresh(scene: bpy.types.Scene) -> None:
    """Act once on each version of the project, so that a refusal isn't repeated every second."""
    loaded = projects.cached(scene)
    project, root = loaded.project, loaded.project.root
    if root is None or loaded.error or _followed.get(root) is project:
        return
    _followed[root] = project
    for target in project.section(Loaders).targets:
        with feedback.alerting("The game's loader is out of date"):
            loader = loader_for(project, target.language, root / target.folder)
            # Merely opening somebody's project must not put files elsewhere on this computer.
            if (real_path(loader.path).is_relative_to(real_path(root)) or loader.path.exists()) and loader.write():
                log.add(f"Generated {relative_path(loader.path, root)}")
