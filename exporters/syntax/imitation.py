"""Learns a file's habits, so that new text looks like the text around it."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from ...core.bulk import Memo
from ...core.parsing.spans import Container, Entry, column, has_break, indentation
from .document import Document
from .gaps import has_comma
from .pairing import Origins
from .scalars import YAML_SPELLING
from .values import COLLECTIONS, LISTS, Column, Inline, Moved, Row, is_flat, is_vector, same_shape
from .writer import Style

Habits = dict[str, Any]  # those fields of a Style for which there is evidence

_SAMPLED_CONTAINERS = 80
_SAMPLED_ENTRIES = 12
_SAMPLED_ITEMS = 3  # those of a list are much alike
_COLON = re.compile(r"([ \t]?)[ \t]*([:=])([ \t]?)[ \t]*")
_INLINE_COMMA = re.compile(r"[ \t]*,[ \t]*|[ \t]+")
# Where a file shows only one of a pair, the other follows it.
_LIKE = {
    "map_comma": "list_comma",
    "list_comma": "map_comma",
    "indent": "list_indent",
    "list_indent": "indent",
    "inline_words": "inline_vectors",
}


class Imitator:
    def __init__(self, document: Document, origins: Origins) -> None:
        self.document, self.text, self.origins = document, document.text, origins
        self._is_yaml = document.scalars is YAML_SPELLING
        self._one_line = Memo(self._has_one_line)
        self._own = Memo(self._observe)
        self._within = Memo(self._survey)
        self._styles: Memo[tuple[Entry | None, Entry | None], Style] = Memo(lambda pair: self._style(*pair))

    def style(self, holder: Entry | None, model: Entry | None = None) -> Style:
        """Return the style for new text in the collection of `holder`, going first by a model if there is one."""
        return self._styles[holder, model]

    @cached_property
    def is_house_style(self) -> bool:
        return self.style(None) == Style()

    def is_on_one_line(self, entry: Entry) -> bool:
        """Whether an entry's value is a collection in brackets that opens and closes on the same line."""
        return self._one_line[entry]

    def model(self, value: Any, key: Any, candidates: Iterable[Entry]) -> Entry | None:
        """Return the candidate whose layout suits a value best, the earlier the better; else a map from afar."""
        if not isinstance(value, COLLECTIONS) or not value:
            return None
        best, best_likeness = None, 0.0
        for entry in candidates:
            if same_shape(entry.value, value) and entry.value:
                likeness = self._likeness(value, key, entry)
                if likeness > best_likeness and self.document.inside(entry):
                    best, best_likeness = entry, likeness
        if best_likeness <= 1 and isinstance(value, dict) and not self.is_house_style:
            return self.origins.with_keys_of(value) or best
        return best

    def laid_out(self, value: Any, model: Entry | None, style: Style) -> Any:
        """Return a value marked to be inline or not, at every depth, as the model is."""
        if not isinstance(value, COLLECTIONS) or type(value) is Moved:
            return value
        if self.is_house_style:
            is_item = model is not None and model.key is None and isinstance(value, dict)
            return Inline(value) if model and is_item and self.is_on_one_line(model) else self._like(value, model)
        if isinstance(value, LISTS) and is_flat(value):
            inline = style.inline_vectors if is_vector(value) else style.inline_words
            return value if (self.is_on_one_line(model) if model else inline) else Column(value)
        if self.is_on_one_line(model) if model else isinstance(value, Inline):
            return Inline(value) if isinstance(value, dict) else Row(value)
        inner = self.document.inside(model) if model else None
        cousins = inner.entries[:_SAMPLED_ENTRIES] if inner else []
        if isinstance(value, dict):
            return {key: self.laid_out(item, self.model(item, key, cousins), style) for key, item in value.items()}
        return [self.laid_out(item, self.model(item, None, cousins), style) for item in value]

    def _like(self, value: Any, model: Entry | None) -> Any:
        """In house style the caller's marks decide, unless the model has the very same thing under the same key."""
        if model is None or not value or type(value) is Moved or not same_shape(model.value, value):
            return value
        inner = self.document.inside(model)
        if inner is None or not inner.entries:
            return value
        if not isinstance(value, dict):
            if not is_flat(value):
                return [self._like(item, inner.entries[0]) for item in value]
            return Column(value) if is_flat(model.value) and not self.is_on_one_line(model) else value
        is_twin = model.value.keys() == value.keys()
        if self.is_on_one_line(model):
            return Inline(value) if is_twin else value
        if isinstance(value, Inline) and not is_twin:
            return value
        entries, index = inner.entries, inner.index
        return {
            key: self._like(item, entries[index[key]]) if isinstance(item, COLLECTIONS) and key in index else item
            for key, item in value.items()
        }

    def _has_one_line(self, entry: Entry) -> bool:
        inner = self.document.inside(entry)
        return inner is not None and inner.bracketed and not has_break(self.text, inner.start, inner.end)

    def _likeness(self, value: Any, key: Any, entry: Entry) -> float:
        if isinstance(value, dict):
            related = len(entry.value.keys() & value.keys()) / max(len(entry.value), len(value))
            if not related and entry.key != key:
                return 0 if self.is_on_one_line(entry) else 1
        else:
            first, other = value[0], entry.value[0]
            related = same_shape(other, first) or (
                is_flat((first, other)) and is_vector((first,)) == is_vector((other,))
            )
            if not related:
                return 0
        return 1 + related + (2 if entry.key == key else 0)

    def _style(self, holder: Entry | None, model: Entry | None) -> Style:
        habits = dict(self._within[self.document.root])
        if holder:
            habits.update(self._own[holder])
        if model:
            habits.update(self._within[model])
        if habits.get("colon") in (":", "="):
            habits.setdefault("list_comma", habits.get("map_comma", ","))
        for habit, other in _LIKE.items():
            if habits.get(other, "") != "":
                habits.setdefault(habit, habits[other])
        if self._is_yaml and not (holder and holder.inner and holder.inner.bracketed):
            # What passes between brackets does not in a block.
            habits["colon"] = habits.get("colon", ":").rstrip() + " "
        if not habits.get("line_comma", ","):
            habits.pop("last_comma", None)
        for habit in ("key_quote", "string_quote"):
            if habits.get(habit) == self.document.scalars.house_quote:
                del habits[habit]
        return Style(**habits)

    def _survey(self, top: Entry) -> Habits:
        """Gather habits from the first few collections within an entry. The outermost evidence counts."""
        habits: Habits = {}
        queue = deque([top])
        for _ in range(_SAMPLED_CONTAINERS):
            if not queue:
                break
            entry = queue.popleft()
            if container := self.document.inside(entry):
                habits = self._own[entry] | habits
                children = (child for child in container.entries if isinstance(child.value, COLLECTIONS))
                queue.extend(islice(children, _SAMPLED_ENTRIES if isinstance(entry.value, dict) else _SAMPLED_ITEMS))
        return habits

    def _observe(self, entry: Entry) -> Habits:
        container = self.document.inside(entry)
        if container is None or not container.entries:
            return {}
        habits = self._punctuation(container.entries[:_SAMPLED_ENTRIES])
        if container.bracketed:
            habits |= self._bracket_habits(entry, container)
        elif self._is_yaml:
            habits |= self._block_habits(entry, container)
        else:  # the root of SJSON
            habits["line_comma"] = "," if has_comma(container.gap(self.text, 1)) else ""
        if isinstance(entry.value, LISTS) and is_flat(entry.value):
            inline = container.bracketed and not has_break(container.gap(self.text, 0))
            habits["inline_vectors" if is_vector(entry.value) else "inline_words"] = inline
        return habits

    def _punctuation(self, entries: Sequence[Entry]) -> Habits:
        text, scalars = self.text, self.document.scalars
        habits: Habits = {}
        for entry in reversed(entries):
            if isinstance(entry.key, str):
                if (quote := scalars.quote_of(entry.key, text[entry.start])) is not None:
                    habits["key_quote"] = quote
                colon = _COLON.fullmatch(text, entry.key_end, entry.value_start)
                if colon and entry.value_end > entry.value_start:
                    habits["colon"] = "".join(colon.groups())
            if isinstance(entry.value, str):
                quote = scalars.quote_of(entry.value, text[entry.value_start : entry.value_start + 1])
                if quote or (quote == "" and self._is_yaml):  # in SJSON, a bare word is an enum's member
                    habits["string_quote"] = quote
        return habits

    def _bracket_habits(self, entry: Entry, container: Container) -> Habits:
        text, count = self.text, len(container.entries)
        opening, second, closing = (container.gap(text, position) for position in (0, 1, count))
        habits: Habits = {}
        if not has_break(opening):
            kind = "map" if isinstance(entry.value, dict) else "list"
            if not opening.strip() and not has_break(closing):
                habits[f"{kind}_padding"] = opening
            if count > 1 and _INLINE_COMMA.fullmatch(second):
                habits[f"{kind}_comma"] = second
            return habits
        outer, inner = indentation(text, entry.value_start), indentation(text, container.entries[0].start)
        step = inner[len(outer) :]
        if inner.startswith(outer) and (not self._is_yaml or set(step) == {" "}):
            habits["indent"] = step
        habits["last_comma"] = "," if has_comma(closing) else ""
        if count > 1 or has_comma(closing):
            habits["line_comma"] = "," if has_comma(second) else ""
        return habits

    def _block_habits(self, entry: Entry, container: Container) -> Habits:
        text, first = self.text, container.entries[0]
        habits: Habits = {}
        if entry.key is not None:
            depth = column(text, first.start) - column(text, entry.start)
            habits["indent" if isinstance(entry.value, dict) else "list_indent"] = " " * depth
        item = self.document.inside(first) if isinstance(entry.value, LISTS) else None
        if item and not item.bracketed:
            habits["dash"] = "- ".ljust(column(text, item.entries[0].start) - column(text, first.start))
        return habits
