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
from .sidebar import redraw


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
    turn: FloatProperty(name="Turn", description="About the up axis", subtype="ANGLE", precision=0, update=redraw)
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
    layout.menu(LEVELSMITH_MT_brush_things.__name__, text=label, translate=False)
    layout.row(align=True).prop(options, "mode", expand=True, icon_only=is_header)
    numbers = layout.row(align=True) if is_header else layout.column(align=True)
    if options.mode == "SCATTER":
        for name in ("radius", "density", "spacing"):
            numbers.prop(options, name)
    else:
        numbers.row(align=True).prop(context.window_manager.levelsmith, "place_snap", expand=True, icon_only=is_header)
        numbers.prop(options, "turn")
        if options.mode != "SINGLE":
            numbers.prop(options, "row_spacing")
    chance = layout.row(align=True) if is_header else layout.column(align=True)
    chance.prop(options, "scatter_random_turn" if options.mode == "SCATTER" else "random_turn", toggle=True)
    chance.prop(options, "random_scale")
    layout.prop(options, "align_to_slope")


classes = (ChosenThing, BrushOptions, LEVELSMITH_MT_brush_things, LEVELSMITH_MT_arrange)
PROPERTIES = {"WindowManager.levelsmith_brush": PointerProperty(type=BrushOptions)}
