"""The current level's problems, found anew once edits have paused, and only while something shows them."""

import time
from collections import Counter
from dataclasses import dataclass, field

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty

from ...core.bulk import Steps, finished, without_garbage_collection
from ...core.cache import UNTIL_LOAD, UNTIL_UNDO
from ...core.checks import Game, Problem
from ...core.checks.findings import Finding
from ...core.checks.rule import ERROR
from ...core.checks.running import finding_problems, listed_note, tally, unreadable_note
from ...core.errors import LevelError
from ...core.model.level import Level
from .. import feedback, projects
from ..editing import notes
from ..reading.open_levels import KnownLevel, known_levels
from ..reading.scene_to_level import WrongLevelError, ensuring_ids, reading_level
from ..runtime import scheduler
from ..runtime.lifecycle import Update
from ..storage import id_properties, levels, own_file
from .checking import game_around
from .fixing import point_out, with_possible_fixes

MOST_ROWS = 500
NOT_EXPORTABLE = "not-exportable"

_PAUSE = 0.4
_PAUSE_PER_OBJECT = 1 / 5000
_MOST_ADDED_PAUSE = 1.0
_MOST_OBJECTS_AT_ONCE = 1000
_SLICE = 0.01
_EDITED_TYPES = (bpy.types.Object, bpy.types.Collection, bpy.types.Light, bpy.types.Camera, bpy.types.Curve)


@dataclass
class Results:
    problems: list[Problem] = field(default_factory=list)
    summary: str = ""
    fixable: Counter[str] = field(default_factory=Counter)
    """By code, how many problems have a quick fix."""
    scene_uid: int = 0
    is_stale: bool = True


@dataclass
class _Watch:
    is_shown: bool = False
    surroundings: object = None
    files: object = None
    game: Game | None = None
    other_levels: dict[str, Level] = field(default_factory=dict)
    """The other open levels. Moving things in this one can't change them."""


results = UNTIL_LOAD.keep(Results())
_watch = UNTIL_LOAD.keep(_Watch())
_under_way: dict[Steps[None], object] = UNTIL_UNDO.keep({})
"""The check that has been begun, if any, with the surroundings in which it stopped."""


def shown(scene: bpy.types.Scene) -> Results | None:
    """For drawing code: return what is known of a scene, and see to it that this is brought up to date."""
    _watch.is_shown = True
    if not results.is_stale and _watch.surroundings != _surroundings(scene):
        note_edit()
    if results.is_stale:
        _check_when_idle(scene)
    return results if results.scene_uid == scene.session_uid else None


@without_garbage_collection()
def check_now(scene: bpy.types.Scene) -> list[Problem]:
    _watch.other_levels.clear()
    projects.refresh(scene)
    _under_way.clear()
    finished(_checking(scene))
    return results.problems


def _checking(scene: bpy.types.Scene) -> Steps[None]:
    problems: list[Problem] = []
    if levels.is_level(scene):
        problems = with_possible_fixes(scene, (yield from _problems_of(scene))) + _notes_of(scene)
    results.problems, results.summary, results.scene_uid = problems, tally(problems), scene.session_uid
    results.fixable = Counter(one.code for one in problems if one.finding.fixes)
    results.is_stale = False
    _watch.surroundings, _watch.files = _surroundings(scene), _files(scene)
    _fill_rows(problems)


def _problems_of(scene: bpy.types.Scene) -> Steps[list[Problem]]:
    name, project = levels.name_of(scene), levels.project_of(scene)
    try:
        base = own_file.base_of(scene, project)
        contents = yield from ensuring_ids(scene)
        yield
        level = yield from reading_level(scene, project, base.level if base else None, contents)
    except WrongLevelError as error:
        return [Problem(NOT_EXPORTABLE, ERROR, Finding(name, *fault)) for fault in error.faults]
    except LevelError as error:
        return [Problem(NOT_EXPORTABLE, ERROR, Finding(name, None, f'Level "{name}"', str(error)))]
    yield
    _watch.game, unreadable = game_around(scene, level, project, _read_other, _watch.game)
    return unreadable + (yield from finding_problems(_watch.game, [name]))


def _notes_of(scene: bpy.types.Scene) -> list[Problem]:
    notes.look_at_files(scene)
    pinned = [listed_note(note, levels.name_of(scene), levels.space_of(scene)) for note in notes.of_level(scene)]
    return pinned + [unreadable_note(path.name, cause) for path, cause in notes.of_project(scene).errors.items()]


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
    return (scene.session_uid, names, levels.project_of(scene), id_properties.fields(scene), notes.of_project(scene))


def _files(scene: bpy.types.Scene) -> object:
    """The files of the levels that aren't open. A source is equal only to itself, which it stays while unchanged."""
    known = known_levels(scene)
    return [level.file.source for level in known.levels if level.file and not level.scene], known.errors


def _check_when_idle(scene: bpy.types.Scene) -> None:
    if not scheduler.is_waiting(check_if_stale):
        scheduler.when_idle(check_if_stale, _PAUSE + min(len(scene.objects) * _PAUSE_PER_OBJECT, _MOST_ADDED_PAUSE))


@without_garbage_collection()
def check_if_stale() -> None:
    """A large level is checked a slice at a time, and Blender takes the user's input between the slices."""
    scene, begun = bpy.context.scene, _under_way.copy()
    _under_way.clear()
    if not results.is_stale or scene is None or not levels.is_level(scene) or bpy.context.mode != "OBJECT":
        return
    steps = next((it for it, then in begun.items() if then == _surroundings(scene)), None) or _checking(scene)
    end = time.perf_counter() + _SLICE
    may_stop = bool(begun) or len(scene.objects) > _MOST_OBJECTS_AT_ONCE
    try:
        for _ in steps:
            if may_stop and time.perf_counter() >= end:
                _under_way[steps] = _surroundings(scene)
                scheduler.cancel(check_if_stale)
                scheduler.when_idle(check_if_stale)
                return
    except ReferenceError:  # A script has removed an object, and Blender hasn't reported that yet.
        _check_when_idle(scene)
        return
    _watch.is_shown = False
    feedback.redraw_viewports()


def note_edit(moves_only: bool = False) -> None:
    results.is_stale = True
    if not moves_only:
        _watch.other_levels.clear()
    if _under_way:
        _under_way.clear()
        scheduler.cancel(check_if_stale)
    if _watch.is_shown:
        _check_when_idle(bpy.context.scene)


def note_update(update: Update) -> None:
    if levels.is_level(update.scene) and update.touches(*_EDITED_TYPES):
        note_edit(moves_only=scheduler.is_busy())


def look_at_files(scene: bpy.types.Scene) -> None:
    if _watch.is_shown and not results.is_stale and levels.is_level(scene) and _files(scene) != _watch.files:
        note_edit()


def _choose(listing: "ProblemList", index: int) -> None:
    listing.chosen = index
    if 0 <= index < len(results.problems):
        finding = results.problems[index].finding
        if finding.level == levels.name_of(bpy.context.scene):
            point_out(bpy.context, finding)


class ProblemList(bpy.types.PropertyGroup):
    """The rows that Blender's list widget needs. They are the window manager's, so neither saved nor undone."""

    rows: CollectionProperty(type=feedback.BlankRow)
    chosen: IntProperty()
    clicked: IntProperty(
        name="Problem",
        description="Click to select what it is about",
        get=lambda listing: listing.chosen,
        set=_choose,
    )


classes = (ProblemList,)
PROPERTIES = {"WindowManager.levelsmith_problems": PointerProperty(type=ProblemList)}
