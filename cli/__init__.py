"""The command line: `levelsmith …`, and the same as `blender --command levelsmith …`.

Each module of `commands` is one command. Its docstring is its help, `configure(parser)` declares its arguments,
and `run(arguments)` returns the exit status.
"""

import argparse
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import NoReturn

from ..core.errors import LevelError
from ..core.names import without_controls
from . import commands
from .reporting import NOT_DONE, WRONG_CALL, fail, printing_through, showing_progress

_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(without_controls(message))


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None and sys.getfilesystemencoding() != "utf-8":
        _restart_in_utf8()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console may lack the letters of a level's name.
    argv = sys.argv[1:] if argv is None else argv
    try:
        arguments = _parser(argv[0] if argv else "").parse_args(argv)
    except SystemExit as stop:
        return WRONG_CALL if stop.code else 0
    try:
        with showing_progress(), printing_through(without_controls):  # No name may command the terminal.
            status = int(arguments.run(arguments))
        print(end="", flush=True)
        return status
    except LevelError as error:
        return fail(error)
    except BrokenPipeError:  # The reader, such as `head` or git's pager, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return NOT_DONE
    except OSError as error:
        return fail(LevelError(f"{error.filename or 'A file'}: {error.strerror}"))
    except UnicodeEncodeError as error:
        return fail(LevelError(f'"{error.object}" can\'t be written in {error.encoding}. Use a UTF-8 locale'))
    except KeyboardInterrupt:
        return _INTERRUPTED


def _restart_in_utf8() -> NoReturn:
    """Blender spells file names in UTF-8 whatever the locale, so Python has to. The terminal keeps its encoding."""
    environment = {"PYTHONIOENCODING": sys.getfilesystemencoding()} | dict(os.environ)
    os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], environment)


def _parser(wanted: str) -> argparse.ArgumentParser:
    """Only the command that is wanted is imported, so that it starts at once. The list of all needs them all."""
    parser = _Parser(
        prog="levelsmith",
        description="Blender as the level editor of a game with its own engine.",
        epilog="Exit status: 0 done; 1 errors, differences or a level not written; 2 a wrong call or unreadable input.",
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    modules = {
        found.name.rstrip("_").replace("_", "-"): found.name for found in pkgutil.iter_modules(commands.__path__)
    }
    for name in [wanted] if wanted in modules else modules:
        command = importlib.import_module(f"{commands.__name__}.{modules[name]}")
        subparser = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__)
        subparser.set_defaults(run=command.run)
        command.configure(subparser)
    return parser
