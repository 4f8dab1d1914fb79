"""The words in a key, whatever a programmer's habits are."""

import re
from collections.abc import Iterable
from functools import lru_cache

POSITION_WORDS = ("position", "pos", "translation", "translate", "location", "loc")
PARENT_WORDS = frozenset(("parent", "father"))
CHILD_WORDS = frozenset(("children", "child", "childs", "kids"))

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


@lru_cache(maxsize=4096)
def words_in(key: object) -> tuple[str, ...]:
    """Return ("local", "position") for `m_LocalPosition`, `local_position` or `Local Position`."""
    words = tuple(word.lower() for word in _WORD.findall(str(key)))
    return words[1:] if len(words) > 1 and words[0] == "m" else words


def has_word(key: object, words: Iterable[str]) -> bool:
    return not set(words_in(key)).isdisjoint(words)


def ends_in(key: object, words: Iterable[str]) -> bool:
    return not set(words_in(key)[-1:]).isdisjoint(words)


def as_one_word(key: object) -> str:
    """Return `typename` for `$typeName` or `type_name`."""
    return "".join(words_in(key))


def words_along(keys: Iterable[str]) -> set[str]:
    return {word for key in keys for word in words_in(key)}
