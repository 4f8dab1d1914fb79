"""Finds where a YAML file departs from the house style in things too rare to be seen among an entry's neighbours."""

import re
from collections.abc import Collection
from functools import cached_property

from .scalars import YAML_SPELLING

_WORD = re.compile(r"\w[\w.]*")
_INTEGER = re.compile(r"-?[0-9]+")
_KEY_START = r"(?:^[ -]*|[{,] ?)"
_INNER_COLON = re.compile(r"(?<=\w):(?=[\w/\\])")
_VALUE_WITH_COLON = re.compile(r"[:-] [\w./\\-]+:[\w/\\]")
_BASE_60 = re.compile(r"[-+]?[0-9][0-9_:.]*")


class Precedents:
    """Each question is put to the whole text, and only once it matters."""

    def __init__(self, text: str, complex_keys: Collection[str]) -> None:
        self.text, self.complex_keys = text, complex_keys

    def has_bare_key(self, key: str) -> bool:
        """Such as `Y`, which some readers take for true, or an id that is a number."""
        if _INTEGER.fullmatch(key):
            return self._has_integer_keys
        return key in self.complex_keys or (_WORD.fullmatch(key) is not None and key in self._bare_keys)

    def has_bare_text(self, string: str) -> bool:
        """Such as `id:Name`."""
        without_colons = _INNER_COLON.sub("_", string)
        is_safe = YAML_SPELLING.may_be_bare(without_colons) and not _BASE_60.fullmatch(string)
        return is_safe and self._has_colons

    @cached_property
    def has_empties_below(self) -> bool:
        """Whether `[]` and `{}` mostly stand on the line below their key, as yaml-cpp writes them."""
        below = self.text.count("  []") + self.text.count("  {}")
        return below > 0 and below >= self.text.count(": []") + self.text.count(": {}")

    @cached_property
    def _bare_keys(self) -> set[str]:
        return set(re.findall(rf"{_KEY_START}(-?{_WORD.pattern}):(?!\S)", self.text, re.MULTILINE))

    @cached_property
    def _has_integer_keys(self) -> bool:
        return any(map(_INTEGER.fullmatch, self._bare_keys))

    @cached_property
    def _has_colons(self) -> bool:
        return _VALUE_WITH_COLON.search(self.text) is not None
