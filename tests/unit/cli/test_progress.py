"""Long work shows progress, and a command starts without the others' code."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def screen(self):
        """Return what is left to see once each carriage return has had its effect."""
        lines = []
        for written in self.getvalue().split("\n"):
            line = ""
            for part in written.split("\r"):
                line = part + line[len(part) :]
            lines.append(line.rstrip())
        return lines


@pytest.fixture
def level(tmp_path):
    path = tmp_path / "town.json"
    path.write_text(json.dumps({"levelsmith": 1, "entities": []}))
    return str(path)


def test_a_terminal_shows_each_step_and_is_left_with_only_the_result(level, monkeypatch):
    monkeypatch.setattr(sys, "stdout", terminal := Terminal())
    monkeypatch.setattr(sys, "stderr", terminal)
    assert main(["check", level]) == 0
    assert "Reading town.json..." in terminal.getvalue()
    assert "Checking 0%" in terminal.getvalue()
    assert terminal.screen() == ["No problems in 1 level", ""]


def test_a_pipe_gets_no_progress(level, capsys):
    main(["check", level])
    assert capsys.readouterr() == ("No problems in 1 level\n", "")


@pytest.mark.parametrize(("quiet", "shares"), [(0, [0, 0.4, 0.8]), (3600, [])])
def test_a_loop_reports_once_a_batch_unless_the_work_is_short(quiet, shares):
    seen = []
    with progress.shown(lambda _step, share: seen.append(share), quiet):
        assert list(progress.counted(range(2500), "Counting")) == list(range(2500))
    assert seen == shares


def test_a_command_imports_no_other_command_and_no_numpy(level):
    script = (
        "import runpy, sys; runpy.run_path(sys.argv[1]); from levelsmith.cli import main;"
        "main(['check', sys.argv[2]]); print(*sys.modules)"
    )
    importing = Path(__file__).parents[2] / "importing.py"
    modules = subprocess.check_output([sys.executable, "-c", script, importing, level], text=True).split()
    assert [name for name in modules if "cli.commands." in name] == ["levelsmith.cli.commands.check"]
    assert not {"numpy", "bpy"} & set(modules)
