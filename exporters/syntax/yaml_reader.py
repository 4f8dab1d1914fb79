"""Builds data from PyYAML's events, typed by YAML 1.2's core schema, and notes where each node stands."""

import math
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NoReturn
from urllib.parse import unquote

from ...core.bulk import Memo
from ...core.errors import ReadError
from ...core.limits import MAX_DEPTH, TOO_DEEP
from ...core.parsing import refusals
from ...core.parsing.json_reader import join_surrogates
from ...core.parsing.pyyaml import yaml
from ...core.parsing.refusals import MAX_ALIASED_VALUES, excerpt
from ...core.parsing.spans import Repeat, line_at, skip
from ...core.values import same_value
from .scalars import YAML_SPELLING
from .values import TAG, tag_of
from .writer import Style, YamlWriter
from .yaml_errors import explained, forbidden_character

MERGE = object()  # the key << when it has no quotes
CORE_TAG = "tag:yaml.org,2002:"
REST_OF_LINE = re.compile(r"[^\r\n]*")

_CONSTANTS: dict[str, Any] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan),
    **dict.fromkeys((".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF"), math.inf),
    **dict.fromkeys(("-.inf", "-.Inf", "-.INF"), -math.inf),
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]++)|(?P<based>0o[0-7]++|0x[0-9a-fA-F]++)"
    r"|[-+]?(?:\.[0-9]++|[0-9]++(?:\.[0-9]*+)?)(?:[eE][-+]?[0-9]++)?"
)
_TYPED_TAGS = {CORE_TAG + name for name in ("null", "bool", "int", "float")}
_ODD_BLANKS = "\t\x85\u2028\u2029\ufeff"  # what they mean to the parser depends on what stands near them
_KEEPING_HEADER = re.compile(r"(?:[&!]\S*\s+)*[|>][0-9]?\+")
_DOTNET_TAG = re.compile(r"!(?<![^\s,\[]!)[^\s,\[\]<]*+[,\[\]]\S*")
_WITHOUT_PUNCTUATION = str.maketrans(",[]", "___")
_EMPTY_DOCUMENTS = re.compile(r"(?:(?:---|\.\.\.)(?!\S)|\s|#[^\r\n]*)*+")
_SEVERAL_DOCUMENTS = (
    "A second YAML document starts here. Only an engine's scene with one for each entity may have several"
)
_LAST_BREAK = re.compile(r"(?:\r\n|\n|\r) *\Z")


@dataclass
class Nodes:
    """Where every key and value stands. Nodes are numbered in the order in which they start; the root is 0."""

    starts: "array[int]" = field(default_factory=lambda: array("q"))
    ends: "array[int]" = field(default_factory=lambda: array("q"))
    following: dict[int, int] = field(default_factory=dict)  # for a collection, the first node that is not in it
    anchors: dict[int, str] = field(default_factory=dict)
    tags: dict[int, str] = field(default_factory=dict)
    aliases: dict[int, int] = field(default_factory=dict)  # the node that each stands for
    complex_keys: set[str] = field(default_factory=set)  # lists and maps as keys, which are read as text: `[0, 1]`
    block_scalars: set[int] = field(default_factory=set)
    as_written: dict[int, dict[Any, Any]] = field(default_factory=dict)  # the maps whose entries differ from their data
    # Anchors, aliases, block scalars and all that holds them: text that an edit elsewhere can give another meaning.
    entangled: set[int] = field(default_factory=set)
    # Whether the text has only nodes whose meaning is plain from their own text.
    regular: bool = True
    repeat: tuple[str, int] | None = None  # the first key that stands twice with one value, and its position


def read(text: str) -> tuple[Any, Nodes]:
    if text.startswith("\ufeff"):  # libyaml would leave it out of its positions
        raise forbidden_character(text)
    try:
        try:
            if hasattr(yaml, "CBaseLoader"):
                return _read_with_libyaml(text)
        except _NoTagError:
            pass
        except yaml.MarkedYAMLError as error:
            # libyaml refuses escaped surrogates, which JSON writers produce and we use for broken names.
            if "invalid Unicode character escape" not in str(error.problem):
                raise
        return _Builder(text).build(map(_with_joined_surrogates, _events(text, yaml.BaseLoader)))
    except yaml.MarkedYAMLError as error:
        raise explained(error, text) from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise forbidden_character(text) from None


class _NoTagError(Exception):
    """What looked like a tag is part of a text or a comment."""


def _read_with_libyaml(text: str) -> tuple[Any, Nodes]:
    try:
        return _Builder(text).build(_events(text, yaml.CBaseLoader))
    except yaml.MarkedYAMLError:
        if not _DOTNET_TAG.search(text):
            raise
    return _Builder(text).build(_events_with_dotnet_tags(text))


