"""Keeps the floor open over stairs, whichever of the two is painted first."""

from ...core.geometry.grid import Cell
from ...core.tiles.editing import Changes
from ...core.tiles.layer import EMPTY
from ..staging import view_layer_of
from . import layers
from .canvas import Canvas

_PAVING = ("floor", "road")


def with_stairwells(stairs: Canvas, changes: Changes) -> dict[Canvas, Changes]:
    """Return a layer's changes, with the erasing of the floor that its new stairs climb to."""
    rises, planned = _rises(stairs), {stairs: changes}
    climbing = {it: rises[tile.number] for it, tile in changes.items() if tile.number in rises}
    for floor in _like_layers(stairs) if climbing else ():
        paving = _paving(floor)
        reached = (spot for spot, rise in climbing.items() if _cuts(stairs, rise, floor))
        covered = [spot for spot in reached if floor.tile_at(spot).number in paving]
        if covered and not floor.refusal(view_layer_of(stairs.scene)):
            planned[floor] = floor.editor.autotiled(dict.fromkeys(covered, EMPTY))
    return planned


def around_stairwells(floor: Canvas, changes: Changes) -> Changes:
    """Leave out the floor that would cover stairs."""
    paving = _paving(floor)
    for stairs in _like_layers(floor):
        if reaching := {number for number, rise in _rises(stairs).items() if _cuts(stairs, rise, floor)}:
            changes = {
                spot: tile
                for spot, tile in changes.items()
                if not (isinstance(spot, Cell) and tile.number in paving and stairs.tile_at(spot).number in reaching)
            }
    return changes


def _like_layers(canvas: Canvas) -> list[Canvas]:
    """Return the layers at other heights whose cells are as large."""
    found = (Canvas(canvas.scene, layer) for layer in layers.all_layers(canvas.scene))
    return [it for it in found if it.layer.tile == canvas.layer.tile and it.layer.height != canvas.layer.height]


def _rises(canvas: Canvas) -> dict[int, float]:
    """Return how far each type of stairs climbs, by its number."""
    return {number: look.rise or canvas.layer.tile for number, look in canvas.looks().items() if look.role == "stairs"}


def _paving(canvas: Canvas) -> set[int]:
    return {number for number, look in canvas.looks().items() if look.role in _PAVING}


def _cuts(stairs: Canvas, rise: float, floor: Canvas) -> bool:
    return stairs.tiles.step < floor.layer.height - stairs.layer.height <= rise + stairs.tiles.step
