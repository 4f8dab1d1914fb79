"""Reads JSON as people leave it, and SJSON, which takes in a script that only defines a literal.

The outer two levels are read here, which finds where each entity stands. Every value below them is first offered to
the standard library's C scanner, and is read here only if that refuses: for a comment, say, or to name an error.
"""

import json
import math
import re
from sys import intern
from typing import Any, NoReturn

from ..bulk import Memo
from ..errors import ReadError
from ..limits import MAX_DEPTH, TOO_DEEP
from ..values import same_value
from . import refusals
from .refusals import excerpt
from .spans import Container, Entry, Repeat, has_break, line_at, skip

_OUTER_LEVELS = 2
# A refusal from the C scanner costs a count of all lines before it, so a file that keeps causing them goes without.
_SCANNER_ATTEMPTS = 50

_SPACE = r"(?:[ \t\r\n]++|//[^\r\n]*+|/\*.*?\*/)*+"
_BLANK = re.compile(_SPACE, re.DOTALL)
_COMMA = re.compile(f"{_SPACE}(,{_SPACE})?", re.DOTALL)
_REST_OF_LINE = re.compile(r"(?:[ \t]*+(?:,|//[^\r\n]*+|/\*.*?\*/))*+[ \t]*", re.DOTALL)
_COMMENT = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_OPENING_SEPARATOR = re.compile(r"\n[ \t]*+[,:]")
_WORD = re.compile(r"[\w.+-]+")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_JSON_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_SJSON_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]*)(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?")
_SCRIPT_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_SCRIPT_KEY = re.compile(r"[\w$]+")
_SCRIPT_OPENING = re.compile(
    rf"""
    (?: ["']use\ strict["'] ;? {_SPACE} )?
    (?: export \s+ default | return
      | (?: (?:export\s+)? (?:var|let|const) \s+ [\w$]+ | [\w$]+ (?:\.[\w$]+|\[["'][^"']*["']\])+ | (?P<name>[\w$]+) )
        \s* =
    ) {_SPACE} (?=[\[{{])
    """,
    re.VERBOSE | re.DOTALL,
)
_SCRIPT_ENDING = re.compile(r"^(?!.*//).*[\]}];\s*\Z", re.MULTILINE)
_HEX = re.compile(r"0[xX][0-9a-fA-F]+")
_STRING_BODY = {quote: re.compile(rf"(?:[^{quote}\\\x00-\x1f]++|\\\r\n|\\.)*+", re.DOTALL) for quote in "\"'"}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {'"': '"', "\\": "\\", "/": "/", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_CONSTANTS = {"null": None, "true": True, "false": False}
_NON_FINITE = {"NaN": math.nan, "Infinity": math.inf, "+Infinity": math.inf, "-Infinity": -math.inf}


def join_surrogates(string: str) -> str:
    """Make one character of each pair of escapes that stands for one."""
    return string.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _number(token: str) -> int | float | str:
    return refusals.read_integer(token) if token.lstrip("+-").isdigit() else refusals.read_float(token)


def _map_without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = {intern(key): value for key, value in pairs}  # Or each entity would have copies of all its keys.
    if len(result) < len(pairs):
        raise ValueError
    return result


def _refuse_constant(token: str) -> NoReturn:
    raise ValueError(token)


def _script_start(text: str) -> int | None:
    """Return where the literal starts, if the text is JavaScript such as `var level = {...};`."""
    opening = _SCRIPT_OPENING.match(text, skip(_BLANK, text, 0))
    # But for its semicolon, `level = {...};` would be SJSON with one key.
    if opening is None or (opening["name"] and not _SCRIPT_ENDING.search(text.rstrip()[-200:])):
        return None
    return opening.end()


class JsonReader:
    """Methods take the position at which something starts, and return it with the position after it."""

    def __init__(self, text: str, *, sjson: bool, is_lenient: bool = False) -> None:
        """A text that is never written again can be read leniently: a key may repeat, and a number be infinite."""
        self.text = text
        self.sjson = sjson
        self.repeat: tuple[str, int] | None = None
        """The first key that stands twice with one value, and its position."""
        self._is_lenient = is_lenient
        self._script_start = _script_start(text) if sjson else None
        self.is_script = self._script_start is not None
        self._is_odin = sjson and not self.is_script
        self._number = _SCRIPT_NUMBER if self.is_script else _SJSON_NUMBER if sjson else _JSON_NUMBER
        self._numbers = Memo(_number)
        self._decode = json.JSONDecoder(
            object_pairs_hook=_map_without_duplicates,
            parse_int=self._numbers.__getitem__,
            parse_float=self._numbers.__getitem__,
            parse_constant=_refuse_constant,
        ).raw_decode
        # The C scanner would let through the one piece of strict JSON that Odin refuses.
        self._attempts = 0 if self._is_odin and _OPENING_SEPARATOR.search(text) else _SCANNER_ATTEMPTS

    def root(self) -> Entry:
        text = self.text
        start = self._script_start or skip(_BLANK, text, 0)
        if start == len(text):
            raise ReadError(refusals.EMPTY, 1)
        inner: Container | None
        if self.sjson and self._starts_with_key(start):
            value, inner = self._collection(start, "", 0)
            end = inner.end = skip(_REST_OF_LINE, text, inner.entries[-1].end)
        else:
            value, end, inner = self._value(start, 0)
            rest = skip(_BLANK, text, end)
            if rest < len(text) and not (self.sjson and inner):  # Odin ignores what follows a closed root
                self._fail(f"There is more after the end of the data: {self._found(rest)}. Check the brackets", rest)
        self._numbers.clear()
        return Entry(None, value, start, start, start, end, end, inner=inner)

    def reopen(self, entry: Entry) -> Container:
        """Find the spans within a collection that has been read before."""
        is_map = isinstance(entry.value, dict)
        _, container = self._collection(entry.value_start + 1, "}" if is_map else "]", _OUTER_LEVELS)
        # Callers know values by their identity, so the copies that were just read won't do.
        children = (child for child in container.entries if type(child.key) is not Repeat)
        for child, value in zip(children, entry.value.values() if is_map else entry.value, strict=True):
            child.value = value
        return container

    def _starts_with_key(self, start: int) -> bool:
        end = self._string(start)[1] if self.text[start] in "\"'" else skip(_NAME, self.text, start)
        return end > start and self.text.startswith((":", "="), skip(_BLANK, self.text, end))

    def _value(self, start: int, depth: int) -> tuple[Any, int, Container | None]:
        first = self.text[start : start + 1]
        if first not in ("{", "["):
            value, end = self._string(start) if first == '"' or (first == "'" and self.sjson) else self._word(start)
            return value, end, None
        if depth >= MAX_DEPTH:
            self._fail(TOO_DEEP, start)
        if depth >= _OUTER_LEVELS and self._attempts:
            try:
                value, end = self._decode(self.text, start)
                if self._fits(value, start, end, MAX_DEPTH - depth):
                    return value, end, None
            except (ValueError, RecursionError):
                pass
            self._attempts = max(self._attempts - 1, 0)
        value, inner = self._collection(start + 1, "}" if first == "{" else "]", depth)
        return value, inner.end + 1, inner if depth < _OUTER_LEVELS else None

    def _fits(self, value: Any, start: int, end: int, levels: int) -> bool:
        if self.text.count("[", start, end) + self.text.count("{", start, end) <= levels:
            return True
        return sum(1 for _ in refusals.tiers(value)) <= levels

    def _collection(self, start: int, closer: str, depth: int) -> tuple[Any, Container]:
        """Read entries up to the closer, which is "" for the end of the text."""
        text = self.text
        is_map = closer != "]"
        entries: list[Entry] = []
        members: dict[str, Any] = {}
        position = skip(_BLANK, text, start)
        while text[position : position + 1] != closer:
            key, key_end, value_start = None, position, position
            if is_map:
                key, key_end = self._key(position)
                value_start = self._colon(key, key_end)
            value, end, inner = self._value(value_start, depth + 1)
            entries.append(Entry(key, value, position, key_end, value_start, end, end, inner=inner))
            if key in members:
                self._check_repeat(key, position, is_same=same_value(members[key], value))
                entries[-1].key = Repeat(key)
            elif key is not None:
                members[key] = value
            position = self._comma(end, closer)
        data = members if is_map else [entry.value for entry in entries]
        return data, Container(entries, start, position, bracketed=bool(closer))

    def _check_repeat(self, key: str, position: int, *, is_same: bool) -> None:
        if self._is_lenient or refusals.may_repeat(key):
            return
        if self._is_odin or not is_same:  # Odin refuses any repeat.
            self._fail(refusals.duplicate(key), position)
        self.repeat = self.repeat or (key, position)

    def _comma(self, start: int, closer: str) -> int:
        gap = _COMMA.match(self.text, start)
        assert gap is not None  # the pattern matches nothing too
        comma, end = gap.start(1), gap.end()
        if comma < 0 and not self._is_odin and not self.text.startswith(closer, end):
            self._expected(f'a comma or "{closer}"', end)
        if comma > start and self._is_odin and self._breaks_line(start, comma):
            self._fail("A line can't start with a comma. Move it to the end of the line before", comma)
        return end

    def _colon(self, key: str, start: int) -> int:
        position = skip(_BLANK, self.text, start)
        if not self.text.startswith((":", "=") if self.sjson else ":", position):
            separator = '"=" or ":"' if self.sjson else '":"'
            self._expected(f'{separator} after the key "{excerpt(key)}"', position)
        if self._is_odin and self._breaks_line(start, position):
            self._fail(f'A line can\'t start with "{self.text[position]}". Move it up beside its key', position)
        return skip(_BLANK, self.text, position + 1)

    def _breaks_line(self, start: int, end: int) -> bool:
        return has_break(self.text, start, end) and has_break(_COMMENT.sub("", self.text[start:end]))

    def _key(self, start: int) -> tuple[str, int]:
        if self.text.startswith(('"', "'") if self.sjson else '"', start):
            return self._string(start)
        name = (_SCRIPT_KEY if self.is_script else _NAME).match(self.text, start) if self.sjson else None
        if name is None:
            self._expected("a key" if self.sjson else "a key in double quotes", start)
        if self._is_odin and (name[0] in _CONSTANTS or name[0] in _NON_FINITE):
            self._fail(f"As a key, {name[0]} needs quotes around it", start)
        return name[0], name.end()

    def _word(self, start: int) -> tuple[Any, int]:
        end = skip(_WORD, self.text, start)
        word = self.text[start:end]
        try:
            if self._number.fullmatch(word):
                return self._numbers[word], end
            if self.sjson and _HEX.fullmatch(word):
                return refusals.read_integer(word, 16), end
        except ValueError as error:
            self._fail(str(error), start)
        if word in _CONSTANTS:
            return _CONSTANTS[word], end
        if word in _NON_FINITE:
            if not (self.sjson or self._is_lenient):
                self._fail(f"JSON can't hold the value {word}. Replace it with an ordinary number", start)
            return _NON_FINITE[word], end
        if self.sjson and _NAME.fullmatch(word):
            return word, end
        return self._no_value(word, start)

    def _no_value(self, word: str, start: int) -> NoReturn:
        end = start + len(word)
        if word and start and end == len(self.text) and not self.sjson:  # SJSON may end with a value
            self._fail(refusals.cut_off("a value"), start)
        if word and word[0] in "+-.0123456789":
            self._fail(f'"{excerpt(word)}" is not a number. Write numbers like 12, -3 or 0.5', start)
        self._expected("a value (text goes in double quotes)" if word else "a value", start)

    def _string(self, start: int) -> tuple[str, int]:
        text, quote = self.text, self.text[start]
        end = skip(_STRING_BODY[quote], text, start + 1)
        stop = text[end : end + 1]
        if stop in ("", "\\"):
            self._fail(refusals.cut_off("a text"), start)
        if stop in "\r\n":
            self._fail("This text has no closing quote on its line", start)
        if stop != quote:
            self._fail(f"This text holds a control character. Remove it, or write it as \\u{ord(stop):04x}", end)
        body = text[start + 1 : end]
        return self._unescaped(body, start + 1) if "\\" in body else body, end + 1

    def _unescaped(self, body: str, start: int) -> str:
        parts, position = [], 0
        for escape in _ESCAPE.finditer(body):
            parts.append(body[position : escape.start()])
            code, position = escape[1], escape.end()
            if len(code) > 1:
                parts.append(chr(int(code[1:], 16)))
            elif code in _ESCAPED or (code == "'" and self.sjson):
                parts.append(_ESCAPED.get(code, code))
            elif code in "\r\n" and self.is_script:
                position += body.startswith("\r\n", position - 1)  # the string goes on in the next line
            elif code in "\r\n" and self.sjson:
                break  # Odin drops the rest of the string
            else:
                cause = f'"\\{excerpt(code)}" means nothing in a text. Write a backslash as \\\\, or use / in a path'
                self._fail(cause, start + escape.start())
        else:
            parts.append(body[position:])
        return join_surrogates("".join(parts))

    def _found(self, position: int) -> str:
        return f'"{excerpt(self.text[position : max(skip(_WORD, self.text, position), position + 1)])}"'

    def _expected(self, what: str, position: int) -> NoReturn:
        if position >= len(self.text):
            self._fail(refusals.cut_off("a list or map"), len(self.text.rstrip()))
        if self.text.startswith("/*", position):
            self._fail(refusals.cut_off("a comment"), position)
        self._fail(f"Expected {what}, but found {self._found(position)}", position)

    def _fail(self, cause: str, position: int) -> NoReturn:
        raise ReadError(cause, line_at(self.text, position)) from None
