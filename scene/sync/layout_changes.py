"""Takes in what a changed layout makes of a level's file. The text is the same, but the scene has yet to see it so.

Or an export would delete the entries that the layout has only now learned to read, and reset the keys.
"""

import contextlib
import json

import bpy
import tomlkit

from ...core.console import log
from ...core.errors import LevelError
from ...core.files.disk import Text
from ...core.parsing.toml_reading import parse_toml
from ...core.project.settings import Project
from ...core.project_file.loading import parse_project
from ...exporters.engines.layouts import LayoutFormat
from ...exporters.format import LevelFile, Source
from ...exporters.formats import format_named
from .. import projects
from ..migration.preparing import prepare
from ..reading.scene_to_level import read_level
from ..storage import export_history, own_file
from . import file_ids, importing, solid_edits


def follow(scene: bpy.types.Scene) -> None:
    """Merge the difference between the two readings of the base into the scene. Edits made here win."""
    state, now = scene.levelsmith, own_file.layouts_now(scene)
    if now and state.base_layouts not in ("", now):
        project = prepare(scene)
        base = own_file.base_of(scene, project)
        if base and (old := _as_read_before(scene, base)) and old.level != base.level:
            _merge(scene, old, base, project)
    if now and state.base_layouts != now:
        state.base_layouts = now


def _as_read_before(scene: bpy.types.Scene, base: LevelFile) -> LevelFile | None:
    """Return None if the old layouts no longer fit the project, as after a kind was renamed."""
    if not isinstance(base.format, LayoutFormat):
        return None
    loaded = projects.cached(scene)
    with contextlib.suppress(LevelError, ValueError):
        project = _with_layouts(loaded.content or b"", scene.levelsmith.base_layouts, loaded.project)
        source = Source(base.source.text, base.source.path, project)
        return own_file.in_scene_ids(scene, format_named(base.format.name, project).level_file_of(source))
    return None


def _with_layouts(content: bytes, layouts: str, project: Project) -> Project:
    data = parse_toml(Text.decode(content).content) | {"formats": json.loads(layouts)}
    return parse_project(tomlkit.dumps(data), project.root)


def _merge(scene: bpy.types.Scene, old: LevelFile, new: LevelFile, project: Project) -> None:
    ours = read_level(scene, project, old.level)
    in_file = new.format.level_file_of(new.source).level
    merged = new.format.merge_levels(old.level, ours, in_file, project)
    untouched = solid_edits.untouched(solid_edits.colliders_in(scene, ours, project), merged.level)
    with export_history.without_intake(scene):  # Undoing this brings back the old layouts, and so has it done again.
        importing.write_into(scene, merged.level, projects.cached(scene).project, untouched)
    file_ids.assign(scene, merged.their_ids)
    log.add(f'Level "{ours.name}" has taken in what the changed layout reads from its file', "warn")