def _events_with_dotnet_tags(text: str) -> Iterator[Any]:
    """libyaml refuses `!Type,Assembly`, and PyYAML's own parser is ten times as slow. So hide the commas from it."""
    hidden = {tag.start(): unquote(tag[0]) for tag in _DOTNET_TAG.finditer(text)}
    masked = _DOTNET_TAG.sub(lambda tag: tag[0].translate(_WITHOUT_PUNCTUATION), text)
    for event in _events(masked, yaml.CBaseLoader):
        if getattr(event, "tag", None):
            event.tag = hidden.pop(text.find("!", event.start_mark.index), event.tag)
        yield event
    if hidden:
        raise _NoTagError


def _events(text: str, loader: Any) -> Iterator[Any]:
    return iter(loader(text).get_event, None)


def _with_joined_surrogates(event: Any) -> Any:
    if isinstance(event, yaml.ScalarEvent):
        event.value = join_surrogates(event.value)
    return event


def _typed(token: str) -> Any:
    if token in _CONSTANTS:
        return _CONSTANTS[token]
    number = _NUMBER.fullmatch(token)
    if number is None:
        return token
    if number.lastgroup:
        return refusals.read_integer(token, 10 if number.lastgroup == "decimal" else 0)
    return refusals.read_float(token)


def merge_sources(value: Any) -> list[Any]:
    """Return the maps that the value of a << names, the strongest first."""
    return value if isinstance(value, list) else [value]


