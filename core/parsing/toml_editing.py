"""Changes keys in a TOML text and leaves the rest, comments included, as it was written."""

import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AbstractTable, InlineTable, Item, Key, SingleKey, Table, Whitespace

from ..errors import LevelError
from ..values import Raw, RawMap

KeyPath = tuple[str, ...]


def data_at(text: str, path: KeyPath) -> RawMap | None:
    """Return the plain data of a table, or None if the text has none there."""
    table: RawMap | None = _walk(tomllib.loads(text), path)
    return table


def with_keys(text: str, path: KeyPath, changes: RawMap, header: int | None = None) -> str:
    """Set keys of a table, which is made if it is absent. None removes a key.

    A new table gets a `[header]` of the first `header` keys of its path (by default all), and is inline below that.
    """
    expected = tomllib.loads(text)
    table = expected
    for key in path:
        table = table.setdefault(key, {})
    changes = {key: value for key, value in changes.items() if repr(value) != repr(table.get(key))}
    for key, value in changes.items():
        if value is None:
            del table[key]
        else:
            table[key] = value
    try:
        if data_at(text, path) is None:
            edited = _with_new_table(text, path, changes, len(path) if header is None else header)
        else:
            edited = text
            for key, value in changes.items():
                edited = _with_key(edited, path, key, value)
    except TOMLKitError:
        edited = text
    return _verified(edited, expected, path)


def with_tables(text: str, tables: Mapping[KeyPath, RawMap]) -> str:
    """Set keys of many tables. Each edit parses the whole text, so new tables are added at once where TOML allows."""
    data = tomllib.loads(text)
    new = {path: values for path, values in tables.items() if values and _walk(data, path) is None}
    sections = [_section(f"[{spell_key(path)}]", values) for path, values in new.items()]
    try:
        tomllib.loads(_with_sections(text, *sections))
    except ValueError:  # An inline table, such as `kinds = {...}`, is closed to later headers.
        new, sections = {}, []
    for path, values in tables.items():
        if values and path not in new:
            text = with_keys(text, path, values)
    return _with_sections(text, *sections) if sections else text


def with_key_renamed(text: str, path: KeyPath, new: str) -> str:
    expected = tomllib.loads(text)
    parent = _walk(expected, path[:-1])
    parent[new] = parent.pop(path[-1])
    document = tomlkit.parse(text)
    for container in _pieces(document, path[:-1]):
        for index, (key, item) in enumerate(container.body):
            if key is not None and key.key == path[-1]:
                container.body[index] = (_key_like(key, new), item)
                _forget_headers(item)
    return _verified(document.as_string(), expected, path)


def with_item_replaced(text: str, path: KeyPath, old: str, new: str) -> str:
    """Replace a text that is a key's value or is in its list, where each item may have a comment of its own."""
    document = tomlkit.parse(text)
    table, key = _walk(document, path[:-1]), path[-1]
    if table is None or key not in table:
        return text
    if isinstance(table[key], list):
        for index in [index for index, item in enumerate(table[key]) if item == old]:
            table[key][index] = new
        return document.as_string()
    return with_keys(text, path[:-1], {key: new}) if table[key] == old else text


def with_listed_table(text: str, key: str, table: RawMap) -> str:
    """Add a `[[key]]` at the end."""
    expected = tomllib.loads(text)
    expected.setdefault(key, []).append(table)
    return _verified(_with_sections(text, _section(f"[[{spell_key((key,))}]]", table)), expected, (key,))


def _walk(data: Any, path: KeyPath) -> Any:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else None


def _pieces(container: Container, path: KeyPath) -> Iterator[Container]:
    """Yield the parts in which a table is written: dotted keys and headers can spread it over the file."""
    if not path:
        yield container
        return
    for key, item in container.body:
        if key is not None and key.key == path[0] and isinstance(item, AbstractTable):
            yield from _pieces(item.value, path[1:])


def _with_new_table(text: str, path: KeyPath, values: RawMap, header: int) -> str:
    if header < len(path):
        text = with_keys(text, path[:header], {})
        return _with_key(text, path[:-1], path[-1], values)
    document = tomlkit.parse(text)
    if any(isinstance(_walk(document, path[:depth]), InlineTable) for depth in range(1, len(path))):
        return _with_key(text, path[:-1], path[-1], values)
    return _with_sections(text, _section(f"[{spell_key(path)}]", values))


def _section(header: str, values: RawMap) -> str:
    return "\n".join([header, *(spell_line((key,), value) for key, value in values.items())]) + "\n"


def _with_sections(text: str, *sections: str) -> str:
    gap = "\n" * max(2 - (len(text) - len(text.rstrip("\n"))), 0) if text else ""
    return text + gap + "\n".join(sections)


