"""Rewrites standard .glb files for loaders that read only part of glTF."""

from .container import Glb, reading
from .flattening import flattened, split_by_material

__all__ = ["Glb", "flattened", "reading", "split_by_material"]
