"""Splices new data into an old text. This is the whole algorithm, and all that text with brackets needs."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property
from typing import Any

from ...core.bulk import Memo
from ...core.parsing.spans import Container, Entry, column, has_break, indentation
from ...core.values import same_value
from .document import Document
from .gaps import Gaps, comments_about, margin_of
from .imitation import Imitator
from .pairing import Origins, Slot, collections_in, original_of, pair_items, pair_members
from .values import COLLECTIONS, LISTS, Edited, Inline, Moved, Real, is_flat, same_shape, with_points
from .writer import Style, Writer, comments_above

_NEIGHBOURS = 6  # on either side, among which a new value looks for its model

# A slot, with a position after its first. If that is set, the old entries up to there are untouched, and are one piece.
_Run = tuple[int | None, int | None, Any, Any]


class Patcher:
    """`holder` is always the entry in whose collection the work is done, or None for the root."""

    writer_type = Writer
    copies_untouched = True

    def __init__(self, document: Document) -> None:
        self.document, self.text = document, document.text
        self.scalars = document.scalars
        self.origins = Origins(document)
        self.imitator = Imitator(document, self.origins)
        self.writers: Memo[Style, Writer] = Memo(lambda style: self.writer_type(self.scalars, style))
        self._neighbours: dict[Entry, list[Entry]] = {}

    def patched(self, data: Any) -> str:
        root, self._data = self.document.root, data
        return self.text[: root.start] + self.after_key(None, root, data) + self.text[root.end :]

    def after_key(self, holder: Entry | None, entry: Entry, new: Any) -> str:
        """Return an entry's text, from the end of its key on, with a new value."""
        text = self.text
        if self.may_keep(entry, new):
            return text[entry.key_end : entry.end]
        is_other = holder and isinstance(new, Edited) and new.original is not entry.value and self.origins.find(new)
        container = self.document.inside(entry) if same_shape(entry.value, new) and not is_other else None
        if container and self.may_splice(holder, entry, container, new):
            inside = self._spliced(entry, container, self.slots(entry, container, new))
            return self.opening(entry, container, new) + inside + text[container.end : entry.end]
        return self.replaced(holder, entry, new)

    def may_keep(self, entry: Entry, new: Any) -> bool:
        return same_value(entry.value, new)

    def may_splice(self, holder: Entry | None, entry: Entry, container: Container, new: Any) -> bool:
        if not container.entries or not (new or container.bracketed):
            return False
        if isinstance(new, LISTS) and new and is_flat(new) != is_flat(entry.value):
            # In house style such a list changes its layout, unless that would cost a comment.
            gaps = (container.gap(self.text, position) for position in range(len(container.entries) + 1))
            return not self.imitator.is_house_style or any(gap.strip(" \t\r\n,") for gap in gaps)
        return True

    def opening(self, entry: Entry, container: Container, new: Any) -> str:
        """Return what stands between an entry's key and the inside of its collection."""
        return self.text[entry.key_end : container.start]

    def slots(self, entry: Entry, container: Container, new: Any) -> list[Slot]:
        return pair_members(container, new) if isinstance(new, dict) else pair_items(container, new, self.origins.find)

    def replaced(self, holder: Entry | None, entry: Entry, new: Any) -> str:
        """As `after_key`, but with the value written afresh."""
        text = self.text
        token = self.token(holder, entry, self.with_own_texts(new))
        return text[entry.key_end : entry.value_start] + token + text[entry.value_end : entry.end]

    def token(self, holder: Entry | None, entry: Entry, new: Any) -> str:
        """Return a scalar or a bracketed collection to put in place of an entry's value."""
        if isinstance(new, str) and isinstance(entry.value, str):
            return self.scalars.string(new, self.quote_at(entry.value, entry.value_start))
        if not isinstance(new, (str, *COLLECTIONS)):
            keeps_point = isinstance(entry.value, float) and _is_whole(entry.value) and _is_whole(new)
            return self.writers[Style()].inline(Real(new) if keeps_point else new)
        written = self._bracketed(holder, entry, entry.key, new)
        if new and (comments := self.comments_inside(entry)) and isinstance(new, COLLECTIONS):
            margin = "" if has_break(written, 1, 2) or not has_break(comments) else self.margin(holder, entry)
            return written[0] + comments.rstrip() + margin + written[1:]
        return written

    def added(self, holder: Entry, neighbour: Entry, key: Any, value: Any) -> str:
        """Return the text of a new entry."""
        value = self.with_own_texts(value)
        written = self._bracketed(holder, neighbour, key, value)
        has_comments = type(value) is Moved and not self.imitator.is_on_one_line(holder)
        above = comments_above(value, self.margin(holder, neighbour)) if has_comments else ""
        return above + (written if key is None else self.writer(holder).keys[key] + written)

    def with_own_texts(self, value: Any) -> Any:
        """Return a new value in which each map that comes from elsewhere in the document is `Moved`, if it can be."""
        if not isinstance(value, dict):
            return value if not isinstance(value, LISTS) or is_flat(value) else list(map(self.with_own_texts, value))
        origin = self.origins.find(value)
        if origin and (moved := self.moved(*origin, value)):
            return moved
        members = {
            key: self.with_own_texts(with_points(item) if origin and _is_numbers(item) else item)
            for key, item in value.items()
        }
        return Inline(members) if isinstance(value, Inline) else members

    def moved(self, holder: Entry, entry: Entry, new: dict[str, Any]) -> Moved | None:
        """Return an entry's map, patched in its own text."""
        text, container = self.text, self.document.inside(entry)
        if not (new and container and self.may_splice(holder, entry, container, new)):
            return None
        written = self._spliced(entry, container, self.slots(entry, container, new))
        if container.bracketed:
            written, depth = f"{{{written}}}", len(indentation(text, entry.value_start)) if has_break(written) else 0
        else:
            written, depth = written.lstrip(), column(text, container.entries[0].start)
        written = re.sub(rf"(?:\r\n?|\n)[ \t]{{0,{depth}}}", "\n", written)
        return Moved(with_points(new), written, self._comments_of(holder, entry), bracketed=container.bracketed)

    def renamed(self, entry: Entry, key: Any) -> str:
        return self.scalars.key(key, self.quote_at(entry.key, entry.start))

    def writer(self, holder: Entry | None) -> Writer:
        return self.writers[self.imitator.style(holder)]

    def quote_at(self, string: str, position: int) -> str:
        scalars = self.document.scalars
        quote = scalars.quote_of(string, self.text[position : position + 1])
        return scalars.house_quote if quote is None else quote

    def comments_inside(self, entry: Entry) -> str:
        """Return what stands between the brackets of an empty collection, if it is more than blanks."""
        container = None if entry.value else self.document.inside(entry)
        inside = container.gap(self.text, 0) if container else ""
        return inside if inside.strip() else ""

    def margin(self, holder: Entry | None, entry: Entry) -> str:
        container = self.document.inside(holder) if holder else None
        newline = self.document.newline
        return margin_of(self.text, container, entry.start, newline) if container else newline

    def imitated(self, holder: Entry | None, neighbour: Entry, key: Any, value: Any) -> tuple[Any, Style]:
        """Return a new value marked with the layout of its siblings, and the style to write it in."""
        model = None
        if holder and isinstance(value, COLLECTIONS):
            model = self.imitator.model(value, key, self._near(holder, neighbour))
        style = self.imitator.style(holder, model)
        return self.imitator.laid_out(value, model, style), style

    def _comments_of(self, holder: Entry, entry: Entry) -> list[str]:
        """Return the comments around an entry, unless it is copied: then they are about the original."""
        container = self.document.inside(holder)
        entries = container.entries if container else []
        position = bisect_left(entries, entry.start, key=lambda sibling: sibling.start)
        if container is None or entries[position : position + 1] != [entry]:  # it is there through an alias
            return []
        comments = comments_about(self.text, container, position)
        return comments if comments and self._uses[id(entry.value)] == 1 else []

    @cached_property
    def _uses(self) -> Counter[int]:
        return Counter(id(original_of(value)) for value, _ in collections_in(self._data) if isinstance(value, dict))

    def _near(self, holder: Entry, neighbour: Entry) -> list[Entry]:
        # Chosen once for each collection, so that thousands of additions study only a few models.
        if holder not in self._neighbours:
            entries = holder.inner.entries if holder.inner else []
            position = entries.index(neighbour)
            before = entries[max(position - _NEIGHBOURS, 0) : position + 1]
            self._neighbours[holder] = before[::-1] + entries[position + 1 : position + 1 + _NEIGHBOURS]
        return self._neighbours[holder]

    def _bracketed(self, holder: Entry | None, neighbour: Entry, key: Any, value: Any) -> str:
        value, style = self.imitated(holder, neighbour, key, value)
        writer = self.writers[style]
        if not isinstance(value, COLLECTIONS) or (holder and self.imitator.is_on_one_line(holder)):
            return writer.inline(value)
        return writer.bracketed(value, self.margin(holder, neighbour))

    def _spliced(self, holder: Entry, container: Container, slots: list[Slot]) -> str:
        text, entries = self.text, container.entries
        closing, is_map = len(entries), isinstance(holder.value, dict)
        gaps: Gaps | None = None
        parts = []
        before: int | None = -1
        neighbour = entries[0]
        for source, last, key, value in [*self._in_runs(entries, slots), (closing, None, None, None)]:
            if before is not None and source == before + 1:
                parts.append(container.gap(text, before + 1))
            else:
                kept = () if gaps else {slot[0] for slot in slots}
                gaps = gaps or Gaps(text, container, self.document.newline, kept, lambda: self.imitator.style(holder))
                parts.append(gaps.between(before, source, is_map=is_map))
            before = source
            if source is None:
                parts.append(self.added(holder, neighbour, key, value))
            elif last is not None:
                neighbour, before = entries[last], last
                parts.append(text[entries[source].start : neighbour.end])
            elif source < closing:
                neighbour = entry = entries[source]
                parts.append(text[entry.start : entry.key_end] if key == entry.key else self.renamed(entry, key))
                parts.append(self.after_key(holder, entry, value))
        inside = "".join(parts)
        return inside if slots or inside.strip() else ""

    def _in_runs(self, entries: list[Entry], slots: list[Slot]) -> list[_Run]:
        runs: list[_Run] = []
        following, may_copy = None, self.copies_untouched
        for source, key, value in slots:
            if source is not None and may_copy and value is entries[source].value and key == entries[source].key:
                first = runs.pop()[0] if source == following else source
                runs.append((first, source, None, None))
                following = source + 1
            else:
                runs.append((source, None, key, value))
                following = None
        return runs


def _is_numbers(value: Any) -> bool:
    return isinstance(value, float) or (isinstance(value, LISTS) and is_flat(value))


def _is_whole(value: Any) -> bool:
    """Whether a value is a whole number that a float holds exactly."""
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= 2**53 and value % 1 == 0
