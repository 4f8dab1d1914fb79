"""The gizmos of field handles. They are pooled, because a path may have any number of points."""

from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING

import bpy
import numpy as np
from mathutils import Matrix

from ...core.cache import UNTIL_UNREGISTER
from ...core.vectors import Vec3, vec3
from ...operators.tools import LEVEL_TOOL, active_tool, transform_mode
from ...scene.feedback import Pixel, gesture
from ...scene.field_handles.subject import Subject, subject_object, subject_of
from ...scene.viewport.index import index_for
from ..handle import HandleGroup, LEVELSMITH_GT_handle, Shape
from ..shapes import ball, fan, lathe
from .layout import FACE, INSERT, LINK, POINT, RADIUS, Grip, Layout

KNOB_RADIUS = 0.105
_HIT = ball(0.13)
_BAR = np.array([(-0.085, -0.018, 0), (0.085, -0.018, 0), (0.085, 0.018, 0), (-0.085, 0.018, 0)])
_RIM = lathe([(0.075, 0), (KNOB_RADIUS, 0)], 20)
_SHAPES = {
    FACE: Shape(lathe([(0, -0.06), (0.085, -0.06), (0, 0.12)], 4), _HIT),
    RADIUS: Shape(ball(0.07), _HIT),
    POINT: Shape(lathe([(0, 0), (0.1, 0)], 4), _HIT),
    INSERT: Shape(np.concatenate((fan(_BAR), fan(_BAR[:, (1, 0, 2)]))), _HIT),
    LINK: Shape(_RIM, _HIT),
}
_SET_LINK = Shape(np.concatenate((_RIM, lathe([(0, 0), (0.05, 0)], 12))), _HIT)
_OPERATORS = {
    FACE: "levelsmith.drag_face",
    RADIUS: "levelsmith.drag_radius",
    POINT: "levelsmith.drag_point",
    INSERT: "levelsmith.drag_point",
    LINK: "levelsmith.drag_link",
}

shown: dict[int, list[Grip]] = UNTIL_UNREGISTER.keep({})
"""By the address of a region: its handles as last drawn."""
hovered: dict[int, Grip | None] = UNTIL_UNREGISTER.keep({})


def color_of(subject: Subject) -> Vec3:
    return vec3(part + (1 - part) * 0.25 for part in subject.kind.color)


def _aim(properties: bpy.types.OperatorProperties, grip: Grip) -> None:
    for name, value in {**grip.properties, "handle": grip.name, "anchor": grip.position}.items():
        setattr(properties, name, value)


class LEVELSMITH_GT_ring(bpy.types.Gizmo):
    """Lets a radius be taken anywhere on its ring, which is drawn with the entity."""

    bl_idname = "LEVELSMITH_GT_ring"
    __slots__ = ("grip", "layout", "operator")
    if TYPE_CHECKING:  # Blender would take annotations for properties.
        grip: Grip | None
        layout: Layout | None
        operator: bpy.types.OperatorProperties

    def draw(self, _context: bpy.types.Context) -> None:
        """There is nothing of its own to draw."""

    def test_select(self, context: bpy.types.Context, location: Pixel) -> int:
        self.grip = self.layout.ring_at((location[0], location[1])) if self.layout else None
        if not self.grip:
            return -1
        _aim(self.operator, self.grip)
        return 0


class LEVELSMITH_GGT_field_handles(HandleGroup):
    bl_idname = "LEVELSMITH_GGT_field_handles"
    bl_label = "Field Handles"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return (
            active_tool(context) == LEVEL_TOOL
            and transform_mode(context) == "MOVE"
            and context.window_manager.levelsmith_view.show_handles
            and subject_object(context) is not None
            and len(index_for(context).selected) <= 1
        )

    def add_handles(self) -> None:
        self.pools: dict[str, list[tuple[LEVELSMITH_GT_handle, bpy.types.OperatorProperties]]] = defaultdict(list)
        self.grips: list[Grip] = []
        self.ring = self.gizmos.new(LEVELSMITH_GT_ring.bl_idname)
        self.ring.grip = self.ring.layout = None
        self.ring.operator = self.ring.target_set_operator(_OPERATORS[RADIUS])

    def arrange(self, context: bpy.types.Context) -> None:
        subject, region = subject_of(context), context.region.as_pointer()
        if drag := gesture.drag:
            # Only the one in hand shows. A link's knob stays, as the start of its line.
            grips = [
                grip if grip.role == LINK else replace(grip, home=drag.anchor, position=drag.anchor)
                for grip in self.grips
                if grip.name == drag.handle
            ]
        else:
            self.ring.layout = Layout(context, subject)
            grips = self.grips = self.ring.layout.grips
        shown[region], hovered[region] = grips, self.ring.grip if self.ring.is_highlight else None
        facing, color = context.region_data.view_matrix.inverted().to_quaternion(), color_of(subject)
        for role, operator in _OPERATORS.items():
            wanted, pool = [grip for grip in grips if grip.role == role], self.pools[role]
            while len(pool) < len(wanted):
                handle = self.new_handle("", _SHAPES[role], color)
                pool.append((handle, handle.target_set_operator(operator)))
            for index, (handle, _) in enumerate(pool):
                handle.hide = index >= len(wanted) and not handle.is_modal
                handle.alpha = 1 if index < len(wanted) else 0
            for grip, (handle, properties) in zip(wanted, pool, strict=False):
                handle.handle_name, handle.color = grip.name, grip.color or color
                handle.shape = _SET_LINK if grip.is_set else _SHAPES[role]
                handle.matrix_basis = Matrix.LocRotScale(grip.position, grip.rotation if role == FACE else facing, None)
                _aim(properties, grip)
                if handle.is_highlight:
                    hovered[region] = grip


classes = (LEVELSMITH_GT_ring, LEVELSMITH_GGT_field_handles)
