"""How tile layers are kept in a .blend.

A layer is a collection (`layers.py`) of chunks (`chunks.py`): meshes with one point for each tile. One Geometry Nodes
group puts a prototype (`prototypes.py`) on each point, so the tiles show without the add-on.
"""
