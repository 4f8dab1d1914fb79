"""Write level files in another format."""

import contextlib
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import LevelError
from ...core.files import check_level_name, read_bytes, write_atomically
from ...core.level import Level
from ...exporters.format import LevelFile
from ...exporters.formats import FORMATS, format_named
from ...exporters.level_files import read_level_file, render_level
from ...exporters.overwriting import ChangedOnDiskError, check_overwrite, fingerprint
from ..claims import Claims
from ..reporting import DONE, fail, warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("levels", metavar="LEVEL", nargs="+", type=Path, help="a level file in any format")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True, help="the folder to write to")
    parser.add_argument("--format", choices=FORMATS, required=True, help="the format to write")
    parser.add_argument("--force", action="store_true", help="overwrite a file that holds a different level")


def run(arguments: Namespace) -> int:
    status, claims = DONE, Claims()
    for path in arguments.levels:
        try:
            _convert(read_level_file(path), arguments, claims)
        except LevelError as error:
            status = max(status, fail(error))
    return status


def _convert(file: LevelFile, arguments: Namespace, claims: Claims) -> None:
    level, source, format = file.level, file.source, format_named(arguments.format)
    check_level_name(level.name)
    target = arguments.output / format.file_name(level.name)
    claims.claim(target, level.name, source.path)
    output = render_level(level, format, file, target, source.project)
    content = output.text.encode()
    with contextlib.suppress(ChangedOnDiskError):  # An earlier conversion of this level is there to be replaced.
        check_overwrite(target, level, {fingerprint(content)}, source.project, arguments.force)
    _copy_geometry(level, source.path.parent, target.parent)
    write_atomically(target, content)
    for loss in output.losses:
        warn(loss)
    print(f"wrote {target}")


def _copy_geometry(level: Level, source: Path, target: Path) -> None:
    """A level names its geometry by a path from its file, so what lies beside the file goes along."""
    for name in (level.settings.get(key) for key in ("geometry", "tile_geometry")):
        if isinstance(name, str) and Path(name).name == name and name.endswith(".glb") and (source / name).is_file():
            write_atomically(target / name, read_bytes(source / name))
