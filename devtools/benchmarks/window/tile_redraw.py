"""A full 512 by 512 layer draws about as fast as one plain mesh of the same triangles."""

from collections.abc import Iterator
from functools import partial

import bpy
import numpy as np
from mathutils import Euler

from ..measuring import Ratio, medians, timed
from ..tile_levels import full_layer, show

SIDE = 512


def measure() -> Iterator[Ratio]:
    tiles = full_layer(SIDE)
    mesh = _as_one_mesh(tiles)
    plain = bpy.data.scenes.new("Plain")
    plain.collection.objects.link(bpy.data.objects.new("Plain", mesh))
    peer = f"one mesh of the same {len(mesh.loop_triangles):,} triangles"
    area = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
    view = area.spaces.active.region_3d
    view.view_perspective, view.view_location = "ORTHO", (SIDE / 2, -SIDE / 2, 0)
    view.view_rotation = Euler((0.955, 0, 0.785)).to_quaternion()
    area.spaces.active.clip_end = 4 * SIDE
    for subject, distance in (("the whole layer", 1.2 * SIDE), ("30 cells across", 30)):
        view.view_distance = distance
        own, other = medians(partial(_redraw, tiles), partial(_redraw, plain), rounds=3)
        yield Ratio(f"redraw {subject}", own, peer, other)


def _redraw(scene: bpy.types.Scene) -> float:
    """The first frame after a change of scene is not counted."""
    show(scene)
    frame = partial(bpy.ops.wm.redraw_timer, type="DRAW_WIN_SWAP", iterations=1)
    frame()
    return timed(frame)


def _as_one_mesh(scene: bpy.types.Scene) -> bpy.types.Mesh:
    """Join what the scene shows into a mesh with one material."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    points, corners, first = [], [], 0
    for obj in scene.objects:
        part = obj.evaluated_get(depsgraph).data
        points.append(np.empty((len(part.vertices), 3), np.float32))
        part.vertices.foreach_get("co", points[-1].ravel())
        points[-1] += obj.location
        corners.append(np.empty(len(part.loop_triangles) * 3, np.int32))
        part.loop_triangles.foreach_get("vertices", corners[-1])
        corners[-1] += first
        first += len(part.vertices)
    loops = np.concatenate(corners)
    mesh = bpy.data.meshes.new("Plain")
    mesh.vertices.add(first)
    mesh.loops.add(len(loops))
    mesh.polygons.add(len(loops) // 3)
    mesh.vertices.foreach_set("co", np.concatenate(points).ravel())
    mesh.loops.foreach_set("vertex_index", loops)
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(loops), 3, dtype=np.int32))
    mesh.shade_flat()
    mesh.update(calc_edges=True)
    return mesh
