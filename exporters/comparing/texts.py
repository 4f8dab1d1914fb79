"""Brings into a merged text what the other side wrote besides data: its spellings, its layout and its comments."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher

from ...core.errors import ReadError
from ...core.parsing.spans import Entry, has_break, indentation
from ...core.values import same_value
from ..syntax import Document, Syntax
from ..syntax.values import COLLECTIONS, same_shape
from .items import is_one_value, pair_items

_WORD = re.compile(r"\w*[^\W\d_]{2}\w*")
_QUOTED = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_Splice = tuple[int, int, str]

_MOST_LINES = 20_000
"""Between the first and the last difference. Beyond that, matching lines takes too long."""

_Hunk = tuple[int, int, list[str]]


def with_text_of(theirs: Document, base: Document | None, merged: str, syntax: Syntax) -> tuple[str, bool]:
    """Return the merged text with what they changed spelled their way, and whether all their comments are in it."""
    merged = _respelled(merged, base, theirs, syntax)
    comments = _comment_words(theirs)
    if base is None or comments == _comment_words(base):
        return merged, True
    plain = _respelled(base.patched(theirs.data), base, theirs, syntax)
    if comments == _comment_words(syntax.parse(plain)):
        return merged, True
    carried, is_whole = _carry_edits(_with_line_ends_of(merged, plain), _with_line_ends_of(merged, theirs.text), merged)
    if not _holds(carried, syntax.parse(merged), syntax):
        carried, is_whole = merged, False
    before, now = _comment_words(base), _comment_words(syntax.parse(carried))
    return carried, is_whole or not (comments - before - now or (before - comments) & now)


def _respelled(text: str, base: Document | None, theirs: Document, syntax: Syntax) -> str:
    merged, old = syntax.parse(text, base), base.root if base else None
    for takes_entries in (True, False):
        splices = _Respelling(merged, base, theirs, takes_entries).splices(merged.root, old, theirs.root)
        parts, done = [], 0
        for start, end, replacement in sorted(splices):
            parts += [text[done:start], replacement]
            done = end
        # What a piece of YAML means can depend on what is around it.
        if (result := "".join([*parts, text[done:]])) == text or _holds(result, merged, syntax):
            return result
    return text


class _Respelling:
    def __init__(self, merged: Document, base: Document | None, theirs: Document, takes_entries: bool) -> None:
        """With `takes_entries`, what they added comes with its layout. Otherwise only scalars are respelled."""
        self.merged, self.base, self.theirs, self.takes_entries = merged, base, theirs, takes_entries

    def splices(self, merged: Entry, base: Entry | None, theirs: Entry) -> Iterator[_Splice]:
        own, wanted = _value_text(self.merged, merged), _value_text(self.theirs, theirs)
        if own == wanted or (self.base and base and _value_text(self.base, base) == wanted):
            return
        if not isinstance(theirs.value, COLLECTIONS):
            if same_value(merged.value, theirs.value) and own and wanted and not has_break(own + wanted):
                yield merged.value_start, merged.value_end, wanted
        elif base is None and self.takes_entries and self._fits(merged, theirs):
            text = self.theirs.text[theirs.start : theirs.end]
            yield merged.start, merged.end, _with_line_ends_of(self.merged.text, text)
        elif same_shape(merged.value, theirs.value):
            children = _children(self.theirs, theirs)
            here = _twins(_children(self.merged, merged), children, theirs)
            before = _twins(_children(self.base, base), children, theirs) if self.base and base else {}
            for position, child in here.items():
                yield from self.splices(child, before.get(position), children[position])

    def _fits(self, merged: Entry, theirs: Entry) -> bool:
        is_as_deep = indentation(self.merged.text, merged.start) == indentation(self.theirs.text, theirs.start)
        return is_as_deep and merged is not self.merged.root and same_value(merged.value, theirs.value)


def _value_text(document: Document, entry: Entry) -> str:
    return document.text[entry.value_start : entry.value_end]


def _children(document: Document, entry: Entry) -> list[Entry]:
    container = document.inside(entry)
    return container.entries if container else []


def _twins(entries: list[Entry], others: list[Entry], holder: Entry) -> dict[int, Entry]:
    """Return the entries by the positions of their other versions."""
    if isinstance(holder.value, dict):
        by_key = {entry.key: entry for entry in entries}
        return {position: by_key[other.key] for position, other in enumerate(others) if other.key in by_key}
    if is_one_value(holder.value) and len(entries) == len(others):
        return dict(enumerate(entries))
    sources = pair_items([entry.value for entry in entries], [other.value for other in others])
    return {position: entries[source] for position, source in sources.items()}


def _holds(text: str, document: Document, syntax: Syntax) -> bool:
    with suppress(ReadError):
        return same_value(syntax.parse(text, document).data, document.data)
    return False


def _with_line_ends_of(model: str, text: str) -> str:
    text = text.replace("\r\n", "\n")
    return text.replace("\n", "\r\n") if "\r\n" in model else text


def _comment_words(document: Document) -> Counter[str]:
    """Return the words of a file that aren't its data's. Layout doesn't count: ours is the one that is kept."""
    unquoted = _QUOTED.sub("", document.text)
    if not any(mark in unquoted for mark in ("#", "//", "/*")):
        return Counter()
    data = json.dumps(document.data, ensure_ascii=False, skipkeys=True, default=str)
    return Counter(_WORD.findall(document.text)) - Counter(_WORD.findall(data))


def _carry_edits(base: str, edited: str, target: str) -> tuple[str, bool]:
    """Apply to `target` what turned `base` into `edited`, except where both changed the same lines.

    Also tell whether all of it was applied.
    """
    lines = base.splitlines(keepends=True)
    offered, own = (_hunks(lines, text.splitlines(keepends=True)) for text in (edited, target))
    if offered is None or own is None:
        return target, False
    offered = [hunk for hunk in offered if hunk not in own]
    taken = [hunk for hunk in offered if not any(hunk[0] < end and start < hunk[1] for start, end, _ in own)]
    result: list[str] = []
    done = 0
    for start, end, replacement in sorted([*own, *taken]):
        result += lines[done:start] + replacement
        done = end
    return "".join(result + lines[done:]), len(taken) == len(offered)


def _hunks(old: list[str], new: list[str]) -> list[_Hunk] | None:
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(old), len(new)) > _MOST_LINES:
        return None
    edits = SequenceMatcher(None, old, new).get_opcodes()
    return [(head + i, head + end, new[j:stop]) for action, i, end, j, stop in edits if action != "equal"]


def _common_length(a: list[str], b: list[str]) -> int:
    return next(
        (index for index, pair in enumerate(zip(a, b, strict=False)) if pair[0] != pair[1]), min(len(a), len(b))
    )
