"""Draws what the Blockout tool is making, and the collider of a selected solid."""

import bpy
import numpy as np
from mathutils import Matrix

from ..core.cache import UNTIL_EDIT
from ..core.errors import LevelError
from ..core.geometry.mesh_shape import MeshShape
from ..core.gestures.blockout import BLOCK, MESHES
from ..core.model.colliders import COLLIDER
from ..core.play.boxes import BLENDER_SPACE
from ..core.vectors import ONES
from ..operators.draw_gestures import DraftDrag
from ..scene.feedback import gesture, redraw_viewports
from ..scene.objects.matrices import transformed
from ..scene.objects.members import Member
from ..scene.runtime import scheduler
from ..scene.solid import solids
from ..scene.storage import levels
from .marker_drawing import Look, sketch_shape
from .overlay import world_layer
from .shapes import CUBE_LINES
from .sketch import Sketch

_BLOCK_COLOR = (0.8, 0.86, 0.95)

_collider: dict[int, Sketch] = UNTIL_EDIT.keep({})
"""By `session_uid`: the active solid's, until something changes."""


@world_layer(order=35)
def _draw_draft(context: bpy.types.Context) -> None:
    drag = gesture.drag
    if not (isinstance(drag, DraftDrag) and drag.draft):
        return
    color = _BLOCK_COLOR if drag.what in MESHES else levels.project_of(context.scene).kind(drag.what).color
    corners, faces = MESHES.get(drag.what, MESHES[BLOCK])
    matrix = Matrix.Translation(drag.draft.center) @ Matrix.Rotation(drag.draft.heading, 4, "Z")
    points, sketch = transformed(np.array(corners) * drag.draft.size, np.array(matrix)), Sketch()
    if drag.draft.form:
        sketch_shape(sketch, drag.draft.form, drag.draft.size, np.array(matrix), color, Look(line=1, fill=0.14))
    else:
        for face in faces:
            sketch.add_polygon(points[list(face)], color, fill=0.14, outline=1)
    sketch.draw_on_top(line_width=2)


@world_layer(order=25)
def _draw_collider(context: bpy.types.Context) -> None:
    obj = _active_solid(context)
    if obj is None or gesture.drag or not context.window_manager.levelsmith.show_entities:
        return
    if obj.session_uid in _collider:
        _collider[obj.session_uid].draw_on_top(line_width=1.5)
    else:
        # Fitting may evaluate objects, which a draw handler must not.
        scheduler.when_idle(_fit_collider, pause=0.1)


def _active_solid(context: bpy.types.Context) -> bpy.types.Object | None:
    obj = context.view_layer.objects.active
    if obj and obj.mode == "OBJECT" and obj.select_get() and solids.solidity(obj, levels.project_of(context.scene)):
        return obj
    return None


def _fit_collider() -> None:
    context, sketch = bpy.context, Sketch()
    obj = _active_solid(context)
    if obj is None:
        return
    project = levels.project_of(context.scene)
    try:
        fits = solids.fit_solids(context.scene, [Member(obj)], project)
    except LevelError:  # The export reports it.
        fits = {}
    color = (*project.kind(COLLIDER).color, 0.9)
    for box, triangles in fits.values():
        if triangles:
            sketch.add_lines(MeshShape.of(triangles, box, ONES, BLENDER_SPACE).edge_ends(), color)
        else:
            sketch.add_lines((CUBE_LINES * 2 * box.half) @ np.array(box.axes) + box.center, color)
    _collider.clear()
    _collider[obj.session_uid] = sketch
    redraw_viewports()
