"""The types of tile that a layer can be painted with, and what they are called."""

from ...core.errors import LevelError, suggest
from ...core.tiles.layer import is_walkable
from ...core.tiles.looks import look_of
from ...core.values import RawMap
from .canvas import Canvas


def tile_names(canvas: Canvas) -> list[str]:
    """Return the palette: the project's types, the built-in ones unless they are hidden, and the layer's others."""
    types = canvas.tiles.types
    own = [] if canvas.scene.levelsmith_built_in_tiles else [name for name, it in types.items() if not it.is_built_in]
    return [*(own or types), *dict.fromkeys(it["name"] for it in canvas.layer.palette if it["name"] not in types)]


def label_of(canvas: Canvas, name: str) -> str:
    return canvas.tiles.types[name].label if name in canvas.tiles.types else name


def describe_tile(canvas: Canvas, name: str) -> str:
    entry = canvas.entry_named(name) or {"name": name}
    known = canvas.tiles.types.get(name)
    sentences = (
        known.help if known else "Not a type of the project: it came with this layer",
        "Can be walked on" if is_walkable(entry) else "Can't be walked on",
        "Joins up with its neighbours" * look_of(entry, canvas.tiles).joins,
    )
    return ". ".join(filter(None, sentences))


def require_entry(canvas: Canvas, name: str) -> RawMap:
    if entry := canvas.entry_named(name):
        return entry
    raise LevelError(f'"{name}" is not a type of tile. {suggest(name, tile_names(canvas))}')
