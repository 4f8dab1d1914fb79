"""An entity's drag settings: editor data, unless it has a `PointerDrag` or `Pool` component, which then holds them.

The editor's are stored in Blender's axes and metres, so that they hold when the game's space changes.
"""

from collections.abc import Callable
from dataclasses import replace

import bpy

from ...core.geometry.bounds import UNBOUNDED, Bounds
from ...core.geometry.space import Space
from ...core.gestures.drag_settings import POINTER_DRAG, POOL, DragSettings
from ...core.vectors import Vec3, vec3
from . import entities, id_properties

_KEY = "ls_drag"
DEFAULTS = DragSettings()


def in_blender(obj: bpy.types.Object, space: Space) -> DragSettings:
    """Return an object's settings in Blender's axes and metres."""
    if _KEY not in obj and entities.COMPONENTS not in obj:
        return DEFAULTS
    own, components = _own(obj), entities.components_of(obj)
    settings = own
    if POINTER_DRAG in components:
        settings = _to_blender(DragSettings.from_pointer_drag(components[POINTER_DRAG]), space)
    return replace(settings, is_template=own.is_template or POOL in components)


def in_game(obj: bpy.types.Object, space: Space) -> DragSettings:
    settings, components = in_blender(obj, space), entities.components_of(obj)
    if POINTER_DRAG in components:
        return replace(DragSettings.from_pointer_drag(components[POINTER_DRAG]), is_template=settings.is_template)
    return _converted(settings, space.point_to_game, space.units_per_meter)


def bounds_of(obj: bpy.types.Object, space: Space) -> Bounds:
    """Return the box, in Blender's world axes, that an object's position has to stay in."""
    return in_blender(obj, space).bounds if entities.is_entity(obj) else UNBOUNDED


def store(obj: bpy.types.Object, settings: DragSettings, space: Space) -> None:
    """Store settings that are in the game's axes and units."""
    id_properties.require_editable(obj)
    own, components = _own(obj), entities.components_of(obj)
    is_template = own.is_template if POOL in components else settings.is_template
    if POINTER_DRAG in components:
        components[POINTER_DRAG] = settings.into_pointer_drag(components[POINTER_DRAG])
        id_properties.put(obj, entities.COMPONENTS, components)
    else:
        own = _to_blender(settings, space)
    own = replace(own, is_template=is_template)
    id_properties.put_or_drop(obj, _KEY, None if own == DEFAULTS else own.to_values())
    obj.update_tag()


def _own(obj: bpy.types.Object) -> DragSettings:
    return DragSettings.from_values(id_properties.get(obj, _KEY))


def _to_blender(settings: DragSettings, space: Space) -> DragSettings:
    return _converted(settings, space.point_to_blender, 1 / space.units_per_meter)


def _converted(settings: DragSettings, convert: Callable[[Vec3], Vec3], ratio: float) -> DragSettings:
    """Each limit keeps its own axis's value, so a minimum above its maximum is still shown as it was typed."""
    limits = settings.limits
    if limits:
        signs = convert((1.0, 1.0, 1.0))
        pairs = [pair if sign > 0 else pair[::-1] for sign, *pair in zip(signs, *map(convert, limits), strict=True)]
        limits = (vec3(low for low, _ in pairs), vec3(high for _, high in pairs))
    return replace(settings, pick_radius=settings.pick_radius * ratio, limits=limits)
