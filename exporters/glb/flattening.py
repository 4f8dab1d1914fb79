"""Writes models that have nothing but triangles in world space: no node transforms and no extensions."""

import struct
import zlib
from pathlib import Path
from typing import Any

from ...core.colors import to_srgb
from ...core.files.gltf import FLOAT, SHORT, Glb, Json, Rows, reading
from ...core.vectors import vec3
from .surfaces import Surface, beyond_surfaces, surfaces_of

MOST_VERTICES = 65535
"""What 16-bit indices can reach, since the last of them restarts a strip."""
_UV = "TEXCOORD_"
_UV_MAPS = 2
"""As many as raylib loads."""
_SHORT_INDICES = {"componentType": SHORT, "type": "SCALAR"}
_PAIRS = {"componentType": FLOAT, "type": "VEC2"}
_IMAGE_SUFFIXES = {"image/png": ".png", "image/jpeg": ".jpg", "image/webp": ".webp"}


def flattened(models: dict[Path, bytes], name: str) -> tuple[bytes, tuple[str, ...]]:
    """Merge models into one, as raylib needs it. Also return a sentence for each thing that it will show wrong."""
    builder = _Builder(name)
    for path, content in models.items():
        with reading(path):
            model = Glb.parse(content)
            builder.notes |= dict.fromkeys(beyond_surfaces(model.document))
            for surface in surfaces_of(model):
                builder.add(surface)
    return builder.glb.to_bytes(), tuple(builder.notes)


def split_by_material(models: dict[Path, bytes], folder: Path) -> tuple[dict[Path, bytes], tuple[str, ...]]:
    """Return a model for each material, `part_1.glb` and so on, with their textures as files beside them."""
    builders: dict[tuple[Path, int | None], _Builder] = {}
    notes: list[str] = []
    for path, content in models.items():
        with reading(path):
            model = Glb.parse(content)
            notes += beyond_surfaces(model.document)
            for surface in surfaces_of(model):
                key = (path, surface.primitive.get("material"))
                if key not in builders:
                    builders[key] = _Builder(f"part_{len(builders) + 1}", folder)
                builders[key].add(surface)
    files: dict[Path, bytes] = {}
    for builder in builders.values():
        files |= builder.image_files | {folder / f"{builder.name}.glb": builder.glb.to_bytes()}
    return files, (*notes, *(note for builder in builders.values() for note in builder.notes))


