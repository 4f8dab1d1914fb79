"""A game of two .blends, whose doors lead to each other."""

import json
from pathlib import Path

import bpy

from levelsmith import api

from .helpers import add_cube, open_blend, place, save, start_over


def make_game():
    """Leave town.blend open, with its door active and everything exported."""
    Path("levelsmith.toml").write_text('start = "town"  # first\n')
    for name, door in (("town", "Gate"), ("house", "Front")):
        start_over()
        bpy.context.scene.name = name
        save(f"{name}.blend")
        if name == "town":
            add_cube("Floor")
        place("door", door, (1, 0, 0))
        bpy.ops.levelsmith.export()
        save(f"{name}.blend")
    for name, other in (("house", "town"), ("town", "house")):
        open_blend(f"{name}.blend")
        api.set_field(bpy.context.object, "target", {"level": other, "entity": level_file(other)["entities"][0]["id"]})
        bpy.ops.levelsmith.export()
        save(f"{name}.blend")


def files():
    return {path.name: path.read_bytes() for path in Path("levels").iterdir()}


def level_file(name):
    return json.loads(Path(f"levels/{name}.json").read_bytes())


def entity_in_file(level, name):
    return next(entity for entity in level_file(level)["entities"] if entity["name"] == name)


def target_in_file(level, name):
    """Follow a door's link as a game would, and return the names of the level and the door."""
    ref = entity_in_file(level, name)["fields"]["target"]
    return ref["level"], next(e["name"] for e in level_file(ref["level"])["entities"] if e["id"] == ref["entity"])


def rename(old, new):
    bpy.ops.levelsmith.rename_level(level=old, name=new)
