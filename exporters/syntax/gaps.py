"""What stands between entries: commas, line breaks and comments.

Each gap has two halves. The tail belongs to the entry before it: a comma, and a comment on the same line. The lead
belongs to the entry after it: the line break, the comments above it and its indentation. An entry that moves takes
both along, and one that is removed takes them away.
"""

import re
from collections.abc import Callable, Collection
from functools import cached_property
from typing import NamedTuple

from ...core.parsing.spans import Container, has_break, indentation, line_start
from .writer import Style

_TOKEN = re.compile(r"(?://|#)[^\r\n]*|/\*.*?\*/|\r\n|[\r\n,]", re.DOTALL)
_BREAKS = ("\r\n", "\n", "\r")


class Half(NamedTuple):
    text: str = ""  # without the comma
    comma: int | None = None  # where that stood

    def with_comma(self) -> str:
        position = self.comma or 0
        return f"{self.text[:position]},{self.text[position:]}"


def split(gap: str, *, last: bool = False) -> tuple[Half, Half]:
    """Return a gap's tail and lead."""
    comma = middle = None
    for token in _TOKEN.finditer(gap):
        if token[0] == ",":
            comma = token.start()
        elif middle is None and token[0] in _BREAKS:
            middle = token.start()
    if middle is None:
        middle = len(gap.rstrip()) if last else 0 if comma is None else comma + 1
    if comma is None:
        return Half(gap[:middle]), Half(gap[middle:])
    if comma < middle:
        return Half(gap[:comma] + gap[comma + 1 : middle], comma), Half(gap[middle:])
    return Half(gap[:middle]), Half(gap[middle:comma] + gap[comma + 1 :], comma - middle)


def has_comma(gap: str) -> bool:
    return "," in gap and "," in _TOKEN.findall(gap)


def comments_about(text: str, container: Container, position: int) -> list[str]:
    """Return the comments that would go with an entry if it were removed: those above it, and the one beside it."""
    entry, is_last = container.entries[position], position + 1 == len(container.entries)
    lead = split(container.gap(text, position))[1].text
    tail = text[entry.value_end : entry.end] if entry.inner and entry.inner.bracketed else ""
    tail += split(container.gap(text, position + 1), last=is_last)[0].text
    return [token for part in (lead[len(_heading(lead)) :], tail) for token in _TOKEN.findall(part) if token[0] in "/#"]


def _heading(lead: str) -> str:
    """Return the comments that a blank line sets apart from the entry below them, and so are not about it alone."""
    end, previous = 0, None
    for token in _TOKEN.finditer(lead):
        if token[0] in _BREAKS and previous and previous[0] in _BREAKS:
            end = token.start()
        previous = token
    return lead[:end] if lead[:end].strip() else ""


def _spacing(lead: str) -> str:
    """Return a lead as it would be without its comments."""
    blanks = lead[: len(lead) - len(lead.lstrip())]
    return blanks.rstrip(" \t") + indentation(lead, len(lead)) if has_break(blanks) else blanks


class Gaps:
    """Makes the gaps of a non-empty container whose entries have been added to, removed or reordered.

    Neighbours are named by their old position: -1 is the opening, the number of entries the closing, None a new entry.
    """

    def __init__(
        self, text: str, container: Container, newline: str, kept: Collection[int | None], style: Callable[[], Style]
    ) -> None:
        self.text, self.container, self.newline, self.style = text, container, newline, style
        self.closing = len(container.entries)
        self.headings = self._orphaned_headings(kept)

    def between(self, before: int | None, after: int | None, *, is_map: bool) -> str:
        tail = Half() if before is None else self._split(before + 1)[0]
        if after == self.closing:
            lead = Half(self._split(self.closing)[1].text)
            comma = before != -1 and self._has_comma(self.closing)
        elif before == -1:
            lead = Half(self._with_comments(self._first_spacing(), after))
            comma = False
        else:
            lead = self._split(after)[1] if after else self._usual_lead(after, is_map)
            was_followed = before is not None and before + 1 < self.closing
            comma = self._has_comma(before + 1) if before is not None and was_followed else self._uses_commas(is_map)
        start = tail.with_comma() if comma and lead.comma is None else tail.text
        end = lead.text if lead.comma is None else lead.with_comma()
        heading = "" if after is None else self.headings.get(after, "")
        ends_text = after == self.closing and not self.container.bracketed
        if (heading or "//" in start or "#" in start) and not end.startswith(_BREAKS) and not ends_text:
            end = self._margin + end.lstrip(" \t")
        gap = start + heading + end
        if gap.startswith(",#") or (not gap and before != -1 and after != self.closing):
            return f"{gap[:1]} {gap[1:]}"
        return gap

    def _split(self, position: int) -> tuple[Half, Half]:
        tail, lead = split(self.container.gap(self.text, position), last=position == self.closing)
        if position == 0 and (heading := _heading(lead.text)):  # it stays at the top
            return Half(tail.text + heading), Half(lead.text[len(heading) :])
        return tail, lead

    def _has_comma(self, position: int) -> bool:
        return has_comma(self.container.gap(self.text, position))

    def _orphaned_headings(self, kept: Collection[int | None]) -> dict[int, str]:
        """Hand the heading above each removed entry on to the next entry that stays."""
        headings, waiting = {}, []
        for position in range(1, self.closing + 1):
            if position < self.closing and position not in kept:
                waiting.append(_heading(self._split(position)[1].text))
            elif waiting:
                headings[position], waiting = "".join(waiting), []
        return headings

    def _first_spacing(self) -> str:
        return _spacing(self._split(0)[1].text)

    def _with_comments(self, spacing: str, position: int | None) -> str:
        comments = "" if position is None else self._split(position)[1].text.lstrip()
        if comments.startswith("#") and not spacing and self.container.bracketed:
            spacing = " "
        return spacing + comments

    def _usual_lead(self, position: int | None, is_map: bool) -> Half:
        """Return the lead for an entry that has none of its own: a new one, or the one that was first."""
        if self.closing > 1:
            # The shorter of two, because a blank line between sections is no habit.
            leads = (self._split(1)[1], self._split(self.closing - 1)[1])
            lead = min(leads, key=lambda lead: len(_spacing(lead.text)))
            if lead.comma is not None and not lead.text.strip():
                return Half(self._with_comments(lead.text, position), lead.comma)
            spacing = _spacing(lead.text)
        elif self._is_lined:
            spacing = self._margin
        else:
            spacing = self._inline_comma(is_map).rpartition(",")[2]
        return Half(self._with_comments(spacing, position))

    def _uses_commas(self, is_map: bool) -> bool:
        if self.closing > 1:
            return self._has_comma(self.closing - 1)
        if self._has_comma(1) or not self.container.bracketed:
            return self._has_comma(1)
        return "," in (self.style().line_comma if self._is_lined else self._inline_comma(is_map))

    def _inline_comma(self, is_map: bool) -> str:
        return self.style().map_comma if is_map else self.style().list_comma

    @cached_property
    def _is_lined(self) -> bool:
        return not self.container.bracketed or has_break(self.container.gap(self.text, 0))

    @cached_property
    def _margin(self) -> str:
        return margin_of(self.text, self.container, self.container.entries[-1].start, self.newline)


def margin_of(text: str, container: Container, position: int, newline: str) -> str:
    """Return the line end and indentation that lead to another entry like the one at a position."""
    before = "" if container.bracketed else text[line_start(text, position) : position]
    if before and not before.strip(" -:"):  # a YAML block that starts on its parent's line
        return newline + " " * len(before)
    return newline + indentation(text, position)