class _Builder:
    """Each open collection gathers its nodes' values in one list; a map's keys and values alternate in it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.nodes = Nodes(regular=not any(blank in text for blank in _ODD_BLANKS))
        self.open: list[tuple[int, list[Any], bool]] = []  # each open node, with its parent's items and `in_map`
        self.anchored: dict[str, int] = {}
        self.values: dict[int, Any] = {}  # of the anchored nodes that are complete
        self.spellings: dict[int, str] = {}  # of the anchored scalars
        self.aliased_values = 0

    def build(self, events: Iterator[Any]) -> tuple[Any, Nodes]:
        # One loop with local names, since a large level has millions of events.
        nodes, stack = self.nodes, self.open
        starts, ends = nodes.starts, nodes.ends
        typed = Memo(_typed)
        keys: dict[str, Any] = {"<<": MERGE}
        scalar, map_start, list_start = yaml.ScalarEvent, yaml.MappingStartEvent, yaml.SequenceStartEvent
        map_end, list_end = yaml.MappingEndEvent, yaml.SequenceEndEvent
        items: list[Any] = []
        in_map = False
        end = 0  # of the last thing that was written
        for event in events:
            kind = type(event)
            if kind is scalar:
                token = event.value
                is_key = in_map and not len(items) & 1
                start = event.start_mark.index
                if event.anchor or event.tag or not token or event.style in ("|", ">"):
                    value, start, end = self._unusual_scalar(event, is_key, end)
                else:
                    end = event.end_mark.index
                    if event.style:
                        value = token
                    elif is_key:
                        value = keys.setdefault(token, token)
                    else:
                        try:
                            value = typed[token]
                        except ValueError as error:
                            self._fail(str(error), start)
                starts.append(start)
                ends.append(end)
                items.append(value)
            elif kind is map_start or kind is list_start:
                start = event.start_mark.index
                if len(stack) >= MAX_DEPTH:
                    self._fail(TOO_DEEP, start)
                if event.anchor or event.tag:
                    self._note_properties(event)
                stack.append((len(starts), items, in_map))
                starts.append(start)
                ends.append(start)
                items, in_map = [], kind is map_start
            elif kind is map_end or kind is list_end:
                if event.end_mark.index > event.start_mark.index:  # a bracket; a block ends with its last value
                    end = event.end_mark.index
                value = self._map(items) if in_map else items
                node, items, in_map = stack.pop()
                ends[node], nodes.following[node] = end, len(starts)
                if node in nodes.anchors:
                    self.values[node] = value
                items.append(self._complex_key(value) if in_map and not len(items) & 1 else value)
            elif kind is yaml.AliasEvent:
                items.append(self._alias(event, in_map and not len(items) & 1))
                end = event.end_mark.index
                starts.append(event.start_mark.index)
                ends.append(end)
            elif kind is yaml.DocumentStartEvent and items:
                if _EMPTY_DOCUMENTS.fullmatch(self.text, event.start_mark.index):
                    break
                self._fail(_SEVERAL_DOCUMENTS, event.start_mark.index)
        if not items or starts[0] == ends[0]:
            raise ReadError(refusals.EMPTY, 1)
        return items[0], nodes

    def _map(self, items: list[Any]) -> dict[Any, Any]:
        pairs = iter(items)
        members = dict(zip(pairs, pairs, strict=True))
        data = members
        if 2 * len(members) < len(items):
            members = self._with_repeats(items)
            data = {key: value for key, value in members.items() if type(key) is not Repeat}
        if MERGE in members:
            data = self._merged(data)
        node = self.open[-1][0]
        if node in self.nodes.tags and TAG not in members:
            tag = self.nodes.tags[node]
            if tag.startswith("!") and tag_of({TAG: tag[1:]}):
                data = {TAG: None} | data | {TAG: tag[1:]}
        if data is not members:
            self.nodes.as_written[node], self.nodes.regular = members, False
        return data

    def _with_repeats(self, items: list[Any]) -> dict[Any, Any]:
        members: dict[Any, Any] = {}
        for position, (key, value) in enumerate(zip(items[::2], items[1::2], strict=True)):
            if key in members and not refusals.may_repeat(key):
                if key is MERGE or not same_value(members[key], value):
                    self._fail(refusals.duplicate("<<" if key is MERGE else key), self._key_start(position))
                self.nodes.repeat = self.nodes.repeat or (key, self._key_start(position))
            members[Repeat(key) if key in members else key] = value
        return members

    def _complex_key(self, value: Any) -> str:
        key = YamlWriter(YAML_SPELLING, Style()).inline(value)
        self.nodes.complex_keys.add(key)
        self.nodes.regular = False
        return key

    def _merged(self, members: dict[Any, Any]) -> dict[str, Any]:
        sources = merge_sources(members[MERGE])
        if not all(isinstance(source, dict) for source in sources):
            self._fail('"<<" takes a map or a list of maps to merge', self._key_start(list(members).index(MERGE)))
        merged: dict[str, Any] = {}
        for key, value in members.items():
            if key is not MERGE:
                merged[key] = value
                continue
            for source in sources:
                merged.update({name: item for name, item in source.items() if name not in merged and name != TAG})
        return merged

    def _key_start(self, position: int) -> int:
        """Return where a key of the innermost open map starts."""
        node = self.open[-1][0] + 1
        for _ in range(2 * position):
            node = self.nodes.following.get(node, node + 1)
        return self.nodes.starts[node]

    def _unusual_scalar(self, event: Any, is_key: bool, previous_end: int) -> tuple[Any, int, int]:
        token, start, end = event.value, event.start_mark.index, event.end_mark.index
        node = len(self.nodes.starts)
        self._note_properties(event)
        if event.style in ("|", ">"):
            self.nodes.block_scalars.add(node)
            self._entangle(node)
            end = self._block_scalar_end(start, end)
        elif not token and not event.style:
            self.nodes.regular = False
            if start == end and self.text[start - 1 : start] not in (":", "-"):
                start = end = previous_end  # the parser puts it at whatever comes next
        is_text = event.tag in ("!", CORE_TAG + "str") or (event.style and event.tag not in _TYPED_TAGS)
        try:
            value = token if is_text else _typed(token)
        except ValueError as error:
            self._fail(str(error), start)
        if event.anchor:
            self.values[node], self.spellings[node] = value, token
        return token if is_key else value, start, end

    def _block_scalar_end(self, start: int, end: int) -> int:
        """Leave out the line break that ends it, and the blank lines after it unless they are part of its value."""
        written = self.text[start:end]
        content = _LAST_BREAK.sub("", written) if _KEEPING_HEADER.match(written) else written.rstrip(" \r\n")
        return skip(REST_OF_LINE, self.text, start + len(content))

    def _note_properties(self, event: Any) -> None:
        node = len(self.nodes.starts)
        if event.tag:
            self.nodes.tags[node] = event.tag
            self.nodes.regular = False
        if event.anchor:
            self.nodes.anchors[node] = event.anchor
            self.anchored[event.anchor] = node
            self._entangle(node)

    def _entangle(self, node: int) -> None:
        self.nodes.regular = False
        self.nodes.entangled.add(node)
        self.nodes.entangled.update(holder for holder, _, _ in self.open)

    def _alias(self, event: Any, is_key: bool) -> Any:
        start, name = event.start_mark.index, excerpt(event.anchor)
        if event.anchor not in self.anchored:
            self._fail(f"The alias *{name} has no anchor &{name} above it. If it is text, put it in quotes", start)
        target = self.anchored[event.anchor]
        if target not in self.values:
            self._fail(f"The alias *{name} is inside the value that it stands for", start)
        node = len(self.nodes.starts)
        self.nodes.aliases[node] = target
        self._entangle(node)
        # The value is shared here, but whoever walks or writes the data meets every copy.
        for depth, tier in enumerate(refusals.tiers([self.values[target]]), len(self.open)):
            self.aliased_values += len(tier) + sum(len(item) for item in tier if isinstance(item, str)) // 100
            if depth > MAX_DEPTH:
                self._fail(TOO_DEEP, start)
            if self.aliased_values > MAX_ALIASED_VALUES:
                self._fail(f"The aliases in this file expand to more than {MAX_ALIASED_VALUES:,} values", start)
        if not is_key:
            return self.values[target]
        return self.spellings[target] if target in self.spellings else self._complex_key(self.values[target])

    def _fail(self, cause: str, position: int) -> NoReturn:
        raise ReadError(cause, line_at(self.text, position)) from None
