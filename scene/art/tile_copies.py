"""Puts tiles into a .glb. The glTF exporter writes each look once, and the chunks' points say where its copies go.

A model's copies are nodes that share its mesh. Engines draw each node on its own, so the built-in shapes, pictures and
the plainest models are merged instead, into one mesh for each different chunk.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import PurePosixPath
from typing import NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.cache import UNTIL_LOAD
from ...core.files.gltf import FLOAT, INDICES, SHORT, VERTICES, Glb, Json
from ...core.geometry.affine import Affine
from ...core.vectors import scaled
from ...exporters.glb.flattening import MOST_VERTICES
from ...exporters.glb.surfaces import Surface, surface_of
from ..objects.decomposing import decompose
from ..objects.matrices import Array, world_matrices
from ..objects.members import Member
from ..tiles import chunks
from ..tiles.prototypes import Source

_MOST_MERGED_FACES = 24
_MARK = "\0"
"""Starts the name of a look's node. No object's name can."""
_TO_GLTF = np.array(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)), np.float64)
_MOST_KEPT_CHUNKS = 256
"""Those of a layer of 512 by 512 cells, which take about 70 MB."""

Floats = NDArray[np.float32]


class _Chunk(NamedTuple):
    name: str
    matrix: Array
    drawn: chunks.Drawn


class _Pattern(NamedTuple):
    """What every copy of a primitive repeats: an attribute, or with no name its indices."""

    name: str
    width: int
    vertices: int
    content: bytes


class _Primitive(NamedTuple):
    material: int | None
    positions: bytes
    patterns: tuple[_Pattern, ...]


_Group = tuple[tuple[_Primitive, ...], bytes]
"""A look, and the points of its copies in Blender's axes."""
_Runs = tuple[tuple[_Pattern, int], ...]
"""Patterns in turn, each with its number of copies."""


