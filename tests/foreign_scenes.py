"""One small level in each of the shapes that other people's engines have, and the real files beside the checkout."""

import json
import math
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared" / "scenes"
REAL = ("cyberpimp", "donut", "gplevel", "hazel-dev", "piccolo", "playcanvas", "stride")


class Thing(NamedTuple):
    name: str
    parent: str | None
    position: list[float]
    world: list[float]
    degrees: float = 0.0
    """About Y, as all turns here are."""
    scale: float = 1.0

    @property
    def number(self):
        return THINGS.index(self) + 1

    @property
    def id(self):
        return uuid(self.number)

    @property
    def children(self):
        return [thing for thing in THINGS if thing.parent == self.name]

    @property
    def parent_id(self):
        return next((thing.id for thing in THINGS if thing.name == self.parent), None)

    @property
    def quaternion(self):
        half = math.radians(self.degrees) / 2
        return [0.0, round(math.sin(half), 7), 0.0, round(math.cos(half), 7)]


# A quarter turn about Y takes (x, y, z) to (z, y, -x).
THINGS = [
    Thing("Tower", None, [4.0, 0.0, 2.0], [4.0, 0.0, 2.0], degrees=90.0, scale=2.0),
    Thing("Mast", "Tower", [15.0, 0.5, 0.0], [4.0, 1.0, -28.0], scale=0.01),
    Thing("Flag", "Mast", [0.0, 50.0, 900.0], [22.0, 2.0, -28.0], degrees=45.0),
    Thing("Rock", None, [-6.5, 0.0, 9.0], [-6.5, 0.0, 9.0]),
    Thing("Well", None, [12.0, 0.25, -3.0], [12.0, 0.25, -3.0], degrees=180.0),
]
TOPS = [thing for thing in THINGS if thing.parent is None]


def uuid(number):
    return f"{number:08x}-7c1e-4b2a-9d3f-5a6b7c8d9e0f"


def axes(numbers, names="xyzw"):
    return dict(zip(names, numbers, strict=False))


def components_as_keys():
    entries = (
        f"""\
  - Entity: {17000000000000000000 + it.number * 98765432109876543}
    TagComponent:
      Tag: {it.name}
    TransformComponent:
      Translation: {it.world}
      Rotation: [0, {math.radians(it.degrees):.9g}, 0]
      Scale: [{it.scale:g}, {it.scale:g}, {it.scale:g}]
    BodyComponent:
      Mass: 2.0
"""
        for it in THINGS
    )
    return "Scene: Untitled\nEntities:\n" + "".join(entries)


def unnamed_actors():
    def actor(it):
        properties = {"position": it.world, "rotation": it.quaternion, "scale": it.scale}
        body = {"type": "BodyComponent", "properties": {"mass": 2.0}}
        return {"type": "Actor", "properties": properties, "components": [body]}

    return {"version": 1, "actors": list(map(actor, THINGS))}


def transform_as_component():
    def entry(it):
        rotation = axes(it.quaternion) if it.degrees else {}
        transform = {"position": axes(it.world), "rotation": rotation, "scale": axes([it.scale] * 3)}
        parts = {"TransformComponent": {"transform": transform}, "BodyComponent": {"mass": 2.0}}
        return {"name": it.name, "parts": [{"$typeName": name, "$context": part} for name, part in parts.items()]}

    return {"objects": list(map(entry, THINGS))}


def defaults_left_out():
    def entry(it):
        optional = ({"rotation": it.quaternion} if it.degrees else {}) | (
            {"scaling": it.scale} if it.scale != 1 else {}
        )
        return {"name": it.name, "model": it.number % 2, "translation": it.world, "mass": 2.0} | optional

    return {"models": ["stone.gltf", "wood.gltf"], "graph": list(map(entry, THINGS))}


