from collections import Counter
from functools import cache

import pytest

from ...git import let_git_find_levelsmith
from . import game
from .team import Team


@pytest.fixture
def counts():
    """How often each kind of thing has happened."""
    return Counter()


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    @cache
    def build(format):
        folder = tmp_path_factory.mktemp("original") / "game"
        game.build(folder, format)
        return folder

    return build


@pytest.fixture
def new_team(original, tmp_path, monkeypatch, capfd, counts):
    let_git_find_levelsmith(tmp_path, monkeypatch)
    return lambda: Team(original, counts, lambda: "".join(capfd.readouterr()))
