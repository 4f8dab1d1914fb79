"""Merges tile layers by name and then by cell."""

from ..geometry.grid import Cell
from ..model.level import Level
from ..project.sections.export import ExportOptions
from ..project.settings import Project
from ..tiles.edges import Edge, Spot, place_name
from ..tiles.editing import variant_at
from ..tiles.layer import Layer, Tile, with_short_rows
from ..tiles.pieces import neighbours, piece_for
from ..values import RawMap, same_value, spell
from .cells import NamedLayer, NamedTile
from .parts import by_name
from .three_way import Owner, Referee, merge_order

_CELLS_NAMED = 5


def merge_layers(base: Level, ours: Level, theirs: Level, project: Project, referee: Referee) -> list[RawMap]:
    old, here, there = (by_name(level.layers) for level in (base, ours, theirs))
    merged = {}
    for name in here | there:
        owner = Owner(f"layer {name}", f"Layer {spell(name)}", referee)
        layer = _merge_layer(old.get(name), here.get(name), there.get(name), project, owner)
        if layer is not None:
            merged[name] = layer
    return [merged[name] for name in merge_order(list(old), list(here), list(there), merged)]


def _merge_layer(
    base: RawMap | None, ours: RawMap | None, theirs: RawMap | None, project: Project, owner: Owner
) -> RawMap | None:
    if same_value(base, theirs) or same_value(ours, theirs):
        return ours
    if same_value(base, ours):
        return theirs
    if ours is None or theirs is None:
        doings = ("deleted or renamed it" if side is None else "edited it" for side in (ours, theirs))
        return theirs if owner.prefers_theirs("deleted", *doings) else ours
    old, here, there = (NamedLayer.read(values, project) for values in (base or {}, ours, theirs))
    header = owner.merge(old.header, here.header, there.header)
    cells = _merge_cells(old, here, there, project, owner)
    # An entry that one side removed may be what the other has painted with.
    known, palette = there.header["palette"] | here.header["palette"], dict(header["palette"])
    palette |= {name: known[name] for name in sorted({tile.name for tile in cells.values()} - palette.keys())}
    numbers = {name: number for number, name in enumerate(palette, 1)}

    spelled = {key: value for key, value in ours.items() if key not in here.header} | header
    ordered = {key: spelled[key] for key in (*ours, *spelled) if key in spelled} | {"palette": list(palette.values())}
    layer = Layer.read(ordered, project.grid.tile, with_cells=False)
    if any(there.layer.extent.widths):
        layer.extent = layer.spanning(there.layer.extent.origin, there.layer.extent.last)
    tiles = {tile: Tile(numbers[tile.name], *tile[1:]) for tile in set(cells.values())}
    layer.cells = {spot: tiles[tile] for spot, tile in cells.items() if isinstance(spot, Cell)}
    layer.edges = {spot: tiles[tile] for spot, tile in cells.items() if isinstance(spot, Edge)}
    values = layer.to_values(project.grid.tile)
    # Git may run a merge away from the project.
    is_short = project.section(ExportOptions).short_rows or all(map(_has_short_rows, (ours, theirs)))
    return with_short_rows(values) if is_short else values


def _has_short_rows(layer: RawMap) -> bool:
    rows = layer.get("rows") or []
    return len(set(map(len, rows))) > 1 and all(row[-1] for row in rows if row)


def _merge_cells(
    base: NamedLayer, ours: NamedLayer, theirs: NamedLayer, project: Project, owner: Owner
) -> dict[Spot, NamedTile]:
    our_cells, their_cells = ours.cells_unlike(base), theirs.cells_unlike(base)
    both = our_cells & their_cells
    repainted = {cell for cell in both if theirs.painted_at(cell) not in (base.painted_at(cell), ours.painted_at(cell))}
    contested = sorted(cell for cell in repainted if ours.painted_at(cell) != base.painted_at(cell))
    taken = (their_cells - both) | repainted
    if contested and not owner.prefers_theirs("cells", *(_painted(side, contested) for side in (ours, theirs))):
        taken -= set(contested)
    cells = {cell: tile for cell, tile in ours.cells.items() if cell not in taken}
    cells |= {cell: theirs.cells[cell] for cell in taken if cell in theirs.cells}

    # Where the two sides' work meets, paths and walls join up as if one person had painted both.
    joining, space = ours.joining | theirs.joining, project.space
    near_ours, near_theirs = (
        {near for cell in changed if isinstance(cell, Cell) for near in (cell, *neighbours(cell, space))}
        if joining
        else set()
        for changed in (our_cells, their_cells)
    )
    families = {name: look.family for name, look in joining.items()}
    for cell in near_ours & near_theirs:
        if (old := cells.get(cell)) and (look := joining.get(old.name)):
            around = (tile and families.get(tile.name) for tile in map(cells.get, neighbours(cell, space)))
            piece, turns = piece_for(side for side, family in enumerate(around) if family == look.family)
            variant = old.variant if piece == old.piece else variant_at(cell, look, piece)
            cells[cell] = NamedTile(old.name, turns, piece, variant)
    return cells


def _painted(side: NamedLayer, cells: list[Spot]) -> str:
    def doing(cell: Spot) -> str:
        tile = side.painted_at(cell)
        turned = f" turned {tile.turns * 90} degrees" if tile and tile.turns else ""
        return f"({place_name(cell)}) {tile.name if tile else 'empty'}{turned}"

    more = f" and changed {len(cells) - _CELLS_NAMED} more" if len(cells) > _CELLS_NAMED else ""
    return f"made {'cell' if len(cells) == 1 else 'cells'} {', '.join(map(doing, cells[:_CELLS_NAMED]))}{more}"
