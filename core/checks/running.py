"""Runs the rules at the severities that the project's `[checks]` gives them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from .. import progress
from ..bulk import Steps, finished, without_garbage_collection
from ..geometry.numbers import round_lengths
from ..geometry.space import Space
from ..parsing.tables import Table
from ..project.notes import Note
from ..project.settings import Project, Section
from ..vectors import vec3
from ..wording import counted
from .findings import Finding
from .rule import ERROR, NOTE, OFF, SEVERITIES, WARNING, all_rules
from .subjects import Game


@dataclass(frozen=True)
class Severities(Section):
    """`[checks]`: how seriously the project takes each check."""

    by_code: dict[str, str]
    by_format: dict[str, dict[str, str]]
    """The same for the levels of each layout, with what `[formats.NAME.checks]` changes."""

    @classmethod
    def read(cls, root: Table, project: Project) -> Self:
        by_code = _severities_in(root, {code: rule.severity for code, rule in all_rules().items()})
        return cls(by_code, {name: _severities_in(table, by_code) for name, table in root.tables("formats")})

    def of(self, code: str, game: Game, level: str | None) -> str:
        return self.by_format.get(game.foreign.get(level or "", ""), self.by_code)[code]


def _severities_in(holder: Table, defaults: dict[str, str]) -> dict[str, str]:
    table = holder.table("checks")
    by_code = {code: table.choice(code, default, SEVERITIES) for code, default in defaults.items()}
    table.finish()
    return by_code


@dataclass(frozen=True)
class Problem:
    code: str
    severity: str
    finding: Finding
    note_id: str = ""

    @property
    def message(self) -> str:
        return f"{self.finding.title}: {self.finding.text}" if self.finding.title else self.finding.text


@without_garbage_collection()
def find_problems(game: Game, level_names: Iterable[str] | None = None) -> list[Problem]:
    """Return the problems in some levels (by default all) and those across the game, errors first."""
    return finished(finding_problems(game, level_names))


def finding_problems(game: Game, level_names: Iterable[str] | None = None) -> Steps[list[Problem]]:
    subjects = [game.levels[name] for name in (game.levels if level_names is None else level_names)]
    chosen = game.project.section(Severities)
    problems: list[Problem] = []
    for rule in progress.counted(all_rules().values(), "Checking", batch=1):
        severity = partial(chosen.of, rule.code, game)
        if rule.spans_game:
            found = rule.find(game) if any(severity(name) != OFF for name in (None, *game.foreign)) else ()
        else:
            found = (it for subject in subjects if severity(subject.level.name) != OFF for it in rule.find(subject))
        problems += (Problem(rule.code, own, finding) for finding in found if (own := severity(finding.level)) != OFF)
        yield
    return sorted(problems, key=lambda problem: problem.severity != ERROR)


def tally(problems: Sequence[Problem]) -> str:
    """Say how many there are: `2 errors, 1 warning`."""
    counts = Counter(problem.severity for problem in problems)
    parts = [counted(counts[name], name) for name in (ERROR, WARNING, NOTE) if counts[name]]
    return ", ".join(parts) or "No problems"


def listed_note(note: Note, level: str, space: Space) -> Problem:
    """A note is listed with the problems. It is no rule's finding, so no project can make it fail a check."""
    point = vec3(round_lengths(space.point_to_game(note.position)))
    finding = Finding(level, None, "", " ".join(note.text.split()), point=point)
    return Problem(NOTE, NOTE, finding, note.id)


def unreadable_note(title: str, cause: str) -> Problem:
    text = f"this note can't be read: {cause}. Mend or delete its file"
    return Problem("unreadable-note", NOTE, Finding(None, None, title, text))
