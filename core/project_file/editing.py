"""Edits the project file: kinds, components, records, fields and their names. Nothing here writes to the disk."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..errors import LevelError, ReadError, suggest
from ..files.disk import Text, read_text
from ..geometry.space import DEFAULT_SPACE
from ..model.curve_field import has_curve_field
from ..parsing import toml_editing
from ..parsing.toml_editing import KeyPath
from ..project.kind_tables import KEEPS_SPLINE, SPLINE, builtin_kinds, builtin_level_fields
from ..project.renames import LEVEL, RECORDS, Owner, Rename
from ..project.sections.formats import kind_of_list
from ..project.settings import Project
from ..values import RawMap, Values
from .loading import load_project, parse_project


@dataclass(frozen=True)
class Edit:
    """A project file's next content, which is known to be valid."""

    file: Path
    content: bytes
    project: Project


def edited(project: Project, change: Callable[[str], str]) -> Edit:
    file = _file_of(project)
    load_project(file)  # A file with a mistake in it is mended first, in a text editor.
    old = read_text(file)
    has_crlf = "\r\n" in old.content and old.content.count("\r\n") == old.content.count("\n")
    text = old.content.replace("\r\n", "\n") if has_crlf else old.content
    text = change(text if text.endswith("\n") or not text else text + "\n")
    try:
        new = parse_project(text, file.parent)
    except ReadError as error:
        raise LevelError(f"{file.name} was not changed. {error}") from None
    return Edit(file, Text(text.replace("\n", "\r\n") if has_crlf else text, old.encoding, old.has_mark).encode(), new)


def set_keys(project: Project, path: KeyPath, changes: Values) -> Edit:
    """Set keys of one table. None removes a key."""
    return edited(project, partial(toml_editing.with_keys, path=path, changes=changes))


def written(project: Project, path: KeyPath) -> Values | None:
    """Return what the file itself says in a table, without what is built in."""
    file = _file_of(project)
    load_project(file)
    return toml_editing.data_at(read_text(file).content, path)


def set_owner(project: Project, owner: Owner, changes: Values) -> Edit:
    return _edited_owner(project, owner, partial(toml_editing.with_keys, path=owner.path, changes=changes))


def set_field(project: Project, owner: Owner, name: str, changes: Values) -> Edit:
    path = (*owner.path, "fields", name)
    change = partial(toml_editing.with_keys, path=path, changes=changes, header=len(owner.path))
    return _edited_owner(project, owner, change)


def _edited_owner(project: Project, owner: Owner, change: Callable[[str], str]) -> Edit:
    if owner != Owner("kinds", SPLINE) or not is_builtin(project, owner):
        return edited(project, change)
    path = (*owner.path, "fields", "curve")
    return edited(project, lambda text: toml_editing.with_keys(change(text), path, KEEPS_SPLINE, len(owner.path)))


def remove(project: Project, owner: Owner, field: str | None = None) -> Edit:
    """Remove a definition; of a built-in one, what the project adds to it. Stored values stay, as orphans."""
    path = owner.path if field is None else (*owner.path, "fields", field)
    if written(project, path) is None:
        raise LevelError(f'The project file doesn\'t define "{path[-1]}"')
    if owner.group == RECORDS and field is None:
        for user, table in _all_fields(read_text(_file_of(project)).content):
            if table.get("of") == owner.name:
                raise LevelError(f'"{owner.name}" is held by {".".join(user)}. Remove or change that field first')

    def apply(text: str) -> str:
        text = toml_editing.with_keys(text, path[:-1], {path[-1]: None})
        # The owner may have existed only through this field's header.
        return text if field is None or is_builtin(project, owner) else toml_editing.with_keys(text, owner.path, {})

    return edited(project, apply)


def is_builtin(project: Project, owner: Owner, field: str | None = None, value: str | None = None) -> bool:
    kinds = builtin_kinds(DEFAULT_SPACE)
    if owner != LEVEL and (owner.group != "kinds" or owner.name not in kinds):
        return False
    if owner == Owner("kinds", SPLINE) and not has_curve_field(project.kind(SPLINE).fields):
        return False
    if field is None:
        return True
    spec = (builtin_level_fields() if owner == LEVEL else kinds[owner.name].fields).get(field)
    return spec is not None and (value is None or value in spec.values)


