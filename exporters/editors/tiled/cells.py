"""A tile layer's numbers: as a list, CSV or base64, plain or compressed, whole or in chunks."""

import base64
import importlib
import struct
import zlib

from ....core.geometry.grid import Cell
from ....core.tiles.layer import Rows
from ....core.values import spell
from ..draft import Draft
from ..layers import reserve
from ..nodes import Node
from .projection import Projection

_GID_BYTES = 4


def read_cells(draft: Draft, layer: Node, name: str) -> tuple[Cell, Rows]:
    """Return a layer's first cell and its rows."""
    chunks = layer.children("chunks")
    if not chunks and not _has_data(layer):  # An empty layer of an infinite map.
        return Cell(0, 0), []
    boxes = [(it.integer("x"), it.integer("y"), it.count("width"), it.count("height")) for it in chunks]
    boxes = boxes or [(0, 0, layer.count("width"), layer.count("height"))]
    first = Cell(min(x for x, *_ in boxes), min(y for _, y, *_ in boxes))
    width = max(x + across for x, _, across, _ in boxes) - first.i
    depth = max(y + down for _, y, _, down in boxes) - first.j
    reserve(draft, layer, name, first, width, depth)
    draft.spend(max(sum(across * down for _, _, across, down in boxes) - width * depth, 0), layer)
    rows = [[0] * width for _ in range(depth)]
    for node, (x, y, across, down) in zip(chunks or [layer], boxes, strict=True):
        try:
            gids = _gids(node, layer, across * down)
        except ValueError as error:
            raise node.error(f'layer "{name}": {error}', "data") from None
        for row in range(down):
            rows[y - first.j + row][x - first.i : x - first.i + across] = gids[row * across : (row + 1) * across]
    return first, rows


def unstaggered(draft: Draft, layer: Node, name: str, view: Projection, first: Cell, rows: Rows) -> tuple[Cell, Rows]:
    """Return a staggered layer along the axes of its diamonds, where it is a diamond itself."""
    numbered = ((x, y, gid) for y, row in enumerate(rows, first.j) for x, gid in enumerate(row, first.i) if gid)
    gids = {view.unstaggered(x, y): gid for x, y, gid in numbered}
    if not gids:
        return Cell(0, 0), []
    columns, lines = zip(*gids, strict=True)
    first = Cell(min(columns), min(lines))
    width, depth = max(columns) - first.i + 1, max(lines) - first.j + 1
    reserve(draft, layer, name, first, width, depth)
    rows = [[0] * width for _ in range(depth)]
    for (i, j), gid in gids.items():
        rows[j - first.j][i - first.i] = gid
    return first, rows


def _has_data(layer: Node) -> bool:
    data = layer.data.get("data")
    return bool(data.strip() if isinstance(data, str) else data)


def _gids(node: Node, layer: Node, count: int) -> list[int]:
    """Raise ValueError, with a cause for the user."""
    data, encoding = node.data.get("data"), layer.text("encoding", "csv")
    if not isinstance(data, str):
        gids = node.cells("data")
    elif encoding == "base64":
        raw = _decompressed(_from_base64(data), layer.text("compression", ""), count * _GID_BYTES + 1)
        if len(raw) != count * _GID_BYTES:
            than = "more" if len(raw) > count * _GID_BYTES else "fewer"
            raise ValueError(f"its data holds {than} than the {count * _GID_BYTES:,} bytes of its {count:,} cells")
        return list(struct.unpack(f"<{count}I", raw))
    elif encoding == "csv":
        words = [word.strip() for word in data.strip().removesuffix(",").split(",", count)]
        gids = [int(word) if word.isdecimal() and len(word) <= 10 else word for word in words]
    else:
        raise ValueError(f'the encoding {spell(encoding)} is not "csv" or "base64"')
    if len(gids) != count:
        raise ValueError(f"its data holds {'more' if len(gids) > count else 'fewer'} than its {count:,} cells")
    for index, gid in enumerate(gids):
        if type(gid) is not int or not 0 <= gid < 2**32:
            raise ValueError(f"cell {index + 1} is {spell(gid)}, which is not the number of a tile")
    return gids


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise ValueError("its data is not valid base64") from None


def _decompressed(packed: bytes, compression: str, limit: int) -> bytes:
    """Unpack no more than `limit` bytes, whatever the data claims."""
    if not compression:
        return packed
    if compression == "zstd":
        return _from_zstd(packed, limit)
    if compression not in ("zlib", "gzip"):
        raise ValueError(f'the compression {spell(compression)} is not "zlib", "gzip" or "zstd"')
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)  # Either header.
    try:
        raw = unpacker.decompress(packed, limit)
    except zlib.error:
        raw = b""
    if len(raw) < limit and not unpacker.eof:
        raise ValueError(f"its {compression} data is damaged or cut off")
    return raw


def _from_zstd(packed: bytes, limit: int) -> bytes:
    """Blender comes with `zstandard`. It is compiled, so it is not bundled, and a plain Python may lack it."""
    try:
        zstandard = importlib.import_module("zstandard")
    except ImportError:
        cause = 'it is compressed with Zstandard. Run "pip install zstandard", or choose another layer format in Tiled'
        raise ValueError(cause) from None
    try:
        return bytes(zstandard.ZstdDecompressor().stream_reader(packed).read(limit))
    except zstandard.ZstdError:
        raise ValueError("its zstd data is damaged or cut off") from None
