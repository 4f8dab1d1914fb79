"""Build a .blend from level files."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import LevelError
from ...exporters.editors.base import losses_of
from .. import blender
from ..paths import ExpandedPaths
from ..reporting import DONE, CallError, warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("levels", metavar="LEVEL", nargs="+", action=ExpandedPaths, help="a level file in any format")
    parser.add_argument("-o", "--output", metavar="FILE.blend", type=Path, required=True, help="the .blend to write")
    parser.add_argument("--force", action="store_true", help="overwrite the .blend if it exists")


def run(arguments: Namespace) -> int:
    blend = arguments.output.absolute()
    if blend.suffix.lower() != ".blend":
        raise CallError(f"{arguments.output} is not the name of a .blend")
    if blend.exists() and not arguments.force:
        raise LevelError(f"{arguments.output} already exists. Add --force to overwrite it")
    blender.start()
    from ...scene.project import starting

    for loss in losses_of(starting.build_blend(arguments.levels, blend)):
        warn(loss)
    print(f"wrote {arguments.output}")
    return DONE
