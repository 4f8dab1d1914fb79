"""The level that the entity benchmarks share: every built-in kind and one of the game's own, with fields and links."""

import importlib
import json
import math
import random
import shutil
import string
from pathlib import Path
from typing import Any

import bpy

ENTITIES = 10_000
NAME = "big"
PACKAGE = "bl_ext.user_default.levelsmith"

_PROJECT = """\
format = "{format}"

[kinds.chest]
fields.gold = {{ type = "int", default = 10, min = 0 }}
fields.loot = {{ type = "enum", values = ["sword", "potion", "key"], list = true }}
fields.guard = {{ type = "ref", kinds = ["spawner"] }}

[components.Health]
fields.max = {{ type = "int", default = 10, min = 1 }}
"""
_SPACING = 4
_KINDS_OF_A_ROOM = ("door", "door", "trigger", "spawner", "chest", "collider", "collider", "prop", "prop", "prop")
_LIGHT_EVERY = 50


def new_project(format: str, count: int = ENTITIES, name: str = "") -> Path:
    """Start in an empty file, make a project in a folder of its own, and return its level's file."""
    bpy.ops.wm.read_homefile(use_empty=True)
    root = Path(name or f"{format}-{count}").resolve()
    shutil.rmtree(root, ignore_errors=True)
    (root / "levels").mkdir(parents=True)
    (root / "levelsmith.toml").write_text(_PROJECT.format(format=format), encoding="utf-8")
    source, level_file = root / "source.json", root / "levels" / f"{NAME}.{format}"
    source.write_text(json.dumps(level_data(count)), encoding="utf-8")
    command_line("convert", source, "-o", level_file.parent, "--format", format)
    return level_file


def import_level(level_file: Path) -> None:
    """Import through the operator, and wait until Blender has evaluated the new scene."""
    bpy.ops.import_scene.levelsmith(filepath=str(level_file))
    bpy.context.view_layer.update()


def blend_of(level_file: Path) -> str:
    return str(level_file.parent.parent / f"{NAME}.blend")


def move_one() -> None:
    bpy.data.objects["Door 10"].location.x += 0.25
    bpy.context.view_layer.update()


def command_line(*arguments: object, status: int = 0) -> None:
    if installed("cli").main([str(argument) for argument in arguments]) != status:
        raise RuntimeError(f"levelsmith {arguments[0]} did not end with status {status}")


def level_data(count: int) -> dict[str, Any]:
    """Half of the entities are snapped to the grid and to quarter turns, and the rest stand anyhow."""
    chance = random.Random(count)
    ids = ["".join(chance.choices(string.ascii_lowercase + string.digits, k=8)) for _ in range(count)]
    side = math.isqrt(count) + 1
    entities: list[dict[str, Any]] = []
    for number, entity_id in enumerate(ids):
        place = number % len(_KINDS_OF_A_ROOM)
        kind = "light" if number % _LIGHT_EVERY == _LIGHT_EVERY - 1 else _KINDS_OF_A_ROOM[place]
        kind = {8: "player_start", 9: "camera"}.get(number, kind)
        is_snapped = chance.random() < 0.5
        x, z = (_SPACING * cell + (0 if is_snapped else round(chance.random(), 4)) for cell in divmod(number, side))
        half_turn = math.pi / 4 * chance.randrange(-1, 3) if is_snapped else chance.uniform(-1.5, 1.5)
        room = [{"level": NAME, "entity": other} for other in ids[number - place : number - place + 5]]
        entities.append(
            {
                "id": entity_id,
                "name": f"{kind.title()} {number}",
                "kind": kind,
                "position": [x, 1, z],
                "rotation": [0, round(math.sin(half_turn), 6), 0, round(math.cos(half_turn), 6)],
                "tags": ["outdoors"] if number % 4 == 0 else [],
                "fields": _fields(kind, place, room, chance),
                "components": {"Health": {"max": chance.randrange(1, 100)}} if kind == "chest" else {},
            }
        )
    entities.sort(key=lambda entity: entity["id"])
    grid = {"tile": 1}
    return {"levelsmith": 1, "id": "benchmrk", "name": NAME, "settings": {"grid": grid}, "entities": entities}


def _fields(kind: str, place: int, room: list[dict[str, str]], chance: random.Random) -> dict[str, Any]:
    """`room` links to the two doors, the trigger, the spawner and the chest that belong together."""
    size = [chance.randrange(1, 9) / 4 for _ in range(3)]
    door = {"size": [1, 2, 0.25], "target": room[place == 0], "arrival": [0, -1, 1], "one_way": False, "key": room[4]}
    by_kind: dict[str, dict[str, Any]] = {
        "door": door,
        "trigger": {"size": size, "event": f"event_{chance.randrange(100)}", "once": True, "targets": room[3:]},
        "spawner": {"spawns": "bat", "count": chance.randrange(1, 9), "radius": size[0], "interval": 1.5},
        "chest": {"gold": chance.randrange(1000), "loot": ["sword", "key"], "guard": room[3]},
        "collider": {"size": size, "walkable": False},
        "prop": {"model": ""},
        "light": {"type": "point", "color": [1, 0.8, 0.6], "intensity": 10, "range": 10, "angle": 45},
    }
    return by_kind.get(kind, {})


def installed(module: str) -> Any:
    return importlib.import_module(f"{PACKAGE}.{module}")
