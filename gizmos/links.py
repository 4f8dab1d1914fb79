"""Draws links: an arc to a target in the level, and a short arrow towards one in another."""

from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import bpy
import gpu
import numpy as np
from bpy.props import BoolProperty
from numpy.typing import NDArray

from ..core.cache import UNTIL_UNDO
from ..core.model.links import LevelLinks, Link
from ..core.vectors import Vec3
from ..scene import feedback
from ..scene.links import targets
from ..scene.objects.matrices import Array
from ..scene.reading import link_index
from ..scene.viewport.index import CHUNK, EntityIndex, index_for
from ..scene.viewport.picking import to_pixels
from .culling import Detail, nearest_on_screen, parts_in_view
from .labels import Labels, shortened
from .occlusion import in_sight
from .overlay import screen_layer, world_layer
from .shapes import lathe
from .sketch import HAIRLINE, Sketch, blended, draw_lines, draw_triangles

_CURVE_POINTS = 17

_UP = np.array((0.0, 0.0, 1.0))
_ALONG = np.linspace(0, 1, _CURVE_POINTS)[None, :, None]
_HEAD = lathe([(0, -0.34), (0.11, -0.34), (0, 0)], 6)
"""A cone along Z with its tip at the origin."""
_PLAIN_HEAD = lathe([(0.14, -0.34), (0, 0)], 3)
_GAP = 0.35
"""How far short of an entity's centre an arrow stops, so that its head isn't lost in the entity's sign."""

_BROKEN: Vec3 = (1.0, 0.25, 0.22)
_SELECTION = -1
"""The group that the selection's arrows are drawn in."""
_HEAD_REACH = 0.4
_LONG = 30
"""In metres."""
_STRIDES = {Detail.FULL: 2, Detail.FINE: 2, Detail.PLAIN: 4, Detail.COARSE: _CURVE_POINTS - 1}
"""In a large level an arrow has fewer bends, and from afar it is one straight line."""

_MOST_LABELS = 30
_LONGEST_LABEL = 48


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
        self.sketches.pop((_SELECTION, Detail.FULL), None)


_cache: WeakKeyDictionary[EntityIndex, Arrows] = UNTIL_UNDO.keep(WeakKeyDictionary())


def _arrows_of(context: bpy.types.Context) -> Arrows:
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
        curves=np.zeros((len(arrows), _CURVE_POINTS, 3)),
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
    curves = _curves_between(starts, ends)
    if leaving.any():
        behind = np.array([index.markers[row].matrix[:3, 1] for row in rows[leaving, 0]])
        ranks = np.array([cached.listed[number].rank for number in numbers[leaving]])
        curves[leaving] = _curves_leaving(starts[leaving], behind, ranks)
    moved = numbers[(curves != cached.curves[numbers]).any(axis=(1, 2))]
    cached.curves[numbers] = curves
    cached.note_changes(moved[~cached.is_selected[moved]])


def _sketch_of(cached: Arrows, key: int, detail: Detail) -> Sketch:
    if (key, detail) not in cached.sketches:
        is_own = cached.is_selected if key == _SELECTION else (cached.groups == key) & ~cached.is_selected
        numbers = np.flatnonzero(is_own)
        stride = 1 if key == _SELECTION or len(cached.bounds) == 1 else _STRIDES[detail]
        shafts, heads = _arrows_along(cached.curves[numbers, ::stride], is_near=detail >= Detail.FINE)
        colors: list[Vec3] = [cached.listed[number].color for number in numbers.tolist()]
        sketch = cached.sketches[key, detail] = Sketch()
        for color in dict.fromkeys(colors):
            alike = [other == color for other in colors]
            sketch.add_lines(shafts[alike].reshape(-1, 3), (*color, 0.85))
            if detail is not Detail.COARSE:
                sketch.add_triangles(heads[alike].reshape(-1, 3), (*color, 1))
    return cached.sketches[key, detail]


