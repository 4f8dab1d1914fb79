"""Writes types of tile into the project file's text."""

from collections.abc import Collection, Iterable, Sequence

from ..edits.relabelling import UniqueNames
from ..parsing.toml_editing import KeyPath, with_keys
from ..project.sections.tiles import Tiles
from ..project.tile_parts import PIECES, Piece
from ..values import Raw, RawMap
from .grouping import Found


def new_names(found: Iterable[Found], tiles: Tiles, taken: Collection[str]) -> list[tuple[str, Found]]:
    """Name the types that a project lacks. One whose model it already uses is left as the user has made it."""
    users = {
        piece.file: tile
        for tile in sorted(tiles.types.values(), key=lambda it: not it.joins_as)
        for part in tile.given
        for piece in tile.parts[part]
    }
    names: dict[int, str] = {}
    new: list[tuple[str, Found]] = []
    for it in found:
        own = it.files - (it.host.files if it.host else set())
        if used := sorted(own.difference(_pillars(it)) & users.keys()):
            names[id(it)] = users[used[0]].joins_as or users[used[0]].name
            continue
        names[id(it)] = UniqueNames([*taken, *names.values()], "_").claim(it.name or "tile")
        if it.host:
            it.keys = {"joins_as": names[id(it.host)]} | it.keys
        new.append((names[id(it)], it))
    return new


def tables_of(types: Iterable[tuple[str, Found]]) -> dict[KeyPath, RawMap]:
    tables: dict[KeyPath, RawMap] = {}
    for name, found in types:
        parts = {part: _spelled(variants) for part, variants in found.parts.items()}
        tables["tiles", name] = found.keys | {key: it for key, it in parts.items() if key not in PIECES}
        tables["tiles", name, "models"] = {key: it for key, it in parts.items() if key in PIECES}
    return tables


def with_part(text: str, name: str, part: str, variants: Sequence[Piece]) -> str:
    """Without variants, the part is removed."""
    path = ("tiles", name, "models") if part in PIECES else ("tiles", name)
    return with_keys(text, path, {part: _spelled(variants) if variants else None})


def _pillars(found: Found) -> set[str]:
    """Several walls may share one."""
    return {piece.file for piece in found.parts.get("single", ())}


def _spelled(variants: Sequence[Piece]) -> Raw:
    pieces = [values if len(values := piece.to_values()) > 1 else piece.file for piece in variants]
    return pieces[0] if len(pieces) == 1 else pieces
