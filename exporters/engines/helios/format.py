"""The scene file as a whole: its root, its entities, the level's geometry, and the project around it."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from types import MappingProxyType

from ....core.errors import LevelError, ReadError
from ....core.files.disk import relative_path
from ....core.model.level import Entity, Level
from ....core.project.layouts import EntityList
from ....core.project.sections.formats import built_in_table, read_layout
from ....core.project.settings import Project
from ....core.project_file.loading import default_project
from ....core.values import Raw, RawMap
from ....core.vectors import ONES
from ...format import LevelFile, Package, Source, Written
from ...glb.flattening import split_by_material
from ...syntax import YAML
from ...values import MapReader
from ..editing import has_key, ordered_like, updated, value_at, with_value
from ..layouts import PARTS, LayoutFormat, Move
from ..layouts.context import Context
from ..layouts.entries import EntryWriter
from ..layouts.plan import Plan, Reading
from ..layouts.tree import Fault, Node, Tree, Untouched
from ..shapes import Look
from . import project, rules
from .components import GEOMETRY_NAME, MESH_PATH, SCENE_PATH, SHAPES, completed, is_geometry, is_root
from .entities import read_components, refine, simplified
from .project import MAIN_SCENE, PROJECT_SUFFIX, HeliosProject, Place

_ENTITIES = ("scene", "entities")
_ANY_SCENE = "any.hvescn"
_OLD_LAYOUT = (
    "This scene uses the 2024 Helios layout (Scene/Entities); only the current layout (scene/entities) is supported"
)


class HeliosFormat(LayoutFormat):
    lists_its_art = True
    new_primitives = MappingProxyType({it.name: {"MeshRenderer": {"mesh_path": path}} for path, it in SHAPES.items()})

    def __init__(self) -> None:
        super().__init__(read_layout("helios", built_in_table("helios"), default_project()))
        self.signature = re.compile(r"\b[Ss]cene[\"']?\s*:")

    def fits(self, root: Raw) -> bool:
        return _is_old_layout(root) or has_key(root, _ENTITIES)

    def recognises(self, source: Source) -> bool:
        """Other engines have these keys too. Under another suffix, it takes one of this engine's components."""
        is_candidate = super().recognises(source)
        if not is_candidate or source.path.suffix.lower() in self.suffixes:
            return is_candidate
        root = source.root(self.syntax)
        items = value_at(root, _ENTITIES)
        if not (items and isinstance(items, list)):
            return has_key(root, _ENTITIES)
        return any(has_key(item, ("components", name)) for item in items for name in ("Transform", "SceneRoot"))

    def examine(self, tree: Tree) -> None:
        root = MapReader(tree.document, (), tree.scene, "the scene")
        if _is_old_layout(root.data) and (root.data.get("Entities") or value_at(root.data, ("Scene", "Entities"))):
            raise ReadError(_OLD_LAYOUT, tree.document.line_of(("Scene",)))
        has_root, items = False, value_at(root.map("scene").data, ("entities",)) or ()
        for index, (item, node) in enumerate(zip_longest(items, tree.all_nodes)):
            if node and node.entity:  # It has been examined before.
                continue
            reader = MapReader(tree.document, (*_ENTITIES, index), item, f"entity {index + 1}")
            is_the_root = "SceneRoot" in reader.values("components") and not has_root
            if is_the_root or is_geometry(node.data):
                node.part = None
            has_root = has_root or is_the_root

    def decode(self, source: Source, project: Project, untouched: Untouched) -> Reading:
        reading, place = super().decode(source, project, untouched), Place.of(source.path, project.root)
        tree, level = reading.tree, reading.level
        for entity, node in reading.newly_read:
            refine(entity, node.reader(), project, place)
        own = [read_components(node.reader()) for node in tree.all_nodes if node.part is None]
        root = next((components for components in own if "SceneRoot" in components), {})
        name = value_at(root, ("SceneRoot", "scene_name")) or source.path.stem
        parts = [components["MeshRenderer"]["mesh_path"] for components in own if components is not root]
        settings = {"geometry": f"{name}.glb", PARTS: parts} if parts else {}
        extras = {} if _is_old_layout(tree.scene) else level.extras
        return replace(reading, level=self.new_level(name, level.entities, settings, extras))

    def look_of(self, entity: Entity, source: Source | None, project: Project) -> Look:
        mesh = entity.components.get("MeshRenderer", {}).get("mesh_path")
        if not (mesh and isinstance(mesh, str)):
            return Look()
        if mesh in SHAPES:
            return Look(shape=None if project.kind(entity.kind).aimed else SHAPES[mesh])
        scene = source.path if source else project.levels_folder and project.levels_folder / _ANY_SCENE
        return Look(str(Place.of(scene, project.root).assets / mesh) if scene else "")

    def bakes_scale(self, entity: Entity) -> bool:
        return entity.kind == "collider" and entity.scale == ONES

    def list_for(self, entity: Entity, context: Context, stored: EntityList | None) -> EntityList:
        """The engine has no spot or area lights. The nearest is a point light."""
        light = "directional_lights" if entity.fields.get("type") == "directional" else "point_lights"
        title = {"camera": "cameras", "light": light}.get(context.kind(entity).object_type, "entities")
        return self.layout.list_titled(title)

    def entry(self, writer: EntryWriter, old: Context | None) -> RawMap:
        entity = simplified(writer.entity, writer.part, writer.context, _place(writer.context))
        was = simplified(writer.was, writer.part, old, _place(old)) if writer.was and old else None
        data = replace(writer, entity=entity, was=was).entry()
        order = {"name": entity.name, "components": entity.components}
        return data if data is writer.stored else ordered_like(data, order)

    def write(self, level: Level, base: LevelFile | None, path: Path, project: Project) -> Written:
        if base and _is_old_layout(base.source.document(self.syntax).data):
            if not level.entities and "geometry" not in level.settings:
                return Written(base.source.text.content, ids={})
            base = None
        return super().write(level, base, path, project)

    def assemble(self, plan: Plan, context: Context, old: Context | None) -> RawMap:
        data = super().assemble(plan, context, old)
        stored = value_at(plan.tree and plan.tree.scene, _ENTITIES) or []
        items = _with_geometry(value_at(data, _ENTITIES) or [], context.level.settings)
        is_unchanged = old and len(items) == len(stored) and all(a is b for a, b in zip(items, stored, strict=True))
        index = next((index for index, item in enumerate(items) if old and is_root(item)), None)
        if old and index is not None:
            items[index] = _updated_root(items[index], context, old)
        elif not is_unchanged:
            items.insert(0, _root(context.level.name, _place(context).scene_path))
        _register(items, context)
        if old:
            _note_unused_parts(items, context, old)
        else:
            data = {"scene": data["scene"]} | data
        filled: RawMap = with_value(data, _ENTITIES, items) if items or stored else data
        return filled

    def entry_faults(self, node: Node) -> Iterator[Fault]:
        return rules.entry_faults(node)

    def faults(self, tree: Tree, entities: list[Entity], context: Context) -> Iterator[Fault]:
        return rules.scene_faults(tree.all_nodes, context, _place(context))

    def package(self, level: Level, models: dict[Path, bytes], path: Path, project: Project) -> Package:
        """The standard models stay beside the scene, for Blender to load again."""
        assets = Place.of(path, project.root).assets
        files, notes = split_by_material(models, assets / "Meshes" / path.stem)
        parts = [relative_path(file, assets) for file in files if file.suffix == ".glb"]
        settings = {"geometry": next(iter(models)).name, PARTS: parts}
        return Package(replace(level, settings=level.settings | settings), models | files, notes)

    def moves_with(self, old: LevelFile, new: LevelFile) -> list[Move]:
        return project.moved_parts(old, new)

    def after_moving(self, new: LevelFile, moves: list[Move]) -> dict[Path, bytes]:
        return project.registry_after(new, moves)

    def is_placeholder(self, source: Source) -> bool:
        root = source.document(self.syntax).data
        return _is_old_layout(root) or source.text.content.replace("\r", "") == _empty_main_scene()

    def levels_of(self, path: Path) -> list[Path] | None:
        if path.suffix.lower() != PROJECT_SUFFIX:
            return None
        project = HeliosProject.load(path)
        if scenes := project.scenes():
            return scenes
        raise LevelError(f"{path} has no scenes: there is no .hvescn in {project.assets}")

    def start_project(self, project: Project) -> dict[Path, bytes]:
        folder = project.levels_folder
        helios = folder and HeliosProject.of_scene(folder / _ANY_SCENE, project.root)
        return _project_files(helios, [], "") if helios else {}


