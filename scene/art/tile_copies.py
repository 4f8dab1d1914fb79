"""Puts tiles into a .glb. The glTF exporter writes each look once, and the chunks' points say where its copies go.

A model's copies are nodes that share its mesh. Engines draw each node on its own, so the built-in shapes, pictures and
the plainest models are merged instead, into one mesh for each different chunk.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

from ...exporters.glb.container import Glb, Json
from ...exporters.glb.flattening import MOST_VERTICES
from ..objects.decomposing import decompose
from ..objects.matrices import Array, world_matrices
from ..objects.members import Member
from ..tiles import chunks
from ..tiles.prototypes import Source

_MOST_MERGED_FACES = 24
_MARK = "\0"
"""Starts the name of a look's node. No object's name can."""
_TO_GLTF = np.array(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)), np.float64)
_FLOAT, _SHORT = 5126, 5123
_VERTICES, _INDICES = 34962, 34963

Column = NDArray[Any]


class _Chunk(NamedTuple):
    name: str
    matrix: Array
    drawn: chunks.Drawn


class _Primitive(NamedTuple):
    material: int | None
    attributes: dict[str, Column]
    indices: Column


class TileCopies:
    def __init__(self, scene: bpy.types.Scene, art: Sequence[Member]) -> None:
        """Take the chunks out of some art. One that has been given shear or other modifiers stays among `others`."""
        found = [member for member in art if chunks.is_as_written(member.obj)]
        matrices = world_matrices(scene, found)
        unfit = decompose(matrices).problems if found else {}
        taken = {member: matrices[index] for index, member in enumerate(found) if index not in unfit}
        self.others = [member for member in art if member not in taken] if taken else art
        drawn = chunks.drawn_by({member.obj for member in taken})
        placed = (_Chunk(member.obj.name, matrix, drawn[member.obj]) for member, matrix in taken.items())
        self._chunks = sorted(placed, key=lambda chunk: (chunk.name, chunk.matrix.tolist()))

    def meshes(self) -> list[tuple[str, bpy.types.Mesh]]:
        """Return what the exporter has to write for `placed_in`, with the names to give it."""
        sources = {source.key: source for chunk in self._chunks for source in chunk.drawn.sources}
        return [(_MARK + key, mesh) for key in sorted(sources) for mesh in sources[key].meshes]

    def placed_in(self, glb: bytes) -> bytes:
        if not self._chunks:
            return glb
        writer = _Writer(Glb.parse(glb))
        for chunk in self._chunks:
            writer.add(chunk)
        return writer.glb.to_bytes()


class _Writer:
    def __init__(self, glb: Glb) -> None:
        """Take the looks out of the model's scene: some loaders draw even a mesh that no node uses."""
        self.glb, document = glb, glb.document
        nodes, self._exported = document["nodes"], document["meshes"]
        self._looks: dict[str, list[int]] = defaultdict(list)
        self._kept: dict[int, int] = {}
        self._merged: dict[tuple[object, ...], int] = {}
        self._posed: dict[tuple[object, ...], list[_Primitive]] = {}
        self._longest: dict[tuple[object, ...], tuple[bytes, int]] = {}
        document["nodes"], document["meshes"] = [], []
        for node in (node for node in nodes if "mesh" in node):
            if node["name"].startswith(_MARK):
                self._looks[node["name"][1:]].append(node["mesh"])
            else:
                glb.add("nodes", node | {"mesh": self._keep(node["mesh"], self._exported[node["mesh"]]["name"])})
        self._roots = document["scenes"][0]["nodes"] = list(range(len(document["nodes"])))

    def add(self, chunk: _Chunk) -> None:
        node: Json = {"name": chunk.name}
        matrix = _TO_GLTF @ chunk.matrix @ _TO_GLTF.T + 0.0
        if np.array_equal(matrix[:3, :3], np.eye(3)):
            node["translation"] = matrix[:3, 3].tolist()
        else:
            node["matrix"] = matrix.T.ravel().tolist()
        merged: dict[tuple[object, ...], tuple[list[_Primitive], Column]] = {}
        for source, angle, (x, y, z), points in chunk.drawn.groups():
            offsets = points[:, (0, 2, 1)] * np.array((1, 1, -1), np.float32) + np.float32(0)
            if source.is_model and sum(len(mesh.polygons) for mesh in source.meshes) > _MOST_MERGED_FACES:
                node.setdefault("children", []).extend(self._share(source, angle, (x, z, y), offsets))
            elif primitives := self._pose(source.key, angle, (x, z, y)):
                merged[id(primitives), offsets.tobytes()] = (primitives, offsets)
        if merged:
            if (key := tuple(merged)) not in self._merged:
                mesh = {"name": chunk.name, "primitives": list(self._merge(list(merged.values())))}
                self._merged[key] = self.glb.add("meshes", mesh)
            node["mesh"] = self._merged[key]
        self._roots.append(self.glb.add("nodes", node))

    def _keep(self, mesh: int, name: str) -> int:
        if mesh not in self._kept:
            self._kept[mesh] = self.glb.add("meshes", self._exported[mesh] | {"name": name})
        return self._kept[mesh]

    def _share(self, source: Source, angle: float, scale: tuple[float, ...], offsets: Column) -> range:
        """Add a node for each copy, and return their numbers."""
        name, nodes = PurePosixPath(source.key).name.partition(".")[0], self.glb.document["nodes"]
        pose: Json = {"rotation": [0, round(math.sin(angle / 2), 7), 0, round(math.cos(angle / 2), 7)]} if angle else {}
        pose |= {} if scale == (1, 1, 1) else {"scale": [round(part, 6) for part in scale]}
        first, places = len(nodes), offsets.astype(np.float64).round(5).tolist()
        for mesh in self._looks[source.key]:
            shared = {"name": name, "mesh": self._keep(mesh, name), **pose}
            nodes += [{**shared, "translation": place} for place in places]
        return range(first, len(nodes))

    def _pose(self, look: str, angle: float, scale: tuple[float, ...]) -> list[_Primitive]:
        """Return a look's primitives, scaled and then turned about the origin."""
        if (key := (look, angle, scale)) not in self._posed:
            cos, sin = round(math.cos(angle), 6), round(math.sin(angle), 6)
            linear = np.array(((cos, 0, sin), (0, 1, 0), (-sin, 0, cos))) * scale
            stored = (it for mesh in self._looks[look] for it in self._exported[mesh]["primitives"])
            self._posed[key] = [self._transformed(primitive, linear) for primitive in stored]
        return self._posed[key]

    def _transformed(self, primitive: Json, linear: Array) -> _Primitive:
        attributes = {name: self._column(accessor) for name, accessor in primitive["attributes"].items()}
        triangles = self._column(primitive["indices"]).reshape(-1, 3).astype(np.uint32)
        sign = -1 if np.linalg.det(linear) < 0 else 1
        # The cofactors keep normals upright on a stretched surface.
        normals = attributes["NORMAL"] @ np.cross(linear.T[[1, 2, 0]], linear.T[[2, 0, 1]]) * sign
        normals[~normals.any(axis=1)] = (0, 1, 0)
        attributes["NORMAL"] = (normals / np.linalg.norm(normals, axis=1, keepdims=True) + 0.0).astype(np.float32)
        attributes["POSITION"] = (attributes["POSITION"] @ linear.T).astype(np.float32)
        return _Primitive(primitive.get("material"), attributes, triangles[:, ::sign].ravel())

    def _column(self, index: int) -> Column:
        """Colours that are stored as integers become floats."""
        accessor, column = self.glb.document["accessors"][index], np.array(self.glb.rows(index))
        most = {5121: 255, _SHORT: 65535}[accessor["componentType"]] if accessor.get("normalized") else 1
        return np.asarray(column / most, np.float32)

    def _merge(self, groups: list[tuple[list[_Primitive], Column]]) -> Iterator[Json]:
        """Yield a primitive for each material, or more where 16-bit indices, all that raylib reads, would run out."""
        batches: dict[tuple[object, ...], list[tuple[_Primitive, Column]]] = defaultdict(list)
        room: dict[tuple[object, ...], int] = defaultdict(lambda: MOST_VERTICES)
        for primitives, offsets in groups:
            for primitive in primitives:
                kind = (primitive.material, *((name, it.shape[1]) for name, it in primitive.attributes.items()))
                size, left = len(primitive.attributes["POSITION"]), offsets
                while len(left):
                    if room[kind] < size and batches[kind]:
                        yield self._write(kind, batches.pop(kind))
                        del room[kind]
                    fitting = max(room[kind] // size, 1)
                    now, left = left[:fitting], left[fitting:]
                    batches[kind].append((primitive, now))
                    room[kind] -= size * len(now)
        yield from (self._write(kind, batch) for kind, batch in batches.items())

    def _write(self, kind: tuple[object, ...], batch: list[tuple[_Primitive, Column]]) -> Json:
        first, count, indices = batch[0][0], 0, []
        for primitive, offsets in batch:
            size = len(primitive.attributes["POSITION"])
            indices.append(np.add.outer(count + size * np.arange(len(offsets)), primitive.indices).ravel())
            count += size * len(offsets)
        attributes = {}
        for name, like in first.attributes.items():
            accessor: Json = {"componentType": _FLOAT, "type": f"VEC{like.shape[1]}", "count": count}
            if name == "POSITION":
                # With an axis to a row, NumPy adds and compares long runs and not threes.
                parts = [(at.T[:, :, None] + it.attributes[name].T[:, None]).reshape(3, -1) for it, at in batch]
                axes = np.concatenate(parts, axis=1)
                accessor |= {"min": axes.min(axis=1).tolist(), "max": axes.max(axis=1).tolist()}
                view = self.glb.add_view(np.column_stack(tuple(axes)).tobytes(), target=_VERTICES)
            else:
                content = b"".join(it.attributes[name].tobytes() * len(at) for it, at in batch)
                view = self._view((kind, name), content, target=_VERTICES, byteStride=4 * like.shape[1])
            attributes[name] = self.glb.add("accessors", accessor | {"bufferView": view})
        corners = np.concatenate(indices).astype(np.uint16)
        view = self._view(kind, corners.tobytes(), target=_INDICES)
        accessor = {"componentType": _SHORT, "type": "SCALAR", "count": len(corners), "bufferView": view}
        material = {} if first.material is None else {"material": first.material}
        return {"attributes": attributes, "indices": self.glb.add("accessors", accessor), **material}

    def _view(self, use: tuple[object, ...], content: bytes, **more: int) -> int:
        """Copies differ only in their positions, so the rest is mostly the start of what another chunk has stored."""
        longest, view = self._longest.get(use, (b"", 0))
        if not longest.startswith(content):
            view = self.glb.add_view(content, **more)
            if len(content) > len(longest):
                self._longest[use] = (content, view)
        return view
