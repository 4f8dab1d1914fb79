"""What the tile operators share."""

import bpy

from ...core.grid import Cell
from ...core.tiles.editing import Clip
from ...scene.feedback import Pixel
from ...scene.preparing import prepare
from ...scene.tiles import layers
from ...scene.tiles.canvas import Canvas
from ...scene.tiles.painting import Brush
from ...scene.tiles.picking import cell_along
from ...scene.viewport import picking

TILE_TOOL = "levelsmith.tile"

STROKE_MODES = (
    ("BRUSH", "Brush", "Paint the cells that the mouse passes (B)", "BRUSH_DATA", 0),
    ("LINE", "Line", "Drag a straight line (L)", "IPO_LINEAR", 1),
    ("RECTANGLE", "Box", "Drag a rectangle. Paths and walls are laid round its edge (U)", "MESH_PLANE", 2),
    ("FILL", "Fill", "Replace a patch of like tiles, or of empty cells (F)", "SNAP_FACE", 3),
    ("PATH", "Path", "Drag from one cell to another, round what can't be walked on (P)", "TRACKING", 4),
    ("ERASE", "Erase", "Erase the cells that the mouse passes (E). Ctrl erases in any mode", "TRASH", 5),
    ("TURN", "Turn", "Give the tiles that the mouse passes a quarter turn (Shift R)", "FILE_REFRESH", 6),
)
MODES = (
    *STROKE_MODES,
    ("PICK", "Pick", "Take up the tile that is clicked (I). Shift picks in any mode", "EYEDROPPER", 7),
    ("SELECT", "Select", "Drag to select a region, then drag the region to move it (S)", "SELECT_SET", 8),
)


def active_canvas(context: bpy.types.Context) -> Canvas:
    """For looking: this writes nothing."""
    return Canvas(context.scene, layers.active_layer(context.scene))


def prepared_canvas(context: bpy.types.Context, layer_name: str = "") -> Canvas:
    prepare(context.scene)
    return (
        Canvas(context.scene, layers.layer_named(context.scene, layer_name)) if layer_name else active_canvas(context)
    )


def brush_in_hand(context: bpy.types.Context, erases: bool = False) -> Brush:
    options = context.window_manager.levelsmith_tiles
    return Brush(options.mode, options.tile_name, options.turns, erases)


def cell_under(context: bpy.types.Context, canvas: Canvas, pixel: Pixel) -> Cell | None:
    return cell_along(canvas, picking.mouse_ray(context, pixel))


def corner_around(cell: Cell, clip: Clip) -> Cell:
    """Return where a clip starts when the mouse holds it by its middle."""
    return Cell(cell.i - clip.size[0] // 2, cell.j - clip.size[1] // 2)
