"""The Live switch. Subscribers note what was touched, and a job sends it before the next frame."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import SimpleNamespace

import bpy

from ...core.bulk import without_garbage_collection
from ...core.cache import UNTIL_UNDO, UNTIL_UNREGISTER
from ...core.console import log
from ...core.edits.space_conversion import convert_level
from ...core.errors import LevelError
from ...core.model.level import Level
from ...core.values import RawMap
from ...exporters.live.files import LiveReader, live_file
from ...exporters.live.writing import Changes, LiveWriter, clear_live_file
from .. import feedback, projects
from ..reading.scene_to_level import ensure_ids, read_settings
from ..runtime import lifecycle, scheduler
from ..runtime.lifecycle import Update
from ..staging import view_layer_of
from ..storage import levels, own_file
from . import player
from .entity_feed import EntityFeed
from .tile_feed import TileFeed

Key = tuple[Path, str]
"""A project's root, and a level's name."""


@dataclass
class _Stream:
    writer: LiveWriter
    exported: Level
    """The level as its file has it."""


@dataclass
class State:
    is_on: bool = False
    problem: str = ""
    streams: dict[Key, _Stream] = field(default_factory=dict)
    """They are kept while Live is off, since a running game still has what they told it."""
    sending: set[Key] = field(default_factory=set)
    left_over: dict[Key, list[RawMap]] = field(default_factory=dict)
    """What a Blender that crashed told a game, which may still be running."""


class _Follower:
    """Follows the level that is shown. Its first sending reads all of it."""

    def __init__(self, scene: bpy.types.Scene, key: Key) -> None:
        self.scene, self.conditions = scene, _conditions_of(scene)
        self.touched: set[int] = set()
        self.may_add_or_remove = self.may_change_scene = True
        self._project = levels.project_of(scene)
        ensure_ids(scene)
        self._stream = _stream_for(scene, key)
        base, changes = own_file.base_of(scene, self._project), self._stream.writer.changes
        numbers = convert_level(base.level, self._project.space, self._project).by_id() if base else {}
        self._entities, self._tiles = EntityFeed(scene, self._project, numbers, changes), TileFeed(scene, changes)

    def send(self) -> str:
        """Return why something was not sent, or nothing."""
        touched, self.touched = self.touched, set()
        is_relisted, is_wide = self.may_add_or_remove, self.may_add_or_remove or self.may_change_scene
        self.may_add_or_remove = self.may_change_scene = False
        writer = self._stream.writer
        try:
            self._entities.send(touched, is_relisted)
            if is_wide or self._tiles.has_any(touched):
                self._tiles.send(touched, is_relisted)
                writer.changes.set_settings(read_settings(self.scene, self._project))
        finally:
            writer.flush()
        return next(iter(self._entities.problems.values()), "")


def stop() -> None:
    state.is_on, state.problem = False, ""
    _followers.clear()
    scheduler.cancel(send)
    player.stop_listening()
    state.sending.clear()
    for stream in state.streams.values():
        with suppress(LevelError):  # The next export empties it.
            stream.writer.stop()


state = UNTIL_UNREGISTER.keep(State(), release=stop)
_followers: list[_Follower] = UNTIL_UNDO.keep([])
"""At most one."""


def start(scene: bpy.types.Scene) -> None:
    """Raise, and stay off, if the level's live file can't be written."""
    if state.is_on:
        return
    projects.require(scene)
    state.is_on = True
    try:
        _show_problem(_send_level(scene))
    except LevelError:
        stop()
        raise
    player.start_listening()


def send() -> None:
    """Bring the game up to date with the level that is shown."""
    if state.is_on:
        try:
            _close_missing_levels()
            _show_problem(_send_level(bpy.context.scene))
        except LevelError as error:
            _show_problem(str(error))


@without_garbage_collection()
def _send_level(scene: bpy.types.Scene) -> str:
    if (key := _key_of(scene)) is None:
        _followers.clear()
        return ""
    view_layer = view_layer_of(scene)
    view_layer.update()  # What was done since the last frame is noted now, before a deleted object is read.
    with lifecycle.unreported():  # Reading may stage hidden objects, which is no edit.
        try:
            if not (_followers and _followers[0].conditions == _conditions_of(scene)):
                _followers[:] = [_Follower(scene, key)]
            return _followers[0].send()
        finally:
            view_layer.update()


def _key_of(scene: bpy.types.Scene) -> Key | None:
    root = projects.cached(scene).project.root
    return (root, levels.name_of(scene)) if root and levels.is_level(scene) else None


def _conditions_of(scene: bpy.types.Scene) -> object:
    """Return what can change any entity at all, and that Blender doesn't report."""
    left_out = [it.session_uid for it in bpy.data.collections if it.levelsmith_editor_only]
    render = scene.render  # A camera's `fov` depends on the picture's shape.
    shape = render.resolution_x, render.resolution_y, render.pixel_aspect_x, render.pixel_aspect_y
    camera = scene.camera and scene.camera.session_uid
    return scene.session_uid, _key_of(scene), levels.project_of(scene), scene.frame_current, left_out, camera, shape


