"""A format that a layout describes. One that needs more than a layout can say is a subclass."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ....core.bulk import Memo
from ....core.edits.relabelling import list_name
from ....core.errors import LevelError, ReadError
from ....core.files.disk import check_level_name, relative_path
from ....core.files.stamps import have_changed
from ....core.geometry.numbers import are_numbers
from ....core.geometry.space import Space
from ....core.model.ids import id_from
from ....core.model.level import Entity, Level
from ....core.project.layouts import EntityList, Keys, Layout
from ....core.project.settings import Project
from ....core.values import Raw, RawMap, same_value
from ...format import SCENE_MARK, Format, LevelFile, Package, Source, Written
from ...glb.flattening import flattened
from ...syntax import JSON, SJSON, YAML, YAML_DOCUMENTS
from ...values import KeyPath
from ..editing import part_at, updated, value_at, with_extras, with_value, without
from ..shapes import Look
from . import recognising
from .assets import Assets
from .context import Context
from .entities import LIST, read_entity
from .entries import EntryWriter
from .looks import look_of
from .plan import Plan, Reading
from .tree import Fault, Node, Tree, Untouched
from .world import place_in_world
from .writing import Writing

SYNTAXES = {"json": JSON, "sjson": SJSON, "yaml": YAML, "yaml_documents": YAML_DOCUMENTS}
PARTS = "geometry_parts"
"""The setting that lists the level's models as its file names them. A level without it keeps those of its base."""

_NATIVE_KEY = re.compile(r"levelsmith[\"']?\s*:")


class Move(NamedTuple):
    """A file that follows its level's name."""

    old: Path
    new: Path
    is_shared: bool = False
    """Something else needs it where it is, so it is copied."""


