"""Lists notes along with the problems. They are no rule's findings, so no project can make them fail a check."""

from ..geometry.numbers import round_lengths
from ..geometry.space import Space
from ..project.notes import Note
from ..vectors import vec3
from .findings import Finding
from .rule import NOTE
from .running import Problem


def listed(note: Note, level: str, space: Space) -> Problem:
    point = vec3(round_lengths(space.point_to_game(note.position)))
    finding = Finding(level, None, "", " ".join(note.text.split()), point=point)
    return Problem(NOTE, NOTE, finding, note.id)


def listed_as_unreadable(title: str, cause: str) -> Problem:
    text = f"this note can't be read: {cause}. Mend or delete its file"
    return Problem("unreadable-note", NOTE, Finding(None, None, title, text))
