"""Makes the rest of the project file follow a definition that is renamed."""

from collections.abc import Iterator

from . import toml_editing as toml
from .renames import LEVEL, Rename
from .sections.formats import kind_of_list
from .toml_editing import KeyPath
from .values import RawMap


def with_mentions_renamed(text: str, change: Rename) -> str:
    if change.owner == LEVEL:
        for path, _ in _tables(text, "formats") if change.value is None else ():
            text = _with_key_renamed(text, (*path, "settings"), change)
    elif change.owner.group == "kinds":
        text = _in_layouts(text, change)
        if change.field is None:
            text = _with_key_renamed(_in_links(text, change), ("budgets", "kinds"), change)
    return text


def _in_links(text: str, change: Rename) -> str:
    owners = [path for group in ("kinds", "components", "tiles") for path, _ in _tables(text, group)]
    for owner in (*owners, LEVEL.path):
        for path, field in _tables(text, *owner, "fields"):
            if change.old in field.get("kinds", ()):
                text = toml.with_item_replaced(text, (*path, "kinds"), change.old, change.to)
    return text


def _in_layouts(text: str, change: Rename) -> str:
    for layout, table in _tables(text, "formats"):
        for path, _ in _tables(text, *layout, "lists"):
            if kind_of_list(layout[-1], table, path[-1]) != change.owner.name:
                continue
            if change.field is None:  # The list keeps its own name, which may be its key in the game's files.
                text = toml.with_keys(text, path, {"kind": change.to})
            elif change.value is None:
                text = _with_key_renamed(_with_key_renamed(text, (*path, "fields"), change), (*path, "when"), change)
            else:
                text = toml.with_item_replaced(text, (*path, "when", change.field), change.old, change.to)
    return text


def _tables(text: str, *path: str) -> Iterator[tuple[KeyPath, RawMap]]:
    entries = toml.data_at(text, path) or {}
    return (((*path, name), entry) for name, entry in entries.items() if isinstance(entry, dict))


def _with_key_renamed(text: str, table: KeyPath, change: Rename) -> str:
    keys = toml.data_at(text, table) or {}
    is_due = change.old in keys and change.to not in keys
    return toml.with_key_renamed(text, (*table, change.old), change.to) if is_due else text
