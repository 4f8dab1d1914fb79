"""Reading text as people save it, and writing without risk."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from levelsmith.core.errors import LevelError, ReadError
from levelsmith.core.files import Text, check_level_name, read_text, write_atomically


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_each_encoding_reads_alike_and_is_written_back(encoding):
    raw = '{"name": "Tür 扉"}\r\n'.encode(encoding)
    text = Text.decode(raw)
    assert (text.content, text.encode()) == ('{"name": "Tür 扉"}\r\n', raw)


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


@pytest.mark.parametrize("step", ["os.fsync", "shutil.copymode", "pathlib.Path.replace"])
def test_a_process_that_dies_leaves_the_previous_file(tmp_path, step):
    path = tmp_path / "town.json"
    path.write_bytes(b"old")
    script = f"""
import os, pathlib, runpy, shutil, sys
runpy.run_path({str(Path(__file__).parent.parent / "importing.py")!r})
from levelsmith.core.files import write_atomically
{step} = lambda *_: os._exit(9)
write_atomically(pathlib.Path(sys.argv[1]), b"new")
"""
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == 9
    assert path.read_bytes() == b"old"


@pytest.mark.parametrize("name", ["", "..", "../x", "a/b", "a\\b", "C:x", "CON", "com1.x", "x ", "a\nb", "é" * 101])
def test_names_that_are_no_file_names(name):
    with pytest.raises(LevelError, match="another name"):
        check_level_name(name)
