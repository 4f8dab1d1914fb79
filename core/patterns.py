"""Searches a text with a project's own regular expression, within a limit of time.

Nothing portable can interrupt Python's `re`, and a pattern such as `(a+)+b` may take years. So the search runs in a
process that ends itself when the time is up.
"""

import json
import re
import subprocess
import sys
from functools import lru_cache

from .errors import ReadError
from .limits import MAX_PATTERN_SECONDS

_SEARCH = """
import faulthandler, json, re, sys
pattern, text, seconds = json.loads(sys.stdin.buffer.read())
faulthandler.dump_traceback_later(seconds, exit=True)
compiled = re.compile(pattern, re.MULTILINE)
print(json.dumps([match[min(compiled.groups, 1)] for match in compiled.finditer(text)]))
"""


@lru_cache(maxsize=32)
def find_all(pattern: str, text: str) -> tuple[str, ...]:
    """Return each match, or its first group, unless it is empty. `^` and `$` match at each line."""
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ReadError(f"the pattern is not a regular expression: {error}") from None
    try:
        done = subprocess.run(
            [sys.executable or "python", "-I", "-S", "-c", _SEARCH],
            input=json.dumps([pattern, text, MAX_PATTERN_SECONDS]).encode(),
            capture_output=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=False,
        )
    except OSError as error:
        raise ReadError(f"Python could not be started to search it: {error.strerror}") from None
    if b"Timeout (" in done.stderr:
        raise ReadError(
            f"the pattern takes more than {MAX_PATTERN_SECONDS} seconds. Simplify it: a repeat within a repeat, "
            "as in (a+)+, is the usual cause"
        )
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ReadError(f"the search failed: {last_words or f'status {done.returncode}'}")
    return tuple(filter(None, json.loads(done.stdout)))
