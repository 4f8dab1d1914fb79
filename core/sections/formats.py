"""`[formats.NAME]`: the layouts of a game's own level files. Naming `pvg` changes only the keys that are given."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path, PurePosixPath
from typing import Any, Self

from ..errors import suggest
from ..layouts import EntityList, Keys, Layout, Slot
from ..level import Values
from ..project import Project, Section
from ..rotations import EULER_ORDERS
from ..tables import Table

_WRITTEN_IN_CODE = ("json", "yaml", "babylon", "helios", "ldtk", "tiled")
_SUFFIXES = {"json": ".json", "sjson": ".json", "yaml": ".yaml"}


@dataclass(frozen=True, eq=False)
class Layouts(Section):
    by_name: dict[str, Layout]

    @classmethod
    def read(cls, root: Table, project: Project) -> Self:
        tables = {"pvg": Table({}, "formats.pvg")} | dict(root.tables("formats"))
        for name in tables:
            if name in _WRITTEN_IN_CODE or not re.fullmatch(r"[\w-]+", name):
                raise root.error(f"formats.{name}", "a layout needs a name of its own, in one word")
        tables["pvg"] = Table(_overlaid(_pvg(), tables["pvg"].data), "formats.pvg")
        return cls({name: _read_layout(name, table, project) for name, table in tables.items()})


def kind_of_list(layout: str, name: str, written: Values) -> str:
    """Return the kind of a list's entries, from its table in the project file."""
    inherited = _pvg()["lists"].get(name, {}) if layout == "pvg" else {}
    return str((inherited | written).get("kind", name))


@cache
def _pvg() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent.parent / "pvg_layout.toml").read_text(encoding="utf-8"))


def _overlaid(below: Any, above: Any) -> Any:
    if not (isinstance(below, dict) and isinstance(above, dict)):
        return above
    return below | {key: _overlaid(below.get(key), value) for key, value in above.items()}


def _read_layout(name: str, table: Table, project: Project) -> Layout:
    syntax = table.choice("syntax", "json", _SUFFIXES)
    settings = table.table("settings")
    layout = Layout(
        name=name,
        label=table.text("label", name),
        syntax=syntax,
        suffixes=tuple(suffix.lower() for suffix in table.texts("suffixes", (_SUFFIXES[syntax],))),
        space=table.space("space", project.space),
        level_name=_keys(table, "name", "name"),
        vectors=table.choice("vectors", "list", ("list", "map")),
        rotations=table.choice("rotations", "euler", ("euler", "yaw", "xyzw", "wxyz")),
        angles=table.choice("angles", "degrees", ("degrees", "radians")),
        euler_order=table.choice("euler_order", "XYZ", EULER_ORDERS),
        ids=table.choice("ids", "text", ("text", "numbers")),
        settings={key: _keys(settings, key) for key in settings.data},
        geometry_file=table.text("geometry_file", "").replace("\\", "/"),
        plain_geometry=table.flag("plain_geometry", default=False),
        new_file=table.table("new_file").data,
        lists=tuple(filter(None, (_read_list(key, part, project) for key, part in table.tables("lists")))),
    )
    table.finish()
    if not layout.lists:
        raise table.error("lists", f'a layout needs some, such as [formats.{name}.lists.doors] with kind = "door"')
    if not layout.suffixes or not all(re.fullmatch(r"\.\w+", suffix) for suffix in layout.suffixes):
        raise table.error("suffixes", 'give endings of file names, such as [".json"]')
    if layout.geometry_file and not _is_model_pattern(layout.geometry_file):
        raise table.error("geometry_file", 'give a path inside the project, such as "models/{level}.glb"')
    places = [layout.level_name, *layout.settings.values(), *dict.fromkeys(part.path for part in layout.lists)]
    _refuse_overlap(table, "lists", places)
    return layout


def _is_model_pattern(pattern: str) -> bool:
    path = PurePosixPath(pattern)
    inside = not path.is_absolute() and ".." not in path.parts and not re.search(r"[:\x00]", pattern)
    return inside and path.suffix == ".glb" and "{level}" in pattern


def _read_list(name: str, table: Table, project: Project) -> EntityList | None:
    kind = table.text("kind", name)
    if kind not in project.kinds:
        raise table.error("kind", f'"{kind}" is not a kind. {suggest(kind, project.kinds)}')
    specs, fields, when = project.kinds[kind].fields, table.table("fields"), table.table("when")
    for part in (fields, when):
        for field in part.data.keys() - specs.keys():
            raise part.error(field, f"a {kind} has no such field. {suggest(field, specs)}")
    slots = {field: _slot(fields, field, type=specs[field].type) for field in fields.data}
    found = EntityList(
        path=_keys(table, "path", name),
        kind=kind,
        match=table.table("match").data,
        when=when.data,
        id=_keys(table, "id"),
        name=_keys(table, "name", "name"),
        unique_names=table.flag("unique_names", default=False),
        position=_slot(table, "position", "position"),
        rotation=_keys(table, "rotation"),
        scale=_slot(table, "scale"),
        tags=_keys(table, "tags"),
        components=_keys(table, "components"),
        fields={field: slot for field, slot in slots.items() if slot.paths},
    )
    table.finish()
    _refuse_overlap(table, "fields", found.paths)
    return found if found.path else None


def _keys(table: Table, key: str, default: str = "") -> Keys:
    return _split(table.text(key, default))


def _split(text: str) -> Keys:
    return tuple(text.split(".")) if text else ()


def _slot(table: Table, key: str, default: str = "", type: str = "vec3") -> Slot:
    given = table.data.get(key)
    if isinstance(given, list):
        axes = table.texts(key)
        if len(axes) != 3 or not all(axes) or type not in ("vec3", "color"):
            raise table.error(key, 'only a vector takes a list of keys, and then three, such as ["x", "y", "z"]')
        return Slot(axes=tuple(map(_split, axes)))
    if not isinstance(given, dict):
        return Slot(_keys(table, key, default))
    part = table.table(key)
    if type == "ref":
        slot = Slot(_keys(part, "entity"), level=_keys(part, "level"))
    else:
        slot = Slot(_keys(part, "key"), factor=part.positive("factor", 1))
    part.finish()
    if not slot.keys:
        raise part.error("entity" if type == "ref" else "key", "it is missing")
    return slot


def _refuse_overlap(table: Table, key: str, places: list[Keys]) -> None:
    for first, second in combinations(filter(None, places), 2):
        if first[: len(second)] == second[: len(first)]:
            raise table.error(key, f'two values would share the key "{".".join(min(first, second))}". Rename one')
