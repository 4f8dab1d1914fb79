"""Turns any name into an identifier that is valid, and is used once."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count

_WORD = re.compile(r"[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z0-9\x80-\uffff]+")
_OF_A_WORD = ("Ll", "Lm", "Lo", "Lu", "Mc", "Mn", "Nd")


def words(name: str) -> list[str]:
    """Split at case and punctuation. Accents are dropped, and other scripts are kept where compilers take them."""
    plain = "".join(it if it.isascii() or _is_portable(it) else _spelled_out(it) for it in _unaccented(name))
    return [word.lower() for word in _WORD.findall(plain)] or list(map(_code_of, name)) or ["empty"]


def in_ascii(name: str) -> str:
    """Spell other scripts by code point."""
    spelled = "".join(it if it.isascii() else _spelled_out(it) for it in _unaccented(name))
    return spelled if name.isascii() or spelled.strip() else " ".join(map(_code_of, name))


def _unaccented(name: str) -> str:
    """Only Latin letters lose their marks, which elsewhere tell words apart."""
    parts = unicodedata.normalize("NFKD", name.replace("ß", "ss"))
    return unicodedata.normalize("NFC", re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+", "", parts))


def _is_portable(letter: str) -> bool:
    """A compiler may know an old Unicode, and C# takes only what fits in 16 bits."""
    is_old = ord(letter) <= 0xFFFF and unicodedata.ucd_3_2_0.category(letter) in _OF_A_WORD
    return is_old and f"_{letter}".isidentifier() and unicodedata.category(letter) in _OF_A_WORD


def _spelled_out(letter: str) -> str:
    return f" {_code_of(letter)} " if letter.isalnum() else " "


def _code_of(letter: str) -> str:
    return f"u{ord(letter):x}"


def snake(name: str) -> str:
    return _without_leading_digit("_".join(words(name)))


def pascal(name: str) -> str:
    return _without_leading_digit("".join(map(str.capitalize, words(name))))


def _without_leading_digit(identifier: str) -> str:
    return identifier if identifier[0].isalpha() else f"_{identifier}"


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
