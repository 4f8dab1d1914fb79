"""`[[loaders]]`: the generated loaders that are kept up to date with the project's kinds."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from ...parsing.tables import Table
from ..settings import Project, Section

LANGUAGES = {"c": "C and C++", "csharp": "C#", "typescript": "TypeScript", "rust": "Rust"}


class Target(NamedTuple):
    language: str
    folder: str
    """From the project's folder."""


@dataclass(frozen=True)
class Loaders(Section):
    targets: tuple[Target, ...]

    @classmethod
    def read(cls, root: Table, project: Project) -> Self:
        return cls(tuple(dict.fromkeys(map(_read_target, root.listed_tables("loaders")))))


def _read_target(table: Table) -> Target:
    language, folder = table.choice("language", None, LANGUAGES), table.project_path("folder", ".")
    table.finish()
    if language is None:
        raise table.missing("language", LANGUAGES)
    return Target(language, folder)
