"""Formats that the project file describes.

`tree` finds a scene's entries, and `folding` gives each one shape: a map whose components stand under their names.
`entities` turns that into an entity and back, with `placement` for its transform and `assets` for its model. These
know only an entry's own, local transform: `world` is the way to a level's and back. `siblings` makes what is new look
like what is there, and `assembly` puts the entries into the file with their hierarchy.
"""

from .format import LayoutFormat

__all__ = ["LayoutFormat"]
