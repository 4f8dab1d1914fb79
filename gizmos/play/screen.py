"""The draw handlers of play: the level through the game's camera, then the words over it."""

import math
import time
from weakref import WeakKeyDictionary

import bpy
import gpu
from mathutils import Matrix, Vector

from ...core.cache import UNTIL_LOAD
from ...core.console import log
from ...core.play.camera import Eye
from ...core.play.game import CHANNEL
from ...core.vectors import Vec3, add
from ...scene.objects.decomposing import to_quaternion
from ...scene.play import session as sessions
from ...scene.play.session import Session
from ..labels import Labels
from ..sketch import WHITE, blended
from .picture import Picture

_HELP = "WASD Move     Q E Turn     Wheel Zoom     R Reset     V Wires     C Cameras     Esc Stop"
_MESSAGE_SECONDS = 5
_MOST_MESSAGES = 4
_LABEL_REACH = 12
_COLORS: dict[str, Vec3] = {"info": WHITE, "warn": (1.0, 0.8, 0.3), "error": (1.0, 0.45, 0.4)}

_pictures: WeakKeyDictionary[Session, dict[str, Picture]] = UNTIL_LOAD.keep(WeakKeyDictionary())


def matrices(eye: Eye, region: bpy.types.Region) -> tuple[Matrix, Matrix]:
    """Return the view and the projection."""
    near, far = eye.near, eye.far
    view = Matrix.LocRotScale(eye.position, to_quaternion(eye.rotation), None).inverted()
    depth: tuple[float, float]
    if eye.ortho_height:
        zoom, depth, divisor = 2 / eye.ortho_height, (2, far + near), (0, 0, 0, 1)
    else:
        zoom, depth, divisor = 1 / math.tan(math.radians(eye.fov) / 2), (far + near, 2 * far * near), (0, 0, -1, 0)
    across = zoom * region.height / region.width
    rows = ((across, 0, 0, 0), (0, zoom, 0, 0), (0, 0, *(part / (near - far) for part in depth)), divisor)
    return view, Matrix(rows)


def pixel_of(point: Vec3, eye: Eye, region: bpy.types.Region) -> tuple[float, float] | None:
    view, projection = matrices(eye, region)
    x, y, _, w = projection @ view @ Vector((*point, 1))
    return ((x / w + 1) * region.width / 2, (y / w + 1) * region.height / 2) if max(abs(x), abs(y)) < w else None


def _shown() -> tuple[Session, Picture] | None:
    session = sessions.current()
    if session is None or session.region != bpy.context.region.as_pointer():
        return None
    pictures, stage = _pictures.setdefault(session, {}), session.game.stage
    if stage.name not in pictures:
        pictures[stage.name] = Picture(stage, session.sceneries[stage.name])
    return session, pictures[stage.name]


def _draw_level() -> None:
    if shown := _shown():
        session, picture = shown
        view, projection = matrices(session.game.eye, bpy.context.region)
        with blended(), gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
            gpu.state.depth_mask_set(True)
            gpu.state.active_framebuffer_get().clear(color=(*picture.background, 1), depth=1)
            gpu.matrix.load_matrix(view)
            gpu.matrix.load_projection_matrix(projection)
            picture.draw(session.game, bpy.context.window_manager.levelsmith_play.show_wires)


def _draw_words() -> None:
    if shown := _shown():
        labels = Labels()
        _add_status(shown[0], labels)
        _add_names(*shown, labels)
        labels.draw()


def _add_status(session: Session, labels: Labels) -> None:
    game, region, row = session.game, bpy.context.region, 24 * labels.scale
    position = ", ".join(f"{round(part, 1) + 0:.1f}" for part in game.stage.game_space.point_to_game(game.body.feet))
    holding = f"     Holding {', '.join(game.keys.values())}" if game.keys else ""
    labels.add(_HELP, region.width / 2, row / 2, (0.8, 0.8, 0.8))
    labels.add(f"{game.stage.name}  ({position}){holding}", region.width / 2, row * 1.5, size=13)
    since = time.time() - _MESSAGE_SECONDS
    lines = [line for line in log.lines() if line.time > since and line.channel == CHANNEL and line.level in _COLORS]
    recent = [line for line in lines if line.number > session.first_line and line.entity][-_MOST_MESSAGES:]
    for number, line in enumerate(reversed(recent)):
        labels.add(line.text, region.width / 2, row * (3 + number), _COLORS[line.level], size=13)


def _add_names(session: Session, picture: Picture, labels: Labels) -> None:
    game, stage, eye = session.game, picture.stage, session.game.eye
    named = [(key, key.name, 0.4) for id, key in stage.keys.items() if (stage.name, id) not in game.keys]
    named += [(it, it.name, stage.box_of(it).reach()[2] + 0.1 if it.kind == "door" else 1.2) for it in picture.named]
    named += [(brood.spawner, f"{brood.spawns} {brood.made}/{brood.total}", 0.6) for brood in picture.broods]
    for entity, text, lift in named:
        is_near = math.dist(entity.position, game.body.feet) < _LABEL_REACH
        is_near = is_near and not picture.is_cut_away(entity, game.ceiling)
        if is_near and (pixel := pixel_of(add(entity.position, (0, 0, lift)), eye, bpy.context.region)):
            labels.add(text, *pixel, stage.kind_of(entity).color)


DRAW_HANDLERS = {"POST_VIEW": _draw_level, "POST_PIXEL": _draw_words}
