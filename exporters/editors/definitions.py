"""The kinds and level fields that a map defines, and adding them to a project."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ...core.files.disk import write_atomically
from ...core.geometry.numbers import round_lengths
from ...core.geometry.space import Space
from ...core.model.fields import Field
from ...core.model.kinds import Kind
from ...core.parsing.tables import Table
from ...core.parsing.toml_editing import KeyPath, with_tables
from ...core.project.kind_tables import read_kinds, read_level_fields
from ...core.project.settings import Project
from ...core.project_file.editing import edited
from ...core.project_file.loading import load_project, project_for
from ...core.project_file.presets import Preset, create_project
from ...core.values import RawMap
from ...core.vectors import vec3


@dataclass(frozen=True)
class Definitions:
    space: Space
    kinds: dict[str, RawMap]
    """As the project file spells them."""
    level_fields: dict[str, RawMap]
    paths: list[str]
    """Of all the files that the map names, as its levels spell them."""

    @classmethod
    def from_text(cls, text: str) -> "Definitions":
        data = json.loads(text)
        return cls(Space(**data["space"]), data["kinds"], data["level_fields"], data.get("paths", []))

    def to_text(self) -> str:
        return json.dumps(asdict(self))

    def applied_to(self, project: Project) -> Project:
        """Return the project as it would be with these definitions."""
        kinds, fields = self._lacking(project)
        if not kinds and not fields:
            return project
        root = Table({"kinds": kinds, "level": {"fields": fields}})
        all_kinds = read_kinds(root, project.kinds, project.space, project.scope)
        level_fields = read_level_fields(root, project.level_fields, replace(project.scope, kinds=list(all_kinds)))
        return replace(project, kinds=all_kinds, level_fields=level_fields)

    def add_to_file(self, project: Project) -> Path | None:
        """Write what the project lacks into its file, and return that if it changed."""
        kinds, fields = self._lacking(project)
        if not kinds and not fields:
            return None
        tables: dict[KeyPath, RawMap] = {("level", "fields"): fields}
        for name, table in kinds.items():
            tables["kinds", name] = {key: value for key, value in table.items() if key != "fields"}
            tables["kinds", name, "fields"] = table["fields"]
        edit = edited(project, lambda text: with_tables(text, tables))
        write_atomically(edit.file, edit.content)
        return edit.file

    def clashes(self, project: Project) -> Iterator[str]:
        """Yield a sentence for each field that the project has in another form. The project's form stays."""
        owners = [(f'"{name}"', table["fields"], project.kind(name).fields) for name, table in self.kinds.items()]
        for owner, tables, known in (*owners, ("the level", self.level_fields, project.level_fields)):
            for name, table in tables.items():
                if name in known and (difference := _difference(table, known[name])):
                    yield f'Field "{name}" of {owner} keeps the project\'s definition, although {difference}'

    def _lacking(self, project: Project) -> tuple[dict[str, RawMap], dict[str, RawMap]]:
        kinds = {}
        for name, table in self.kinds.items():
            known = project.kinds.get(name)
            fields = {
                key: self._in_space(spec, project.space)
                for key, spec in table["fields"].items()
                if (known is None or key not in known.fields)
                and (spec.get("role") != "size" or takes_a_box(known, table["category"]))
            }
            if known is None or fields:
                kinds[name] = ({} if known else table) | {"fields": fields}
        return kinds, {name: spec for name, spec in self.level_fields.items() if name not in project.level_fields}

    def _in_space(self, spec: RawMap, space: Space) -> RawMap:
        if spec.get("role") != "size":
            return spec
        return spec | {"default": round_lengths(space.size_to_game(self.space.size_to_blender(vec3(spec["default"]))))}


def takes_a_box(kind: Kind | None, category: str) -> bool:
    """A box changes how a kind is placed and drawn, so only a new one, or one from the same editor, is given one."""
    return kind is None or (kind.category == category and kind.size_field is None)


def _difference(table: RawMap, known: Field) -> str | None:
    given, is_list = table["type"], table.get("list", False)
    fits = given == known.type or (given, known.type) in (("int", "float"), ("enum", "string"), ("string", "enum"))
    if not fits or is_list != known.is_list:
        return f"it is {'list of ' * known.is_list}{known.type} there and {'list of ' * is_list}{given} in the map"
    unknown = [value for value in table.get("values", ()) if known.values and value not in known.values]
    return f"that lacks the values {', '.join(unknown)}" if unknown else None


def keep_definitions(definitions: Definitions, folder: Path, format_name: str, space: Space) -> Path | None:
    """Add definitions to a folder's project, which is started if there is none. Return its file if that changed."""
    project = project_for(folder)
    if project.root is None and definitions.applied_to(project) is not project:
        project = load_project(create_project(folder, Preset("", "", format_name, levels=".", space=space)))
    return definitions.add_to_file(project)
