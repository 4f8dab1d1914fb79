"""Adding and removing the selected entities' components and tags."""

import bpy
from bpy.props import EnumProperty, StringProperty

from ..scene.editing import components, value_editing
from ..scene.storage import entities, levels
from .base import EnumItem, LevelOperator, Need, kept_alive
from .context import active_entity


class EntitiesOperator(LevelOperator):
    bl_options = {"UNDO"}
    needs = [
        Need(active_entity, "Select an entity first"),
        Need(lambda context: context.active_object.is_editable, "This entity is linked from another file"),
    ]

    def change(self, obj: bpy.types.Object) -> None:
        raise NotImplementedError

    def run(self, context: bpy.types.Context) -> None:
        for obj in value_editing.selected_entities(context):
            self.change(obj)


def _component_items(_operator: object, context: bpy.types.Context | None) -> list[EnumItem]:
    components = levels.project_of((context or bpy.context).scene).components.values()
    return kept_alive("components", ((component.name, component.label, component.help) for component in components))


class LEVELSMITH_OT_add_component(EntitiesOperator):
    """Add one of the project's components to the selected entities"""

    bl_idname = "levelsmith.add_component"
    bl_label = "Add Component"
    bl_property = "component"
    needs = [
        *EntitiesOperator.needs,
        Need(
            lambda context: levels.project_of(context.scene).components,
            "The project has no components. Define one on the Project tab",
        ),
    ]

    component: EnumProperty(name="Component", items=_component_items)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def change(self, obj: bpy.types.Object) -> None:
        components.add_component(obj, self.component)


class LEVELSMITH_OT_remove_component(EntitiesOperator):
    """Remove this component from the selected entities"""

    bl_idname = "levelsmith.remove_component"
    bl_label = "Remove Component"
    bl_options = {"UNDO", "INTERNAL"}

    component: StringProperty(name="Component")

    def change(self, obj: bpy.types.Object) -> None:
        components.remove_component(obj, self.component)


class LEVELSMITH_OT_add_tag(EntitiesOperator):
    """Give this tag to all the selected entities"""

    bl_idname = "levelsmith.add_tag"
    bl_label = "Add Tag"
    bl_options = {"UNDO", "INTERNAL"}

    tag: StringProperty(name="Tag")

    def run(self, context: bpy.types.Context) -> None:
        value_editing.add_tag(context, self.tag)


class LEVELSMITH_OT_remove_tag(EntitiesOperator):
    """Remove this tag from the selected entities"""

    bl_idname = "levelsmith.remove_tag"
    bl_label = "Remove Tag"
    bl_options = {"UNDO", "INTERNAL"}

    tag: StringProperty(name="Tag")

    def change(self, obj: bpy.types.Object) -> None:
        entities.set_tags(obj, [tag for tag in entities.get_tags(obj) if tag != self.tag])


classes = (LEVELSMITH_OT_add_component, LEVELSMITH_OT_remove_component, LEVELSMITH_OT_add_tag, LEVELSMITH_OT_remove_tag)
