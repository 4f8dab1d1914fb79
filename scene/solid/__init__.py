"""Blocks, ramps and solid meshes, and the colliders that they export."""
