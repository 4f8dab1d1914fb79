import json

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
