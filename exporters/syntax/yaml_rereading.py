"""Reads a later version of a YAML text without parsing the items of its long list that haven't changed.

Each of those is hidden behind a quoted text of the same length, so that all else stays where it is. Its value is
the earlier one, and its nodes are found only if something looks inside it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...core.errors import ReadError
from ...core.parsing.spans import Entry, column, line_start
from . import yaml_reader
from .document import Document
from .yaml_reader import Nodes
from .yaml_spans import YamlEntry, YamlSpans

_DEEPEST_LIST = 3
"""In keys from the root. An engine may keep its entities in `scene.entities`."""


@dataclass
class Reread:
    nodes: Nodes
    root: YamlEntry
    hidden: set[int]
    """The nodes that stand for a whole item."""


def reread(text: str, earlier: Document) -> Reread | None:
    """`earlier` must be regular. Return None if the text has to be read in full, as it must to name an error."""
    path = earlier.longest_list(_DEEPEST_LIST)
    container = earlier.inside_of(path) if path else None
    if container is None or container.bracketed:
        return None
    first = container.entries[0].value_start
    dash = "\n" + earlier.text[line_start(earlier.text, first) : first]
    if dash.strip() != "-":
        return None
    by_start = {entry.value_start: entry for entry in container.entries if isinstance(entry.value, dict)}
    # A part runs on to the next dash, so if it is the same then nothing has been added to its item.
    known = {
        part: entry
        for start, part in _parts(earlier.text, dash)
        if (entry := by_start.get(start)) and entry.value_end <= start + len(part)
    }
    hidden: dict[int, Entry] = {}
    masked = []
    for start, part in _parts(text, dash):
        if entry := known.pop(part, None):
            hidden[start], length = entry, entry.value_end - entry.value_start
            masked.append(f'"{"x" * (length - 2)}"{part[length:]}')
        else:
            masked.append(part)
    try:
        data, nodes = yaml_reader.read(dash.join(masked))
    except ReadError:
        return None
    return _restored(text, data, nodes, path, hidden) if nodes.regular else None


def reveal(text: str, nodes: Nodes, entry: YamlEntry) -> None:
    """Give a hidden item its real nodes, numbered after all the others."""
    indent = column(text, entry.value_start)
    _, own = yaml_reader.read(" " * indent + text[entry.value_start : entry.value_end])
    entry.node, shift = len(nodes.starts), entry.value_start - indent
    nodes.starts.extend(position + shift for position in own.starts)
    nodes.ends.extend(position + shift for position in own.ends)
    nodes.following.update({entry.node + node: entry.node + after for node, after in own.following.items()})


def _parts(text: str, dash: str) -> Iterator[tuple[int, str]]:
    start = 0
    for part in text.split(dash):
        yield start, part
        start += len(part) + len(dash)


def _restored(text: str, data: Any, nodes: Nodes, path: tuple[str, ...], hidden: dict[int, Entry]) -> Reread | None:
    """Put the hidden values back, provided that each of their stand-ins turned out to be an item of the same list."""
    spans = YamlSpans(text, nodes)
    root = holder = spans.root(data)
    for key in path:
        members = holder.inner = spans.inside(holder) if isinstance(holder.value, dict) else None
        if members is None or key not in members.index:
            return None
        member = members.entries[members.index[key]]
        assert isinstance(member, YamlEntry)
        holder = member
    if not isinstance(holder.value, list):
        return None
    items = holder.inner = spans.inside(holder)
    found = set()
    for position, entry in enumerate(items.entries if items and not items.bracketed else ()):
        if (old := hidden.get(entry.value_start)) and isinstance(entry.value, str) and isinstance(entry, YamlEntry):
            entry.value = holder.value[position] = old.value
            found.add(entry.node)
    return Reread(nodes, root, found) if len(found) == len(hidden) else None
