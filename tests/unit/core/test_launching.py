"""A project's commands: their approval, their arguments, and the processes that they become."""

import json
import os
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.console import MOST_LINES, Log
from levelsmith.core.errors import LevelError, ReadError
from levelsmith.core.launching import programs
from levelsmith.core.launching.approvals import Approval
from levelsmith.core.launching.launch import Launch, Start, Status, arguments_for, level_of
from levelsmith.core.project.sections.commands import Commands
from levelsmith.core.project_file.loading import parse_project

from ...game_commands import RECORD, Grandchild, commands, python, started, wait_until

START = Start("town", Path("town.json"), (1, -2.5, 0))


@pytest.fixture(autouse=True)
def _in_a_project(tmp_path, monkeypatch):
    (tmp_path / "game/levels").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "game")
    monkeypatch.setenv("LEVELSMITH_CONFIG", str(tmp_path / "user"))


def write_project(name="town", entities=(), **lists):
    Path("levelsmith.toml").write_text(commands(**lists))
    Path(f"levels/{name}.json").write_text(json.dumps({"levelsmith": 1, "name": name, "entities": entities}))


def launch(earlier=None, **lists):
    approval, log = Approval.needed_for(parse_project(commands(**lists), Path.cwd())), Log()
    approval.give()
    return Launch(approval, START, log, earlier), log


def run_out(running):
    wait_until(lambda: not running.advance())


def test_nothing_runs_until_these_commands_are_approved_for_this_folder(tmp_path, monkeypatch, capsys):
    write_project(play=python(RECORD, "first"))
    assert main(["play"]) == 1
    assert '"first"]' in capsys.readouterr().out
    assert not Path("started.json").exists()
    before = set(Path().rglob("*"))

    assert main(["play", "--trust"]) == main(["play"]) == 0
    assert set(Path().rglob("*")) - before == {Path("started.json")}

    monkeypatch.chdir(shutil.copytree(".", tmp_path / "clone"))
    assert main(["play"]) == 1
    monkeypatch.chdir(tmp_path / "game")
    write_project(build=python(RECORD, "added"), play=python(RECORD, "first"))
    assert main(["play"]) == 1
    assert started() == ["first"]


def test_a_relative_config_folder_is_ignored(tmp_path, monkeypatch):
    monkeypatch.setenv("LEVELSMITH_CONFIG", "shipped")
    for variable in ("XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    write_project(play=python(RECORD))
    assert main(["play", "--trust"]) == 0
    assert not Path("shipped").exists()
    assert len(list((tmp_path / "home/levelsmith/approved").iterdir())) == 1


def test_shown_commands_hide_nothing():
    approval = Approval(Path(), Commands(play=("a b", "é\x1b[2K\u202e\n")))
    assert approval.shown() == [r'play = ["a b", "é\u001b[2K\u202e\n"]']


def test_a_levels_name_stays_one_argument():
    name = "a b; $(touch x) & '{x}'"
    start = {"id": "s", "kind": "player_start", "position": [1.5, 0, -2]}
    write_project(name, [start], play=python(RECORD, "{level}", "--at={x},{y},{z}", "{file}", "{{x}}", '{"a":{}}'))
    assert main(["play", name, "--trust"]) == 0
    assert started() == [name, "--at=1.5,0,-2", str(Path.cwd() / f"levels/{name}.json"), "{x}", '{"a":{}}']


def test_a_level_without_a_player_start_begins_at_its_door():
    door = {"id": "d", "kind": "door", "position": [5, 1, 0], "rotation": [0, 1, 0, 0]}
    write_project(entities=[door], play=python(RECORD, "{x} {y} {z}"))
    assert main(["play", "levels/town.json", "--trust"]) == 0
    assert started() == ["5 0 -1"]


def test_the_command_line_names_what_is_wrong(capsys):
    assert main(["play"]) == 2
    write_project()
    assert (main(["play", "twon"]), main(["play"])) == (2, 1)
    write_project(play=["./gone"])
    assert main(["play", "--trust"]) == 1
    write_project("-rf", play=python(RECORD, "{level}"))
    assert (main(["play"]), main(["play", "--trust", "--", "-rf"])) == (2, 1)
    causes = ["no levelsmith.toml", 'mean "town"', "no command", 'no program "./gone"', "Name a level", "for an option"]
    for cause, error in zip(causes, capsys.readouterr().err.splitlines(), strict=True):
        assert cause in error


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('play = "./game --fast"', "not a list"),
        ('play = ["./{level}"]', "must name a program"),
        ('play = ["game", "{levle}"]', 'Did you mean "level"'),
        ('play = ["game", "\\u0000"]', "NUL"),
        ('macos.paly = ["game"]', "commands.macos.paly"),
    ],
)
def test_mistakes_in_commands_are_found_on_reading(text, cause):
    with pytest.raises(ReadError, match=cause):
        parse_project(f"[commands]\n{text}")


