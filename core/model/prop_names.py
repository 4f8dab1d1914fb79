"""A prop is named after its model's file, until someone names it otherwise."""

import re
from pathlib import PurePosixPath

from ..files.model_files import MODEL_SUFFIXES

_NUMBER = r"(?:\.\d{3,})?"
"""What Blender adds to a name that is taken."""


def name_for(path: str) -> str:
    """Return a file's name without its suffixes, of which `wall.gltf.glb` has two."""
    file = PurePosixPath(PurePosixPath(path.replace("\\", "/")).stem)
    while file.suffix.lower() in MODEL_SUFFIXES:
        file = PurePosixPath(file.stem)
    return file.name


def is_numbered(name: str, plain: str) -> bool:
    """Tell whether a name is `plain`, with or without Blender's number."""
    return re.fullmatch(re.escape(plain) + _NUMBER, name) is not None


def following(name: str, old: str, new: str) -> str:
    """Return a prop's name once its model has changed. It keeps its number."""
    for plain in (PurePosixPath(old.replace("\\", "/")).stem, name_for(old)):
        if is_numbered(name, plain):
            return name_for(new) + name.removeprefix(plain)
    return name
