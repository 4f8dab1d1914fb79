"""Tells this .blend's own exports from other people's work, by the level's record and the session's memory.

A level file that isn't the base may be replaced only if it was written from the scene as that once was. Two tokens on
the Scene tell. `intake` changes whenever the scene takes in a file, so it pairs an export in memory with the undo steps
around it. `saves` pairs the command line's export in the record with the later versions of the saved .blend.

The Scene stores which versions of its .glb it has made, so that this reaches other clones. The record adds those that
were exported after a save. It is void once something else has replaced the .blend, which may have brought other art.
"""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.files.disk import Text, relative_path
from ...core.files.stamps import lasting_stamp_of
from ...core.model.ids import id_from, new_id
from ...exporters.format import Source
from ...exporters.project.overwriting import fingerprint
from .. import projects
from . import id_properties, level_record, levels
from .level_record import History, Write

_MOST_SAVES = 1000
_MOST_MODEL_VERSIONS = 32
_MODEL_VERSIONS = "ls_model_versions"

_Models = dict[Path, list[str]]


@dataclass
class _Session:
    """What counts while the .blend has no file, and what Save As takes along. The keys start with the level's id."""

    writes: dict[tuple[str, Path], Write] = field(default_factory=dict)
    models: dict[str, _Models] = field(default_factory=dict)
    stamp: str = ""
    """The .blend's, as it was opened or last saved here."""


_session = UNTIL_LOAD.keep(_Session())


def last_written(scene: bpy.types.Scene, path: Path) -> set[str]:
    """Return the fingerprints of the latest exports to a file that hold nothing but what the scene has or has had."""
    state, in_session, recorded = scene.levelsmith, _in_session(scene, path), _recorded(scene, path)
    known = {in_session.fingerprint} if in_session.token == state.intake else set()
    return (known | {recorded.fingerprint} if recorded.token in state.saves.split() else known) - {""}


def last_exported(scene: bpy.types.Scene, path: Path) -> set[str]:
    """As `last_written`, but from any state of this .blend, such as one that was never saved."""
    return {_in_session(scene, path).fingerprint, _recorded(scene, path).fingerprint} - {""}


def is_behind_scene(scene: bpy.types.Scene, path: Path, digest: str) -> bool:
    """Tell whether a file was exported from an earlier save of this .blend."""
    recorded = _recorded(scene, path)
    return recorded.fingerprint == digest and recorded.token in scene.levelsmith.saves.split()[:-1]


def is_from_this_session(scene: bpy.types.Scene, path: Path, digest: str) -> bool:
    return _in_session(scene, path).fingerprint == digest


def is_undone_intake(scene: bpy.types.Scene, path: Path) -> bool:
    """Tell whether this session's export to a file came after a reload or merge that the scene doesn't have."""
    in_session = _in_session(scene, path)
    return bool(in_session.fingerprint) and in_session.token != scene.levelsmith.intake


def model_versions(scene: bpy.types.Scene, model: Path, is_own: bool = True) -> list[str]:
    """Return the fingerprints of what this .blend has written to a .glb, or replaced there. The latest comes last."""
    stored = id_properties.get(scene, _MODEL_VERSIONS, "").split() if is_own else []
    return [*stored, *_models(scene).get(model, ())]


def note_written(scene: bpy.types.Scene, path: Path, digest: str, is_as_saved: bool = False) -> None:
    state = scene.levelsmith
    _session.writes[state.level_id, path] = Write(digest, state.intake)
    _record_write(scene, path, Write(digest, "".join(state.saves.split()[-1:]) if is_as_saved else ""))


def note_other_scene_written(scene: bpy.types.Scene, path: Path, before: str, digest: str) -> None:
    """Another of the file's scenes was exported, so what was known of the file `before` holds for it now."""
    if (in_session := _in_session(scene, path)).fingerprint == before:
        _session.writes[scene.levelsmith.level_id, path] = in_session._replace(fingerprint=digest)
    if (recorded := _recorded(scene, path)).fingerprint == before:
        _record_write(scene, path, recorded._replace(fingerprint=digest))


def note_model(scene: bpy.types.Scene, model: Path, versions: list[str], is_own: bool = True) -> None:
    known = model_versions(scene, model, is_own)
    earlier = dict.fromkeys(version for version in known if version not in versions)
    known = [*earlier, *versions][-_MOST_MODEL_VERSIONS:]
    _keep_models(scene, _models(scene) | {model: known})
    if is_own:
        id_properties.put(scene, _MODEL_VERSIONS, " ".join(known))


