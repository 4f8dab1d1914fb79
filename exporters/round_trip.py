"""Writes a level as a file is written, and reads it back. What it lacks then is what the format can't hold.

That must neither pass for an edit when the level is compared with the file, nor be lost when the file is taken in.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..core.edits.relabelling import list_name, relabelled
from ..core.edits.space_conversion import convert_level
from ..core.model.level import Entity, Level, same_entity
from ..core.project.settings import Project
from .engines.layouts import PARTS
from .format import LevelFile, NamesIn, Source
from .level_files import render_level


class RoundTrip(NamedTuple):
    """Both levels have the original's ids."""

    original: Level
    read_back: Level

    def relabelled(self, ids: Mapping[str, str]) -> "RoundTrip":
        return RoundTrip(relabelled(self.original, ids), relabelled(self.read_back, ids))

    def completing(self, level: Level) -> Level:
        """Return another version of what the file holds, with all that only the original knows."""
        original, read_back = self
        if read_back is original:
            return level
        own, back = original.by_id(), read_back.by_id()
        entities = [
            _carried(own[it.id], back[it.id], it) if it.id in back and it.id in own else it for it in level.entities
        ]
        entities += (entity for entity in original.entities if entity.id not in back)
        lost = {name: value for name, value in original.settings.items() if name not in read_back.settings}
        whole = replace(level, entities=entities, settings=lost | level.settings, layers=original.layers)
        return without_parts(replace(whole, id=original.id) if level.name == original.name else whole)


def round_trip(
    read: Callable[[Level | None], Level],
    file: LevelFile,
    base: LevelFile | None,
    numbers: Level | None,
    project: Project,
    names_in: NamesIn,
) -> RoundTrip:
    """`read` gives the level, with the exact numbers of the version that it is handed.

    A file with ids gives back what was written, so nothing is, and `numbers` can be that version. Without ids, only
    the base is known to have the level's.
    """
    format, path = file.format, file.source.path
    if format.has_ids:
        level = read(numbers)
        return RoundTrip(level, level)
    level = convert_level(read(base.level if base else None), file.level.space, project)
    output = render_level(level, format, base, path, project, names_in=names_in)
    read_back = format.level_file_of(Source(output.text, path, project)).level
    return RoundTrip(level, relabelled(read_back, {file_id: id for id, file_id in (output.ids or {}).items()}))


def without_parts(level: Level) -> Level:
    return replace(level, settings={name: value for name, value in level.settings.items() if name != PARTS})


def _carried(own: Entity, back: Entity, file: Entity) -> Entity:
    is_unnamed = list_name(file) and list_name(file) == list_name(back)
    name = own.name if is_unnamed or file.name == back.name else file.name
    if same_entity(replace(file, name=back.name, position=back.position), back):
        return replace(own, name=name, position=own.position if file.position == back.position else file.position)
    if file.kind != back.kind:
        return file
    return replace(
        file,
        name=name,
        parent=file.parent or (None if back.parent else own.parent),
        tags=file.tags or ([] if back.tags else own.tags),
        fields={key: value for key, value in own.fields.items() if key not in back.fields} | file.fields,
        components=file.components or ({} if back.components else own.components),
    )