def _place(context: Context) -> Place:
    if "place" not in context.memo:
        context.memo["place"] = Place.of(context.path, context.project.root)
    place: Place = context.memo["place"]
    return place


def _is_old_layout(root: Raw) -> bool:
    is_scene = isinstance(root, dict) and "Scene" in root and "scene" not in root
    return is_scene and ("Entities" in root or (isinstance(root["Scene"], dict) and "Entities" in root["Scene"]))


def _root(name: str, scene_path: str) -> RawMap:
    root = {"scene_name": name, "scene_path": scene_path}
    return {"name": name, "components": completed({"Transform": {}, "SceneRoot": root})}


def _updated_root(stored: RawMap, context: Context, old: Context) -> RawMap:
    """A copy outside any project has no path of its own, so it keeps the one that it had."""
    place, was = _place(context), value_at(stored, SCENE_PATH)
    # A level that is renamed takes its file's name along.
    was_own = was == _place(old).scene_path and context.level.name != old.level.name
    has_moved = (place.project or was_own) and context.path.absolute() != old.path.absolute()
    return updated(
        stored, _root(old.level.name, was), _root(context.level.name, place.scene_path if has_moved else was)
    )


def _empty_main_scene() -> str:
    return YAML.dump({"scene": {"entities": [_root("Main_Scene", MAIN_SCENE)]}})


