"""Reading text as people save it, and writing without risk."""

import contextlib
import errno
import itertools
import os
import time
from pathlib import Path

import pytest

from levelsmith.core.errors import LevelError, ReadError
from levelsmith.core.files.disk import Text, check_level_name, read_text, write_atomically


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_each_encoding_reads_alike_and_is_written_back(encoding):
    raw = '{"name": "Tür 扉"}\r\n'.encode(encoding)
    text = Text.decode(raw)
    assert (text.content, text.encode()) == ('{"name": "Tür 扉"}\r\n', raw)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_marked_file_keeps_its_byte_order(encoding):
    raw = "\ufeff扉: 1".encode(encoding)
    assert (Text.decode(raw).content, Text.decode(raw).encode()) == ("扉: 1", raw)


def test_another_encoding_is_named_with_its_line(tmp_path):
    (tmp_path / "a.json").write_bytes('{\n"name": "Tür"}'.encode("cp1252"))
    with pytest.raises(ReadError, match=r"a.json, line 2: .*UTF-8"):
        read_text(tmp_path / "a.json")


def test_a_full_disk_leaves_the_previous_file(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = tmp_path / "town.json"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LevelError, match=r"town.json was not written: No space"):
        write_atomically(path, b"new")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"town.json": b"old"}


@pytest.mark.parametrize("refusals", [2, 99])
def test_a_file_that_windows_holds_open_is_waited_for(tmp_path, monkeypatch, refusals):
    attempts, replace = itertools.count(), Path.replace

    def held_open(source, target):
        if next(attempts) < refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    path = tmp_path / "town.json"
    path.write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", held_open)
    monkeypatch.setattr(time, "sleep", lambda _seconds: None)
    with pytest.raises(LevelError, match="Close any program") if refusals > 2 else contextlib.nullcontext():
        write_atomically(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old" if refusals > 2 else b"new"]


def test_a_read_only_file_is_kept_on_every_system(tmp_path):
    path = tmp_path / "town.json"
    path.write_bytes(b"old")
    path.chmod(0o444)
    assert not write_atomically(path, b"old")
    with pytest.raises(LevelError, match=r"town.json was not written: it is read-only"):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"old"


def test_what_a_dead_process_left_is_removed_but_not_what_a_live_one_writes(tmp_path):
    dead, live, foreign = (tmp_path / name for name in (".levelsmith-1.tmp", ".levelsmith-2.tmp", ".other.tmp"))
    for path in (dead, live, foreign):
        path.touch()
    for path in (dead, foreign):
        os.utime(path, (0, 0))
    write_atomically(tmp_path / "town.json", b"new")
    assert set(tmp_path.iterdir()) == {live, foreign, tmp_path / "town.json"}


@pytest.mark.parametrize("name", ["", "..", "../x", "a/b", "a\\b", "C:x", "CON", "com1.x", "x ", "a\nb", "é" * 101])
def test_names_that_are_no_file_names(name):
    with pytest.raises(LevelError, match="another name"):
        check_level_name(name)


@pytest.mark.parametrize("below", ["town.json", "more/town.json"])
def test_a_file_where_a_folder_belongs_is_named(tmp_path, below):
    (tmp_path / "levels").touch()
    with pytest.raises(LevelError, match="levels is not a folder"):
        write_atomically(tmp_path / "levels" / below, b"new")


@pytest.mark.parametrize(
    ("file", "cause"), [("examples/game/game.blend", "is a .blend"), ("tests/town/levels/town.glb", "is a .glb")]
)
def test_the_wrong_kind_of_file_is_called_by_its_name(file, cause):
    with pytest.raises(ReadError, match=cause):
        read_text(Path(__file__).parents[4] / file)


def test_a_file_that_git_lfs_has_not_fetched_says_so():
    with pytest.raises(ReadError, match="git lfs pull"):
        Text.decode(b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n")
