"""Reads and writes glTF: its JSON document, its one buffer, and the files that it names."""

import base64
import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, unquote

from ..errors import LevelError, ReadError
from .disk import read_bytes

GLTF_SUFFIXES = (".glb", ".gltf")
DAMAGED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError, struct.error)
"""What reading a damaged model raises."""

_HEADER = struct.Struct("<4sII")
_CHUNK = struct.Struct("<I4s")
SHORT, INT, FLOAT = 5123, 5125, 5126
VERTICES, INDICES = 34962, 34963
TRIANGLES, STRIP, FAN = FACE_MODES = (4, 5, 6)
_COMPONENTS = {5120: "b", 5121: "B", 5122: "h", SHORT: "H", INT: "I", FLOAT: "f"}
_TYPES = ("SCALAR", "VEC2", "VEC3", "VEC4")
_WIDTHS = {name: width for width, name in enumerate(_TYPES, 1)}

Json = dict[str, Any]
Rows = list[tuple[float, ...]]


@dataclass
class Glb:
    document: Json = field(default_factory=lambda: {"asset": {"generator": "Levelsmith", "version": "2.0"}})
    buffer: bytearray = field(default_factory=bytearray)

    @classmethod
    def parse(cls, content: bytes) -> Self:
        """Raise one of `DAMAGED` for anything that isn't a .glb."""
        if not content.startswith(b"glTF"):
            raise ValueError("it is not a .glb")
        end = 20 + int.from_bytes(content[12:16], "little")
        return cls(json.loads(content[20:end]), bytearray(memoryview(content)[end + 8 :]))

    @classmethod
    def parse_either(cls, content: bytes) -> Self:
        """Take a .gltf too, without its buffer."""
        return cls.parse(content) if content.startswith(b"glTF") else cls(json.loads(content))

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a .glb, or a .gltf with its first buffer."""
        model = cls.parse_either(read_bytes(path))
        if uri := model.document["buffers"][0].get("uri"):
            model.buffer = bytearray(_content_at(uri, path.parent))
        return model

    def to_bytes(self) -> bytes:
        binary: list[bytes | bytearray] = []
        if self.buffer:
            self._pad()
            self.document["buffers"] = [{"byteLength": len(self.buffer)}, *self.document.get("buffers", ())[1:]]
            binary = [_CHUNK.pack(len(self.buffer), b"BIN\0"), self.buffer]
        text = json.dumps(self.document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = [_CHUNK.pack(len(text), b"JSON"), text, *binary]
        return b"".join([_HEADER.pack(b"glTF", 2, _HEADER.size + sum(map(len, chunks))), *chunks])

    def add(self, group: str, item: Json) -> int:
        items = self.document.setdefault(group, [])
        items.append(item)
        return len(items) - 1

    def add_root(self, node: Json) -> None:
        """Put all that the scene shows under a new node."""
        scene = self.document["scenes"][self.document.get("scene", 0)]
        scene["nodes"] = [self.add("nodes", node | {"children": scene["nodes"]})]

    def external(self) -> list[Json]:
        """Return the buffers and images that are files of their own."""
        items = (*self.document.get("buffers", ()), *self.document.get("images", ()))
        return [item for item in items if not item.get("uri", "data:").startswith("data:")]

    def image_content(self, image: Json, folder: Path) -> bytes:
        """It is empty if the image's file can't be read. The checks name that."""
        with suppress(ReadError):
            return _content_at(image["uri"], folder) if "uri" in image else self.view(image["bufferView"])
        return b""

    def view(self, index: int) -> bytes:
        view = self.document["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return bytes(self.buffer[start : start + view["byteLength"]])

    def add_view(self, content: bytes, **more: int) -> int:
        self._pad()
        view = {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(content), **more}
        self.buffer += content
        return self.add("bufferViews", view)

    def add_accessor(self, view: int, component: int, width: int, count: int, **more: object) -> int:
        accessor = {"componentType": component, "type": _TYPES[width - 1], "count": count, **more}
        return self.add("accessors", {"bufferView": view, **accessor})

    def rows(self, index: int) -> Rows:
        accessor = self.document["accessors"][index]
        if "sparse" in accessor or "bufferView" not in accessor:
            raise ValueError("its vertices are sparse or compressed")
        row, content = _row(accessor), self.view(accessor["bufferView"])
        stride = self.document["bufferViews"][accessor["bufferView"]].get("byteStride", row.size)
        if stride < row.size:  # The count would not be bounded by the buffer.
            raise ValueError("its vertices overlap")
        start = accessor.get("byteOffset", 0)
        return [row.unpack_from(content, start + at * stride) for at in range(accessor["count"])]

    def add_rows(self, rows: Rows, like: Json, *, are_indices: bool = False, with_bounds: bool = False) -> int:
        """Store rows in an accessor of the same type as `like`."""
        accessor: Json = {key: like[key] for key in ("componentType", "type", "normalized") if key in like}
        row = _row(accessor)
        if are_indices:
            view = self.add_view(b"".join([row.pack(*values) for values in rows]), target=INDICES)
        else:  # Each vertex starts on a multiple of four bytes.
            row = struct.Struct(row.format + "x" * (-row.size % 4))
            view = self.add_view(b"".join([row.pack(*values) for values in rows]), byteStride=row.size, target=VERTICES)
        if with_bounds:
            columns = list(zip(*rows, strict=True))
            for key, pick in (("min", min), ("max", max)):
                accessor[key] = list(row.unpack(row.pack(*map(pick, columns))))
        return self.add("accessors", accessor | {"bufferView": view, "count": len(rows)})

    def _pad(self) -> None:
        self.buffer += bytes(-len(self.buffer) % 4)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever a damaged model raises into a message."""
    try:
        yield
    except DAMAGED as error:
        cause = error if type(error) is ValueError else "it is damaged"
        raise LevelError(f"The model {path} can't be read: {cause}") from None


def one_mesh_of(path: Path, number: int) -> bytes:
    """Return a .glb that may lie anywhere, and whose scene is one mesh of a glTF file, at the origin."""
    content = read_bytes(path)
    try:
        model = Glb.parse_either(content)
        model.document["meshes"] = [model.document["meshes"][number]]
        for item in model.external():
            item["uri"] = f"{quote(path.parent.as_posix(), safe='/:')}/{item['uri']}"
    except DAMAGED:
        raise ReadError(f"it has no mesh number {number}, or is damaged", file=path) from None
    kept = {key: it for key, it in model.document.items() if key not in ("animations", "skins")}
    return Glb(kept | {"nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}], "scene": 0}, model.buffer).to_bytes()


def _content_at(uri: str, folder: Path) -> bytes:
    return base64.b64decode(uri.partition(",")[2]) if uri.startswith("data:") else read_bytes(folder / unquote(uri))


def _row(accessor: Json) -> struct.Struct:
    return struct.Struct("<" + _COMPONENTS[accessor["componentType"]] * _WIDTHS[accessor["type"]])
