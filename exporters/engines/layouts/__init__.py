"""Formats that a layout describes.

`tree` finds a scene's entries, and `folding` gives each one shape: a map whose components stand under their names.
`entities` turns that into an entity and `entries` turns it back, with `placement` for its transform and `assets` for
its model. These know only an entry's own, local transform: `world` is the way to a level's and back.

`writing` pairs a level's entities with the stored entries and has those that differ edited. `siblings` makes what is
new look like what is there, and `assembly` puts the entries into the file with their hierarchy. The result is then read
back, and what did not come back is reported. An entry that was left as it was takes over all that its node knew.
"""

from .format import PARTS, LayoutFormat, Move

__all__ = ["PARTS", "LayoutFormat", "Move"]
