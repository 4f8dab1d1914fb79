"""The Crypt Key: a small raylib game that plays the levels in this folder. MIT licence: copy what you like.

    pip install raylib
    python game.py [levels/village.json] [--at=X,Y,Z]

It reads only the exported files. They are right-handed, Y up and in metres, as raylib and glTF are.
"""

import argparse
import json
import math
from pathlib import Path
from typing import Any

import pyray as rl

ROOT = Path(__file__).resolve().parent
RADIUS, SPEED, STEP, FALL_SPEED = 0.25, 4.0, 0.5, 8.0
CAMERA_OFFSET = (0, 7, 8)

Data = dict[str, Any]
Point = list[float]

# Without lights, raylib draws every face of a colour alike. This shades each by its slope.
VERTEX_SHADER = """#version 330
in vec3 vertexPosition; in vec2 vertexTexCoord; uniform mat4 mvp, matModel; out vec3 position; out vec2 uv;
void main() {
    position = vec3(matModel * vec4(vertexPosition, 1)); uv = vertexTexCoord;
    gl_Position = mvp * vec4(vertexPosition, 1);
}"""
FRAGMENT_SHADER = """#version 330
in vec3 position; in vec2 uv; uniform vec4 colDiffuse; uniform sampler2D texture0; out vec4 color;
void main() {
    float sun = max(dot(normalize(cross(dFdx(position), dFdy(position))), normalize(vec3(0.4, 1, 0.6))), 0.0);
    color = vec4(texture(texture0, uv).rgb * pow(colDiffuse.rgb * (0.35 + 0.7 * sun), vec3(1 / 2.2)), 1);
}"""


def say(text: str) -> None:
    print(text, flush=True)  # Unflushed, a line would not reach Levelsmith's console until the game ends.


def spell(point: Point) -> str:
    return ", ".join(f"{round(part, 2) + 0:g}" for part in point)


class Entity:
    def __init__(self, data: Data) -> None:
        self.id, self.kind, self.position = data["id"], data["kind"], data["position"]
        self.name, self.fields = data.get("name", self.id), data.get("fields", {})
        self.rotation, self.scale = data.get("rotation", [0, 0, 0, 1]), data.get("scale", [1, 1, 1])
        size = self.fields.get("size", [0, 0, 0])
        self.half_size = [abs(extent * scale) / 2 for extent, scale in zip(size, self.scale, strict=True)]
        # From the entity's own axes to the world's, and back. Neither scales.
        self.pose = rl.matrix_multiply(rl.quaternion_to_matrix(self.rotation), rl.matrix_translate(*self.position))
        self.inverse = rl.matrix_invert(self.pose)
        self.matrix = rl.matrix_multiply(rl.matrix_scale(*self.scale), self.pose)

    def touches(self, center: Point) -> bool:
        """Tell whether the player's sphere reaches into the entity's box, or within its `reach`."""
        local = rl.vector3_transform(center, self.inverse)
        gaps = (max(abs(at) - half, 0) for at, half in zip((local.x, local.y, local.z), self.half_size, strict=True))
        return math.hypot(*gaps) < RADIUS + self.fields.get("reach", 0)

    def top_below(self, point: Point) -> float:
        """Return the height at which a line straight down from a point meets the box."""
        start, below = (rl.vector3_transform([point[0], point[1] - drop, point[2]], self.inverse) for drop in (0, 1))
        box = rl.BoundingBox([-half for half in self.half_size], self.half_size)
        hit = rl.get_ray_collision_box(rl.Ray(start, rl.vector3_subtract(below, start)), box)
        return point[1] - hit.distance if hit.hit else -math.inf

    def arrival(self) -> Point:
        point = rl.vector3_transform(self.fields["arrival"], self.matrix)
        return [point.x, point.y, point.z]


