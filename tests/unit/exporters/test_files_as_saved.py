"""Level files of every format, and the project file, as people's editors and systems leave them."""

import json
import re
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from levelsmith.core.errors import ReadError
from levelsmith.core.project_file.loading import load_project, parse_project
from levelsmith.exporters.level_files import levels_in, read_level_file
from levelsmith.exporters.syntax import JSON, YAML

from ...other_editors import objects, tile_layer, tmx, world, write

ROOT = Path(__file__).resolve().parents[3]
TOWN = ROOT / "tests/town/levels/town.json"
LEVELS = {
    "town.json": TOWN,
    "town.yaml": TOWN,
    "harbour.json": ROOT / "tests/fixtures/engines/pvg/harbour.json",
    "workshop.scene.json": ROOT / "tests/fixtures/engines/babylon/workshop.scene.json",
    "Main_Scene.hvescn": ROOT / "tests/fixtures/engines/helios/Assets/Scenes/Main_Scene.hvescn",
}
SAVES = {
    "byte-order mark": lambda text, _: text.encode("utf-8-sig"),
    "Notepad's Unicode": lambda text, _: text.replace("\n", "\r\n").encode("utf-16"),
    "mixed line ends": lambda text, _: text.replace("\n", "\r\n", 5).encode(),
    "no last line end": lambda text, _: text.rstrip().encode(),
    "trailing blanks": lambda text, _: text.replace("\n", "  \n").encode(),
    "comments": lambda text, sign: f"{sign} Tür\n{text}".replace("\n", f"\n{sign} 扉\n", 4).encode(),
    "1.0 for 1": lambda text, _: re.sub(r"(?<=[\[ ])(\d)(?=[,\]\n])", r"\1.0", text).encode(),
}


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "Jürgen's spël [扉] (2)").mkdir()
    return path


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("name", LEVELS)
def test_a_level_reads_as_the_clean_file(name, save, tmp_path, folder):
    text = LEVELS[name].read_text(encoding="utf-8").rstrip() + "\n"
    if name.endswith(".yaml"):
        text = YAML.dump(JSON.parse(text).data)
    clean = tmp_path / name
    clean.write_bytes(text.encode())
    stem, dot, suffixes = name.partition(".")
    saved = folder / (stem + dot + suffixes.upper())
    saved.write_bytes(SAVES[save](text, "//" if name.endswith(".json") else "#"))
    assert saved.read_bytes() != clean.read_bytes()
    assert read_level_file(saved).level == read_level_file(clean).level


@pytest.mark.parametrize("save", [save for save in SAVES if save != "comments"])
@pytest.mark.parametrize("name", ["town.ldtk", "town.tmx"])
def test_a_map_reads_as_the_clean_file(name, save, tmp_path, folder):
    if name.endswith(".ldtk"):
        clean = write(tmp_path / name, json.dumps(world(), indent=1) + "\n")
    else:
        clean = tmx(tile_layer("1,2,0,\n0,1,1") + objects('<object id="1" name="Tür" x="16" y="8"/>'), tmp_path / name)
    saved = folder / f"town{clean.suffix.upper()}"
    saved.write_bytes(SAVES[save](clean.read_text(encoding="utf-8"), ""))
    assert [file.level for file in levels_in(saved)] == [file.level for file in levels_in(clean)]


@pytest.mark.parametrize("name", [*LEVELS, "town.ldtk", "town.tmx"])
def test_an_empty_file_is_called_empty(name, folder):
    with pytest.raises(ReadError, match="The file is empty"):
        levels_in(write(folder / name, "\n"))


@pytest.mark.parametrize("save", SAVES)
def test_a_project_file_reads_as_the_clean_one(save, folder):
    file = Path(shutil.copy(ROOT / "examples/game/levelsmith.toml", folder))
    clean = asdict(load_project(file))
    file.write_bytes(SAVES[save](file.read_text(encoding="utf-8"), "#"))
    assert asdict(load_project(file)) == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("start = \u201ctown\u201d", "curly quotes"),
        ('start =\u00a0"town"', "no-break"),
        ('levels = "data\\levels"', "Write a path with /"),
        ('start = "town"\rlevels = "maps"', "old Mac"),
    ],
)
def test_what_cannot_be_seen_in_a_project_file_is_named(line, cause):
    with pytest.raises(ReadError, match=f"line 2: .*{cause}"):
        parse_project(f"version = 1\r\n{line}\r\n")


def test_a_project_files_paths_may_have_backslashes(folder):
    (folder / "data").mkdir()
    (folder / "data/items.TXT").write_bytes(b"sword\r\nbow\r\n")
    enum = r"kinds.chest.fields.loot = { type = 'enum', values = { file = 'data\items.TXT' } }"
    project = parse_project(f"levels = 'data\\levels'\n{enum}", folder)
    assert (project.levels, project.kinds["chest"].fields["loot"].values) == ("data/levels", ("sword", "bow"))