class _Merged(NamedTuple):
    material: int | None
    positions: bytes
    bounds: Json
    columns: list[_Runs]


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
        self._meshes: dict[tuple[_Group, ...], int] = {}
        self._posed: dict[tuple[object, ...], tuple[_Primitive, ...]] = {}
        self._longest: dict[tuple[_Runs, _Pattern], tuple[int, int]] = {}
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
        groups: list[_Group] = []
        for source, angle, (x, y, z), points in chunk.drawn.groups():
            if source.is_model and sum(len(mesh.polygons) for mesh in source.meshes) > _MOST_MERGED_FACES:
                node.setdefault("children", []).extend(self._share(source, angle, (x, z, y), _y_up(points)))
            elif primitives := self._pose(source.key, angle, (x, z, y)):
                groups.append((primitives, points.tobytes()))
        if key := tuple(groups):
            if key not in self._meshes:
                mesh = {"name": chunk.name, "primitives": list(map(self._write, _merged(key)))}
                self._meshes[key] = self.glb.add("meshes", mesh)
            node["mesh"] = self._meshes[key]
        self._roots.append(self.glb.add("nodes", node))

    def _keep(self, mesh: int, name: str) -> int:
        if mesh not in self._kept:
            self._kept[mesh] = self.glb.add("meshes", self._exported[mesh] | {"name": name})
        return self._kept[mesh]

    def _share(self, source: Source, angle: float, scale: tuple[float, ...], offsets: Floats) -> range:
        """Add a node for each copy, and return their numbers."""
        name, nodes = PurePosixPath(source.key).name.partition(".")[0], self.glb.document["nodes"]
        pose: Json = {"rotation": [0, round(math.sin(angle / 2), 7), 0, round(math.cos(angle / 2), 7)]} if angle else {}
        pose |= {} if scale == (1, 1, 1) else {"scale": [round(part, 6) for part in scale]}
        first, places = len(nodes), offsets.astype(np.float64).round(5).tolist()
        for mesh in self._looks[source.key]:
            shared = {"name": name, "mesh": self._keep(mesh, name), **pose}
            nodes += [{**shared, "translation": place} for place in places]
        return range(first, len(nodes))

    def _pose(self, look: str, angle: float, scale: tuple[float, ...]) -> tuple[_Primitive, ...]:
        """Return a look's primitives, scaled and then turned about the origin."""
        if (key := (look, angle, scale)) not in self._posed:
            cos, sin = round(math.cos(angle), 6), round(math.sin(angle), 6)
            pose = Affine(*map(scaled, ((cos, 0, -sin), (0, 1, 0), (sin, 0, cos)), scale))
            stored = (it for mesh in self._looks[look] for it in self._exported[mesh]["primitives"])
            self._posed[key] = tuple(_primitive_of(surface_of(self.glb, look, it, pose)) for it in stored)
        return self._posed[key]

    def _write(self, merged: _Merged) -> Json:
        view = self.glb.add_view(merged.positions, target=VERTICES)
        attributes = {"POSITION": self.glb.add_accessor(view, FLOAT, 3, len(merged.positions) // 12, **merged.bounds)}
        attributes |= {runs[0][0].name: self._accessor(runs) for runs in merged.columns}
        material = {} if merged.material is None else {"material": merged.material}
        return {"indices": attributes.pop(""), "attributes": attributes, **material}

    def _accessor(self, runs: _Runs) -> int:
        """Copies differ only in their positions, so the rest is mostly the start of what another chunk has stored."""
        last, copies = runs[-1]
        longest, view = self._longest.get((runs[:-1], last), (0, 0))
        if longest < copies:
            if last.name:
                content = b"".join(pattern.content * count for pattern, count in runs)
                view = self.glb.add_view(content, target=VERTICES, byteStride=4 * last.width)
            else:
                view = self.glb.add_view(b"".join(_indices(runs)), target=INDICES)
            self._longest[runs[:-1], last] = (copies, view)
        rows = sum(len(pattern.content) * count for pattern, count in runs) // (4 * last.width)
        return self.glb.add_accessor(view, FLOAT if last.name else SHORT, last.width, rows)


def _primitive_of(surface: Surface) -> _Primitive:
    """Colours that are stored as integers become floats."""
    patterns = {}
    for name, index in surface.primitive["attributes"].items():
        accessor = surface.source.document["accessors"][index]
        rows = surface.attributes.get(name) or surface.source.rows(index)
        most = {5121: 255, SHORT: 65535}[accessor["componentType"]] if accessor.get("normalized") else 1
        content = (np.divide(rows, most) + 0.0).astype(np.float32).tobytes()
        patterns[name] = _Pattern(name, len(rows[0]), len(rows), content)
    positions = patterns.pop("POSITION")
    indices = _Pattern("", 1, positions.vertices, np.array(surface.indices, np.uint32).tobytes())
    return _Primitive(surface.primitive.get("material"), positions.content, (*patterns.values(), indices))


def _y_up(points: Floats) -> Floats:
    return points[:, (0, 2, 1)] * np.array((1, 1, -1), np.float32) + np.float32(0)


@UNTIL_LOAD.keep
@lru_cache(maxsize=_MOST_KEPT_CHUNKS)
def _merged(groups: tuple[_Group, ...]) -> list[_Merged]:
    """Return a primitive for each material, or more where 16-bit indices, all that raylib reads, would run out."""
    batches: dict[tuple[object, ...], list[list[tuple[_Primitive, Floats]]]] = defaultdict(list)
    room: dict[tuple[object, ...], int] = defaultdict(int)
    for primitives, points in groups:
        offsets = _y_up(np.frombuffer(points, np.float32).reshape(-1, 3))
        for primitive in primitives:
            kind = (primitive.material, *((it.name, it.width) for it in primitive.patterns))
            size, left = primitive.patterns[0].vertices, offsets
            while len(left):
                if room[kind] < size:
                    batches[kind].append([])
                    room[kind] = MOST_VERTICES
                fitting = max(room[kind] // size, 1)
                now, left = left[:fitting], left[fitting:]
                batches[kind][-1].append((primitive, now))
                room[kind] -= size * len(now)
    return [_joined(batch) for of_kind in batches.values() for batch in of_kind]


def _joined(batch: list[tuple[_Primitive, Floats]]) -> _Merged:
    # With an axis to a row, NumPy adds and compares long runs and not threes.
    parts = (at.T[:, :, None] + np.frombuffer(it.positions, np.float32).reshape(-1, 1, 3).T for it, at in batch)
    axes = np.concatenate([part.reshape(3, -1) for part in parts], axis=1)
    bounds = {"min": axes.min(axis=1).tolist(), "max": axes.max(axis=1).tolist()}
    columns = []
    for column in zip(*([(pattern, len(at)) for pattern in it.patterns] for it, at in batch), strict=True):
        alike = groupby(column, key=lambda run: run[0])
        columns.append(tuple((pattern, sum(copies for _, copies in runs)) for pattern, runs in alike))
    return _Merged(batch[0][0].material, np.column_stack(tuple(axes)).tobytes(), bounds, columns)


def _indices(runs: _Runs) -> Iterator[bytes]:
    first = 0
    for pattern, copies in runs:
        starts = first + pattern.vertices * np.arange(copies)
        yield np.add.outer(starts, np.frombuffer(pattern.content, np.uint32)).astype(np.uint16).tobytes()
        first += pattern.vertices * copies
