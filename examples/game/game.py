"""The Crypt Key: a small raylib game that plays the levels in this folder. MIT licence: copy what you like.

    pip install raylib
    python game.py [levels/village.json] [--at=X,Y,Z]

It reads only the exported files and their live changes. They are right-handed, Y up and in metres, as raylib and
glTF are.
"""

import argparse
import contextlib
import functools
import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyray as rl

ROOT = Path(__file__).resolve().parent
RADIUS, SPEED, STEP, FALL_SPEED, HEADROOM = 0.25, 4.0, 0.5, 8.0, 2.0
CAMERA_OFFSET = (0, 7, 8)
GRIDS = ("turns", "pieces", "variants")
PIECES = ("single", "end", "straight", "corner", "t", "crossing", "post")
POST = PIECES.index("post")
TILE_COLORS = {"grass": rl.DARKGREEN, "water": rl.BLUE, "path": rl.BROWN, "floor": rl.LIGHTGRAY}

Data = dict[str, Any]
Point = list[float]
Tile = tuple[int, int, int, int]
"""Its number in the palette, and then its `GRIDS`."""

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


class Layer:
    def __init__(self) -> None:
        self.height, self.tile, self.palette = 0.0, 1.0, list[Data]()
        self.cells: dict[tuple[int, int], Tile] = {}
        self.edges: dict[tuple[int, int, int], Tile] = {}

    def paint(self, origin: list[int], grids: Data) -> None:
        for j, row in enumerate(grids.get("rows", [])):
            for i, number in enumerate(row):
                turns, piece, variant = (grids[key][j][i] if key in grids else 0 for key in GRIDS)
                self.cells[origin[0] + i, origin[1] + j] = (number, turns, piece, variant)

    def build(self, edges: list[list[int]]) -> None:
        for i, j, axis, number, turns, variant in edges:
            self.edges[i, j, axis] = (number, turns, PIECES.index("straight"), variant)

    def type_of(self, tile: Tile | None) -> Data | None:
        """While the editor is live, a tile may arrive a frame before its palette."""
        return self.palette[tile[0] - 1] if tile and 0 < tile[0] <= len(self.palette) else None

    def surface_at(self, x: float, z: float) -> tuple[float, bool] | None:
        """Return the height, and whether it can be walked on. Stairs count as a ramp."""
        (i, u), (j, v) = divmod(x / self.tile, 1), divmod(z / self.tile, 1)
        tile = self.cells.get((int(i), int(j)))
        if not (tile and (entry := self.type_of(tile))):
            return None
        rise = entry.get("rise", self.tile) * (1 - v, 1 - u, v, u)[tile[1]] if entry.get("role") == "stairs" else 0
        return self.height + rise, entry.get("walkable", True)

    def has_wall_at(self, x: float, z: float) -> bool:
        u, v = x / self.tile, z / self.tile
        nearest = {(math.floor(u), round(v), 0): v - round(v), (round(u), math.floor(v), 1): u - round(u)}
        walls = (self.type_of(self.edges.get(edge)) for edge, gap in nearest.items() if abs(gap) * self.tile < RADIUS)
        return any(wall and not wall.get("walkable", True) for wall in walls)

    def posts(self) -> dict[tuple[int, int], Tile]:
        """A post stands wherever a wall doesn't run straight on."""
        walls = {
            edge: tile for edge, tile in self.edges.items() if "post" in (self.type_of(tile) or {}).get("parts", {})
        }
        ends = {(i + far * (1 - axis), j + far * axis): tile for (i, j, axis), tile in walls.items() for far in (0, 1)}
        return {corner: tile for corner, tile in ends.items() if not self.runs_on(*corner)}

    def runs_on(self, i: int, j: int) -> bool:
        around = ((i - 1, j, 0), (i, j, 0), (i, j - 1, 1), (i, j, 1))
        return [edge[2] for edge in around if self.type_of(self.edges.get(edge))] in ([0, 0], [1, 1])

    def draw_with(self, draw_model: Callable[[str, Any], None]) -> None:
        """A tile without a model is a plain box. Borders and sides are left out."""
        spots = [((i + 0.5, j + 0.5), (1, 1), tile) for (i, j), tile in self.cells.items()]
        for (i, j, axis), tile in self.edges.items():
            spots.append(((i, j + 0.5), (0.1, 1), tile) if axis else ((i + 0.5, j), (1, 0.1), tile))
        spots += [(corner, (0.1, 0.1), (tile[0], 0, POST, 0)) for corner, tile in self.posts().items()]
        for (u, v), (width, depth), tile in spots:
            if not (entry := self.type_of(tile)):
                continue
            (_, turns, piece, variant), place = tile, [u * self.tile, self.height, v * self.tile]
            parts, files = entry.get("parts", {}), entry.get("models", [entry.get("model")] * POST)
            file = None if piece == POST else files[piece]
            if models := parts.get(PIECES[piece]) or (file and (parts.get("model") or [{"file": file}])):
                model = models[variant % len(models)]
                scale = model.get("scale", 1)
                steps = (
                    rl.matrix_scale(*(scale if isinstance(scale, list) else [scale] * 3)),
                    rl.matrix_rotate_y(math.radians(model.get("turn", 0))),
                    rl.matrix_translate(*model.get("offset", [0, 0, 0])),
                    rl.matrix_rotate_y(turns * math.pi / 2),
                    rl.matrix_translate(*place),
                )
                draw_model(model["file"], functools.reduce(rl.matrix_multiply, steps))
            else:
                is_wall = entry["name"] == "wall" or entry.get("role") == "wall"
                height = self.tile * (1 if is_wall else 0.02)
                color = rl.GRAY if is_wall else TILE_COLORS.get(entry["name"], rl.BEIGE)
                rl.draw_cube_v(
                    [place[0], place[1] + height / 2, place[2]], [width * self.tile, height, depth * self.tile], color
                )


