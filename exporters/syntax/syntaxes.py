"""The three syntaxes: each is a reader, a writer and a patcher put together."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...core.bulk import without_garbage_collection
from ...core.errors import ReadError
from ...core.parsing.json_reader import JsonReader
from ...core.parsing.refusals import refuse_conflicts
from ...core.parsing.spans import Container, Entry
from . import yaml_reader, yaml_rereading
from .document import Document
from .patcher import Patcher
from .scalars import JSON_SPELLING, SJSON_SPELLING, YAML_SPELLING
from .values import same, stands_for
from .writer import Style, Writer, YamlWriter
from .yaml_patcher import YamlPatcher
from .yaml_reader import MERGE
from .yaml_spans import YamlEntry, YamlSpans

_WRITTEN_AFRESH = (
    "The file's YAML could not be changed in place, so it was written afresh: its values are all there, but its "
    "comments, anchors and layout are not. Look at the difference before you commit it"
)


@dataclass(frozen=True)
class Syntax:
    name: str
    _read: Callable[[str, Document | None], Document]
    _writer: Callable[[Style], Writer]

    @without_garbage_collection()
    def parse(self, text: str, earlier: Document | None = None) -> Document:
        """Read a decoded text without a byte-order mark. Whatever is wrong with it, the error is a ReadError.

        `earlier`, another version in this syntax, only saves time: YAML, being slow to read, skips unchanged items.
        """
        refuse_conflicts(text)
        return self._read(text, earlier)

    @without_garbage_collection()
    def dump(self, data: Any) -> str:
        """Return a new file in house style. Raise LevelError for a value that the syntax can't hold."""
        return self._writer(Style()).document(data)


class _JsonDocument(Document):
    def __init__(self, text: str, _earlier: Document | None, *, sjson: bool) -> None:
        self._reader = JsonReader(text, sjson=sjson)
        root = self._reader.root()
        super().__init__(text, root, SJSON_SPELLING if sjson else JSON_SPELLING, self._reader.repeat)

    @without_garbage_collection()
    def patched(self, data: Any) -> str:
        return Patcher(self).patched(data)

    def _open(self, entry: Entry) -> Container:
        return self._reader.reopen(entry)


class _YamlDocument(Document):
    def __init__(self, text: str, earlier: Document | None) -> None:
        is_worth_it = isinstance(earlier, _YamlDocument) and earlier._nodes.regular
        if earlier and is_worth_it and (again := yaml_rereading.reread(text, earlier)):
            self._nodes: yaml_reader.Nodes = again.nodes
            root, self._hidden = again.root, again.hidden
        else:
            data, self._nodes = yaml_reader.read(text)
            root, self._hidden = YamlSpans(text, self._nodes).root(data), set()
        self._spans = YamlSpans(text, self._nodes)
        super().__init__(text, root, YAML_SPELLING, self._nodes.repeat)

    def patched(self, data: Any) -> str:
        return self.patched_with_notes(data)[0]

    @without_garbage_collection()
    def patched_with_notes(self, data: Any) -> tuple[str, tuple[str, ...]]:
        if not self._nodes.regular and same(self.data, data):
            return self.text, ()
        patcher = YamlPatcher(self, self._nodes)
        first = patcher.patched(data)
        if patcher.is_sure:
            return first, ()
        # A block scalar, for one, can swallow the lines that come to follow it. So read the result before trusting it.
        for text in self._attempts(first, data):
            with suppress(ReadError):
                if stands_for(yaml_reader.read(text)[0], data):
                    return text, ()
        return YAML.dump(data).replace("\n", self.newline), (_WRITTEN_AFRESH,)

    def _attempts(self, text: str, data: Any) -> Iterator[str]:
        """Yield patched texts, each of which keeps less of the old one."""
        nodes = self._nodes
        yield text
        if not text.endswith(("\n", "\r")):
            yield text + self.newline
        if "\t" in text:  # libyaml lets a tab on a blank line pass only after a scalar without quotes
            yield re.sub(r"(?m)^[ \t]+(?=\r?$)", "", text)
        yield YamlPatcher(self, nodes, moves=False).patched(data)
        last = {node for node in nodes.block_scalars if nodes.ends[node] == len(self.text)}
        for respelled in (last, nodes.block_scalars, nodes.block_scalars | nodes.aliases.keys()):
            if respelled:
                yield YamlPatcher(self, nodes, respelled, moves=False).patched(data)

    def _open(self, entry: Entry) -> Container | None:
        assert isinstance(entry, YamlEntry)
        if entry.node in self._hidden:
            yaml_rereading.reveal(self.text, self._nodes, entry)
        return self._spans.inside(entry)

    def _definition(self, entry: Entry) -> Entry:
        assert isinstance(entry, YamlEntry)
        target = self._nodes.aliases.get(entry.node)
        return entry if target is None else self._spans.alone(target, entry.value)

    def _child(self, entry: Entry, part: Any) -> Entry | None:
        child = super()._child(entry, part)
        if child or not isinstance(entry.value, dict) or part not in entry.value:
            return child
        merge = super()._child(entry, MERGE)
        if merge and isinstance(merge.value, list):
            merge = super()._child(merge, next(index for index, source in enumerate(merge.value) if part in source))
        return self._child(merge, part) if merge else None


JSON = Syntax("JSON", partial(_JsonDocument, sjson=False), partial(Writer, JSON_SPELLING))
SJSON = Syntax("SJSON", partial(_JsonDocument, sjson=True), partial(Writer, JSON_SPELLING))
YAML = Syntax("YAML", _YamlDocument, partial(YamlWriter, YAML_SPELLING))
