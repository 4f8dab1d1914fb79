"""Makes ids like those that a file has. One seed gives one id, so that a level exports to the same bytes each time."""

import hashlib
import re
import uuid
from collections.abc import Iterable
from itertools import count

from ....core.values import Value

UUID = re.compile(r"(\{?)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(\}?)", re.IGNORECASE)
_HEX = re.compile(r"[0-9a-f]{12,64}", re.IGNORECASE)
_INTEGER = re.compile(r"-?\d{1,40}")
"""Enough for 128 bits. Python refuses to convert thousands of digits."""
_COUNTED = re.compile(r"(\D*)(\d{1,12})")
_LARGEST_COUNT = 2**24
_WIDTHS = (31, 32, 53, 63, 64)
"""The bits of the integers that engines draw at random."""


def is_integer_id(id: str) -> bool:
    return _INTEGER.fullmatch(id) is not None and str(int(id)) == id


def style_of(ids: Iterable[Value]) -> str:
    """Return "uuid", "hex", "random", "numbers", "counted" (as in `e12`) or "text"."""
    texts = list(map(str, ids))
    if not texts:
        return "text"
    if all(map(is_integer_id, texts)):
        numbers = [abs(int(text)) for text in texts]
        is_sparse = len(numbers) == 1 or max(numbers) - min(numbers) > _LARGEST_COUNT
        return "random" if max(numbers) > _LARGEST_COUNT and is_sparse else "numbers"
    for style, pattern in (("uuid", UUID), ("hex", _HEX)):
        if 2 * sum(map(bool, map(pattern.fullmatch, texts))) > len(texts):
            return style
    prefixes = {found and found[1] for found in map(_COUNTED.fullmatch, texts)}
    return "counted" if len(prefixes) == 1 and None not in prefixes and len(texts) > 1 else "text"


class IdMaker:
    def __init__(self, models: Iterable[Value], style: str = "text") -> None:
        """`style` is the layout's `ids`. With "text", the models say what it is."""
        self._models = [model for model in models if isinstance(model, str | int)]
        self.taken = set(map(str, self._models))
        self.style = style_of(self._models) if style == "text" else style
        are_integers = [type(model) is int for model in self._models]
        self.is_numeric = any(are_integers) if are_integers else style in ("numbers", "random", "index")
        self._numbers = [int(id) for id in self.taken if is_integer_id(id)]
        counted = (found[2] for id in self.taken if (found := _COUNTED.fullmatch(id)))
        self._counter = count(max(map(int, counted) if self.style == "counted" else self._numbers, default=0) + 1)

    def typed(self, id: str) -> int | str:
        return int(id) if self.is_numeric and is_integer_id(id) else id

    def make(self, seed: str, wish: str = "") -> str:
        """Return an unused id. The `wish` is granted if it is of the style, and the style is no counter."""
        fits = self.style == "text" or (self.style in ("uuid", "hex", "random") and style_of([wish]) == self.style)
        wishes = [wish] if wish and fits else []
        candidates = (wishes.pop() if wishes else self._candidate(f"{seed} {attempt}") for attempt in count())
        id = next(candidate for candidate in candidates if candidate not in self.taken)
        self.taken.add(id)
        return id

    def _candidate(self, seed: str) -> str:
        digest = hashlib.sha256(seed.encode("utf-8", "surrogatepass")).digest()
        if self.style in ("numbers", "index"):
            return str(next(self._counter))
        if self.style == "random":
            needed = max((number.bit_length() for number in self._numbers), default=64)
            bits = next((bits for bits in _WIDTHS if bits >= needed), 64)
            return str(max(int.from_bytes(digest[:8]) >> (64 - bits), _LARGEST_COUNT + 1))
        pattern = {"uuid": UUID, "hex": _HEX, "counted": _COUNTED}.get(self.style)
        model = next(filter(None, map(pattern.fullmatch, map(str, self._models))), None) if pattern else None
        if self.style == "counted" and model:
            return f"{model[1]}{next(self._counter):0{len(model[2])}}"
        if self.style == "uuid":
            id = str(uuid.UUID(bytes=digest[:16], version=4))
            id = f"{model[1]}{id}{model[2]}" if model else id
        else:  # It starts with a letter, so that YAML reads it as text.
            id = ("abcdef"[digest[0] % 6] + digest.hex()[1:])[: len(model[0]) if model else 8]
        return id.upper() if model and model[0].isupper() else id


def key_like(keys: list[Value], seed: str, wish: str) -> int | str:
    """Return a new key for a map whose keys say nothing."""
    maker = IdMaker(keys)
    return maker.typed(maker.make(seed, wish))
