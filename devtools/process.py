"""Runs other programs."""

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

Command = Sequence[str | Path]


class DevError(Exception):
    """A failure whose message tells the developer all there is to know."""


def run(command: Command, *, env: Mapping[str, str] | None = None) -> str:
    """Run a command quietly, with `env` added to the environment, and return what it printed."""
    words = [str(word) for word in command]
    try:
        result = subprocess.run(
            words,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise DevError(f"Cannot run {words[0]}: {error.strerror}") from error
    if result.returncode:
        raise DevError(f"{result.stdout}\n{shlex.join(words)} ended with status {result.returncode}")
    return result.stdout


def succeeds(command: Command) -> bool:
    try:
        run(command)
    except DevError:
        return False
    return True


def announce(message: str) -> None:
    """Say what a slow step is about to do."""
    print(f"{message}\n", end="", flush=True)  # one write, so that two lanes don't mix their lines
