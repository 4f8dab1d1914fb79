"""The limits on what is read, and the refusals that all syntaxes share."""

import math
import re
from collections.abc import Iterator
from typing import Any

from ..errors import ReadError
from ..limits import MAX_DIGITS
from ..names import escaped
from .spans import line_at

MAX_ALIASED_VALUES = 2_000_000

EMPTY = "The file is empty"

_CONFLICT_MARKER = re.compile(r"(?<![^\r\n])(?:<{7}|>{7})(?!\S)")
_COMMENT_KEY = re.compile(r"//+|#+|[_$]+comments?_*", re.IGNORECASE)
_HEX_ID = re.compile(r"(?=.{6})[0-9]+[eE][0-9]+")


def may_repeat(key: object) -> bool:
    """Whether a key is one that people use for comments. Of any other, a reader would silently drop a value."""
    return isinstance(key, str) and _COMMENT_KEY.fullmatch(key) is not None


def cut_off(what: str) -> str:
    return f"The file ends in the middle of {what}. It was cut off, or a closing bracket or quote is missing"


def duplicate(key: object) -> str:
    return f'Duplicate key "{excerpt(str(key))}". Remove or rename one of the two'


def excerpt(text: str) -> str:
    """Shorten a piece of the file for a message, and make it safe to print."""
    return escaped(text[:40]) + ("..." if len(text) > 40 else "")


def refuse_conflicts(text: str) -> None:
    """Look for git's markers before parsing, since YAML can take them for data."""
    # One character is found many times as quickly as seven.
    if any(sign in text and sign * 7 in text for sign in "<>") and (marker := _CONFLICT_MARKER.search(text)):
        raise ReadError("this is a merge-conflict marker. Resolve the conflict first", line_at(text, marker.start()))


def read_integer(token: str, base: int = 10) -> int:
    """Raise ValueError, with a cause for the user, if the token is absurdly long."""
    if len(token.lstrip("+-")) > MAX_DIGITS:
        raise ValueError(f"The number {excerpt(token)} is too long: it has more than {MAX_DIGITS} digits")
    return int(token, base)


def read_float(token: str) -> float | str:
    """What would turn into infinity is text if it looks like an id, as `12e4567` does, and else a ValueError."""
    number = float(token)
    if math.isinf(number):
        if _HEX_ID.fullmatch(token):
            return token
        raise ValueError(f"The number {excerpt(token)} is too large")
    return number


def tiers(value: Any) -> Iterator[list[Any]]:
    """Yield the items of a collection, then all their items, and so on: one list for each level of nesting."""
    tier = [value]
    while any(issubclass(kind, dict | list) for kind in set(map(type, tier))):
        collections, tier = [item for item in tier if isinstance(item, dict | list)], []
        for collection in collections:
            tier += collection.values() if isinstance(collection, dict) else collection
        yield tier