@world_layer(order=25)
def _draw_arrows(context: bpy.types.Context) -> None:
    arrows = _shown_arrows(context)
    if not arrows:
        return
    near, thin, far = list[Sketch](), list[Sketch](), list[Sketch]()
    for group, detail in parts_in_view(context, arrows.bounds).items():
        is_thin = detail is Detail.FINE or group in arrows.long_groups
        like = thin if is_thin else near if detail is Detail.FULL else far
        like.append(_sketch_of(arrows, group, detail))
    selected = _sketch_of(arrows, _SELECTION, Detail.FULL)
    # Doors stand in walls, so the part of an arrow that is hidden still shows faintly.
    with blended(behind_geometry=False):
        draw_lines(thin, 0.8)
        draw_lines(far, HAIRLINE)
        draw_triangles([*thin, *far, *near, selected])
    with blended():
        draw_lines(near, 1.8)
        draw_lines([selected], 3)
        gpu.state.depth_test_set("GREATER")
        draw_lines(near, 0.8)
        draw_lines([selected], 1.5)


@screen_layer(order=19)
def _draw_destinations(context: bpy.types.Context, labels: Labels) -> None:
    arrows = _shown_arrows(context)
    if not arrows:
        return
    leaving = np.flatnonzero(arrows.rows[:, 0] == arrows.rows[:, 1])
    shown = leaving[nearest_on_screen(context, arrows.curves[leaving, -1], _MOST_LABELS)]
    shown = shown[arrows.is_selected[shown] | in_sight(context, arrows.curves[shown, -1])]
    for number, (x, y, _) in zip(shown, to_pixels(context, arrows.curves[shown, -1]).tolist(), strict=True):
        arrow = arrows.listed[number]
        text = shortened(targets.describe(context.scene, arrow.link.ref)[0], _LONGEST_LABEL)
        labels.add(f"→ {text}", x, y + 6 * labels.scale, arrow.color)


def _shown_arrows(context: bpy.types.Context) -> Arrows | None:
    window_manager = context.window_manager
    if not (window_manager.levelsmith.show_entities and window_manager.levelsmith_show_links):
        return None
    return _arrows_of(context) if link_index.of_scene(context.scene).by_target else None


def _curves_between(starts: Array, ends: Array) -> Array:
    """Arch over the level, more for a longer way."""
    spans = ends - starts
    lengths = np.linalg.norm(spans, axis=1)[:, None, None]
    gaps = np.minimum(_GAP / np.maximum(lengths, 1e-6), 0.2)
    along = gaps + _ALONG * (1 - 2 * gaps)
    curves: Array = starts[:, None] + spans[:, None] * along + _UP * np.minimum(lengths, 16) * along * (1 - along) * 0.7
    return curves


def _curves_leaving(starts: Array, directions: Array, ranks: Array) -> Array:
    """Bend up and away. Those of one entity fan out upwards, so that their labels have room."""
    heights = 1.5 + 0.7 * ranks[:, None, None]
    curves: Array = starts[:, None] + _unit(directions)[:, None] * 2.2 * _ALONG + _UP * heights * _ALONG**2
    return curves


def _arrows_along(curves: Array, is_near: bool) -> tuple[Array, Array]:
    """Return for each curve the line ends of its shaft, and the triangle corners of its head."""
    forward = _unit(curves[:, -1] - curves[:, -2])
    side = _unit(forward[:, (1, 0, 2)] * (1, -1, 0) + (1e-6, 0, 0))  # The last term is for one that is upright.
    up = forward[:, (1, 2, 0)] * side[:, (2, 0, 1)] - forward[:, (2, 0, 1)] * side[:, (1, 2, 0)]
    heads = (_HEAD if is_near else _PLAIN_HEAD) @ np.stack((side, up, forward), axis=1) + curves[:, -1:]
    return curves.repeat(2, axis=1)[:, 1:-1], heads


def _unit(vectors: Array) -> Array:
    unit: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return unit


PROPERTIES = {
    "WindowManager.levelsmith_show_links": BoolProperty(
        name="Links",
        description="Draw links as arrows",
        default=True,
        update=lambda _self, _context: feedback.redraw_viewports(),
    )
}
