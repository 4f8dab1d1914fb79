"""Turns any name into an identifier that is valid, and is used once."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count

_WORD = re.compile(r"[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z0-9]+")


def words(name: str) -> list[str]:
    """Split at case and punctuation. Accents are dropped, and other scripts are spelled by code point."""
    letters = (it for it in unicodedata.normalize("NFKD", name.replace("ß", "ss")) if not unicodedata.combining(it))
    plain = "".join(it if it.isascii() or not it.isalnum() else f" {_code_of(it)} " for it in letters)
    return [word.lower() for word in _WORD.findall(plain)] or list(map(_code_of, name)) or ["empty"]


def _code_of(letter: str) -> str:
    return f"u{ord(letter):x}"


def snake(name: str) -> str:
    return _without_leading_digit("_".join(words(name)))


def pascal(name: str) -> str:
    return _without_leading_digit("".join(map(str.capitalize, words(name))))


def _without_leading_digit(identifier: str) -> str:
    return f"_{identifier}" if identifier[0].isdigit() else identifier


class Namespace:
    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._reserved = frozenset(reserved)
        self._taken = set(self._reserved)

    def claim(self, wanted: str, suffix: str = "") -> str:
        """Return the first that is free of: the name, the name with the suffix, and that with a number."""
        second = wanted + (suffix or "_" * (wanted in self._reserved))
        numbered = (f"{wanted}{suffix}_{number}" for number in count(2))
        name = next(it for it in chain((wanted, second), numbered) if it not in self._taken)
        self._taken.add(name)
        return name

    def claim_all(self, names: dict[str, str]) -> dict[str, str]:
        """Take the identifier that each key would like. A key that is spelled so already has the first right to it."""
        claimed = {key: self.claim(names[key]) for key in sorted(names, key=lambda key: names[key] != key)}
        return {key: claimed[key] for key in names}
