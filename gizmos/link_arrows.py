"""Draws links: an arc to a target in the level, and a short arrow with a label for one that leaves it or is broken."""

from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple
from weakref import WeakKeyDictionary

import bpy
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
from .culling import Detail, details
from .labels import Labels
from .link_shapes import CURVE_POINTS, arrows_along, curves_between, curves_leaving
from .overlay import screen_layer, world_layer
from .sketch import Sketch, blended

BROKEN: Vec3 = (1.0, 0.25, 0.22)
_MOST_LABELS = 30
_LONGEST_LABEL = 48
_SELECTION = -1
_HEAD_REACH = 0.4
_LONG = 30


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
    groups: NDArray[np.intp]
    """Each arrow's batch. Those of one batch start in one chunk of the entity index."""
    curves: Array
    bounds: Array
    """The lowest and the highest corner of each batch."""
    versions: Array
    """Those of the entity index's chunks, when the curves were last brought up to date."""
    selected: list[int] = field(default_factory=list)
    apart: NDArray[np.intp] = field(default_factory=lambda: np.empty(0, np.intp))
    """The arrows of the selection. They are in no other batch, so that a drag rebuilds only theirs."""
    sketches: dict[tuple[int, Detail], Sketch] = field(default_factory=dict)

    def drop_sketches(self, numbers: NDArray[np.intp]) -> None:
        for key in product({_SELECTION, *self.groups[numbers].tolist()}, Detail):
            self.sketches.pop(key, None)


_cache: WeakKeyDictionary[EntityIndex, _Arrows] = WeakKeyDictionary()


@world_layer(order=25)
def _draw_arrows(context: bpy.types.Context) -> None:
    if cached := _current(context):
        parts = [*enumerate(details(context, cached.bounds)), (_SELECTION, Detail.FULL)]
        shown = [(key, detail, _sketch(cached, key, detail)) for key, detail in parts if detail is not Detail.NONE]
        with blended():
            for key, detail, sketch in shown:
                if detail is Detail.FULL:
                    sketch.draw_lines(3 if key == _SELECTION else 1.8)
        # Doors stand in walls, so the part of an arrow that is hidden still shows faintly.
        with blended(behind_geometry=False):
            for key, _, sketch in shown:
                sketch.draw(line_width=1.5 if key == _SELECTION else 0.8)


@screen_layer(order=19)
def _draw_destinations(context: bpy.types.Context, labels: Labels) -> None:
    cached = _current(context)
    if not cached:
        return
    leaving = np.flatnonzero(cached.rows[:, 0] == cached.rows[:, 1])
    pixels = to_pixels(context, cached.curves[leaving, -1])
    on_screen = ((pixels[:, :2] > 0) & (pixels[:, :2] < (context.region.width, context.region.height))).all(axis=1)
    shown = np.flatnonzero(on_screen)
    for place in shown[np.argsort(pixels[shown, 2], kind="stable")[:_MOST_LABELS]]:
        arrow, (x, y, _) = cached.arrows[leaving[place]], pixels[place].tolist()
        text = "".join(filter(str.isprintable, targets.describe(context.scene, arrow.link.ref)[0]))
        labels.add(f"→ {text[:_LONGEST_LABEL]}", x, y + 6 * labels.scale, arrow.color)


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
    if cached.selected != index.selected:
        before, cached.selected = cached.apart, index.selected[:]
        cached.apart = np.flatnonzero(np.isin(cached.rows, index.selected).any(axis=1))
        cached.drop_sketches(np.setxor1d(before, cached.apart))
    if (has_changed := cached.versions != index.chunk_versions).any():
        cached.versions[:] = index.chunk_versions
        sources, ends = has_changed[cached.rows.T // CHUNK]
        _follow_ends(cached, index, np.flatnonzero(sources | ends))
    return cached


def _grouped(made_from: tuple[LevelLinks, ...], arrows: list[_Arrow], index: EntityIndex) -> _Arrows:
    """Long arrows have batches of their own, or the short ones beside them could never be out of view."""
    rows = np.array([(arrow.source, arrow.target) for arrow in arrows], dtype=np.intp).reshape(-1, 2)
    is_long = np.linalg.norm(index.centers[rows[:, 0]] - index.centers[rows[:, 1]], axis=1) > _LONG
    is_large_level = len(index.chunk_versions) > 1
    keys, groups = np.unique(rows[:, 0] // CHUNK * 2 + (is_long & is_large_level), return_inverse=True)
    curves, bounds = np.zeros((len(arrows), CURVE_POINTS, 3)), np.zeros((len(keys), 2, 3))
    return _Arrows(made_from, arrows, rows, groups, curves, bounds, np.full(len(index.chunk_versions), -1.0))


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
    for group in set(cached.groups[moved].tolist()):
        points = cached.curves[cached.groups == group].reshape(-1, 3).T.copy()
        cached.bounds[group] = (points.min(axis=1) - _HEAD_REACH, points.max(axis=1) + _HEAD_REACH)
    cached.drop_sketches(moved[~np.isin(moved, cached.apart)])


def _sketch(cached: _Arrows, key: int, detail: Detail) -> Sketch:
    """In a large level an arrow has half the bends, and from afar it is one straight line."""
    if (key, detail) not in cached.sketches:
        own = cached.apart if key == _SELECTION else np.setdiff1d(np.flatnonzero(cached.groups == key), cached.apart)
        numbers = own.tolist()
        sketch = cached.sketches[key, detail] = Sketch()
        colors: list[Vec3] = [cached.arrows[number].color for number in numbers]
        for color in set(colors):
            curves = cached.curves[[number for number, other in zip(numbers, colors, strict=True) if other == color]]
            if key != _SELECTION and len(cached.bounds) > 1:
                curves = curves[:, ::2]
            lines, heads = arrows_along(curves) if detail is Detail.FULL else (curves[:, (0, -1)].reshape(-1, 3), ())
            sketch.add_lines(lines, (*color, 0.85))
            sketch.add_triangles(heads, (*color, 1))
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
