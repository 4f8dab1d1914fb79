"""A project's models, textures and sounds."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from ..names import folded
from .model_files import MODEL_SUFFIXES
from .stamps import Stamp, have_changed, stamp_of

SUFFIXES = {
    "MODEL": MODEL_SUFFIXES,
    "TEXTURE": (".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".tif", ".tiff", ".dds", ".hdr", ".exr"),
    "SOUND": (".wav", ".ogg", ".mp3", ".flac", ".opus"),
}
_TYPES = {suffix: type for type, suffixes in SUFFIXES.items() for suffix in suffixes}
_SKIPPED_FOLDERS = frozenset(("node_modules", "__pycache__"))


@dataclass(frozen=True)
class Content:
    paths: dict[str, list[str]] = field(default_factory=dict)
    """For each key of `SUFFIXES`, paths from the project's root, sorted by file name."""
    folders: dict[Path, Stamp] = field(default_factory=dict)

    @property
    def is_stale(self) -> bool:
        """Adding, removing or renaming a file changes its folder, so the files needn't be listed again to tell."""
        return have_changed(self.folders)


def find_content(root: Path) -> Content:
    """List what lies in and under a folder, leaving out whatever is hidden."""
    content = Content({type: [] for type in SUFFIXES})
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name[0] != "." and name not in _SKIPPED_FOLDERS]
        content.folders[Path(parent)] = stamp_of(Path(parent))
        for name in names:
            if (type := type_of(name)) and name[0] != "." and name.isprintable():
                content.paths[type].append(Path(parent, name).relative_to(root).as_posix())
    for paths in content.paths.values():
        paths.sort(key=lambda path: (folded(path.rpartition("/")[2]), path))
    return content


def type_of(name: str) -> str | None:
    return _TYPES.get(Path(name).suffix.lower())
