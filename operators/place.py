"""Adding entities: from a menu or a script, with the Place tool, or by Quick Place."""

import math
from collections.abc import Sequence

import bpy
from bpy.props import FloatProperty, FloatVectorProperty, StringProperty

from ..core.errors import LevelError, require_known
from ..core.geometry.rays import Ray
from ..core.gestures import quick_place
from ..core.vectors import normalized, vec3
from ..scene import projects
from ..scene.brush import hand, things
from ..scene.brush.things import Copy, Pose, Thing
from ..scene.editing import primitives
from ..scene.storage import levels
from ..scene.viewport.surfaces import Surfaces
from .base import OBJECT_MODE, LevelOperator, Need, ObjectModeOperator, ViewportOperator
from .brush import take_up
from .context import select_new
from .gestures import event_ray

_PRIMITIVES = Need(
    lambda context: primitives.offered(context.scene),
    "Only in a level whose engine has primitives, such as Babylon or Helios",
)


class AtPickedPoint(ObjectModeOperator):
    location: FloatVectorProperty(
        name="Location",
        description="Its origin in Blender's axes. Without it, it goes on the picked point, snapped",
        subtype="TRANSLATION",
        options={"SKIP_SAVE"},
    )
    heading: FloatProperty(name="Heading", description="The turn about Z", subtype="ANGLE", options={"SKIP_SAVE"})

    def place(self, context: bpy.types.Context, thing: Thing, name: str = "") -> None:
        if not self.properties.is_property_set("location"):
            pose = at_picked_point(context, thing)
            self.fill_in(location=pose.location, heading=pose.heading)
        pose = Pose(vec3(self.location), self.heading)
        select_new(context, [things.make(context.scene, context.collection, thing, pose, name)])


def at_picked_point(context: bpy.types.Context, thing: Thing) -> Pose:
    projects.require(context.scene)  # It may have gained the kind a moment ago.
    return hand.at_picked_point(context, things.body_of(thing, context.scene))


def place_copies(context: bpy.types.Context, copies: Sequence[Copy]) -> None:
    if copies:
        select_new(context, [things.make(context.scene, context.collection, body.thing, pose) for body, pose in copies])
        context.window_manager.levelsmith_brush.seed = (context.window_manager.levelsmith_brush.seed + 1) % 2**31


def place_along(context: bpy.types.Context, ray: Ray) -> bool:
    """Place what the Place tool's ghost shows. Return whether there was anywhere to put it."""
    brush = hand.in_hand(context)
    context.evaluated_depsgraph_get()
    if found := brush.copy_along(Surfaces(context), ray):
        place_copies(context, [found[1]])
    return found is not None


class LEVELSMITH_OT_place(AtPickedPoint):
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

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        kind = levels.project_of(context.scene).kind(properties.kind)
        return f"Add at the picked point: {kind.help or kind.label}"

    def run(self, context: bpy.types.Context) -> None:
        self.place(context, Thing(self.kind), self.name)


class LEVELSMITH_OT_place_at_mouse(ViewportOperator):
    """Place the entity that is previewed under the mouse"""

    bl_idname = "levelsmith.place_at_mouse"
    bl_label = "Place"
    bl_options = {"UNDO", "INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if context.window_manager.levelsmith_brush.mode != "SINGLE":
            return {"PASS_THROUGH"}
        if place_along(context, event_ray(context, event)):
            return {"FINISHED"}
        return {"CANCELLED"}


class LEVELSMITH_OT_place_on_surface(ObjectModeOperator):
    """Place what the Place tool holds where a ray lands, as a click does"""

    bl_idname = "levelsmith.place_on_surface"
    bl_label = "Place on Surface"
    bl_options = {"UNDO", "INTERNAL"}

    origin: FloatVectorProperty(name="Origin", description="Where the ray starts, in Blender's axes")
    direction: FloatVectorProperty(name="Direction", default=(0, 0, -1), options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        origin, direction = vec3(self.origin), vec3(self.direction)
        is_ray = any(direction) and all(map(math.isfinite, origin + direction))
        if not (is_ray and place_along(context, Ray(origin, normalized(direction)))):
            raise LevelError(f"A ray from {origin} along {direction} meets neither the level nor the ground")


class LEVELSMITH_OT_choose_kind(ViewportOperator):
    """Switch to the Place tool, with this kind"""

    bl_idname = "levelsmith.choose_kind"
    bl_label = "Choose Kind"
    bl_options = {"INTERNAL"}

    kind: StringProperty(name="Kind")

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        kind = levels.project_of(context.scene).kind(properties.kind)
        return f"{kind.help or kind.label}.\nClick here, then click in the viewport to place it"

    def run(self, context: bpy.types.Context) -> None:
        take_up(context, Thing(self.kind))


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
        pose = at_picked_point(context, Thing(kind))
        select_new(context, [things.make(context.scene, context.collection, Thing(kind), pose, name)])


class LEVELSMITH_OT_add_primitive(LevelOperator):
    """Add a shape that the engine builds and draws itself, at the picked point"""

    bl_idname = "levelsmith.add_primitive"
    bl_label = "Add Engine Primitive"
    bl_options = {"REGISTER", "UNDO"}
    needs = [OBJECT_MODE, _PRIMITIVES]

    shape: StringProperty(
        name="Primitive",
        description="Which of the engine's primitives",
        default="box",
        search=lambda _self, context, _text: list(primitives.offered(context.scene)),
    )

    def run(self, context: bpy.types.Context) -> None:
        scene, offered = context.scene, primitives.offered(context.scene)
        require_known(self.shape, offered, "one of the engine's primitives")
        ground = hand.at_picked_point(context, things.POINT).location
        obj = primitives.add(scene, self.shape.title(), offered[self.shape], ground)
        select_new(context, [obj])


classes = (
    LEVELSMITH_OT_place,
    LEVELSMITH_OT_place_at_mouse,
    LEVELSMITH_OT_place_on_surface,
    LEVELSMITH_OT_choose_kind,
    LEVELSMITH_OT_quick_place,
    LEVELSMITH_OT_add_primitive,
)
