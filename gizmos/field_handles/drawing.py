"""What is drawn round field handles: paths, names, the lines to displaced handles, and a link being made."""

import itertools

import bpy
import numpy as np
from mathutils import Vector

from ...core.vectors import Vec3
from ...operators.field_handles.links import LinkDrag
from ...scene.feedback import gesture
from ...scene.field_handles.resizing import box_of
from ...scene.field_handles.subject import POINT_ROLES, Subject, subject_of
from ...scene.viewport import picking
from ..labels import Labels
from ..marker_drawing import HOVERED, sketch_marker
from ..overlay import screen_layer, world_layer
from ..shapes import CUBE_LINES, RING_LINES
from ..sketch import WHITE, Sketch, blended, transformed
from .group import LEVELSMITH_GGT_field_handles, color_of, hovered, shown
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


@screen_layer(order=5)
def _draw_names_and_leaders(context: bpy.types.Context, labels: Labels) -> None:
    if not _has_handles(context):
        return
    subject, sketch, region = subject_of(context), Sketch(), context.region.as_pointer()
    color, drag, under_mouse = color_of(subject), gesture.drag, None if gesture.drag else hovered.get(region)
    for grip in shown.get(region, ()):
        if isinstance(drag, LinkDrag):
            sketch.add_lines(_flat(context, [grip.position, drag.anchor]), (*WHITE, 0.9))
        elif grip.position != grip.home:
            sketch.add_lines(_flat(context, [grip.home, grip.position]), (*color, 0.6))
        is_hovered = under_mouse is not None and under_mouse.name == grip.name
        if grip.label and (is_hovered or (grip.role == LINK and not drag)):
            x, y, _ = _flat(context, [grip.position])[0]
            labels.add(grip.label, x, y + 12 * labels.scale, WHITE if is_hovered else color, size=10)
    if under_mouse and under_mouse.role == RADIUS:
        sketch.add_lines(_flat(context, _ring(subject, under_mouse)), (*WHITE, 0.9))
    with blended(behind_geometry=False):
        sketch.draw()


def _ring(subject: Subject, grip: Grip) -> list[Vec3]:
    radius = (subject.matrix.inverted() @ Vector(grip.home)).length
    return list(transformed(RING_LINES * radius, np.array(subject.matrix)))


def _flat(context: bpy.types.Context, points: list[Vec3]) -> list[Vec3]:
    return [(x, y, 0.0) for x, y, _ in picking.to_pixels(context, np.array(points)).tolist()]