def note_intake(scene: bpy.types.Scene) -> None:
    """The scene has taken in a file, so it may have lost what it exported before, and undo may lose what it gained."""
    scene.levelsmith.intake, scene.levelsmith.saves = new_id(), ""


@contextlib.contextmanager
def taking_in(scene: bpy.types.Scene, file: Source, base: Text | None) -> Iterator[None]:
    """Leave the tokens as they are if the file that the scene takes in is its own latest export."""
    intake, digest = scene.levelsmith.intake, fingerprint(file.text.encode())
    is_own = digest in last_written(scene, file.path)
    is_nothing_new = base and digest == fingerprint(base.encode()) and not _in_session(scene, file.path).fingerprint
    with without_intake(scene) if is_own else contextlib.nullcontext():
        yield
    if is_nothing_new:
        scene.levelsmith.intake = intake


@contextlib.contextmanager
def without_intake(scene: bpy.types.Scene) -> Iterator[None]:
    tokens = scene.levelsmith.intake, scene.levelsmith.saves
    yield
    scene.levelsmith.intake, scene.levelsmith.saves = tokens


def before_save(scene: bpy.types.Scene) -> None:
    scene.levelsmith.saves = " ".join([*scene.levelsmith.saves.split(), new_id()][-_MOST_SAVES:])


def after_save(_path: str) -> None:
    """What was known of the models holds for the new version of the .blend."""
    known = {scene: _models(scene) for scene in levels.all_levels()}
    _session.stamp = _stamp_now()
    for scene, models in known.items():
        if models:
            _keep_models(scene, models)


def after_load(scene: bpy.types.Scene) -> None:
    _session.stamp = _stamp_now()
    _session.models[scene.levelsmith.level_id] = _models(scene)
    if _session.stamp and not scene.levelsmith.saves:
        # A .blend from before there were tokens gets one that is the same each time that it is opened.
        scene.levelsmith.saves = id_from(_session.stamp)


class _Place(NamedTuple):
    """Where a level's history is recorded."""

    home: Path
    blend: str
    level_id: str

    def history(self) -> History:
        return level_record.read(self.home, self.level_id).histories.get(self.blend, History())

    @contextlib.contextmanager
    def editing(self) -> Iterator[History]:
        with level_record.editing(self.home, self.level_id) as record:
            yield record.histories.setdefault(self.blend, History())


def _place(scene: bpy.types.Scene) -> _Place | None:
    blend = projects.blend_path()
    if blend is None:
        return None
    home = projects.cached(scene).project.root or blend.parent
    return _Place(home, relative_path(blend, home), scene.levelsmith.level_id)


def _in_session(scene: bpy.types.Scene, path: Path) -> Write:
    return _session.writes.get((scene.levelsmith.level_id, path), Write())


def _recorded(scene: bpy.types.Scene, path: Path) -> Write:
    place = _place(scene)
    if place is None:
        return Write()
    file = relative_path(path, place.home)
    return place.history().writes.get(file) or level_record.first_release_write(*place, file)


def _record_write(scene: bpy.types.Scene, path: Path, write: Write) -> None:
    if place := _place(scene):
        with place.editing() as history:
            history.writes[relative_path(path, place.home)] = write


def _models(scene: bpy.types.Scene) -> _Models:
    """The record comes first, because the command line may have exported since."""
    if place := _place(scene):
        history = place.history()
        if not history.models:
            history = level_record.first_release_models(place.home, place.blend)
        if history.models and history.stamp == _stamp():
            return {Path(os.path.normpath(place.home / file)): it for file, it in history.models.items()}
    return _session.models.get(scene.levelsmith.level_id, {})


def _keep_models(scene: bpy.types.Scene, models: _Models) -> None:
    _session.models[scene.levelsmith.level_id] = models
    if place := _place(scene):
        with place.editing() as history:
            history.models = {relative_path(path, place.home): versions for path, versions in models.items()}
            history.stamp = _stamp()


def _stamp() -> str:
    return _session.stamp or _stamp_now()  # The add-on may have been enabled after the .blend was opened.


def _stamp_now() -> str:
    blend = projects.blend_path()
    return lasting_stamp_of(blend) if blend else ""
