"""Write a commented project file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.presets import PRESETS, create_project
from ..reporting import DONE


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the game's folder")
    parser.add_argument("--preset", choices=PRESETS, default="default", help="the game's axes, units and format")


def run(arguments: Namespace) -> int:
    print(f"wrote {create_project(arguments.folder, arguments.preset)}")
    return DONE
