"""What the writers of all languages share."""

import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from ...core.values import Value, spell
from .identifiers import Namespace, pascal
from .model import Member, Model, Struct

WIDTH = 100

_SLOT = re.compile(r"^( *)//@ (\w+)\n", re.MULTILINE)
_SPACE_IN_NUMBERS = re.compile(r"(?<=\d,) (?=-?\d)|(?<=Default:) ")
_FIRST_TO_BE_NAMED = ("common", "kind", "component", "record", "enum")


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
