import pytest


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    """Deep enough that the search for models above a file meets no other test's."""
    folder = tmp_path.joinpath(*"abcd", "game")
    folder.mkdir(parents=True)
    monkeypatch.chdir(folder)
