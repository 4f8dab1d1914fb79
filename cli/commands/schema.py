"""Print a JSON Schema of the level file, with the project's kinds."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import ReadError
from ...core.project_file.loading import project_for
from ...exporters.schema import level_schema
from ..reporting import DONE


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, nargs="?", default=Path(), help="the project's folder")


def run(arguments: Namespace) -> int:
    if not arguments.folder.exists():
        raise ReadError("there is no such folder", file=arguments.folder)
    print(json.dumps(level_schema(project_for(arguments.folder)), indent=2))
    return DONE
