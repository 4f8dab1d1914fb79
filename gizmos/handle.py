"""A handle: a solid shape that keeps its size on screen, turns white under the mouse, and starts an operator."""

from functools import cached_property

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix, Vector

from ..core.cache import UNTIL_UNREGISTER
from ..core.vectors import Vec3, cross
from ..scene.feedback import gesture
from ..scene.objects.matrices import Array, transformed
from ..scene.viewport.picking import to_pixels
from .labels import Labels
from .overlay import screen_layer, world_layer
from .sketch import WHITE, blended

CENTER_COLOR = (0.95, 0.8, 0.35)

_groups_under_mouse: set[type["HandleGroup"]] = UNTIL_UNREGISTER.keep(set())
_drawn: dict[int, tuple["Shape", Array]] = UNTIL_UNREGISTER.keep({})
"""The handles of the redraw under way, which Blender draws between the world's layers and the screen's."""


class Shape:
    """Triangles to show, and fatter ones to be hit by. One unit is Blender's gizmo size, 75 pixels by default."""

    def __init__(self, shown: Array, hit: Array) -> None:
        self.triangles = (shown, hit)

    @cached_property
    def batches(self) -> list[gpu.types.GPUBatch]:
        shader = gpu.shader.from_builtin("UNIFORM_COLOR")
        return [batch_for_shader(shader, "TRIS", {"pos": part.astype(np.float32)}) for part in self.triangles]


class LEVELSMITH_GT_handle(bpy.types.Gizmo):
    bl_idname = "LEVELSMITH_GT_handle"
    handle_name: str
    shape: Shape

    @property
    def is_held(self) -> bool:
        return gesture.drag is not None and gesture.drag.handle == self.handle_name

    def fade(self, visibility: float) -> None:
        """At 0 the handle is gone, and can't be grabbed. One that is held stays."""
        self.alpha, self.hide = visibility, visibility == 0 and not self.is_held

    def draw(self, _context: bpy.types.Context) -> None:
        is_lit = self.is_held or (self.is_highlight and not gesture.drag)
        shader = gpu.shader.from_builtin("UNIFORM_COLOR")
        shader.bind()
        shader.uniform_float("color", (*WHITE, 1) if is_lit else (*self.color, self.alpha))
        with blended(behind_geometry=False):
            self._draw_batch(self.shape.batches[0])
        _drawn[self.as_pointer()] = (self.shape, np.array(self.matrix_world))

    def draw_select(self, _context: bpy.types.Context, select_id: int) -> None:
        gpu.select.load_id(select_id)
        self._draw_batch(self.shape.batches[1])

    def _draw_batch(self, batch: gpu.types.GPUBatch) -> None:
        with gpu.matrix.push_pop():
            gpu.matrix.multiply_matrix(self.matrix_world)
            batch.draw(gpu.shader.from_builtin("UNIFORM_COLOR"))


class HandleGroup(bpy.types.GizmoGroup):
    """Subclasses write `setup`, which adds the handles, and `arrange`, which places them before each redraw."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"3D", "PERSISTENT", "SHOW_MODAL_ALL"}

    def arrange(self, context: bpy.types.Context) -> None:
        raise NotImplementedError

    def draw_prepare(self, context: bpy.types.Context) -> None:
        self.arrange(context)
        if any(handle.is_highlight and not handle.hide for handle in self.gizmos):
            _groups_under_mouse.add(type(self))
        else:
            _groups_under_mouse.discard(type(self))

    def new_handle(self, name: str, shape: Shape, color: Vec3) -> LEVELSMITH_GT_handle:
        handle: LEVELSMITH_GT_handle = self.gizmos.new(LEVELSMITH_GT_handle.bl_idname)
        handle.handle_name, handle.shape, handle.color, handle.alpha = name, shape, color, 1
        handle.use_draw_modal = True
        return handle


def pointing(origin: Vec3, direction: Vec3) -> Matrix:
    """Return the matrix that puts a shape's Z axis along a direction."""
    return Matrix.LocRotScale(origin, Vector(direction).to_track_quat("Z"), None)


def spanning(origin: Vec3, x: Vec3, y: Vec3) -> Matrix:
    return Matrix.Translation(origin) @ Matrix((x, y, cross(x, y))).transposed().to_4x4()


def is_any_handle_hovered(context: bpy.types.Context) -> bool:
    return any(group.poll(context) for group in _groups_under_mouse)


@world_layer(order=0)
def _forget_drawn_handles(_context: bpy.types.Context) -> None:
    _drawn.clear()


@screen_layer(order=5)
def _keep_labels_off_handles(context: bpy.types.Context, labels: Labels) -> None:
    for shape, matrix in _drawn.values():
        pixels = to_pixels(context, transformed(shape.triangles[0], matrix))[:, :2]
        if len(pixels) and np.isfinite(pixels).all():
            (left, bottom), (right, top) = pixels.min(axis=0).tolist(), pixels.max(axis=0).tolist()
            labels.keep_clear((left, bottom, right, top))


classes = (LEVELSMITH_GT_handle,)
