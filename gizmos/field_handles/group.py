"""The gizmos of field handles, and what is drawn round them. They are pooled, because a path may have many points."""

from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...core.cache import UNTIL_UNREGISTER
from ...core.vectors import Vec3, add, normalized, scaled, subtract, vec3
from ...operators.context import LEVEL_TOOL, active_tool, transform_mode
from ...operators.field_handles.links import LinkDrag
from ...scene.feedback import Pixel, gesture
from ...scene.field_handles.resizing import box_of
from ...scene.field_handles.subject import Subject, subject_object, subject_of
from ...scene.objects.matrices import transformed
from ...scene.viewport import picking
from ...scene.viewport.index import index_for
from ..handle import HandleGroup, LEVELSMITH_GT_handle, Shape
from ..labels import Labels
from ..marker_drawing import HOVERED, sketch_marker
from ..overlay import screen_layer, world_layer
from ..shapes import CUBE_LINES, RING_LINES, ball, fan, lathe, polyline
from ..sketch import WHITE, Sketch
from .layout import CORNER, FACE, INSERT, LINK, NEW_CORNER, POINT, RADIUS, Grip, Layout

_KNOB_RADIUS = 0.105
_HIT = ball(0.13)
_BAR = np.array([(-0.085, -0.018, 0), (0.085, -0.018, 0), (0.085, 0.018, 0), (-0.085, 0.018, 0)])
_RIM = lathe([(0.075, 0), (_KNOB_RADIUS, 0)], 20)
_SHAPES = {
    FACE: Shape(lathe([(0, -0.06), (0.085, -0.06), (0, 0.12)], 4), _HIT),
    RADIUS: Shape(ball(0.07), _HIT),
    POINT: Shape(lathe([(0, 0), (0.1, 0)], 4), _HIT),
    INSERT: Shape(fan((_BAR, _BAR[:, (1, 0, 2)])), _HIT),
    LINK: Shape(_RIM, _HIT),
}
_SHAPES |= {CORNER: _SHAPES[POINT], NEW_CORNER: _SHAPES[INSERT]}
_SET_LINK = Shape(np.concatenate((_RIM, lathe([(0, 0), (0.05, 0)], 12))), _HIT)
_OPERATORS = {
    FACE: "levelsmith.drag_face",
    RADIUS: "levelsmith.drag_radius",
    POINT: "levelsmith.drag_point",
    INSERT: "levelsmith.drag_point",
    LINK: "levelsmith.drag_link",
    CORNER: "levelsmith.drag_corner",
    NEW_CORNER: "levelsmith.drag_corner",
}

shown: dict[int, list[Grip]] = UNTIL_UNREGISTER.keep({})
"""By the address of a region: its handles as last drawn."""
hovered: dict[int, Grip | None] = UNTIL_UNREGISTER.keep({})


def _color_of(subject: Subject) -> Vec3:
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

    def setup(self, _context: bpy.types.Context) -> None:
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
        facing, color = context.region_data.view_matrix.inverted().to_quaternion(), _color_of(subject)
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


def _has_handles(context: bpy.types.Context) -> bool:
    return context.space_data.show_gizmo and LEVELSMITH_GGT_field_handles.poll(context)


@world_layer(order=30)
def _draw_paths(context: bpy.types.Context) -> None:
    if not _has_handles(context):
        return
    subject, sketch = subject_of(context), Sketch()
    color = _color_of(subject)
    for points in subject.paths():
        sketch.add_lines([subject.matrix.translation, points[0]], (*color, 0.35))
        sketch.add_lines(polyline(points), (*color, 0.9))
    if subject.kind.size_field is None and (box := box_of(subject)):
        sketch.add_lines(transformed(CUBE_LINES * box[1] + box[0], np.array(subject.matrix)), (*color, 0.3))
    if isinstance(gesture.drag, LinkDrag) and gesture.drag.target:
        sketch_marker(sketch, gesture.drag.target, HOVERED)
    sketch.draw_on_top(line_width=2)


@screen_layer(order=6)
def _draw_names_and_leaders(context: bpy.types.Context, labels: Labels) -> None:
    if not _has_handles(context):
        return
    subject, sketch, region = subject_of(context), Sketch(), context.region.as_pointer()
    color, drag, under_mouse = _color_of(subject), gesture.drag, None if gesture.drag else hovered.get(region)
    rim = _KNOB_RADIUS * context.preferences.view.gizmo_size * labels.scale
    for grip in shown.get(region, ()):
        home, position = _flat(context, [grip.home, grip.position])
        if grip.position != grip.home:
            sketch.add_lines([home, _short_of(position, home, rim * (grip.role == LINK))], (*color, 0.8))
        if isinstance(drag, LinkDrag):
            end = _flat(context, [drag.anchor])[0]
            sketch.add_lines([_short_of(position, end, rim), end], (*WHITE, 0.9))
        (x, y, _), is_hovered = position, under_mouse is not None and under_mouse.name == grip.name
        if grip.role == LINK and not drag:
            labels.add_left_of(grip.label, x - rim - 3 * labels.scale, y, WHITE if is_hovered else color, size=10)
        elif grip.label and is_hovered:
            labels.add(grip.label, x, y + 12 * labels.scale, size=10)
    if under_mouse and under_mouse.role == RADIUS:
        sketch.add_lines(_flat(context, _ring(subject, under_mouse)), (*WHITE, 0.9))
    sketch.draw_on_top()


def _short_of(end: Vec3, start: Vec3, gap: float) -> Vec3:
    return add(end, scaled(normalized(subtract(start, end)), gap))


def _ring(subject: Subject, grip: Grip) -> list[Vec3]:
    radius = (subject.matrix.inverted() @ Vector(grip.home)).length
    return list(transformed(RING_LINES * radius, np.array(subject.matrix)))


def _flat(context: bpy.types.Context, points: list[Vec3]) -> list[Vec3]:
    return [(x, y, 0.0) for x, y, _ in picking.to_pixels(context, points).tolist()]


classes = (LEVELSMITH_GT_ring, LEVELSMITH_GGT_field_handles)
