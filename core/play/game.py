"""The rules of play: a fixed time step, triggers, spawners, keys and doors, and what the player looks through."""

import math
from collections.abc import Callable
from typing import NamedTuple

from ..checks.boxes import offset_in_world
from ..console import Log
from ..errors import LevelError
from ..geometry.rotations import rotate, unit
from ..model.level import Entity, Ref, is_ref, refs_in
from ..values import as_vec3
from ..vectors import UNIT_AXES, ZERO, Vec3, add, dot, lerp, normalized, scaled
from .body import Body
from .camera import Eye, FollowCamera, eye_of_camera
from .stage import Stage

MOST_SHOWN = 50
"""Of one spawner's."""
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))

STEP = 1 / 60
CHANNEL = "play"
_LONGEST_FRAME = 1
"""After a longer hold-up, the player doesn't make up for all of it."""

Address = tuple[str, str]
"""A level's name and an id in it."""


class Brood(NamedTuple):
    spawner: Entity
    spawns: str
    made: int
    total: int
    spots: list[Vec3]


def _waiting_spawners(stage: Stage) -> set[str]:
    """Return the ids of the spawners that start only when a trigger of their level fires."""
    refs = (ref for trigger in stage.by_kind["trigger"] for ref in refs_in(stage.value(trigger, "targets")))
    return {ref["entity"] for ref in refs if ref["level"] == stage.name}


class Controls(NamedTuple):
    """Each is -1, 0 or 1."""

    right: int = 0
    forward: int = 0
    turn: int = 0
    """Of the view, to the right."""


