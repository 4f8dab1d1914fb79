"""Runs checks in two lanes, and prints each one's output in one piece."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path

from .folders import ROOT
from .process import Command, DevError, announce

LANES = 2


@dataclass(frozen=True)
class Launch:
    command: Command
    env: Mapping[str, str] = field(default_factory=dict)
    cwd: Path = ROOT


@dataclass(frozen=True)
class Job:
    name: str
    prepare: Callable[[Path], Launch]  # installs what the job needs; is given a scratch folder
    harmless_statuses: tuple[int, ...] = ()


@dataclass(frozen=True)
class Result:
    job: Job
    status: int
    output: str
    seconds: float

    @property
    def failed(self) -> bool:
        return self.status not in (0, *self.job.harmless_statuses)

    @property
    def heading(self) -> str:
        verdict = f"FAILED with status {self.status}" if self.failed else "ok"
        return f"--- {self.job.name}: {verdict} ({self.seconds:.0f} s)"


def run_all(jobs: list[Job]) -> list[Result]:
    """Start the jobs in order. A lone job keeps the terminal, for live output and debuggers."""
    if len(jobs) == 1:
        result = _run(jobs[0], capture=False)
        print(result.output, end="")
        return [result]

    pool = ThreadPoolExecutor(LANES)
    try:
        futures = [pool.submit(_run, job, capture=True) for job in jobs]
        for future in as_completed(futures):
            announce(f"\n{future.result().heading}\n{future.result().output}")
    finally:
        pool.shutdown(cancel_futures=True)  # on Ctrl+C, start no more

    results = [future.result() for future in futures]
    print("Summary")
    for result in sorted(results, key=lambda result: (result.failed, result.seconds)):  # what matters most, last
        print(result.heading, *result.output.strip().splitlines()[-1:], sep="\n")
    return results


def _run(job: Job, *, capture: bool) -> Result:
    started = time.monotonic()
    if capture:
        announce(f"Starting {job.name}")
    with tempfile.TemporaryDirectory(prefix="levelsmith-job-", ignore_cleanup_errors=True) as scratch:
        try:
            launch = job.prepare(Path(scratch))
        except DevError as error:
            return Result(job, 1, f"{error}\n", time.monotonic() - started)
        process = subprocess.run(
            launch.command,
            cwd=launch.cwd,
            env={**os.environ, **launch.env},
            stdin=subprocess.DEVNULL if capture else None,
            stdout=subprocess.PIPE if capture else None,
            stderr=subprocess.STDOUT if capture else None,
            text=True,
            errors="replace",
            check=False,
        )
    return Result(job, process.returncode, process.stdout or "", time.monotonic() - started)
