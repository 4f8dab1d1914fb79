"""The brush in hand: the things that are chosen, its options, and the copy that a click would make."""

import contextlib
import math
from dataclasses import dataclass
from random import Random

import bpy

from ...core.errors import LevelError
from ...core.geometry.grid import Grid
from ...core.geometry.rays import Ray
from ...core.gestures.placement import FREE, STEP, Spot, find_spot
from ...core.vectors import UP
from .. import feedback
from ..models import library, model_updates
from ..objects import selection
from ..runtime import scheduler
from ..storage import levels
from ..viewport import snapping
from ..viewport.surfaces import Surfaces
from . import things
from .things import Body, Copy, Pose, Thing


@dataclass(frozen=True)
class Brush:
    bodies: tuple[Body, ...]
    snap: str = STEP
    turn: float = 0
    wall_turn: float = 0
    random_turn: bool = False
    scales: tuple[float, float] = (1, 1)
    aligns: bool = False
    seed: int = 0

    def roll(self, dice: Random) -> tuple[Body, float, float]:
        """Return a thing, its turn and its scale. No option changes what the others give."""
        pick, turn, scale = dice.random(), dice.uniform(-math.pi, math.pi), round(dice.uniform(*self.scales), 2)
        return self.bodies[int(pick * len(self.bodies))], self.turn + turn * self.random_turn, scale

    def copy_along(self, surfaces: Surfaces, ray: Ray) -> tuple[Spot, Copy] | None:
        """Return what a click places, which is what the ghost shows."""
        body, turn, scale = self.roll(Random(self.seed))
        spot = surfaces.spot_along(ray, self.snap, body.on_wall(self.wall_turn, scale), room=body.back * scale)
        if spot is None:
            return None
        if spot.wall_height is not None:
            turn = self.wall_turn
        elif self.snap == STEP and body.meshes and body.mounts and spot.normal == UP:
            spot = surfaces.clear_of_walls(spot, body.bulk.posed(spot.heading + turn, scale))
        return spot, Copy(body, body.at(spot, surfaces.space.point_to_blender(spot.point), turn, scale, self.aligns))


def chosen(context: bpy.types.Context) -> list[Thing]:
    manager = context.window_manager
    listed = [Thing(it.kind, it.model, it.prefab) for it in manager.levelsmith_brush.chosen]
    return listed or [Thing(manager.levelsmith.place_kind)]


def choose(context: bpy.types.Context, wanted: list[Thing]) -> None:
    options = context.window_manager.levelsmith_brush
    if wanted[0].kind and not wanted[0].model:
        context.window_manager.levelsmith.place_kind = wanted[0].kind
    options.chosen.clear()
    for thing in wanted:
        item = options.chosen.add()
        item.kind, item.model, item.prefab = thing


def replace_model(context: bpy.types.Context, old: str, new: str) -> None:
    for item in context.window_manager.levelsmith_brush.chosen:
        item.model = new if item.model == old else item.model


def in_hand(context: bpy.types.Context) -> Brush:
    return _with_options(context, [things.body_of(thing, context.scene) for thing in chosen(context)])


def shown_in_hand(context: bpy.types.Context) -> Brush | None:
    """For drawing. If a model has yet to be imported, that is done soon."""
    wanted = chosen(context)
    bodies = [body for thing in wanted if (body := things.loaded_body_of(thing, context.scene))]
    if len(bodies) == len(wanted):
        return _with_options(context, bodies)
    scheduler.when_idle(_import_chosen)
    return None


def at_picked_point(context: bpy.types.Context, body: Body) -> Pose:
    """Snap to the move step. Only a point that was clicked is looked for on a wall or a slope."""
    scene, space = context.scene, levels.project_of(context.scene).space
    point, spot = selection.picked_point(scene), None
    mode = FREE if context.window_manager.levelsmith.place_snap == FREE else STEP
    if not all(map(math.isfinite, point)):
        raise LevelError(f"Nothing can be placed at {point}. Click the level to pick another point")
    if scene.levelsmith.has_picked_point and point == scene.levelsmith.picked_point[:]:
        context.view_layer.update()
        spot = Surfaces(context).spot_at(point, mode, body.on_wall(), body.back)
    spot = spot or find_spot(space.point_to_game(point), mode, Grid(), snapping.snap_of(scene).move, space)
    return body.at(spot, space.point_to_blender(spot.point))


def _with_options(context: bpy.types.Context, bodies: list[Body]) -> Brush:
    options = context.window_manager.levelsmith_brush
    return Brush(
        tuple(bodies),
        context.window_manager.levelsmith.place_snap,
        options.turn,
        options.wall_turn,
        options.random_turn,
        (1 - options.random_scale / 100, 1 + options.random_scale / 100),
        options.align_to_slope,
        options.seed,
    )


def _import_chosen() -> None:
    if model_updates.can_import():
        with contextlib.suppress(LevelError), library.between_undo_steps():  # A click says what is wrong.
            in_hand(bpy.context)
            feedback.redraw_viewports()
