"""Vectors, rotations, spaces, boxes, rays and the grid."""
