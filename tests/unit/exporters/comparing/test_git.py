"""Merging and diffing through a real git repository."""

import json
from pathlib import Path

import pytest

from levelsmith.cli import main

from ....git import git, let_git_find_levelsmith
from .helpers import Version, ref


@pytest.fixture(params=[".", "my game"], ids=["top", "subfolder"])
def level(request, tmp_path, monkeypatch):
    let_git_find_levelsmith(tmp_path, monkeypatch)
    git("init", "--initial-branch=main", "repository")
    monkeypatch.chdir("repository")
    path = Path(request.param, "our levels", "town.json")
    path.parent.mkdir(parents=True)
    project = 'levels = "our levels"\n[kinds.spawner]\nlabel = "Lair"'
    Path(request.param, "levelsmith.toml").write_text(project, encoding="utf-8")
    assert main(["git-setup", request.param]) == 0
    commit(Version(), path)
    return path


def commit(version, path):
    version.save(path)
    git("add", "--all")
    git("commit", "--message", "Edit")


def merge_branches(ours, theirs, path):
    git("switch", "--create", "theirs")
    commit(theirs, path)
    git("switch", "main")
    commit(ours, path)
    return git("merge", "--no-edit", "theirs", check=False), Version(json.loads(path.read_bytes()))


def test_edits_that_git_alone_would_call_a_conflict_merge_cleanly(level):
    ours, theirs = Version(), Version()
    ours["gate"]["position"] = [3, 1, 0]
    theirs["gate"]["fields"]["target"] = ref("back", "house")
    ours.add("zoo", "prop", [0, 0, 0])
    theirs.add("yard", "prop", [0, 0, 0])
    ours.paint(0, 0, "water")
    theirs.paint(1, 0, "sand")
    result, merged = merge_branches(ours, theirs, level)
    assert (result.returncode, merged.ids()[4:], merged.tiles()[0]) == (0, ["yard", "zoo"], ["water", "sand", "grass"])
    assert (merged["gate"]["position"], merged["gate"]["fields"]["target"]) == ([3, 1, 0], ref("back", "house"))
    assert 'Prop "Yard": added' in git("diff", "HEAD^", "HEAD").stdout


def test_a_true_conflict_is_named_in_the_projects_words_and_leaves_our_side(level):
    ours, theirs = Version(), Version()
    ours["nest"]["fields"]["count"], theirs["nest"]["fields"]["count"] = 5, 7
    result, merged = merge_branches(ours, theirs, level)
    assert (result.returncode, merged["nest"]["fields"]["count"]) == (1, 5)
    assert 'Lair "Nest": we set count to 5' in result.stderr


def test_a_deleted_level_is_diffed(level):
    level.unlink()
    assert 'Door "Gate": removed' in git("diff").stdout
