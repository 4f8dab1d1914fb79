"""A format that the project file describes, as PVG's is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from ....core.errors import LevelError, ReadError
from ....core.files import check_level_name, relative_path
from ....core.ids import id_from
from ....core.layouts import Keys, Layout
from ....core.level import Entity, Level, Value, Values, same_value
from ....core.numbers import are_numbers
from ....core.project import Project
from ...format import SCENE_MARK, Format, LevelFile, Package, Source, Written
from ...glb import flattened
from ...syntax import JSON, SJSON, YAML
from ...values import KeyPath
from ..base import EngineFormat, Move
from ..context import Context, Fault, OldContext
from ..editing import updated, value_at, with_extras, with_value, without
from ..entries import Draft, Entry, Reading, new_level
from ..rereading import KnownEntities
from ..shapes import Look
from . import recognising
from .assets import Assets
from .entities import LIST, read_entity
from .entries import EntryWriter
from .looks import look_of
from .plan import LayoutReading, Plan
from .tree import Node, Tree

SYNTAXES = {"json": JSON, "sjson": SJSON, "yaml": YAML}


class LayoutFormat(EngineFormat):
    def __init__(self, layout: Layout, scene: str | None = None) -> None:
        """`scene` is the key of one of a file's several scenes. Without it, the format is that of the first."""
        super().__init__()
        self.layout, self.scene = layout, scene
        self.name = layout.name if scene is None else f"{layout.name}{SCENE_MARK}{scene}"
        self.label, self.suffixes, self.space = layout.label, layout.suffixes, layout.space
        self.syntax = SYNTAXES[layout.syntax]
        self.links_by_name = not any(part.has_ids for part in layout.lists)
        self.has_local_transforms = any(it.has_hierarchy and it.is_local for it in layout.containers)
        self.needs_png = layout.plain_geometry
        self._lists = [layout.containers.index(part.container) for part in layout.lists]
        self._of_scenes: dict[str, LayoutFormat] = {}
        words = (next((key for key in it.path[::-1] if not key.isdecimal()), None) for it in layout.containers)
        self.signature = re.compile("|".join(rf"{re.escape(word)}[\"']?\s*[:=]" if word else "" for word in words))

    def fits(self, root: Value) -> bool:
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
            return not any(recognising.leaves_hierarchy_out(scene, self.layout) for scene in scenes)
        return source.path.suffix.lower() in self.suffixes  # So that its error is shown.

    def has_its_keys(self, source: Source) -> bool:
        """Tell whether a file has a list's key, whatever stands there."""
        with suppress(ReadError):
            root = source.document(self.syntax).data if self.signature.search(source.text.content) else None
            return any(recognising.has_container(scene, self.layout) for scene in self._scenes(root))
        return False

    def of_scene(self, key: str) -> Format:
        if self.scene is None and key not in self._of_scenes:
            self._of_scenes[key] = LayoutFormat(self.layout, key)
        return self._of_scenes.get(key, self)

    def scenes_in(self, source: Source) -> list[Format]:
        root = source.document(self.syntax).data if self.layout.scenes is not None else None
        paths = recognising.scene_paths(root, self.layout)
        return [self.of_scene(str(path[-1])) for path in paths if path and self.scene is None] or [self]

    def is_same_in(self, a: Source, b: Source) -> bool:
        with suppress(ReadError):
            roots = [source.document(self.syntax).data for source in (a, b)]
            return self.scene is not None and same_value(*(_at(root, self._scene_path(root)) for root in roots))
        return False

    def read(self, source: Source) -> Level:
        return self._of_layout(self.reading(source)).in_world

    def decode(self, source: Source, project: Project, known: KnownEntities) -> Reading:
        layout, document = self.layout, source.document(self.syntax)
        path = self._scene_path(document.data)
        scene = _at(document.data, path)
        if not isinstance(scene, dict) and layout.containers[0].path:
            raise ReadError("the level is not a map of keys and values", document.line_of(path))
        tree, assets = Tree(document, path, scene, layout), self._assets(scene, source.path, project)
        recognising.refuse_misspelt_keys(tree)
        name = self._level_name(source, path)
        tables = repr([assets.rows(it.table) for it in {part.model for part in layout.lists} if it and it.table])
        entities, entries = [], []
        for index, node in enumerate(tree.entities):
            assert node.group is not None
            kind = project.kind(layout.lists[node.group].kind)
            is_counted = node.container.nested or isinstance(node.key, str)
            decode = partial(read_entity, node, layout, kind, name, assets, index if is_counted else int(node.key))
            circumstances = (node.group, name, tables, node.id if node.container.keyed_by else None)
            entities.append(decode() if node.container.nested else known.read(node, decode, *circumstances))
            entries.append(Entry(node.group, index, node.data))
        found = ((key, value_at(scene, keys)) for key, keys in layout.settings.items())
        settings = {key: value for key, value in found if value is not None}
        if model := self._existing_model(name, source.path, source.project):
            settings.setdefault("geometry", model)
        known_keys = [layout.level_name, *layout.settings.values(), *self._managed_paths]
        extras = without(scene, known_keys) if layout.containers[0].path else {}
        return LayoutReading(new_level(name, self.space, entities, settings, extras), entries, tree, assets)

    def look_of(self, entity: Entity, source: Source | None, project: Project) -> Look:
        group = self._group_for(entity, project, None)
        if group is None:
            return Look()
        assets = self._of_layout(self.reading(source)).assets if source else Assets(None, self.syntax, [])
        return look_of(entity, self.layout.lists[group], assets, self.space)

    def write(self, level: Level, base: LevelFile | None, path: Path, project: Project) -> Written:
        return super().write(self._with_root(level, base), base, path, project)

    def group_of(self, entity: Entity, context: Context, stored: int | None) -> int | None:
        return self._group_for(entity, context.project, stored)

    def list_of(self, group: int) -> int:
        return self._lists[group]

    def needs_unique_name(self, group: int) -> bool:
        part = self.layout.lists[group]
        is_named_in_references = bool(part.container.parent or part.container.children) and self.layout.ids != "index"
        return not part.has_ids and (part.unique_names or is_named_in_references)

    def holds_components(self, group: int) -> bool:
        return self.layout.lists[group].container.components is not None

    def as_entries_have_them(
        self, placed: Sequence[tuple[Entity, int]], stored: dict[str, Entry], context: Context, old: OldContext | None
    ) -> list[Entity]:
        reading = self._of_layout(old.reading) if old else None
        assets = self._assets(reading.tree.scene if reading else None, context.path, context.project)
        plan = context.memo["plan"] = Plan(self.layout, placed, stored, reading, assets, context)
        return plan.entities

    def labels(self, placed: Sequence[tuple[Entity, int]], old: dict[str, Entity], context: Context) -> dict[str, str]:
        return super().labels(placed, old, context) | _plan(context).ids(old)

    def encode(self, entity: Entity, group: int, context: Context) -> Values:
        return EntryWriter(entity, group, context, _plan(context).neighbours, {}, None).entry()

    def edit(self, entry: Entry, was: Entity, entity: Entity, old: Context, context: Context) -> Values:
        return EntryWriter(entity, entry.group, context, _plan(context).neighbours, entry.data, was).entry()

    def assemble(self, drafts: list[Draft], context: Context, old: OldContext | None) -> Value:
        plan = _plan(context)
        scene = plan.filled(self._scene_without_entries(context, old, plan.tree), drafts, context)
        if plan.tree and plan.tree.path:
            return with_value(plan.tree.document.data, tuple(map(str, plan.tree.path)), scene)
        return scene

    def faults(self, data: Value, context: Context) -> Iterator[Fault]:
        if isinstance(context, OldContext):
            rows = [
                (it, entry.group, entry.data) for it, entry in zip(context.level.entities, context.entries, strict=True)
            ]
        else:
            rows = [(draft.entity, draft.group, draft.data) for draft in _plan(context).drafts]
        for entity, group, entry in rows:
            size, part = context.kind(entity).size_field, self.layout.lists[group]
            extents = value_at(entry, part.fields[size.name].keys) if size and size.name in part.fields else None
            if are_numbers(extents, 3) and min(extents) <= 0:
                yield Fault(
                    f"{context.describe(entity)}: its size is 0 or less on an axis. Make it thicker", fatal=True
                )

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

    @staticmethod
    def _of_layout(reading: Reading) -> LayoutReading:
        assert isinstance(reading, LayoutReading)
        return reading

    def _scenes(self, root: Value) -> list[Value]:
        return [_at(root, path) for path in recognising.scene_paths(root, self.layout)]

    def _scene_path(self, root: Value) -> KeyPath:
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
            node = Node(document, self.layout.containers[0], path, {}, scene, None, None, None, subject="the level")
            return node.text(self.layout.level_name) or source.path.stem

        name = own_name(path)
        uses = Counter(map(own_name, recognising.scene_paths(document.data, self.layout))) if path else {}
        return f"{name} {path[-1]}" if uses.get(name, 0) > 1 else name

    def _assets(self, scene: Value, path: Path, project: Project) -> Assets:
        return Assets(scene, self.syntax, [*filter(None, [project.root]), path.absolute().parent])

    @cached_property
    def _managed_paths(self) -> list[Keys]:
        """The keys of a scene that follow from its entities."""
        containers, models = self.layout.containers, (part.model for part in self.layout.lists)
        tables = [model.table.path for model in models if model and model.table and not model.table.file]
        return [*(it.path for it in containers), *(it.roots.keys for it in containers if it.roots), *tables]

    def _group_for(self, entity: Entity, project: Project, stored: int | None) -> int | None:
        def takes(group: int) -> bool:
            part = self.layout.lists[group]
            values = project.kind(entity.kind).defaults | entity.fields if part.when else {}
            return part.kind == entity.kind and all(same_value(values.get(key), it) for key, it in part.when.items())

        if stored is not None and takes(stored):
            return stored
        groups = list(filter(takes, range(len(self.layout.lists))))
        named = (group for group in groups if self.layout.lists[group].title == entity.extras.get(LIST))
        return next(named, groups[0] if groups else None)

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

    def _scene_without_entries(self, context: Context, old: OldContext | None, tree: Tree | None) -> Value:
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
        scene = updated(tree.scene, self._head(old.level), self._head(level), keeps_types=True)
        for keys in self._managed_paths if scene is not tree.scene else ():
            if (stored := value_at(tree.scene, keys)) is not None:
                scene = with_value(scene, keys, stored)
        return scene

    def _head(self, level: Level) -> Values:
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
            return relative_path(model, path.absolute().parent) if model.is_file() else None
        return None


def _plan(context: Context) -> Plan:
    plan: Plan = context.memo["plan"]
    return plan


def _at(root: Value, path: KeyPath) -> Value:
    for key in path:
        root = root[int(key) if isinstance(root, list) else key]
    return root
