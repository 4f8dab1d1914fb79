"""An entity's drag settings, in the game's axes and units."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, PointerProperty

from ..core.geometry.numbers import round_lengths
from ..core.geometry.space import Space
from ..core.gestures.drag_settings import POINTER_DRAG, POOL, DragSettings
from ..core.vectors import ZERO, Vec3, vec3
from ..scene.feedback import alerting
from ..scene.storage import drag_settings, entities, id_properties, levels
from .sidebar import EntitySubpanel, paragraph

_FIRST_ROOM = 2
"""How far, in metres, new bounds reach on each side of the entity."""


def _space(obj: bpy.types.Object) -> Space:
    return levels.project_of(levels.scene_of(obj)).space


def _accessors(read: Callable[[DragSettings], Any], changes: Callable[..., dict[str, Any]]) -> dict[str, Any]:
    """`changes` takes the new value, the settings and the object, and returns the settings to replace."""

    def get(proxy: bpy.types.PropertyGroup) -> Any:
        return read(drag_settings.in_game(proxy.id_data, _space(proxy.id_data)))

    def write(proxy: bpy.types.PropertyGroup, value: Any) -> None:
        obj, space = proxy.id_data, _space(proxy.id_data)
        settings = drag_settings.in_game(obj, space)
        with alerting("The setting was not changed"):
            drag_settings.store(obj, replace(settings, **changes(value, settings, obj)), space)

    return {"get": get, "set": write, "options": set(), "override": {"LIBRARY_OVERRIDABLE"}}


def _limits_around(obj: bpy.types.Object) -> tuple[Vec3, Vec3]:
    space = _space(obj)
    position = space.point_to_game(vec3(obj.matrix_world.translation))
    reach = _FIRST_ROOM * space.units_per_meter
    low, high = (vec3(round_lengths(part + side for part in position)) for side in (-reach, reach))
    return low, high


def _limit_property(end: int, name: str, description: str) -> Any:
    def changes(value: Vec3, settings: DragSettings, obj: bpy.types.Object) -> dict[str, Any]:
        limits = list(settings.limits or _limits_around(obj))
        limits[end] = vec3(map(id_properties.short_float, value))
        # Like a range's two sliders: the one that is moved pushes the other along.
        limits[1 - end] = vec3(map(min if end else max, *limits))
        return {"limits": tuple(limits)}

    accessors = _accessors(lambda settings: settings.limits[end] if settings.limits else ZERO, changes)
    return FloatVectorProperty(name=name, description=description, **accessors)


class DragProxy(bpy.types.PropertyGroup):
    """Widgets for an entity's drag settings. It stores nothing itself."""

    draggable: BoolProperty(
        name="Draggable",
        description="Let the mouse grab this entity. If off, hover and clicks pass through it",
        **_accessors(lambda settings: settings.draggable, lambda value, *_: {"draggable": value}),
    )
    template: BoolProperty(
        name="Template",
        description="This entity is a blueprint, which is never picked in the viewport. Select it in the Outliner",
        **_accessors(lambda settings: settings.is_template, lambda value, *_: {"is_template": value}),
    )
    pick_radius: FloatProperty(
        name="Pick Radius",
        description="The radius, in game units, of a sphere that can be grabbed as well as the box. 0 uses the kind's",
        min=0,
        **_accessors(
            lambda settings: settings.pick_radius, lambda value, *_: {"pick_radius": id_properties.short_float(value)}
        ),
    )
    bounded: BoolProperty(
        name="Bounds",
        description="Keep this entity's position inside a box, whichever handle or key moves it",
        **_accessors(
            lambda settings: settings.limits is not None,
            lambda value, settings, obj: {"limits": (settings.limits or _limits_around(obj)) if value else None},
        ),
    )
    min: _limit_property(0, "Min", "The least position, in the game's axes and units")
    max: _limit_property(1, "Max", "The greatest position, in the game's axes and units")


class LEVELSMITH_PT_inspector_dragging(EntitySubpanel):
    bl_label = "Dragging"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 90

    def draw(self, context: bpy.types.Context) -> None:
        layout, proxy = self.layout, context.active_object.levelsmith_drag
        components = entities.components_of(context.active_object)
        row = layout.row()
        row.prop(proxy, "draggable")
        template = row.row()
        template.enabled = POOL not in components
        template.prop(proxy, "template")
        layout.prop(proxy, "pick_radius")
        layout.prop(proxy, "bounded")
        if proxy.bounded:
            column = layout.column(align=True)
            column.row(align=True).prop(proxy, "min")
            column.row(align=True).prop(proxy, "max")
        if POINTER_DRAG in components:
            paragraph(context, layout, f"These are its {POINTER_DRAG} component, which the game gets too.", "INFO")
        if POOL in components:
            paragraph(context, layout, f"Its {POOL} component makes it a template.", "INFO")


classes = (DragProxy, LEVELSMITH_PT_inspector_dragging)
PROPERTIES = {"Object.levelsmith_drag": PointerProperty(type=DragProxy, override={"LIBRARY_OVERRIDABLE"})}
