"""What `generate` does to files. tests/consumers/loaders compiles and runs what it writes."""

from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.project.sections.loaders import LANGUAGES
from levelsmith.core.project_file.loading import default_project
from levelsmith.exporters.loaders.model import model_of
from levelsmith.exporters.schema import level_schema

HEADER = Path("src/levelsmith.h")
LISTED = '[[loaders]]\nlanguage = "c"\nfolder = "src"\n'


@pytest.fixture(autouse=True)
def _in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    describe("")


def describe(kinds):
    Path("levelsmith.toml").write_text(LISTED + kinds, encoding="utf-8")


def test_check_fails_until_the_file_follows_the_kinds(capsys):
    assert (main(["generate", "--check"]), HEADER.exists()) == (1, False)
    assert (main(["generate"]), main(["generate", "--check"])) == (0, 0)
    describe("[kinds.chest]")
    assert main(["generate", "--check", "--language", "c", "-o", "src"]) == 1
    assert capsys.readouterr().out.splitlines()[-1] == f"stale {HEADER}"
    assert (main(["generate"]), main(["generate", "--check"])) == (0, 0)
    assert "LS_KIND_CHEST" in HEADER.read_text()


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_is_one_file_under_the_mit_licence_with_help_as_comments(language):
    describe('[kinds.chest]\nfields.gold = { type = "int", help = "What it is worth" }')
    assert main(["generate", "--language", language, "-o", "out"]) == 0
    (file,) = Path("out").iterdir()
    assert all(part in file.read_text() for part in ("// MIT License", " Permission is hereby", "What it is worth."))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda _code: "int mine;\n", "Levelsmith didn't write it"),
        (lambda code: code + "int mine;\n", "it was changed after it was generated"),
    ],
)
def test_somebody_elses_work_is_never_overwritten(change, cause, capsys):
    main(["generate"])
    HEADER.write_text(mine := change(HEADER.read_text()))
    describe('[kinds.chest]\n[[loaders]]\nlanguage = "rust"')
    assert main(["generate"]) == 1
    assert f"levelsmith.h was not overwritten: {cause}" in capsys.readouterr().err
    assert HEADER.read_text() == mine
    assert Path("levelsmith.rs").exists()


def test_windows_line_ends_are_no_change_and_are_kept():
    main(["generate"])
    HEADER.write_bytes(HEADER.read_bytes().replace(b"\n", b"\r\n"))
    assert main(["generate", "--check"]) == 0
    describe("[kinds.chest]")
    assert main(["generate"]) == 0
    assert b"} LsChest;\r\n" in HEADER.read_bytes()


@pytest.mark.parametrize("conflict", ["<<<<<<< HEAD\n{ours}\n=======\n{ours}\n>>>>>>> theirs", "{ours}"])
def test_what_a_merge_leaves_is_generated_again(conflict):
    main(["generate"])
    ours = HEADER.read_text().partition("\n")[0]
    describe("[kinds.chest]")
    main(["generate"])
    merged = HEADER.read_text()
    HEADER.write_text(conflict.format(ours=ours) + "\n" + merged.partition("\n")[2])
    assert main(["generate"]) == 0
    assert HEADER.read_text() == merged


@pytest.mark.parametrize(
    ("more", "arguments", "status", "message"),
    [
        ("", ["-o", "out"], 2, "-o needs --language"),
        ("", ["--language", "rust"], 2, "Give --language and -o"),
        ("", ["nowhere"], 2, "nowhere: there is no such folder"),
        ("", ["--language", "c", "-o", "levelsmith.toml"], 1, "levelsmith.toml is not a folder"),
        ('[[loaders]]\nlanguage = "rsut"', [], 2, 'loaders[2].language: "rsut" is not known. Did you mean "rust"?'),
        ('[[loaders]]\nfolder = "a"', [], 2, "loaders[2].language: it is missing"),
        ('[kinds.a]\nfields.b = { type = "int", default = 1e30 }', [], 1, '"b" in a is too large'),
    ],
)
def test_mistakes_are_named(more, arguments, status, message, capsys):
    describe(more)
    assert main(["generate", *arguments]) == status
    assert message in capsys.readouterr().err


def test_another_format_gets_a_warning(capsys):
    Path("levelsmith.toml").write_text('format = "yaml"\n' + LISTED)
    assert main(["generate"]) == 0
    assert 'this project\'s format is "yaml"' in capsys.readouterr().err


def test_the_manuals_names():
    describe(
        '[kinds.level]\n[components.Door]\n[kinds.a.fields]\n"hit points".type = "int"\n"größe".type = "int"\n'
        '"宝".type = "int"\nMaxHp.type = "bool"\nmax_hp.type = "int"\n'
        'loot = { type = "enum", values = { file = "items.json" } }'
    )
    Path("items.json").write_text('["sword"]')
    main(["generate"])
    members = ["int64_t hit_points;", "grosse;", "u5b9d;", "int64_t max_hp;", "bool max_hp_2;", "float near_;"]
    code = HEADER.read_text()
    assert [it for it in (*members, "LsItems loot;", "LsLevelKind;", "LsDoorComponent;") if it not in code] == []


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("c", ['/* "мой счёт". Default: [0, 0]. */', "LsVec2 u43c_u43e_u439_u441_u447_u451_u442;"]),
        ("csharp", ["class Герой", "Vector2 МойСчёт "]),
        ("rust", ["struct Герой", "pub мой_счёт: [f32; 2]"]),
        ("typescript", ["interface Герой", '"мой счёт": Vec2']),
    ],
)
def test_a_name_in_another_script_can_be_read(language, expected):
    describe('[kinds."герой"]\nfields."мой счёт".type = "vec2"')
    main(["generate", "--language", language, "-o", "out"])
    code = next(Path("out").iterdir()).read_text("utf-8")
    assert [it for it in expected if it not in code] == []


def test_a_loader_has_every_key_of_a_palette_that_a_game_needs():
    entry = level_schema(default_project())["$defs"]["layer"]["properties"]["palette"]["items"]
    tile_type = next(it for it in model_of(default_project()).common if it.name == "tile type")
    assert entry["properties"].keys() - {member.key for member in tile_type.members} == {"random_turns"}
