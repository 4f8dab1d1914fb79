"""Reads TOML within limits, and says what is wrong with it in a user's words."""

import re
import tomllib
from typing import Any

from ..errors import ReadError
from ..limits import MAX_DEPTH, MAX_DIGITS, TOO_DEEP
from .refusals import refuse_conflicts, tiers
from .spans import line_at

_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
# tomllib takes time and memory by the square of a dotted key's length.
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])[ \t]*+(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{{MAX_DEPTH}}}", re.MULTILINE)
_TOO_MANY_DIGITS = f"a number has more than {MAX_DIGITS} digits"
_LIKELY_CAUSES = {
    "\r(?!\n)": "Its lines end as on an old Mac. Save it with LF or CRLF line ends",
    "[\u00a0\u200b\u202f]": "The line holds a no-break or zero-width space, as text from a web page may. Type it again",
    "[\u2018\u2019\u201c\u201d]": 'The line holds curly quotes. Use straight ones: "',
    r'"[^"]*\\[^\\"]': "Write a path with /, since a backslash in quotes starts an escape",
}


def parse_toml(text: str) -> dict[str, Any]:
    refuse_conflicts(text)
    if key := _LONG_KEY.search(text):
        raise ReadError(TOO_DEEP, line_at(text, key.start()))
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _explained(error, text) from None
    except ValueError:
        raise ReadError(_TOO_MANY_DIGITS) from None
    except RecursionError:
        raise ReadError(TOO_DEEP) from None
    for depth, tier in enumerate(tiers(data), 1):
        if depth > MAX_DEPTH:
            raise ReadError(TOO_DEEP)
        if any(isinstance(value, int) and abs(value) >= 10**MAX_DIGITS for value in tier):
            raise ReadError(_TOO_MANY_DIGITS)
    return data


def parse_value(text: str) -> Any:
    """Return the value that a text spells in TOML, or else the text itself."""
    try:
        return parse_toml(f"value = {text}")["value"]
    except ReadError:
        return text


def _explained(error: tomllib.TOMLDecodeError, text: str) -> ReadError:
    cause, _, place = str(error).partition(" (at ")
    lines = text.split("\n")
    number = int(found[1]) if (found := re.match(r"line (\d+)", place)) else len(lines)
    likely = [hint for sign, hint in _LIKELY_CAUSES.items() if re.search(sign, lines[number - 1] + "\n")]
    return ReadError(". ".join([f"this is not valid TOML: {cause}", *likely[:1]]), number)