def test_a_system_can_have_its_own_command():
    own = "".join(f'{system}.play = ["{system}"]\n' for system in ("windows", "macos", "linux"))
    found = parse_project(commands(build=["make"], play=["any"]) + own).section(Commands)
    assert found == Commands(("make",), ({"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux"),))


def batch_line(*command, level="town"):
    arguments = arguments_for(command, Start(level, Path("town.json"), (1, 2, 3)), Path.cwd(), "win32")
    return programs.command_line([f"C:\\Program Files\\{Path(arguments[0]).name}", *arguments[1:]], "win32")


def test_a_batch_file_gets_each_argument_whole(monkeypatch):
    monkeypatch.setenv("SYSTEMROOT", "D:\\Win")
    monkeypatch.setenv("PATH", str(Path.cwd()))
    for name in ("npm", "npm.cmd", "gradlew", "gradlew.bat"):  # Both also come as scripts for a Unix shell.
        Path(name).touch(0o755)
    shell = r'"D:\Win\System32\cmd.exe" /d /v:off /s /c '
    assert batch_line("npm", "start", "--", "{level}", "--at={x},{y},{z}") == (
        shell + r'''""C:\Program Files\npm.cmd" start -- town "--at=1,2,3""'''
    )
    assert batch_line("./gradlew", "{level}", "", "my art\\", level="Cave (2); B") == (
        shell + r'''""C:\Program Files\gradlew.bat" "Cave (2); B" "" "my art\\""'''
    )


@pytest.mark.parametrize("level", ["a&b", "a|b", "a>b", "a<b", "a^b", "%PATH%", "!PATH!", 'a"b', "a\nb"])
def test_a_batch_file_gets_nothing_that_a_shell_would_read(level):
    Path("run.BAT").touch()
    with pytest.raises(LevelError, match="through a shell"):
        batch_line("./run.BAT", "{level}", level=level)


@pytest.mark.parametrize("form", [plistlib.FMT_XML, plistlib.FMT_BINARY])
def test_an_app_is_started_by_the_program_that_it_names(form):
    program = Path("My Game.app/Contents/MacOS/engine").absolute()
    program.parent.mkdir(parents=True)
    program.touch()
    info = program.parent.with_name("Info.plist")
    info.write_bytes(plistlib.dumps({"CFBundleExecutable": "engine"}, fmt=form))
    for name in ("./My Game.app", "./My Game.app/", "./My Game"):
        assert arguments_for((name, "{x}"), START, Path.cwd(), "darwin") == [str(program), "1"]
    for damaged in (info.read_bytes()[:-20], plistlib.dumps({"CFBundleExecutable": "gone"})):
        info.write_bytes(damaged)
        with pytest.raises(LevelError, match=r"Info\.plist"):
            arguments_for(("./My Game.app",), START, Path.cwd(), "darwin")


def test_homebrew_is_found_with_the_path_that_the_dock_gives(monkeypatch):
    brew, apple = Path("brew").absolute(), Path("apple").absolute()
    for folder in (brew, apple):
        folder.mkdir()
        (folder / "python3").touch(0o755)
    monkeypatch.setattr(programs, "HOMEBREW_FOLDERS", (str(brew),))
    monkeypatch.setenv("PATH", str(apple))
    assert arguments_for(("python3",), START, Path.cwd(), "darwin") == [str(brew / "python3")]
    assert programs.environment_for("darwin")["PATH"].split(os.pathsep) == [str(brew), str(apple)]
    assert arguments_for(("python3",), START, Path.cwd(), "linux") == [str(apple / "python3")]


