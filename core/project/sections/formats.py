"""`[formats.NAME]`: the layouts of a game's own level files. Naming `pvg` changes only the keys that are given."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, Self

from ...parsing.tables import Table
from ...values import RawMap
from ..layout_tables import keys_in, read_lists, refuse_overlap
from ..layouts import Layout, split_keys
from ..settings import Project, Section

BUILT_IN_LAYOUTS = ("pvg", "threejs", "playcanvas", "hazel")
WRITTEN_IN_CODE = ("json", "yaml", "babylon", "helios", "ldtk", "tiled")
_SUFFIXES = {"json": ".json", "sjson": ".json", "yaml": ".yaml", "yaml_documents": ".yaml"}


@dataclass(frozen=True, eq=False)
class Layouts(Section):
    by_name: dict[str, Layout]
    own: tuple[str, ...]
    """Those that the project file has a table for."""

    @classmethod
    def read(cls, root: Table, project: Project) -> Self:
        own = {name: table.data for name, table in root.tables("formats")}
        for name in own:
            if name in WRITTEN_IN_CODE or not re.fullmatch(r"[\w-]+", name):
                raise root.error(f"formats.{name}", "a layout needs a name of its own, in one word")
        tables = {name: _whole(name, own.get(name)) for name in dict.fromkeys((*BUILT_IN_LAYOUTS, *own))}
        return cls({name: read_layout(name, data, project) for name, data in tables.items()}, tuple(own))


def kind_of_list(layout: str, table: RawMap, name: str) -> str:
    """Return the kind of a list's entries, from its layout's table in the project file."""
    return str(_whole(layout, table)["lists"][name].get("kind", name))


@cache
def built_in_table(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parents[1] / "builtin_layouts" / f"{name}.toml").read_text("utf-8"))


def _whole(name: str, own: RawMap | None) -> RawMap:
    """A project's layout may be older than a built-in one of its name, so all but `pvg` have to ask for theirs."""
    if own is None:
        return built_in_table(name)
    base = own.get("based_on", "pvg" if name == "pvg" else None)
    whole: RawMap = _overlaid(built_in_table(base), own) if base in BUILT_IN_LAYOUTS else own
    return whole


def _overlaid(below: Any, above: Any) -> Any:
    if not (isinstance(below, dict) and isinstance(above, dict)):
        return above
    return below | {key: _overlaid(below.get(key), value) for key, value in above.items()}


def read_layout(name: str, data: RawMap, project: Project) -> Layout:
    table = Table(data, f"formats.{name}")
    table.choice("based_on", None, BUILT_IN_LAYOUTS)
    table.table("checks")  # They are read with the project's own.
    syntax = table.choice("syntax", "json", _SUFFIXES)
    settings, scenes = table.table("settings"), table.text("scenes", "")
    layout = Layout(
        name=name,
        label=table.text("label", name),
        syntax=syntax,
        suffixes=tuple(suffix.lower() for suffix in table.texts("suffixes", (_SUFFIXES[syntax],))),
        space=table.space("space", project.space),
        scenes=split_keys(scenes) if scenes else None,
        level_name=keys_in(table, "name", "name"),
        vectors=table.choice("vectors", "list", ("list", "map")),
        ids=table.choice("ids", "text", ("text", "numbers", "uuid", "random", "index")),
        typed_numbers=table.flag("typed_numbers", default=True),
        omit_defaults=table.flag("omit_defaults", default=False),
        settings={key: keys_in(settings, key) for key in settings.data},
        geometry_file=table.file_path("geometry_file"),
        plain_geometry=table.flag("plain_geometry", default=False),
        new_file=table.table("new_file").data,
        lists=read_lists(table, project),
    )
    table.finish()
    if not layout.lists:
        raise table.error("lists", f'a layout needs some, such as [formats.{name}.lists.doors] with kind = "door"')
    if not layout.suffixes or not all(re.fullmatch(r"\.[\w-]+", suffix) for suffix in layout.suffixes):
        raise table.error("suffixes", 'give endings of file names, such as [".json"]')
    if layout.geometry_file and not _is_model_pattern(layout.geometry_file):
        raise table.error("geometry_file", 'give a path inside the project, such as "models/{level}.glb"')
    paths = [container.path for container in layout.containers]
    if () in paths and len(paths) > 1:
        raise table.error("lists", "the file's root is a list's path, so no list can have another")
    refuse_overlap(table, "lists", [layout.level_name, *layout.settings.values(), *paths])
    return layout


def _is_model_pattern(pattern: str) -> bool:
    path = PurePosixPath(pattern)
    inside = not path.is_absolute() and ".." not in path.parts and not re.search(r"[:\x00]", pattern)
    return inside and path.suffix == ".glb" and "{level}" in pattern
