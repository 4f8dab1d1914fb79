"""Reads a layout's lists from the project file."""

from dataclasses import replace
from itertools import combinations

from ..errors import suggest
from ..geometry.numbers import is_number
from ..geometry.rotations import EULER_ORDERS
from ..geometry.space import UP_AXES
from ..model.curve_field import curve_key
from ..model.fields import Field, title
from ..model.kinds import Kind
from ..model.shape_fields import OUTLINE, SHAPE
from ..parsing.expected import Expected
from ..parsing.tables import Table
from .layouts import (
    Asset,
    AssetTable,
    Components,
    Container,
    EntityList,
    Keys,
    Reference,
    Slot,
    Transform,
    join_keys,
    overlap,
    split_keys,
)
from .settings import Project

_ROTATIONS = ("euler", "yaw", "xyzw", "wxyz", "angle_axis", "axis_angle", "direction", "reverse_direction")
_ANGLES = ("degrees", "radians")
_KIND_NAMES = ("{Kind}", "{kind}", "{KIND}")
_PLAIN = "a number, a list of numbers, a text, true or false"


class _ListTable(Table):
    """A list's own keys, over those that `entries` gives to all lists. A mistake is named where it was made."""

    def __init__(self, own: Table, shared: Table) -> None:
        super().__init__(shared.data | own.data, own.path)
        self._own, self._shared = own, shared

    def _path_of(self, key: str) -> str:
        return f"{self._shared.path if key in self._shared and key not in self._own else self.path}.{key}"


def read_lists(layout: Table, project: Project) -> tuple[EntityList, ...]:
    spelling = {
        "rotations": layout.choice("rotations", "euler", _ROTATIONS),
        "angles": layout.choice("angles", "degrees", _ANGLES),
        "euler_order": layout.choice("euler_order", "XYZ", EULER_ORDERS),
    }
    shared = layout.table("entries")
    containers: dict[Keys, Container] = {}
    lists = []
    for name, own in layout.tables("lists"):
        table = _ListTable(own, shared)
        part = _read_list(name, table, spelling, project)
        if not table.text("path", name):
            continue
        if containers.setdefault(part.container.path, part.container) != part.container:
            cause = f"another list has this path, but describes its entries otherwise. Say that once, in {shared.path}"
            raise table.error("path", cause)
        lists.append(replace(part, container=containers[part.container.path]))
    return _with_other_kinds(layout.table("other_kinds"), lists, project)


def keys_in(table: Table, key: str, default: str = "") -> Keys:
    return split_keys(table.text(key, default))


def refuse_overlap(table: Table, key: str, places: list[Keys]) -> None:
    for first, second in combinations(filter(None, places), 2):
        if overlap(first, second):
            raise table.error(key, f'two values would share the key "{join_keys(min(first, second))}". Rename one')


def class_name(kind: str) -> str:
    """Turn a kind such as `player_start` into the name that a game's code would give it, `PlayerStart`."""
    return title(kind).replace(" ", "")


def kind_name_like(pattern: str, kind: str) -> str:
    """Spell `player_start` as a game does: `{Kind}` gives PlayerStart, `{kind}` player_start, `{KIND}` PLAYER_START."""
    for mark, name in zip(_KIND_NAMES, (class_name(kind), kind, kind.upper()), strict=True):
        pattern = pattern.replace(mark, name)
    return pattern


def _read_list(name: str, table: Table, spelling: dict[str, str], project: Project) -> EntityList:
    kind = table.text("kind", name)
    if kind not in project.kinds:
        raise table.error("kind", f'"{kind}" is not a kind. {suggest(kind, project.kinds)}')
    specs, fields, when = project.kinds[kind].possible_fields, table.table("fields"), table.table("when")
    for part in (fields, when):
        for field in part.data.keys() - specs.keys():
            raise part.error(field, f"a {kind} has no such field. {suggest(field, specs)}")
    transform = _read_transform(table, spelling)
    slots = {field: _slot(fields, field, spec=specs[field]) for field in fields.data}
    model = _asset(table, "model")
    if "model" in slots and specs["model"].is_path and not specs["model"].is_list:
        slot = slots.pop("model")
        model = Asset(slot) if slot.paths else None
    container = _read_container(name, table)
    found = EntityList(
        title=name,
        container=container,
        kind=kind,
        match={split_keys(key): value for key, value in table.table("match").data.items()},
        has=_several_keys(table, "has"),
        when=when.data,
        id=keys_in(table, "id"),
        name=keys_in(table, "name", "" if container.keyed_by == "name" else "name"),
        label=keys_in(table, "label"),
        unique_names=table.flag("unique_names", default=False) or container.keyed_by == "name",
        unique=_several_keys(table, "unique"),
        transform=transform,
        tags=keys_in(table, "tags"),
        model=model,
        primitive=_asset(table, "primitive"),
        fields={field: slot for field, slot in slots.items() if slot.paths},
        new_entry=table.table("new_entry").data,
    )
    table.finish()
    refuse_overlap(table, "fields", [*found.own_paths, *(path for it in found.fields.values() for path in it.paths)])
    return found


