"""LDtk's field definitions and values, as Levelsmith's."""

from collections.abc import Callable

from ....core.colors import from_hex
from ....core.values import Raw, RawMap, spell
from ..draft import UNSET, Draft, Typed
from ..nodes import Node

NO_VALUE = "none"
"""Stands for null in an enum that may be empty."""

_TYPES: dict[str, RawMap] = {
    "Int": {"type": "int"},
    "Float": {"type": "float"},
    "Bool": {"type": "bool"},
    "String": {"type": "string"},
    "Multilines": {"type": "string"},
    "Color": {"type": "color"},
    "FilePath": {"type": "file"},
    "Point": {"type": "vec3", "role": "point"},
    "EntityRef": {"type": "ref"},
    "Tile": {"type": "string"},
}
_NULLS = {"string": "", "file": "", "ref": None}


class Fields:
    def __init__(self, draft: Draft, root: Node, level_names: dict[str, str]) -> None:
        """`root` is the project's, and is empty for a level file that came without one."""
        defs = root.child("defs")
        self.draft, self.root, self.level_names = draft, root, level_names
        enums = (*defs.children("enums"), *defs.children("externalEnums"))
        self.enums = {it.text("identifier"): [value.text("id") for value in it.children("values")] for it in enums}
        self.tilesets = {it.integer("uid"): it.text("identifier") for it in defs.children("tilesets")}
        self.entities = defs.children("entities")
        self._specs: dict[int, RawMap] = {}

    def defined(self, definitions: list[Node], owner: Node | None) -> dict[str, Typed]:
        found = {}
        for node in definitions:
            name = node.text("identifier")
            if spec := self._spec(node, name):
                self._specs[node.integer("uid")] = spec = spec | self._options(node, spec, owner)
                found[name] = Typed(spec)
                if "regex" in node or "arrayMinLength" in node or "arrayMaxLength" in node:
                    self.draft.lose("patterns for text, and limits on a list's length", name)
        return found

    def values(self, owner: Node, place: Callable[[Node], list[float]]) -> dict[str, Typed]:
        """`place` gives the middle of a cell of the owner's layer."""
        found = {}
        for node in owner.children("fieldInstances"):
            name = node.text("__identifier")
            if not (spec := self._specs.get(node.integer("defUid", -1)) or self._spec(node, name)):
                continue
            given = node.items("__value") if spec.get("list") else [node.data.get("__value")]
            items = [self._item(node.holding(__value=item), node, spec, place) for item in given]
            if any(item is UNSET for item in items):
                self.draft.lose("null, where a field can't be empty: it is left out", name)
            found[name] = Typed(spec, [it for it in items if it is not UNSET] if spec.get("list") else items[0])
        return found

    def _spec(self, node: Node, name: str) -> RawMap | None:
        full = node.text("__type")
        single = full.removeprefix("Array<").removesuffix(">")
        spec = _TYPES.get(single)
        if single.startswith(("LocalEnum.", "ExternEnum.", "Enum.")):
            values = self.enums.get(single.partition(".")[2])
            empty = [NO_VALUE] if values and node.flag("canBeNull", False) and NO_VALUE not in values else []
            spec = {"type": "enum", "values": empty + values} if values else {"type": "string"}
        if spec is None:
            self.draft.lose("fields of unknown types", f"{name}: {full}")
        return spec and spec | ({"list": True} if single != full else {})

    def _options(self, node: Node, spec: RawMap, owner: Node | None) -> RawMap:
        options: RawMap = {"help": node.text("doc", "")} if node.text("doc", "") else {}
        if spec["type"] in ("int", "float"):
            options |= {key: _plain(node.number(key)) for key in ("min", "max") if key in node}
        if spec["type"] == "ref" and (kinds := self._allowed_kinds(node, owner)):
            options["kinds"] = kinds
        if spec.get("list"):
            return options
        if spec["type"] in _NULLS and not node.flag("canBeNull", True):
            options["required"] = True
        default = next(iter(node.child("defaultOverride").items("params")), None)
        if default is None or node.text("__type") in ("Point", "Tile", "EntityRef", "FilePath"):
            return options
        if spec["type"] == "color":
            default = f"#{node.holding(default=default).integer('default') & 0xFFFFFF:06x}"
        elif spec["type"] in ("int", "float"):
            default = _plain(node.holding(default=default).number("default"))
            default = min(max(default, options.get("min", default)), options.get("max", default))
        elif spec["type"] == "enum" and default not in spec["values"]:
            return options
        return options | {"default": default}

    def _allowed_kinds(self, node: Node, owner: Node | None) -> list[str]:
        rule, tags = node.text("allowedRefs", "Any"), set(node.texts("allowedRefTags"))
        if rule == "OnlySame":
            allowed = [owner] if owner else []
        elif rule == "OnlySpecificEntity":
            allowed = [it for it in self.entities if it.integer("uid") == node.integer("allowedRefsEntityUid", -1)]
        else:
            allowed = [it for it in self.entities if rule == "OnlyTags" and tags.intersection(it.texts("tags"))]
        return [self.draft.kind(it.text("identifier")) for it in allowed]

    def _item(self, item: Node, field: Node, spec: RawMap, place: Callable[[Node], list[float]]) -> Raw:
        key = "__value"
        if key not in item:
            return NO_VALUE if NO_VALUE in spec.get("values", ()) else _NULLS.get(spec["type"], UNSET)
        match spec["type"]:
            case "int":
                return item.integer(key)
            case "float":
                return item.number(key)
            case "bool":
                return item.flag(key, False)
            case "color":
                return color_of(item, key)
            case "file":
                return self.draft.asset_path(self.root, item.text(key))
            case "vec3":
                return place(item.child(key))
            case "ref":
                return self._link(item.child(key), field.text("__identifier"))
        if field.text("__type") in ("Tile", "Array<Tile>"):
            tile = item.child(key)
            uid = tile.integer("tilesetUid")
            return f"{self.tilesets.get(uid, uid)}:{','.join(str(tile.integer(part)) for part in 'xywh')}"
        return item.text(key)

    def _link(self, ref: Node, name: str) -> RawMap:
        level = ref.text("levelIid")
        if level not in self.level_names:
            self.draft.lose("the names of linked levels that weren't found: the links hold their ids", name)
        return {"level": self.level_names.get(level, level), "entity": ref.text("entityIid")}


def color_of(node: Node, key: str) -> list[float]:
    color = from_hex(node.text(key))
    if color is None:
        raise node.error(f'"{key}" is {spell(node.text(key))}, which is not a colour such as "#d9a441"', key)
    return list(color)


def _plain(number: float) -> float:
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
