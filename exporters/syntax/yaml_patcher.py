"""What YAML adds to patching: blocks, tags, anchors and aliases, merge keys and block scalars."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

from ...core.parsing.spans import Container, Entry, column, has_break, indentation
from ...core.values import same_value
from .document import Document
from .pairing import Slot
from .patcher import Patcher
from .scalars import UNPRINTABLE, YAML_SPELLING
from .values import COLLECTIONS, TAG, Moved, spelled_tag, tag_of, untagged
from .writer import Style, YamlWriter, comments_above, is_block
from .yaml_reader import CORE_TAG, MERGE, REST_OF_LINE, Nodes, merge_sources
from .yaml_spans import YamlEntry

_WORD = re.compile(r"\w[\w.]*")
_INTEGER = re.compile(r"-?[0-9]+")
_KEY_START = r"(?:^[ -]*|[{,] ?)"
_INNER_COLON = re.compile(r"(?<=\w):(?=[\w/\\])")
_VALUE_WITH_COLON = re.compile(r"[:-] [\w./\\-]+:[\w/\\]")
_BASE_60 = re.compile(r"[-+]?[0-9][0-9_:.]*")

_TAG = re.compile(r"!\S*(?=(?:\s+&\S+)?\Z)")
_BLOCK_SCALAR_HEADER = re.compile(r"[|>][-+0-9]*([^\r\n]*)\s*")


class Precedents:
    """Where a file departs from the house style in things too rare to be seen among an entry's neighbours.

    Each question is put to the whole text, and only once it matters.
    """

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


class YamlPatcher(Patcher):
    """Entries are written in their final order, so at each alias it is known what its anchor now holds."""

    writer_type = YamlWriter

    def __init__(
        self, document: Document, nodes: Nodes, respelled: Collection[int] = (), *, moves: bool = True
    ) -> None:
        """`respelled` are the nodes to write afresh even if their values are unchanged.

        With `moves`, a map that is put in another place takes its text along.
        """
        super().__init__(document)
        self.nodes, self.respelled, self.moves = nodes, respelled, moves
        self.copies_untouched = not (nodes.entangled or nodes.anchors)  # Or each has to be met.
        self.anchored: dict[str, Any] = {}
        self.is_sure = nodes.regular  # whether the result needs no second look
        self.precedents = precedents = Precedents(self.text, nodes.complex_keys)
        self.scalars = replace(self.scalars, is_bare_key=precedents.has_bare_key, is_bare_text=precedents.has_bare_text)

    def after_key(self, holder: Entry | None, entry: Entry, new: Any) -> str:
        node = _node(entry)
        if entry.key is MERGE:
            return self.text[entry.key_end : entry.end]
        anchor = self.nodes.anchors.get(node)
        if anchor is None:
            return super().after_key(holder, entry, new)
        self.anchored.pop(anchor, None)
        written = super().after_key(holder, entry, new)
        self.anchored.setdefault(anchor, new)
        return written

    def may_keep(self, entry: Entry, new: Any) -> bool:
        node = _node(entry)
        if node not in self.nodes.entangled:
            return same_value(entry.value, new)
        if node in self.respelled:
            return False
        if node in self.nodes.aliases:
            anchor = self.nodes.anchors[self.nodes.aliases[node]]
            return anchor in self.anchored and same_value(self.anchored[anchor], new)
        # A collection is entered even if it is unchanged, to meet the anchors and aliases in it.
        return not (isinstance(new, COLLECTIONS) and new) and same_value(entry.value, new)

    def may_splice(self, holder: Entry | None, entry: Entry, container: Container, new: Any) -> bool:
        if not self.nodes.regular and any(self._is_odd(child, new) for child in container.entries):
            return False
        if holder and not container.bracketed and not self._is_block(holder):  # [a: 1], a map without braces
            return False
        return super().may_splice(holder, entry, container, _members(container, new))

    def opening(self, entry: Entry, container: Container, new: Any) -> str:
        assert isinstance(entry, YamlEntry)
        tag = tag_of(new)
        if tag is None or tag == tag_of(entry.value) or TAG in container.index:
            return super().opening(entry, container, new)
        text, self.is_sure = self.text, False
        head, rest = text[entry.key_end : entry.properties_end], text[entry.properties_end : container.start]
        if entry.node in self.nodes.tags:
            return _TAG.sub(spelled_tag(tag), head) + rest
        if container.bracketed:
            return f"{head}{rest[:-1] or ' ' * bool(head)}{spelled_tag(tag)} {{"
        head += " " * bool(head) + spelled_tag(tag)
        if has_break(gap := container.gap(text, 0)):
            return head
        return head + self.document.newline + " " * (column(text, container.entries[0].start) - len(gap))

    def slots(self, entry: Entry, container: Container, new: Any) -> list[Slot]:
        new = _members(container, new)
        if _node(entry) not in self.nodes.as_written or MERGE not in container.index:
            return super().slots(entry, container, new)
        merge = container.entries[container.index[MERGE]]
        inherited = self._inherited(merge)
        if inherited is None or not inherited.keys() <= new.keys():
            return super().slots(entry, container, new)
        own: dict[Any, Any] = {}
        for key, value in new.items():
            if key in inherited:
                own.setdefault(MERGE, merge.value)
            if key in container.index or key not in inherited or not same_value(inherited[key], value):
                own[key] = value
        return super().slots(entry, container, own)

    def added(self, holder: Entry, neighbour: Entry, key: Any, value: Any) -> str:
        if not self._is_block(holder):
            return super().added(holder, neighbour, key, value)
        value, style = self.imitated(holder, neighbour, key, self.with_own_texts(value))
        writer, margin = self._yaml_writer(style), self.margin(holder, neighbour)
        if key is None:
            return writer.block([value], margin)
        head = comments_above(value, margin) + self.writer(holder).keys[key]
        if isinstance(value, COLLECTIONS) and writer.goes_below(value):
            return head.rstrip() + writer.below(value, margin)
        return head + writer.inline(value)

    def moved(self, holder: Entry, entry: Entry, new: dict[str, Any]) -> Moved | None:
        container = self.document.inside(entry)
        if not self.moves or _node(entry) in self.nodes.entangled or container is None or TAG in container.index:
            return None
        self.is_sure = False
        if TAG not in new and TAG in entry.value:
            new = {TAG: entry.value[TAG]} | new
        return super().moved(holder, entry, new) if _members(container, new) else None

    def renamed(self, entry: Entry, key: Any) -> str:
        assert isinstance(entry, YamlEntry)
        start = self.nodes.starts[entry.key_node]
        if entry.start < start:  # after a "?"
            return "? " + self.scalars.key(key, self.quote_at(entry.key, start))
        if self.text[entry.key_end : entry.value_start] == ":" and entry.value_end > entry.value_start:
            return self.scalars.key(key, '"')  # a:1 would be one word
        return super().renamed(entry, key)

    def replaced(self, holder: Entry | None, entry: Entry, new: Any) -> str:
        assert isinstance(entry, YamlEntry)
        new = self.with_own_texts(new)
        head, between, after = self._surroundings(entry, new)
        if tag := tag_of(new) or (isinstance(new, dict) and TAG not in new and tag_of(entry.value)):
            head += " " if head or self.text.endswith("---", 0, entry.start) else ""
            head, between, new = head + spelled_tag(tag), between or " ", untagged(new)
            self.is_sure = False
        if isinstance(new, COLLECTIONS) and self._is_block(holder) and not self.comments_inside(entry):
            value, style = self.imitated(holder, entry, entry.key, new)
            writer = self._yaml_writer(style)
            is_emptied = not (value or tag) and entry.key is not None and self._is_block_collection(entry)
            if is_emptied and writer.goes_below(value):
                between = REST_OF_LINE.findall(between)[0]
            if writer.goes_below(value) if is_emptied else is_block(value):
                comments = between.rstrip() + after.rstrip()
                return self._with_block(holder, entry, head, comments, value, writer)
        token = self._literal(entry, new) or self.token(holder, entry, new)
        if self._is_block_collection(entry):
            # The comments above its first entry go with that, but the one beside the key stays.
            beside = REST_OF_LINE.findall(between)[0]
            between, after = "", beside if beside.strip() else ""
        elif entry.node in self.nodes.block_scalars and token.startswith("|"):
            header, line_break, lines = token.partition(self.document.newline)
            return head + between + header + after + line_break + lines
        was_adjacent = entry.value_end > entry.value_start == entry.properties_end
        if head and not between and (self._is_block(holder) or not was_adjacent):
            between = " "
        return head + between + token + after

    def _surroundings(self, entry: YamlEntry, new: Any) -> tuple[str, str, str]:
        """Return the dash or colon with the anchor and tag, the text up to the value, and the rest of its line."""
        text = self.text
        head = text[entry.key_end : entry.properties_end]
        tag = self.nodes.tags.get(entry.node, "")
        is_data = tag.startswith("!") and (isinstance(new, dict) or isinstance(entry.value, dict))
        # Any of these would force the old type on the new value.
        if tag == "!" or tag.startswith(CORE_TAG) or is_data or (tag and tag_of(new)):
            anchor = self.nodes.anchors.get(entry.node)
            head = text[entry.key_end : entry.indicator_end]
            head += f"{' ' if head else ''}&{anchor}" if anchor else ""
        after = text[entry.value_end : entry.end]
        if entry.node in self.nodes.block_scalars and (header := _BLOCK_SCALAR_HEADER.match(text, entry.value_start)):
            after = header[1]
        elif self._is_block_collection(entry):
            after = ""
        return head, text[entry.properties_end : entry.value_start], after

    def _with_block(
        self, holder: Entry | None, entry: Entry, head: str, comments: str, value: Any, writer: YamlWriter
    ) -> str:
        margin = self.margin(holder, entry)
        if holder is None:
            after_marker = column(self.text, entry.start) > 0
            above = head + comments if after_marker else (head + comments).lstrip()
            return above + (margin if above or after_marker else "") + writer.block(value, margin)
        if entry.key is not None:
            return head + comments + writer.below(value, margin)
        if head == "-" and not comments:
            return writer.block([value], margin)
        inner = margin + " " * len(writer.style.dash)
        return head + comments + inner + writer.block(value, inner)

    def _literal(self, entry: YamlEntry, new: Any) -> str | None:
        """Return a block scalar to take another's place, so that the diff shows the lines that changed."""
        if entry.node not in self.nodes.block_scalars or self.respelled or not isinstance(new, str) or "\n" not in new:
            return None
        lines = new.removesuffix("\n").split("\n")
        if not lines[0][:1].strip() or not lines[-1].strip() or any(map(UNPRINTABLE.search, lines)):
            return None
        header = _BLOCK_SCALAR_HEADER.match(self.text, entry.value_start)
        if header is None or header.end() >= entry.value_end or not has_break(header[0]):
            return None
        newline, indent = self.document.newline, indentation(self.text, header.end())
        body = "".join(newline + (line and indent + line) for line in lines)
        return ("|" if new.endswith("\n") else "|-") + body

    def _inherited(self, merge: Entry) -> dict[str, Any] | None:
        """Return what a << brings in now, or None if it has to go."""
        container = self.document.inside(merge)
        if _node(merge) not in self.nodes.entangled:
            sources = merge_sources(merge.value)
        else:
            sources = []
            for part in container.entries if container and isinstance(merge.value, list) else [merge]:
                target = self.nodes.aliases.get(_node(part))
                if target is None or _node(part) in self.respelled:
                    return None
                sources.append(self.anchored.get(self.nodes.anchors[target]))
        if not all(isinstance(source, dict) for source in sources):
            return None
        return {key: value for source in reversed(sources) for key, value in source.items() if key != TAG}

    def _is_odd(self, entry: Entry, new: Any) -> bool:
        """Whether an entry has an alias for a key, or is a key without a colon and can't stay as it is."""
        assert isinstance(entry, YamlEntry)
        if entry.key is not None and entry.indicator_end == entry.key_end:
            return entry.key not in new or new[entry.key] is not None or entry.key_node in self.nodes.aliases
        return entry.key_node in self.nodes.aliases

    def _is_block(self, holder: Entry | None) -> bool:
        return holder is None or self._is_block_collection(holder)

    def _is_block_collection(self, entry: Entry) -> bool:
        container = self.document.inside(entry)
        return container is not None and not container.bracketed

    def _yaml_writer(self, style: Style) -> YamlWriter:
        below = self.precedents.has_empties_below
        return cast(YamlWriter, self.writers[replace(style, empties_below=True) if below else style])


def _members(container: Container, new: Any) -> Any:
    """Return a collection without its tag, unless the text has an ordinary key of that name."""
    return untagged(new) if tag_of(new) and TAG not in container.index else new


def _node(entry: Entry) -> int:
    assert isinstance(entry, YamlEntry)
    return entry.node
