"""The Place tool's ghosts: the real models where a click or the stroke under way will put them."""

from collections.abc import Sequence
from dataclasses import replace

import bpy
import gpu
import numpy as np

from ..core.cache import UNTIL_EDIT
from ..operators.brush_strokes import NO_STROKE, StrokeDrag
from ..operators.context import PLACE_TOOL, active_tool
from ..scene.brush import things
from ..scene.brush.things import Body, Copy, Pose
from ..scene.feedback import gesture
from ..scene.objects.matrices import transformed
from ..scene.play.models import from_object
from ..scene.storage import levels
from .marker_drawing import GHOST, sketch_marker
from .overlay import world_layer
from .play.meshes import Meshes
from .shapes import RING_LINES, polyline
from .sketch import CELL_COLOR, Sketch, blended
from .tile_highlight import hover

_ERASED = (1.0, 0.3, 0.25, 1.0)
_meshes: dict[Body, Meshes] = UNTIL_EDIT.keep({})


@world_layer(order=30)
def _draw_ghosts(context: bpy.types.Context) -> None:
    if active_tool(context) != PLACE_TOOL:
        return
    options, is_resting = context.window_manager.levelsmith_brush, hover.is_shown(context)
    if is_resting:
        hover.look(context)
    stroke = gesture.drag if isinstance(gesture.drag, StrokeDrag) else NO_STROKE
    copies = _at_mouse(context) if is_resting else stroke.copies
    _draw_models(copies)
    sketch = Sketch()
    for body, pose in copies:
        for marker in body.markers:
            sketch_marker(sketch, replace(marker, matrix=np.array(pose.matrix) @ marker.matrix), GHOST)
    spot = hover.spot if is_resting else stroke.circle
    if spot and options.mode == "SCATTER":
        center = levels.project_of(context.scene).space.point_to_blender(spot.point)
        circle = Pose(center, scale=options.radius, up=spot.normal)
        sketch.add_lines(transformed(RING_LINES, np.array(circle.matrix)), (*CELL_COLOR, 1))
    for point in stroke.erased:
        sketch.add_lines(RING_LINES * 0.4 + point, _ERASED)
    sketch.add_lines(polyline(stroke.path), (*CELL_COLOR, 1))
    sketch.draw_on_top(line_width=2)


def _at_mouse(context: bpy.types.Context) -> list[Copy]:
    """A ghost would flicker in the copy that was just placed."""
    copy, last = hover.copy if hover.spot else None, context.active_object
    if copy is None or (last and things.thing_of(last) == copy.body.thing and _is_at(last, copy.pose)):
        return []
    return [copy]


def _is_at(obj: bpy.types.Object, pose: Pose) -> bool:
    return bool(np.allclose(obj.matrix_world, pose.matrix, atol=1e-4))


def _draw_models(copies: Sequence[Copy]) -> None:
    with blended():
        gpu.state.depth_mask_set(True)
        for body, pose in copies:
            if body not in _meshes:
                _meshes[body] = Meshes({part: [matrix] for obj, matrix in body.meshes for part in from_object(obj)})
            _meshes[body].draw(pose.matrix)
