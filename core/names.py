"""Compares names as people do, and as the file systems of Windows and macOS do, and makes them safe to show."""

import re
import unicodedata

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def composed(name: str) -> str:
    """Join each letter with its accent, which macOS may store apart."""
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    """Return what names share that differ only by letter case, or by whether an accent is a character of its own."""
    return composed(unicodedata.normalize("NFD", name).casefold())


def without_controls(text: str) -> str:
    """Spell out the characters that a terminal would obey, as JSON does. Tabs and line ends stay."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def printable(text: str) -> str:
    """Leave out what can't be shown on one line."""
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def escaped(text: str) -> str:
    """Spell out what can't be shown on one line, as Python does."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def matches(search: str, text: str) -> bool:
    """Tell whether each word of a search is somewhere in a text."""
    text = folded(text)
    return all(word in text for word in folded(search).split())


def search_rank(search: str, name: str) -> int:
    """A key that sorts the very name first, then those that begin with the search, then those with a word that does."""
    wanted, words = (" " + " ".join(re.split(r"[\s_.-]+", folded(text).strip())) for text in (search, name))
    return [words == wanted, words.startswith(wanted), wanted in words, True].index(True)
