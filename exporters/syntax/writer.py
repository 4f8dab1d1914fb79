"""Data to new text, in a given style.

A `margin` is what starts another line at the depth of a value's key or bracket: the line end and the indentation.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ...core.bulk import Memo
from .scalars import Spelling
from .templates import Hole, Presented, write_all
from .values import COLLECTIONS, LISTS, Column, Inline, Moved, Real, Row, is_flat, spelled_tag, tag_of, untagged


@dataclass(frozen=True)
class Style:
    """A file's habits. The defaults are the house style."""

    indent: str = "  "
    colon: str = ": "
    key_quote: str | None = None  # None: as is usual in the syntax
    string_quote: str | None = None
    # Between entries that have a line each, and after the last:
    line_comma: str = ","
    last_comma: str = ""
    # On one line:
    map_comma: str = ", "
    list_comma: str = ", "
    map_padding: str = ""
    list_padding: str = ""
    # Whether lists of numbers, and of other scalars, stay on one line:
    inline_vectors: bool = True
    inline_words: bool = True
    # In YAML's blocks:
    list_indent: str = "  "
    dash: str = "- "  # before a block
    empties_below: bool = False  # whether [] and {} stand on the line below their key


def takes_lines(value: Any) -> bool:
    """Whether a value is written with a line for each entry."""
    if isinstance(value, dict):
        return bool(value) and not isinstance(value, Inline)
    if type(value) in (Column, Presented):
        return bool(value)
    return isinstance(value, LISTS) and not is_flat(value) and type(value) is not Row


def is_block(value: Any) -> bool:
    """As `takes_lines`, in YAML, where a tag is no entry."""
    if type(value) is Moved:
        return not value.bracketed
    return takes_lines(value) and not (len(value) == 1 and tag_of(value))


def comments_above(value: Any, margin: str) -> str:
    return "".join(comment + margin for comment in value.comments) if type(value) is Moved else ""


class Writer:
    """Writes with brackets: JSON, SJSON and YAML's flow style."""

    def __init__(self, spelling: Spelling, style: Style) -> None:
        self.style = style
        key_quote = spelling.house_quote if style.key_quote is None else style.key_quote
        string_quote = spelling.house_quote if style.string_quote is None else style.string_quote
        if not spelling.house_quote and not style.colon.endswith(" "):
            key_quote = key_quote or '"'  # YAML reads a:1 as one word
        self.keys: Memo[str, str] = Memo(lambda key: spelling.key(key, key_quote) + style.colon)
        self._by_base: dict[type, Callable[[Any], str]] = {
            type(None): {None: "null"}.__getitem__,
            bool: {True: "true", False: "false"}.__getitem__,
            int: Memo(int.__repr__).__getitem__,
            float: Memo(spelling.number).__getitem__,
            Real: Memo(spelling.real).__getitem__,
            str: Memo[str, str](lambda string: spelling.string(string, string_quote)).__getitem__,
            Hole: Hole.written,
            dict: self._inline_map,
            list: self._inline_list,
            tuple: self._inline_list,
        }
        self._by_type = Memo(self._inline_function)
        self._spelling, self._string_quote = spelling, string_quote

    def document(self, data: Any) -> str:
        return self.bracketed(data, "\n") + "\n"

    def inline(self, value: Any) -> str:
        return self._by_type[type(value)](value)

    def bracketed(self, value: Any, margin: str) -> str:
        if not takes_lines(value):
            return self._by_type[type(value)](value)
        if type(value) is Moved and value.bracketed:
            return value.at(margin)
        style, keys, by_type, write = self.style, self.keys, self._by_type, self.bracketed
        inner = margin + style.indent
        if isinstance(value, dict):
            opener, closer = "{}"
            lines = [
                keys[key] + (write(item, inner) if isinstance(item, COLLECTIONS) else by_type[type(item)](item))
                for key, item in value.items()
            ]
        else:
            opener, closer = "[]"
            lines = write_all(value, lambda item: comments_above(item, inner) + write(item, inner), self._column)
        return f"{opener}{inner}{(style.line_comma + inner).join(lines)}{style.last_comma}{margin}{closer}"

    def _column(self, scalars: Sequence[Any], types: set[type]) -> Iterable[str]:
        if types == {str}:
            return self._spelling.strings(scalars, self._string_quote)
        if types == {float}:
            return self._spelling.numbers(scalars)
        return map(self._by_type[next(iter(types))] if len(types) == 1 else self.inline, scalars)

    def _inline_function(self, kind: type) -> Callable[[Any], str]:
        for base in kind.__mro__:
            if base in self._by_base:
                return self._by_base[base]
        raise TypeError(f"A {kind.__name__} is not plain data")

    def _inline_map(self, value: dict[str, Any]) -> str:
        if not value:
            return "{}"
        if type(value) is Moved and value.bracketed and "\n" not in value.text:
            return value.text
        style, keys, by_type = self.style, self.keys, self._by_type
        entries = style.map_comma.join([keys[key] + by_type[type(item)](item) for key, item in value.items()])
        return f"{{{style.map_padding}{entries}{style.map_padding}}}"

    def _inline_list(self, value: list[Any]) -> str:
        if not value:
            return "[]"
        style, by_type = self.style, self._by_type
        items = style.list_comma.join([by_type[type(item)](item) for item in value])
        return f"[{style.list_padding}{items}{style.list_padding}]"


class YamlWriter(Writer):
    """Adds YAML's blocks and tags."""

    def document(self, data: Any) -> str:
        return (self.block(data, "\n") if is_block(data) else self.inline(data)) + "\n"

    def bracketed(self, value: Any, margin: str) -> str:
        if tag := tag_of(value):
            return f"{spelled_tag(tag)} {super().bracketed(untagged(value), margin)}"
        return super().bracketed(value, margin)

    def block(self, value: Any, margin: str) -> str:
        """Write a non-empty collection's entries at the margin, which is left off the first line."""
        if not isinstance(value, dict):
            dash = self.style.dash
            inner = margin + " " * len(dash)

            def write(item: Any) -> str:
                above = comments_above(item, margin)
                if not is_block(item):
                    return f"{above}- {self.inline(item)}"
                return above + ("- " if tag_of(item) else dash) + self.block(item, inner)

            return margin.join(write_all(value, write, self._column))
        if tag := tag_of(value):
            return spelled_tag(tag) + margin + self.block(untagged(value), margin)
        if type(value) is Moved:
            return value.at(margin)
        keys, by_type = self.keys, self._by_type
        return margin.join(
            [
                keys[key].rstrip() + self.below(item, margin)
                if isinstance(item, COLLECTIONS) and self.goes_below(item)
                else keys[key] + by_type[type(item)](item)
                for key, item in value.items()
            ]
        )

    def goes_below(self, collection: Any) -> bool:
        return is_block(collection) if collection else self.style.empties_below

    def below(self, value: Any, margin: str) -> str:
        """Write a collection on the lines below its key."""
        if not value:
            return margin + self.style.indent + self.inline(value)
        inner = margin + (self.style.indent if isinstance(value, dict) else self.style.list_indent)
        return (" " if tag_of(value) else inner) + self.block(value, inner)

    def _inline_map(self, value: dict[str, Any]) -> str:
        if tag := tag_of(value):
            return f"{spelled_tag(tag)} {super()._inline_map(untagged(value))}"
        return super()._inline_map(value)