class Game:
    facing: Vec3
    ceiling: float
    """The height from which the level is cut away."""
    _touching: set[str]

    def __init__(self, stage: Stage, stage_named: Callable[[str], Stage], log: Log, start: Vec3 | None = None) -> None:
        """Start at a point, or else at the player start. `stage_named` may raise a `LevelError`."""
        self.stage_named, self.log = stage_named, log
        self.uses_camera_entities = True
        self.turn = 0.0
        self.zoom = 1.0
        """How many times its usual distance the follow camera keeps."""
        self.steps = 0
        self.keys: dict[Address, str] = {}
        """The names of those that have been picked up."""
        self._fired: set[Address] = set()
        self._spawning_since: dict[Address, int] = {}
        self._unspent = 0.0
        self._controls = Controls()
        self._ignored: Controls | None = None
        marker = next(iter(stage.by_kind["player_start"]), None)
        if start is None and marker is None:
            raise LevelError(f'Level "{stage.name}" has no player start. Place one, or use Play from Here')
        feet, facing = (marker.position, _facing(marker)) if marker and start is None else (start or ZERO, (0, -1, 0))
        self.log.add(f'Playing "{stage.name}"', "info", CHANNEL)
        self._enter(stage, feet, facing)

    def advance(self, seconds: float, controls: Controls) -> None:
        """Let time pass. What is left over of a step is kept, so the frame rate changes nothing."""
        self._controls = controls
        self._unspent += min(max(seconds, 0), _LONGEST_FRAME)
        while self._unspent >= STEP - 1e-9:
            self._unspent -= STEP
            self._step()
        self._look(seconds)

    @property
    def shown_center(self) -> Vec3:
        """The sphere's centre between the last two steps, which keeps it smooth at any frame rate."""
        return lerp(self._last_center, self.body.center, self._unspent / STEP)

    @property
    def eye(self) -> Eye:
        if self.uses_camera_entities and (camera := self.stage.active_camera):
            return eye_of_camera(self.stage, camera)
        return self._camera.eye(self.shown_center, self.turn)

    def brood_of(self, spawner: Entity) -> Brood:
        """Return what a spawner has made by now. The spots fill its circle evenly."""
        stage, since = self.stage, self._spawning_since.get((self.stage.name, spawner.id))
        total, interval = max(int(stage.number(spawner, "count")), 0), stage.number(spawner, "interval")
        seconds = None if since is None else (self.steps - since) * STEP
        count = 0 if seconds is None else int(min(total, 1 + seconds / interval)) if interval > 0 else total
        radius, spots = stage.number(spawner, "radius"), []
        for number in range(min(count, MOST_SHOWN)):
            distance = radius * math.sqrt((number + 0.5) / min(total, MOST_SHOWN)) if total > 1 else 0
            angle = number * _GOLDEN_ANGLE
            spots.append(add(spawner.position, (distance * math.cos(angle), distance * math.sin(angle), 0)))
        return Brood(spawner, str(stage.value(spawner, "spawns") or "nothing"), count, total, spots)

    def _look(self, seconds: float) -> None:
        """Once a frame is enough, since nothing that is played depends on it."""
        center = self.shown_center
        self.ceiling = self.stage.ceiling_over(self.body.feet, self._camera.usual_position(center, self.turn))
        self._camera.follow(center, self.turn, self.zoom, self.ceiling, max(seconds, 0))

    def _step(self) -> None:
        self.steps += 1
        self._last_center = self.body.center
        self.turn -= self._controls.turn * math.radians(self.stage.player.turn) * STEP
        if self._controls != self._ignored:
            self._ignored = None
        heading = ZERO if self._ignored else self._heading()
        self.facing = heading if any(heading) else self.facing
        self.body.advance(scaled(heading, self.stage.player.speed)[:2], STEP)
        touched = self.stage.touched(self.body.center)
        entered = [entity for entity in touched if entity.id not in self._touching]
        self._touching = {entity.id for entity in touched}
        for entity in entered:
            if entity.id in self.stage.keys:
                self._pick_up(entity)
            if entity.kind == "trigger":
                self._fire(entity)
        any(self._open(entity) for entity in entered if entity.kind == "door")

    def _heading(self) -> Vec3:
        x, y, _ = normalized((*rotate(self.eye.rotation, UNIT_AXES[0])[:2], 0))
        right, forward, _ = self._controls
        return normalized((x * right - y * forward, y * right + x * forward, 0))

    def _enter(self, stage: Stage, feet: Vec3, facing: Vec3) -> None:
        self.stage, self.body, self.facing = stage, Body(stage, feet), facing
        self._last_center = self.body.center
        self._camera = FollowCamera(stage)
        self._look(math.inf)
        # A door that is touched on arriving has to be left first. A trigger fires.
        self._touching = {entity.id for entity in stage.touched(self.body.center) if entity.kind == "door"}
        waiting = _waiting_spawners(stage)
        for spawner in stage.by_kind["spawner"]:
            if spawner.id not in waiting:
                self._start_spawning(spawner)

    def _start_spawning(self, spawner: Entity) -> None:
        if (self.stage.name, spawner.id) not in self._spawning_since:
            self._spawning_since[self.stage.name, spawner.id] = self.steps
            brood = self.brood_of(spawner)
            self._say(spawner, f'spawns {brood.total} of "{brood.spawns}"', "debug")

    def _pick_up(self, key: Entity) -> None:
        if (self.stage.name, key.id) not in self.keys:
            self.keys[self.stage.name, key.id] = key.name
            self._say(key, "was picked up")

    def _fire(self, trigger: Entity) -> None:
        stage = self.stage
        if (stage.name, trigger.id) in self._fired and stage.value(trigger, "once"):
            return
        self._fired.add((stage.name, trigger.id))
        refs, event = list(refs_in(stage.value(trigger, "targets"))), stage.value(trigger, "event")
        text = f'fired "{event}"' if event else "fired"
        self._say(trigger, f"{text} at {', '.join(map(self._name_of, refs))}" if refs else text)
        for ref in refs:
            target = stage.by_id.get(ref["entity"]) if ref["level"] == stage.name else None
            if target and target.kind == "spawner":
                self._start_spawning(target)

    def _open(self, door: Entity) -> bool:
        """Go through a door, or say why not."""
        key, target = self.stage.value(door, "key"), self.stage.value(door, "target")
        if is_ref(key) and (key["level"], key["entity"]) not in self.keys:
            self._say(door, f"is locked. Its key is {self._name_of(key)}", "warn")
            return False
        if not is_ref(target):
            self._say(door, "leads nowhere. Give it a target", "warn")
            return False
        try:
            stage, other = self._find(target)
        except LevelError as error:
            self._say(door, f"can't be passed. {error}", "error")
            return False
        self._say(door, f"leads to {self._name_of(target)}")
        self._enter(stage, offset_in_world(other, as_vec3(stage.value(other, "arrival") or ZERO)), _facing(other))
        # Keys that are still held would walk straight back, where both doors face the same way.
        self._ignored = self._controls if dot(self._heading(), self.facing) < -0.1 else None
        return True

    def _find(self, ref: Ref) -> tuple[Stage, Entity]:
        stage = self.stage if ref["level"] == self.stage.name else self.stage_named(ref["level"])
        if ref["entity"] not in stage.by_id:
            raise LevelError(f'Level "{stage.name}" has no entity {ref["entity"]}')
        return stage, stage.by_id[ref["entity"]]

    def _name_of(self, ref: Ref) -> str:
        try:
            name = f'"{self._find(ref)[1].name}"'
        except LevelError:
            name = f"the missing {ref['entity']}"
        return name if ref["level"] == self.stage.name else f'{name} in "{ref["level"]}"'

    def _say(self, entity: Entity, text: str, level: str = "info") -> None:
        self.log.add(f"{self.stage.describe(entity)} {text}", level, CHANNEL, (self.stage.name, entity.id))


def _facing(entity: Entity) -> Vec3:
    return normalized((*rotate(unit(entity.rotation), (0, -1, 0))[:2], 0))
