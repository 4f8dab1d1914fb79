"""The rows that Blender's list widget needs. They are the window manager's, so they are neither saved nor undone."""

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty

from .. import levels
from . import live
from .showing import point_out


class ProblemRow(bpy.types.PropertyGroup):
    pass


def _choose(listing: "ProblemList", index: int) -> None:
    listing.chosen = index
    if 0 <= index < len(live.results.problems):
        finding = live.results.problems[index].finding
        if finding.level == levels.name_of(bpy.context.scene):
            point_out(bpy.context, finding)


class ProblemList(bpy.types.PropertyGroup):
    rows: CollectionProperty(type=ProblemRow)
    chosen: IntProperty()
    clicked: IntProperty(
        name="Problem",
        description="Click to select what it is about",
        get=lambda listing: listing.chosen,
        set=_choose,
    )


classes = (ProblemRow, ProblemList)


def register() -> None:
    bpy.types.WindowManager.levelsmith_problems = PointerProperty(type=ProblemList)


def unregister() -> None:
    del bpy.types.WindowManager.levelsmith_problems
