"""Reads Xvfb's frame buffer. Blender's own screenshots are black under Xvfb."""

import struct
import zlib
from pathlib import Path

WIDTH, HEIGHT = 1400, 900


class Screen:
    """The screen at one moment. Coordinates start at the bottom left, like Blender's."""

    def __init__(self, frame_buffer):
        # An XWD file: a header, a colour table, then rows of BGRX from the top.
        pixels = Path(frame_buffer).read_bytes()[-WIDTH * HEIGHT * 4 :]
        self._rgb = bytearray(WIDTH * HEIGHT * 3)
        for channel in range(3):
            self._rgb[channel::3] = pixels[2 - channel :: 4]

    def color(self, x, y):
        return tuple(self._row(x, y, 1))

    def save(self, path, x=0, y=0, width=WIDTH, height=HEIGHT):
        rows = b"".join(b"\0" + self._row(x, row, width) for row in reversed(range(y, y + height)))
        header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # 8-bit RGB
        chunks = _chunk(b"IHDR", header) + _chunk(b"IDAT", zlib.compress(rows)) + _chunk(b"IEND", b"")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)
        return path

    def _row(self, x, y, width):
        if not (0 <= x <= WIDTH - width and 0 <= y < HEIGHT):
            raise ValueError(f"({x}, {y}) is off the screen")
        start = ((HEIGHT - 1 - y) * WIDTH + x) * 3
        return self._rgb[start : start + width * 3]


def _chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