def rename(project: Project, change: Rename) -> Edit:
    """Rename a definition and record that. If only the new name is defined, orphaned values are moved to it."""
    (change,) = project.located([change])
    names = names_beside(change, project)
    if change.field is None and (change.owner == LEVEL or change.value is not None):
        raise LevelError("Say which field to rename")
    if not change.to or change.to == change.old:
        raise LevelError(f'Give "{change.old}" a new name')
    if is_builtin(project, change.owner, change.field, change.value):
        raise LevelError(f'"{change.old}" is built in, and keeps its name. You can change its label')
    if change.old in names and change.to in names:
        raise LevelError(f'There already is a "{change.to}". Choose another name')
    if change.old not in names and change.to not in names:
        raise LevelError(f'Neither "{change.old}" nor "{change.to}" is defined. {suggest(change.old, names)}')

    def apply(text: str) -> str:
        if change.old in names:
            text = _with_definition_renamed(text, change, project)
        return toml_editing.with_listed_table(_with_mentions_renamed(text, change), "renames", change.to_table())

    return edited(project, apply)


def _file_of(project: Project) -> Path:
    if project.file is None:
        raise LevelError("There is no project file yet. Make one with New Project, on the Level tab")
    return project.file


def names_beside(change: Rename, project: Project) -> list[str]:
    """Return the names that are defined where a rename takes place."""
    if change.field is None:
        return list(project.owners_in(change.owner.group))
    fields = project.fields_of(change.owner)
    if change.value is None:
        return list(fields)
    if change.field not in fields or not fields[change.field].values:
        raise LevelError(f'"{change.field}" is not an enum field of {change.owner.name or "the level"}')
    return list(fields[change.field].values)


def _with_definition_renamed(text: str, change: Rename, project: Project) -> str:
    owner, old, new = change.owner, change.old, change.to
    if change.field is None:
        return toml_editing.with_key_renamed(text, owner.path, new)
    path = (*owner.path, "fields", change.field)
    if change.value is None:
        return toml_editing.with_key_renamed(text, path, new)
    if source := project.fields_of(owner)[change.field].values_file:
        raise LevelError(f'"{old}" comes from {source}. Rename it there first, and then here to update the levels')
    return toml_editing.with_item_replaced(
        toml_editing.with_item_replaced(text, (*path, "values"), old, new), (*path, "default"), old, new
    )


def _with_mentions_renamed(text: str, change: Rename) -> str:
    if change.owner == LEVEL:
        for path, _ in _tables(text, "formats") if change.value is None else ():
            text = _with_key_renamed(text, (*path, "settings"), change)
    elif change.owner.group == "kinds":
        text = _in_layouts(text, change)
        if change.field is None:
            text = _with_key_renamed(_in_links(text, change), ("budgets", "kinds"), change)
    elif change.owner.group == RECORDS:
        text = _in_record_fields(text, change)
    return text


def _all_fields(text: str) -> Iterator[tuple[KeyPath, RawMap]]:
    owners = [path for group in ("kinds", "components", RECORDS, "tiles") for path, _ in _tables(text, group)]
    for owner in (*owners, LEVEL.path):
        yield from _tables(text, *owner, "fields")


def _in_record_fields(text: str, change: Rename) -> str:
    for path, field in list(_all_fields(text)):
        if change.field is None:
            if field.get("of") == change.old:
                text = toml_editing.with_keys(text, path, {"of": change.to})
        elif "of" in field and "default" in field:
            text = toml_editing.with_keys(text, path, {"default": change.in_record(field["of"], field["default"], {})})
    return text


def _in_links(text: str, change: Rename) -> str:
    for path, field in list(_all_fields(text)):
        if change.old in field.get("kinds", ()):
            text = toml_editing.with_item_replaced(text, (*path, "kinds"), change.old, change.to)
    return text


def _in_layouts(text: str, change: Rename) -> str:
    for layout, table in _tables(text, "formats"):
        for path, _ in _tables(text, *layout, "lists"):
            if kind_of_list(layout[-1], table, path[-1]) != change.owner.name:
                continue
            if change.field is None:  # The list keeps its own name, which may be its key in the game's files.
                text = toml_editing.with_keys(text, path, {"kind": change.to})
            elif change.value is None:
                text = _with_key_renamed(_with_key_renamed(text, (*path, "fields"), change), (*path, "when"), change)
            else:
                text = toml_editing.with_item_replaced(text, (*path, "when", change.field), change.old, change.to)
    return text


def _tables(text: str, *path: str) -> Iterator[tuple[KeyPath, RawMap]]:
    entries = toml_editing.data_at(text, path) or {}
    return (((*path, name), entry) for name, entry in entries.items() if isinstance(entry, dict))


def _with_key_renamed(text: str, table: KeyPath, change: Rename) -> str:
    keys = toml_editing.data_at(text, table) or {}
    is_due = change.old in keys and change.to not in keys
    return toml_editing.with_key_renamed(text, (*table, change.old), change.to) if is_due else text
