"""Draws a comparison: added entities in green, removed ones in red, and moved or changed ones in yellow."""

from weakref import WeakKeyDictionary

import bpy
import numpy as np

from ..core.cache import UNTIL_LOAD
from ..core.comparing.diff import Change
from ..core.model.level import Entity
from ..core.model.shape_fields import form_in_blender
from ..core.project.settings import Project
from ..core.vectors import ONES, Vec3, vec3
from ..scene.objects.decomposing import matrix_of
from ..scene.storage import levels
from ..scene.sync import comparison
from .marker_drawing import Look, sketch_shape
from .overlay import world_layer
from .sketch import Sketch

_COLORS: dict[str, Vec3] = {"added": (0.25, 1.0, 0.35), "removed": (1.0, 0.2, 0.2)}
_EDITED: Vec3 = (1.0, 0.9, 0.15)
_MARGIN = 0.12
"""In metres, so that the mark shows round the entity's own box."""

_sketches: WeakKeyDictionary[comparison.Comparison, tuple[list[Change], Sketch]] = UNTIL_LOAD.keep(WeakKeyDictionary())


@world_layer(order=30)
def _draw_comparison(context: bpy.types.Context) -> None:
    shown = comparison.current(context.scene)
    if shown is None:
        return
    if shown not in _sketches or _sketches[shown][0] is not shown.changes:
        _sketches[shown] = (shown.changes, _sketch(shown.changes, levels.project_of(context.scene)))
    _sketches[shown][1].draw_on_top(line_width=2)


def _sketch(changes: list[Change], project: Project) -> Sketch:
    sketch, marked = Sketch(), set()
    for change in changes:
        entity, color = change.new or change.old, _COLORS.get(change.action, _EDITED)
        if entity and entity.id not in marked:
            marked.add(entity.id)
            _add_box(sketch, entity, project, color, strength=1)
        if change.action == "moved" and change.old and change.new:
            _add_box(sketch, change.old, project, color, strength=0.35)
            sketch.add_lines(
                [project.space.point_to_blender(it.position) for it in (change.old, change.new)], (*color, 1)
            )
    return sketch


def _add_box(sketch: Sketch, entity: Entity, project: Project, color: Vec3, strength: float) -> None:
    kind, matrix = project.kind(entity.kind), np.array(matrix_of(entity, project))
    size = kind.size_in(entity.fields)
    extents = np.array(project.space.size_to_blender(size, kind.aimed) if size else ONES) + _MARGIN
    form = form_in_blender(kind.form_in(entity.fields), project.space, kind.aimed)
    sketch_shape(sketch, form, vec3(extents.tolist()), matrix, color, Look(line=strength, fill=0.2 * strength))
