"""Write a commented project file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.project_file.presets import PRESETS
from ...exporters.project.starting import start_project
from ..reporting import DONE


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the game's folder")
    parser.add_argument("--preset", choices=PRESETS, default="default", help="the game's axes, units and format")


def run(arguments: Namespace) -> int:
    for path in start_project(arguments.folder, arguments.preset):
        print(f"wrote {path}")
    return DONE
