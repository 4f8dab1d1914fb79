"""The syntaxes: each is a reader, a writer and a patcher put together."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...core.bulk import without_garbage_collection
from ...core.errors import ReadError
from ...core.parsing.json_reader import JsonReader
from ...core.parsing.refusals import refuse_conflicts
from ...core.parsing.spans import Container, Entry, line_at
from ...core.values import same_value
from . import yaml_reader
from .document import Document
from .patcher import Patcher
from .rereading import reread
from .scalars import JSON_SPELLING, SJSON_SPELLING, YAML_SPELLING
from .values import stands_for
from .writer import Style, Writer, YamlWriter
from .yaml_patcher import YamlPatcher
from .yaml_reader import MERGE
from .yaml_spans import YamlEntry, YamlSpans

_WRITTEN_AFRESH = (
    "The file's YAML could not be changed in place, so it was written afresh: its values are all there, but its "
    "comments, anchors and layout are not. Look at the difference before you commit it"
)
_DOCUMENT_START = re.compile(r"---(?=\s*$|\s+#)")
_OTHER_MARKER = re.compile(r"(?m)^(%|\.\.\.|---[ \t]+[^\s#])")
_LINE = re.compile(r"[^\r\n]+")


@dataclass(frozen=True)
class Syntax:
    name: str
    _read: Callable[[str], Document]
    _writer: Callable[[Style], Writer]

    @without_garbage_collection()
    def parse(self, text: str, earlier: Document | None = None) -> Document:
        """Read a decoded text without a byte-order mark. Whatever is wrong with it, the error is a ReadError.

        `earlier`, another version in this syntax, saves time, and lends the very items that are unchanged.
        """
        refuse_conflicts(text)
        return (earlier and reread(text, earlier, self._read)) or self._read(text)

    @without_garbage_collection()
    def dump(self, data: Any) -> str:
        """Return a new file in house style. Raise LevelError for a value that the syntax can't hold."""
        return self._writer(Style()).document(data)


class _JsonDocument(Document):
    def __init__(self, text: str, *, sjson: bool) -> None:
        self._reader = JsonReader(text, sjson=sjson)
        root = self._reader.root()
        super().__init__(text, root, SJSON_SPELLING if sjson else JSON_SPELLING, self._reader.repeat)

    @without_garbage_collection()
    def patched_with_notes(self, data: Any) -> tuple[str, tuple[str, ...]]:
        return Patcher(self).patched(data), ()

    def reusable_items(self, path: Sequence[str | int]) -> Container | None:
        return None if self._reader.is_script else super().reusable_items(path)

    def shifted(self, entries: list[Entry], by: int) -> list[Entry]:
        return [
            Entry(it.key, it.value, it.start + by, it.key_end + by, it.value_start + by, it.end + by, it.end + by)
            for it in entries
        ]

    def unmask(self, text: str) -> None:
        self.text = self._reader.text = text

    def _open(self, entry: Entry) -> Container:
        return self._reader.reopen(entry)


class _YamlDocument(Document):
    def __init__(self, text: str) -> None:
        data, self._nodes = yaml_reader.read(text)
        self._spans = YamlSpans(text, self._nodes)
        super().__init__(text, self._spans.root(data), YAML_SPELLING, self._nodes.repeat)

    @without_garbage_collection()
    def patched_with_notes(self, data: Any) -> tuple[str, tuple[str, ...]]:
        if not self._nodes.regular and same_value(self.data, data):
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

    def reusable_items(self, path: Sequence[str | int]) -> Container | None:
        items = super().reusable_items(path) if self._nodes.regular else None
        return items if items and not items.bracketed and items.entries[0].key is None else None

    def shifted(self, entries: list[Entry], by: int) -> list[Entry]:
        return [entry.shifted(by) for entry in entries if isinstance(entry, YamlEntry)]

    def unmask(self, text: str) -> None:
        self.text = self._spans.text = text

    def _open(self, entry: Entry) -> Container | None:
        assert isinstance(entry, YamlEntry)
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


class _YamlDocuments(_YamlDocument):
    """A file's documents as one list. Its text is indented into a list's, line for line, and back when patched."""

    def __init__(self, text: str) -> None:
        if marker := _OTHER_MARKER.search(text):
            raise ReadError('Only a plain "---" may stand between YAML documents', line_at(text, marker.start()))
        first = next((line for line in _LINE.finditer(text) if line[0].strip()[:1] not in ("", "#")), None)
        self._opens_with_marker = first is None or bool(_DOCUMENT_START.match(first[0]))

        def indented(line: re.Match[str]) -> str:
            if _DOCUMENT_START.match(line[0]):
                return line[0][2:]
            return ("- " if first and line.start() == first.start() else "  ") + line[0]

        super().__init__(text if text.strip() == "[]" else _LINE.sub(indented, text))

    def patched_with_notes(self, data: Any) -> tuple[str, tuple[str, ...]]:
        if not (data and self.data):  # No text has no documents, so `[]` stands for that.
            return YAML_DOCUMENTS.dump(data).replace("\n", self.newline), ()
        listed, notes = super().patched_with_notes(data)
        text = _as_documents(listed, self.newline)
        return text if self._opens_with_marker else re.sub(r"(?m)\A((?:\s*#.*\n)*\s*)---\r?\n", r"\1", text), notes

    def reusable_items(self, path: Sequence[str | int]) -> None:
        return None


class _DocumentsWriter(YamlWriter):
    def document(self, data: Any) -> str:
        return _as_documents(super().document(data), "\n")


def _as_documents(listed: str, newline: str) -> str:
    def unindented(found: re.Match[str]) -> str:
        line = found[0]
        if line.startswith("-"):
            return f"--{line}" if _DOCUMENT_START.match(f"--{line}") else f"---{newline}{line[2:]}"
        return line.removeprefix("  ")

    return _LINE.sub(unindented, listed)


JSON = Syntax("JSON", partial(_JsonDocument, sjson=False), partial(Writer, JSON_SPELLING))
SJSON = Syntax("SJSON", partial(_JsonDocument, sjson=True), partial(Writer, JSON_SPELLING))
YAML = Syntax("YAML", _YamlDocument, partial(YamlWriter, YAML_SPELLING))
YAML_DOCUMENTS = Syntax("YAML", _YamlDocuments, partial(_DocumentsWriter, YAML_SPELLING))
