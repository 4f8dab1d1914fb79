"""Making existing objects entities or solid, and back."""

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..core.errors import LevelError
from ..scene.editing import placing
from ..scene.models import model_updates
from ..scene.solid import solids
from ..scene.storage import entities, levels
from .base import OBJECT_MODE, LevelOperator, Need, kind_items

_WAYS = (
    ("NONE", "Not Solid", "Export no collider"),
    ("WALL", "Wall", "Export its tight box as a collider that blocks the player"),
    ("FLOOR", "Floor", "Export its tight box as a walkable collider"),
    ("SLOPE", "Slope", "Export a walkable slab that lies on its slope, for a ramp or stairs"),
    ("HULL", "Hull", "Export its convex hull, as if it were wrapped, for a rock or a barrel"),
    ("MESH", "Mesh", "Export its own triangles, for an arch or a staircase"),
)


_ENTITY = Need(
    lambda context: any(map(entities.is_entity, context.selected_editable_objects)), "Select an entity first"
)
_SHAPE = Need(
    lambda context: any(map(solids.can_be_solid, context.view_layer.objects.selected)), "Select a mesh or a prop"
)


class LEVELSMITH_OT_make_entity(LevelOperator):
    """Make the selected objects entities of a kind. An entity keeps its id and the values that were set"""

    bl_idname = "levelsmith.make_entity"
    bl_label = "Make Entity"
    bl_options = {"REGISTER", "UNDO"}
    bl_property = "kind"
    needs = [OBJECT_MODE, Need(lambda context: context.selected_objects, "Select an object first")]

    kind: EnumProperty(name="Kind", description="The kind of entity", items=kind_items)

    def run(self, context: bpy.types.Context) -> None:
        context.view_layer.update()
        kind = levels.project_of(context.scene).kind(self.kind)
        refusals = []
        for obj in context.selected_objects:
            try:
                placing.make_entity(context.scene, obj, kind.name)
            except LevelError as error:
                refusals.append(str(error))
                continue
            model_updates.follow(obj)
            if kind.size_field and placing.is_off_center(obj):
                self.report({"WARNING"}, f'"{obj.name}": its box is centred on its origin. Use Object > Set Origin')
        if len(refusals) == len(context.selected_objects):
            raise LevelError("\n".join(refusals))
        for refusal in refusals:
            self.report({"WARNING"}, refusal)


class LEVELSMITH_OT_clear_entity(LevelOperator):
    """Make the selected entities plain objects again, removing their fields"""

    bl_idname = "levelsmith.clear_entity"
    bl_label = "Make Plain Object"
    bl_options = {"REGISTER", "UNDO"}
    needs = [_ENTITY]

    def run(self, context: bpy.types.Context) -> None:
        for obj in filter(entities.is_entity, context.selected_editable_objects):
            entities.erase(obj)


class LEVELSMITH_OT_set_solid(LevelOperator):
    """Have the selected meshes and props export a collider that is worked out from their shape"""

    bl_idname = "levelsmith.set_solid"
    bl_label = "Set Solid"
    bl_options = {"REGISTER", "UNDO"}
    needs = [OBJECT_MODE, _SHAPE]

    how: EnumProperty(
        name="Solid",
        description="What the collider is",
        items=_WAYS,
        default="WALL",
    )

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(text for how, _, text in _WAYS if how == properties.how)

    def run(self, context: bpy.types.Context) -> None:
        objects = list(filter(solids.can_be_solid, context.view_layer.objects.selected))
        solids.set_solidity(context.scene, objects, "" if self.how == "NONE" else self.how.lower())


class LEVELSMITH_OT_set_solid_layer(LevelOperator):
    """Put the colliders of the selected solids in a collision layer, or take them out"""

    bl_idname = "levelsmith.set_solid_layer"
    bl_label = "Set Collision Layer"
    bl_options = {"UNDO", "INTERNAL"}

    layer: StringProperty(name="Collision Layer", description="One of the project's collision layers")
    on: BoolProperty(name="On", default=True, options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        project = levels.project_of(context.scene)
        objects = [obj for obj in context.view_layer.objects.selected if solids.solidity(obj, project)]
        if not objects:
            raise LevelError("Select a mesh or a prop that is solid")
        solids.set_layer(context.scene, objects, self.layer, self.on)


classes = (
    LEVELSMITH_OT_make_entity,
    LEVELSMITH_OT_clear_entity,
    LEVELSMITH_OT_set_solid,
    LEVELSMITH_OT_set_solid_layer,
)