def _with_key(text: str, path: KeyPath, key: str, value: Raw) -> str:
    document = tomlkit.parse(text)
    table = _walk(document, path)
    if isinstance(table, InlineTable):
        # tomlkit mislays the spaces when it edits an inline table, which can't hold comments anyway.
        entries = {**table, key: value}
        rebuilt = spell_value({name: entry for name, entry in entries.items() if entry is not None})
        _walk(document, path[:-1])[path[-1]] = tomlkit.value(rebuilt)
    elif value is None:
        _remove(document, path, key)
    elif not path or (table is not None and key in table):
        table[key] = tomlkit.value(spell_value(value))
    else:
        return _with_line(document, (*path, key), value)
    return document.as_string()


def _remove(document: tomlkit.TOMLDocument, path: KeyPath, name: str) -> None:
    for container in _pieces(document, path):
        for index, (key, item) in enumerate(container.body):
            if key is not None and key.key == name:
                container.body[index] = (None, Whitespace(_closing_comments(item)))


def _closing_comments(item: Item) -> str:
    """tomlkit counts the comments above a header as the end of the table before it."""
    text = ""
    for key, child in reversed(item.value.body) if isinstance(item, Table) else ():
        if key is not None:
            return _closing_comments(child) + text
        text = child.as_string() + text
    return text


def _with_line(document: tomlkit.TOMLDocument, path: KeyPath, value: Raw) -> str:
    """Add a key under the nearest header above it, before the comments that lead up to the next one."""
    for depth in range(len(path) - 1, 0, -1):
        for container in _pieces(document, path[: depth - 1]):
            for key, item in container.body:
                if key is None or key.key != path[depth - 1] or not isinstance(item, AbstractTable):
                    continue
                if isinstance(item, InlineTable):
                    for step in reversed(path[depth + 1 :]):
                        value = {step: value}
                    return _with_key(document.as_string(), path[:depth], path[depth], value)
                if isinstance(item, Table) and not item.is_super_table() and not key.is_dotted():
                    _append(item.value, path[depth:], value)
                    return document.as_string()
    if any(key is not None and key.is_dotted() and key.key == path[0] for key, _ in document.body):
        # A table that dotted keys have begun may not get a header.
        document = tomlkit.parse(document.as_string().removesuffix("\n") + "\n")
        _append(document, path, value)
        return document.as_string()
    return _with_sections(document.as_string(), _section(f"[{spell_key(path[:-1])}]", {path[-1]: value}))


def _append(container: Container, path: KeyPath, value: Raw) -> None:
    line = tomlkit.parse(spell_line(path, value) + "\n")
    container.body.insert(_end_of_keys(container), line.body[0])


def _end_of_keys(container: Container) -> int:
    ends = (
        index + 1
        for index, (key, item) in enumerate(container.body)
        if key is not None and (key.is_dotted() or not isinstance(item, Table))
    )
    return max(ends, default=0)


def _key_like(old: Key, name: str) -> Key:
    """tomlkit can't rename a key, and only its parser makes one that leads on to another with a dot."""
    written = old.as_string()
    before, after = written[: len(written) - len(written.lstrip())], written[len(written.rstrip()) :]
    spelled = before + spell_key((name,)) + after
    if not old.is_dotted():
        return SingleKey(name, sep=old.sep, original=spelled)
    (middle,) = _pieces(tomlkit.parse(f"first.{spelled}.last = 0"), ("first",))
    return next(key for key, _ in middle.body if key is not None)


def _forget_headers(item: Item) -> None:
    """A table remembers its whole header as it was written."""
    if isinstance(item, Table):
        item.display_name = None
        for _, child in item.value.body:
            _forget_headers(child)


def spell_value(value: Raw) -> str:
    """What tomlkit has parsed keeps its text. A table that dotted keys have made has none of its own."""
    if isinstance(value, Item) and not isinstance(value, Table):
        return value.as_string().strip()
    if isinstance(value, dict):
        entries = ", ".join(spell_line((key,), item) for key, item in value.items())
        return f"{{ {entries} }}" if entries else "{}"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return f"[{', '.join(map(spell_value, value))}]"
    return str(tomlkit.item(value).as_string())


def spell_key(path: KeyPath) -> str:
    return ".".join(tomlkit.key(key).as_string() for key in path)


def spell_line(path: KeyPath, value: Raw) -> str:
    return f"{spell_key(path)} = {spell_value(value)}"


def _verified(text: str, expected: RawMap, path: KeyPath) -> str:
    """TOML has many ways to write one table. An edit that didn't come out as meant is never saved."""
    try:
        if _pruned(tomllib.loads(text)) == _pruned(expected):
            return text
    except ValueError:
        pass
    raise LevelError(f"{spell_key(path) or 'The file'} is written in a way that can't be edited here. Edit it as text")


def _pruned(data: RawMap) -> RawMap:
    """A table that was only implied by dotted keys is gone with the last of them."""
    entries = {key: _pruned(value) if isinstance(value, dict) else value for key, value in data.items()}
    return {key: value for key, value in entries.items() if value != {}}
