"""A JSON Schema of Levelsmith's own level file and prefab file, with a project's kinds."""

import re

from ..core.geometry.space import HANDEDNESS, UP_AXES
from ..core.model.fields import Field, title
from ..core.model.kinds import Kind
from ..core.model.prefab_names import PREFAB
from ..core.parsing.expected import INTEGER, NUMBER, POSITIVE, TEXT, VECTOR, array_schema, object_schema
from ..core.project.sections.export import ExportOptions
from ..core.project.settings import Project
from ..core.tiles.validation import layer_schema
from ..core.values import Values, as_map
from .local_transforms import LOCAL
from .native import LEVEL_VERSION
from .prefab_file import MARK

_TEXT = TEXT.schema
_NAME = _TEXT | {"minLength": 1}
_QUATERNION = array_schema(NUMBER.schema, 4)


def level_schema(project: Project) -> Values:
    """Keys that it doesn't list are allowed everywhere, because Levelsmith keeps them."""
    kinds = {
        f"kind.{kind.name}": _fields(f"{kind.label} Fields", kind.help, kind.possible_fields)
        for kind in project.kinds.values()
    }
    components = {f"component.{name}": _fields(title(name), "", it.fields) for name, it in project.components.items()}
    grid = _object(
        tile=POSITIVE.schema,
        origin=array_schema(INTEGER.schema, 2),
        size=array_schema(INTEGER.schema | {"minimum": 1}, 2),
    )
    settings = _fields("Settings", "", project.level_fields)
    settings["properties"] = {**as_map(settings["properties"]), "geometry": _TEXT, "tile_geometry": _TEXT, "grid": grid}
    level = _object(
        levelsmith={"const": LEVEL_VERSION, "description": "The format's version"},
        id=_TEXT,
        name=_TEXT,
        space=_object(
            up={"enum": list(UP_AXES)}, handedness={"enum": list(HANDEDNESS)}, units_per_meter=POSITIVE.schema
        ),
        settings=settings,
        entities=array_schema(_link("entity")),
        layers=array_schema(_link("layer")),
    )
    mark: Values = {"const": LEVEL_VERSION, "description": "The format's version, in a prefab's file"}
    level["properties"] = as_map(level["properties"]) | {MARK: mark}
    level |= {"if": {"required": [MARK]}, "else": {"required": ["levelsmith"]}}
    ref = {"title": "Ref"} | _object("level", "entity", level=_TEXT, entity=_TEXT)
    layer = {"title": "Layer"} | layer_schema()
    definitions = {"entity": _entity(project, kinds), "components": _components(components), "layer": layer}
    definitions |= {"ref": ref, **kinds, **components}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Level", **level, "$defs": definitions}


def _entity(project: Project, kinds: dict[str, Values]) -> Values:
    """A union, because type generators pass over `if` and `then`."""
    common = _object(
        "id",
        "kind",
        "position",
        id=_NAME,
        name=_TEXT,
        parent={"type": ["string", "null"], "description": "An id. Transforms are in world space all the same"},
        position=VECTOR.schema,
        rotation=_QUATERNION | {"description": "A quaternion [x, y, z, w]"},
        scale=VECTOR.schema,
        tags=array_schema(_TEXT),
        components=_link("components"),
    )
    properties = as_map(common["properties"]) | _asked_for(project.section(ExportOptions))

    def of_kind(kind: Kind) -> Values:
        own: Values = {"kind": _TEXT | {"enum": [kind.name]}, "fields": _defined(f"kind.{kind.name}", kinds)}
        return {"title": f"{kind.label} Entity", **common, "properties": properties | own}

    return {"title": "Entity", "oneOf": list(map(of_kind, project.kinds.values()))}


def _components(components: dict[str, Values]) -> Values:
    known = {key.removeprefix("component."): _defined(key, components) for key in components}
    # Type generators pass over `if` and `then`. Stated plainly, this makes quicktype fail or lose the known ones.
    all_are_maps: Values = {"if": {"type": "object"}, "then": {"additionalProperties": {"type": "object"}}}
    return {"title": "Components", "type": "object", "properties": known, **all_are_maps}


def _asked_for(options: ExportOptions) -> Values:
    """Where the project doesn't ask for these keys, a game may have its own of the same names."""
    keys: Values = {}
    if options.prefab_names:
        keys[PREFAB] = _object("name", "instance", name=_TEXT, instance=_NAME)
    if options.local_transforms:
        parts = {"position": VECTOR.schema, "rotation": _QUATERNION, "scale": VECTOR.schema}
        keys[LOCAL] = _object(*parts, **parts) | _described("Within the parent. It is worked out anew at each export")
    return keys


def _fields(name: str, description: str, specs: dict[str, Field]) -> Values:
    properties = {key: spec.schema() for key, spec in specs.items()}
    return {"title": name, **_described(description), **object_schema(properties)}


def _object(*required: str, **properties: Values) -> Values:
    return object_schema(properties, *required)


def _link(name: str) -> Values:
    return {"$ref": f"#/$defs/{name}"}


def _defined(name: str, definitions: dict[str, Values]) -> Values:
    """Repeat a definition whose name would need escapes in a link, since quicktype can't follow those."""
    return _link(name) if re.fullmatch(r"[\w.-]+", name, re.ASCII) else definitions[name]


def _described(description: str) -> Values:
    return {"description": description} if description else {}
