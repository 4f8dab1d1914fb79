"""The file as a whole: entities by name, and the entries that Levelsmith adds for geometry and cameras."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from ....core.errors import LevelError
from ....core.files import relative_path
from ....core.level import Entity, Level, Value, Values
from ....core.numbers import are_numbers
from ....core.project import Project
from ....core.vectors import ZERO
from ...format import Package, Source
from ...syntax import JSON, Edited
from ...values import MapReader
from ..base import PARTS, EngineFormat
from ..context import Context, Fault, OldContext
from ..editing import updated, value_at, with_extras, with_value
from ..entries import Draft, Entry, Reading, new_level
from ..rereading import KnownEntities
from ..shapes import NEW_PRIMITIVES, Look, shape_in
from . import cameras, rules
from .components import AIM_TAG, FIRST_PERSON, GEOMETRY_TAG, MODEL, ORBIT, PRIMITIVE, model_path
from .reading import read_entity, vector
from .variants import public_folder
from .writing import write_entity

_TRANSFORM = re.compile(r"transform|^pos(ition)?$|^translation$|^x$", re.IGNORECASE)
_SUFFIX = ".scene.json"
_ORBIT_KEYS = ("alpha", "beta", "distance", "minDistance", "maxDistance", "minBeta", "maxBeta", "allowBelowGround")


class BabylonFormat(EngineFormat):
    name, label = "babylon", "Babylon"
    syntax, suffixes = JSON, (".json",)
    signature = re.compile(r'"entities"\s*:\s*\{')
    new_primitives = NEW_PRIMITIVES["babylon"]

    def file_name(self, level_name: str) -> str:
        return level_name + _SUFFIX

    def fits(self, root: Value) -> bool:
        """Other engines have a map of entities too, but with transforms of their own."""
        entries = value_at(root, ("entities",))
        if not isinstance(entries, dict):
            return False
        maps = [entry for entry in entries.values() if isinstance(entry, dict)]
        return not maps or not all(_has_own_transform(entry) for entry in maps)

    def decode(self, source: Source, project: Project, known: KnownEntities) -> Reading:
        document = source.document(self.syntax)
        root = MapReader(document, (), document.data, "the scene")
        name = root.text("name", "") or source.path.stem.removesuffix(".scene")
        entities, entries, readers, aims, models = {}, [], {}, {}, []
        stored = root.values("entities")
        borrowed = cameras.borrowed_targets(stored)
        for key, data in stored.items():
            reader = readers[key] = MapReader(document, ("entities", key), data, f'entity "{key}"')
            parts, tags = reader.map("components"), reader.texts("tags")
            if tags == [AIM_TAG] and parts.data.keys() == {PRIMITIVE} and key not in borrowed:
                aims[key] = vector(parts.map(PRIMITIVE), "position", ZERO)
            elif GEOMETRY_TAG in tags and isinstance(url := parts.values(MODEL).get("src"), str):
                models.append(url)
            else:
                decode = partial(read_entity, reader, key, name, project)
                # Where an orbiting camera stands depends on another entry.
                entities[key] = decode() if ORBIT in parts.data else known.read(reader, decode, key, name)
                entries.append(Entry(0, key, data))
        for entity in entities.values():
            if entity.kind == "camera" and FIRST_PERSON not in entity.components:
                cameras.read_orbit(entity, readers[entity.id].map("components").map(ORBIT), entities, aims)
        settings: Values = {}
        if models:
            settings = {"geometry": _file_behind(models[0], source), PARTS: models}
        understood = {"name", "entities"}
        if are_numbers(color := root.data.get("clearColor"), 4):
            settings["clear_color"] = color[:3]
            understood.add("clearColor")
        level = new_level(name, self.space, list(entities.values()), settings, root.others(frozenset(understood)))
        return Reading(level, entries)

    def look_of(self, entity: Entity, source: Source | None, project: Project) -> Look:
        kind, url = project.kind(entity.kind), entity.components.get(MODEL, {}).get("src")
        is_primitive = PRIMITIVE in entity.components and not kind.aimed
        shape = shape_in(entity.components, kind.size_in(entity.fields)) if is_primitive else None
        model = model_path(url) if isinstance(url, str) else None
        return Look(model or "", shape=shape if shape and (shape.is_visible or kind.name == "prop") else None)

    def needs_unique_name(self, group: int) -> bool:
        return True

    def bakes_scale(self, entity: Entity) -> bool:
        return PRIMITIVE in entity.components or MODEL in entity.components

    def stands_alone(self, entity: Entity) -> bool:
        return entity.kind != "camera" and MODEL not in entity.components and not entity.fields.get("model")

    def encode(self, entity: Entity, group: int, context: Context) -> Values:
        return write_entity(entity, context)

    def edit(self, entry: Entry, was: Entity, entity: Entity, old: Context, context: Context) -> Values:
        before, after = write_entity(was, old), write_entity(entity, context)
        orbits = [data["components"].get(ORBIT) for data in (before, after)]
        if was.kind == entity.kind == "camera" and all(orbits) and cameras.orbits_alike(was, entity, old, context):
            own = entity.components.get(ORBIT, {})
            orbits[1] |= {key: orbits[0][key] for key in _ORBIT_KEYS if key in orbits[0] and key not in own}
        return updated(entry.data, before, after)

    def assemble(self, drafts: list[Draft], context: Context, old: OldContext | None) -> Values:
        root = old.data if old else {}
        stored = root.get("entities") or {}
        read = {entry.key for entry in old.entries} if old else set()
        own = _own_entries(context, old, {key: data for key, data in stored.items() if key not in read})
        if taken := next((draft.entity for draft in drafts if draft.entity.id in own), None):
            raise LevelError(
                f"{context.describe(taken)}: Levelsmith needs this name for an entry of its own. Rename it"
            )
        kept = {draft.old.key: draft for draft in drafts if draft.old}
        entities = {}

        def add(draft: Draft) -> None:
            # The engine creates entities in order, and a camera looks for its target at once.
            if (aim := cameras.aim_name(draft.entity.id)) in own:
                entities[aim] = own.pop(aim)
            is_renamed = draft.old and draft.old.key != draft.entity.id
            entities[draft.entity.id] = Edited(draft.old.data, draft.data) if draft.old and is_renamed else draft.data

        for key in stored:
            if key in kept:
                add(kept[key])
            elif key in own:
                entities[key] = own.pop(key)
        for draft in drafts:
            if draft.old is None:
                add(draft)
        head = _head(context.level, root)
        data = updated(root, _head(old.level, root), head) if old else head
        return with_value(data, ("entities",), Edited(stored, entities | own))

    def faults(self, data: Values, context: Context) -> Iterator[Fault]:
        return rules.faults(data)

    def package(self, level: Level, models: dict[Path, bytes], path: Path, project: Project) -> Package:
        public = public_folder(path, project.root) or path.parent
        folder = path.parent if path.absolute().is_relative_to(public.absolute()) else public / "scenes"
        files = {folder / file.name: content for file, content in models.items()}
        urls = ["/" + relative_path(file, public) for file in files]
        settings = {"geometry": relative_path(next(iter(files)), path.parent), PARTS: urls}
        return Package(replace(level, settings=level.settings | settings), files)


def _has_own_transform(entry: Values) -> bool:
    components = entry.get("components")
    keys = [*entry, *(components if isinstance(components, dict) else ())]
    return isinstance(components, list) or any(_TRANSFORM.search(str(key)) for key in keys)


def _file_behind(url: str, source: Source) -> str:
    public = public_folder(source.path, source.project.root) or source.path.parent
    return relative_path(public / url.lstrip("/"), source.path.parent)


def _head(level: Level, stored: Values) -> Values:
    data: Values = {"name": level.name}
    if are_numbers(color := level.settings.get("clear_color"), 3):
        data["clearColor"] = [*color, old[3] if are_numbers(old := stored.get("clearColor"), 4) else 1]
    return with_extras(data, {key: value for key, value in level.extras.items() if key != "entities"})


def _own_entries(context: Context, old: Context | None, stored: Values) -> Values:
    """Return the entries for the level's geometry and its cameras' aims, changed no more than they must be."""
    settings = context.level.settings
    urls = settings.get(PARTS, ()) if "geometry" in settings else ()
    models = [key for key, data in stored.items() if GEOMETRY_TAG in data["tags"]]
    # An aim that no camera of the base had is none of ours to remove.
    in_use = {cameras.aim_name(it.id) for it in old.level.entities if cameras.aims_freely(it)} if old else set()
    own = {key: data for key, data in stored.items() if key not in models and key not in in_use}
    for index, url in enumerate(urls):
        key = models[index] if index < len(models) else f"Level_Geometry_{index + 1}"
        data = stored.get(key, {"tags": [GEOMETRY_TAG]})
        own[key] = with_value(data, ("components", MODEL, "src"), url)
    for entity in filter(cameras.aims_freely, context.level.entities):
        key, after = cameras.aim_name(entity.id), cameras.aim_entry(entity)
        was = old.entities.get(entity.id) if old else None
        is_known = key in stored and was and cameras.aims_freely(was)
        own[key] = updated(stored[key], cameras.aim_entry(was), after) if was and is_known else after
    return own
