"""Counts what a level holds and costs. That walks the level, so it waits for a pause in the editing."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache

import bpy
import numpy as np

from ...core.cache import UNTIL_LOAD
from ...core.model.colliders import COLLIDER
from ...core.stats.costs import Cost
from .. import feedback
from ..columns import column
from ..objects.instance_sources import nodes_in
from ..objects.members import GEOMETRY_TYPES, exported_members
from ..runtime import scheduler
from ..solid import solids
from ..storage import entities, levels
from ..storage.marks import is_model
from ..tiles import chunks
from ..tiles.layers import OWNS_GEOMETRY
from ..tiles.prototypes import PROTOTYPE, prototypes_of
from ..viewport import index

_PAUSE_SECONDS = 0.3


@dataclass
class Stats:
    kinds: Counter[str] = field(default_factory=Counter)
    tiles: int = 0
    cost: Cost = field(default_factory=Cost)


_counted: dict[int, tuple[int, Stats]] = UNTIL_LOAD.keep({})
"""By the scene's `session_uid`: the revision that was counted, and the result."""


def shown(scene: bpy.types.Scene) -> Stats | None:
    """For drawing code: return the last count, and have it renewed if the scene has changed since."""
    revision, stats = _counted.get(scene.session_uid, (None, None))
    is_animating = any(window.screen.is_animation_playing for window in bpy.context.window_manager.windows)
    if stats is None:
        scheduler.soon(_count_shown_levels)
    elif revision != index.revision() and not is_animating:
        scheduler.when_idle(_count_shown_levels, _PAUSE_SECONDS)
    return stats


def count(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> Stats:
    """Count what an export would hold, hidden objects too."""
    stats, meter = Stats(), _Meter(depsgraph)
    uses: Counter[bpy.types.Object | bpy.types.Collection] = Counter()
    project = levels.project_of(scene)
    for member in exported_members(scene):
        obj = member.obj
        if entities.is_entity(obj):
            stats.kinds[entities.kind_name(obj)] += 1
        if solids.solidity(obj, project):
            stats.kinds[COLLIDER] += 1
        if chunks.is_chunk(obj) and obj.type == "MESH":
            stats.tiles += 0 if member.instancers else len(obj.data.vertices)
            stats.cost.add(meter.of_chunk(obj, is_baked=bool(member.instancers or scene.get(OWNS_GEOMETRY))))
        elif obj.type in GEOMETRY_TYPES:
            uses[obj] += 1
        elif is_model(obj.instance_collection):
            uses[obj.instance_collection] += 1
    for data, times in uses.items():
        stats.cost.add(meter.of(data), times)
    return stats


class _Meter:
    """Measures each mesh, model and material once."""

    def __init__(self, depsgraph: bpy.types.Depsgraph) -> None:
        self._depsgraph = depsgraph
        self._known: dict[bpy.types.ID, Cost] = {}
        self._textures = cache(_textures_of)

    def of(self, data: bpy.types.Object | bpy.types.Collection) -> Cost:
        key = data.data if isinstance(data, bpy.types.Object) and data.type == "MESH" and not data.modifiers else data
        if key not in self._known:
            cost = self._known[key] = Cost()  # Known beforehand, in case a collection holds an instance of itself.
            if isinstance(data, bpy.types.Collection):
                for obj in data.all_objects:
                    cost.add(self.of(obj))
            elif data.type in GEOMETRY_TYPES:
                cost.add(self._of_geometry(data, key.session_uid))
            elif data.instance_collection:
                cost.add(self.of(data.instance_collection))
        return self._known[key]

    def of_chunk(self, chunk: bpy.types.Object, is_baked: bool) -> Cost:
        """A chunk that is exported as geometry is one mesh. In another, tiles that look alike are drawn together."""
        ranks, cost = chunk.data.attributes.get(PROTOTYPE), Cost()
        nodes = getattr(chunk.modifiers.get("Tiles"), "node_group", None)
        if ranks is None or nodes is None:
            return cost
        values = column(ranks.data, "value", np.int32)
        prototypes = prototypes_of(nodes).objects
        for rank, times in zip(*np.unique(values, return_counts=True), strict=True):
            if 0 <= rank < len(prototypes):
                one = self.of(prototypes[int(rank)])
                cost.add(Cost(one.triangles * int(times), one.draw_calls, one.buffers, one.materials))
        if is_baked:
            materials, cost = cost.materials, Cost.of_mesh(chunk.session_uid, cost.triangles, len(cost.materials))
            for material in materials:
                cost.add(self._textures(material))
        return cost

    def _of_geometry(self, obj: bpy.types.Object, key: int) -> Cost:
        evaluated = obj.evaluated_get(self._depsgraph)
        has_mesh = obj.type == "MESH" and not obj.data.is_editmode
        mesh = evaluated.data if has_mesh else evaluated.to_mesh()
        slots = np.zeros(len(mesh.polygons) if mesh else 0, np.int32)
        if mesh and (indices := mesh.attributes.get("material_index")) and len(indices.data) == len(slots):
            indices.data.foreach_get("value", slots)
        triangles = len(mesh.loops) - 2 * len(slots) if mesh else 0
        if not has_mesh:
            evaluated.to_mesh_clear()
        used = np.unique(slots.clip(0, max(len(obj.material_slots) - 1, 0))).tolist()
        cost = Cost.of_mesh(key, triangles, len(used))
        cost.materials = {obj.material_slots[slot].material if obj.material_slots else None for slot in used}
        for material in cost.materials:
            cost.add(self._textures(material))
        return cost


def _textures_of(material: bpy.types.Material | None) -> Cost:
    cost = Cost()
    for node in nodes_in(material.node_tree) if material and material.node_tree else ():
        if node.type == "TEX_IMAGE" and node.image:
            cost.add_texture(node.image.session_uid, *node.image.size)
    return cost


def _count_shown_levels() -> None:
    _counted.clear()
    for window in bpy.context.window_manager.windows:
        if levels.is_level(window.scene) and window.view_layer.depsgraph:
            _counted[window.scene.session_uid] = (index.revision(), count(window.scene, window.view_layer.depsgraph))
    feedback.redraw_viewports()
