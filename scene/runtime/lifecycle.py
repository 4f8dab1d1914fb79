"""One handler for each of Blender's events. It ends the caches' lifetimes, and calls the subscribers in order."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property, partial

import bpy
from bpy.app.handlers import persistent

from ...core.cache import UNTIL_EDIT, UNTIL_LOAD, UNTIL_UNDO, UNTIL_UNREGISTER, setting
from . import scheduler

_SECONDS_BETWEEN_LOOKS_AT_FILES = 1.0

DrawHandlers = Mapping[str, Callable[[], None]]
"""By the stage of a 3D viewport's redraw, such as `POST_VIEW`."""


class Update:
    """What a dependency graph update touched. Listing that walks the graph, so it is done once, and only if asked."""

    def __init__(self, scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
        self.scene = scene
        self.may_add_or_remove = bool(depsgraph.id_type_updated("COLLECTION"))
        """An object that joins or leaves a scene always changes a collection. Every object counts as updated then."""
        self._depsgraph = depsgraph

    @cached_property
    def objects(self) -> list[bpy.types.Object]:
        """Those that were moved, edited or added."""
        return [data for data, _, _ in self._listed if isinstance(data, bpy.types.Object)]

    @cached_property
    def edited(self) -> list[bpy.types.Object]:
        """The objects that were more than moved."""
        return [data for data, is_geometry, _ in self._listed if is_geometry and isinstance(data, bpy.types.Object)]

    @cached_property
    def changed(self) -> list[bpy.types.Object]:
        """As `objects`, less those that count as updated only because of `may_add_or_remove`."""
        if not self.may_add_or_remove:
            return self.objects
        flagged = (data for data, is_geometry, is_moved in self._listed if is_geometry or is_moved)
        return [data for data in flagged if isinstance(data, bpy.types.Object)]

    @cached_property
    def is_edit(self) -> bool:
        """Selecting updates only the scene, and is no edit."""
        return any(not issubclass(found, bpy.types.Scene) for found in self._types)

    def touches(self, *types: type) -> bool:
        return any(issubclass(found, types) for found in self._types)

    @cached_property
    def _types(self) -> set[type]:
        return {type(data) for data, _, _ in self._listed}

    @cached_property
    def _listed(self) -> list[tuple[bpy.types.ID, bool, bool]]:
        return [(it.id.original, it.is_updated_geometry, it.is_updated_transform) for it in self._depsgraph.updates]


@dataclass(frozen=True)
class Subscribers:
    """For each event, what to call, in order."""

    before_update: Sequence[Callable[[bpy.types.Scene], object]]
    after_update: Sequence[Callable[[Update], object]]
    before_undo_or_redo: Sequence[Callable[[], object]]
    after_undo: Sequence[Callable[[], object]]
    after_redo: Sequence[Callable[[], object]]
    before_load: Sequence[Callable[[], object]]
    after_load: Sequence[Callable[[], object]]
    before_save: Sequence[Callable[[str], object]]
    """These get the path that is saved to. The startup file's is empty."""
    after_save: Sequence[Callable[[str], object]]
    after_failed_save: Sequence[Callable[[str], object]]
    before_append: Sequence[Callable[[], object]]
    """Linking, and reloading a library, count as appending. Blender 4.2 tells of none of them."""
    after_append: Sequence[Callable[[bpy.types.AnyType], object]]
    file_watch: Sequence[Callable[[bpy.types.Scene], object]]
    """Each is called every second while the user is idle, to look at its files and take in what has changed."""


def _remove_handlers() -> None:
    for remove in _removals.values():
        remove()


_removals: dict[object, Callable[[], object]] = UNTIL_UNREGISTER.keep({}, release=_remove_handlers)
"""By handler, what takes it away from Blender again."""
_is_unreported = ContextVar("is_unreported", default=False)


def start(subscribers: Subscribers) -> None:
    """Listen to Blender until `UNTIL_UNREGISTER` is cleared."""
    handlers: dict[str, Callable[..., None]] = {
        "depsgraph_update_pre": lambda scene, *_: _notify(subscribers.before_update, scene),
        "depsgraph_update_post": lambda *arguments: _after_update(subscribers.after_update, *arguments),
        "undo_pre": lambda *_: _before_data_is_freed(subscribers.before_undo_or_redo),
        "redo_pre": lambda *_: _before_data_is_freed(subscribers.before_undo_or_redo),
        "undo_post": lambda *_: _after_undo(subscribers.after_undo),
        "redo_post": lambda *_: _after_undo(subscribers.after_redo),
        "load_pre": lambda *_: _before_data_is_freed(subscribers.before_load),
        "load_post": lambda *_: _after_load(subscribers.after_load),
        "save_pre": lambda path, *_: _notify(subscribers.before_save, path),
        "save_post": lambda path, *_: _notify(subscribers.after_save, path),
        "save_post_fail": lambda path, *_: _notify(subscribers.after_failed_save, path),
    }
    if bpy.app.version >= (4, 3):
        handlers["blend_import_pre"] = lambda *_: _notify(subscribers.before_append)
        handlers["blend_import_post"] = lambda imported, *_: _notify(subscribers.after_append, imported)
    for event, handler in handlers.items():
        listeners = getattr(bpy.app.handlers, event)
        listeners.append(persistent(handler))
        _removals[handler] = partial(listeners.remove, handler)
    scheduler.every(_SECONDS_BETWEEN_LOOKS_AT_FILES, lambda: _watch_files(subscribers.file_watch))


def add_draw_handlers(handlers: DrawHandlers) -> None:
    viewport = bpy.types.SpaceView3D
    for stage, draw in handlers.items():
        handle = viewport.draw_handler_add(draw, (), "WINDOW", stage)
        _removals[draw] = partial(viewport.draw_handler_remove, handle, "WINDOW")


def remove_draw_handlers(handlers: DrawHandlers) -> None:
    for draw in handlers.values():
        _removals.pop(draw)()


def unreported() -> AbstractContextManager[None]:
    """The dependency graph updates inside are known to be no edits, so no cache or subscriber hears of them."""
    return setting(_is_unreported, True)


def _notify(subscribers: Sequence[Callable[..., object]], *arguments: object) -> None:
    for subscriber in subscribers:
        scheduler.call_guarded(subscriber, *arguments)


def _after_update(
    subscribers: Sequence[Callable[[Update], object]], scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph
) -> None:
    if not _is_unreported.get():
        UNTIL_EDIT.clear()
        scheduler.note_edit()
        _notify(subscribers, Update(scene, depsgraph))


def _before_data_is_freed(subscribers: Sequence[Callable[[], object]]) -> None:
    """Loading may yet fail, so what holds no reference to Blender's data is kept until it has succeeded."""
    _notify(subscribers)
    UNTIL_UNDO.clear()


def _after_undo(subscribers: Sequence[Callable[[], object]]) -> None:
    UNTIL_UNDO.clear()
    scheduler.note_edit()
    _notify(subscribers)


def _after_load(subscribers: Sequence[Callable[[], object]]) -> None:
    UNTIL_LOAD.clear()
    _notify(subscribers)


def _watch_files(subscribers: Sequence[Callable[[bpy.types.Scene], object]]) -> None:
    if scene := bpy.context.scene:
        _notify(subscribers, scene)
