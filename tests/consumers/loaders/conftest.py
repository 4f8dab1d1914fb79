"""Builds a small program around each generated loader, which then answers one line of JSON to each command."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.project.sections.loaders import LANGUAGES

from ..conftest import output_of, require

HERE = Path(__file__).parent
TEMPLATES = HERE.parents[2] / "exporters/loaders/templates"
STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic", "-Wshadow", "-Wconversion"]
SANITIZED = ["-g", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
CRATES = Path("/usr/share/cargo/registry")


@pytest.fixture(autouse=True)
def empty_file():
    """These tests run without Blender."""


@pytest.fixture(scope="session", autouse=True)
def _serde_is_built_once(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARGO_TARGET_DIR", os.environ.get("CARGO_TARGET_DIR") or str(tmp_path_factory.mktemp("cargo")))
        yield


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """The project with its loaders. It also has a record named after each type that a template may be using."""
    root = tmp_path_factory.mktemp("loaders")
    code = re.sub(r'//.*|/\*.*?\*/|"[^"\n]*"', "", "".join(it.read_text("utf-8") for it in TEMPLATES.glob("?evel*")))
    names = set(re.findall(r"(?<![\w.])(?:Ls)?([A-Z][a-z]\w*)", code))
    shutil.copytree(HERE / "programs", root, dirs_exist_ok=True)
    records = "".join(f"[records.{name}]\n" for name in sorted(names))
    (root / "levelsmith.toml").write_text((HERE / "levelsmith.toml").read_text("utf-8") + records, "utf-8")
    for language in LANGUAGES:
        assert main(["generate", str(root), "--language", language, "-o", str(root)]) == 0
    return root


def npm_program(name):
    path = Path(os.environ.get("NODE_PATH", ""), ".bin", name)
    require(path.exists(), name)
    return path


def build_c(folder):
    require(shutil.which("gcc"), "gcc")
    output_of("gcc", "-std=c99", *STRICT, *SANITIZED, folder / "game.c", "-o", folder / "game-c")
    return [folder / "game-c"]


def build_cpp(folder):
    require(shutil.which("g++"), "g++")
    output_of("g++", "-x", "c++", "-std=c++20", "-O2", *STRICT, folder / "game.c", "-o", folder / "game-cpp")
    return [folder / "game-cpp"]


def build_csharp(folder):
    """With the compiler itself, since `dotnet build` is slower and wants a package source."""
    require(os.environ.get("DOTNET_ROOT"), ".NET")
    root = Path(os.environ["DOTNET_ROOT"])
    compiler = next(root.glob("sdk/*/Roslyn/bincore/csc.dll"))
    libraries = [f"-r:{path}" for path in root.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll")]
    options = ["-langversion:9", "-warnaserror", f"-doc:{folder}/Game.xml", f"-out:{folder}/Game.dll"]
    output_of(root / "dotnet", compiler, *options, *libraries, *folder.glob("*.cs"))
    runtime = {"name": "Microsoft.NETCore.App", "version": next(root.glob("shared/Microsoft.NETCore.App/*")).name}
    (folder / "Game.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": {"framework": runtime}}))
    return [root / "dotnet", folder / "Game.dll"]


def build_typescript(folder):
    output_of(npm_program("tsc"), "--project", folder)
    return ["node", folder / "game.js"]


def build_rust(folder):
    require(shutil.which("cargo") and any(CRATES.glob("serde_json-*")), "cargo with Debian's serde")
    settings = ['source.crates-io.replace-with="debian"', f'source.debian.directory="{CRATES}"']
    options = [f"--config={setting}" for setting in settings]
    output_of("cargo", "build", "--offline", *options, "--manifest-path", folder / "Cargo.toml")
    return [shutil.copy(Path(os.environ["CARGO_TARGET_DIR"], "debug/game"), folder / "game-rust")]


BUILDS = {"c": build_c, "c++": build_cpp, "csharp": build_csharp, "typescript": build_typescript, "rust": build_rust}


@contextmanager
def running(command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:

        def ask(order, path=""):
            print(order, path, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask
    assert process.returncode == 0  # A leak shows only here.


@pytest.fixture(scope="session", params=BUILDS)
def game(request, folder):
    with running(BUILDS[request.param](folder)) as ask:
        yield ask
