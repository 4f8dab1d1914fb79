"""The programs of docs/load-a-level.md print what the page says, on the example project."""

import json
import re
import shutil
from textwrap import dedent

import pytest

from levelsmith.cli import main

from ..conftest import output_of
from .conftest import BUILDS, HERE

ROOT = HERE.parents[2]
PAGE = (ROOT / "docs/load-a-level.md").read_text("utf-8")
BLOCKS = {name: dedent(code) for name, code in re.findall(r"```(\w+)\n(.+?) *```", PAGE, re.DOTALL)}
NODE_TYPES = 'declare module "node:fs" { export function readFileSync(path: string, encoding: "utf8"): string; }'


@pytest.mark.parametrize(
    ("language", "block", "file_name"),
    [
        ("c", "c", "game.c"),
        ("csharp", "csharp", "Game.cs"),
        ("typescript", "ts", "game.ts"),
        ("rust", "rust", "game.rs"),
    ],
)
def test_the_program_prints_what_the_page_says(tmp_path, monkeypatch, language, block, file_name):
    shutil.copytree(ROOT / "examples/starter", tmp_path, dirs_exist_ok=True)
    source = tmp_path / "src"
    assert main(["generate", str(tmp_path), "--language", language, "-o", str(source)]) == 0
    (source / file_name).write_text(BLOCKS[block], "utf-8")
    shutil.copy(HERE / "programs/Cargo.toml", source)
    (source / "node.d.ts").write_text(NODE_TYPES)
    options = {"target": "es2020", "module": "node16", "types": [], "strict": True}
    (source / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    command = BUILDS[language](source)
    monkeypatch.chdir(tmp_path)
    assert output_of(*command) == BLOCKS["text"]
