"""Takes routes along when their entities are moved. A route is a list of points, which are stored in world space."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

import bpy
from mathutils import Matrix, Vector

from ...core.cache import UNTIL_UNDO
from ...core.geometry.numbers import round_lengths
from ...core.model.fields import Field
from ...core.model.kinds import Component, Kind
from ...core.model.places import Place
from ...core.values import Value, as_vec3
from ...core.vectors import vec3
from ..editing import value_editing
from ..objects.ancestry import with_any_above
from ..runtime import scheduler
from ..runtime.lifecycle import Update
from ..storage import entities, levels

_BLENDERS_MOVES = ("TRANSFORM_OT", "OBJECT_OT_duplicate_move")


@dataclass
class _Route:
    obj: bpy.types.Object
    place: Place
    spec: Field
    start: Matrix
    points: Value
    """As they were at `start`, so that rounding doesn't add up and cancelling loses no digit."""

    def follow(self, scene: bpy.types.Scene) -> None:
        space, change = levels.space_of(scene), self.obj.matrix_world @ self.start.inverted_safe()

        def moved(item: Value) -> Value:
            point = change @ Vector(space.point_to_blender(as_vec3(item)))
            return round_lengths(space.point_to_game(vec3(point)), space.units_per_meter)

        self.store(self.points if self.obj.matrix_world == self.start else self.spec.map_items(self.points, moved))

    def store(self, points: Value) -> None:
        value_editing.store_part(self.obj, self.place, points)


class Routes:
    """The routes of objects that are about to be moved, and of their children, as far as the user wants them along."""

    def __init__(self, context: bpy.types.Context, moved: Collection[bpy.types.Object]) -> None:
        self._scene, self._view_layer = context.scene, context.view_layer
        wish = context.window_manager.levelsmith.move_routes
        is_wanted = wish == "ALWAYS" or (wish == "SELECTION" and len(moved) > 1)
        self._routes = list(_routes_of(self._scene, set(moved))) if is_wanted else []

    def follow(self, is_evaluated: bool = False) -> None:
        if self._routes and not is_evaluated:
            self._view_layer.update()
        for route in self._routes:
            with suppress(ReferenceError):
                route.follow(self._scene)

    def restore(self) -> None:
        for route in self._routes:
            with suppress(ReferenceError):
                route.store(route.points)


def _routes_of(scene: bpy.types.Scene, moved: set[bpy.types.Object]) -> Iterator[_Route]:
    """The points in a list of records, such as waypoints with a time to wait, are a route too."""
    project = levels.project_of(scene)
    owners: list[Kind | Component] = [*project.kinds.values(), *project.components.values()]
    if not any(_has_points(owner.fields) for owner in owners):
        return
    for obj in with_any_above(entities.in_scene(scene), moved.__contains__):
        for place, spec, value in value_editing.with_roles(obj, project, "point") if obj.is_editable else ():
            if spec.is_list or place.outermost_list:
                yield _Route(obj, place, spec, obj.matrix_world.copy(), value)


def _has_points(specs: dict[str, Field]) -> bool:
    return any(spec.role == "point" or _has_points(spec.members) for spec in specs.values())


_in_blenders_move: list[Routes] = UNTIL_UNDO.keep([])


def note_start(scene: bpy.types.Scene) -> None:
    """Before the first update of Blender's own Move, Rotate or Scale, `matrix_world` is still as it was."""
    context = bpy.context
    if _in_blenders_move or not scheduler.is_running(_BLENDERS_MOVES):
        return
    if scene == context.scene and context.mode == "OBJECT" and levels.is_level(scene):
        _in_blenders_move.append(Routes(context, list(context.view_layer.objects.selected)))
        scheduler.when_idle(_finish)


def follow_update(_update: Update) -> None:
    for routes in _in_blenders_move:
        routes.follow(is_evaluated=True)


def _finish() -> None:
    while _in_blenders_move:
        _in_blenders_move.pop().follow()
