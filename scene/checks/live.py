"""The current level's problems, found anew once edits have paused, and only while something shows them."""

from collections import Counter
from dataclasses import dataclass, field

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty

from ...core.cache import UNTIL_LOAD
from ...core.checks import Game, Problem, find_problems
from ...core.checks.findings import Finding
from ...core.checks.rule import ERROR
from ...core.checks.running import listed_note, tally, unreadable_note
from ...core.errors import LevelError
from ...core.model.level import Level
from .. import feedback, projects
from ..editing import notes
from ..reading.open_levels import KnownLevel, known_levels
from ..reading.scene_to_level import WrongLevelError
from ..runtime import scheduler
from ..runtime.lifecycle import Update
from ..storage import id_properties, levels
from .checking import game_around
from .fixing import point_out, with_possible_fixes

MOST_ROWS = 500
MOST_OBJECTS = 20_000
"""Reading a larger level holds Blender up for seconds, so it is checked only on request."""
NOT_EXPORTABLE = "not-exportable"

_PAUSE = 0.4
_PAUSE_PER_OBJECT = 1 / 5000
_EDITED_TYPES = (bpy.types.Object, bpy.types.Collection, bpy.types.Light, bpy.types.Camera, bpy.types.Curve)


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
    surroundings: object = None
    files: object = None
    game: Game | None = None
    other_levels: dict[str, Level] = field(default_factory=dict)
    """The other open levels. Moving things in this one can't change them."""


results = UNTIL_LOAD.keep(Results())
_watch = UNTIL_LOAD.keep(_Watch())


def shown(scene: bpy.types.Scene) -> Results | None:
    """For drawing code: return what is known of a scene, and see to it that this is brought up to date."""
    _watch.is_shown = True
    if not results.is_stale and _watch.surroundings != _surroundings(scene):
        note_edit()
    if results.is_stale and not (results.is_too_large and results.scene_uid == scene.session_uid):
        _check_when_idle(scene)
    return results if results.scene_uid == scene.session_uid else None


def check_now(scene: bpy.types.Scene) -> list[Problem]:
    _watch.other_levels.clear()
    projects.refresh(scene)
    return _check(scene)


def _check(scene: bpy.types.Scene) -> list[Problem]:
    problems = with_possible_fixes(scene, _problems_of(scene)) + _notes_of(scene) if levels.is_level(scene) else []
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
        count = len(scene.objects)
        scheduler.when_idle(check_if_stale, _PAUSE + (count * _PAUSE_PER_OBJECT if count <= MOST_OBJECTS else 0))


def check_if_stale() -> None:
    scene = bpy.context.scene
    if not results.is_stale or scene is None or not levels.is_level(scene) or bpy.context.mode != "OBJECT":
        return
    if len(scene.objects) <= MOST_OBJECTS:
        _check(scene)
    else:
        if results.scene_uid != scene.session_uid:
            results.problems, results.scene_uid = [], scene.session_uid
            _fill_rows([])
        results.is_too_large = True
    _watch.is_shown = False
    feedback.redraw_viewports()


def note_edit(moves_only: bool = False) -> None:
    results.is_stale = True
    if not moves_only:
        _watch.other_levels.clear()
    if _watch.is_shown and not results.is_too_large:
        _check_when_idle(bpy.context.scene)


def note_update(update: Update) -> None:
    if levels.is_level(update.scene) and update.touches(*_EDITED_TYPES):
        note_edit(moves_only=scheduler.is_busy())


def look_at_files(scene: bpy.types.Scene) -> None:
    if _watch.is_shown and not results.is_stale and levels.is_level(scene) and _files(scene) != _watch.files:
        note_edit()


class ProblemRow(bpy.types.PropertyGroup):
    pass


def _choose(listing: "ProblemList", index: int) -> None:
    listing.chosen = index
    if 0 <= index < len(results.problems):
        finding = results.problems[index].finding
        if finding.level == levels.name_of(bpy.context.scene):
            point_out(bpy.context, finding)


class ProblemList(bpy.types.PropertyGroup):
    """The rows that Blender's list widget needs. They are the window manager's, so neither saved nor undone."""

    rows: CollectionProperty(type=ProblemRow)
    chosen: IntProperty()
    clicked: IntProperty(
        name="Problem",
        description="Click to select what it is about",
        get=lambda listing: listing.chosen,
        set=_choose,
    )


classes = (ProblemRow, ProblemList)
PROPERTIES = {"WindowManager.levelsmith_problems": PointerProperty(type=ProblemList)}
