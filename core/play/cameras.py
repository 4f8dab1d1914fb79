"""What the player looks through."""

from typing import NamedTuple

from ..gestures.views import tilt_and_yaw
from ..level import Entity
from ..rotations import Quat, about_axis, from_euler, rotate, unit
from ..sections.camera import Camera
from ..vectors import UNIT_AXES, Vec3, add
from .stage import Stage


class Eye(NamedTuple):
    """It looks along its own -Z, with +Y up."""

    position: Vec3
    rotation: Quat
    fov: float
    ortho_height: float | None = None
    near: float = 0.1
    far: float = 1000


def following(stage: Stage, target: Vec3, turn: float) -> Eye:
    camera = stage.project.section(Camera)
    tilt, yaw = tilt_and_yaw(camera.offset)
    position = add(target, rotate(about_axis(UNIT_AXES[2], turn), camera.offset))
    return Eye(position, from_euler((tilt, 0, yaw + turn)), camera.fov)


def through(stage: Stage, camera: Entity) -> Eye:
    fov, height, near, far = (stage.number(camera, name) for name in ("fov", "ortho_height", "near", "far"))
    is_flat, near = stage.value(camera, "projection") == "orthographic", max(near, 1e-3)
    ortho_height = max(height, 1e-3) if is_flat else None
    return Eye(camera.position, unit(camera.rotation), min(max(fov, 1), 179), ortho_height, near, max(far, 2 * near))
