"""The file as a whole: entities by name, and the entries that Levelsmith adds for geometry and cameras."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from ....core.errors import LevelError
from ....core.files.disk import relative_path
from ....core.geometry.numbers import are_numbers
from ....core.model.level import Entity, Level
from ....core.project.layouts import EntityList
from ....core.project.settings import Project
from ....core.values import Raw, RawMap
from ...format import Package, Source
from ...syntax import Edited
from ...values import MapReader
from ..editing import updated, value_at, with_extras, with_value
from ..layouts import PARTS, LayoutFormat
from ..layouts.context import Context
from ..layouts.entries import EntryWriter
from ..layouts.placement import read_pose
from ..layouts.plan import Plan, Reading
from ..layouts.tree import Fault, Node, Tree, Untouched
from ..shapes import Look
from . import cameras, rules
from .components import (
    AIM_TAG,
    FIRST_PERSON,
    GEOMETRY_TAG,
    LAYOUT,
    MODEL,
    NEW_PRIMITIVES,
    ORBIT,
    PLACED,
    PRIMITIVE,
    model_path,
    shown_shape,
)
from .entities import anchor_for, in_engines_order, public_folder, refine, simplified

_TRANSFORM = re.compile(r"transform|^pos(ition)?$|^translation$|^x$", re.IGNORECASE)
_SUFFIX = ".scene.json"
_MODEL_URL = ("components", MODEL, "src")
_ORBIT_KEYS = ("alpha", "beta", "distance", "minDistance", "maxDistance", "minBeta", "maxBeta", "allowBelowGround")


class BabylonFormat(LayoutFormat):
    lists_its_art = True
    new_primitives = NEW_PRIMITIVES

    def __init__(self) -> None:
        super().__init__(LAYOUT)
        self.signature = re.compile(r'"entities"\s*:\s*\{')

    def file_name(self, level_name: str) -> str:
        return level_name + _SUFFIX

    def fits(self, root: Raw) -> bool:
        """Other engines have a map of entities too, but with transforms of their own."""
        entries = value_at(root, ("entities",))
        if not isinstance(entries, dict):
            return False
        maps = [entry for entry in entries.values() if isinstance(entry, dict)]
        return not maps or not all(_has_own_transform(entry) for entry in maps)

    def examine(self, tree: Tree) -> None:
        stored = MapReader(tree.document, (), tree.scene, "the scene").map("entities")
        aims = {}
        for (key, data), node in zip_longest(stored.data.items(), tree.all_nodes):
            if node and node.entity and AIM_TAG not in node.entity.tags:
                continue
            reader = MapReader(tree.document, (*stored.path, key), data, f'entity "{key}"')
            parts, tags = reader.map("components"), reader.texts("tags")
            components = {name: parts.values(name) for name in parts.data}
            if tags == [AIM_TAG] and components.keys() == {PRIMITIVE}:
                aims[key] = node
            elif GEOMETRY_TAG in tags and isinstance(value_at(data, _MODEL_URL), str):
                node.part = None
        for key in aims.keys() - cameras.borrowed_targets(stored.data) if aims else ():
            aims[key].part = None

    def decode(self, source: Source, project: Project, untouched: Untouched) -> Reading:
        reading = super().decode(source, project, untouched)
        tree, level = reading.tree, reading.level
        name = level.name if tree.scene.get("name") not in (None, "") else level.name.removesuffix(".scene")
        for entity, node in reading.newly_read:
            refine(entity, node, name, project)
        own = [node for node in tree.all_nodes if node.part is None]
        models = [value_at(node.data, _MODEL_URL) for node in own if GEOMETRY_TAG in node.data["tags"]]
        markers = (node for node in own if GEOMETRY_TAG not in node.data["tags"])
        aims = {str(node.key): read_pose(node, PLACED[PRIMITIVE], LAYOUT).position for node in markers}
        entities = level.by_id()
        for entity, node in zip(level.entities, tree.entities, strict=True):
            if entity.kind == "camera" and FIRST_PERSON not in entity.components:
                cameras.read_orbit(entity, node.reader().map("components").map(ORBIT), entities, aims)
        settings: RawMap = {"geometry": _file_behind(models[0], source), PARTS: models} if models else {}
        extras: RawMap = dict(level.extras)
        if are_numbers(extras.get("clearColor"), 4):
            settings["clear_color"] = extras.pop("clearColor")[:3]
        return replace(reading, level=self.new_level(name, level.entities, settings, extras))

    def look_of(self, entity: Entity, source: Source | None, project: Project) -> Look:
        kind, url = project.kind(entity.kind), entity.components.get(MODEL, {}).get("src")
        shape = None if kind.aimed else shown_shape(entity.components, kind.size_in(entity.fields))
        model = model_path(url) if isinstance(url, str) else None
        return Look(model or "", shape=shape if shape and (shape.is_visible or kind.name == "prop") else None)

    def list_for(self, entity: Entity, context: Context, stored: EntityList | None) -> EntityList:
        return LAYOUT.list_titled(anchor_for(entity, context))

    def bakes_scale(self, entity: Entity) -> bool:
        return PRIMITIVE in entity.components or MODEL in entity.components

    def stands_alone(self, entity: Entity) -> bool:
        return entity.kind != "camera" and MODEL not in entity.components and not entity.fields.get("model")

    def is_read_alone(self, entity: Entity) -> bool:
        return entity.kind != "camera"

    def entry(self, writer: EntryWriter, old: Context | None) -> RawMap:
        entity, was, part, context = writer.entity, writer.was, writer.part, writer.context
        before, after = None, simplified(entity, part, context)
        if was and old:
            before = simplified(was, part, old)
            after.fields = before.fields | after.fields  # A light that is made a prop keeps its component as it is.
            if part.title == ORBIT and was.kind == entity.kind and cameras.orbits_alike(was, entity, old, context):
                orbit, own = before.components[ORBIT], entity.components.get(ORBIT, {})
                after.components[ORBIT] |= {key: orbit[key] for key in _ORBIT_KEYS if key in orbit and key not in own}
        data = replace(writer, entity=after, was=before).entry()
        return data if data is writer.stored else in_engines_order(data, after, part.title)

    def assemble(self, plan: Plan, context: Context, old: Context | None) -> RawMap:
        stored = {str(node.key): node.data for node in (plan.tree.all_nodes if plan.tree else ()) if node.part is None}
        own = _own_entries(context, old, stored)
        if taken := next((entity for entity in context.level.entities if entity.id in own), None):
            raise LevelError(
                f"{context.describe(taken)}: Levelsmith needs this name for an entry of its own. Rename it"
            )
        color = value_at(plan.tree and plan.tree.scene, ("clearColor",))
        alpha = color[3] if are_numbers(color, 4) else 1
        data: RawMap = super().assemble(plan, _with_clear_color(context, alpha), old and _with_clear_color(old, alpha))
        if own.keys() == stored.keys() and all(own[key] is stored[key] for key in own):
            return data
        entities = {}
        for key, entry in data["entities"].items():
            # The engine creates entities in order, and a camera looks for its target at once.
            if (aim := cameras.aim_name(key)) in own and key not in stored:
                entities[aim] = own.pop(aim)
            if key not in stored or key in own:
                entities[key] = own.pop(key, entry)
        return with_value(data, ("entities",), Edited(data["entities"], entities | own))

    def entry_faults(self, node: Node) -> Iterator[Fault]:
        causes = rules.entry_faults(node.data.get("components") or {})
        return (Fault(f'Entity "{node.key}": {cause}', fatal) for cause, fatal in causes)

    def faults(self, tree: Tree, entities: list[Entity], context: Context) -> Iterator[Fault]:
        return map(Fault, rules.scene_faults(tree.scene))

    def package(self, level: Level, models: dict[Path, bytes], path: Path, project: Project) -> Package:
        public = public_folder(path, project.root) or path.parent
        folder = path.parent if path.absolute().is_relative_to(public.absolute()) else public / "scenes"
        files = {folder / file.name: content for file, content in models.items()}
        urls = ["/" + relative_path(file, public) for file in files]
        settings = {"geometry": relative_path(next(iter(files)), path.parent), PARTS: urls}
        return Package(replace(level, settings=level.settings | settings), files)


def _has_own_transform(entry: RawMap) -> bool:
    components = entry.get("components")
    keys = [*entry, *(components if isinstance(components, dict) else ())]
    return isinstance(components, list) or any(_TRANSFORM.search(key) for key in keys)


def _file_behind(url: str, source: Source) -> str:
    public = public_folder(source.path, source.project.root) or source.path.parent
    return relative_path(public / url.lstrip("/"), source.path.parent)


def _with_clear_color(context: Context, alpha: float) -> Context:
    """The file's colour has a fourth number, which the level's setting lacks."""
    level = context.level
    if not are_numbers(color := level.settings.get("clear_color"), 3):
        return context
    extras = with_extras({"clearColor": [*color, alpha]}, level.extras)
    return replace(context, level=replace(level, extras=extras))


def _own_entries(context: Context, old: Context | None, stored: RawMap) -> RawMap:
    """Return the entries for the level's geometry and its cameras' aims, changed no more than they must be."""
    settings = context.level.settings
    urls: Raw = settings.get(PARTS, ()) if "geometry" in settings else ()
    models = [key for key, data in stored.items() if GEOMETRY_TAG in data["tags"]]
    # An aim that no camera of the base had is none of ours to remove.
    in_use = {cameras.aim_name(it.id) for it in old.level.entities if cameras.aims_freely(it)} if old else set()
    own = {key: data for key, data in stored.items() if key not in models and key not in in_use}
    for index, url in enumerate(urls):
        key = models[index] if index < len(models) else f"Level_Geometry_{index + 1}"
        data = stored.get(key, {"tags": [GEOMETRY_TAG]})
        own[key] = with_value(data, _MODEL_URL, url)
    for entity in filter(cameras.aims_freely, context.level.entities):
        key, after = cameras.aim_name(entity.id), cameras.aim_entry(entity)
        was = old.entities.get(entity.id) if old else None
        is_known = key in stored and was and cameras.aims_freely(was)
        own[key] = updated(stored[key], cameras.aim_entry(was), after) if was and is_known else after
    return own
