"""Tells whether a level has changes that its file lacks. Comparing walks the level, so verdicts are kept."""

import bpy

from ...core.cache import UNTIL_UNDO
from ...core.errors import LevelError
from ...core.project.settings import Project
from ...exporters.project.overwriting import fingerprint
from ..art.digest import quick_digest
from ..art.files import Files, split_by_model
from ..objects.members import Member, art_members
from ..reading.open_levels import KnownLevel, ProjectLevels
from ..runtime.lifecycle import Update
from ..storage import export_history, id_properties, level_record, levels, own_file
from ..storage.level_record import Record
from . import art_owner, outside_changes

_MOST_COMPARED = 5000
"""In a level with more objects, an edit sets the mark without a comparison, which would be felt."""

_verdicts: dict[int, tuple[object, bool]] = UNTIL_UNDO.keep({})
"""By scene: what else the verdict depends on, and the verdict."""
_edited: set[int] = UNTIL_UNDO.keep(set())


def is_unexported(level: KnownLevel, project: Project) -> bool:
    """Judge an open level. This is not for drawing code."""
    scene = level.scene
    assert scene
    key = scene.session_uid
    stored = [(name, str(id_properties.get(scene, name))) for name in scene.keys() if name[:3] in ("ls_", "lv_")]  # noqa: SIM118
    state = (level.file and level.file.source, project, level.name, len(scene.objects), stored)
    is_known = key in _verdicts and _verdicts[key][0] == state
    if is_known and key in _edited and len(scene.objects) > _MOST_COMPARED:
        _verdicts[key] = (state, True)
    elif key in _edited or not is_known:
        _verdicts[key] = (state, _differs(level, scene))
    _edited.discard(key)
    return _verdicts[key][1]


def note_update(update: Update) -> None:
    if levels.is_level(update.scene) and update.is_edit:
        note_edit(update.scene)


def note_edit(scene: bpy.types.Scene) -> None:
    _edited.add(scene.session_uid)


def note_export(scene: bpy.types.Scene, art: list[Member], written: Files) -> None:
    project = levels.project_of(scene)
    if project.root:
        digests = quick_digest(scene, art), _glb_digest(scene, project, written)
        with level_record.editing(project.root, scene.levelsmith.level_id) as record:
            record.art, record.glb = digests
            record.is_unexported = False
    _verdicts.pop(scene.session_uid, None)


def note_save(known: ProjectLevels, project: Project, blend: str) -> None:
    """Record this .blend's levels for when it is closed. `blend` is its path from the project's root."""
    saved = {level.id: level for level in known.levels if level.scene}
    for gone in _marked_records(project):
        if gone.blend == blend and gone.id not in saved:
            with level_record.editing(project.root, gone.id) as record:
                record.is_unexported = False
    for level in saved.values():
        is_ahead = is_unexported(level, project)  # This may edit the record too.
        with level_record.editing(project.root, level.id) as record:
            record.name, record.blend, record.is_unexported = level.name, blend, is_ahead


def in_closed_blends(known: ProjectLevels, project: Project) -> dict[str, Record]:
    """Return by name the levels that other .blends hold unexported, among them those that have no file yet."""
    names = {level.id: level.name for level in known.levels}
    here = {level.name for level in known.levels if level.scene}
    found = {names.get(record.id, record.name): record for record in _marked_records(project)}
    return {name: record for name, record in found.items() if name not in here}


def forget() -> None:
    _verdicts.clear()
    _edited.clear()


def _marked_records(project: Project) -> list[Record]:
    """Return the levels that were saved with unexported changes, in a .blend that is still there."""
    if project.root is None:
        return []
    return [
        it for it in level_record.read_all(project.root) if it.is_unexported and (project.root / it.blend).is_file()
    ]


def _differs(level: KnownLevel, scene: bpy.types.Scene) -> bool:
    if level.file is None:
        return True
    project, file = levels.project_of(scene), level.file.source
    try:
        text, base = outside_changes.as_text(scene, project, level.file)[0], own_file.base_text(scene)
        # A file that someone else has changed is ahead of the scene, not behind it.
        is_ours = fingerprint(file.text.encode()) in export_history.last_written(scene, file.path)
        return (text != file.text and (is_ours or text != base)) or _art_differs(scene, project)
    except LevelError:
        return True


def _art_differs(scene: bpy.types.Scene, project: Project) -> bool:
    if not scene.levelsmith.owns_geometry and id_properties.get_field(scene, "geometry"):
        return False  # Another .blend makes it.
    members = art_members(scene)
    art, glb = quick_digest(scene, members), _glb_digest(scene, project, {})
    record = level_record.read(project.root, scene.levelsmith.level_id)
    if record.art and record.glb == glb:
        return record.art != art
    if not glb:
        return any(split_by_model(scene, members, own_file.format_of(scene, project)))
    # The .glb was exported on another computer, presumably from the .blend that came with it.
    with level_record.editing(project.root, scene.levelsmith.level_id) as record:
        record.art, record.glb = art, glb
    return False


def _glb_digest(scene: bpy.types.Scene, project: Project, written: Files) -> str:
    """A rename changes the file's name and its start, so only its end is taken."""
    try:
        path = art_owner.model_path(scene, project)
        content = (written.get(path) or path.read_bytes()) if path else b""
    except (OSError, ValueError, LevelError):
        return ""
    return fingerprint(content[content.find(b"BIN\0") :]) if content else ""
