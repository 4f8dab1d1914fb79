"""A file past a limit is refused by the command line, in a process with little memory and processor time."""

import base64
import json
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from levelsmith.cli import main

from ...other_editors import TILESET, tile_layer, world

CAPPED = f"""
import contextlib, io, json, resource, runpy, sys
resource.setrlimit(resource.RLIMIT_AS, (400 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
runpy.run_path({str(Path(__file__).parents[2] / "importing.py")!r})
from levelsmith.cli import main
for path in sys.argv[1:]:
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.redirect_stderr(printed):
        status = main(["check", path])
    print(json.dumps([status, printed.getvalue()]))
"""

ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
DEEP = "[" * 200_000
TOO_DEEP = "nested more than 100 deep"
PROJECT = "levelsmith.toml"


def level(**keys):
    return json.dumps({"levelsmith": 1, "id": "a", "name": "a", "entities": [], **keys})


def enum_from(file, options=""):
    return f'kinds.k.fields.f = {{ type = "enum", values = {{ file = "{file}"{options} }} }}'


def tmx(body, side=2, prolog=""):
    size = f'width="{side}" height="{side}" tilewidth="16" tileheight="16"'
    return f'{prolog}<map orientation="orthogonal" {size}>{TILESET}{body}</map>'


def packed_zeros(mebibytes):
    """After a full flush, each further mebibyte packs to the same bytes."""
    packer = zlib.compressobj()
    first, further = (packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return base64.b64encode(first + further * (mebibytes - 1)).decode()


def packed_layer(side):
    return tile_layer(packed_zeros(1024), 'encoding="base64" compression="zlib"', f'width="{side}" height="{side}"')


XML_ENTITIES = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 9 if n else "x"}">' for n in range(12))

