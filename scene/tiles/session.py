"""What the Tile tool holds between strokes. Operators set it, gizmos draw it, and nothing stores it."""

from dataclasses import dataclass
from typing import NamedTuple

import bpy
from bpy.app.handlers import persistent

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
    resting: tuple[object, Preview, Cell] | None = None
    """What a click would do, the options that it was worked out from, and for which cell."""
    cell: Cell | None = None
    """Under the mouse."""

    def selected_on(self, layer: bpy.types.Collection | None) -> Box | None:
        return self.selection.box if self.selection and layer and self.selection.layer == layer.session_uid else None

    def select(self, layer: bpy.types.Collection | None, box: Box | None) -> None:
        self.selection = Selection(layer.session_uid, box) if layer and box else None


session = Session()


@persistent
def _forget_preview(*_: object) -> None:
    session.resting = None


@persistent
def _forget_selection(*_: object) -> None:
    """After undo the tiles may be elsewhere."""
    session.selection = session.stroke = session.resting = None


HANDLERS = (
    (bpy.app.handlers.depsgraph_update_post, _forget_preview),
    (bpy.app.handlers.undo_post, _forget_selection),
    (bpy.app.handlers.redo_post, _forget_selection),
    (bpy.app.handlers.load_post, _forget_selection),
)


def unregister() -> None:
    vars(session).update(vars(Session()))
