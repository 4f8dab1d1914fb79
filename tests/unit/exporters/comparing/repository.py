"""A project in a real git repository, with Levelsmith as its driver."""

import json
from pathlib import Path

from levelsmith.cli import main

from ....git import git


def start(project, files):
    git("init", "--initial-branch=main")
    write({"levelsmith.toml": project, ".gitignore": "site\n", **files})
    assert main(["git-setup"]) == 0
    commit({})


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"
        Path(name).write_bytes(text.encode())


def commit(files):
    write(files)
    git("add", "--all")
    git("commit", "--message", "Edit")


def branch_out(ours, theirs):
    """Commit their files on the branch `theirs`, and ours on `main`."""
    git("switch", "--create", "theirs")
    commit(theirs)
    git("switch", "main")
    commit(ours)


def merge(ours, theirs):
    branch_out(ours, theirs)
    return git("merge", "--no-edit", "theirs", check=False)


def text_of(name):
    return Path(name).read_bytes().decode()


def data_of(name):
    return json.loads(text_of(name))


def swapped(text, *pairs):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new, 1)
    return text
