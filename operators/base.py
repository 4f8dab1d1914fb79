"""What the operators share: errors become reports, and choices come from the project."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any, ClassVar, NamedTuple

import bpy

from ..core.cache import UNTIL_UNREGISTER
from ..core.console import log
from ..core.errors import LevelError, message_of
from ..core.model.kinds import Kind
from ..core.names import without_controls
from ..scene import feedback, projects
from ..scene.storage import levels
from ..scene.viewport import moving
from ..scene.waiting import showing_progress

EnumItem = tuple[str, str, str] | tuple[str, str, str, str, int]

_living_items: dict[str, list[EnumItem]] = UNTIL_UNREGISTER.keep({})


class Need(NamedTuple):
    """What an operator can't run without."""

    is_met: Callable[[bpy.types.Context], object]
    otherwise: str
    """What its disabled button says."""


OBJECT_MODE = Need(lambda context: context.mode == "OBJECT", "Switch to Object Mode first")
VIEWPORT = Need(feedback.viewport_of, "Only in a 3D viewport")
A_LEVEL = Need(lambda context: levels.is_level(context.scene), "This scene is not a level yet. Place an entity first")
A_PROJECT = Need(
    lambda context: projects.cached(context.scene).file, "There is no project yet. Make one on the Level tab"
)
SOUND_PROJECT = Need(
    lambda context: not projects.cached(context.scene).error,
    "The project file has a mistake. Fix it in a text editor first",
)
MOVABLE = Need(moving.pivot, "Select something to move")
SELECTION = [
    Need(moving.lead_object, "Select something first"),
    Need(
        lambda context: getattr(moving.lead_object(context), "is_editable", False),
        "It is linked from another file. Make a library override",
    ),
]


def _as_in_sidebar(context: bpy.types.Context) -> AbstractContextManager[object]:
    """A button in one of the workspace's panes acts on the viewport beside it."""
    area = feedback.viewport_of(context)
    if area is None or area == context.area:
        return nullcontext()
    return context.temp_override(area=area, region=next(it for it in area.regions if it.type == "WINDOW"))


class LevelOperator(bpy.types.Operator):
    """Subclasses write `run`. A `LevelError` from that or from `invoke` is reported, and cancels the operator."""

    needs: ClassVar[list[Need]] = []

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        for need in cls.needs:
            if not need.is_met(context):
                cls.poll_message_set(need.otherwise)
                return False
        return True

    def __init_subclass__(cls) -> None:
        """Blender counts the arguments of these two, so one wrapper can't serve both."""
        own: dict[str, Callable[..., set[str]]] = dict(vars(cls))

        def invoke(self: LevelOperator, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
            with _as_in_sidebar(context), self.reporting_errors():
                return own["invoke"](self, context, event)
            return {"CANCELLED"}

        def execute(self: LevelOperator, context: bpy.types.Context) -> set[str]:
            with _as_in_sidebar(context):
                return own["execute"](self, context)

        for name, wrapper in (("invoke", invoke), ("execute", execute)):
            if name in own:
                setattr(cls, name, wrapper)

    def __getattribute__(self, name: str) -> Any:
        """Blender also prints reports to its terminal, and its own `report` wins over a method of that name."""
        found = super().__getattribute__(name)
        return (lambda kind, message: found(kind, without_controls(message))) if name == "report" else found

    def run(self, context: bpy.types.Context) -> None:
        """Only an operator that is nothing without the mouse leaves this as it is."""
        raise LevelError(f"{self.bl_label} needs the mouse, so a script can't run it")

    def execute(self, context: bpy.types.Context) -> set[str]:
        with _as_in_sidebar(context), self.reporting_errors(), showing_progress():
            self.run(context)
            feedback.redraw_viewports()
            return {"FINISHED"}
        return {"CANCELLED"}

    def given(self, name: str, otherwise: Any) -> Any:
        """Return a property if the caller has set it."""
        return getattr(self, name) if self.properties.is_property_set(name) else otherwise

    def fill_in(self, **defaults: object) -> None:
        """Set the properties that the caller hasn't, so that a dialog or the redo panel shows them."""
        for name, default in defaults.items():
            setattr(self, name, self.given(name, default))

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except (LevelError, OSError) as error:
            message = message_of(error)
            log.add(message, "error")
            self.report({"ERROR"}, message)


class ObjectModeOperator(LevelOperator):
    needs = [OBJECT_MODE]


class ViewportOperator(LevelOperator):
    needs = [OBJECT_MODE, VIEWPORT]


class LevelSceneOperator(LevelOperator):
    needs = [OBJECT_MODE, A_LEVEL]


def draw_wrapped(layout: bpy.types.UILayout, text: str, letters: int) -> None:
    """For dialogs and menus, whose width is fixed. A label alone would cut the text."""
    for line in textwrap.wrap(text, letters):
        layout.label(text=line, translate=False)


def kept_alive(key: str, items: Iterable[EnumItem]) -> list[EnumItem]:
    """Blender doesn't copy the strings of a dynamic enum, so Python has to hold on to them."""
    fresh = list(items)
    if _living_items.get(key) != fresh:
        _living_items[key] = fresh
    return _living_items[key]


def kind_items(_owner: object, context: bpy.types.Context | None) -> list[EnumItem]:
    kinds = levels.project_of((context or bpy.context).scene).kinds.values()
    return kept_alive("kinds", ((k.name, k.label, k.help, icon_of(k), number) for number, k in enumerate(kinds)))


def icon_of(kind: Kind) -> str:
    """A project may name an icon that this version of Blender lacks."""
    return kind.icon if kind.icon in icon_numbers() else "EMPTY_DATA"


@cache
def icon_numbers() -> dict[str, int]:
    return {
        it.identifier: it.value for it in bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items
    }