class Level:
    def __init__(self, path: Path) -> None:
        self.path = path
        data = json.loads(path.read_bytes())
        self.name, self.settings, self.layers = data["name"], data.get("settings", {}), data.get("layers", [])
        self.entities = {entity["id"]: Entity(entity) for entity in data["entities"]}
        self.geometry = [
            path.parent / self.settings[key] for key in ("geometry", "tile_geometry") if key in self.settings
        ]
        self.stamp = self.stamp_on_disk()

    def stamp_on_disk(self) -> list[int]:
        """An edit of the art changes only a .glb, so those are watched too."""
        return [path.stat().st_mtime_ns for path in (self.path, *self.geometry) if path.exists()]

    def of_kind(self, kind: str) -> list[Entity]:
        return [entity for entity in self.entities.values() if entity.kind == kind]

    def floor_under(self, feet: Point) -> float | None:
        """Return the height to stand at, or None where there is a wall, water or nothing."""
        x, y, z = feet
        surfaces = [(-math.inf, False)]
        for collider in self.of_kind("collider"):
            if collider.fields["walkable"]:
                surfaces.append((collider.top_below([x, y + STEP, z]), True))
            elif collider.touches([x, y + RADIUS + 0.05, z]):
                return None
        for layer in self.layers:
            column, row = (
                math.floor(at / layer["tile"]) - first for at, first in zip((x, z), layer["origin"], strict=True)
            )
            rows = layer["rows"]
            if (
                layer["height"] <= y + STEP
                and 0 <= row < len(rows)
                and 0 <= column < len(rows[row])
                and rows[row][column]
            ):
                surfaces.append((layer["height"], layer["palette"][rows[row][column] - 1].get("walkable", True)))
        height, is_walkable = max(surfaces)
        return height if is_walkable and height > -math.inf else None


