"""What the console shows of the log, and the entity that a line is about."""

from collections import Counter
from dataclasses import dataclass, field
from types import SimpleNamespace

import bpy
from bpy.props import CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ...core.cache import UNTIL_UNREGISTER
from ...core.checks.findings import Finding
from ...core.console import LEVELS, Line, log, matching
from .. import feedback
from ..checks.fixing import point_out
from ..reading import link_index
from ..runtime import scheduler
from ..storage import levels
from . import session

_SECONDS = 0.25


@dataclass
class Shown:
    lines: list[Line] = field(default_factory=list)
    """Newest first."""
    counts: Counter[str] = field(default_factory=Counter)
    channels: list[str] = field(default_factory=list)
    hidden_channels: set[str] = field(default_factory=set)
    chosen: Line | None = None
    made_from: object = None
    drawn_version: int = 0


shown = UNTIL_UNREGISTER.keep(Shown())


def refresh(state: "ConsoleState") -> Shown:
    """Filter the log, if it or a filter has changed. The list's rows hold only the tooltips."""
    made_from = (log.version, set(state.levels), state.search, set(shown.hidden_channels))
    if made_from != shown.made_from or len(state.rows) != len(shown.lines):
        lines = log.lines()
        shown.made_from, shown.counts = made_from, Counter(line.level for line in lines)
        shown.channels = sorted({line.channel for line in lines} | shown.hidden_channels)
        shown.lines = matching(reversed(lines), state.levels, shown.hidden_channels, state.search)
        if shown.chosen not in shown.lines:
            shown.chosen = None
        state.rows.clear()
        for line in shown.lines:
            state.rows.add().name = line.spelled()
    return shown


def entity_of(line: Line, scene: bpy.types.Scene) -> tuple[str, str] | None:
    """Return the level and the id of what a line is about. Of its text, names and ids in the current level count."""
    if line.entity or not levels.is_level(scene):
        return line.entity
    links = link_index.of_scene(scene)
    ids = {node.name: node.id for node in links.nodes.values()} | {id: id for id in links.nodes}
    return next(((links.name, ids[text]) for text in line.mentions() if text in ids), None)


def show_entity(context: bpy.types.Context, level: str, entity_id: str) -> None:
    """Select an entity and centre the view on it, in its own scene if that is open."""
    if scene := levels.named(level):
        session.stop()
        if scene != context.scene and context.window:
            context.window.scene = scene
        if scene == context.scene:
            point_out(context, Finding(level, entity_id, "", ""))


def _choose(_state: "ConsoleState", index: int) -> None:
    shown.chosen = shown.lines[index] if 0 <= index < len(shown.lines) else None
    if shown.chosen and (entity := entity_of(shown.chosen, bpy.context.scene)):
        show_entity(bpy.context, *entity)


class ConsoleState(bpy.types.PropertyGroup):
    rows: CollectionProperty(type=feedback.BlankRow)
    active: IntProperty(
        name="Line",
        description="Click to read all of it, and to select the entity that it names",
        get=lambda _state: shown.lines.index(shown.chosen) if shown.chosen else -1,
        set=_choose,
    )
    levels: EnumProperty(
        name="Severity",
        items=[(level, level.title(), f"Show {level} lines") for level in LEVELS],
        default={"info", "warn", "error"},
        options={"ENUM_FLAG"},
    )
    search: StringProperty(name="Search", description="Show the lines with these words", options={"TEXTEDIT_UPDATE"})


def _redraw_if_written() -> None:
    """A flood of lines costs only one redraw every so often."""
    if shown.drawn_version != log.version:
        shown.drawn_version = log.version
        feedback.redraw_panels()


def note_file(event: SimpleNamespace) -> None:
    name = levels.name_of(event.scene)
    done = f'Exported "{name}" to' if event.name == "after_export" else f'Imported "{name}" from'
    log.add(f"{done} {event.path}")


classes = (ConsoleState,)
PROPERTIES = {"WindowManager.levelsmith_console": PointerProperty(type=ConsoleState)}


def register() -> None:
    scheduler.every(_SECONDS, _redraw_if_written, pause=None)
