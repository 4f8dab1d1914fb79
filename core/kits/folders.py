"""Finds a kit's models in a folder, and brings those that lie outside the project into it."""

import os
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from ..errors import LevelError
from ..files.assets import find_content, type_of
from ..files.disk import is_up_to_date, list_folder, read_bytes, write_atomically
from ..files.model_files import MODEL_SUFFIXES, files_of
from .models import words_of

MOST_MODELS = 2000
KITS_FOLDER = "kits"
_GENERIC_WORDS = {"assets", "format", "meshes", "models", *(suffix[1:] for suffix in MODEL_SUFFIXES)}


def models_in(folder: Path) -> list[Path]:
    """Kits ship each model in several formats, of which the one that comes first in `MODEL_SUFFIXES` is taken."""
    if not folder.is_dir():
        raise LevelError(f"There is no folder {folder}")
    by_name: dict[tuple[str, ...], dict[int, list[Path]]] = {}
    for path in sorted(folder / it for it in find_content(folder).paths["MODEL"]):
        by_name.setdefault(words_of(path.name), {}).setdefault(MODEL_SUFFIXES.index(path.suffix.lower()), []).append(
            path
        )
    models = sorted(path for formats in by_name.values() for path in formats[min(formats)])
    if not models:
        raise LevelError(f"{folder} holds no models. Choose a folder with {', '.join(MODEL_SUFFIXES)} files")
    if len(models) > MOST_MODELS:
        raise LevelError(
            f"{folder} holds {len(models)} models, and a kit may have {MOST_MODELS}. Choose a folder in it"
        )
    return models


def places_in_project(folder: Path, models: Sequence[Path], textures: Iterable[Path], root: Path) -> dict[Path, Path]:
    """Return where each of a kit's files belongs: where it is, or else in a folder of the project with no others."""
    if folder.is_relative_to(root):
        return {model: model for model in models}
    # Textures often lie beside the models' folder. A model may name any file, but brings only its own kind along.
    named = {Path(os.path.normpath(it)) for it in (*textures, *(file for model in models for file in files_of(model)))}
    needed = [it for it in named if it.is_relative_to(folder.parent.parent) and it.is_file() and _is_art(it)]
    top = Path(os.path.commonpath([it.parent for it in (*models, *needed)]))
    licences = [it for it in list_folder(folder) if it.is_file() and it.stem.lower() in ("licence", "license")]
    inside = {it: it.relative_to(top) for it in sorted(needed)} | {it: Path(it.name) for it in licences}
    name = next(("_".join(words) for it in (folder, *folder.parents) if (words := _own_words(it.name))), "kit")
    homes = (root / KITS_FOLDER / (f"{name}_{number}" if number > 1 else name) for number in count(1))
    home = next(it for it in homes if all(_is_free(it / path, source) for source, path in inside.items()))
    return {source: home / path for source, path in inside.items()}


def copy_in(places: dict[Path, Path]) -> None:
    for source, target in places.items():
        if source != target:
            write_atomically(target, read_bytes(source), is_cache=True)


def _is_art(path: Path) -> bool:
    return type_of(path.name) in ("MODEL", "TEXTURE") or path.suffix.lower() in (".bin", ".mtl")


def _is_free(target: Path, source: Path) -> bool:
    return not target.exists() or is_up_to_date(target, read_bytes(source))


def _own_words(name: str) -> list[str]:
    return [word for word in words_of(name) if word not in _GENERIC_WORDS]
