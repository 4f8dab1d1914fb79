"""`[commands]`: how the game is built and started."""

import re
import sys
from dataclasses import dataclass
from typing import Self

from ...errors import suggest
from ...parsing.tables import Table
from ..settings import Project, Section

PLACEHOLDERS = ("level", "file", "x", "y", "z")
PLACEHOLDER = re.compile(r"\{(?P<escaped>\{\w+\})\}|\{(?P<name>\w+)\}")

_SYSTEMS = ("windows", "macos", "linux")
_THIS_SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")


@dataclass(frozen=True)
class Commands(Section):
    """This system's argument lists, which never pass through a shell."""

    build: tuple[str, ...] = ()
    play: tuple[str, ...] = ()

    @classmethod
    def read(cls, root: Table, project: Project) -> Self:
        table = root.table("commands")
        own_tables = {system: table.table(system) for system in _SYSTEMS}
        shared = cls._read(table, cls())
        # All are read, so that a mistake in a teammate's shows here too.
        return {system: cls._read(own, shared) for system, own in own_tables.items()}[_THIS_SYSTEM]

    @classmethod
    def _read(cls, table: Table, defaults: "Commands") -> Self:
        commands = cls(_read_command(table, "build", defaults.build), _read_command(table, "play", defaults.play))
        table.finish()
        return commands


def placeholders_in(argument: str) -> list[str]:
    return [found["name"] for found in PLACEHOLDER.finditer(argument) if found["name"]]


def _read_command(table: Table, key: str, default: tuple[str, ...]) -> tuple[str, ...]:
    command = table.texts(key, default)
    if command and (not command[0].strip() or placeholders_in(command[0])):
        raise table.error(key, "the first item must name a program, with no placeholder")
    for argument in command:
        if "\0" in argument:
            raise table.error(key, "an argument can't hold a NUL character")
        for name in placeholders_in(argument):
            if name not in PLACEHOLDERS:
                raise table.error(key, f"{{{name}}} is not a placeholder. {suggest(name, PLACEHOLDERS)}")
    return command
