"""What the Tile tool holds between strokes. Operators set it, gizmos draw it, and nothing stores it."""

from dataclasses import dataclass
from typing import NamedTuple

import bpy

from ...core.cache import UNTIL_UNREGISTER
from ...core.grid import Cell
from ...core.tiles.editing import Clip
from .previews import Box, Preview


class Selection(NamedTuple):
    layer: int
    """Its `session_uid`."""
    box: Box


@dataclass
class Session:
    selection: Selection | None = None
    clipboard: Clip | None = None
    is_pasting: bool = False
    stroke: Preview | None = None
    """Of the drag under way."""
    cell: Cell | None = None
    """Under the mouse."""

    def selected_on(self, layer: bpy.types.Collection | None) -> Box | None:
        return self.selection.box if self.selection and layer and self.selection.layer == layer.session_uid else None

    def select(self, layer: bpy.types.Collection | None, box: Box | None) -> None:
        self.selection = Selection(layer.session_uid, box) if layer and box else None


session = UNTIL_UNREGISTER.keep(Session())


def forget_selection() -> None:
    """After undo the tiles may be elsewhere."""
    session.selection = session.stroke = None
