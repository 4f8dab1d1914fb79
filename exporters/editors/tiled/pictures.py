"""Where a Tiled tile's picture is in its image, and where it is drawn."""

from ....core.colors import from_hex
from ....core.files.images import png_size
from ....core.project.tile_pictures import ISOMETRIC
from ....core.values import RawMap
from ..draft import Draft, Pair
from ..layers import placement, pose_of
from ..nodes import Node
from .projection import Projection
from .tilesets import Tile


def picture_keys(draft: Draft, tile: Tile, gid: int, view: Projection, shift: Pair) -> RawMap:
    """Return the keys of a palette entry, or none if it has no image. `shift` is in the map's pixels."""
    tileset = tile.tileset.node
    owner = tile.node if "image" in tile.node else tileset
    # XML has an element where JSON has the path.
    image, key = (owner.child("image"), "source") if isinstance(owner.data.get("image"), dict) else (owner, "image")
    if not image.text(key, ""):
        draft.lose("the pictures of tilesets that name no image file", tile.tileset.name)
        return {}
    if not (path := draft.image_path(image, key)):
        return {}
    image_size = png_size(image.named_file(key)) or _stated_size(owner)
    region = _cell_of_sheet(tile, image_size) if owner is tileset else _part_of_image(owner, image_size)
    if region is None or region[0] + region[2] > image_size[0] or region[1] + region[3] > image_size[1]:
        draft.lose("the pictures of tiles that lie outside their image", tile.name)
        return {}

    cell, (width, height) = (view.tile_width, view.tile_height), region[2:]
    scale, margin = (1.0, 1.0), (0.0, 0.0)
    if tileset.text("tilerendersize", "tile") == "grid":
        scale = (cell[0] / width, cell[1] / height)
        if tileset.text("fillmode", "stretch") == "preserve-aspect-fit":
            scale = (min(scale), min(scale))
            margin = ((cell[0] - width * scale[0]) / 2, (height * scale[1] - cell[1]) / 2)
    x, y = (own + (a + b) / factor for own, a, b, factor in zip(tile.offset, shift, margin, scale, strict=True))
    cell_pixels = (cell[0] / scale[0], cell[1] / scale[1])
    keys: RawMap = {"image": path, "region": list(region)} | ({"projection": ISOMETRIC} if view.is_isometric else {})
    keys |= placement((width, height), cell_pixels, (x, y), pose_of(gid)[0], view.is_isometric)
    color = "#" + (image.text("trans", "") or owner.text("transparentcolor", "")).removeprefix("#")[-6:]
    return keys | ({"color_key": color} if from_hex(color) else {})


def size_of(tile: Tile, view: Projection) -> Pair:
    """Return a tile's size in pixels as its tileset states it."""
    node, tileset = tile.node, tile.tileset.node
    width, height = _stated_size(node)
    return (
        node.pixels("width", width) or tileset.pixels("tilewidth") or view.tile_width,
        node.pixels("height", height) or tileset.pixels("tileheight") or view.tile_height,
    )


def _stated_size(owner: Node) -> tuple[int, int]:
    node, prefix = (owner.child("image"), "") if isinstance(owner.data.get("image"), dict) else (owner, "image")
    return (node.count(f"{prefix}width", 0, least=0), node.count(f"{prefix}height", 0, least=0))


def _cell_of_sheet(tile: Tile, image_size: tuple[int, int]) -> tuple[int, ...] | None:
    node = tile.tileset.node
    width, height = node.count("tilewidth"), node.count("tileheight")
    margin, spacing = node.count("margin", 0, least=0), node.count("spacing", 0, least=0)
    columns = (image_size[0] - margin + spacing) // (width + spacing)
    if columns < 1:
        return None
    row, column = divmod(tile.id, columns)
    return (margin + column * (width + spacing), margin + row * (height + spacing), width, height)


def _part_of_image(node: Node, image_size: tuple[int, int]) -> tuple[int, ...] | None:
    defaults = zip(("x", "y", "width", "height"), (0, 0, *image_size), strict=True)
    region = tuple(node.count(key, 0, least=0) or default for key, default in defaults)
    return region if all(region[2:]) else None
