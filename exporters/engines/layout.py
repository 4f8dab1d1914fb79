"""A format that the project file describes, as PVG's is."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from ...core.errors import LevelError
from ...core.files import check_level_name, relative_path
from ...core.layouts import Layout
from ...core.level import Entity, Level, Value, Values, same_value
from ...core.numbers import are_numbers
from ...core.project import Project
from ...core.relabelling import UniqueNames
from ..format import LevelFile, Package, Source
from ..glb import flattened
from ..syntax import JSON, SJSON, YAML
from ..values import MapReader
from .base import EngineFormat, Move
from .context import Context, Fault, OldContext
from .editing import updated, value_at, with_extras, with_value, without
from .entries import Draft, Entry, Reading, new_level, refilled
from .layout_entries import holder_of, is_number_id, read_entry, text_at, with_stored_enums, write_entry
from .rereading import KnownEntities

_SYNTAXES = {"json": JSON, "sjson": SJSON, "yaml": YAML}


class LayoutFormat(EngineFormat):
    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        self.name, self.label, self.suffixes, self.space = layout.name, layout.label, layout.suffixes, layout.space
        self.syntax = _SYNTAXES[layout.syntax]
        self.links_by_name = not any(part.id for part in layout.lists)
        self.needs_png = layout.plain_geometry
        self._paths = list(dict.fromkeys(part.path for part in layout.lists))
        self._lists = [self._paths.index(part.path) for part in layout.lists]
        self.signature = re.compile("|".join(rf"{re.escape(path[-1])}[\"']?\s*[:=]" for path in self._paths))

    def fits(self, root: Values) -> bool:
        return any(isinstance(value_at(root, path), list) for path in self._paths)

    def decode(self, source: Source, project: Project, known: KnownEntities) -> Reading:
        layout, document = self.layout, source.document(self.syntax)
        root = MapReader(document, (), document.data, "the level")
        name = text_at(root, layout.level_name) or source.path.stem
        entities, entries = [], []
        for path in self._paths:
            for index, reader in enumerate(holder_of(root, path).maps(path[-1], f"{path[-1]} entry")):
                for group, part in enumerate(layout.lists):
                    if part.path == path and _has_values(reader.data, part.match):
                        decode = partial(read_entry, reader, layout, part, project.kind(part.kind), name)
                        entities.append(known.read(reader, decode, group, name))
                        entries.append(Entry(group, index, reader.data))
                        break
        found = ((key, value_at(root.data, path)) for key, path in layout.settings.items())
        settings = {key: value for key, value in found if value is not None}
        if model := self._existing_model(name, source.path, source.project):
            settings.setdefault("geometry", model)
        extras = without(root.data, [layout.level_name, *layout.settings.values(), *self._paths])
        return Reading(new_level(name, self.space, entities, settings, extras), entries)

    def group_of(self, entity: Entity, context: Context) -> int | None:
        for group, part in enumerate(self.layout.lists):
            if part.kind != entity.kind:
                continue
            if not part.when or _has_values(context.kind(entity).defaults | entity.fields, part.when):
                return group
        return None

    def list_of(self, group: int) -> int:
        return self._lists[group]

    def needs_unique_name(self, group: int) -> bool:
        part = self.layout.lists[group]
        return part.unique_names and not part.id

    def holds_components(self, group: int) -> bool:
        return bool(self.layout.lists[group].components)

    def labels(self, placed: Sequence[tuple[Entity, int]], old: dict[str, Entity]) -> dict[str, str]:
        labels = super().labels(placed, old)
        ids = UniqueNames()
        ids.taken.update(was.id for was in old.values())
        numbers = count(max((int(id) for id in ids.taken if is_number_id(id)), default=0) + 1)
        for entity, group in placed:
            if not self.layout.lists[group].id:
                continue
            if entity.id in old:
                labels[entity.id] = old[entity.id].id
            else:
                labels[entity.id] = str(next(numbers)) if self.layout.ids == "numbers" else ids.claim(entity.id)
        return labels

    def encode(self, entity: Entity, group: int, context: Context) -> Values:
        return write_entry(entity, self.layout, self.layout.lists[group], context)

    def edit(self, entry: Entry, was: Entity, entity: Entity, old: Context, context: Context) -> Values:
        data = super().edit(entry, was, entity, old, context)
        return with_stored_enums(data, entry.data, self.layout.lists[entry.group], context.kind(entity))

    def assemble(self, drafts: list[Draft], context: Context, old: OldContext | None) -> Values:
        data, read = self._head(context.level), old.entries if old else []
        context.memo["names"] = {id(draft.data): draft.entity.name for draft in drafts}
        if old:
            data = updated(old.data, self._head(old.level), data)
        model = self._existing_model(context.level.name, context.path, context.project)
        if model and old and "geometry" not in context.level.settings and "geometry" not in self.layout.settings:
            context.note_level(
                f"it has no art here, but the game will load {model}. Delete that file if it is left over"
            )
        for index, path in enumerate(self._paths):
            own = [draft for draft in drafts if self.list_of(draft.group) == index]
            stored = value_at(data, path)
            if own or stored or not old:
                entries = (entry for entry in read if self.list_of(entry.group) == index)
                data = with_value(data, path, refilled(stored if isinstance(stored, list) else [], entries, own))
        return data

    def faults(self, data: Values, context: Context) -> Iterator[Fault]:
        for part in self.layout.lists:
            size = context.project.kind(part.kind).size_field
            keys = part.fields[size.name].keys if size and size.name in part.fields else ()
            for index, entry in enumerate(value_at(data, part.path) or ()):
                extents = value_at(entry, keys)
                if _has_values(entry, part.match) and are_numbers(extents, 3) and min(extents) <= 0:
                    name = context.memo.get("names", {}).get(id(entry)) or value_at(entry, part.name)
                    name = name or f"{part.path[-1]}#{index}"
                    subject = f'{context.project.kind(part.kind).label} "{name}"'
                    yield Fault(f"{subject}: its size is 0 or less on an axis. Make it thicker", fatal=True)

    def package(self, level: Level, models: dict[Path, bytes], path: Path, project: Project) -> Package:
        target = self._model_path(level.name, path, project)
        level = replace(level, settings=level.settings | {"geometry": relative_path(target, path.parent)})
        if len(models) == 1 and not self.layout.plain_geometry:
            return Package(level, {target: next(iter(models.values()))})
        glb, notes = flattened(models, level.name)
        return Package(level, {target: glb}, notes)

    def moves_with(self, old: LevelFile, new: LevelFile) -> list[Move]:
        """`geometry_file` may have the level's name anywhere in it."""
        if "geometry" in self.layout.settings or "geometry" not in old.level.settings:
            return []
        was, now = (self._model_path(file.level.name, file.source.path, file.source.project) for file in (old, new))
        return [Move(was, now)]

    def _head(self, level: Level) -> Values:
        data = with_value({}, self.layout.level_name, level.name)
        for name, path in self.layout.settings.items():
            if name in level.settings:
                data = with_value(data, path, level.settings[name])
        return with_extras(with_extras(data, without(level.extras, self._paths)), self.layout.new_file)

    def _model_path(self, level_name: str, path: Path, project: Project) -> Path:
        """A level that is written elsewhere than to the project's own folder takes its model along."""
        check_level_name(level_name)
        if self.layout.geometry_file and project.root and path.parent == project.levels_folder:
            return project.root / self.layout.geometry_file.replace("{level}", level_name)
        return path.with_name(f"{level_name}.glb")

    def _existing_model(self, level_name: str, path: Path, project: Project) -> str | None:
        """The game finds the model by the level's name, so the file need not name it."""
        with suppress(LevelError, OSError):
            model = self._model_path(level_name, path.absolute(), project)
            return relative_path(model, path.absolute().parent) if model.is_file() else None
        return None


def _has_values(data: Value, wanted: Values) -> bool:
    return not wanted or all(same_value(data.get(key), value) for key, value in wanted.items())
