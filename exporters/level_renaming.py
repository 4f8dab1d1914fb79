"""Renames a kind, component, field or enum value in a level file, changing only the lines that hold the name."""

from dataclasses import replace

from ..core.errors import LevelError
from ..core.files import Text
from ..core.project import Project
from ..core.renames import LEVEL, Rename
from .format import LevelFile
from .level_files import render_level


def renamed_text(file: LevelFile, rename: Rename, project: Project) -> Text:
    """`project` has the new name. Raises if the file's format would lose something by it."""
    level, fields = file.level, project.fields_of(rename.owner)
    renamed = replace(
        level,
        settings=rename.in_values(level.settings, fields) if rename.owner == LEVEL else level.settings,
        entities=[rename.in_entity(entity, fields) for entity in level.entities],
    )
    if renamed == level:
        return file.source.text
    path = file.source.path
    output = render_level(renamed, file.format, file, path, project)
    if output.losses and len(output.losses) > len(render_level(level, file.format, file, path, project).losses):
        raise LevelError(f'{path} can\'t hold the name "{rename.to}": {output.losses[0]}')
    return output.text
