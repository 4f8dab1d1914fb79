"""From Blender 5, the UVs that Bevel makes differ in their last bits each time. Such art still counts as the same."""

from pathlib import Path

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.files.disk import read_bytes
from ...core.files.gltf import Glb
from ..columns import column


def have_same_uvs(mesh: bpy.types.Mesh, other: bpy.types.Mesh) -> bool:
    """The meshes have the same corners and UV maps."""
    return all(
        _are_close(*(column(layer.uv, "vector", np.float32, 2) for layer in layers)).all()
        for layers in zip(mesh.uv_layers, other.uv_layers, strict=True)
    )


def same_on_disk(file: Path, content: bytes) -> bytes | None:
    """Return the .glb that is on disk if nothing but such noise tells it from `content`."""
    if not (content.startswith(b"glTF") and file.is_file() and file.stat().st_size == len(content)):
        return None
    on_disk = read_bytes(file)
    if on_disk == content:
        return content
    model = Glb.parse(content)
    old, new = (np.frombuffer(it, np.float32) for it in (on_disk, content))
    is_same = old.view(np.uint32) == new.view(np.uint32)
    for view in _uv_views(model):
        start = len(content) - len(model.buffer) + view.get("byteOffset", 0)
        uvs = slice(start // 4, (start + view["byteLength"]) // 4)
        is_same[uvs] |= _are_close(old[uvs], new[uvs])
    return on_disk if is_same.all() else None


def _uv_views(model: Glb) -> list[dict[str, int]]:
    document = model.document
    return [
        document["bufferViews"][document["accessors"][accessor]["bufferView"]]
        for mesh in document.get("meshes", ())
        for primitive in mesh["primitives"]
        for name, accessor in primitive["attributes"].items()
        if name.startswith("TEXCOORD_")
    ]


def _are_close(uvs: NDArray[np.float32], others: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Rounding would not do, since two numbers can lie on either side of any border."""
    return np.isclose(uvs, others, rtol=1e-6, atol=1e-6)
