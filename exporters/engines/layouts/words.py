"""The words in a key, whatever a programmer's habits are."""

import re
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