class LayoutFormat(Format):
    space: Space
    has_ids = False
    has_tile_geometry = False
    lists_its_art = False
    """Whether the file has entries for the level's models, so that none is found by the level's name."""
    new_primitives: Mapping[str, dict[str, RawMap]] = MappingProxyType({})
    """The components of each primitive that can be added to a level."""

    def __init__(self, layout: Layout, scene: str | None = None) -> None:
        """`scene` is the key of one of a file's several scenes. Without it, the format is that of the first."""
        self.layout, self.scene = layout, scene
        self.name = layout.name if scene is None else f"{layout.name}{SCENE_MARK}{scene}"
        self.label, self.suffixes, self.space = layout.label, layout.suffixes, layout.space
        self.syntax = SYNTAXES[layout.syntax]
        self.links_by_name = not any(part.has_ids for part in layout.lists)
        self.has_local_transforms = any(it.has_hierarchy and it.is_local for it in layout.containers)
        self.needs_png = layout.plain_geometry
        self._readings: WeakKeyDictionary[Source, Reading] = WeakKeyDictionary()
        self._of_scenes: Memo[str, LayoutFormat] = Memo(partial(LayoutFormat, layout))
        words = (next((key for key in it.path[::-1] if not key.isdecimal()), None) for it in layout.containers)
        self.signature = re.compile("|".join(rf"{re.escape(word)}[\"']?\s*[:=]" if word else "" for word in words))
        """Found in every file of the format, also in one that is too broken to parse."""

    def recognises(self, source: Source) -> bool:
        text = source.text.content
        if not self.signature.search(text):
            return False
        try:
            data = source.document(self.syntax).data
        except ReadError:  # Claim the file, so that the error is that of the right syntax.
            return source.path.suffix.lower() in self.suffixes and not _NATIVE_KEY.search(text)
        return self.fits(data)

    def fits(self, root: Raw) -> bool:
        return any(recognising.has_lists(scene, self.layout) for scene in self._scenes(root))

    def is_plain_in(self, source: Source) -> bool:
        """Tell whether a file has not only the layout's lists, but in them entries as it describes them."""
        if not self.recognises(source):
            return False
        try:
            root = source.document(self.syntax).data
        except ReadError:
            return False
        return any(recognising.has_entries(scene, self.layout) for scene in self._scenes(root))

    def describes_all_of(self, source: Source) -> bool:
        """A layout that comes with Levelsmith must not claim the file of an engine that has outgrown it."""
        with suppress(ReadError):
            scenes = self._scenes(source.document(self.syntax).data)
            self.read(source)
            gaps = (recognising.leaves_hierarchy_out, recognising.leaves_names_out)
            return not any(has_gap(scene, self.layout) for scene in scenes for has_gap in gaps)
        return source.path.suffix.lower() in self.suffixes  # So that its error is shown.

    def has_its_keys(self, source: Source) -> bool:
        """Tell whether a file has a list's key, whatever stands there."""
        with suppress(ReadError):
            root = source.document(self.syntax).data if self.signature.search(source.text.content) else None
            return any(recognising.has_container(scene, self.layout) for scene in self._scenes(root))
        return False

    def of_scene(self, key: str) -> Format:
        return self._of_scenes[key] if self.scene is None else self

    def scenes_in(self, source: Source) -> list[Format]:
        root = source.document(self.syntax).data if self.layout.scenes is not None else None
        keys = recognising.scenes_by_key(root, self.layout) if self.scene is None else {}
        return [self.of_scene(key) for key in keys] or [self]

    def path_in(self, source: Source) -> KeyPath:
        return self._scene_path(source.document(self.syntax).data)

    def is_same_in(self, a: Source, b: Source) -> bool:
        with suppress(ReadError):
            roots = [source.document(self.syntax).data for source in (a, b)]
            return self.scene is not None and same_value(*(_at(root, self._scene_path(root)) for root in roots))
        return False

    def read(self, source: Source) -> Level:
        return self.reading(source).in_world

    def is_current(self, source: Source) -> bool:
        reading = self.reading(source)
        model = self._existing_model(reading.level.name, source.path, source.project)
        return model == reading.model and not have_changed(reading.assets.stamps)

    def reading(self, source: Source, untouched: Untouched = ()) -> Reading:
        if source not in self._readings:
            project = source.project.in_space(self.space)
            reading = self.decode(source, project, untouched)
            for node in reading.tree.all_nodes:
                if node.faults is None:
                    node.faults = tuple(self.entry_faults(node))
            for other, earlier in self._readings.items():
                if other.path == source.path and other.project.in_space(self.space) is project:
                    reading = replace(reading, outcomes=earlier.outcomes)
            place_in_world(reading.tree, reading.level.entities)
            self._readings[source] = reading
        return self._readings[source]

    def decode(self, source: Source, project: Project, untouched: Untouched) -> Reading:
        layout, document = self.layout, source.document(self.syntax)
        path = self._scene_path(document.data)
        scene = _at(document.data, path)
        if not isinstance(scene, dict) and layout.containers[0].path:
            raise ReadError("the level is not a map of keys and values", document.line_of(path))
        tree = Tree(document, path, scene, layout, untouched)
        assets = self.assets_of(scene, source.path, project)
        self.examine(tree)
        name, entities, newly_read = self._level_name(source, path), [], []
        for index, node in enumerate(tree.entities):
            assert node.part
            entity, key = node.entity, node.key
            number = index if node.container.nested or isinstance(key, str) else int(key)
            # An entry that has no name is called after its number, which may have shifted.
            if entity is None or (list_name(entity) and not entity.name.endswith(f"#{number}")):
                entity = node.entity = read_entity(node, layout, project.kind(node.part.kind), name, assets, number)
                newly_read.append((entity, node))
            entities.append(entity)
        found = ((key, value_at(scene, keys)) for key, keys in layout.settings.items())
        settings = {key: value for key, value in found if value is not None}
        if model := self._existing_model(name, source.path, source.project):
            settings.setdefault("geometry", model)
        known_keys = [layout.level_name, *layout.settings.values(), *self._managed_paths]
        extras = without(scene, known_keys) if layout.containers[0].path else {}
        return Reading(self.new_level(name, entities, settings, extras), tree, assets, newly_read, model)

    def examine(self, tree: Tree) -> None:
        """Refuse entries that can't be meant so. One whose list is taken away here is no entity."""
        recognising.refuse_misspelt_keys(tree)

    def new_level(self, name: str, entities: list[Entity], settings: RawMap, extras: RawMap) -> Level:
        """With no id in the file, a level is known by its name."""
        return Level(id_from(name), name, self.space, settings, entities, extras=extras)

    def look_of(self, entity: Entity, source: Source | None, project: Project) -> Look:
        """Return what the engine draws for an entity. `source` is its level's file, if it has one yet."""
        part = self._list_by_kind(entity, project, None)
        if part is None:
            return Look()
        assets = self.reading(source).assets if source else Assets(None, self.syntax, [])
        return look_of(entity, part, assets, self.space)

    def write(self, level: Level, base: LevelFile | None, path: Path, project: Project) -> Written:
        if base and PARTS in base.level.settings and "geometry" in level.settings:
            level = replace(level, settings={PARTS: base.level.settings[PARTS]} | level.settings)
        place = self.path_in(base.source) if base and self.scene and level.name != base.level.name else ()
        if base and place and str(place[-1]) != self.scene:  # The name is its key, and is about to change.
            by_place = LayoutFormat(self.layout, str(place[-1]))
            return by_place.write(level, replace(base, format=by_place), path, project)
        return Writing(self, self._with_root(level, base), base, path, project.in_space(self.space)).result()

    def list_for(self, entity: Entity, context: Context, stored: EntityList | None) -> EntityList | None:
        """Return the list that describes an entity, or None if the format has no place for it."""
        return self._list_by_kind(entity, context.project, stored)

    def entry(self, writer: EntryWriter, old: Context | None) -> RawMap:
        return writer.entry()

    def assemble(self, plan: Plan, context: Context, old: Context | None) -> Raw:
        """Return the file's data."""
        scene = plan.filled(self._scene_without_entries(context, old, plan.tree), context)
        if plan.tree and plan.tree.path:
            return with_value(plan.tree.document.data, tuple(map(str, plan.tree.path)), scene)
        return scene

    def bakes_scale(self, entity: Entity) -> bool:
        """Tell whether an entity's scale goes into something that is not a field, and is reported on by `entry`."""
        return False

    def stands_alone(self, entity: Entity) -> bool:
        """Tell whether an entity's entry depends on no other entity, and brings no other file with it."""
        return True

    def is_read_alone(self, entity: Entity) -> bool:
        """Tell whether an entity is read from its own entry, and no other."""
        return True

    def entry_faults(self, node: Node) -> Iterable[Fault]:
        """Return what the engine would make of an entry, whatever the others are. It is asked once, on reading."""
        return ()

    def faults(self, tree: Tree, entities: list[Entity], context: Context) -> Iterator[Fault]:
        """Yield all other faults of a file. `entities` are what its entries are called after."""
        for part in self.layout.lists:
            size = context.project.kind(part.kind).size_field
            slot = part.fields.get(size.name) if size else None
            for entity, node in zip(entities, tree.entities, strict=True) if slot else ():
                extents = value_at(node.data, slot.keys) if slot and node.part is part else None
                if are_numbers(extents, 3) and min(extents) <= 0:
                    cause = "its size is 0 or less on an axis. Make it thicker"
                    yield Fault(f"{context.describe(entity)}: {cause}", fatal=True)

    def package(self, level: Level, models: dict[Path, bytes], path: Path, project: Project) -> Package:
        target = self._model_path(level.name, path, project)
        level = replace(level, settings=level.settings | {"geometry": relative_path(target, path.parent)})
        if len(models) == 1 and not self.layout.plain_geometry:
            return Package(level, {target: next(iter(models.values()))})
        glb, notes = flattened(models, level.name)
        return Package(level, {target: glb}, notes)

    def moves_with(self, old: LevelFile, new: LevelFile) -> list[Move]:
        """Return the files that follow a renamed level, besides the models that its settings name."""
        if self.lists_its_art or "geometry" in self.layout.settings or "geometry" not in old.level.settings:
            return []
        was, now = (self._model_path(file.level.name, file.source.path, file.source.project) for file in (old, new))
        return [Move(was, now)]

    def after_moving(self, new: LevelFile, moves: list[Move]) -> dict[Path, bytes]:
        """Return the engine's files that change when these have moved."""
        return {}

    def assets_of(self, scene: Raw, path: Path, project: Project) -> Assets:
        return Assets(scene, self.syntax, [*filter(None, [project.root]), path.absolute().parent])

    def _scenes(self, root: Raw) -> list[Raw]:
        return [_at(root, path) for path in recognising.scene_paths(root, self.layout)]

    def _scene_path(self, root: Raw) -> KeyPath:
        if self.scene is not None and (path := recognising.scenes_by_key(root, self.layout).get(self.scene)):
            return path
        paths = recognising.scene_paths(root, self.layout)
        found = [path for path in paths if self.scene is None or (path and str(path[-1]) == self.scene)]
        if not found and paths != [()]:
            raise ReadError(
                f'the file no longer has the scene "{self.scene}". Import it again to see those that it has'
            )
        return found[0] if found else ()

    def _level_name(self, source: Source, path: KeyPath) -> str:
        """Of a file's several scenes, each needs a name that no other has."""
        document = source.document(self.syntax)

        def own_name(path: KeyPath) -> str:
            scene = _at(document.data, path)
            node = Node(document, self.layout.containers[0], path, "", {}, scene, None, None, None, subject="the level")
            return node.text(self.layout.level_name) or source.path.stem

        name = own_name(path)
        uses = Counter(map(own_name, recognising.scene_paths(document.data, self.layout))) if path else {}
        return f"{name} {path[-1]}" if uses.get(name, 0) > 1 else name

    @cached_property
    def _managed_paths(self) -> list[Keys]:
        """The keys of a scene that follow from its entities."""
        containers, models = self.layout.containers, (part.model for part in self.layout.lists)
        tables = [model.table.path for model in models if model and model.table and not model.table.file]
        return [*(it.path for it in containers), *(it.roots.keys for it in containers if it.roots), *tables]

    def _list_by_kind(self, entity: Entity, project: Project, stored: EntityList | None) -> EntityList | None:
        def takes(part: EntityList) -> bool:
            values = project.kind(entity.kind).defaults | entity.fields if part.when else {}
            return part.kind == entity.kind and all(same_value(values.get(key), it) for key, it in part.when.items())

        if stored and takes(stored):
            return stored
        parts = list(filter(takes, self.layout.lists))
        named = (part for part in parts if part.title == entity.extras.get(LIST))
        return next(named, parts[0] if parts else None)

    def _with_root(self, level: Level, base: LevelFile | None) -> Level:
        """An engine that loads only what is under one root always gets that root."""
        if not self.layout.containers[0].has_root:
            return level
        tops = [entity for entity in (base.level if base else level).entities if entity.parent is None]
        root = tops[0] if tops and (base or (len(tops) == 1 and tops[0].name == "Root")) else None
        if root and any(entity.id == root.id for entity in level.entities):
            return level
        if root and any(entity.name == root.name and entity.parent is None for entity in level.entities):
            return level
        return replace(level, entities=[root or Entity(id_from(level.id), "prop", "Root"), *level.entities])

    def _scene_without_entries(self, context: Context, old: Context | None, tree: Tree | None) -> Raw:
        """Return the scene with the level's name, settings and extras. Its containers are still the stored ones."""
        level = context.level
        model = self._existing_model(level.name, context.path, context.project)
        if model and old and "geometry" not in level.settings and "geometry" not in self.layout.settings:
            context.note_level(
                f"it has no art here, but the game will load {model}. Delete that file if it is left over"
            )
        if not self.layout.containers[0].path:
            return tree and tree.scene
        if old is None or tree is None:
            return self._head(level)
        scene = updated(tree.scene, self._head(old.level), self._head(level), keeps_types=self.layout.typed_numbers)
        for keys in self._managed_paths if scene is not tree.scene else ():
            if (stored := value_at(tree.scene, keys)) is not None:
                scene = with_value(scene, keys, stored)
        return scene

    def _head(self, level: Level) -> RawMap:
        data = with_value({}, self.layout.level_name, level.name)
        for name, path in self.layout.settings.items():
            if name in level.settings:
                data = with_value(data, path, level.settings[name])
        return with_extras(with_extras(data, without(level.extras, self._managed_paths)), self.layout.new_file)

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
            return relative_path(model, path.absolute().parent) if not self.lists_its_art and model.is_file() else None
        return None


def _at(root: Raw, path: KeyPath) -> Raw:
    return part_at(root, list(map(str, path)))
