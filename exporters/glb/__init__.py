"""Rewrites standard .glb files for loaders that read only part of glTF."""

from .container import Glb, one_mesh_of, reading
from .flattening import flattened, split_by_material

__all__ = ["Glb", "flattened", "one_mesh_of", "reading", "split_by_material"]
