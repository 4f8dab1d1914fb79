"""What the first bytes of an image file tell, where there is no Blender to load it."""

import struct
from pathlib import Path

_PNG = b"\x89PNG\r\n\x1a\n"
_SIGNATURES = (_PNG, b"\xff\xd8\xff", b"BM", b"RIFF", b"II*\0", b"MM\0*")
_HEAD_BYTES = 24
_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


def image_problem(path: Path) -> str | None:
    """Return the end of a sentence that says why an image can't be shown."""
    try:
        head = _head(path)
    except (FileNotFoundError, ValueError):
        return "is missing"
    except OSError as error:
        return f"can't be read: {error.strerror}"
    if head.startswith(b"version https://git-lfs"):
        return "is a Git LFS pointer"
    is_known = head.startswith(_SIGNATURES) or path.suffix.lower() == ".tga"  # A Targa has no signature.
    return None if is_known else "is no PNG, JPEG, WebP, BMP, TIFF or Targa"


def png_size(path: Path) -> tuple[int, int] | None:
    """Of an image that has no `image_problem`."""
    head = _head(path)
    return image_size(head) if head.startswith(_PNG) and len(head) == _HEAD_BYTES else None


def image_size(content: bytes) -> tuple[int, int]:
    """PNG and JPEG are the two formats of core glTF. Any other has no size."""
    if content.startswith(_PNG):
        width, height = struct.unpack_from(">II", content, 16)
        return width, height
    at = 2 if content.startswith(b"\xff\xd8") else len(content)
    while at + 9 <= len(content):
        marker, size, height, width = struct.unpack_from(">xBHxHH", content, at)
        if marker in _JPEG_FRAMES:
            return width, height
        at += 2 + size
    return 0, 0


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(_HEAD_BYTES)
