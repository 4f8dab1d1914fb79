"""Makes ids like those that a file has. One seed gives one id, so that a level exports to the same bytes each time."""

import hashlib
import re
import uuid
from collections import Counter
from collections.abc import Iterable
from itertools import count

from ....core.values import Value

UUID = re.compile(r"(\{?)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(\}?)", re.IGNORECASE)
_HEX = re.compile(r"[0-9a-f]{12,64}", re.IGNORECASE)
_INTEGER = re.compile(r"-?\d{1,40}")
"""Enough for 128 bits. Python refuses to convert thousands of digits."""
_NUMBERED = re.compile(r"(|.*\D)(\d{1,40})(\D*)")
"""A text, a number and a text, as in `e12` or `Entity_[4711]`."""
_LARGEST_COUNT = 2**24
_WIDTHS = (31, 32, 53, 63, 64)
"""The bits of the integers that engines draw at random."""


def is_integer_id(id: str) -> bool:
    return _INTEGER.fullmatch(id) is not None and str(int(id)) == id


def style_of(ids: Iterable[Value]) -> str:
    """Return "uuid", "hex", "random", "numbers", "numbered" (as in `e12`) or "text"."""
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
    numbered = _numbered_alike(texts)
    # A few names that end in a number are still names. A long number is no part of a name.
    are_long = all(int(found[2]) > _LARGEST_COUNT for found in numbered)
    is_numbered = 2 * len(numbered) > len(texts) if are_long else len(numbered) == len(texts) > 1
    return "numbered" if is_numbered else "text"


def _numbered_alike(texts: Iterable[str]) -> list[re.Match[str]]:
    """Return the ids that have the commonest text around their number."""
    matches = list(filter(None, map(_NUMBERED.fullmatch, texts)))
    commonest = [around for around, _ in Counter(found.group(1, 3) for found in matches).most_common(1)]
    return [found for found in matches if found.group(1, 3) in commonest]


class IdMaker:
    def __init__(self, models: Iterable[Value], style: str = "text", example: Value = None) -> None:
        """`style` is the layout's `ids`. With "text", the models say what it is, or without any the `example`."""
        used = [model for model in models if isinstance(model, str | int)]
        self.taken, self._is_first_use = set(map(str, used)), not used
        models = used or ([example] if isinstance(example, str | int) else [])
        self._models = list(map(str, models))
        self.style = style_of(models) if style == "text" else style
        are_integers = [type(model) is int for model in models]
        self.is_numeric = any(are_integers) if are_integers else style in ("numbers", "random", "index")
        self._numbered = _numbered_alike(self._models) if self.style == "numbered" else []
        digits = [found[2] for found in self._numbered] or filter(is_integer_id, self._models)
        self._numbers = list(map(int, digits))
        self._is_random = (style_of(self._numbers) if self._numbered else self.style) == "random"
        self._counter = count(max(self._numbers) + 1 if used and self._numbers else 1)

    def typed(self, id: str) -> int | str:
        return int(id) if self.is_numeric and is_integer_id(id) else id

    def make(self, seed: str, wish: str = "") -> str:
        """Return an unused id, which is the `wish` if that fits."""
        wishes = [wish] if self.fits(wish) else []
        candidates = (wishes.pop() if wishes else self._candidate(f"{seed} {attempt}") for attempt in count())
        id = next(candidate for candidate in candidates if candidate not in self.taken)
        self.taken.add(id)
        return id

    def fits(self, id: str) -> bool:
        """Tell whether an id is of the style. Where a file counts, only the next number is."""
        if self.style == "numbers":
            return self._is_first_use and is_integer_id(id)
        if self._numbered:
            return self._is_random and len(_numbered_alike([self._numbered[0][0], id])) == 2
        return bool(id) and self.style in ("text", style_of([id]))

    def _candidate(self, seed: str) -> str:
        digest = hashlib.sha256(seed.encode("utf-8", "surrogatepass")).digest()
        if self._numbered:
            before, digits, after = self._numbered[0].groups()
            return f"{before}{self._number(digest):0{1 if self._is_random else len(digits)}}{after}"
        if self.style in ("numbers", "index", "random"):
            return str(self._number(digest))
        pattern = {"uuid": UUID, "hex": _HEX}.get(self.style)
        model = next(filter(None, map(pattern.fullmatch, self._models)), None) if pattern else None
        if self.style == "uuid":
            id = str(uuid.UUID(bytes=digest[:16], version=4))
            id = f"{model[1]}{id}{model[2]}" if model else id
        else:  # It starts with a letter, so that YAML reads it as text.
            id = ("abcdef"[digest[0] % 6] + digest.hex()[1:])[: len(model[0]) if model else 8]
        return id.upper() if model and model[0].isupper() else id

    def _number(self, digest: bytes) -> int:
        if not self._is_random:
            return next(self._counter)
        needed = max((number.bit_length() for number in self._numbers), default=64)
        bits = next((bits for bits in _WIDTHS if bits >= needed), 64)
        return max(int.from_bytes(digest[:8]) >> (64 - bits), _LARGEST_COUNT + 1)


def key_like(keys: list[Value], seed: str, wish: str) -> int | str:
    """Return a new key for a map whose keys say nothing."""
    maker = IdMaker(keys)
    return maker.typed(maker.make(seed, wish))
