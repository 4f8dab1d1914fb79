"""A conflict is in sight until it is resolved, and "we" is the user however git came to it."""

from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.project_file.loading import project_for
from levelsmith.exporters.comparing.unmerged import Unmerged

from ....git import git, let_git_find_levelsmith
from .helpers import Version
from .repository import branch_out, commit, data_of, merge, start, text_of, write

FILE = "levels/town.json"
CONFLICT = 'Door "Gate": we set position to [1.5, 1, 0], and they set position to [9.5, 1, 0]'


@pytest.fixture(autouse=True)
def _in_a_repository(tmp_path, monkeypatch, _in_a_folder):
    let_git_find_levelsmith(tmp_path, monkeypatch)
    start("", town(0))


def town(x, count=1):
    version = Version()
    version["gate"]["position"][0], version["nest"]["fields"]["count"] = x, count
    return {FILE: version.data}


def unmerged():
    path = Path(FILE).absolute()
    return Unmerged.at(path, project_for(path))


def checked(capsys):
    capsys.readouterr()
    main(["check", "."])
    return [line for line in capsys.readouterr().out.splitlines() if line.endswith("[merge-conflict]")]


def in_commits(*command):
    branch_out(town(1.5), town(9.5, count=4))
    return git(*command, check=False)


def uncommitted(*commands):
    branch_out({"other": "x"}, town(9.5, count=4))
    write(town(1.5))
    return [git(*command.split(), check=False) for command in commands][-1]


WAYS = {
    "merge": lambda: in_commits("merge", "theirs"),
    "squash": lambda: in_commits("merge", "--squash", "theirs"),
    "rebase": lambda: in_commits("rebase", "theirs"),
    "rebase --apply": lambda: in_commits("rebase", "--apply", "theirs"),
    "cherry-pick": lambda: in_commits("cherry-pick", "theirs"),
    "stash pop": lambda: uncommitted("stash", "merge --no-edit theirs", "stash pop"),
    "merge --autostash": lambda: uncommitted("merge --no-edit --autostash theirs"),
    "rebase --autostash": lambda: uncommitted("rebase --autostash theirs"),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_sides_are_named_as_the_user_knows_them_until_it_is_settled(way, capsys):
    result = WAYS[way]()
    assert "autostash" in way or f"{CONFLICT}. Ours was kept" in result.stderr  # Git hides an autostash's messages.
    assert data_of(FILE) == town(1.5, count=4)[FILE]
    (line,) = checked(capsys)
    assert line.startswith(f"{FILE}: error: {CONFLICT}. ")
    assert main(["check", FILE]) == 1
    unmerged().resolve({conflict.key for conflict in unmerged().conflicts})
    assert (data_of(FILE), checked(capsys), unmerged()) == (town(9.5, count=4)[FILE], [], None)


def test_branches_that_each_settled_a_conflict_their_own_way(capsys):
    branch_out(town(1.5), town(9.5))
    git("branch", "before")
    for own, other in (("main", "theirs"), ("theirs", "before")):
        git("switch", own)
        assert git("merge", other, check=False).returncode == 1
        commit({})
    git("switch", "main")
    assert git("merge", "--no-edit", "theirs", check=False).returncode == 1
    assert CONFLICT in checked(capsys)[0]


def test_what_was_edited_after_the_conflict_outlasts_the_choice():
    merge(town(1.5), town(9.5))
    write(town(1.5, count=8))
    unmerged().resolve({conflict.key for conflict in unmerged().conflicts})
    assert data_of(FILE) == town(9.5, count=8)[FILE]


@pytest.mark.parametrize("takes_theirs", [False, True])
def test_they_deleted_the_level_that_we_edited(takes_theirs, capsys):
    git("switch", "--create", "theirs")
    git("rm", FILE)
    commit({})
    git("switch", "main")
    commit(town(1.5))
    git("merge", "theirs", check=False)
    assert "The whole file: we edited it, and they deleted it" in checked(capsys)[0]
    unmerged().resolve({unmerged().conflicts[0].key} if takes_theirs else ())
    assert (Path(FILE).exists(), git("ls-files", "--unmerged").stdout) == (not takes_theirs, "")


def test_a_checkout_with_windows_line_ends():
    git("config", "core.autocrlf", "true")
    merge(town(1.5), town(9.5, count=4))
    unmerged().resolve({conflict.key for conflict in unmerged().conflicts})
    assert (data_of(FILE), text_of(FILE).count("\n")) == (town(9.5, count=4)[FILE], text_of(FILE).count("\r\n"))
    assert git("status", "--porcelain").stdout == f"M  {FILE}\n"


def test_a_clone_without_the_driver(capsys):
    git("config", "--remove-section", "merge.levelsmith")
    merge(town(1.5), town(9.5, count=4))
    with_markers = text_of(FILE)
    assert CONFLICT in checked(capsys)[0]
    unmerged().resolve(())
    assert (data_of(FILE), text_of(f"{FILE}.orig")) == (town(1.5, count=4)[FILE], with_markers)


def test_a_stash_is_mine_even_if_they_renamed_the_file():
    write(town(1.5))
    git("stash")
    git("mv", FILE, "levels/city.json")
    commit({"levels/city.json": town(9.5)[FILE]})
    assert git("stash", "pop", check=False).returncode == 1
    assert data_of("levels/city.json") == town(1.5)[FILE]


@pytest.mark.parametrize("their_x", [0, 9.5])
def test_a_driver_that_fails_falls_back_to_merging_lines(their_x):
    result = merge(town(1.5) | {"levelsmith.toml": "no_such_key = 1"}, town(their_x, count=4))
    assert (result.returncode, "no_such_key" in result.stderr) == (1, True)
    text = text_of(FILE)
    assert ("1.5" in text, '"count": 4' in text) == (True, True)
    assert ("<<<<<<< yours" in text, "9.5" in text) == (bool(their_x), bool(their_x))


def test_a_driver_that_git_cannot_start(capsys):
    git("config", "merge.levelsmith.driver", "false")
    merge(town(1.5), town(0, count=4))
    assert "holds only one side's" in checked(capsys)[0]
    unmerged().resolve(())
    assert data_of(FILE) == town(1.5, count=4)[FILE]
