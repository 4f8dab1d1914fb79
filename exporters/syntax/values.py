"""The data that documents hold, the marks a caller can put on it, and what counts as equal."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from ...core.values import same_value

TAG = "!"
"""The key under which a YAML map has its local tag, without the `!`. A patched map that lacks it keeps its tag."""


class Real(float):
    """A number that is written with a point even if it is whole. Strict loaders refuse `2` where they want `2.0`."""

    __slots__ = ()


class Inline(dict[str, Any]):
    """A map that is written on one line, with all that it holds."""


class Edited(dict[str, Any]):
    """A new version of the map `original` from `Document.data`, whose text and comments it takes over."""

    def __init__(self, original: dict[str, Any], items: Mapping[str, Any] | Iterable[tuple[str, Any]] = ()) -> None:
        super().__init__(items)
        self.original: dict[str, Any] = original.original if isinstance(original, Edited) else original


class Moved(dict[str, Any]):
    """A map that brings its own text from another place in the file. That has no tag, and no indentation of its own."""

    def __init__(self, items: Mapping[str, Any], text: str, comments: Sequence[str], *, bracketed: bool) -> None:
        super().__init__(items)
        self.text, self.comments, self.bracketed = text, comments, bracketed

    def at(self, margin: str) -> str:
        first, *lines = self.text.split("\n")
        return first + "".join(margin + line if line else margin.rstrip(" \t") for line in lines)


class Row(list[Any]):
    """A list that is written on one line, whatever it holds."""


class Column(list[Any]):
    """A list that is written one item a line, whatever it holds."""


LISTS = (list, tuple)
COLLECTIONS = (dict, list, tuple)
_COLLECTION_TYPES = frozenset({*COLLECTIONS, Inline, Edited, Moved, Row, Column})


def is_flat(items: Iterable[Any]) -> bool:
    """Whether all the items are scalars."""
    return _COLLECTION_TYPES.isdisjoint(map(type, items))


def is_vector(items: Iterable[Any]) -> bool:
    """Whether all the items are numbers."""
    return {int, float, Real}.issuperset(map(type, items))


def with_marks_of(value: dict[str, Any], members: dict[str, Any]) -> dict[str, Any]:
    """Return other members with a map's marks."""
    if isinstance(value, Moved):
        return Moved(members, value.text, value.comments, bracketed=value.bracketed)
    return Edited(value, members) if isinstance(value, Edited) else type(value)(members)


def with_points(value: Any) -> Any:
    """Return a value with every float in it as a `Real`."""
    if isinstance(value, dict):
        return (Inline if isinstance(value, Inline) else dict)(
            zip(value, map(with_points, value.values()), strict=True)
        )
    if isinstance(value, LISTS):
        return list(map(with_points, value))
    return Real(value) if isinstance(value, float) else value


def same_shape(old: Any, new: Any) -> bool:
    """Whether both are maps, or both lists."""
    return isinstance(new, dict) if isinstance(old, dict) else isinstance(old, LISTS) and isinstance(new, LISTS)


def fingerprint(value: Any) -> Hashable:
    """Return something hashable that is equal for those that are the `same_value`."""
    if isinstance(value, dict):
        return frozenset(zip(value, map(fingerprint, value.values()), strict=True))
    if isinstance(value, LISTS):
        return tuple(map(fingerprint, value))
    if isinstance(value, bool) or value != value:
        return repr(value).encode()
    scalar: Hashable = value
    return scalar


def tag_of(value: Any) -> str | None:
    """Return a map's tag. Under that key, anything but a name is an ordinary entry."""
    tag = value.get(TAG) if isinstance(value, dict) else None
    return tag if isinstance(tag, str) and tag and tag.isprintable() else None


def untagged(value: dict[str, Any]) -> dict[str, Any]:
    return with_marks_of(value, {key: item for key, item in value.items() if key != TAG})


def spelled_tag(tag: str) -> str:
    return "!" + quote(tag, safe=";/?:@&=+$,*'()[]")


def stands_for(read: Any, wanted: Any) -> bool:
    """As `same_value`, except that a map which was given without a tag may have kept one."""
    if isinstance(read, dict) and isinstance(wanted, dict):
        keys = read.keys() if TAG in wanted else read.keys() - {TAG}
        return keys == wanted.keys() and all(stands_for(read[key], item) for key, item in wanted.items())
    if isinstance(read, LISTS) and isinstance(wanted, LISTS):
        return len(read) == len(wanted) and all(map(stands_for, read, wanted))
    return same_value(read, wanted)
