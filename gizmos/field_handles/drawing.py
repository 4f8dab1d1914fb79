"""What is drawn round field handles: paths, names, the lines to displaced handles, and a link being made."""

import itertools

import bpy
import numpy as np
from mathutils import Vector

from ...core.vectors import Vec3, add, normalized, scaled, subtract
from ...operators.field_handles.links import LinkDrag
from ...scene.feedback import gesture
from ...scene.field_handles.resizing import box_of
from ...scene.field_handles.subject import POINT_ROLES, Subject, subject_of
from ...scene.viewport import picking
from ..labels import Labels
from ..marker_drawing import HOVERED, sketch_marker
from ..overlay import screen_layer, world_layer
from ..shapes import CUBE_LINES, RING_LINES, transformed
from ..sketch import WHITE, Sketch, blended
from .group import KNOB_RADIUS, LEVELSMITH_GGT_field_handles, color_of, hovered, shown
from .layout import LINK, RADIUS, Grip


def _has_handles(context: bpy.types.Context) -> bool:
    return context.space_data.show_gizmo and LEVELSMITH_GGT_field_handles.poll(context)


@world_layer(order=30)
def _draw_paths(context: bpy.types.Context) -> None:
    if not _has_handles(context):
        return
    subject, sketch = subject_of(context), Sketch()
    color = color_of(subject)
    for spec in subject.fields:
        if spec.role in POINT_ROLES:
            points = [subject.to_world(spec, point) for point in subject.points_in_frame(spec)]
            if points:
                sketch.add_lines([subject.matrix.translation, points[0]], (*color, 0.35))
            if len(points) > 1:
                sketch.add_lines(list(itertools.chain(*itertools.pairwise(points))), (*color, 0.9))
    if subject.kind.size_field is None and (box := box_of(subject)):
        sketch.add_lines(transformed(CUBE_LINES * box[1] + box[0], np.array(subject.matrix)), (*color, 0.3))
    if isinstance(gesture.drag, LinkDrag) and gesture.drag.target:
        sketch_marker(sketch, gesture.drag.target, HOVERED)
    with blended(behind_geometry=False):
        sketch.draw(line_width=2)


@screen_layer(order=6)
def _draw_names_and_leaders(context: bpy.types.Context, labels: Labels) -> None:
    if not _has_handles(context):
        return
    subject, sketch, region = subject_of(context), Sketch(), context.region.as_pointer()
    color, drag, under_mouse = color_of(subject), gesture.drag, None if gesture.drag else hovered.get(region)
    rim = KNOB_RADIUS * context.preferences.view.gizmo_size * labels.scale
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
    with blended(behind_geometry=False):
        sketch.draw()


def _short_of(end: Vec3, start: Vec3, gap: float) -> Vec3:
    return add(end, scaled(normalized(subtract(start, end)), gap))


def _ring(subject: Subject, grip: Grip) -> list[Vec3]:
    radius = (subject.matrix.inverted() @ Vector(grip.home)).length
    return list(transformed(RING_LINES * radius, np.array(subject.matrix)))


def _flat(context: bpy.types.Context, points: list[Vec3]) -> list[Vec3]:
    return [(x, y, 0.0) for x, y, _ in picking.to_pixels(context, np.array(points)).tolist()]
