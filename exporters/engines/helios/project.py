"""A Helios project: its .hveproject, the registry that gives each asset a handle, and what follows a renamed scene."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from ....core.errors import LevelError, naming
from ....core.files.disk import Text, absolute_path, read_bytes, read_text, relative_path
from ....core.files.gltf import Glb, reading
from ....core.parsing.expected import INTEGER
from ....core.values import Values, as_list, as_text
from ....core.wording import capitalised
from ...format import LevelFile
from ...syntax import YAML
from ...values import MapReader
from ..editing import with_value
from ..layouts import PARTS, Move
from .components import BUILT_IN_MESHES

PROJECT_SUFFIX = ".hveproject"
MAIN_SCENE = "Scenes/Main_Scene.hvescn"
_REGISTRY = "AssetRegistry.hvereg"
_FIRST_FREE_HANDLE = 1000
_ASSET_TYPES = {".hvescn": "Scene"} | dict.fromkeys((".glb", ".gltf", ".hvemesh"), "MeshSource")


@dataclass(frozen=True)
class HeliosProject:
    file: Path
    assets: Path
    registry: Path
    exists: bool = True

    @classmethod
    def load(cls, file: Path) -> "HeliosProject":
        file = absolute_path(file)
        with naming(file):
            document = YAML.parse(read_text(file).content)
            root = MapReader(document, (), document.data or {}, "the project")
            paths = [root.text("AssetPath", "Assets"), root.text("AssetRegistry", _REGISTRY)]
        assets, registry = (absolute_path(file.parent / path.replace("\\", "/")) for path in paths)
        return cls(file, assets, registry)

    @classmethod
    def in_folder(cls, folder: Path) -> "HeliosProject | None":
        file = min(folder.glob(f"*{PROJECT_SUFFIX}"), default=None)
        return cls.load(file) if file else None

    @classmethod
    def of_scene(cls, scene: Path, project_root: Path | None) -> "HeliosProject | None":
        """Return the project that a scene is in, or the one to create if it lies where a project's scenes do."""
        scene = absolute_path(scene)
        for folder in scene.parents:
            if (found := cls.in_folder(folder)) and scene.is_relative_to(found.assets):
                return found
        assets = scene.parent.parent
        if scene.parent.name != "Scenes" or not (assets.name == "Assets" or assets.parent == project_root):
            return None
        name = assets.parent.name or "Game"
        return cls(assets.parent / (name + PROJECT_SUFFIX), assets, assets.parent / _REGISTRY, exists=False)

    @property
    def namespace(self) -> str:
        """The project's name as C# can spell it."""
        name = re.sub(r"\W", "", self.file.stem)
        return capitalised(name) if name.isidentifier() else "Game"

    def scenes(self) -> list[Path]:
        """Return the scenes, first the one that the editor opens."""
        return sorted(self.assets.rglob("*.hvescn"), key=lambda path: (path != self.assets / MAIN_SCENE, path))

    def files_for(self, assets: Iterable[str], moved: Mapping[str, str] | None = None) -> dict[Path, bytes]:
        """Return the project's files that have to be made or changed for these assets to be registered.

        An asset that has `moved` keeps its handle, so that whatever refers to it still does.
        """
        files = {}
        if not self.exists:
            files[self.file] = YAML.dump(self._description()).encode()
            assets = [*BUILT_IN_MESHES, MAIN_SCENE, *assets]
        if registry := self._registry_with(assets, moved or {}):
            if not self.registry.is_relative_to(self.file.parent) or self.registry.suffix != ".hvereg":
                raise LevelError(f"{self.file}: AssetRegistry is not a .hvereg in the project's folder. Make it one")
            files[self.registry] = registry.encode()
        return files

    def _description(self) -> Values:
        return {
            "Project": self.file.stem,
            "AssetPath": relative_path(self.assets, self.file.parent),
            "AssetRegistry": _REGISTRY,
            "StartingScene": handle_for(MAIN_SCENE, set()),
            "ScriptAssembly": f"Scripts/bin/Release/net10.0/{self.file.stem}.dll",
            "Renderer": {
                "PresentMode": "Fifo",
                "AntiAliasing": {"Type": "None", "PostProcessing": "None", "Multiplier": 2},
            },
        }

    def _registry_with(self, assets: Iterable[str], moved: Mapping[str, str]) -> Text | None:
        """Return the registry's new text, or None if it lists them all as they are. No entry is ever removed."""
        text = read_text(self.registry) if self.registry.exists() else Text("")
        with naming(self.registry):
            document = YAML.parse(text.content) if text.content.strip() else None
            root = document and MapReader(document, (), document.data or {}, "the registry")
            entries = root.maps("AssetRegistry", "asset") if root else []
            paths = [entry.text("FilePath", "").replace("\\", "/") for entry in entries]
            handles = {entry.value("Handle", 0, INTEGER) for entry in entries}
        items = [
            with_value(entry.data, ("FilePath",), moved[path]) if path in moved else entry.data
            for entry, path in zip(entries, paths, strict=True)
        ]
        listed = {moved.get(path, path) for path in paths}
        for path in dict.fromkeys(path for path in assets if path not in listed):
            handle = handle_for(path, handles)
            handles.add(handle)
            items.append({"Handle": handle, "FilePath": path, "Type": _asset_type(path)})
        if len(items) == len(entries) and moved.keys().isdisjoint(paths):
            return None
        data = with_value(root.data if root else {}, ("AssetRegistry",), items)
        return replace(text, content=document.patched(data) if document else YAML.dump(data))


