"""Random teamwork with real git and real Blender, against the model in `team.py`.

For a long run, set LEVELSMITH_TEAM_MINUTES, and perhaps LEVELSMITH_TEAM_SEED for the first seed. It takes one seed
after another, goes on after a failure, and writes the steps of each failure to `.dev/teamwork.log`.
"""

import itertools
import os
import time
import traceback
from pathlib import Path

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from ...killing import forks

pytestmark = [pytest.mark.slow, *forks]
MINUTES = float(os.environ.get("LEVELSMITH_TEAM_MINUTES", "0"))
LOG = Path(__file__).parents[3] / ".dev/teamwork.log"


def run(new_team, number, examples, steps):
    # Shrinking a failure would take hours.
    chosen = settings(
        max_examples=examples, stateful_step_count=steps, phases=["generate"], suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(seed(number)(new_team), settings=chosen)


def test_random_teamwork(new_team, counts):
    run(new_team, 1, examples=3, steps=20)
    assert counts["exported"]


@pytest.mark.skipif(not MINUTES, reason="LEVELSMITH_TEAM_MINUTES is not set")
def test_random_teamwork_for_long(new_team, counts):
    LOG.parent.mkdir(exist_ok=True)
    start, failed = time.monotonic(), []
    for number in itertools.count(int(os.environ.get("LEVELSMITH_TEAM_SEED", "2"))):
        outcome = "passed"
        try:
            run(new_team, number, examples=8, steps=40)
        except Exception:  # noqa: BLE001 (it is logged, and fails the test in the end)
            outcome = f"FAILED\n{traceback.format_exc()}"
            failed.append(number)
        seconds = time.monotonic() - start
        with LOG.open("a", encoding="utf-8") as log:
            print(f"seed {number}: {outcome}\nafter {seconds:.0f} s: {dict(counts)}", file=log)
        if seconds > MINUTES * 60:
            break
    assert not failed, f"see {LOG}"
