"""Versions of one level file, such as git hands over: reading them, and comparing their levels and their data."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...core.comparing.diff import Change
from ...core.errors import NewerVersionError, ReadError
from ...core.files.disk import Text, read_bytes
from ...core.model.level import Level
from ...core.model.places import ABSENT
from ...core.project.settings import Project
from ...core.values import Raw, same_value, spell
from ..editors.base import MapFile
from ..format import LevelFile, Source, common_format
from ..formats import MAP_FORMATS, recognise
from ..syntax.values import is_flat
from .file_merge import root_of
from .items import have_parts, pair_items
from .places import Place
from .version import Version


def read_version(path: Path, real_path: Path, project: Project) -> Version | None:
    """Read a file as if it lay at `real_path`. An empty one is a version in which the level didn't exist."""
    if str(path) in (os.devnull, str(Path("/dev/null"))):
        return None
    content = read_bytes(path)
    try:
        text = Text.decode(content)
    except ReadError as cause:
        return Version(Source(Text(""), real_path, project), [], cause.in_file(path))
    if not text.content.strip():
        return None
    version = Version.read(Source(text, real_path, project))
    if (error := version.error) and error.file == real_path:
        return replace(version, error=type(error)(error.cause, error.line, path))
    return version


def levels_of(version: Version | None) -> list[LevelFile]:
    """Raise if the version can't be read."""
    if version and version.error:
        raise version.error
    return version.files if version else []


def holds_own_levels(versions: Iterable[Version | None]) -> bool:
    """Tell whether any version of a file is in a format that Levelsmith writes, even if it is broken."""
    for version in filter(None, versions):
        try:
            if recognise(version.source) not in MAP_FORMATS.values():
                return True
        except ReadError as error:
            if isinstance(error, NewerVersionError):
                return True
    return False


def diff_all(old: list[LevelFile], new: list[LevelFile]) -> list[tuple[str, Change]]:
    """Return each change with its level's name. A lone level file is compared with its own level of a map."""
    before, after = ({file.level.id: file for file in files} for files in (old, new))
    if any(isinstance(file, MapFile) for file in (*old, *new)) and not len(old) == len(new) == 1:
        lone = [file.level.id for file in (*old, *new) if not isinstance(file, MapFile)]
        levels = {id: file.level for id, file in (before | after).items() if id in lone or not lone}
        return [(levels[id].name, change) for id in levels for change in diff_files(before.get(id), after.get(id))]
    if not old:
        return [(file.level.name, change) for file in new for change in diff_files(None, file)]
    if not new:
        return [(file.level.name, change) for file in old for change in diff_files(file, None)]
    return _diff_versions(Version(old[0].source, old), Version(new[0].source, new))


def diff_files(old: LevelFile | None, new: LevelFile | None) -> list[Change]:
    either = new or old
    if either is None:
        return []
    level = either.level
    before, after = (file.level if file else Level(level.id, level.name, level.space) for file in (old, new))
    project = old.definitions.applied_to(either.source.project) if isinstance(old, MapFile) else either.source.project
    if old and new and old.format.label == new.format.label:
        return new.format.diff_versions(before, after, project)
    return common_format([file for file in (old, new) if file]).diff_levels(before, after, project)


def _diff_versions(old: Version, new: Version) -> list[tuple[str, Change]]:
    """Compare the levels, and then whatever else differs in the data once those changes are made."""
    syntax = old.syntax if old.files[0].format.label == new.files[0].format.label else None
    syntax = None if isinstance(old.files[0], MapFile) else syntax
    changes, explained, gone = [], old, dict(enumerate(old.files))
    for index, file in enumerate(new.files):
        at = old.position_of(new, index)
        was = None if at is None else gone.pop(at, None)
        found = diff_files(was, file)
        changes += [(file.level.name, change) for change in found]
        if syntax and found and was and at is not None:
            explained = explained.with_level(at, file.format.in_ids_of(file.level, was.level, file.source.project))
    changes += [(file.level.name, change) for file in gone.values() for change in diff_files(file, None)]
    if syntax and explained.source.text != new.source.text:
        before, between, after = (version.document(syntax).data for version in (old, explained, new))
        others = differences_beyond(before, between, after, root_of([new, old]))
        name = new.files[0].level.name if len(new.files) == 1 else new.source.path.name
        changes += [(name, found.as_change(name)) for found in others]
    return changes


class Difference(NamedTuple):
    place: Place
    old: Raw
    new: Raw

    def as_change(self, level_name: str) -> Change:
        place, (old, new) = self.place, (spell(value) for value in (self.old, self.new))
        action = "added" if self.old is ABSENT else "removed" if self.new is ABSENT else "changed"
        if place.keys:
            said = {"added": f"added, as {new}", "removed": f"removed; it was {old}"}
            text, action = f"{place.part} {said.get(action, f'changed from {old} to {new}')}", "changed"
        else:
            text = f"changed from {old} to {new}" if action == "changed" else action
        details = {key: value for key, value in (("old", self.old), ("new", self.new)) if value is not ABSENT}
        if place.entity:
            details = {"id": place.entity.id, "kind": place.entity.kind} | details
        subject, name = ("entity", place.entity.name) if place.entity else ("level", level_name)
        return Change(action, subject, name, f"{place.title}: {text}", {"field": ".".join(place.keys)} | details)


def differences_beyond(old: Raw, explained: Raw, new: Raw, root: Place) -> Iterator[Difference]:
    """Yield what changed from `old` to `new` in places where nothing changed from `old` to `explained`."""
    told = Counter(difference.place.trail for difference in _differences(old, explained, root))
    for difference in _differences(old, new, root):
        if told[difference.place.trail]:
            told[difference.place.trail] -= 1
        elif not (difference.place.entity and not difference.place.keys):  # The level's own diff has those.
            yield difference


def _differences(old: Raw, new: Raw, place: Place) -> Iterator[Difference]:
    if old is new or (type(old) is type(new) and repr(old) == repr(new)):
        return
    if not have_parts(place.key, old, new) or (isinstance(old, list) and is_flat([*old, *new])):
        if not same_value(old, new) or _number_types(old) != _number_types(new):
            yield Difference(place, old, new)
    elif isinstance(old, dict):
        for key, value in (old | new).items():
            yield from _differences(old.get(key, ABSENT), new.get(key, ABSENT), place.of_member(key, value))
    else:
        sources = pair_items(old, new)
        for position, item in enumerate(new):
            if position in sources:
                yield from _differences(
                    old[sources[position]], item, place.of_item(f"#{sources[position]}", item, position)
                )
            else:
                yield Difference(place.of_item("+", item, position), ABSENT, item)
        for position in sorted({*range(len(old))} - {*sources.values()}):
            yield Difference(place.of_item(f"#{position}", old[position], position), old[position], ABSENT)


def _number_types(value: Raw) -> Raw:
    """A strict loader takes `2.0` and refuses `2`."""
    if isinstance(value, dict):
        return {key: _number_types(part) for key, part in value.items()}
    return [_number_types(part) for part in value] if isinstance(value, list) else isinstance(value, float)