def _stream_for(scene: bpy.types.Scene, key: Key) -> _Stream:
    if key not in state.sending:
        exported = _as_exported(scene)
        changes = state.streams[key].writer.changes if key in state.streams else Changes(exported)
        _empty_file(key)
        changes.doubt(state.left_over.pop(key, ()))
        changes.set_level(exported)  # The game may have loaded this since it was last told anything.
        state.streams[key] = _Stream(LiveWriter(key[0], changes), exported)
        state.sending.add(key)
    return state.streams[key]


def _empty_file(key: Key) -> None:
    if key not in state.streams:
        with suppress(ValueError, LookupError, TypeError, LevelError):  # No game can have followed a damaged file.
            state.left_over.setdefault(key, []).extend(LiveReader(live_file(*key)).read())
    clear_live_file(*key)


def _as_exported(scene: bpy.types.Scene) -> Level:
    file = own_file.read_own(scene, levels.project_of(scene))
    return replace(file.level if file else Level("", ""), name=levels.name_of(scene))


def _close_missing_levels() -> None:
    """A level that has been closed, deleted or renamed goes back to what its file says."""
    for key in state.sending - set(map(_key_of, levels.all_levels())):
        stream = state.streams[key]
        state.sending.remove(key)
        stream.writer.changes.set_level(stream.exported)
        stream.writer.flush()


def _show_problem(problem: str) -> None:
    text = problem and f"Not sent to the game: {problem}"
    if text != state.problem:
        state.problem = text
        log.add(text, "warn")
        feedback.redraw_viewports()


def note_update(update: Update) -> None:
    if not state.is_on:
        return
    for follower in _followers:
        follower.touched.update(obj.session_uid for obj in update.changed)
        follower.may_add_or_remove |= update.may_add_or_remove
        follower.may_change_scene |= update.touches(bpy.types.Scene)
    scheduler.soon(send)


def note_any_change() -> None:
    """For after an undo, a load or an import."""
    if state.is_on:
        _followers.clear()
        scheduler.soon(send)


def clear_after_crash() -> None:
    """Or a game that starts now would show edits that are lost. A Blender that is still sending writes them again."""
    for key in set(filter(None, map(_key_of, levels.all_levels()))) - state.streams.keys():
        with suppress(LevelError):  # The next export empties it.
            _empty_file(key)


def look_for_unreported(scene: bpy.types.Scene) -> None:
    """Blender says nothing of edits to a collection's properties, or to an object that is disabled in viewports."""
    for follower in _followers:
        follower.may_change_scene = True
        if (active := view_layer_of(scene).objects.active) and not active.visible_get():
            follower.touched.add(active.session_uid)
    send()


def note_export(event: SimpleNamespace) -> None:
    """A game that loads the new file reads the live file again, so that must hold nothing older."""
    if (key := _key_of(event.scene)) is None:
        return
    with suppress(LevelError):  # The next sending says why.
        if key in state.sending:
            state.streams[key].exported = _as_exported(event.scene)
            _followers.clear()
            _send_level(event.scene)
        else:
            _empty_file(key)
