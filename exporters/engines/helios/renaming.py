"""What goes along when a scene is renamed: the parts of its art, their textures, and the registry's entries."""

from contextlib import suppress
from pathlib import Path

from ....core.errors import LevelError
from ....core.files.disk import read_bytes, read_text, relative_path
from ....core.values import as_list, as_text
from ...format import LevelFile
from ...glb import Glb, reading
from ..layouts import PARTS, Move
from .project import Place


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
