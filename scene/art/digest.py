"""Digests that tell whether a level's art has changed.

They are taken from the data itself, never from Blender's reports of edits, which scripts don't cause.

`digest_of` keys a cache, so it must miss no change. It needs evaluated meshes, and differs with the selection and the
enabled add-ons. `quick_digest` is stored, so it must come out the same in any session and any release. It misses edits
of materials and UVs, so neither can stand in for the other.
"""

import hashlib
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..columns import column, points_of, settings_of
from ..objects.matrices import Array, world_matrices
from ..objects.members import Member

_MOST_PIXELS = 4096 * 4096
"""Reading more than these from memory takes longer than exporting them."""
_NUMBER_TYPES = {"FLOAT": np.float32, "INT": np.int32, "BOOLEAN": np.bool_}
_PASSED_OVER = frozenset(
    (
        "rna_type",
        # How Blender keeps a data-block.
        *("original", "preview", "library", "override_library", "asset_data", "users", "tag"),
        # How the editors show one.
        *("select", "location", "location_absolute", "dimensions", "view_center", "texture_paint_slots"),
        *(["use_nodes"] if bpy.app.version >= (5, 0) else []),  # From 5.0 it is always on, and reading it warns.
    )
)


class _UnknownError(Exception):
    """Something can't be digested, or only slowly."""


def digest_of(name: str, pieces: Iterable[tuple[str, bpy.types.Mesh, Array]]) -> bytes | None:
    """Cover all that the glTF exporter reads, so that it need not run again. None if it has to in any case."""
    digest = _Digest()
    digest.add(name, bpy.context.preferences.addons.keys())  # Other add-ons can hook into the exporter.
    try:
        for piece_name, mesh, matrix in pieces:
            digest.add(piece_name)
            digest.hash.update(matrix.tobytes())
            if digest.is_new(mesh):
                digest.add_shape(mesh)
                for material in mesh.materials:
                    digest.add_struct(material)
    except (_UnknownError, OSError):
        return None
    return digest.hash.digest()


def shape_digest(mesh: bpy.types.Mesh) -> bytes | None:
    """Cover all of a mesh but its materials and UVs. None if it holds something that can't be compared."""
    digest = _Digest()
    try:
        digest.add_shape(mesh, but=mesh.uv_layers.keys())
    except _UnknownError:
        return None
    return digest.hash.digest()


def quick_digest(scene: bpy.types.Scene, members: list[Member]) -> str:
    """Cover places, vertices, modifiers and the choice of materials: what needs no evaluating and no file.

    Level records keep it between sessions, so a change to what it covers marks every level as unexported.
    """
    art = sorted(members, key=lambda member: (member.obj.name, member.id_prefix))
    digest = hashlib.sha256((world_matrices(scene, art).round(4) + 0.0).tobytes())
    for obj in dict.fromkeys(member.obj for member in art):
        materials = [slot.name for slot in obj.material_slots]
        modifiers = [settings_of(modifier, but=("is_active", "show_expanded")) for modifier in obj.modifiers]
        digest.update(repr((obj.name, materials, modifiers)).encode())
        if obj.type == "MESH":
            digest.update(points_of(obj.data).tobytes() + str(len(obj.data.loops)).encode())
        else:
            digest.update(repr(obj.dimensions[:]).encode())
    return digest.hexdigest()


def _counts(struct: object, setting: str) -> bool:
    """Sockets are most of a material, and their other settings only say how their node is drawn."""
    is_socket = isinstance(struct, bpy.types.NodeSocket)
    return setting in ("name", "enabled", "default_value") if is_socket else setting not in _PASSED_OVER


class _Digest:
    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self._numbers: dict[tuple[type, int], int] = {}
        self._settings: dict[type, list[tuple[str, str, bool]]] = {}
        self._pixels = 0

    def add(self, *values: object) -> None:
        self.hash.update(ascii(values).encode())

    def is_new(self, struct: Any) -> bool:
        """What has been met before is digested as its number, which also ends loops."""
        count = len(self._numbers)
        self.add(self._numbers.setdefault((type(struct), struct.as_pointer()), count))
        return len(self._numbers) > count

    def add_shape(self, mesh: bpy.types.Mesh, but: Container[str] = ()) -> None:
        colors = mesh.color_attributes
        self.add(colors.active_color_index, colors.render_color_index, mesh.uv_layers.active_index)
        self.add([(layer.name, layer.active_render) for layer in mesh.uv_layers], len(mesh.materials))
        self._add_column(mesh.polygons, "loop_start")
        self._add_column(mesh.corner_normals, "vector")
        for attribute in mesh.attributes:
            self.add(attribute.name, attribute.domain, attribute.data_type)
            if attribute.data and attribute.name not in but:
                names = attribute.data[0].bl_rna.properties
                self._add_column(attribute.data, next((key for key in ("vector", "color") if key in names), "value"))

    def _add_column(self, rows: Any, name: str) -> None:
        spec = rows[0].bl_rna.properties.get(name)
        if spec is None or spec.type not in _NUMBER_TYPES:
            raise _UnknownError
        values = column(rows, name, _NUMBER_TYPES[spec.type], max(spec.array_length, 1))
        self.add(values.size)
        self.hash.update(values.data)

    def add_struct(self, first: Any) -> None:
        """Add a material with all that it leads to."""
        pending = [first]
        while pending:
            struct = pending.pop()
            if struct is None:
                self.add(None)
            elif not self.is_new(struct):
                continue
            elif isinstance(struct, bpy.types.Image):
                self._add_image(struct)
            elif isinstance(struct, bpy.types.ID) and not isinstance(struct, bpy.types.Material | bpy.types.NodeTree):
                self.add(struct.name_full)
            else:
                pending += self._add_settings(struct)

    def _add_settings(self, struct: Any) -> list[Any]:
        """Add a struct's own values, and return the structs that it points at."""
        values: list[Any] = [type(struct).__name__]
        others: list[Any] = []
        if type(struct) not in self._settings:
            specs = (spec for spec in struct.bl_rna.properties if _counts(struct, spec.identifier))
            self._settings[type(struct)] = [(it.identifier, it.type, getattr(it, "is_array", False)) for it in specs]
        for name, kind, is_array in self._settings[type(struct)]:
            value: Any = getattr(struct, name, None)
            if kind == "POINTER":
                others.append(value)
            elif kind == "COLLECTION":
                others += [*value, None]
            else:
                values.append(np.asarray(value).tolist() if is_array else value)
        self.add(values)
        return others

    def _add_image(self, image: bpy.types.Image) -> None:
        """The exporter takes the file or the pixels in memory, whichever suits it, and the two may differ."""
        if image.source not in ("FILE", "GENERATED"):
            raise _UnknownError
        self.add(image.name, image.filepath, image.file_format, image.alpha_mode, image.colorspace_settings.name)
        if image.packed_file:
            self.hash.update(image.packed_file.data)
        elif image.source == "FILE":
            self.hash.update(Path(bpy.path.abspath(image.filepath, library=image.library)).read_bytes())
        if image.has_data or image.source == "GENERATED":
            self._pixels += image.size[0] * image.size[1]
            if self._pixels > _MOST_PIXELS:
                raise _UnknownError
            pixels = np.empty(len(image.pixels), np.float32)
            image.pixels.foreach_get(pixels)
            self.add(image.size[:], image.is_dirty)
            self.hash.update(pixels.data)
