"""Tells which points are behind something, from the viewport's depth buffer.

Reading that buffer stalls the GPU, so it is read only once the view and the level have come to rest. Until then the
answers are those of the last rest.
"""

from dataclasses import dataclass

import bpy
import gpu
import numpy as np
from numpy.typing import NDArray

from ..core.cache import UNTIL_LOAD
from ..scene import feedback
from ..scene.objects.matrices import Array
from ..scene.runtime import scheduler
from ..scene.viewport import index
from .overlay import world_layer

_REST_SECONDS = 0.1
_SLACK_METERS, _SLACK_PIXELS = 0.05, 3
"""How far behind a surface a point may be. The pixels allow for a floor that is seen at a low angle."""


@dataclass
class _Sight:
    drawn: object = None
    """All that the last redraw depended on."""
    is_due: bool = False
    read: object = None
    """The same, for `depths`."""
    depths: NDArray[np.float32] | None = None
    view: Array | None = None
    projection: Array | None = None


_sights: dict[int, _Sight] = UNTIL_LOAD.keep({})
"""By the region's address."""


def in_sight(context: bpy.types.Context, points: Array) -> NDArray[np.bool_]:
    """Tell for each point whether nothing hides it. One that is not known to be hidden counts as in sight."""
    sight = _sights.setdefault(context.region.as_pointer(), _Sight())
    if len(points) and sight.read != (state := _state_of(context)):
        if sight.drawn != state:
            scheduler.cancel(_read_at_next_redraw)
        sight.drawn, sight.is_due = state, False
        scheduler.when_idle(_read_at_next_redraw, _REST_SECONDS)
    seen = np.ones(len(points), dtype=np.bool_)
    if sight.depths is None or sight.view is None or sight.projection is None:
        return seen
    height, width = sight.depths.shape
    from_eye = np.column_stack((points, np.ones(len(points)))) @ sight.view.T
    clip = from_eye @ sight.projection.T
    rows = np.flatnonzero((np.abs(clip[:, :2]) < clip[:, 3:]).all(axis=1))
    x, y = ((clip[rows, :2] / clip[rows, 3:] + 1) * (width / 2, height / 2)).astype(int).T
    meters_per_pixel = 2 * clip[rows, 3] / (sight.projection[0, 0] * width)
    nearer = from_eye[rows]
    nearer[:, 2] += _SLACK_METERS + _SLACK_PIXELS * meters_per_pixel
    z, w = (nearer @ sight.projection.T)[:, 2:].T
    seen[rows] = (z + w) / 2 <= sight.depths[y, x] * w
    return seen


@world_layer(order=0)
def _read_depths(context: bpy.types.Context) -> None:
    """Only this stage of a redraw has the level's depth buffer."""
    sight = _sights.get(context.region.as_pointer())
    if sight and sight.is_due and sight.drawn == _state_of(context):
        width, height, view = context.region.width, context.region.height, context.region_data
        buffer = gpu.state.active_framebuffer_get().read_depth(0, 0, width, height)
        buffer.dimensions = width * height  # Blender 4 gives NumPy the strides of two dimensions the wrong way round.
        sight.depths = np.asarray(buffer, dtype=np.float32).reshape(height, width)
        sight.view, sight.projection = np.array(view.view_matrix), np.array(view.window_matrix)
        sight.read, sight.is_due = sight.drawn, False


def _read_at_next_redraw() -> None:
    present = {region.as_pointer() for _, area in feedback.viewports() for region in area.regions}
    for address in _sights.keys() - present:
        del _sights[address]
    for sight in _sights.values():
        sight.is_due = sight.read != sight.drawn
    feedback.redraw_viewports()


def _state_of(context: bpy.types.Context) -> object:
    shading, region = context.space_data.shading, context.region
    view = context.region_data.perspective_matrix.copy()
    return (view, region.width, region.height, index.revision(), shading.type, shading.show_xray)
