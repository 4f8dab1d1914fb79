"""Writes SVG through ElementTree, so that names stay text whatever they contain."""

import re
from collections.abc import Iterable
from xml.etree import ElementTree

from ..geometry.numbers import show
from ..geometry.outlines import Point

PAPER, INK, FAINT, ALARM = "#1e2128", "#e8eaee", "#8a91a0", "#ff6b6b"
LETTER_WIDTH = 7
"""About that of the text, in pixels."""

_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class Picture:
    def __init__(self, title: str) -> None:
        self.root = ElementTree.Element("svg", {"xmlns": "http://www.w3.org/2000/svg"})
        self.root.attrib |= {"font-family": "sans-serif", "font-size": "12"}
        self.add("title", text=title)
        self.add("rect", width="100%", height="100%", fill=PAPER)
        size = {"markerWidth": 10, "markerHeight": 8, "markerUnits": "userSpaceOnUse"}
        head = self.add("marker", self.add("defs"), id="head", refX=10, refY=4, orient="auto", **size)
        self.add("path", head, d="M0 0L10 4L0 8z", fill=INK)

    def add(
        self, tag: str, parent: ElementTree.Element | None = None, /, text: object = None, **attributes: object
    ) -> ElementTree.Element:
        """In an attribute's name, `_` stands for `-`, or at the end for nothing."""
        spelled = {name.rstrip("_").replace("_", "-"): _spelled(value) for name, value in attributes.items()}
        element = ElementTree.SubElement(self.root if parent is None else parent, tag, spelled)
        element.text = None if text is None else _spelled(text)
        return element

    def label(self, text: str, at: Point, parent: ElementTree.Element | None = None, **attributes: object) -> None:
        self.add("text", parent, text=text, x=at[0], y=at[1], **{"fill": INK, **attributes})

    def arrow(self, path: str, parent: ElementTree.Element | None = None, **attributes: object) -> None:
        self.add("path", parent, d=path, fill="none", stroke=INK, marker_end="url(#head)", **attributes)

    def finished(self, width: float, height: float) -> str:
        width, height = round(width), round(height)
        self.root.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
        ElementTree.indent(self.root)
        return ElementTree.tostring(self.root, encoding="unicode") + "\n"


def points(corners: Iterable[Point]) -> str:
    return " ".join(f"{_spelled(x)},{_spelled(y)}" for x, y in corners)


def _spelled(value: object) -> str:
    return show(round(value, 2)) if isinstance(value, float) else _NOT_IN_XML.sub("\ufffd", str(value))