def handle_for(path: str, taken: set[int]) -> int:
    """Derive a handle from the path, so that two people who add the same asset give it the same one."""
    handle, seed = BUILT_IN_MESHES.get(path), path.encode("utf-8", "surrogatepass")
    while handle is None or handle in taken:
        seed = hashlib.sha256(seed).digest()
        handle = max(int.from_bytes(seed[:8], "big"), _FIRST_FREE_HANDLE)
    return handle


def _asset_type(path: str) -> str:
    return _ASSET_TYPES.get(PurePosixPath(path).suffix.lower(), "Material")


@dataclass(frozen=True)
class Place:
    """Where a scene file lies, with or without a project around it."""

    project: HeliosProject | None
    assets: Path
    scene_path: str
    model_prefix: str
    """What turns a path from the asset folder into one from the root of the Levelsmith project."""

    @classmethod
    def of(cls, scene: Path, project_root: Path | None) -> "Place":
        scene, project_root = absolute_path(scene), project_root and absolute_path(project_root)
        project = HeliosProject.of_scene(scene, project_root)
        if project is None:
            assets = scene.parent.parent if scene.parent.name == "Scenes" else scene.parent
            return cls(None, assets, f"Scenes/{scene.name}", "Assets/")
        prefix = relative_path(project.assets, project_root or project.file.parent)
        return cls(project, project.assets, relative_path(scene, project.assets), "" if prefix == "." else prefix + "/")


def moved_parts(old: LevelFile, new: LevelFile) -> list[Move]:
    """A part that an entity or another scene names is needed in its old place too."""
    pairs = zip(_parts_of(old), _parts_of(new), strict=False)
    parts = {was: now for was, now in pairs if was != now}
    if not parts:
        return []
    assets = _place_of(old).assets
    others = (scene for scene in assets.rglob("*.hvescn") if relative_path(scene, old.source.path) != ".")
    texts = [new.source.text.content, *(read_text(scene).content for scene in others if scene.is_file())]
    moves: list[Move] = []
    for was, now in parts.items():
        source, target, is_shared = assets / was, assets / now, any(was in text for text in texts)
        names = (source.name, *_textures_beside(source))
        moves += (Move(source.with_name(name), target.with_name(name), is_shared) for name in names)
    return moves


def _parts_of(file: LevelFile) -> list[str]:
    return [as_text(part) for part in as_list(file.level.settings.get(PARTS, ()))]


def registry_after(new: LevelFile, moves: list[Move]) -> dict[Path, bytes]:
    place = _place_of(new)
    if place.project is None:
        return {}
    moved = {
        relative_path(move.old, place.assets): relative_path(move.new, place.assets)
        for move in moves
        if not move.is_shared
    }
    return place.project.files_for([place.scene_path, *_parts_of(new)], moved)


def _place_of(file: LevelFile) -> Place:
    return Place.of(file.source.path, file.source.project.root)


def _textures_beside(model: Path) -> list[str]:
    with suppress(LevelError), reading(model):  # The checks report a model that is missing or damaged.
        names = (image.get("uri", "") for image in Glb.parse(read_bytes(model)).document.get("images", ()))
        return [name for name in names if name.startswith(f"{model.stem}_") and Path(name).name == name]
    return []
