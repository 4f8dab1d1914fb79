"""Keeps what an engine's file can't hold when a level is reloaded from that file."""

from dataclasses import replace

from ...core.edits.relabelling import list_name
from ...core.model.level import Entity, Level, same_entity


def carried_over(own: Level, echo: Level, file: Level) -> Level:
    """Return the file's level, with what only `own` can know.

    `echo` is `own` written and read back, so whatever it lacks is what the format can't hold. All three use one set of
    ids.
    """
    owns, echoes = ({entity.id: entity for entity in level.entities} for level in (own, echo))
    entities = [
        _carried(owns[entity.id], echoes[entity.id], entity) if entity.id in echoes and entity.id in owns else entity
        for entity in file.entities
    ]
    entities += (entity for entity in own.entities if entity.id not in echoes)
    settings = {name: value for name, value in own.settings.items() if name not in echo.settings} | file.settings
    return replace(file, entities=entities, settings=settings, layers=own.layers)


def _carried(own: Entity, echo: Entity, file: Entity) -> Entity:
    is_unnamed = list_name(file) and list_name(file) == list_name(echo)
    name = own.name if is_unnamed or file.name == echo.name else file.name
    if same_entity(replace(file, name=echo.name, position=echo.position), echo):
        return replace(own, name=name, position=own.position if file.position == echo.position else file.position)
    if file.kind != echo.kind:
        return file
    return replace(
        file,
        name=name,
        parent=file.parent or (None if echo.parent else own.parent),
        tags=file.tags or ([] if echo.tags else own.tags),
        fields={key: value for key, value in own.fields.items() if key not in echo.fields} | file.fields,
        components=file.components or ({} if echo.components else own.components),
    )
