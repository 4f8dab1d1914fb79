"""Finds what a level needs from other files and hasn't got: linked data, textures, fonts and caches."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import bpy

from ...core.errors import LevelError
from ...core.graphs import reachable
from ..storage import levels
from .left_out import for_export

_LINKED_TYPES = (
    *("objects", "collections", "meshes", "curves", "metaballs", "lattices", "armatures", "cameras", "lights"),
    *("materials", "images", "textures", "node_groups", "particles", "fonts", "cache_files", "actions", "worlds"),
)


class IncompleteError(LevelError):
    """The scene shows less than it holds, so nothing may be concluded from what it lacks."""


def missing_libraries(scene: bpy.types.Scene) -> list[str]:
    """Return a clause for each library that the level's exported objects miss something from."""
    if not bpy.data.libraries:
        return []
    missing = {data for name in _LINKED_TYPES for data in getattr(bpy.data, name) if data.is_missing}
    if not missing:
        return []
    by_library = defaultdict(list)
    for data in missing & _needed_by([scene.collection, *filter(None, [scene.world])]):
        by_library[_path_of(data.library.filepath, None)].append(f'"{data.name}"')
    return [
        f"the library {path} no longer has {', '.join(sorted(names))}"
        if path.is_file()
        else f"the library {path}, which has {', '.join(sorted(names))}, is missing"
        for path, names in sorted(by_library.items())
    ]


def require_libraries(scene: bpy.types.Scene, outcome: str, way_out: str = "") -> None:
    """`outcome` is what didn't happen to the level, and `way_out` ends the advice."""
    if missing := missing_libraries(scene):
        raise IncompleteError(
            f'Level "{levels.name_of(scene)}" was not {outcome}: {"; ".join(missing)}. Put that back and open the '
            f".blend again, or use Relocate in the Outliner's Blender File view{way_out}"
        )


def missing_images(images: Iterable[bpy.types.Image]) -> list[str]:
    """Return a clause for each file of the images that can't be read. A kit may have an image for each model."""
    clauses: dict[Path, str] = {}
    for image in sorted(images, key=lambda image: image.name_full):
        if image.source not in ("FILE", "TILED") or image.packed_file or image.is_dirty or image.is_missing:
            continue
        path = _path_of(image.filepath, image.library)
        numbers = [tile.number - 1001 for tile in image.tiles] if image.source == "TILED" else []
        files = [_tile_file(path, number) for number in numbers] or [path]
        if absent := [file for file in files if not _is_file(file)]:
            clauses.setdefault(path, f'the file of the image "{image.name}", {absent[0]}, is missing')
        elif not _can_be_read(image):
            clauses.setdefault(path, f'the file of the image "{image.name}", {path}, is no picture that Blender reads')
    return list(clauses.values())


def missing_inputs(objects: set[bpy.types.Object]) -> list[str]:
    """Return a clause for each absent file that gives objects their shape: a font, a cache, a modifier's image."""
    files = [
        data
        for data in (*bpy.data.fonts, *bpy.data.cache_files, *bpy.data.images)
        if data.filepath not in ("", "<builtin>")
        and getattr(data, "source", "FILE") == "FILE"
        and not getattr(data, "packed_file", None)
        and not _is_file(_path_of(data.filepath, data.library))
    ]
    needed = _needed_by(objects, without=(bpy.types.Material,)) if files else ()
    return sorted(
        f'the file of "{data.name}", {_path_of(data.filepath, data.library)}, is missing'
        for data in files
        if data in needed
    )


def _needed_by(roots: Iterable[bpy.types.ID], without: tuple[type, ...] = ()) -> set[bpy.types.ID]:
    """Return data with all that it uses. Collections don't need their editor-only contents."""
    uses = defaultdict(list)
    for data, users in bpy.data.user_map().items():
        if not isinstance(data, (bpy.types.Scene, *without)):
            for user in users:
                uses[user].append(data)

    def used_by(data: bpy.types.ID) -> Iterable[bpy.types.ID]:
        return for_export(data.all_objects, data) if isinstance(data, bpy.types.Collection) else uses[data]

    needed = reachable(roots, used_by)
    needed |= reachable((data for data in needed if isinstance(data, bpy.types.Collection)), _exported_children)
    return needed | {data.override_library.reference for data in needed if data.override_library}


def _exported_children(collection: bpy.types.Collection) -> list[bpy.types.Collection]:
    return [child for child in collection.children if not child.levelsmith_editor_only]


def _can_be_read(image: bpy.types.Image) -> bool:
    if not image.size[0]:
        image.reload()  # Blender remembers that it failed, even once the file is back.
    return bool(image.size[0])


def _tile_file(pattern: Path, number: int) -> Path:
    name = pattern.name.replace("<UDIM>", str(1001 + number))
    return pattern.parent / name.replace("<UVTILE>", f"u{number % 10 + 1}_v{number // 10 + 1}")


def _path_of(stored: str, library: bpy.types.Library | None) -> Path:
    return Path(os.path.normpath(bpy.path.abspath(stored, library=library).replace("\\", "/")))


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path.is_file raises for a folder that can't be read.
