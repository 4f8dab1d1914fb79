"""What the player looks through: a camera entity, or a camera that follows and keeps out of walls."""

import math
from typing import NamedTuple

from ..geometry.rays import Ray
from ..geometry.rotations import Quat, from_euler, rotate, unit
from ..geometry.space import DEFAULT_SPACE
from ..gestures.views import tilt_and_yaw
from ..model.level import Entity
from ..project.sections.camera import Camera
from ..vectors import UNIT_AXES, Vec3, add, length, scaled
from .stage import Stage

_STEEPEST = math.radians(2)
"""From straight down."""
_HALVINGS = 5
_OVER_WALL = math.radians(4)
_BEFORE_WALL = 0.25
_NEAREST = 0.5
_WIDEST_TILE = 2
"""Among wider tiles, the default camera would show less than a room."""
_RISING, _SINKING = 12, 3
"""How quickly the camera tilts, as rates a second."""


class Eye(NamedTuple):
    """It looks along its own -Z, with +Y up."""

    position: Vec3
    rotation: Quat
    fov: float
    ortho_height: float | None = None
    near: float = 0.1
    far: float = 1000


def eye_of_camera(stage: Stage, camera: Entity) -> Eye:
    fov, height, near, far = (stage.number(camera, name) for name in ("fov", "ortho_height", "near", "far"))
    is_flat, near = stage.value(camera, "projection") == "orthographic", max(near, 1e-3)
    ortho_height = max(height, 1e-3) if is_flat else None
    return Eye(camera.position, unit(camera.rotation), min(max(fov, 1), 179), ortho_height, near, max(far, 2 * near))


class FollowCamera:
    """It swings up to look over a wall. Where a roof rules that out, it comes closer."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self._settings = stage, stage.project.section(Camera)
        self._usual_tilt, self._yaw = tilt_and_yaw(self._settings.offset)
        self._usual_distance = length(self._settings.offset)
        if math.dist(self._settings.offset, DEFAULT_SPACE.point_to_blender(Camera.offset)) < 1e-3:
            tile = min((floor.tile for floor in stage.ground.floors), default=0)
            self._usual_distance *= min(max(tile / _WIDEST_TILE, 1), 2)
        self._tilt, self._distance = self._usual_tilt, self._usual_distance

    def eye(self, target: Vec3, turn: float) -> Eye:
        position = add(target, scaled(self._backward(self._tilt, turn), self._distance))
        return Eye(position, from_euler((self._tilt, 0, self._yaw + turn)), self._settings.fov)

    def usual_position(self, target: Vec3, turn: float) -> Vec3:
        return add(target, scaled(self._backward(self._usual_tilt, turn), self._usual_distance))

    def follow(self, target: Vec3, turn: float, zoom: float, ceiling: float, seconds: float) -> None:
        """What is over `ceiling` is not drawn, and so not in the way."""
        distance = self._usual_distance * zoom

        def room_at(tilt: float) -> float:
            ray = Ray(target, self._backward(tilt, turn))
            return self.stage.sight_along(ray, distance + _BEFORE_WALL, ceiling) - _BEFORE_WALL

        def is_clear(tilt: float) -> bool:
            return room_at(tilt) >= distance - 1e-6

        wanted, room = self._usual_tilt, math.inf
        if not is_clear(wanted):
            if is_clear(_STEEPEST):
                clear, blocked = _STEEPEST, wanted
                for _ in range(_HALVINGS):
                    middle = (clear + blocked) / 2
                    clear, blocked = (middle, blocked) if is_clear(middle) else (clear, middle)
                wanted = max(clear - _OVER_WALL, _STEEPEST)
            else:
                room = max(room_at(self._tilt), _NEAREST)
        self._tilt = _eased(self._tilt, wanted, seconds)
        self._distance = min(room, _eased(self._distance, min(distance, room), seconds))

    def _backward(self, tilt: float, turn: float) -> Vec3:
        return rotate(from_euler((tilt, 0, self._yaw + turn)), UNIT_AXES[2])


def _eased(value: float, wanted: float, seconds: float) -> float:
    return wanted + (value - wanted) * math.exp(-(_RISING if wanted < value else _SINKING) * seconds)
