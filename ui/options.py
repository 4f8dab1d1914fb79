"""The editor's own options, and the way to the scripting interface. Nothing here is saved or undone."""

from types import ModuleType

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty, StringProperty

from .. import api
from ..operators.base import kind_items
from ..scene import feedback, levels


def _redraw(_self: object, _context: bpy.types.Context) -> None:
    feedback.redraw_viewports()


def _kind_number(options: "EditorOptions") -> int:
    kinds = list(levels.project_of(bpy.context.scene).kinds)
    return kinds.index(options.place_kind_name) if options.place_kind_name in kinds else 0


def _set_kind_number(options: "EditorOptions", number: int) -> None:
    options.place_kind_name = list(levels.project_of(bpy.context.scene).kinds)[number]


def _restyle_view(_self: object, context: bpy.types.Context) -> None:
    if bpy.ops.levelsmith.isometric_view.poll() and not context.space_data.region_3d.is_perspective:
        bpy.ops.levelsmith.isometric_view(turn=0)


class EditorOptions(bpy.types.PropertyGroup):
    # The name is what is kept: a dynamic enum's number would shift when the project's kinds change.
    place_kind_name: StringProperty(default="door")
    place_kind: EnumProperty(
        name="Kind",
        description="What the Place tool adds",
        items=kind_items,
        get=_kind_number,
        set=_set_kind_number,
        update=_redraw,
    )
    place_snap: EnumProperty(
        name="Snap",
        description="Where on the grid the Place tool puts an entity",
        items=(
            ("CENTER", "Cell", "In the centre of the cell", "SNAP_FACE_CENTER", 0),
            ("EDGE", "Edge", "On the cell's nearest edge, facing across it", "SNAP_MIDPOINT", 1),
            ("STEP", "Step", "On the nearest multiple of the move step", "SNAP_INCREMENT", 2),
        ),
        update=_redraw,
    )
    isometric_style: EnumProperty(
        name="Isometric Style",
        description="The angle of the isometric view",
        items=(
            ("TRUE", "True", "All three axes are equally foreshortened"),
            ("PIXEL", "2:1", "A tile is twice as wide as it is high, as in pixel art"),
        ),
        update=_restyle_view,
    )
    show_entities: BoolProperty(name="Entities", description="Draw entities' boxes", default=True, update=_redraw)
    show_names: BoolProperty(name="Names", description="Draw entities' names", default=True, update=_redraw)

    @property
    def api(self) -> ModuleType:
        return api


classes = (EditorOptions,)


def register() -> None:
    bpy.types.WindowManager.levelsmith = PointerProperty(type=EditorOptions)


def unregister() -> None:
    del bpy.types.WindowManager.levelsmith
