"""Counts and lists in messages."""

from collections.abc import Sequence


def counted(count: float, noun: str, plural: str = "") -> str:
    number = f"{count:g}" if isinstance(count, float) else count
    return f"{number} {noun if count == 1 else plural or noun + 's'}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def first_few(names: Sequence[str], most: int) -> str:
    """Join the first names and count the rest: `a, b and 3 more`."""
    listed = ", ".join(names[:most])
    return f"{listed} and {len(names) - most} more" if len(names) > most else listed
