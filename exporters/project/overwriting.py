"""Decides whether a level may replace the file that is already at its path."""

import contextlib
import hashlib
from collections.abc import Container, Mapping, Sequence
from pathlib import Path

from ...core.errors import LevelError, NewerVersionError, ReadError
from ...core.files.disk import Text, case_twin, read_bytes
from ...core.files.gltf import DAMAGED, Glb
from ...core.model.level import Level
from ...core.project.settings import Project
from ..format import Source
from ..formats import MAP_FORMATS
from ..level_files import read_level_file

GENERATOR = "Levelsmith"
"""What a .glb of ours names as its maker."""


class OverwriteError(LevelError):
    """Writing would destroy something, but the user may insist."""


class ChangedOnDiskError(OverwriteError):
    """The level's own file holds work that this copy of the level hasn't seen."""


def fingerprint(content: bytes) -> str:
    """Line ends don't count, because git changes them in a checkout on Windows."""
    has_line_ends = not content.startswith(b"glTF") and b"\r" in content
    return hashlib.sha256(content.replace(b"\r\n", b"\n") if has_line_ends else content).hexdigest()


def _refuse_map(path: Path, content: bytes, level: Level, project: Project) -> None:
    formats = [format for format in MAP_FORMATS.values() if path.suffix.lower() in format.suffixes]
    with contextlib.suppress(ReadError):
        source = Source(Text.decode(content), path, project)
        formats += [format for format in MAP_FORMATS.values() if format.recognises(source)]
    if formats:
        raise LevelError(
            f'Level "{level.name}" was not written: {path} belongs to {formats[0].label}, whose files are only read. '
            "Choose another file, or move that one"
        )


def check_overwrite(
    path: Path,
    companions: Mapping[Path, bytes],
    level: Level,
    expected: Container[str],
    project: Project,
    force: bool,
    base: bytes = b"",
    format_name: str = "",
) -> None:
    """Raise unless the file is absent, empty, the level's `base`, or has one of the `expected` fingerprints.

    `force` overrides all but a file from a newer release, another editor's map, and a name that differs
    only by letter case. `format_name` says which of a file's several scenes the level is.
    """
    if twin := case_twin(path):
        raise LevelError(
            f'Level "{level.name}" was not written: {path.name} and {twin.name} would be one file on Windows and '
            "macOS. Rename one of the levels"
        )
    _check_companions(path, companions, level, force)
    if not path.exists():
        return
    content = read_bytes(path)
    if content == base or not content.strip():
        return
    if (found := fingerprint(content)) in expected or found == fingerprint(base):
        return
    _refuse_map(path, content, level, project)
    try:
        file = read_level_file(path, project, format_name)
    except NewerVersionError:
        raise
    except ReadError as error:
        if force:
            return
        raise OverwriteError(f"{error}. It was not overwritten: mend it, or force the export") from None
    if force or file.format.is_placeholder(file.source):
        return
    other = file.level
    is_own_scene = file.format.is_of_scene and file.format.name == format_name
    if other.id != level.id and not is_own_scene:
        raise OverwriteError(
            f'Level "{level.name}" was not written: {path} already holds a different level named "{other.name}" '
            f"(id {other.id}). Rename this level or choose another file, or force the export to replace that one"
        )
    raise ChangedOnDiskError(
        f"{path} has changed on disk since it was last read or written here, and was not overwritten. "
        "Merge or reload it, or force the export"
    )


def _check_companions(path: Path, companions: Mapping[Path, bytes], level: Level, force: bool) -> None:
    """Raise if the level's geometry would replace the level file, or a model that was made by something else."""
    if path in companions:
        raise LevelError(f'Level "{level.name}" was not written: {path} is where its geometry goes. Name another file')
    for target, content in companions.items():
        if force or not target.is_file():
            continue
        if is_foreign_model(read_bytes(target)) and not is_foreign_model(content):
            raise OverwriteError(
                f'Level "{level.name}" was not written: its geometry would replace {target}, which Levelsmith did not '
                "make. Move that file or rename the level, or force the export to replace it"
            )


def model_fingerprint(content: bytes) -> str:
    """The name of a .glb's scene doesn't count, because renaming the level changes it."""
    with contextlib.suppress(*DAMAGED):
        model = Glb.parse(content)
        model.document["scenes"][0].pop("name", None)
        return fingerprint(model.to_bytes())
    return fingerprint(content)


def is_model_among(content: bytes, versions: Container[str]) -> bool:
    """The first release noted the fingerprint of the whole file."""
    return model_fingerprint(content) in versions or fingerprint(content) in versions


def is_newer_art(path: Path, versions: Sequence[str]) -> bool:
    """Tell whether a model has been exported elsewhere.

    `versions` are the fingerprints of what has been written or replaced here.
    """
    if not (versions and path.is_file()):
        return False
    on_disk = read_bytes(path)
    return not is_model_among(on_disk, versions) and _maker_of(on_disk) == GENERATOR


def is_foreign_model(content: bytes) -> bool:
    return _maker_of(content) not in (None, GENERATOR)


def _maker_of(content: bytes) -> str | None:
    """Return None for anything but a .glb."""
    with contextlib.suppress(*DAMAGED):
        return str(Glb.parse(content).document["asset"].get("generator"))
    return None