class Level:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.root = next((folder for folder in path.resolve().parents if (folder / "levelsmith.toml").exists()), ROOT)
        data = json.loads(path.read_bytes())
        self.name, self.settings = data["name"], data.get("settings", {})
        self.entities = {entity["id"]: Entity(entity) for entity in data["entities"]}
        self.layers: list[Layer] = []
        self.describe_layers(data.get("layers", []))
        for layer, values in zip(self.layers, data.get("layers", []), strict=True):
            layer.paint(values.get("origin", [0, 0]), values)
            layer.build(values.get("edges", []))
        self.geometry = [
            path.parent / self.settings[key] for key in ("geometry", "tile_geometry") if key in self.settings
        ]
        self.has_tile_mesh = "tile_geometry" in self.settings
        self.stamp = self.stamp_on_disk()
        self.live_header, self.live_offset = b"", 0

    def describe_layers(self, layers: list[Data]) -> None:
        self.layers = [*self.layers, *(Layer() for _ in layers)][: len(layers)]
        for layer, values in zip(self.layers, layers, strict=True):
            layer.height, layer.tile, layer.palette = values["height"], values["tile"], values["palette"]

    def follow_editor(self) -> None:
        """Apply the lines that Levelsmith has added to the live file since the last frame."""
        try:
            with (self.root / f".levelsmith/live/{self.name}.jsonl").open("rb", buffering=0) as file:
                file.seek(self.live_offset)
                fresh = file.readall()
                file.seek(0)
                header = file.readline()  # Read last: if it is still the same, what was just read belongs to it.
        except OSError:
            return
        if header == self.live_header:
            for line in fresh.split(b"\n")[:-1]:  # A half-written line waits for the next frame.
                self.live_offset += len(line) + 1
                self.apply(json.loads(line))
        elif header.endswith(b"\n") and json.loads(header)["levelsmith_live"] == 1:
            self.live_header, self.live_offset = header, len(header)
            self.follow_editor()

    def apply(self, change: Data) -> None:
        match change:
            case {"op": "set", "entity": data}:
                old, new = self.entities.get(data["id"]), Entity(data)
                self.entities[new.id] = new
                if old is None or old.position != new.position:
                    say(f'[debug] "{new.name}" is live at {spell(new.position)}')
            case {"op": "remove", "id": id}:
                self.entities.pop(id, None)
            case {"op": "settings", "settings": settings}:
                self.settings = settings
            case {"op": "layers", "layers": layers}:
                self.describe_layers(layers)
            case {"op": "tiles", "layer": index} if index < len(self.layers):
                self.layers[index].paint(change["origin"], change["grids"])
            case {"op": "edges", "layer": index} if index < len(self.layers):
                self.layers[index].build(change["edges"])
        if change["op"] in ("layers", "tiles", "edges"):
            self.has_tile_mesh = False  # The exported one is out of date, so the tiles are drawn one by one.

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
            if -STEP <= y - layer.height < layer.tile - STEP and layer.has_wall_at(x, z):
                return None
            if layer.height <= y + STEP and (surface := layer.surface_at(x, z)):
                surfaces.append(surface if surface[0] <= y + STEP else (surface[0], False))
        height, is_walkable = max(surfaces)
        return height if is_walkable and height > -math.inf else None


class Game:
    def __init__(self, path: Path, feet: Point | None) -> None:
        self.shader = rl.load_shader_from_memory(VERTEX_SHADER, FRAGMENT_SHADER)
        self.models: dict[Path, Any] = {}
        self.used: set[tuple[str, str]] = set()  # Pickups that were taken and triggers that fired, by level and id.
        self.message = "walk with WASD, and find the key"
        level = Level(path)
        self.enter(level, feet or next((start.position for start in level.of_kind("player_start")), [0, 0, 0]))

    def enter(self, level: Level, feet: Point) -> None:
        level.follow_editor()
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

    def report_player(self) -> None:
        """The folder is there only once Levelsmith has been live."""
        with contextlib.suppress(OSError):
            report = json.dumps({"level": self.level.name, "position": self.feet})
            (self.level.root / ".levelsmith/live/player.json").write_text(report)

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
                level.follow_editor()  # The door on the other side may have been moved.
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
        for key in ("geometry", "tile_geometry") if level.has_tile_mesh else ("geometry",):
            if key in level.settings:
                self.draw_model(level.path.parent / level.settings[key], rl.matrix_identity())
        for layer in level.layers:  # A storey above the player would hide them.
            if not level.has_tile_mesh and layer.height < y + HEADROOM:
                layer.draw_with(lambda file, matrix: self.draw_model(level.root / file, matrix))
        for entity in level.entities.values():
            if entity.fields.get("model") and (level.name, entity.id) not in self.used:
                self.draw_model(level.root / entity.fields["model"], entity.matrix)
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
        game.level.follow_editor()
        right = held(key.KEY_D, key.KEY_RIGHT) - held(key.KEY_A, key.KEY_LEFT)
        back = held(key.KEY_S, key.KEY_DOWN) - held(key.KEY_W, key.KEY_UP)
        game.walk(right, back, min(rl.get_frame_time(), 0.05))  # A long frame must not jump over a wall.
        game.report_player()
        rl.begin_drawing()
        game.draw()
        rl.end_drawing()
    rl.close_window()


if __name__ == "__main__":
    main()
