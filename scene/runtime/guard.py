"""Keeps one subscriber's or job's mistake from stopping the others."""

import traceback
from collections.abc import Callable

from ...core.cache import UNTIL_LOAD
from ...core.console import log

_reported: set[str] = UNTIL_LOAD.keep(set())
"""A job that fails every second would flood the console."""


def call(function: Callable[..., object], *arguments: object) -> None:
    try:
        function(*arguments)
    except Exception as error:  # noqa: BLE001 (whatever it is, the others go on)
        message = f"{function.__module__}.{function.__name__} failed: {type(error).__name__}: {error}"
        if message not in _reported:
            _reported.add(message)
            log.add(message, "error")
            traceback.print_exc()  # To Blender's terminal, for a bug report.
