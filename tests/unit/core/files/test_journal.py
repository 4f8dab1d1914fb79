"""A change to several files is one step, whatever stands in its way and whenever its process dies."""

import errno
import itertools
import os
import shutil
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.errors import LevelError
from levelsmith.core.files import journal
from levelsmith.core.files.journal import change_files, finish_interrupted

from ....killing import ANY_CALL, forks, is_killed_at, tree

pytestmark = forks

OLD = {"levelsmith.toml": b"", "a/one.txt": b"1", "a/gone.txt": b"2", "a/Case.txt": b"3", "two.txt": b"4"}
NEW = {"levelsmith.toml": b"", "a/one.txt": b"5", "b/made.txt": b"6", "a/case.txt": b"3", "two.txt": b"7"}


@pytest.fixture
def home(tmp_path):
    return fill(tmp_path / "game")


def fill(home):
    shutil.rmtree(home, ignore_errors=True)
    for name, content in OLD.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(content)
    return home


def change(home):
    change_files({home / name: NEW.get(name) for name in NEW | OLD}, home)


def kill_once(home, name, content, work=change):
    """Leave the step as it is just after a file got its new content."""
    for step in itertools.count():
        assert is_killed_at(step, lambda: work(home))
        if tree(home).get(name) == content:
            return
        fill(home)


def test_after_a_kill_at_any_point_the_next_command_leaves_the_old_files_or_the_new(home):
    outcomes, halves = [], 0
    while is_killed_at(len(outcomes), lambda: change(home), ANY_CALL):
        halves += tree(home) not in (OLD, NEW)
        assert main(["schema", str(home)]) == 0
        outcomes.append(tree(home))
        fill(home)
    assert halves > 10
    assert [outcome for outcome, _ in itertools.groupby(outcomes)] == [OLD, NEW]


def test_a_kill_while_finishing_is_no_worse(home):
    kill_once(home, "a/one.txt", b"5")
    half = shutil.copytree(home, home.with_name("half"))
    for step in itertools.takewhile(lambda step: is_killed_at(step, lambda: finish_interrupted(home)), range(99)):
        finish_interrupted(home)
        assert tree(home) == NEW, step
        shutil.rmtree(home)
        shutil.copytree(half, home)


@pytest.mark.parametrize(("edited", "others"), [("two.txt", OLD), ("a/gone.txt", OLD), ("a/one.txt", NEW)])
def test_a_file_that_was_edited_after_the_kill_is_kept_and_named(home, capsys, edited, others):
    kill_once(home, "b/made.txt", b"6")
    (home / edited).write_bytes(b"mine")
    finish_interrupted(home)
    assert tree(home) == others | {edited: b"mine"}
    assert str(home / edited) in capsys.readouterr().err


def test_a_step_that_can_no_longer_be_finished_is_undone(home, capsys):
    kill_once(home, "b/made.txt", b"6")
    (home / "two.txt").chmod(0o444)
    finish_interrupted(home)
    assert tree(home) == OLD
    assert "two.txt was not written: it is read-only" in capsys.readouterr().err


def test_a_step_that_can_go_neither_way_stops_commands_until_that_is_mended(home, capsys):
    kill_once(home, "b/made.txt", b"6")
    for name in ("two.txt", "a/one.txt"):
        (home / name).chmod(0o444)
    assert main(["check", str(home)]) == 2
    assert "neither finished nor undone" in capsys.readouterr().out
    for name in ("two.txt", "a/one.txt"):
        (home / name).chmod(0o644)
    main(["check", str(home)])
    assert tree(home) in (OLD, NEW)


def test_a_full_disk_puts_everything_back(home, monkeypatch):
    replace = Path.replace

    def filling(source, target):
        if target.name == "two.txt":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", filling)
    with pytest.raises(LevelError, match=r"Nothing was changed, because .*two.txt was not written: No space"):
        change(home)
    assert tree(home) == OLD


def test_the_step_of_a_living_process_is_left_to_it(home):
    kill_once(home, "a/one.txt", b"5")
    half = tree(home)
    with journal._locked(home):
        finish_interrupted(home)
        with pytest.raises(LevelError, match="another program"):
            change(home)
    assert tree(home) == half


def test_a_journal_from_another_folder_writes_nothing_outside_the_project(home):
    outside = home.parent / "outside.txt"
    kill_once(home, "two.txt", b"7", lambda home: change_files({home / "two.txt": b"7", outside: b"8"}, home))
    with pytest.raises(LevelError, match=r"begun in another folder, and would write .*outside\.txt"):
        finish_interrupted(shutil.copytree(home, home.with_name("copy")))
    assert not outside.exists()
    finish_interrupted(home)
    assert outside.read_bytes() == b"8"


def test_a_damaged_journal_is_named(home):
    kill_once(home, "a/one.txt", b"5")
    (home / ".levelsmith/unfinished.zip").write_bytes(b"PK")
    with pytest.raises(LevelError, match=r"damaged.*unfinished\.zip"):
        finish_interrupted(home)


@pytest.mark.parametrize("name", ["two.txt", "a/gone.txt", "a/Case.txt", "a", "."])
def test_what_is_read_only_stops_the_step_before_any_file_is_touched(home, name):
    inodes = {name: (home / name).stat().st_ino for name in OLD}
    (home / name).chmod(0o555)
    with pytest.raises(LevelError, match=r"Nothing was changed.*read-only"):
        change(home)
    (home / name).chmod(0o755)
    assert tree(home) == OLD
    assert {name: (home / name).stat().st_ino for name in OLD} == inodes


def link_out(path):
    target = path.rename(path.parents[2] / path.name)
    path.symlink_to(target)
    return target


def test_a_symbolic_link_is_written_through(home):
    target = link_out(home / "a/one.txt")
    change(home)
    assert ((home / "a/one.txt").readlink(), target.read_bytes()) == (target, b"5")


def test_a_symbolic_link_is_never_removed(home):
    link_out(home / "a/gone.txt")
    with pytest.raises(LevelError, match=r"gone\.txt is a symbolic link"):
        change(home)
    assert tree(home) == OLD


def test_one_file_under_two_names_cannot_take_two_contents(home):
    (home / "two.txt").unlink()
    (home / "two.txt").symlink_to("a/gone.txt")
    with pytest.raises(LevelError, match="are one file"):
        change(home)
    assert tree(home) == OLD | {"two.txt": b"2"}
