"""Draws links: an arc to a target in the level, and a short arrow with a label for one that leaves it or is broken."""

from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import bpy
import gpu
import numpy as np
from bpy.props import BoolProperty
from numpy.typing import NDArray

from ..core.links import LevelLinks, Link
from ..core.vectors import Vec3
from ..scene import entities, feedback
from ..scene.linking import link_index, targets
from ..scene.matrices import Array
from ..scene.viewport.index import CHUNK, EntityIndex, index_for
from ..scene.viewport.picking import to_pixels
from .culling import Detail, nearest_on_screen, parts_in_view
from .labels import Labels, shortened
from .link_shapes import CURVE_POINTS, arrows_along, curves_between, curves_leaving
from .overlay import screen_layer, world_layer
from .sketch import HAIRLINE, Sketch, blended, draw_lines, draw_triangles

BROKEN: Vec3 = (1.0, 0.25, 0.22)
_MOST_LABELS = 30
_LONGEST_LABEL = 48
_SELECTION = -1
_HEAD_REACH = 0.4
_LONG = 30
_STRIDES = {Detail.FULL: 2, Detail.PLAIN: 4, Detail.COARSE: CURVE_POINTS - 1}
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
class _Arrows:
    made_from: tuple[LevelLinks, ...]
    arrows: list[_Arrow]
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
        self.sketches.pop((_SELECTION, Detail.FULL), None)


_cache: WeakKeyDictionary[EntityIndex, _Arrows] = WeakKeyDictionary()


@world_layer(order=25)
def _draw_arrows(context: bpy.types.Context) -> None:
    cached = _current(context)
    if not cached:
        return
    near, far, long = list[Sketch](), list[Sketch](), list[Sketch]()
    for group, detail in parts_in_view(context, cached.bounds).items():
        like = long if group in cached.long_groups else near if detail is Detail.FULL else far
        like.append(_sketch(cached, group, detail))
    selected = _sketch(cached, _SELECTION, Detail.FULL)
    # Doors stand in walls, so the part of an arrow that is hidden still shows faintly.
    with blended(behind_geometry=False):
        draw_lines(long, 0.8)
        draw_lines(far, HAIRLINE)
        draw_triangles([*long, *far, *near, selected])
    with blended():
        draw_lines(near, 1.8)
        draw_lines([selected], 3)
        gpu.state.depth_test_set("GREATER")
        draw_lines(near, 0.8)
        draw_lines([selected], 1.5)


@screen_layer(order=19)
def _draw_destinations(context: bpy.types.Context, labels: Labels) -> None:
    cached = _current(context)
    if not cached:
        return
    leaving = np.flatnonzero(cached.rows[:, 0] == cached.rows[:, 1])
    shown = leaving[nearest_on_screen(context, cached.curves[leaving, -1], _MOST_LABELS)]
    for number, (x, y, _) in zip(shown, to_pixels(context, cached.curves[shown, -1]).tolist(), strict=True):
        arrow = cached.arrows[number]
        text = shortened(targets.describe(context.scene, arrow.link.ref)[0], _LONGEST_LABEL)
        labels.add(f"→ {text}", x, y + 6 * labels.scale, arrow.color)


def _current(context: bpy.types.Context) -> _Arrows | None:
    window_manager = context.window_manager
    if not (window_manager.levelsmith.show_entities and window_manager.levelsmith_show_links):
        return None
    if not link_index.of_scene(context.scene).by_target:
        return None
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


def _grouped(made_from: tuple[LevelLinks, ...], arrows: list[_Arrow], index: EntityIndex) -> _Arrows:
    """Long arrows have groups of their own, or the short ones beside them could never be out of view."""
    rows = np.array([(arrow.source, arrow.target) for arrow in arrows], dtype=np.intp).reshape(-1, 2)
    is_long = np.linalg.norm(index.centers[rows[:, 0]] - index.centers[rows[:, 1]], axis=1) > _LONG
    is_large_level = len(index.chunk_versions) > 1
    keys, groups = np.unique(rows[:, 0] // CHUNK * 2 + (is_long & is_large_level), return_inverse=True)
    return _Arrows(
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
    row_of = {member.id_prefix + entities.id_of(member.obj): row for row, member in enumerate(index.members)}
    arrows = []
    for node in links.nodes.values():
        if not node.links or node.id not in row_of:
            continue
        source, rank = row_of[node.id], 0
        color = index.project.kind(node.kind).color
        for link in node.links:
            if link.level != links.name or link.entity not in links.nodes:
                is_whole = link.level != links.name and targets.describe(scene, link.ref)[1]
                arrows.append(_Arrow(source, source, color if is_whole else BROKEN, link, rank))
                rank += 1
            elif row_of.get(link.entity, source) != source:
                arrows.append(_Arrow(source, row_of[link.entity], color, link, 0))
    return arrows


def _follow_ends(cached: _Arrows, index: EntityIndex, numbers: NDArray[np.intp]) -> None:
    """Work out some arrows' curves anew, and drop the sketches of those that have moved."""
    rows = cached.rows[numbers]
    starts, ends, leaving = index.centers[rows[:, 0]], index.centers[rows[:, 1]], rows[:, 0] == rows[:, 1]
    curves = curves_between(starts, ends)
    if leaving.any():
        behind = np.array([index.markers[row].matrix[:3, 1] for row in rows[leaving, 0]])
        ranks = np.array([cached.arrows[number].rank for number in numbers[leaving]])
        curves[leaving] = curves_leaving(starts[leaving], behind, ranks)
    moved = numbers[(curves != cached.curves[numbers]).any(axis=(1, 2))]
    cached.curves[numbers] = curves
    cached.note_changes(moved[~cached.is_selected[moved]])


def _sketch(cached: _Arrows, key: int, detail: Detail) -> Sketch:
    if (key, detail) not in cached.sketches:
        is_own = cached.is_selected if key == _SELECTION else (cached.groups == key) & ~cached.is_selected
        numbers = np.flatnonzero(is_own)
        stride = 1 if key == _SELECTION or len(cached.bounds) == 1 else _STRIDES[detail]
        shafts, heads = arrows_along(cached.curves[numbers, ::stride], is_near=detail is Detail.FULL)
        colors: list[Vec3] = [cached.arrows[number].color for number in numbers.tolist()]
        sketch = cached.sketches[key, detail] = Sketch()
        for color in dict.fromkeys(colors):
            alike = [other == color for other in colors]
            sketch.add_lines(shafts[alike].reshape(-1, 3), (*color, 0.85))
            if detail is not Detail.COARSE:
                sketch.add_triangles(heads[alike].reshape(-1, 3), (*color, 1))
    return cached.sketches[key, detail]


def register() -> None:
    bpy.types.WindowManager.levelsmith_show_links = BoolProperty(
        name="Links",
        description="Draw links as arrows",
        default=True,
        update=lambda _self, _context: feedback.redraw_viewports(),
    )


def unregister() -> None:
    del bpy.types.WindowManager.levelsmith_show_links
