"""Ten times the entities take about ten times the time and the memory. Each piece of work has its own process."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from ..entity_levels import ENTITIES, new_project
from ..measuring import MARKER, Ratio, medians_of

_WORKER = Path(__file__).parents[1] / "scaling_worker.py"
_MOST_TIME = {"import": 25, "export": 20, "check": 20, "diff": 20, "merge": 20}
_MOST_MEMORY = 12


def measure() -> Iterator[Ratio]:
    small_file, large_file = (new_project("json", count) for count in (ENTITIES, 10 * ENTITIES))
    for work, most in _MOST_TIME.items():
        before, large, after = (run_apart(work, file) for file in (small_file, large_file, small_file))
        small = medians_of([before, after])
        subject, peer = f"{work} {10 * ENTITIES:,} entities", f"{ENTITIES:,}"
        yield Ratio(subject, large[0], peer, small[0], most)
        if small[1]:
            yield Ratio(f"{subject}, added memory", large[1], peer, small[1], _MOST_MEMORY, unit="bytes")


def run_apart(work: str, level_file: Path) -> list[float]:
    """Return the time and the added memory."""
    done = subprocess.run(
        [sys.executable, "-P", _WORKER, work, level_file], capture_output=True, text=True, check=False
    )
    if MARKER not in done.stdout:
        raise RuntimeError(f"{done.stdout}{done.stderr}\n{work} gave no result")
    return list(json.loads(done.stdout.partition(MARKER)[2]))
