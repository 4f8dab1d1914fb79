"""What the writers of all languages share: templates, comments, and identifiers that are valid and used once."""

import re
import textwrap
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path
from typing import ClassVar

from ...core.values import Value, spell
from .model import Member, Model, Struct

WIDTH = 100

_SLOT = re.compile(r"^( *)//@ (\w+)\n", re.MULTILINE)
_SPACE_IN_NUMBERS = re.compile(r"(?<=\d,) (?=-?\d)|(?<=Default:) ")
_FIRST_TO_BE_NAMED = ("common", "kind", "component", "record", "enum")
_WORD = re.compile(r"[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z0-9\x80-\uffff]+")
_OF_A_WORD = ("Ll", "Lm", "Lo", "Lu", "Mc", "Mn", "Nd")


class Language(ABC):
    """A template has lines such as `//@ types`, and `slots` gives the code for each."""

    file_name: ClassVar[str]
    indent: ClassVar[str] = "    "
    reserved_types: ClassVar[str]
    """The words that a project's type can't be called, because the template or the language needs them."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.type_names = Namespace(self.reserved_types.split())
        in_turn = sorted(model.all_types(), key=lambda it: _FIRST_TO_BE_NAMED.index(it.role))
        self.names = {it: self.type_names.claim(self.type_name(it.name), pascal(it.role)) for it in in_turn}

    def type_name(self, name: str) -> str:
        return pascal(name)

    @abstractmethod
    def slots(self) -> dict[str, Iterable[str]]:
        """Return the lines for each slot of the template."""

    @abstractmethod
    def comment(self, text: str) -> list[str]:
        """Return the lines of a comment that documents what follows it, or none if there is no text."""

    def code(self) -> str:
        slots = self.slots()

        def filled(slot: re.Match[str]) -> str:
            return textwrap.indent("".join(f"{line}\n" for line in slots[slot[2]]), slot[1])

        return _SLOT.sub(filled, template(self.file_name))

    def block(self, opening: str, lines: Iterable[str], closing: str = "}") -> list[str]:
        return [opening, *(line and self.indent + line for line in lines), closing]

    def listed(self, opening: str, items: list[str], closing: str) -> list[str]:
        """Put items on one line if they fit, and else each on its own."""
        line = opening + ", ".join(items) + closing
        if len(line) <= WIDTH:
            return [line]
        return self.block(opening.rstrip(), (f"{item}," for item in items), closing.lstrip())


def template(name: str) -> str:
    return (Path(__file__).with_name("templates") / name).read_text(encoding="utf-8")


def paragraphs(blocks: Iterable[list[str]]) -> list[str]:
    return [line for block in blocks for line in ("", *block)][1:]


def wrapped(text: str) -> list[str]:
    """Break a comment's text into lines that hold nothing that a compiler takes for a line's end or a control."""
    words = "".join(letter if letter.isprintable() else " " for letter in text).split()
    phrases = _SPACE_IN_NUMBERS.sub("\0", " ".join(words))
    lines = textwrap.wrap(phrases, WIDTH - 12, break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]


def sentence(text: str) -> str:
    text = text.strip()
    return f"{text}." if text[-1:].isalnum() else text


def with_default(member: Member) -> str:
    if member.default in (None, "", [], {}) or isinstance(member.type, Struct):
        return sentence(member.help)
    return f"{sentence(member.help)} Default: {spell(_plainly(member.default))}."


def _plainly(value: Value) -> Value:
    if isinstance(value, list):
        return list(map(_plainly, value))
    return int(value) if isinstance(value, float) and repr(value).endswith(".0") else value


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
