"""What the library lists: kinds, tiles, prefabs and models, by folder, and their pictures."""

from pathlib import PurePosixPath
from typing import NamedTuple

import bpy

from ...core.model import prop_names
from ...core.names import matches, search_rank
from ...operators.base import icon_numbers, icon_of
from ...operators.context import PLACE_TOOL, active_tool
from ...operators.tiles.base import TILE_TOOL, active_canvas, brush_in_hand
from ...scene.brush import hand
from ...scene.storage import levels
from ...scene.tiles.palette import describe_tile, label_of, tile_names
from ..browsing import content_cache, prefabs
from ..tiles.pictures import icon_for

KIND, TILE, PREFAB, MODEL = "kind", "tile", "prefab", "model"
_RECENT = "ls_recent"
"""On the workspace, which is saved with the file and left alone by undo."""
_MOST_RECENT = 24


class Entry(NamedTuple):
    type: str
    name: str
    """A model's is its path from the project's root."""


class Folder(NamedTuple):
    label: str
    icon: str
    type: str = ""
    path: str = ""


ALL, RECENT = Folder("All", "ASSET_MANAGER"), Folder("Recent", "RECOVER_LAST")
_FIXED_FOLDERS = (
    ALL,
    RECENT,
    Folder("Kinds", "EMPTY_AXIS", KIND),
    Folder("Tiles", "MESH_GRID", TILE),
    Folder("Prefabs", "PACKAGE", PREFAB),
    Folder("Models", "MESH_MONKEY", MODEL),
)


class Picture(NamedTuple):
    icon: int
    is_symbol: bool = False
    """One of Blender's small icons, for want of a thumbnail."""


def folders(context: bpy.types.Context) -> list[Folder]:
    paths = sorted({path.rpartition("/")[0] for path in _model_paths(context)} - {""})
    return [*_FIXED_FOLDERS, *(Folder(PurePosixPath(path).name, "FILE_FOLDER", MODEL, f"{path}/") for path in paths)]


def entries_in(context: bpy.types.Context, folder: Folder, search: str) -> list[Entry]:
    names = {
        MODEL: [path for path in _model_paths(context) if path.startswith(folder.path)],
        PREFAB: [prefab.name for prefab in prefabs.listed()],
        KIND: list(levels.project_of(context.scene).kinds),
        TILE: tile_names(active_canvas(context)),
    }
    if folder == RECENT:
        found = [entry for entry in _recent(context) if entry.name in names.get(entry.type, ())]
    else:
        found = [Entry(type, name) for type in names if folder.type in ("", type) for name in names[type]]
    if not search:
        return found
    found = [entry for entry in found if matches(search, _words_of(context, entry))]
    return sorted(found, key=lambda entry: search_rank(search, label_for(context, entry)))


def note_use(context: bpy.types.Context, entry: Entry) -> None:
    recent = list(dict.fromkeys((entry, *_recent(context))))[:_MOST_RECENT]
    context.workspace[_RECENT] = [":".join(it) for it in recent]


def in_hand(context: bpy.types.Context) -> set[Entry]:
    if active_tool(context) == TILE_TOOL:
        brush = brush_in_hand(context)
        return {Entry(TILE, brush.tile), Entry(TILE, brush.wall)}
    return {
        Entry(PREFAB, it.prefab) if it.prefab else Entry(MODEL, it.model) if it.model else Entry(KIND, it.kind)
        for it in (hand.chosen(context) if active_tool(context) == PLACE_TOOL else ())
    }


def label_for(context: bpy.types.Context, entry: Entry) -> str:
    if entry.type == KIND:
        return levels.project_of(context.scene).kind(entry.name).label
    if entry.type == TILE:
        return label_of(active_canvas(context), entry.name)
    return prop_names.name_for(entry.name) if entry.type == MODEL else entry.name


def description_of(context: bpy.types.Context, entry: Entry) -> str:
    project = levels.project_of(context.scene)
    if entry.type == TILE:
        return f"Paint with {label_for(context, entry)}. {describe_tile(active_canvas(context), entry.name)}"
    about = project.kind(entry.name).help if entry.type == KIND else ""
    if entry.type == MODEL:
        about = _preview_of(context, entry.name).problem
    name = entry.name if entry.type == MODEL else label_for(context, entry)
    return "\n".join(filter(None, (f"Place {name}", about, "Shift+click adds it to the brush's random mix")))


def picture_of(context: bpy.types.Context, entry: Entry) -> Picture:
    if entry.type == TILE:
        return Picture(icon_for(active_canvas(context), entry.name))
    if entry.type == PREFAB:
        icon, symbol = prefabs.icon_for(entry.name), "PACKAGE"
    elif entry.type == KIND:
        kind = levels.project_of(context.scene).kind(entry.name)
        icon, symbol = _preview_of(context, kind.model).icon if kind.model else 0, icon_of(kind)
    else:
        preview = _preview_of(context, entry.name)
        icon, symbol = preview.icon, "ERROR" if preview.problem else "TIME"
    return Picture(icon) if icon else Picture(icon_numbers()[symbol], is_symbol=True)


def _words_of(context: bpy.types.Context, entry: Entry) -> str:
    return f"{entry.name} {label_for(context, entry)}" if entry.type == KIND else entry.name


def _recent(context: bpy.types.Context) -> list[Entry]:
    return [Entry(*text.partition(":")[::2]) for text in context.workspace.get(_RECENT, ())]


def _model_paths(context: bpy.types.Context) -> list[str]:
    project = levels.project_of(context.scene)
    return [item.path for item in (project.root and content_cache.items_of(project, "MODEL", "")) or ()]


def _preview_of(context: bpy.types.Context, path: str) -> content_cache.Preview:
    root = levels.project_of(context.scene).root
    return content_cache.preview_of(content_cache.Item("MODEL", path, root / path)) if root else content_cache.Preview()
