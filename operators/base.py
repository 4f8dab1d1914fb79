"""What the operators share: errors become reports, and choices come from the project."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

import bpy

from ..core.cache import UNTIL_UNREGISTER
from ..core.console import log
from ..core.errors import LevelError, message_of
from ..core.model.kinds import Kind
from ..core.names import without_controls
from ..scene import feedback, projects
from ..scene.storage import levels
from ..scene.waiting import showing_progress

EnumItem = tuple[str, str, str] | tuple[str, str, str, str, int]

_living_items: dict[str, list[EnumItem]] = UNTIL_UNREGISTER.keep({})


def _as_in_sidebar(context: bpy.types.Context) -> AbstractContextManager[object]:
    """A button in one of the workspace's panes acts on the viewport beside it."""
    area = feedback.viewport_of(context)
    if area is None or area == context.area:
        return nullcontext()
    return context.temp_override(area=area, region=next(it for it in area.regions if it.type == "WINDOW"))


class LevelOperator(bpy.types.Operator):
    """Subclasses write `run`. A `LevelError` from it is reported, and the operator counts as cancelled."""

    def __init_subclass__(cls) -> None:
        """Blender counts the arguments of these two, so one wrapper can't serve both."""
        own: dict[str, Callable[..., set[str]]] = dict(vars(cls))

        def invoke(self: LevelOperator, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
            with _as_in_sidebar(context):
                return own["invoke"](self, context, event)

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
            return {"FINISHED"}
        return {"CANCELLED"}

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except (LevelError, OSError) as error:
            message = message_of(error)
            log.add(message, "error")
            self.report({"ERROR"}, message)

    @classmethod
    def requires(cls, condition: object, otherwise: str) -> bool:
        """For `poll`: a disabled button says why."""
        if not condition:
            cls.poll_message_set(otherwise)
        return bool(condition)

    @classmethod
    def in_object_mode(cls, context: bpy.types.Context) -> bool:
        return cls.requires(context.mode == "OBJECT", "Switch to Object Mode first")

    @classmethod
    def in_viewport(cls, context: bpy.types.Context) -> bool:
        return cls.requires(feedback.viewport_of(context), "Only in a 3D viewport")

    @classmethod
    def in_level(cls, context: bpy.types.Context) -> bool:
        return cls.requires(levels.is_level(context.scene), "This scene is not a level yet. Place an entity first")

    @classmethod
    def in_project(cls, context: bpy.types.Context) -> bool:
        return cls.requires(projects.cached(context.scene).file, "There is no project yet. Make one on the Level tab")


class ObjectModeOperator(LevelOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_object_mode(context)


class ViewportOperator(LevelOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_object_mode(context) and cls.in_viewport(context)


class LevelSceneOperator(LevelOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_object_mode(context) and cls.in_level(context)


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
    return kind.icon if kind.icon in _icon_names() else "EMPTY_DATA"


@cache
def _icon_names() -> frozenset[str]:
    return frozenset(bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items.keys())
