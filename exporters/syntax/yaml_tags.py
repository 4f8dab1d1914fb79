"""A map's local tag, such as `!Transform`, is data: the value of the key `TAG`."""

import re
from typing import Any
from urllib.parse import quote

from .values import LISTS, TAG, Edited, Inline, Moved, same

PROPERTY = re.compile(r"!\S*|&[^\s,\[\]{}]*")
""".NET's writers put commas and square brackets in a tag, so only a blank ends it."""


def tag_of(value: Any) -> str | None:
    """Return a map's tag. Under that key, anything but a name is an ordinary entry."""
    tag = value.get(TAG) if isinstance(value, dict) else None
    return tag if isinstance(tag, str) and tag and tag.isprintable() else None


def untagged(value: dict[str, Any]) -> dict[str, Any]:
    members = {key: item for key, item in value.items() if key != TAG}
    if isinstance(value, Moved):
        return Moved(members, value.text, value.comments, bracketed=value.bracketed)
    if isinstance(value, Edited):
        return Edited(value.original, members)
    return Inline(members) if isinstance(value, Inline) else members


def spelled_tag(tag: str) -> str:
    return "!" + quote(tag, safe=";/?:@&=+$,*'()[]")


def stands_for(read: Any, wanted: Any) -> bool:
    """As `same`, except that a map which was given without a tag may have kept one."""
    if isinstance(read, dict) and isinstance(wanted, dict):
        keys = read.keys() if TAG in wanted else read.keys() - {TAG}
        return keys == wanted.keys() and all(stands_for(read[key], item) for key, item in wanted.items())
    if isinstance(read, LISTS) and isinstance(wanted, LISTS):
        return len(read) == len(wanted) and all(map(stands_for, read, wanted))
    return same(read, wanted)
