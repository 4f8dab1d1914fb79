"""Reads Tiled's XML into the shape of its JSON, so that one reader serves both."""

from pathlib import Path
from xml.parsers import expat

from ....core.errors import ReadError
from ....core.files.disk import read_text
from ....core.limits import MAX_DEPTH
from ....core.parsing.refusals import refuse_conflicts
from ....core.values import Raw
from ..nodes import Element, Node

_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks", "property": "properties"}
_MARKS = ("ellipse", "point", "capsule", "animation")


def is_xml(text: str) -> bool:
    return text[:1000].lstrip().startswith("<")


def read_node(path: Path) -> Node:
    text = read_text(path).content
    return parse_xml(text, path) if is_xml(text) else Node.of_json(text, path)


def parse_xml(text: str, path: Path) -> Node:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    top = Element()
    opened: list[tuple[str, Element, list[str]]] = [("", top, [])]

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(opened) > MAX_DEPTH:
            raise ReadError(f"elements are nested more than {MAX_DEPTH} deep", parser.CurrentLineNumber)
        element = Element(attributes)
        element.line = parser.CurrentLineNumber
        opened.append((tag, element, []))

    def end(_tag: str) -> None:
        tag, element, pieces = opened.pop()
        if len(opened) == 1:
            element["type"] = tag
            top["root"] = element
        else:
            _attach(tag, element, "".join(pieces), *opened[-1][:2])

    def characters(piece: str) -> None:
        opened[-1][2].append(piece)

    def refuse_entities(*_details: object) -> None:
        raise ReadError("XML entities and other declarations are not read. Remove them", parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = characters
    # Old maps name a DTD, which is harmless because it is never fetched. One in the file could define entities.
    parser.StartDoctypeDeclHandler = lambda _name, _system, _public, inner: refuse_entities() if inner else None
    parser.SkippedEntityHandler = refuse_entities
    try:
        refuse_conflicts(text)
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise ReadError(f"this is not valid XML: {expat.ErrorString(error.code)}", error.lineno, path) from None
    except ReadError as error:
        raise error.in_file(path) from None
    return Node(top["root"], path)


def _attach(tag: str, element: Element, text: str, parent_tag: str, parent: Element) -> None:
    if tag in _LAYER_TYPES and parent_tag != "tile":
        element["type"] = _LAYER_TYPES[tag]
        _append(parent, "layers", element)
    elif tag == "properties":
        parent["members" if parent_tag == "property" else "properties"] = element.get("properties", [])
    elif tag == "tile" and parent_tag in ("data", "chunk"):
        _append(parent, "data", _gid(str(element.get("gid", "0"))))
    elif tag in ("data", "chunk"):
        element.setdefault("data", text)
        if tag == "chunk":
            _append(parent, "chunks", element)
        else:
            parent |= element
    elif tag in ("property", "item"):
        if element.get("type") not in ("class", "list"):
            element.setdefault("value", text)
        _append(parent, "properties" if tag == "property" else "value", element)
    elif tag in ("polygon", "polyline"):
        pairs = (point.partition(",") for point in str(element.get("points", "")).split())
        parent[tag] = [_point(x, y, element.line) for x, _, y in pairs]
    elif tag in _MARKS:
        parent[tag] = True
    elif tag in _LISTS and parent_tag != "template":
        _append(parent, _LISTS[tag], element)
    else:
        if tag == "text":
            element["text"] = text
        parent[tag] = element


def _append(parent: Element, key: str, item: Raw) -> None:
    if not isinstance(parent.get(key), list):
        parent[key] = []
    parent[key].append(item)


def _point(x: str, y: str, line: int) -> Element:
    point = Element(x=x, y=y)
    point.line = line
    return point


def _gid(text: str) -> Raw:
    """What is no number stays text, for the reader to refuse."""
    try:
        return int(text)
    except ValueError:
        return text
