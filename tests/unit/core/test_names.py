"""Names that differ only by letter case, or by how an accent is stored, are one file's on Windows or macOS."""

import json
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.files.disk import case_twin
from levelsmith.core.names import matches

JOINED, APART = "T\u00fcr", "Tu\u0308r"
twins = pytest.mark.parametrize("twin", [JOINED.upper(), APART, APART.lower()], ids=["case", "accent", "both"])


@pytest.fixture(autouse=True)
def _in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("levelsmith.toml").touch()
    Path("levels").mkdir()


def level(id, name, entities=()):
    (path := Path(f"levels/{id}.json")).write_text(
        json.dumps({"levelsmith": 1, "id": id, "name": name, "entities": entities})
    )
    return str(path)


@twins
def test_a_check_names_two_such_levels(twin, capsys):
    level("a", JOINED), level("b", twin)
    assert main(["check", "."]) == 1
    assert "[duplicate-level]" in capsys.readouterr().out


@twins
@pytest.mark.parametrize("at_once", [True, False])
def test_the_second_is_not_written(twin, at_once):
    first, second, options = level("a", JOINED), level("b", twin), ["-o", "out", "--format", "json"]
    if not at_once:
        assert main(["convert", first, *options]) == 0
    assert main(["convert", *([first, second, "--force"] if at_once else [second]), *options]) == 1
    assert [json.loads(path.read_bytes())["id"] for path in Path("out").iterdir()] == ["a"]


@pytest.mark.parametrize("stored", [f"{APART}.json", f"{JOINED}.JSON"])
def test_a_file_that_both_names_open_is_no_twin(stored):
    (listed := Path(stored)).touch()
    wanted = Path(f"{JOINED}.json")
    if not wanted.exists():
        assert case_twin(wanted) == listed
        wanted.hardlink_to(listed)
    assert case_twin(wanted) is None


def test_an_asset_whose_accent_is_stored_apart_is_found(capsys):
    Path(f"{APART}.glb").touch()
    path = level("a", "a", [{"id": "p", "kind": "prop", "position": [0, 0, 0], "fields": {"model": f"{JOINED}.glb"}}])
    main(["check", path, "--json"])
    codes = [problem["code"] for problem in json.loads(capsys.readouterr().out)["problems"]]
    assert codes == ([] if Path(f"{JOINED}.glb").exists() else ["asset-case"])


@twins
def test_a_search_finds_either(twin):
    assert matches(JOINED, f"{twin}.glb")
    assert not matches("Tur", twin)
