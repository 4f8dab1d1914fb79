"""Keeps the text from before an export that was undone, for the next export to start from.

The undone export becomes the base. But only the earlier text has all of an entry that it removed, such as the ids of an
engine's components, and the exact numbers of one that it moved.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

import bpy

from ...core.edits.relabelling import relabelled
from ...core.errors import LevelError
from ...core.model.ids import new_id
from ...core.project.settings import Project
from ...exporters.format import LevelFile, Source
from ...exporters.project.overwriting import fingerprint
from ..storage import entities, id_properties, own_file

_EARLIER = "ls_earlier_base"


@contextlib.contextmanager
def keeping_base(scene: bpy.types.Scene, project: Project) -> Iterator[None]:
    """For while an undone export becomes the base, and gives the entities its ids."""
    earlier = None
    with contextlib.suppress(LevelError):
        earlier = start_of_export(scene, project)
    before = {obj: entities.id_of(obj) for obj in entities.in_scene(scene)}
    yield
    # The file of several scenes may have taken in the others' exports since.
    if earlier and not earlier.format.is_of_scene:
        changed = {id: now for obj, id in before.items() if (now := entities.id_of(obj)) != id}
        taken = set(changed.values())
        ids = [changed.get(it.id) or (new_id() if it.id in taken else it.id) for it in earlier.level.entities]
        id_properties.put(scene, _EARLIER, {"text": earlier.source.text.content, "ids": ids, "state": _state(scene)})


def start_of_export(scene: bpy.types.Scene, project: Project) -> LevelFile | None:
    """Return the text that an export changes: the base, unless that is an export which was undone."""
    base, kept = own_file.base_of(scene, project), id_properties.get(scene, _EARLIER)
    if base and kept and kept["state"] == _state(scene):
        with contextlib.suppress(LevelError, ValueError):  # The project may have changed how it reads.
            source = Source(replace(base.source.text, content=kept["text"]), base.source.path, project)
            file = base.format.level_file_of(source)
            pairs = zip(file.level.entities, kept["ids"], strict=True)
            return replace(file, level=relabelled(file.level, {it.id: id for it, id in pairs if it.id != id}))
    return base


def forget(scene: bpy.types.Scene) -> None:
    id_properties.put_or_drop(scene, _EARLIER, None)


def _state(scene: bpy.types.Scene) -> str:
    """What was kept lapses when any of this changes."""
    state = scene.levelsmith
    parts = (state.base_text, state.base_format, state.intake, state.base_layouts, own_file.scene_ids(scene))
    return fingerprint(repr(parts).encode())
