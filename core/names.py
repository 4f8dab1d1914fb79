"""Compares names as people do, and as the file systems of Windows and macOS do."""

import unicodedata


def composed(name: str) -> str:
    """Join each letter with its accent, which macOS may store apart."""
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    """Return what names share that differ only by letter case, or by whether an accent is a character of its own."""
    return composed(unicodedata.normalize("NFD", name).casefold())


def matches(search: str, text: str) -> bool:
    """Tell whether each word of a search is somewhere in a text."""
    text = folded(text)
    return all(word in text for word in folded(search).split())