# The files, of which a number is that many zero bytes, and the cause. The first file is the one to check.
CASES = {
    "size": ({"a.json": 512 * 2**20 + 1}, "limit of 512 MiB"),
    "JSON nesting": ({"a.json": '{"levelsmith": 1, "a": ' + DEEP}, TOO_DEEP),
    "JSON digits": ({"a.json": '{"levelsmith": ' + "9" * 10**6 + "}"}, "more than 100 digits"),
    "YAML nesting": ({"a.yaml": "levelsmith: 1\na: " + DEEP}, TOO_DEEP),
    "YAML block nesting": ({"a.yaml": "levelsmith: 1\na:\n" + "- " * 200_000}, TOO_DEEP),
    "YAML aliases": ({"a.yaml": "levelsmith: 1\n" + ALIASES}, "more than 2,000,000 values"),
    "YAML aliases of a long text": (
        {"a.yaml": f"levelsmith: 1\ns: &s {'x' * 10**5}\na: &a [{'*s,' * 1000}]\nb: [{'*a,' * 1000}]"},
        "more than 2,000,000 values",
    ),
    "PVG nesting": ({"a.json": "static_geometry = " + DEEP}, TOO_DEEP),
    "Babylon nesting": ({"a.scene.json": '{"entities": ' + DEEP}, TOO_DEEP),
    "Helios aliases": ({"a.hvescn": "Scene: a\n" + ALIASES}, "more than 2,000,000 values"),
    "cells": ({"a.json": level(layers=[{"rows": [[0] * 50_000] + [[]] * 50_000}])}, "4,194,304"),
    "cells far away": ({"a.json": level(layers=[{"origin": [10**12, 0], "rows": [[0]]}])}, "1,000,000 cells"),
    "Tiled decompressed size": ({"a.tmx": tmx(packed_layer(2))}, "more than the 16 bytes"),
    "Tiled cells": ({"a.tmx": tmx(packed_layer(16384), 16384)}, "cells"),
    "Tiled nesting": ({"a.tmx": tmx("<group>" * 100_000)}, TOO_DEEP),
    "Tiled palette": (
        {"a.tmx": tmx(tile_layer(",".join(map(str, range(1, 257**2 + 1))), size='width="257" height="257"'), 257)},
        "65,536 different tiles",
    ),
    "XML entities": ({"a.tmx": tmx("&e11;", prolog=f"<!DOCTYPE map [{XML_ENTITIES}]>")}, "entities"),
    "LDtk cells": ({"a.ldtk": json.dumps(world()).replace('"__cWid": 3', '"__cWid": 100000000')}, "cells"),
    "LDtk nesting": ({"a.ldtk": json.dumps(world())[:-1] + ', "a": ' + DEEP}, TOO_DEEP),
    "project size": ({PROJECT: 2**20 + 1}, "limit of 1 MiB"),
    "project nesting": ({PROJECT: "a = " + DEEP}, TOO_DEEP),
    "project nesting that Python can parse": ({PROJECT: "a = " + "[" * 101 + "]" * 101}, TOO_DEEP),
    "project key": ({PROJECT: "a." * 100_000 + "a = 1"}, TOO_DEEP),
    "project quoted key": ({PROJECT: "b = {" + '"a\\"" . ' * 50_000 + "a = 1}"}, TOO_DEEP),
    "project digits": ({PROJECT: "version = " + "9" * 10**5}, "more than 100 digits"),
    "project hex digits": ({PROJECT: "version = 0x" + "f" * 10**5}, "more than 100 digits"),
    "project grid": ({PROJECT: "grid.size = [1000000000, 1000000000]"}, "grid.size"),
    "data aliases": ({PROJECT: enum_from("d.yaml", ', at = "a59"'), "d.yaml": ALIASES}, "not a name"),
    "data key": ({PROJECT: enum_from("d.toml"), "d.toml": "a." * 100_000 + "a = 1"}, TOO_DEEP),
    "data pattern": ({PROJECT: enum_from("d.h", f', pattern = "a{{{10**30}}}"'), "d.h": "a"}, "regular expression"),
    "data pattern's time": ({PROJECT: enum_from("d.h", ', pattern = "(a+)+b"'), "d.h": "a" * 80}, "2 seconds"),
    "data nesting in JSON": ({PROJECT: enum_from("d.json"), "d.json": DEEP}, TOO_DEEP),
    "data nesting in YAML": ({PROJECT: enum_from("d.yaml"), "d.yaml": "- " * 200_000}, TOO_DEEP),
    "data with open comments": ({PROJECT: enum_from("d.json"), "d.json": "/* " * 300_000}, "not valid JSON"),
    "data with open texts": ({PROJECT: enum_from("d.json"), "d.json": '"' + '\\"' * 300_000}, "not valid JSON"),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    paths = []
    for files, _ in CASES.values():
        folder = tmp_path_factory.mktemp("limit")
        for name, content in files.items():
            with (folder / name).open("wb") as stream:
                _ = stream.truncate(content) if isinstance(content, int) else stream.write(content.encode())
        paths.append(folder if PROJECT in files else folder / next(iter(files)))
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True, check=False)
    lines = done.stdout.splitlines()
    assert done.returncode == 0, f'"{list(CASES)[len(lines)]}" ended the process: {done.stderr[-2000:]}'
    return dict(zip(CASES, map(json.loads, lines), strict=True))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize("case", CASES)
def test_past_a_limit_comes_a_refusal_with_the_file_and_the_cause(results, case):
    (files, cause), (status, printed) = CASES[case], results[case]
    assert cause in printed
    assert next(iter(files)) in printed
    assert status == 2


def test_a_yaml_tag_builds_no_object(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.yaml").write_text("levelsmith: 1\nname: a\nentities: []\nx: !!python/object/apply:os.mkdir [made]\n")
    assert main(["convert", "a.yaml", "-o", ".", "--format", "json"]) == 0
    assert json.loads(Path("a.json").read_bytes())["x"] == ["made"]
    assert not Path("made").exists()