def _with_geometry(items: list[RawMap], settings: RawMap) -> list[RawMap]:
    """Keep one entry for each part of the level's geometry."""
    parts = dict.fromkeys(settings.get(PARTS, ()) if "geometry" in settings else ())
    kept = [item for item in items if not is_geometry(item) or value_at(item, MESH_PATH) in parts]
    present = {value_at(item, MESH_PATH) for item in kept if is_geometry(item)}
    return kept + [
        {"name": GEOMETRY_NAME, "components": completed({"Transform": {}, "MeshRenderer": {"mesh_path": part}})}
        for part in parts
        if part not in present
    ]


def _note_unused_parts(items: list[RawMap], context: Context, old: Context) -> None:
    """An export removes no file, since a script or another scene may load it."""
    assets = _place(context).assets
    parts: Raw = old.level.settings.get(PARTS, ())
    if parts and context.path == old.path:
        used = {str(value_at(item, MESH_PATH)) for item in items}
        if unused := [part for part in parts if part not in used and os.path.isfile(assets / part)]:  # noqa: PTH113
            advice = "Delete each with its textures and its entry in the registry, unless something else loads it"
            context.note_level(f"it no longer uses {', '.join(unused)}. {advice}")


def _register(items: list[RawMap], context: Context) -> None:
    place = _place(context)
    if place.project:
        keys = ("mesh_path", "material_path")
        paths = (value_at(item, ("components", "MeshRenderer", key)) for item in items for key in keys)
        used = [path for path in paths if isinstance(path, str) and path]
        context.companions.update(_project_files(place.project, used, place.scene_path))


def _project_files(project: HeliosProject, assets: list[str], scene_path: str) -> dict[Path, bytes]:
    """The editor opens the main scene whatever the project says, so a project is never left without one."""
    used = [scene_path, *assets] if scene_path else assets
    if scene_path == MAIN_SCENE or (project.assets / MAIN_SCENE).exists():
        return project.files_for(used)
    return project.files_for([*used, MAIN_SCENE]) | {project.assets / MAIN_SCENE: _empty_main_scene().encode()}
