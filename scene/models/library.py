"""One collection for each model file. It is in no scene, is saved with the .blend, and follows its file."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import bpy
import numpy as np

from ...core.cache import UNTIL_UNDO
from ...core.errors import ReadError
from ...core.files.model_files import digest_of, files_of
from ...core.files.stamps import Stamp, have_changed, stamp_of
from ...core.project_file.loading import find_project_file
from .. import projects
from ..columns import points_of
from ..storage import id_properties, marks
from . import textures
from .loading import discard, lacks_importer, load_parts

_stamps: dict[tuple[str, marks.Variant], dict[Path, Stamp]] = UNTIL_UNDO.keep({})
"""For each model, its files as they were when it was last compared with them."""
_awaiting_importer: dict[tuple[str, marks.Variant], Path] = UNTIL_UNDO.keep({})
"""The models to try again once the add-on that reads their file is enabled."""
_outside_undo: set[int] = UNTIL_UNDO.keep(set())
"""The `session_uid` of each collection and part that was made between undo steps."""


def file_for(text: str, scene: bpy.types.Scene) -> Path:
    """Find the file that a field names: from the project's root, else beside the level's file or the .blend."""
    text = text.replace("\\", "/")
    root = projects.cached(scene).project.root
    if root is None and projects.MAP_FOLDER in scene:
        root = Path(scene[projects.MAP_FOLDER])
    elif root is None and scene.levelsmith.file:
        above = Path(scene.levelsmith.file).parents[:3]
        root = next((folder for folder in above if stamp_of(folder / text)), None)
    return Path(os.path.normpath((root or _home()) / text))


def model_for(file: Path, variant: marks.Variant = marks.AS_IMPORTED) -> bpy.types.Collection:
    """Return the collection that shows a file, importing it if need be. It is the same one after a change.

    A missing or broken file gives a collection too: see `marks.problem_of`.
    """
    name = _name_of(file)
    found = [model for model in all_models() if model[marks.FILE] == name and marks.variant_of(model) == variant]
    model, *twins = found or [_new_model(name, variant)]
    for twin in twins:  # Appending an entity brings its model along.
        twin.user_remap(model)
        _remove(twin)
    refresh(model)
    return model


def made_model(name: str, make: Callable[[], bpy.types.Mesh]) -> bpy.types.Collection:
    """Return the collection of a name, which shows a mesh in place of a file."""
    model = next((it for it in all_models() if it[marks.FILE] == name), None) or _new_model(name, marks.AS_IMPORTED)
    if not model.objects:
        model[marks.IS_MADE] = True
        _show(model, [bpy.data.objects.new(model.name, make())])
    return model


def all_models() -> list[bpy.types.Collection]:
    return [model for model in bpy.data.collections if marks.is_model(model) and model.library is None]


def file_of(model: bpy.types.Collection) -> Path:
    return _home() / str(model[marks.FILE])


def has_stale_models() -> bool:
    return any(map(_is_stale, _stamps))


def refresh(model: bpy.types.Collection) -> None:
    """Import a model again if its files have changed."""
    key = _key_of(model)
    is_whole = model.objects or marks.problem_of(model)
    if marks.IS_MADE in model or (is_whole and not _is_stale(key)):
        return
    _awaiting_importer.pop(key, None)
    files = files_of(file_of(model))
    _stamps[key] = {path: stamp_of(path) for path in files}
    digest = digest_of(path for path, stamp in _stamps[key].items() if stamp)
    if not is_whole or model.get(marks.DIGEST) != digest:
        model[marks.DIGEST] = digest
        _fill(model, files[0])


def refresh_all() -> None:
    models = all_models()
    for key in _stamps.keys() - set(map(_key_of, models)):
        del _stamps[key]
        _awaiting_importer.pop(key, None)
    for model in models:
        refresh(model)
    textures.show(part for model in models for part in model.objects)


def remove_unused() -> None:
    """That includes the copies of a texture, in a .blend whose models were loaded before they shared any."""
    for model in all_models():
        if model.users:
            textures.share(model.objects)
        else:
            _remove(model)


@contextmanager
def between_undo_steps() -> Iterator[None]:
    """For loading from a job or a subscriber. See `remove_outside_undo`."""
    known = {data.session_uid for model in all_models() for data in (model, *model.objects)}
    yield
    _outside_undo.update({data.session_uid for model in all_models() for data in (model, *model.objects)} - known)


def remove_outside_undo() -> None:
    """Remove what no undo step may know of. Undo would free it, yet keep unchanged data that points at it."""
    for model in all_models() if _outside_undo else ():
        if model.session_uid in _outside_undo:
            _remove(model)
        else:
            discard([part for part in model.objects if part.session_uid in _outside_undo])


def _new_model(name: str, variant: marks.Variant) -> bpy.types.Collection:
    model = bpy.data.collections.new(f".{Path(name).name}")
    model[marks.FILE] = name
    if variant != marks.AS_IMPORTED:
        model[marks.VARIANT] = list(map(float, variant))
    return model


def _fill(model: bpy.types.Collection, file: Path) -> None:
    try:
        parts = load_parts(file, marks.variant_of(model))
    except ReadError as error:
        id_properties.put(model, marks.PROBLEM, error.cause)
        if lacks_importer(file):
            _awaiting_importer[_key_of(model)] = file
            del model[marks.DIGEST]
        return
    discard(model.objects)
    textures.share(parts)
    _show(model, parts)


def _show(model: bpy.types.Collection, parts: list[bpy.types.Object]) -> None:
    textures.show(parts)
    for part in parts:
        part[marks.FILE] = model[marks.FILE]
        model.objects.link(part)
    points = np.concatenate([points_of(part.data) for part in parts])
    low, high = points.min(axis=0), points.max(axis=0)
    model[marks.BOUNDS] = [*((low + high) / 2).tolist(), *(high - low).tolist()]
    model.pop(marks.PROBLEM, None)


def _remove(model: bpy.types.Collection) -> None:
    discard(model.objects)
    bpy.data.collections.remove(model)


def _is_stale(key: tuple[str, marks.Variant]) -> bool:
    if key in _awaiting_importer and not lacks_importer(_awaiting_importer[key]):
        return True
    return key not in _stamps or have_changed(_stamps[key])


def _key_of(model: bpy.types.Collection) -> tuple[str, marks.Variant]:
    return model[marks.FILE], marks.variant_of(model)


def _name_of(file: Path) -> str:
    is_at_home = projects.blend_path() and file.is_relative_to(_home())
    return (file.relative_to(_home()) if is_at_home else file).as_posix()


def _home() -> Path:
    return _home_of(projects.blend_path())


@UNTIL_UNDO.keep
@lru_cache(maxsize=1)
def _home_of(blend: Path | None) -> Path:
    return (find_project_file(blend) or blend).parent if blend else Path.cwd()
