"""The commented project files that a new project starts from."""

import json
from dataclasses import dataclass
from pathlib import Path

from ..errors import LevelError
from ..files.disk import write_atomically
from ..geometry.space import DEFAULT_SPACE, Space
from ..project.settings import PROJECT_FILE_NAME, PROJECT_VERSION


@dataclass(frozen=True)
class Preset:
    label: str
    help: str
    format: str = "json"
    levels: str = "levels"
    space: Space = DEFAULT_SPACE
    move_meters: float = 0.25
    always_snap: bool = True
    grid_size: tuple[int, int] | None = None
    start: str | None = None


PRESETS = {
    "default": Preset("Default", "Y up, metres, an unbounded grid"),
    "isometric": Preset(
        "Isometric", "Z up, 64 units a tile, 20 by 20 cells", space=Space("z", "right", 64), grid_size=(20, 20)
    ),
    "pvg": Preset("PVG", "The Odin and raylib RPG of Program Video Games", "pvg", "assets/scenes"),
    "babylon": Preset("Babylon", "BabylonJS Market's entities and components", "babylon", "public/scenes"),
    "helios": Preset(
        "Helios",
        "A project of the Helios engine",
        "helios",
        "Assets/Scenes",
        move_meters=0.5,
        always_snap=False,
        start="Main_Scene",
    ),
    "threejs": Preset("three.js", "Scenes that three.js's ObjectLoader reads", "threejs", "public/scenes"),
    "playcanvas": Preset("PlayCanvas", "Scenes that the PlayCanvas engine loads", "playcanvas", "scenes"),
    "hazel": Preset("Hazel", "The Hazel engine, and those that began as it did", "hazel", "Assets/Scenes"),
}


def project_text(preset: Preset, start: str | None = None) -> str:
    units = preset.space.units_per_meter
    start_line = f"start = {json.dumps(start, ensure_ascii=False)}" if start else '# start = "town"'
    size_line = f"size = {list(preset.grid_size)}" if preset.grid_size else "# size = [20, 20]"
    engine_part = Path(__file__).with_name("preset_parts") / f"{preset.format}.toml"
    return f"""\
# A Levelsmith project. Every key is optional, and lengths are in the game's units.
version = {PROJECT_VERSION}

# The format of the level files, and their folder. Each is named after its level.
format = "{preset.format}"
levels = {json.dumps(preset.levels, ensure_ascii=False)}

# The level in which the game starts.
{start_line}

[space]
# "y": the game's axes are Blender's (x, z, -y). "z": they are Blender's own.
up = "{preset.space.up}"
# "right" or "left".
handedness = "{preset.space.handedness}"
# How many of the game's units make one Blender metre.
units_per_meter = {units:g}

[snap]
move = {preset.move_meters * units:g}
# In degrees.
rotate = 45
scale = 0.1
# Holding Ctrl does the opposite.
always = {str(preset.always_snap).lower()}

[grid]
tile = {units:g}
# A new level's bounds in cells. Without it the grid is unbounded.
{size_line}

# How F6 builds and starts the game: lists of arguments, never a shell. There is {{level}} too.
# [commands]
# build = ["dotnet", "build"]
# play = ["./game", "--scene", "{{file}}", "--at={{x}},{{y}},{{z}}"]

# A kind of the game's own. Naming a built-in kind, such as [kinds.door], adds to it.
# [kinds.chest]
# color = "#d9a441"
# fields.gold = {{ type = "int", default = 10, min = 0 }}
# fields.loot = {{ type = "enum", values = ["sword", "potion"], list = true }}
# fields.guard = {{ type = "ref", kinds = ["spawner"] }}
{engine_part.read_text(encoding="utf-8") if engine_part.is_file() else ""}"""


def create_project(folder: Path, preset: Preset, start: str | None = None) -> Path:
    """Write a project file into a folder that has none, and return its path."""
    file = folder / PROJECT_FILE_NAME
    if file.exists():
        raise LevelError(f"{file} already exists. Edit it, or choose another folder")
    write_atomically(file, project_text(preset, start).encode())
    return file
