"""What a level holds, and what a merge must make of it. Nothing here uses Levelsmith.

A level is its *facts*: by each thing's name, its values, in metres and whatever the project calls its fields. The
names of things that are no entity start with `~`.
"""

import json
import re
import tomllib
from dataclasses import dataclass
from pathlib import PurePosixPath

import yaml

LEVELS = ("town", "cave")
"""A renamed level gets a number after its name, as a renamed field does."""
LINKED = "Ghost"
"""The entity that comes from a library. It is no fact, because the scene lacks it while the library is away."""
ROOT = "~root"
SHARED = ("Lamp", "Guard")
"""What both levels have: one object, and one prefab's member."""


def level_key(name):
    return re.sub(r"\d+$", "", name)


def money_in(values):
    """Return the one value that is under any of the field's names."""
    found = {name: value for name, value in values.items() if name.startswith("gold")}
    assert len(found) == 1, f"the field was not renamed exactly once: {found}"
    return next(iter(found.values()))


def entities_of(facts):
    return {name: values for name, values in facts.items() if name[0] != "~"}


def others_of(facts):
    return {name: values for name, values in facts.items() if name[0] == "~"}


def merged(base, mine, theirs, side="mine"):
    """Return the merge, in which `side` wins each conflict, and the names of the things that have one."""
    conflicts = set()

    def pick(name, old, one, other):
        if one == other or other == old:
            return one
        if one == old:
            return other
        if isinstance(one, dict) and isinstance(other, dict):
            return by_key(name, old or {}, one, other)
        conflicts.add(name)
        return one if side == "mine" else other

    def by_key(name, old, one, other):
        values = {key: pick(name or key, old.get(key), one.get(key), other.get(key)) for key in one | other}
        return {key: value for key, value in values.items() if value is not None}

    return by_key(None, base, mine, theirs), conflicts


@dataclass(frozen=True)
class Tree:
    """The files of a folder or a commit, by their paths."""

    files: dict

    @property
    def project(self):
        return tomllib.loads(self.files["levelsmith.toml"].decode())

    @property
    def money(self):
        (name,) = (name for name in self.project["kinds"]["chest"]["fields"] if name.startswith("gold"))
        return name

    def path_of(self, level):
        paths = [path for path in self.files if level_key(PurePosixPath(path).stem) == level]
        assert len(paths) == 1, f"{level} is not in one file: {paths}"
        return paths[0]

    def data_of(self, level):
        path = self.path_of(level)
        return (json.loads if path.endswith(".json") else yaml.safe_load)(self.files[path])

    def facts_of(self, level):
        data = self.data_of(level)
        units = data.get("space", {}).get("units_per_meter", 1)
        facts = {ROOT: {key: value for key, value in data.items() if key.startswith("weather")}}
        entries = entries_in(data)
        assert len({entry["name"] for entry in entries}) == len(entries), f"{level} has something twice: {entries}"
        assert (LINKED in {entry["name"] for entry in entries}) == (level == "cave")
        for entry in entries:
            values = entry.get("fields", entry)
            if entry.get("type") == "music":
                facts[f"~{entry['name']}"] = {"volume": entry["volume"]}
            elif entry["name"] != LINKED:
                x, reach = (round(length / units, 3) for length in (entry["position"][0], values["reach"]))
                facts[entry["name"]] = {"x": x, "gold": money_in(values), "reach": reach}
        return facts

    @property
    def facts(self):
        return {level: self.facts_of(level) for level in LEVELS}


def entries_in(data):
    return data["things" if "things" in data else "entities"]


def edited(tree, level, action, name, number):
    """Return a level's text after an edit by hand or by the game's own tools. `number` has never been used."""
    data, units = tree.data_of(level), tree.data_of(level).get("space", {}).get("units_per_meter", 1)
    entries, is_layout = entries_in(data), "things" in data
    entry = next(entry for entry in entries if entry["name"] == name)
    values = entry.get("fields", entry)
    if action == "weather":
        key = f"weather{number % 2}"
        data.pop(key) if key in data and number % 3 == 0 else data.update({key: number})
    elif action == "delete":
        entries.remove(entry)
    elif action == "add":
        new = {"name": f"Chest{number}", "position": [number * units, 0, 0]}
        values = {"gold" if is_layout else tree.money: number, "reach": units}
        if is_layout and number % 2:
            entries.insert(0, {"type": "music", "name": f"Music{number}", "volume": number})
        elif is_layout:
            own_id = {"id": f"hand{number}"} if "id" in tree.project["formats"]["own"]["lists"]["chests"] else {}
            entries.append({"type": "chest", **own_id, **new, **values})
        else:
            entries.append({"id": f"hand{number}", "kind": "chest", **new, "fields": values})
    elif entry.get("type") == "music":
        entry["volume"] = number
    elif action == "x":
        entry["position"] = [number * units, *entry["position"][1:]]
    else:
        (key,) = (key for key in values if key.startswith(action))
        values[key] = number * (units if action == "reach" else 1)
    if tree.path_of(level).endswith(".json"):
        return json.dumps(data, indent=1) + "\n"
    return yaml.safe_dump(data, sort_keys=False)