def test_a_bare_name_is_never_a_program_of_the_project(monkeypatch):
    Path("make.exe").touch(0o755)
    monkeypatch.setenv("PATH", ".")
    with pytest.raises(LevelError, match="on PATH"):
        arguments_for(("make",), START, Path.cwd(), "win32")


def test_the_game_starts_after_its_build():
    running, log = launch(
        build=python("open('built', 'w'); print('ok', end='')"), play=python("open('built'); print(1)")
    )
    assert running.status is Status.BUILDING
    wait_until(lambda: running.advance() and running.status is Status.SUCCESS)
    run_out(running)
    heard = [(line.channel, line.text) for line in log.lines() if line.level != "debug"]
    assert heard == [("build", "ok"), ("game", "1"), ("game", "The game has ended")]
    assert running.status is Status.IDLE


def test_a_failed_build_shows_its_errors_and_starts_nothing():
    running, _ = launch(build=python("print('a.c:3: error: no'); print('bye'); exit(3)"), play=python(RECORD))
    run_out(running)
    assert (running.status, running.message) == (Status.FAILED, "The build ended with status 3")
    assert running.failure_output == ["a.c:3: error: no"]
    assert not Path("started.json").exists()


def test_a_flood_of_any_bytes_keeps_its_last_lines():
    flood = r"import sys; sys.stdout.buffer.write(b'\xff\0' * 3_000_000 + b'line\n' * 500_000 + b'last\n'); exit(1)"
    running, log = launch(play=python(flood))
    run_out(running)
    assert len(log.lines()) == MOST_LINES
    assert running.failure_output[-2:] == ["line", "last"]


def test_a_program_never_waits_for_its_output_to_be_read_and_is_still_heard_after_a_flood():
    script = (
        "import os, time; print('x' * 20_000_000, flush=True); open('written', 'w').close()\n"
        "while not os.path.exists('read'): time.sleep(0.01)\n"
        "print('after'); exit(1)"
    )
    running, _ = launch(play=python(script))
    running.advance()
    wait_until(Path("written").exists)
    running.advance()
    Path("read").touch()
    run_out(running)
    assert running.failure_output[-1] == "after"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev/stderr")
def test_a_script_that_opens_its_output_anew_loses_no_line():
    running, _ = launch(play=["sh", "-c", "echo first; echo second > /dev/stderr; echo third; exit 1"])
    run_out(running)
    assert running.failure_output == ["first", "second", "third"]


@pytest.mark.parametrize(("step", "parent_waits"), [("build", True), ("play", False)])
def test_stopping_ends_children_too(step, parent_waits):
    child = Grandchild(parent_waits)
    first, _ = launch(**{"play": python(RECORD), step: child.command})
    first.advance()
    child.await_start()
    assert first.advance()
    second, _ = launch(first, play=python(RECORD, "second"))
    run_out(second)
    assert child.has_ended()
    assert (first.status, started()) == (Status.IDLE, ["second"])


def test_the_game_ends_even_if_we_are_killed():
    child = Grandchild()
    write_project(play=child.command)
    importing = str(Path(__file__).parents[2] / "importing.py")
    code = f"import runpy; runpy.run_path({importing!r}); from levelsmith.cli import main; main(['play', '--trust'])"
    with subprocess.Popen(python(code)) as command:
        child.await_start()
        command.kill()
    assert child.has_ended()


@pytest.mark.parametrize(
    ("line", "level"),
    [
        ("Game.cs(3,1): error CS1002: ; expected", "error"),
        ("KeyError: 'door'", "error"),
        ("WARNING: SHADER: error in line 2", "warn"),
        ("[debug] tick", "debug"),
        ("TRACE: tick", "trace"),
        ("    0 Error(s)", "info"),
        ("Compiling src/error.rs into bin/Debug/game", "info"),
    ],
)
def test_a_lines_level_is_read_from_its_words(line, level):
    assert level_of(line) == level
