"""One build and one run of the game. Nothing here waits: the owner calls `advance` now and then."""

import re
import sys
from collections import deque
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from pathlib import Path

from ..checks.boxes import offset_in_world
from ..console import Log
from ..errors import LevelError
from ..geometry.numbers import are_numbers, show
from ..model.level import Level
from ..project.sections.commands import PLACEHOLDER
from ..project.settings import Project
from ..vectors import ZERO, Vec3, vec3
from .approvals import Approval, spell_command
from .processes import ProcessTree
from .programs import find_program

BUILD, GAME = "build", "game"
"""The console's channels."""

_MOST_QUOTED_LINES = 6
_LEVEL_WORD = re.compile(
    r"(?<![\w/\\.-])(?<!\b0 )(?:"
    r"(?P<error>fatal|panic(?:ked)?|traceback|(?-i:[A-Z]\w*(?:Error|Exception))|error)"
    r"|(?P<warn>warn(?:ing)?)|(?P<info>info)|(?P<debug>debug(?=[]:]))|(?P<trace>trace(?=[]:]))"
    r")(?![\w/\\-]|\.\w)",
    re.IGNORECASE,
)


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
    return [str(find_program(command[0], root, system)), *(_filled(argument, start) for argument in command[1:])]


def _filled(argument: str, start: Start) -> str:
    values = {"level": start.level, "file": str(start.file), **dict(zip("xyz", map(show, start.position), strict=True))}
    if argument.startswith("{level}") and start.level.startswith("-"):
        raise LevelError(f'The game would take level "{start.level}" for an option. Give the level another name')
    return PLACEHOLDER.sub(lambda found: found["escaped"] or values[found["name"]], argument)


class Status(StrEnum):
    IDLE = "Idle"
    BUILDING = "Building"
    SUCCESS = "Success"
    FAILED = "Failed"


class Launch:
    """Without a `log`, the programs print to our own terminal. It stops an `earlier` launch, and waits for its end."""

    def __init__(self, approval: Approval, start: Start, log: Log | None, earlier: "Launch | None" = None) -> None:
        approval.require()
        self.status, self.message = Status.BUILDING, f'Building, to play "{start.level}"'
        self._root, self._start, self._log, self._earlier = approval.root, start, log, earlier
        steps = ((BUILD, approval.commands.build), (GAME, approval.commands.play))
        self._steps = deque(step for step in steps if step[1])
        self._trees: dict[str, ProcessTree] = {}
        self._awaited: str | None = None
        self._last_lines, self._first_errors = Log(_MOST_QUOTED_LINES), Log(_MOST_QUOTED_LINES)
        if earlier:
            earlier.stop()

    @property
    def is_under_way(self) -> bool:
        return bool(self._steps or self._awaited)

    @property
    def failure_output(self) -> list[str]:
        """A compiler's first errors say the most, and so do a crashed game's last lines."""
        if self.status is not Status.FAILED:
            return []
        errors = [] if GAME in self._trees else self._first_errors.lines()
        return [line.text for line in errors or self._last_lines.lines()]

    def advance(self) -> bool:
        """Pass on output, and start what is due. Return whether anything is left to run or to end."""
        if self._earlier and self._earlier.advance():
            return True
        self._earlier = None
        status = self._trees[self._awaited].exit_status() if self._awaited else None
        alive = {channel for channel, tree in self._trees.items() if tree.is_alive()}
        for channel, tree in self._trees.items():
            self._hear(channel, tree.new_lines())
        if status:
            ending = f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"
            self._end(Status.FAILED, f"The {self._awaited} {ending}")
        elif status == 0 and self._awaited == BUILD:
            self._awaited = None
        elif status == 0 and GAME not in alive:  # A launcher may leave before the game that it started.
            self._end(Status.IDLE, "The game has ended")
        if self._steps and not self._awaited:
            self._begin(*self._steps.popleft())
        return self.is_under_way or bool(alive)

    def stop(self) -> None:
        if self.is_under_way:
            self._end(Status.IDLE, "Stopped")

    def fail(self, message: str) -> None:
        self._end(Status.FAILED, message, BUILD)

    def kill(self) -> None:
        self.stop()
        if self._earlier:
            self._earlier.kill()
        for tree in self._trees.values():
            tree.kill()

    def _begin(self, channel: str, command: tuple[str, ...]) -> None:
        self._last_lines.clear()
        self._first_errors.clear()
        try:  # The game is sought only now, because the build may have made it.
            arguments = arguments_for(command, self._start, self._root)
            self._say(f"Running {spell_command(arguments)}", "debug", channel)
            self._trees[channel] = ProcessTree(arguments, self._root, captured=self._log is not None)
        except LevelError as error:
            self._end(Status.FAILED, str(error), channel)
            return
        self._awaited = channel
        if channel == GAME:
            self.status, self.message = Status.SUCCESS, f'The game is running, from "{self._start.level}"'

    def _end(self, status: Status, message: str, channel: str | None = None) -> None:
        self._say(message, "error" if status is Status.FAILED else "info", channel or self._awaited or GAME)
        self.status, self.message, self._awaited = status, message, None
        self._steps.clear()
        for tree in self._trees.values():
            tree.stop()

    def _hear(self, channel: str, lines: list[str]) -> None:
        levels = [level_of(line) for line in lines]
        for line, level in zip(lines, levels, strict=True):
            self._say(line, level, channel)
        if lines and channel == self._awaited:
            # Through a log of their own, which makes them fit to be shown.
            self._last_lines.add("\n".join([line for line in lines if line.strip()][-_MOST_QUOTED_LINES:]))
            errors = (line for line, level in zip(lines, levels, strict=True) if level == "error")
            self._first_errors.add("\n".join(islice(errors, _MOST_QUOTED_LINES - len(self._first_errors.lines()))))

    def _say(self, text: str, level: str, channel: str) -> None:
        if self._log:
            self._log.add(text, level, channel)


def level_of(line: str) -> str:
    """Go by the first word that names a level, as compilers and loggers write them."""
    found = _LEVEL_WORD.search(line, 0, 300)
    return (found and found.lastgroup) or "info"
