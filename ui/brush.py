"""The options of the Place tool's brush, and the controls for them."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ..operators.base import icon_of
from ..operators.brush_strokes import DENSITY, RADIUS, ROW_SPACING, SPACING
from ..scene.brush import hand
from ..scene.storage import levels
from .sidebar import field_group, redraw


class ChosenThing(bpy.types.PropertyGroup):
    kind: StringProperty()
    model: StringProperty()
    prefab: StringProperty()


class BrushOptions(bpy.types.PropertyGroup):
    chosen: CollectionProperty(type=ChosenThing)
    mode: EnumProperty(
        name="Mode",
        description="What a click or a drag places",
        items=(
            ("SINGLE", "One", "Each click places one", "DOT", 0),
            ("SCATTER", "Scatter", "A drag scatters copies, and with Ctrl erases them", "OUTLINER_OB_POINTCLOUD", 1),
            ("LINE", "Line", "A drag runs a straight row of copies", "IPO_LINEAR", 2),
            ("CURVE", "Curve", "A drag runs a row of copies along the way that the mouse goes", "IPO_EASE_IN_OUT", 3),
        ),
        update=redraw,
    )
    turn: FloatProperty(
        name="Angle", description="How far the next copy is turned (R)", subtype="ANGLE", precision=0, update=redraw
    )
    wall_turn: FloatProperty(name="Turn on Walls", description="From facing outward", subtype="ANGLE", update=redraw)
    random_turn: BoolProperty(name="Random Turn", description="Give each copy a random turn", update=redraw)
    scatter_random_turn: BoolProperty(name="Random Turn", description="Give each copy a random turn", default=True)
    random_scale: FloatProperty(
        name="Random Scale",
        description="How much smaller or larger a copy may be",
        subtype="PERCENTAGE",
        min=0,
        max=90,
        precision=0,
        update=redraw,
    )
    align_to_slope: BoolProperty(
        name="Align to Slope", description="Tilt copies with the ground, and not upright", update=redraw
    )
    seed: IntProperty(
        name="Seed", description="The seed of the brush's random choices. It goes up with each click and stroke"
    )
    radius: FloatProperty(**RADIUS, default=3, update=redraw)
    density: FloatProperty(**DENSITY, default=0.25, step=5)
    spacing: FloatProperty(**SPACING, default=1.5)
    row_spacing: FloatProperty(**ROW_SPACING)


class LEVELSMITH_MT_brush_things(bpy.types.Menu):
    """What the brush holds. Shift+click adds an entry to its random mix"""

    bl_label = "Brush Contents"

    def draw(self, context: bpy.types.Context) -> None:
        layout, project, held = self.layout, levels.project_of(context.scene), hand.chosen(context)
        layout.operator_context = "INVOKE_DEFAULT"
        for thing in held if len(held) > 1 else ():
            button = layout.operator("levelsmith.take_brush", text=thing.label(project), icon="X", translate=False)
            button.kind, button.model, button.prefab, button.extend = *thing, True
        if len(held) > 1:
            layout.separator()
        for kind in project.kinds.values():
            layout.operator("levelsmith.take_brush", text=kind.label, icon=icon_of(kind)).kind = kind.name


class LEVELSMITH_MT_arrange(bpy.types.Menu):
    """Line up, space out or replace the selection"""

    bl_label = "Arrange"

    def draw(self, _context: bpy.types.Context) -> None:
        layout = self.layout
        for axis in "XYZ":
            layout.operator("levelsmith.align", text=f"Align {axis}").axis = axis
        layout.separator()
        for axis in "XYZ":
            layout.operator("levelsmith.distribute", text=f"Distribute {axis}").axis = axis
        layout.separator()
        layout.operator("levelsmith.replace_selected", icon="FILE_REFRESH")
        layout.operator("levelsmith.place_row", icon="IPO_EASE_IN_OUT")
        layout.operator("levelsmith.scatter", icon="OUTLINER_OB_POINTCLOUD")


def draw_brush(context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
    """For the tool's header, and for a panel."""
    options, is_header = context.window_manager.levelsmith_brush, context.region.type == "TOOL_HEADER"
    first, *others = hand.chosen(context)
    label = first.label(levels.project_of(context.scene)) + (f" +{len(others)}" if others else "")
    layout.use_property_split = False
    held = field_group(context, layout, 7)
    held.menu(LEVELSMITH_MT_brush_things.__name__, text=label, icon="BRUSH_DATA", translate=False)
    layout.row(align=True).prop(options, "mode", expand=True, icon_only=is_header)
    if options.mode == "SCATTER":
        names = ["radius", "density", "spacing"]
    else:
        layout.row(align=True).prop(context.window_manager.levelsmith, "place_snap", expand=True, icon_only=is_header)
        names = ["turn"] if options.mode == "SINGLE" else ["turn", "row_spacing"]
    numbers = field_group(context, layout, 5.5 * len(names))
    for name in names:
        numbers.prop(options, name)
    if is_header:
        layout.popover(LEVELSMITH_PT_brush_variation.__name__)
    else:
        _draw_variation(context, layout)


def _draw_variation(context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
    options, chance = context.window_manager.levelsmith_brush, layout.column(align=True)
    chance.prop(options, "scatter_random_turn" if options.mode == "SCATTER" else "random_turn", toggle=True)
    chance.prop(options, "random_scale")
    layout.prop(options, "align_to_slope")


class LEVELSMITH_PT_brush_variation(bpy.types.Panel):
    bl_label = "Variation"
    bl_description = "How the copies differ in turn, scale and tilt"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"

    def draw(self, context: bpy.types.Context) -> None:
        _draw_variation(context, self.layout)


classes = (ChosenThing, BrushOptions, LEVELSMITH_MT_brush_things, LEVELSMITH_MT_arrange, LEVELSMITH_PT_brush_variation)
PROPERTIES = {"WindowManager.levelsmith_brush": PointerProperty(type=BrushOptions)}
