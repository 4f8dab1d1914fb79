"""Small PNG files."""

import struct
import zlib
from pathlib import Path

RED, GREEN, BLUE, YELLOW = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 0, 255)
CLEAR = (0, 0, 0, 0)


def png(path, width, height, color_at=lambda _x, _y: RED):
    """`color_at` counts from the top left, and gives four bytes."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + b"".join(bytes(color_at(x, y)) for x in range(width)) for y in range(height))
    chunks = (b"IHDR" + struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND")
    path = Path(path).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)))
    return path