def _read_container(name: str, table: Table) -> Container:
    return Container(
        path=keys_in(table, "path", name),
        keyed_by=table.choice("keyed_by", "", ("id", "name")),
        inside=table.text("inside", ""),
        components=_read_components(table),
        nested=keys_in(table, "nested"),
        parent=_reference(table, "parent"),
        children=_reference(table, "children"),
        roots=_reference(table, "roots"),
        has_root=table.flag("root", default=False),
        is_local=table.choice("transforms", "local", ("local", "world")) == "local",
        example=table.table("example").data,
    )


def _read_components(table: Table) -> Components | None:
    if not isinstance(table.data.get("components"), dict):
        at = table.text("components", "")
        return Components(split_keys(at)) if at else None
    part = table.table("components")
    found = Components(keys_in(part, "key"), part.text("type", ""), part.text("values", ""), part.text("id", ""))
    part.finish()
    if found.type and not found.at:
        raise part.missing("key")
    return found


def _reference(table: Table, key: str) -> Reference | None:
    if not isinstance(table.data.get(key), dict):
        keys = keys_in(table, key)
        return Reference(keys) if keys else None
    part = table.table(key)
    found = Reference(keys_in(part, "key"), keys_in(part, "to"), part.text("item", ""), part.text("prefix", ""))
    part.finish()
    if not found.keys:
        raise part.missing("key")
    return found


def _read_transform(table: Table, spelling: dict[str, str]) -> Transform:
    plane = table.choice("plane", "", ("xy", "xz", "yz"))
    return Transform(
        position=_slot(table, "position", "position", counts=(2, 3) if plane else (3,)),
        rotation=_slot(table, "rotation", counts=(3, 4)),
        scale=_slot(table, "scale", counts=(2, 3) if plane else (3,)),
        matrix=keys_in(table, "matrix"),
        matrix_order=table.choice("matrix_order", "columns", ("columns", "rows")),
        plane=plane,
        rotations=table.choice("rotations", spelling["rotations"], _ROTATIONS),
        angles=table.choice("angles", spelling["angles"], _ANGLES),
        euler_order=table.choice("euler_order", spelling["euler_order"], EULER_ORDERS),
        faces=table.choice("faces", "-z", ("-z", "-y")),
    )


def _slot(table: Table, key: str, default: str = "", spec: Field | None = None, counts: tuple[int, ...] = (3,)) -> Slot:
    """Without a `spec`, it is a part of the transform."""
    given = table.data.get(key)
    if isinstance(given, list):
        axes = table.texts(key)
        if len(axes) not in ((len(spec.axes),) if spec else counts) or not axes or not all(axes):
            raise table.error(key, "only a vector takes a list of keys: one for each number, so three for x, y and z")
        return Slot(axes=tuple(map(split_keys, axes)))
    if not isinstance(given, dict):
        return Slot(keys_in(table, key, default))
    part = table.table(key)
    is_link = spec and spec.is_link
    if is_link:
        slot = Slot(keys_in(part, "entity"), level=keys_in(part, "level"))
    else:
        words = part.table("values")
        slot = Slot(
            keys_in(part, "key"),
            factor=part.positive("factor", 1),
            others=_several_keys(part, "or"),
            default=part.value("default", None, Expected(_PLAIN, _is_plain)),
            is_in_radians=part.flag("radians", default=False),
            spellings=tuple((value, words.text(value, value)) for value in (spec.values if spec else ()) if words.data),
        )
        words.finish()
    part.finish()
    if not slot.keys:
        raise part.missing("entity" if is_link else "key")
    return slot


