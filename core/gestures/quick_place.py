"""The Quick Place prompt: `door TownDoor` is a kind, or the start of one, and then a name."""

from ..errors import LevelError
from ..project.kind_tables import SPLINE
from ..project.settings import Project


def completions(text: str, project: Project) -> list[tuple[str, str]]:
    """Return each way to complete what has been typed, with its help."""
    word, name = _split(text)
    return [(f"{kind} {name}".rstrip(), project.kinds[kind].help) for kind in _matching(word, project)]


def parse(text: str, project: Project) -> tuple[str, str]:
    """Return the kind and the name, which may be empty."""
    word, name = _split(text)
    if not word:
        raise LevelError('Type a kind and a name, such as "door TownDoor"')
    kinds = _matching(word, project)
    kinds = [kind for kind in kinds if kind != SPLINE] or kinds  # "sp" stays a spawner, as in earlier scripts.
    if len(kinds) > 1:
        raise LevelError(f'"{word}" could be {" or ".join(kinds)}. Type more of it')
    return project.defined_kind(kinds[0] if kinds else word).name, name


def _split(text: str) -> tuple[str, str]:
    word, _, name = text.strip().partition(" ")
    return word, name.strip()


def _matching(word: str, project: Project) -> list[str]:
    if word in project.kinds:
        return [word]
    starting = [kind for kind in project.kinds if kind.casefold().startswith(word.casefold())]
    return [kind for kind in starting if kind.casefold() == word.casefold()] or starting