def map_by_id():
    """This is PlayCanvas's shape."""

    def entry(it, id, parent, children):
        transform = {"position": it.position, "rotation": [0.0, it.degrees, 0.0], "scale": [it.scale] * 3}
        links = {"resource_id": id, "parent": parent, "children": [child.id for child in children]}
        return {"name": it.name, **links, **transform, "components": {"body": {"mass": 2.0}}}

    root = entry(Thing("Root", None, [0.0] * 3, []), uuid(99), None, TOPS)
    entries = [root, *(entry(it, it.id, it.parent_id or uuid(99), it.children) for it in THINGS)]
    return {"name": "Yard", "entities": {entry["resource_id"]: entry for entry in entries}}


def tagged_components():
    def flow(numbers):
        return "{" + ", ".join(f"{name}: {number}" for name, number in axes(numbers, "XYZW").items()) + "}"

    def key(number):
        return uuid(number + 0xA000_0000).replace("-", "")

    def entry(it):
        children = "".join(f"\n{' ' * 28}{key(c.number)}: ref!! {uuid(c.number + 16)}" for c in it.children)
        return f"""\
        -   Entity:
                Id: {it.id}
                Name: {it.name}
                Components:
                    {key(it.number + 16)}: !TransformComponent
                        Id: {uuid(it.number + 16)}
                        Position: {flow(it.position)}
                        Rotation: {flow(it.quaternion)}
                        Scale: {flow([it.scale] * 3)}
                        Children:{children or " {}"}
                    {key(it.number + 32)}: !Game.Body,Game
                        Id: {uuid(it.number + 32)}
                        Mass: 2.0
"""

    roots = "".join(f"        - ref!! {it.id}\n" for it in TOPS)
    return f"!SceneAsset\nHierarchy:\n    RootParts:\n{roots}    Parts:\n" + "".join(map(entry, THINGS))


def list_at_the_root():
    def entry(it):
        transform = {"position": axes(it.position), "rotation": axes([0.0, it.degrees, 0.0])}
        transform["scale"] = axes([it.scale] * 3)
        links = {"UUID": it.id, "parentUUID": it.parent_id or ""}
        return {"name": it.name, **links, "transform": transform, "components": [{"type": 3, "mass": 2.0}]}

    return list(map(entry, THINGS))


def nested_matrices():
    """This is three.js's shape."""

    def entry(it):
        cos, sin = (round(it.scale * part(math.radians(it.degrees)), 12) for part in (math.cos, math.sin))
        matrix = [cos, 0, -sin, 0, 0, it.scale, 0, 0, sin, 0, cos, 0, *it.position, 1]
        own = {"uuid": it.id, "type": "Group", "name": it.name, "userData": {"body": {"mass": 2.0}}, "matrix": matrix}
        return own | ({"children": list(map(entry, it.children))} if it.children else {})

    scene = {"uuid": uuid(99), "type": "Scene", "children": list(map(entry, TOPS))}
    return {"metadata": {"version": 4.6, "type": "Object"}, "object": scene}


SHAPES = (
    *(components_as_keys, unnamed_actors, transform_as_component, defaults_left_out),
    *(map_by_id, tagged_components, list_at_the_root, nested_matrices),
)


def all_foreign_scenes():
    """Return parameters for `foreign_scene`."""
    marks = [] if SHARED.is_dir() else [pytest.mark.skip(reason="there is no ../shared/scenes")]
    return [*(pytest.param(it, id=it.__name__) for it in SHAPES), *(pytest.param(it, marks=marks) for it in REAL)]


def foreign_scene(which):
    """Put a shape's file, or a real one, into the current folder. Return it, and its entities' world positions."""
    if which in REAL:
        expected = next(it for it in json.loads((SHARED / "expected.json").read_bytes()) if it["slug"] == which)
        path = Path(Path(expected["path"]).name)
        shutil.copyfile(SHARED / which / path, path)
        return path, expected["positions"]
    content = which()
    path = Path("yard.scene" if isinstance(content, str) else "yard.json")
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2) + "\n")
    return path, [thing.world for thing in THINGS] + [[0, 0, 0]] * (which is map_by_id)
