"""What a model file needs besides itself, so that a change to any of it is noticed."""

import codecs
import hashlib
import re
import struct
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from ..errors import ReadError
from .disk import read_bytes
from .gltf import DAMAGED, GLTF_SUFFIXES, Glb

MODEL_SUFFIXES = (".glb", ".gltf", ".obj", ".fbx", ".stl", ".ply", ".hvemesh")

_TEXTURE_KEYWORDS = rb"(?:map_\w+|bump|disp|decal|refl|norm)"
_TEXTURE_OPTIONS = re.compile(
    r"""(?:
        -[ost] (?:\s+ [-+]?[\d.]+(?:e[-+]?\d+)?){1,3} \s+
      | -mm \s+ \S+ \s+ \S+ \s+
      | -(?:blendu|blendv|bm|boost|cc|clamp|imfchan|texres|type) \s+ \S+ \s+
    )*""",
    re.VERBOSE | re.IGNORECASE,
)
"""What an .mtl may have between a texture's keyword and its file."""
_FBX_UNIT = re.compile(
    rb'UnitScaleFactor(?:S.{0,60}?S\x00{4}D(.{8})|", *"double", *"Number", *"", *(\d+\.?\d*))', re.DOTALL
)


def files_of(model: Path) -> list[Path]:
    """Return a model's file, then the buffers, materials and textures that it names."""
    try:
        return [model, *(model.parent / name for name in _named_files(model))]
    except (ReadError, *DAMAGED):  # Importing it will say what is wrong.
        return [model]


def digest_of(files: Iterable[Path]) -> str:
    """Hash the files' content, which a fresh clone doesn't change as it does their dates."""
    digest = hashlib.sha256()
    for path in files:
        try:
            digest.update(read_bytes(path) if path.is_file() else b"missing")
        except ReadError as error:
            digest.update(error.cause.encode())
    return digest.hexdigest()


def metres_per_unit(model: Path) -> float:
    """Return what Blender takes one of a model's own units for. Only an FBX file says, and usually a centimetre."""
    found = _FBX_UNIT.search(read_bytes(model)) if model.suffix.lower() == ".fbx" else None
    if found is None:
        return 1
    centimetres: float = struct.unpack("<d", found[1])[0] if found[1] else float(found[2])
    return centimetres / 100 if 1e-6 < centimetres < 1e6 else 1


def _named_files(model: Path) -> list[str]:
    suffix = model.suffix.lower()
    if suffix not in (*GLTF_SUFFIXES, ".obj", ".mtl") or not model.is_file():
        return []
    content = read_bytes(model)
    if suffix == ".mtl":
        return [_as_path(_TEXTURE_OPTIONS.sub("", rest, count=1)) for rest in _after(_TEXTURE_KEYWORDS, content)]
    if suffix == ".obj":
        libraries = [name for name in map(_as_path, _after(rb"mtllib", content)) if name.lower().endswith(".mtl")]
        return libraries + [
            str(Path(name).parent / texture) for name in libraries for texture in _named_files(model.parent / name)
        ]
    return [unquote(item["uri"]) for item in Glb.parse_either(content).external()]


def _after(keyword: bytes, content: bytes) -> list[str]:
    lines = re.findall(rb"(?m)^[ \t]*" + keyword + rb"[ \t]+(.+)$", content.removeprefix(codecs.BOM_UTF8))
    return [rest.decode().strip() for rest in lines]


def _as_path(name: str) -> str:
    """Programs on Windows write backslashes, and some quote a name that has spaces."""
    return name.strip('"').replace("\\", "/")
