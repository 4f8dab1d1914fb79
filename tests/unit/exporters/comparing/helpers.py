"""A small town, and the commands run on versions of it."""

import copy
import json
from pathlib import Path

from levelsmith.cli import main


def entity(id, kind, position, **fields):
    return {"id": id, "name": id.title(), "kind": kind, "position": position, "tags": [], "fields": fields}


def ref(id, level="town"):
    return {"level": level, "entity": id}


TOWN = {
    "levelsmith": 1,
    "id": "t0wn",
    "name": "town",
    "settings": {"grid": {"tile": 1}},
    "entities": [
        entity("gate", "door", [0, 1, 0], target=ref("hatch"), one_way=False),
        entity("hatch", "door", [4, 1, 0], target=None),
        entity("nest", "spawner", [2, 0, 2], count=1),
        entity("well", "prop", [8, 0, 2]),
    ],
    "layers": [
        {
            "name": "ground",
            "height": 0,
            "tile": 1,
            "origin": [0, 0],
            "palette": [{"name": "grass", "walkable": True}],
            "rows": [[1, 1, 1], [1, 1, 1]],
        }
    ],
}


class Version:
    """A copy of a level to edit."""

    def __init__(self, data=TOWN):
        self.data = copy.deepcopy(data)

    def __getitem__(self, id):
        return next(entity for entity in self.data["entities"] if entity["id"] == id)

    def ids(self):
        return [entity["id"] for entity in self.data["entities"]]

    def add(self, *arguments, **fields):
        self.data["entities"].append(entity(*arguments, **fields))
        self.data["entities"].sort(key=lambda entity: entity["id"])

    def remove(self, id):
        self.data["entities"].remove(self[id])

    def paint(self, column, row, name):
        layer = self.data["layers"][0]
        if name and name not in [entry["name"] for entry in layer["palette"]]:
            layer["palette"].append({"name": name, "walkable": True})
        layer["rows"][row][column] = [None, *(entry["name"] for entry in layer["palette"])].index(name)

    def tiles(self):
        layer = self.data["layers"][0]
        names = [None, *(entry["name"] for entry in layer["palette"])]
        return [[names[number] for number in row] for row in layer["rows"]]

    def save(self, path):
        Path(path).write_text(json.dumps(self.data, indent=2), encoding="utf-8")
        return str(path)


def merged(ours, theirs, base=None):
    """Return the command's exit status, and the level that it wrote."""
    files = [
        version.save(f"{name}.json") for name, version in zip("bot", (base or Version(), ours, theirs), strict=True)
    ]
    return main(["merge", *files]), Version(json.loads(Path("o.json").read_bytes()))


def merged_text(base, ours, theirs, suffix):
    for name, text in zip("bot", (base, ours, theirs), strict=True):
        Path(name + suffix).write_text(text, encoding="utf-8")
    status = main(["merge", *(name + suffix for name in "bot"), "-o", "merged" + suffix])
    return status, Path("merged" + suffix).read_text(encoding="utf-8")
