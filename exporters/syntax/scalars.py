"""How numbers and strings are spelled."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from json.encoder import encode_basestring

from ...core.errors import LevelError

# What YAML forbids or takes for a line break, and what UTF-8 can't hold.
_UNPRINTABLE = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff"
UNPRINTABLE = re.compile(f"[{_UNPRINTABLE}]")

# One rule for keys and values, in blocks and in brackets, so that a string is spelled the same everywhere.
_YAML_PLAIN = re.compile(
    rf"""
    (?! (?: y|n|yes|no|on|off|true|false|null|~|<<|=
          | \+? (?: 0[box][0-9a-f_]+ | [0-9_.]+ (?:e[-+]?[0-9_]+)? | \.inf | \.nan )
        ) \Z
      | [0-9]{{4}}-[0-9][0-9]?-[0-9] | \.\.\. | [-&*!|>'"%@`\s]
    )
    [^:\#,?\[\]{{}}{_UNPRINTABLE}]+ (?<!\s)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SJSON_BARE = re.compile(r"(?!(?:null|true|false|Infinity|NaN)\Z)[A-Za-z_][A-Za-z0-9_]*")


def double_quoted(string: str) -> str:
    """Return a spelling that both JSON and YAML read."""
    quoted = encode_basestring(string)
    return quoted if quoted.isprintable() else UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


@dataclass(frozen=True)
class Spelling:
    """The scalars of one syntax."""

    bare: re.Pattern[str] | None = None  # the strings that need no quotes
    house_quote: str = '"'
    non_finite: bool = False
    longest_key: int | None = None  # in bytes
    # What one file's reader is known to take without quotes, besides:
    is_bare_key: Callable[[str], bool] | None = None
    is_bare_text: Callable[[str], bool] | None = None

    def may_be_bare(self, string: str) -> bool:
        return self.bare is not None and self.bare.fullmatch(string) is not None

    def string(self, string: str, quote: str) -> str:
        """Spell a string with the given quote, or with none, where that is safe; else with double quotes."""
        if not quote and (self.may_be_bare(string) or (self.is_bare_text and self.is_bare_text(string))):
            return string
        if quote == "'" and "'" not in string and "\\" not in string and not UNPRINTABLE.search(string):
            return f"'{string}'"
        return double_quoted(string)

    def strings(self, strings: Sequence[str], quote: str) -> Iterable[str]:
        """Spell many strings as `string` would. Most often none of them holds anything to escape."""
        if quote == '"' and "".join(strings).isprintable():
            return map(encode_basestring, strings)
        distinct = list(set(strings))
        if not quote and self.bare and all(map(self.bare.fullmatch, distinct)):
            return strings
        return map({string: self.string(string, quote) for string in distinct}.__getitem__, strings)

    def numbers(self, numbers: Sequence[float]) -> Iterable[str]:
        """Spell many floats as `number` would. Most often Python spells them so, but for the `.0` of a whole one."""
        distinct = list(set(numbers))
        spelled = repr(distinct)[1:-1] + ", "
        if "e" in spelled or "n" in spelled:
            return map(self.number, numbers)
        texts = dict(zip(distinct, spelled.replace(".0, ", ", ").split(", "), strict=False))
        texts[0.0] = "0"
        return map(texts.__getitem__, numbers)

    def key(self, key: str, quote: str) -> str:
        spelled = self.string(key, quote)
        if not quote and spelled != key and self.is_bare_key and self.is_bare_key(key):
            spelled = key
        if self.longest_key and len(spelled.encode()) > self.longest_key:
            raise LevelError(f"The key {double_quoted(key[:40])}... is too long for YAML. Shorten it")
        return spelled

    def quote_of(self, string: str, token: str) -> str | None:
        """Return the quote that a token's author chose, "" for none, or None if the string left no choice."""
        if token[:1] not in ("'", '"'):
            return ""
        return token[0] if token[0] == "'" or self.house_quote or self.may_be_bare(string) else None

    def real(self, number: float) -> str:
        spelled = self.number(number)
        return spelled if "." in spelled else spelled + ".0"

    def number(self, number: float) -> str:
        if number.is_integer() and abs(number) < 1e16:
            return str(int(number))
        text = float.__repr__(number)
        if "e" in text:
            if 1e-7 <= abs(number) < 1:
                return format(Decimal(text), "f")
            return text if "." in text else text.replace("e", ".0e")  # YAML 1.1 needs the point
        if math.isfinite(number):
            return text
        if not self.non_finite:
            raise LevelError(f"JSON can't hold the value {text}. Replace it with an ordinary number")
        return text.replace("inf", ".inf").replace("nan", ".nan")


JSON_SPELLING = Spelling()
SJSON_SPELLING = Spelling(bare=_SJSON_BARE)
YAML_SPELLING = Spelling(bare=_YAML_PLAIN, house_quote="", non_finite=True, longest_key=1000)
