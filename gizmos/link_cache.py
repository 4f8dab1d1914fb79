"""A cache of the level's link arrows, in groups that are sketched again only when one of theirs moves."""

from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import bpy
import numpy as np
from numpy.typing import NDArray

from ..core.cache import UNTIL_UNDO
from ..core.links import LevelLinks, Link
from ..core.vectors import Vec3
from ..scene.linking import link_index, targets
from ..scene.matrices import Array
from ..scene.viewport.index import CHUNK, EntityIndex, index_for
from .culling import Detail
from .link_shapes import CURVE_POINTS, arrows_along, curves_between, curves_leaving
from .sketch import Sketch

_BROKEN: Vec3 = (1.0, 0.25, 0.22)
SELECTION = -1
"""The group that the selection's arrows are drawn in."""
_HEAD_REACH = 0.4
_LONG = 30
"""In metres."""
_STRIDES = {Detail.FULL: 2, Detail.FINE: 2, Detail.PLAIN: 4, Detail.COARSE: CURVE_POINTS - 1}
"""In a large level an arrow has fewer bends, and from afar it is one straight line."""


class _Arrow(NamedTuple):
    source: int
    target: int
    """Rows of the entity index. An arrow that has no target in the level has its source's."""
    color: Vec3
    link: Link
    rank: int
    """Its place among those of its source that have no target here."""


@dataclass
class Arrows:
    made_from: tuple[LevelLinks, ...]
    listed: list[_Arrow]
    rows: NDArray[np.intp]
    """Each arrow's source and target."""
    chunks: NDArray[np.intp]
    """Those of the entity index that hold the sources, and those that hold the targets."""
    groups: NDArray[np.intp]
    """Each arrow's group. Those of one group start in one chunk of the entity index."""
    long_groups: set[int]
    curves: Array
    bounds: Array
    """The lowest and the highest corner of each group."""
    versions: Array
    """Those of the entity index's chunks, when the curves were last brought up to date."""
    is_selected: NDArray[np.bool_]
    """The selection's arrows are left out of their groups, so that a drag rebuilds only theirs."""
    selection_version: int = 0
    sketches: dict[tuple[int, Detail], Sketch] = field(default_factory=dict)

    def note_changes(self, numbers: NDArray[np.intp]) -> None:
        """Take in that these arrows have moved within their groups, or have joined or left them."""
        for group in set(self.groups[numbers].tolist()):
            points = self.curves[self.groups == group].reshape(-1, 3).T.copy()
            self.bounds[group] = (points.min(axis=1) - _HEAD_REACH, points.max(axis=1) + _HEAD_REACH)
            for detail in Detail:
                self.sketches.pop((group, detail), None)
        self.sketches.pop((SELECTION, Detail.FULL), None)


_cache: WeakKeyDictionary[EntityIndex, Arrows] = UNTIL_UNDO.keep(WeakKeyDictionary())


def arrows_of(context: bpy.types.Context) -> Arrows:
    index, made_from = index_for(context), tuple(link_index.of_all_levels())
    cached = _cache.get(index)
    if cached is None or cached.made_from != made_from:
        cached = _cache[index] = _grouped(made_from, _list_arrows(context.scene, index), index)
    if (has_changed := cached.versions != index.chunk_versions).any():
        cached.versions[:] = index.chunk_versions
        _follow_ends(cached, index, np.flatnonzero(has_changed[cached.chunks[0]] | has_changed[cached.chunks[1]]))
    if cached.selection_version != index.selection_version:
        before, cached.selection_version = cached.is_selected, index.selection_version
        cached.is_selected = np.logical_or(*np.isin(cached.rows.T, list(index.selected)))
        cached.note_changes(np.flatnonzero(before != cached.is_selected))
    return cached


def _grouped(made_from: tuple[LevelLinks, ...], arrows: list[_Arrow], index: EntityIndex) -> Arrows:
    """Long arrows have groups of their own, or the short ones beside them could never be out of view."""
    rows = np.array([(arrow.source, arrow.target) for arrow in arrows], dtype=np.intp).reshape(-1, 2)
    is_long = np.linalg.norm(index.centers[rows[:, 0]] - index.centers[rows[:, 1]], axis=1) > _LONG
    is_large_level = len(index.chunk_versions) > 1
    keys, groups = np.unique(rows[:, 0] // CHUNK * 2 + (is_long & is_large_level), return_inverse=True)
    return Arrows(
        made_from,
        arrows,
        rows,
        chunks=np.ascontiguousarray(rows.T // CHUNK),
        groups=groups,
        long_groups=set(np.flatnonzero(keys % 2).tolist()),
        curves=np.zeros((len(arrows), CURVE_POINTS, 3)),
        bounds=np.zeros((len(keys), 2, 3)),
        versions=np.full(len(index.chunk_versions), -1.0),
        is_selected=np.zeros(len(arrows), np.bool_),
    )


def _list_arrows(scene: bpy.types.Scene, index: EntityIndex) -> list[_Arrow]:
    links = link_index.of_scene(scene)
    row_of = {member.entity_id: row for row, member in enumerate(index.members)}
    arrows = []
    for node in links.nodes.values():
        if not node.links or node.id not in row_of:
            continue
        source, rank = row_of[node.id], 0
        color = index.project.kind(node.kind).color
        for link in node.links:
            if link.level != links.name or link.entity not in links.nodes:
                is_whole = link.level != links.name and targets.describe(scene, link.ref)[1]
                arrows.append(_Arrow(source, source, color if is_whole else _BROKEN, link, rank))
                rank += 1
            elif row_of.get(link.entity, source) != source:
                arrows.append(_Arrow(source, row_of[link.entity], color, link, 0))
    return arrows


def _follow_ends(cached: Arrows, index: EntityIndex, numbers: NDArray[np.intp]) -> None:
    """Work out some arrows' curves anew, and drop the sketches of those that have moved."""
    rows = cached.rows[numbers]
    starts, ends, leaving = index.centers[rows[:, 0]], index.centers[rows[:, 1]], rows[:, 0] == rows[:, 1]
    curves = curves_between(starts, ends)
    if leaving.any():
        behind = np.array([index.markers[row].matrix[:3, 1] for row in rows[leaving, 0]])
        ranks = np.array([cached.listed[number].rank for number in numbers[leaving]])
        curves[leaving] = curves_leaving(starts[leaving], behind, ranks)
    moved = numbers[(curves != cached.curves[numbers]).any(axis=(1, 2))]
    cached.curves[numbers] = curves
    cached.note_changes(moved[~cached.is_selected[moved]])


def sketch_of(cached: Arrows, key: int, detail: Detail) -> Sketch:
    if (key, detail) not in cached.sketches:
        is_own = cached.is_selected if key == SELECTION else (cached.groups == key) & ~cached.is_selected
        numbers = np.flatnonzero(is_own)
        stride = 1 if key == SELECTION or len(cached.bounds) == 1 else _STRIDES[detail]
        shafts, heads = arrows_along(cached.curves[numbers, ::stride], is_near=detail >= Detail.FINE)
        colors: list[Vec3] = [cached.listed[number].color for number in numbers.tolist()]
        sketch = cached.sketches[key, detail] = Sketch()
        for color in dict.fromkeys(colors):
            alike = [other == color for other in colors]
            sketch.add_lines(shafts[alike].reshape(-1, 3), (*color, 0.85))
            if detail is not Detail.COARSE:
                sketch.add_triangles(heads[alike].reshape(-1, 3), (*color, 1))
    return cached.sketches[key, detail]
