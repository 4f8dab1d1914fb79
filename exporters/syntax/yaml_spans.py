"""Makes entries of YAML's nodes, by finding the dashes, colons and anchors between them."""

import re
from dataclasses import dataclass
from typing import Any

from ...core.parsing.spans import Container, Entry, column, skip
from .yaml_reader import REST_OF_LINE, Nodes, read

_PROPERTY = re.compile(r"!\S*|&[^\s,\[\]{}]*")
""".NET's writers put commas and square brackets in a tag, so only a blank ends it."""
_BLANK = re.compile(r"(?:[ \t\r\n\x85\u2028\u2029]++|#[^\r\n\x85\u2028\u2029]*+)*+")
_UNREAD = -1
"""The node of an item that was taken over from an earlier version, until something looks inside it."""


@dataclass(slots=True, eq=False)
class YamlEntry(Entry):
    node: int  # the value's
    indicator_end: int  # after the dash or colon
    properties_end: int  # after the value's anchor and tag too
    key_node: int = -1

    def shifted(self, by: int) -> "YamlEntry":
        """Return an item of a block as a later version of the text has it."""
        start = self.start + by
        value_start, value_end, end = self.value_start + by, self.value_end + by, self.end + by
        return YamlEntry(None, self.value, start, start, value_start, value_end, end, _UNREAD, start + 1, start + 1)


class YamlSpans:
    def __init__(self, text: str, nodes: Nodes) -> None:
        self.text = text
        self.nodes = nodes

    def alone(self, node: int, value: Any) -> YamlEntry:
        """Return an entry for a value without its key or dash."""
        start = self.nodes.starts[node]
        return self._entry(None, value, node, start, start, start, in_block=False)

    def inside(self, entry: YamlEntry) -> Container | None:
        text, nodes = self.text, self.nodes
        if entry.node in nodes.aliases:
            return None
        if entry.node == _UNREAD:
            self._read(entry)
        has_entries = nodes.following[entry.node] > entry.node + 1
        opens_with_key = has_entries and nodes.starts[entry.node + 1] == entry.value_start  # which may be [0, 1]
        bracketed = text[entry.value_start] in "[{" and not opens_with_key
        if bracketed:
            start, end = entry.value_start + 1, entry.value_end - 1
        else:
            start, end = entry.properties_end, entry.end
        entries: list[Entry] = []
        node, position = entry.node + 1, start
        if isinstance(entry.value, dict):
            for key, value in nodes.as_written.get(entry.node, entry.value).items():
                key_start = nodes.starts[node] if bracketed else skip(_BLANK, text, position)  # a "?" may come first
                key_end = nodes.ends[node]
                colon = skip(_BLANK, text, key_end)
                indicator_end = colon + 1 if text.startswith(":", colon) else key_end
                key_node, node = node, nodes.following.get(node, node + 1)
                member = self._entry(key, value, node, key_start, key_end, indicator_end, not bracketed)
                member.key_node = key_node
                entries.append(member)
                node, position = nodes.following.get(node, node + 1), member.end
        else:
            for value in entry.value:
                first = nodes.starts[node] if bracketed else skip(_BLANK, text, position)
                indicator_end = first if bracketed else first + 1
                entries.append(self._entry(None, value, node, first, first, indicator_end, not bracketed))
                node, position = nodes.following.get(node, node + 1), entries[-1].end
        return Container(entries, start, end, bracketed)

    def root(self, value: Any) -> YamlEntry:
        start = self.nodes.starts[0]
        if self.text.endswith("--- ", 0, start):  # a block would need a line break in place of the space
            start -= 1
        return self._entry(None, value, 0, start, start, start, in_block=True)

    def _read(self, entry: YamlEntry) -> None:
        """Give an item its nodes, numbered after all the others."""
        nodes, indent = self.nodes, column(self.text, entry.value_start)
        _, own = read(" " * indent + self.text[entry.value_start : entry.value_end])
        entry.node, shift = len(nodes.starts), entry.value_start - indent
        nodes.starts.extend(position + shift for position in own.starts)
        nodes.ends.extend(position + shift for position in own.ends)
        nodes.following.update({entry.node + node: entry.node + after for node, after in own.following.items()})

    def _entry(
        self, key: Any, value: Any, node: int, start: int, key_end: int, indicator_end: int, in_block: bool
    ) -> YamlEntry:
        text, nodes = self.text, self.nodes
        value_start, value_end = nodes.starts[node], nodes.ends[node]
        properties_end = indicator_end
        if value_start == value_end:
            value_start = value_end = indicator_end
        elif count := (node in nodes.anchors) + (node in nodes.tags):
            for _ in range(count):
                properties_end = min(skip(_PROPERTY, text, skip(_BLANK, text, properties_end)), value_end)
            value_start = min(skip(_BLANK, text, properties_end), value_end)
        end = skip(REST_OF_LINE, text, value_end) if in_block else value_end
        return YamlEntry(key, value, start, key_end, value_start, value_end, end, node, indicator_end, properties_end)