class Game:
    def __init__(self, path: Path, feet: Point | None) -> None:
        self.shader = rl.load_shader_from_memory(VERTEX_SHADER, FRAGMENT_SHADER)
        self.models: dict[Path, Any] = {}
        self.used: set[tuple[str, str]] = set()  # Pickups that were taken and triggers that fired, by level and id.
        self.message = "walk with WASD, and fetch the key from the forest"
        level = Level(path)
        self.enter(level, feet or next((start.position for start in level.of_kind("player_start")), [0, 0, 0]))

    def enter(self, level: Level, feet: Point) -> None:
        self.level, self.feet = level, list(feet)
        self.touching = self.touched()  # What the player is put into has not been walked into.
        while self.models:
            rl.unload_model(self.models.popitem()[1])
        say(f'In "{level.name}" at {spell(feet)}')

    def reload_if_changed(self) -> None:
        old = self.level
        if (stamp := old.stamp_on_disk()) == old.stamp:
            return
        try:
            new = Level(old.path)
        except (OSError, ValueError, KeyError, TypeError) as error:  # Such as a merge that is half done.
            old.stamp = stamp
            say(f"Warning: {old.path.name} was not reloaded: {error!r}")
            return
        say(f"Reloaded {old.path.name}")
        for entity in new.entities.values():
            if entity.id in old.entities and entity.position != old.entities[entity.id].position:
                say(f'"{entity.name}" is now at {spell(entity.position)}')
        self.enter(new, self.feet)

    def walk(self, right: float, back: float, seconds: float) -> None:
        distance = SPEED * seconds / (math.hypot(right, back) or 1)
        is_stranded = self.level.floor_under(self.feet) is None  # An edit may put a wall where the player stands.
        for dx, dz in ((right * distance, 0.0), (0.0, back * distance)):  # One axis at a time, to slide along walls.
            ahead = [self.feet[0] + dx, self.feet[1], self.feet[2] + dz]
            if (floor := self.level.floor_under(ahead)) is not None:
                self.feet = [ahead[0], max(floor, ahead[1] - FALL_SPEED * seconds / 2), ahead[2]]
            elif is_stranded:
                self.feet = ahead
        before, self.touching = self.touching, self.touched()
        level = self.level
        for entity in (level.entities[id] for id in sorted(self.touching - before)):
            if self.level is level and (level.name, entity.id) not in self.used:
                self.meet(entity)

    def touched(self) -> set[str]:
        center = [self.feet[0], self.feet[1] + RADIUS, self.feet[2]]
        kinds = ("door", "trigger", "pickup")
        return {entity.id for kind in kinds for entity in self.level.of_kind(kind) if entity.touches(center)}

    def meet(self, entity: Entity) -> None:
        fields = entity.fields
        if entity.kind == "pickup" or fields.get("once"):
            self.used.add((self.level.name, entity.id))
        if entity.kind == "pickup":
            self.tell(f'Picked up "{entity.name}"')
        elif entity.kind == "trigger":
            self.tell(f'Trigger "{entity.name}" fired: {fields["event"]}')
        elif fields["key"] and (fields["key"]["level"], fields["key"]["entity"]) not in self.used:
            self.tell(f'"{entity.name}" is locked')
        elif target := fields["target"]:
            try:
                level = Level(self.level.path.with_name(f"{target['level']}.json"))
                self.enter(level, level.entities[target["entity"]].arrival())
            except (OSError, ValueError, KeyError, TypeError) as error:
                self.tell(f'Warning: "{entity.name}" leads nowhere: {error!r}')

    def tell(self, message: str) -> None:
        self.message = message
        say(message)

    def draw_model(self, path: Path, matrix: Any) -> None:
        if path not in self.models:
            model = self.models[path] = rl.load_model(str(path))
            for index in range(model.materialCount):
                model.materials[index].shader = self.shader
        self.models[path].transform = matrix
        rl.draw_model(self.models[path], [0, 0, 0], 1, rl.WHITE)

    def draw(self) -> None:
        level, (x, y, z) = self.level, self.feet
        rl.clear_background([*(round(255 * part) for part in level.settings.get("clear_color", [0.1] * 3)), 255])
        eye = rl.vector3_add(self.feet, CAMERA_OFFSET)
        rl.begin_mode_3d(rl.Camera3D(eye, self.feet, [0, 1, 0], 45, rl.CameraProjection.CAMERA_PERSPECTIVE))
        for path in level.geometry:
            self.draw_model(path, rl.matrix_identity())
        for entity in level.entities.values():
            if entity.fields.get("model") and (level.name, entity.id) not in self.used:
                self.draw_model(ROOT / entity.fields["model"], entity.matrix)
        rl.draw_sphere([x, y + RADIUS, z], RADIUS, rl.RED)
        for door in level.of_kind("door"):
            rl.rl_push_matrix()
            rl.rl_translatef(*door.position)
            axis, angle = rl.Vector3(), rl.ffi.new("float *")
            rl.quaternion_to_axis_angle(door.rotation, axis, angle)
            rl.rl_rotatef(math.degrees(angle[0]), axis.x, axis.y, axis.z)
            rl.draw_cube_v([0, 0, 0], [2 * half for half in door.half_size], rl.fade(rl.ORANGE, 0.6))
            rl.rl_pop_matrix()
        rl.end_mode_3d()
        rl.draw_rectangle(0, 0, rl.get_screen_width(), 36, rl.fade(rl.BLACK, 0.6))
        rl.draw_text(f"{level.name}: {self.message}", 10, 8, 20, rl.WHITE)


def held(*keys: int) -> bool:
    return any(map(rl.is_key_down, keys))


def main() -> None:
    parser = argparse.ArgumentParser(description="The Crypt Key")
    parser.add_argument("level", nargs="?", type=Path, default=ROOT / "levels/village.json")
    parser.add_argument("--at", type=lambda text: [float(part) for part in text.split(",")], metavar="X,Y,Z")
    arguments = parser.parse_args()

    rl.set_trace_log_level(rl.TraceLogLevel.LOG_ERROR)
    rl.init_window(960, 540, "The Crypt Key")
    rl.set_target_fps(60)
    game, key = Game(arguments.level, arguments.at), rl.KeyboardKey
    while not rl.window_should_close():
        game.reload_if_changed()
        right = held(key.KEY_D, key.KEY_RIGHT) - held(key.KEY_A, key.KEY_LEFT)
        back = held(key.KEY_S, key.KEY_DOWN) - held(key.KEY_W, key.KEY_UP)
        game.walk(right, back, min(rl.get_frame_time(), 0.05))  # A long frame must not jump over a wall.
        rl.begin_drawing()
        game.draw()
        rl.end_drawing()
    rl.close_window()


if __name__ == "__main__":
    main()
