"""Draws links: an arc to a target in the level, and a short arrow with a label for one that leaves it or is broken."""

from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import bpy
import numpy as np
from bpy.props import BoolProperty
from numpy.typing import NDArray

from ..core.links import LevelLinks, Link
from ..core.vectors import Vec3
from ..scene import entities, feedback, link_index, targets
from ..scene.index import CHUNK, EntityIndex, index_for
from ..scene.matrices import Array
from ..scene.picking import to_pixels
from .labels import Labels
from .link_shapes import arrows_along, curves_between, curves_leaving
from .overlay import screen_layer, world_layer
from .sketch import Sketch, blended

BROKEN: Vec3 = (1.0, 0.25, 0.22)
_MOST_LABELS = 30
_LONGEST_LABEL = 48
_SELECTION = -1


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
    versions: tuple[list[int], list[int]] = field(default_factory=lambda: ([], []))
    sketches: dict[int, tuple[bytes, Sketch]] = field(default_factory=dict)
    tips: Array = field(default_factory=lambda: np.empty((0, 3)))


_cache: WeakKeyDictionary[EntityIndex, _Arrows] = WeakKeyDictionary()


@world_layer(order=25)
def _draw_arrows(context: bpy.types.Context) -> None:
    if cached := _current(context):
        # Doors stand in walls, so the part of an arrow that is hidden still shows faintly.
        for key, (_, sketch) in cached.sketches.items():
            with blended():
                sketch.draw_lines(3 if key == _SELECTION else 1.8)
            with blended(behind_geometry=False):
                sketch.draw(line_width=1.5 if key == _SELECTION else 0.8)


@screen_layer(order=19)
def _draw_destinations(context: bpy.types.Context, labels: Labels) -> None:
    cached = _current(context)
    if not cached:
        return
    leaving = np.flatnonzero(cached.rows[:, 0] == cached.rows[:, 1])
    pixels = to_pixels(context, cached.tips[leaving])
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
        arrows = _list_arrows(context.scene, index)
        rows = np.array([(arrow.source, arrow.target) for arrow in arrows], dtype=np.intp).reshape(-1, 2)
        cached = _cache[index] = _Arrows(made_from, arrows, rows, tips=np.zeros((len(arrows), 3)))
    if cached.versions != (index.chunk_versions, index.selected):
        cached.versions = (index.chunk_versions[:], index.selected[:])
        for start in range(0, len(cached.arrows), CHUNK):
            _update(cached, index, start, np.arange(start, min(start + CHUNK, len(cached.arrows))))
        _update(cached, index, _SELECTION, np.flatnonzero(np.isin(cached.rows, index.selected).any(axis=1)))
    return cached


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


def _update(cached: _Arrows, index: EntityIndex, key: int, numbers: NDArray[np.intp]) -> None:
    """Rebuild the sketch of some arrows, if any of their ends has moved."""
    rows = cached.rows[numbers]
    starts, ends, leaving = index.centers[rows[:, 0]], index.centers[rows[:, 1]], rows[:, 0] == rows[:, 1]
    behind = np.array([index.markers[row].matrix[:3, 1] for row in rows[leaving, 0]]).reshape(-1, 3)
    made_from = b"".join(part.tobytes() for part in (numbers, starts, ends, behind))
    if key in cached.sketches and cached.sketches[key][0] == made_from:
        return
    arrows = [cached.arrows[number] for number in numbers]
    curves = curves_between(starts, ends)
    curves[leaving] = curves_leaving(starts[leaving], behind, np.array([arrow.rank for arrow in arrows])[leaving])
    cached.tips[numbers] = curves[:, -1]
    sketch = Sketch()
    colors: list[Vec3] = [arrow.color for arrow in arrows]
    for color in set(colors):
        lines, heads = arrows_along(curves[[other == color for other in colors]])
        sketch.add_lines(lines, (*color, 0.85))
        sketch.add_triangles(heads, (*color, 1))
    cached.sketches[key] = (made_from, sketch)


def register() -> None:
    bpy.types.WindowManager.levelsmith_show_links = BoolProperty(
        name="Links",
        description="Draw links as arrows",
        default=True,
        update=lambda _self, _context: feedback.redraw_viewports(),
    )


def unregister() -> None:
    del bpy.types.WindowManager.levelsmith_show_links
