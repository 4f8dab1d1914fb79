"""Draws links: an arc to a target in the level, and a short arrow with a label for one that leaves it or is broken."""

import bpy
import gpu
import numpy as np
from bpy.props import BoolProperty

from ..scene import feedback
from ..scene.linking import link_index, targets
from ..scene.viewport.picking import to_pixels
from .culling import Detail, nearest_on_screen, parts_in_view
from .labels import Labels, shortened
from .link_cache import SELECTION, Arrows, arrows_of, sketch_of
from .overlay import screen_layer, world_layer
from .sketch import HAIRLINE, Sketch, blended, draw_lines, draw_triangles

_MOST_LABELS = 30
_LONGEST_LABEL = 48


@world_layer(order=25)
def _draw_arrows(context: bpy.types.Context) -> None:
    arrows = _shown_arrows(context)
    if not arrows:
        return
    near, thin, far = list[Sketch](), list[Sketch](), list[Sketch]()
    for group, detail in parts_in_view(context, arrows.bounds).items():
        is_thin = detail is Detail.FINE or group in arrows.long_groups
        like = thin if is_thin else near if detail is Detail.FULL else far
        like.append(sketch_of(arrows, group, detail))
    selected = sketch_of(arrows, SELECTION, Detail.FULL)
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
    for number, (x, y, _) in zip(shown, to_pixels(context, arrows.curves[shown, -1]).tolist(), strict=True):
        arrow = arrows.listed[number]
        text = shortened(targets.describe(context.scene, arrow.link.ref)[0], _LONGEST_LABEL)
        labels.add(f"→ {text}", x, y + 6 * labels.scale, arrow.color)


def _shown_arrows(context: bpy.types.Context) -> Arrows | None:
    window_manager = context.window_manager
    if not (window_manager.levelsmith.show_entities and window_manager.levelsmith_show_links):
        return None
    return arrows_of(context) if link_index.of_scene(context.scene).by_target else None


def register() -> None:
    bpy.types.WindowManager.levelsmith_show_links = BoolProperty(
        name="Links",
        description="Draw links as arrows",
        default=True,
        update=lambda _self, _context: feedback.redraw_viewports(),
    )


def unregister() -> None:
    del bpy.types.WindowManager.levelsmith_show_links
