"""Finds what is wrong with a level, in the same way wherever it is asked."""

from dataclasses import dataclass

from .level import Level
from .project import Project


@dataclass(frozen=True)
class Problem:
    entity_id: str
    message: str


def check_level(level: Level, project: Project) -> list[Problem]:
    ids = {entity.id for entity in level.entities}
    return [
        Problem(
            entity.id,
            f'{project.kind(entity.kind).label} "{entity.name}": {name} is a broken link: this level has no entity '
            f'"{ref["entity"]}". Choose another, or clear the field',
        )
        for entity in level.entities
        for name, ref in entity.refs()
        if ref["level"] == level.name and ref["entity"] not in ids
    ]
