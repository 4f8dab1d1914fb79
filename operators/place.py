"""Adding entities: from a menu or a script, with the Place tool, or by Quick Place."""

import bpy
from bpy.props import FloatProperty, FloatVectorProperty, StringProperty

from ..core.errors import LevelError, suggest
from ..core.gestures import quick_place
from ..core.vectors import Vec3, vec3
from ..scene.editing import placing, primitives
from ..scene.feedback import Pixel
from ..scene.objects import selection
from ..scene.storage import levels
from ..scene.viewport import picking
from .base import LevelOperator, ObjectModeOperator, ViewportOperator
from .context import PLACE_TOOL, select_new
from .gestures import mouse_pixel


class AtPickedPoint(ObjectModeOperator):
    location: FloatVectorProperty(
        name="Location",
        description="Its origin in Blender's axes. Without it, the picked point",
        subtype="TRANSLATION",
        options={"SKIP_SAVE"},
    )

    def origin(self, context: bpy.types.Context) -> Vec3:
        if not self.properties.is_property_set("location"):
            self.location = selection.picked_point(context.scene)
        return vec3(self.location)


def place_and_select(
    context: bpy.types.Context, kind: str, name: str, location: Vec3, heading: float = 0, standing: bool = True
) -> None:
    obj = placing.place(context.scene, context.collection, kind, name, location, heading, standing)
    select_new(context, [obj])


def place_at(context: bpy.types.Context, pixel: Pixel) -> bool:
    """Place what the Place tool's ghost shows. Return whether there was anywhere to put it."""
    options = context.window_manager.levelsmith
    spot = picking.spot_along(context, picking.mouse_ray(context, pixel), options.place_snap)
    if spot:
        ground = levels.project_of(context.scene).space.point_to_blender(spot.point)
        place_and_select(context, options.place_kind, "", ground, spot.heading)
    return spot is not None


class LEVELSMITH_OT_place(ObjectModeOperator):
    """Add an entity at the picked point"""

    bl_idname = "levelsmith.place"
    bl_label = "Place Entity"
    bl_options = {"REGISTER", "UNDO"}

    kind: StringProperty(
        name="Kind",
        description="The kind of entity",
        default="door",
        search=lambda _self, context, _text: list(levels.project_of(context.scene).kinds),
    )
    name: StringProperty(name="Name", description="The entity's name; its kind's, if empty", options={"SKIP_SAVE"})
    location: FloatVectorProperty(
        name="Location",
        description="The entity's centre in Blender's axes. Without it, the entity stands on the picked point",
        subtype="TRANSLATION",
        options={"SKIP_SAVE"},
    )
    heading: FloatProperty(name="Heading", description="The turn about Z", subtype="ANGLE", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        kind = levels.project_of(context.scene).kind(properties.kind)
        return f"Add at the picked point: {kind.help or kind.label}"

    def run(self, context: bpy.types.Context) -> None:
        given = self.properties.is_property_set("location")
        location = vec3(self.location) if given else selection.picked_point(context.scene)
        place_and_select(context, self.kind, self.name, location, self.heading, standing=not given)
        self.location = context.view_layer.objects.active.location


class LEVELSMITH_OT_place_at_mouse(ViewportOperator):
    """Place the entity that the ghost shows"""

    bl_idname = "levelsmith.place_at_mouse"
    bl_label = "Place"
    bl_options = {"UNDO", "INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        with self.reporting_errors():
            if place_at(context, mouse_pixel(event)):
                return {"FINISHED"}
        return {"CANCELLED"}


class LEVELSMITH_OT_choose_kind(ViewportOperator):
    """Take up the Place tool with this kind"""

    bl_idname = "levelsmith.choose_kind"
    bl_label = "Place with the Mouse"
    bl_options = {"INTERNAL"}

    kind: StringProperty(name="Kind")

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        kind = levels.project_of(context.scene).kind(properties.kind)
        return f"{kind.help or kind.label}.\nClick here, then click in the viewport to place it"

    def run(self, context: bpy.types.Context) -> None:
        context.window_manager.levelsmith.place_kind = levels.project_of(context.scene).defined_kind(self.kind).name
        bpy.ops.wm.tool_set_by_id(name=PLACE_TOOL)


class LEVELSMITH_OT_quick_place(ObjectModeOperator):
    """Type a kind and a name, such as "door TownDoor", to add it at the picked point"""

    bl_idname = "levelsmith.quick_place"
    bl_label = "Quick Place"
    bl_options = {"UNDO"}

    text: StringProperty(name="Kind and Name", options={"SKIP_SAVE"})

    def invoke(self, _context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        bpy.ops.wm.call_panel(name="LEVELSMITH_PT_quick_place", keep_open=False)
        return {"INTERFACE"}

    def run(self, context: bpy.types.Context) -> None:
        kind, name = quick_place.parse(self.text, levels.project_of(context.scene))
        place_and_select(context, kind, name, selection.picked_point(context.scene))


class LEVELSMITH_OT_add_primitive(LevelOperator):
    """Add a shape that the engine builds and draws itself, at the picked point"""

    bl_idname = "levelsmith.add_primitive"
    bl_label = "Add Engine Primitive"
    bl_options = {"REGISTER", "UNDO"}

    shape: StringProperty(
        name="Shape",
        description="Which of the engine's primitives",
        default="box",
        search=lambda _self, context, _text: list(primitives.offered(context.scene)),
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        reason = "Only in a level whose engine has primitives, such as Babylon or Helios"
        return cls.in_object_mode(context) and cls.requires(primitives.offered(context.scene), reason)

    def run(self, context: bpy.types.Context) -> None:
        scene, offered = context.scene, primitives.offered(context.scene)
        if self.shape not in offered:
            raise LevelError(f'"{self.shape}" is not one of the engine\'s primitives. {suggest(self.shape, offered)}')
        obj = primitives.add(scene, self.shape.title(), offered[self.shape], selection.picked_point(scene))
        select_new(context, [obj])


classes = (
    LEVELSMITH_OT_place,
    LEVELSMITH_OT_place_at_mouse,
    LEVELSMITH_OT_choose_kind,
    LEVELSMITH_OT_quick_place,
    LEVELSMITH_OT_add_primitive,
)
