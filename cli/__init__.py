"""The command line: `levelsmith …`, and the same as `blender --command levelsmith …`.

Each module of `commands` is one command. Its docstring is its help, `configure(parser)` declares its arguments,
and `run(arguments)` returns the exit status.
"""

import argparse
import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence

from ..core.errors import LevelError
from . import commands
from .reporting import WRONG_CALL, fail

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console may lack the letters of a level's name.
    try:
        arguments = _parser().parse_args(argv)
    except SystemExit as stop:
        return WRONG_CALL if stop.code else 0
    try:
        return int(arguments.run(arguments))
    except LevelError as error:
        return fail(error)
    except OSError as error:
        return fail(LevelError(f"{error.filename or 'A file'}: {error.strerror}"))
    except KeyboardInterrupt:
        return _INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="levelsmith",
        description="Blender as the level editor of a game with its own engine.",
        epilog="Exit status: 0 done; 1 errors, differences or a level not written; 2 a wrong call or unreadable input.",
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{found.name}")
        subparser = subparsers.add_parser(
            found.name.rstrip("_").replace("_", "-"), help=command.__doc__, description=command.__doc__
        )
        subparser.set_defaults(run=command.run)
        command.configure(subparser)
    return parser