def _is_plain(value: object) -> bool:
    return isinstance(value, str | bool) or all(map(is_number, value if isinstance(value, list) else [value]))


def _asset(table: Table, key: str) -> Asset | None:
    if not isinstance(table.data.get(key), dict):
        keys = keys_in(table, key)
        return Asset(Slot(keys)) if keys else None
    part = table.table(key)
    found = Asset(Slot(keys_in(part, "key"), others=_several_keys(part, "or")), _asset_table(part))
    if key == "primitive":
        found = replace(found, size=keys_in(part, "size"))
    else:
        found = replace(
            found,
            folder=part.project_path("folder"),
            scale=part.positive("scale", 1),
            up=part.choice("up", "y", UP_AXES),
            has_raw_fbx=part.flag("raw_fbx", default=False),
            is_indirect=part.flag("indirect", default=False),
        )
    part.finish()
    if not found.slot.keys:
        raise part.missing("key")
    return found


def _asset_table(asset: Table) -> AssetTable | None:
    table = asset.table("table")
    found = AssetTable(
        path=keys_in(table, "path"),
        file=table.project_path("file"),
        by=keys_in(table, "by"),
        value=table.text("value", ""),
        via=keys_in(table, "via"),
        part=keys_in(table, "part"),
    )
    table.finish()
    return found if table.data else None


def _several_keys(table: Table, key: str) -> tuple[Keys, ...]:
    texts = table.texts(key) if isinstance(table.data.get(key), list) else (table.text(key, ""),)
    return tuple(filter(None, map(split_keys, texts)))


def _with_other_kinds(table: Table, lists: list[EntityList], project: Project) -> tuple[EntityList, ...]:
    """Give each kind that has no list one that is modelled on the list of props."""
    type_key, pattern, names = keys_in(table, "type"), table.text("name", "{Kind}"), table.table("names")
    holder = keys_in(table, "fields")
    table.finish()
    if not table.data or not lists:
        return tuple(lists)
    home = next((part for part in lists if part.kind == "prop" and not part.match), lists[0]).container
    first = [part for part in lists if part.container == home]
    model = next((part for part in reversed(first) if part.kind == "prop" and not part.match), first[-1])
    if not any(mark in pattern for mark in _KIND_NAMES):
        raise table.error("name", f"it has to hold one of {', '.join(_KIND_NAMES)}")
    if not type_key and model.container.components is None:
        raise table.error("type", "it is missing, and the entries have no components to tell kinds apart")
    added = [
        _list_for(kind, names.text(kind.name, kind_name_like(pattern, kind.name)), model, type_key, holder)
        for kind in project.kinds.values()
        if all(part.kind != kind.name for part in lists)
    ]
    # A prop is what is left when nothing more particular fits.
    at = lists.index(model) if model.kind == "prop" or not (model.match or model.has) else len(lists)
    return (*lists[:at], *added, *lists[at:])


def _list_for(kind: Kind, name: str, model: EntityList, type_key: Keys, holder: Keys) -> EntityList:
    components = model.container.components
    if components and not type_key:
        holder = (*components.at, name)
    part = replace(
        model,
        title=kind.name,
        kind=kind.name,
        match={type_key: name} if type_key else {},
        has=() if type_key else (holder,),
        when={},
        is_automatic=True,
    )
    if not (part.name or part.container.keyed_by == "name"):
        part = replace(part, name=(*holder, "name"))
    taken = [*part.own_paths, *([(*holder, components.type), (*holder, components.id)] if components else ())]

    def slot(field: str) -> Slot:
        is_free = not any(overlap((*holder, field), path) for path in taken)
        return Slot((*holder, field if is_free else f"{kind.name}_{field}"), is_ours=True)

    names = (*kind.fields, *(field for field in (SHAPE, OUTLINE) if field in kind.shape_fields))
    fields = {field: slot(field) for field in names if field != "model" or not part.model}
    if (curve := curve_key(kind.fields)) in fields:  # The engine may have splines of its own, which stay props.
        part = replace(part, has=(*part.has, fields[curve].keys))
    return replace(part, fields=fields, unique_names=not part.has_ids)