class _Builder:
    def __init__(self, name: str, image_folder: Path | None = None) -> None:
        """With a folder, textures become files in it, and are not embedded."""
        self.name, self.image_folder = name, image_folder
        self.glb = Glb()
        self.glb.document |= {"scene": 0, "scenes": [{"name": name}]}
        self.image_files: dict[Path, bytes] = {}
        self.notes: dict[str, None] = {}
        self._source: Glb | None = None
        self._copies: dict[tuple[str, int], int] = {}
        self._image_views: dict[bytes, int] = {}

    def add(self, surface: Surface) -> None:
        if surface.source is not self._source:
            self._source, self._copies = surface.source, {}
        primitives = [self._primitive(piece) for piece in surface.pieces(MOST_VERTICES)]
        mesh = self.glb.add("meshes", {"name": surface.name, "primitives": primitives})
        node = self.glb.add("nodes", {"name": surface.name, "mesh": mesh})
        self.glb.document["scenes"][0].setdefault("nodes", []).append(node)

    def _primitive(self, surface: Surface) -> Json:
        source, stored = surface.source, surface.primitive["attributes"]
        index = surface.primitive.get("material")
        used = [] if index is None else _uv_maps(source.document["materials"][index])
        spare = [number for number in range(_UV_MAPS) if number not in used and f"{_UV}{number}" in stored]
        uv_maps = (used + spare)[: max(len(used), _UV_MAPS)] or ([0] if self.image_folder else [])
        renamed = {f"{_UV}{old}": f"{_UV}{new}" for new, old in enumerate(uv_maps)}
        attributes = {
            renamed.get(name, name): self.glb.add_rows(
                rows, source.document["accessors"][stored[name]], with_bounds=name == "POSITION"
            )
            for name, rows in surface.attributes.items()
            if name in renamed or not name.startswith(_UV)
        }
        for name in [name for name in renamed.values() if name not in attributes]:
            origins: Rows = [(0, 0)] * len(surface.attributes["POSITION"])
            attributes[name] = self.glb.add_rows(origins, _PAIRS)
        indices = self.glb.add_rows([(index,) for index in surface.indices], _SHORT_INDICES, are_indices=True)
        primitive = {"attributes": attributes, "indices": indices}
        if "material" in surface.primitive:
            primitive["material"] = self._copy(source, "materials", surface.primitive["material"])
        return primitive

    def _copy(self, source: Glb, group: str, index: int) -> int:
        """Bring over a material, texture, sampler or image once, with what it refers to."""
        if (group, index) not in self._copies:
            item = source.document[group][index]
            if group == "materials":
                item = self._material(source, item)
            elif group == "textures":
                parts = (("source", "images"), ("sampler", "samplers"))
                item = {key: self._copy(source, within, item[key]) for key, within in parts if key in item}
            elif group == "images" and "bufferView" in item:
                item = self._image(item, source.view(item["bufferView"]))
            self._copies[group, index] = self.glb.add(group, item)
        return self._copies[group, index]

    def _material(self, source: Glb, material: Json) -> Json:
        subject = f'Material "{material.get("name", "")}"'

        uv_maps = _uv_maps(material)
        if len(uv_maps) > 1:
            self.notes[f"{subject}: the engine draws all its textures with one UV map. Bake them to one"] = None

        def plain(key: str, value: Any) -> Any:
            if not isinstance(value, dict):
                return value
            if "KHR_texture_transform" in value.get("extensions", ()):
                self.notes[f"{subject}: the engine ignores its Mapping node. Scale the mesh's UVs instead"] = None
            copy = {name: plain(name, item) for name, item in value.items() if name not in ("extensions", "extras")}
            if key.endswith("Texture"):
                copy["index"] = self._copy(source, "textures", value["index"])
                if (number := uv_maps.index(_uv_map(value))) or "texCoord" in copy:
                    copy["texCoord"] = number
            return copy

        # raylib reads no texture of a material without this key.
        copy: Json = {"pbrMetallicRoughness": {}} | plain("", material)
        surface = copy["pbrMetallicRoughness"]
        if self.image_folder and "baseColorFactor" in surface and "baseColorTexture" not in surface:
            # Helios ignores the factor, and would draw the mesh white.
            pixel = _pixel(surface.pop("baseColorFactor"))
            image = self.glb.add("images", self._image({"mimeType": "image/png"}, pixel))
            surface["baseColorTexture"] = {"index": self.glb.add("textures", {"source": image})}
        return copy

    def _image(self, image: Json, content: bytes) -> Json:
        if self.image_folder:
            # The name has no spaces, since a loader may not decode them.
            name = f"{self.name}_{len(self.image_files) + 1}{_IMAGE_SUFFIXES[image['mimeType']]}"
            self.image_files[self.image_folder / name] = content
            return {"uri": name}
        if image["mimeType"] != "image/png":
            sentence = "the engine reads only PNG. Export the level from Blender, which converts it"
            self.notes[f'Texture "{image.get("name", "")}": {sentence}'] = None
        if content not in self._image_views:  # The art and the tiles may each bring the same one.
            self._image_views[content] = self.glb.add_view(content)
        return image | {"bufferView": self._image_views[content]}


def _uv_maps(material: Json) -> list[int]:
    """Return the UV maps that a material's textures use. The colour's comes first, since engines draw with that."""
    inputs = material.get("pbrMetallicRoughness", {}) | material
    keys = sorted((key for key in inputs if key.endswith("Texture")), key=lambda key: key != "baseColorTexture")
    return list(dict.fromkeys(_uv_map(inputs[key]) for key in keys))


def _uv_map(texture: Json) -> int:
    transform = texture.get("extensions", {}).get("KHR_texture_transform", {})
    return int(transform.get("texCoord", texture.get("texCoord", 0)))


def _pixel(color: list[float]) -> bytes:
    """Return a PNG of one pixel in a linear RGBA colour."""
    pixel = bytes(round(255 * min(max(part, 0), 1)) for part in (*to_srgb(vec3(color[:3])), color[3]))
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(b"\0" + pixel, 0),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
