"""The scene files of other engines, which lack Levelsmith's ids and a place for much of what a level can hold.

`layouts` reads and writes any file that a layout describes. `babylon` and `helios` are two such layouts, each with the
Python for what no layout can say.
"""
