"""Tiled's custom properties, and the classes and enums of a Tiled project."""

from pathlib import Path

from ....core.colors import from_hex
from ....core.values import Raw, RawMap, spell
from ..draft import UNSET, Draft, Typed
from ..nodes import Node
from .tmx import read_node

MAX_MEMBERS = 10_000
"""Of one object, with those of the classes within its classes."""
_MAX_NESTING = 16
_JSON_TYPES = {bool: "bool", int: "int", float: "float", str: "string", dict: "class", list: "list"}

Found = dict[str, Typed]


class Properties:
    def __init__(self, draft: Draft, level_name: str, map_file: Path) -> None:
        self.draft, self.level_name = draft, level_name
        project = _project_above(map_file)
        self.types = {it.text("name"): it for it in read_node(project).children("propertyTypes")} if project else {}
        self._members = 0

    def of(self, class_name: str, *owners: Node) -> Found:
        """Return a class's members, overridden by the properties of each owner in turn."""
        self._members = 0
        found = self._defaults(class_name, "", 0)
        for owner in owners:
            if isinstance(owner.data.get("properties"), dict):  # Before Tiled 1.2.
                nodes = self._from_json(owner.child("properties"), "")
            else:
                nodes = owner.children("properties")
            for node in nodes:
                name = node.text("name")
                is_new = node.text("type", "") != "class" or not any(key.startswith(f"{name}.") for key in found)
                _override(found, self._read(node, name, 0, with_defaults=is_new))
        for name, (spec, value) in found.items():
            if value is UNSET and "default" in spec:
                self.draft.lose("colours that are unset over a class's default", name)
        return found

    def values(self, class_name: str, owner: Node) -> RawMap:
        return {name: value for name, (_, value) in self.of(class_name, owner).items() if value is not UNSET}

    def _defaults(self, class_name: str, prefix: str, depth: int) -> Found:
        found: Found = {}
        for member in self.types[class_name].children("members") if class_name in self.types else ():
            found |= self._read(member, prefix + member.text("name"), depth)
        return {name: _as_default(typed) for name, typed in found.items()}

    def _read(self, node: Node, name: str, depth: int, with_defaults: bool = True) -> Found:
        """A class gives a field for each member, named `property.member`."""
        self._members += 1
        if depth > _MAX_NESTING or self._members > MAX_MEMBERS:
            raise node.error(f"classes are nested over {_MAX_NESTING} deep, or have over {MAX_MEMBERS:,} members")
        if node.text("type", "string") != "class":
            return {name: typed} if (typed := self._typed(node, name)) else {}
        class_name = _custom_type(node)
        found = self._defaults(class_name, f"{name}.", depth + 1) if with_defaults else {}
        for member in node.children("members") or self._from_json(node.child("value"), class_name):
            _override(found, self._read(member, f"{name}.{member.text('name')}", depth + 1, with_defaults=False))
        if class_name not in self.types:
            self.draft.lose("the defaults of classes that no .tiled-project defines", class_name)
        return found

    def _from_json(self, values: Node, class_name: str) -> list[Node]:
        """JSON leaves out the types of a class's members."""
        members = self.types[class_name].children("members") if class_name in self.types else []
        known = {member.text("name"): member.data for member in members}
        return [
            values.holding(**known.get(name, {"type": _JSON_TYPES.get(type(value))}) | {"name": name, "value": value})
            for name, value in values.data.items()
        ]

    def _typed(self, node: Node, name: str) -> Typed | None:
        given = node.text("type", "string")
        if given in ("string", "int") and (custom := _custom_type(node)):
            if custom in self.types and (values := self.types[custom].texts("values")):
                return _enum(node, values, self.types[custom].flag("valuesAsFlags", False))
            self.draft.lose("the values of enums that no .tiled-project defines", custom)
        match given:
            case "string":
                return Typed({"type": given}, node.text("value", ""))
            case "int":
                return Typed({"type": given}, node.integer("value", 0))
            case "float":
                return Typed({"type": given}, node.number("value", 0))
            case "bool":
                return Typed({"type": given}, node.flag("value", False))
            case "file":
                return Typed({"type": given}, self.draft.asset_path(node, node.text("value", "")))
            case "color":
                return Typed({"type": given}, self.color(node, "value", name))
            case "object":
                id = node.integer("value", 0)
                return Typed({"type": "ref"}, {"level": self.level_name, "entity": str(id)} if id else None)
            case "list":
                return self._list(node, name)
        self.draft.lose("properties of unknown types", f"{name}: {given}")
        return None

    def _list(self, node: Node, name: str) -> Typed | None:
        items = [self._typed(it, name) if it.text("type", "") != "class" else None for it in node.children("value")]
        spec = items[0].spec if items and items[0] else {}
        if spec.get("list") or any(item is None or item.spec != spec for item in items):
            self.draft.lose("lists of lists, of classes or of mixed types", name)
            return None
        values = [item.value for item in items if item and item.value is not UNSET]
        return Typed(spec | {"list": True}, values)

    def color(self, node: Node, key: str, name: str) -> Raw:
        """Read `#rrggbb` or `#aarrggbb`. An empty text is a colour that isn't set."""
        digits = node.text(key, "").removeprefix("#")
        if not digits:
            return UNSET
        color = from_hex("#" + digits[-6:]) if len(digits) in (6, 8) else None
        if color is None:
            raise node.error(f'"{name}" is {spell(node.text(key))}, which is not a colour such as "#ffd9a441"', key)
        if digits[:-6].lower() not in ("", "ff"):
            self.draft.lose("the alpha of colours", name)
        return list(color)


def _custom_type(node: Node) -> str:
    """Maps spell the key in lower case, and projects don't."""
    return node.text("propertytype", "") or node.text("propertyType", "")


def _enum(node: Node, values: list[str], are_flags: bool) -> Typed:
    spec: RawMap = {"type": "enum", "values": values} | ({"list": True} if are_flags else {})
    if node.text("type", "string") == "string":
        text = node.text("value", "")
        return Typed(spec, [name for name in text.split(",") if name] if are_flags else text)
    number = node.integer("value", 0)
    if are_flags:
        return Typed(spec, [name for bit, name in enumerate(values) if number >> bit & 1])
    return Typed(spec, values[number] if 0 <= number < len(values) else str(number))


def _as_default(typed: Typed) -> Typed:
    spec, value = typed
    items = value if spec.get("list") else [value]
    is_unknown = spec.get("type") == "enum" and any(item not in spec["values"] for item in items)
    return (
        typed if value is UNSET or spec.get("type") == "ref" or is_unknown else Typed(spec | {"default": value}, value)
    )


def _override(found: Found, new: Found) -> None:
    """A member's definition stays, with its default, when a value of the same type is set."""
    for name, (spec, value) in new.items():
        known = found[name].spec if name in found else {}
        found[name] = Typed(known if spec.items() <= known.items() else spec, value)


def _project_above(path: Path) -> Path | None:
    for folder in path.absolute().parents:
        try:
            if found := sorted(file for file in folder.glob("*.tiled-project") if file.is_file()):
                return found[0]
        except OSError:
            return None
    return None
