import json

import pytest

from levelsmith.cli import main


def test_a_warning_that_a_side_had_already_is_no_conflict(tmp_path, capsys):
    """Babylon warns of a scene with no camera and no light."""
    versions = {"base": (0, 0), "ours": (1, 0), "theirs": (0, 2)}
    for version, xs in versions.items():
        boxes = {
            name: {"components": {"MeshPrimitive": {"primitive": "box", "position": [x, 0, 0]}}}
            for name, x in zip("AB", xs, strict=True)
        }
        (tmp_path / f"{version}.json").write_text(json.dumps({"name": "yard", "entities": boxes}), encoding="utf-8")
    assert main(["merge", *(str(tmp_path / f"{version}.json") for version in versions)]) == 0
    assert capsys.readouterr().err == ""
    merged = json.loads((tmp_path / "ours.json").read_bytes())["entities"]
    assert [entry["components"]["MeshPrimitive"]["position"][0] for entry in merged.values()] == [1, 2]


def triggers(folder, version, spelled):
    """Write a PVG scene. `A1 B2:boss` is trigger A at x = 1, and B at x = 2 with the event boss."""
    words = (word.partition(":") for word in spelled.split())
    entries = [{"name": name[0], "pos": [int(name[1]), 0, 0], "event": event} for name, _, event in words]
    (path := folder / f"{version}.json").write_text(json.dumps({"name": "yard", "triggers": entries}), encoding="utf-8")
    return str(path)


@pytest.mark.parametrize(
    ("old", "new", "is_paired"),
    [
        pytest.param("A1 B2", "X9 B2", True, id="before the same neighbour"),
        pytest.param("A1:boss", "X9:boss", True, id="the only one with its values"),
        pytest.param("A1:boss B2", "B2 X9:boss", True, id="also elsewhere in the list"),
        pytest.param("A1 B2", "B2 X9", False, id="a new one goes last"),
        pytest.param("A1", "X9", False, id="defaults say nothing"),
        pytest.param("B2:boss A1:boss", "B2:boss X9:boss", False, id="it may be a copy of another"),
        pytest.param("A1 C3 B2", "X9 B2", False, id="it may be either of two"),
        pytest.param("A1:boss B2", "X9:gate B2", False, id="other values"),
    ],
)
def test_an_entity_that_is_renamed_and_moved(old, new, is_paired, tmp_path, capsys):
    paths = [triggers(tmp_path, "old", old), triggers(tmp_path, "new", new)]
    for pair in (paths, paths[::-1]):
        assert main(["diff", *pair, "--json"]) == 1
        actions = {change["action"] for change in json.loads(capsys.readouterr().out)["changes"]}
        assert actions == ({"renamed", "moved"} if is_paired else {"added", "removed"})


def test_their_edit_reaches_an_entity_that_we_renamed_and_moved(tmp_path):
    versions = {"base": "A1 B2", "ours": "X9 B2", "theirs": "A1:boss B2"}
    assert main(["merge", *(triggers(tmp_path, *version) for version in versions.items())]) == 0
    merged = json.loads((tmp_path / "ours.json").read_bytes())["triggers"]
    assert merged[0] == {"name": "X", "pos": [9, 0, 0], "event": "boss"}
