"""The current level's problems, found anew once edits have paused, and only while something shows them."""

import time
from collections import Counter
from dataclasses import dataclass, field

import bpy
from bpy.app.handlers import persistent

from ...core.checks import Game, Problem, find_problems
from ...core.checks.findings import Finding
from ...core.checks.rule import ERROR
from ...core.checks.running import tally
from ...core.errors import LevelError
from ...core.level import Level
from .. import feedback, levels, projects, storage, timers, updates
from ..exchange.reading import WrongLevelError
from ..linking.project_levels import KnownLevel, known_levels
from .checking import game_around
from .fixing import with_possible_fixes

MOST_ROWS = 500
MOST_OBJECTS = 20_000
"""Reading a larger level holds Blender up for seconds, so it is checked only on request."""
NOT_EXPORTABLE = "not-exportable"

_PAUSE = 0.4
_PAUSE_PER_OBJECT = 1 / 5000
_SECONDS_BETWEEN_LOOKS_AT_DISK = 2
_EDITED_TYPES = (bpy.types.Object, bpy.types.Collection, bpy.types.Light, bpy.types.Camera)
_DRAGGING_OPERATORS = ("TRANSFORM_OT", "GIZMOGROUP_OT", "LEVELSMITH_OT", "VIEW3D_OT", "OBJECT_OT")


@dataclass
class Results:
    problems: list[Problem] = field(default_factory=list)
    summary: str = ""
    fixable: Counter[str] = field(default_factory=Counter)
    """By code, how many problems have a quick fix."""
    scene_uid: int = 0
    is_stale: bool = True
    is_too_large: bool = False


@dataclass
class _Watch:
    is_shown: bool = False
    edited_at: float = 0
    looked_at_disk: float = 0
    surroundings: object = None
    files: object = None
    game: Game | None = None
    other_levels: dict[str, Level] = field(default_factory=dict)
    """The other open levels. Moving things in this one can't change them."""


results = Results()
_watch = _Watch()


def shown(scene: bpy.types.Scene) -> Results | None:
    """For drawing code: return what is known of a scene, and see to it that this is brought up to date."""
    _watch.is_shown = True
    if not results.is_stale and _watch.surroundings != _surroundings(scene):
        _note_edit(moves_only=False)
    is_time_to_look = time.monotonic() - _watch.looked_at_disk > _SECONDS_BETWEEN_LOOKS_AT_DISK
    if (results.is_stale or is_time_to_look) and not (results.is_too_large and results.scene_uid == scene.session_uid):
        timers.start(tick, after=_PAUSE)
    return results if results.scene_uid == scene.session_uid else None


def check_now(scene: bpy.types.Scene) -> list[Problem]:
    _watch.other_levels.clear()
    projects.refresh(scene)
    return _check(scene)


def _check(scene: bpy.types.Scene) -> list[Problem]:
    problems = with_possible_fixes(scene, _problems_of(scene)) if levels.is_level(scene) else []
    results.problems, results.summary, results.scene_uid = problems, tally(problems), scene.session_uid
    results.fixable = Counter(one.code for one in problems if one.finding.fixes)
    results.is_stale = results.is_too_large = False
    _watch.surroundings, _watch.files = _surroundings(scene), _files(scene)
    _fill_rows(problems)
    return problems


def _problems_of(scene: bpy.types.Scene) -> list[Problem]:
    name = levels.name_of(scene)
    try:
        level = KnownLevel(scene.levelsmith.level_id, name, scene, None).read()
    except WrongLevelError as error:
        return [Problem(NOT_EXPORTABLE, ERROR, Finding(name, *fault)) for fault in error.faults]
    except LevelError as error:
        return [Problem(NOT_EXPORTABLE, ERROR, Finding(name, None, f'Level "{name}"', str(error)))]
    _watch.game, unreadable = game_around(scene, level, levels.project_of(scene), _read_other, _watch.game)
    return unreadable + find_problems(_watch.game, [name])


def _read_other(other: KnownLevel) -> Level:
    if other.scene is None:
        return other.read()
    if other.id not in _watch.other_levels:
        _watch.other_levels[other.id] = other.read()
    return _watch.other_levels[other.id]


def _fill_rows(problems: list[Problem]) -> None:
    """The list's rows hold only text to search in. The chosen one stays chosen for as long as it is there."""
    listing = bpy.context.window_manager.levelsmith_problems
    chosen = listing.rows[listing.chosen].name if 0 <= listing.chosen < len(listing.rows) else None
    texts = [f"{problem.message} [{problem.code}]" for problem in problems[:MOST_ROWS]]
    listing.rows.clear()
    for text in texts:
        listing.rows.add().name = text
    listing.chosen = texts.index(chosen) if chosen in texts else min(listing.chosen, max(len(texts) - 1, 0))


def _surroundings(scene: bpy.types.Scene) -> object:
    """What can change without an update to any object. It is cheap enough for each redraw."""
    names = [(other.session_uid, other.levelsmith.level_name) for other in bpy.data.scenes]
    return (scene.session_uid, names, levels.project_of(scene), storage.fields(scene))


def _files(scene: bpy.types.Scene) -> object:
    """The files of the levels that aren't open. A source is equal only to itself, which it stays while unchanged."""
    _watch.looked_at_disk = time.monotonic()
    known = known_levels(scene)
    return [level.file.source for level in known.levels if level.file and not level.scene], known.errors


def tick() -> float | None:
    """Return the seconds until there may be something to do, or None if there is nothing."""
    scene = bpy.context.scene
    if scene is None or not levels.is_level(scene) or bpy.context.mode != "OBJECT":
        return None
    if _is_dragging():
        return _PAUSE
    if not results.is_stale and _files(scene) == _watch.files:
        return None
    count = len(scene.objects)
    wait = _watch.edited_at + _PAUSE + count * _PAUSE_PER_OBJECT - time.monotonic()
    if count > MOST_OBJECTS:
        if results.scene_uid != scene.session_uid:
            results.problems, results.scene_uid = [], scene.session_uid
            _fill_rows([])
        results.is_stale = results.is_too_large = True
    elif wait > 0:
        return wait
    else:
        _check(scene)
    _watch.is_shown = False
    feedback.redraw_viewports()
    return None


def _is_dragging() -> bool:
    """Other add-ons keep modal operators running for good, so not every one counts."""
    running = (operator for window in bpy.context.window_manager.windows for operator in window.modal_operators)
    return feedback.gesture.is_under_way or any(
        operator and operator.bl_idname.startswith(_DRAGGING_OPERATORS) for operator in running
    )


def _note_edit(moves_only: bool) -> None:
    results.is_stale, _watch.edited_at = True, time.monotonic()
    if not moves_only:
        _watch.other_levels.clear()
    if _watch.is_shown and not results.is_too_large:
        timers.start(tick, after=_PAUSE)


@persistent
def _after_update(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    # Selecting updates only the scene, and is no edit.
    if levels.is_level(scene) and any(isinstance(data, _EDITED_TYPES) for data in updates.originals(depsgraph)):
        _note_edit(moves_only=_is_dragging())


@persistent
def _after_undo(*_: object) -> None:
    _note_edit(moves_only=False)


@persistent
def _forget(*_: object) -> None:
    vars(results).update(vars(Results()))
    vars(_watch).update(vars(_Watch()))


HANDLERS = (
    (bpy.app.handlers.depsgraph_update_post, _after_update),
    (bpy.app.handlers.undo_post, _after_undo),
    (bpy.app.handlers.redo_post, _after_undo),
    (bpy.app.handlers.load_post, _forget),
)


def unregister() -> None:
    _forget()
