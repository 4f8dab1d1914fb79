"""Turns a project's command into the arguments of a process."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from ..checks.boxes import offset_in_world
from ..errors import LevelError
from ..level import Level
from ..numbers import are_numbers, show
from ..project import Project
from ..sections.commands import PLACEHOLDER, placeholders_in
from ..vectors import ZERO, Vec3, vec3

_SPECIAL_TO_CMD = re.compile(r'[&|<>^%!"\r\n]')


@dataclass(frozen=True)
class Start:
    """Where the game is to begin. `position` is in the game's axes and units."""

    level: str
    file: Path
    position: Vec3


def start_position(level: Level, project: Project) -> Vec3:
    """Return the level's player start, else where one comes out of its first door, else its origin."""
    if start := next((entity for entity in level.entities if entity.kind == "player_start"), None):
        return start.position
    if door := next((entity for entity in level.entities if entity.kind == "door"), None):
        arrival = door.fields.get("arrival", project.in_space(level.space).kind("door").defaults.get("arrival"))
        return offset_in_world(door, vec3(arrival)) if are_numbers(arrival, 3) else door.position
    return ZERO


def arguments_for(command: tuple[str, ...], start: Start, root: Path, system: str = sys.platform) -> list[str]:
    program = _find_program(command[0], root, system == "win32")
    arguments = [str(program), *(_filled(argument, start) for argument in command[1:])]
    if system == "win32" and program.name.rstrip(". ").lower().endswith((".bat", ".cmd")):
        # Windows hands a batch file's command line to cmd.exe, and no quoting is safe from that.
        takes_name = any({"level", "file"}.intersection(placeholders_in(argument)) for argument in command)
        if takes_name or any(map(_SPECIAL_TO_CMD.search, arguments)):
            raise LevelError(
                f"Windows runs {program.name} through a shell, so it can't be given {{level}}, {{file}} or any of "
                '& | < > ^ % ! ". Name the program that it starts instead'
            )
    return arguments


def _filled(argument: str, start: Start) -> str:
    values = {"level": start.level, "file": str(start.file), **dict(zip("xyz", map(show, start.position), strict=True))}
    if argument.startswith("{level}") and start.level.startswith("-"):
        raise LevelError(f'The game would take level "{start.level}" for an option. Give the level another name')
    return PLACEHOLDER.sub(lambda found: found["escaped"] or values[found["name"]], argument)


def _find_program(name: str, root: Path, on_windows: bool) -> Path:
    """A bare name is sought on PATH alone. Windows would try the current folder first, where a stranger's may lie."""
    is_path = "/" in name or (on_windows and "\\" in name)
    folders = [root] if is_path else [folder for folder in map(Path, os.get_exec_path()) if folder.is_absolute()]
    suffixes = [".exe", ".com", ".bat", ".cmd"] if on_windows else [""]
    if name.lower().endswith(tuple(suffixes)):
        suffixes = [""]
    for path in (folder / (name + suffix) for folder in folders for suffix in suffixes):
        if os.path.isfile(path) and (is_path or os.access(path, os.X_OK)):  # noqa: PTH113 (this one never raises)
            return path
    if is_path:
        raise LevelError(f'There is no program "{name}" in {root}')
    if " " in name:
        raise LevelError(f'There is no program "{name}". Give each argument as an item of its own')
    raise LevelError(f'There is no program "{name}" on PATH. One in the project\'s folder is written "./{name}"')
