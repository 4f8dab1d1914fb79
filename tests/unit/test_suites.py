import pytest

from levelsmith.devtools import suites
from levelsmith.devtools.requirements import BPY_PYTHONS


def arguments_by_job(versions, monkeypatch):
    monkeypatch.setattr(suites, "_pytest", lambda _name, _bpy, _window, arguments, _scratch: arguments)
    return {job.name: job.prepare(None) for job in suites.jobs(suites.Selection(suites.NAMES, versions, [], []))}


@pytest.mark.parametrize("default", ["4.5", "5.3"])
def test_all_versions_cover_what_the_plain_command_runs_on_each_python(default, monkeypatch):
    plain, everything = (arguments_by_job(versions, monkeypatch) for versions in ([default], list(BPY_PYTHONS)))
    assert plain.keys() <= everything.keys()
    assert not any(argument.startswith("--ignore") for name in plain for argument in everything[name])
