"""Each reader, given damaged input, gives a result that the rest can use or an error that a user can read."""

import json
import shutil
import struct
import tomllib
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from levelsmith.cli import main
from levelsmith.core.errors import LevelError, ReadError
from levelsmith.core.files.disk import Text
from levelsmith.core.files.gltf import Glb
from levelsmith.core.files.model_files import files_of
from levelsmith.core.geometry.space import Space
from levelsmith.core.gestures.typed_number import KEYS, TypedNumber
from levelsmith.core.parsing.data_files import parse_data
from levelsmith.core.project_file.loading import parse_project
from levelsmith.core.stats.costs import cost_of_content
from levelsmith.exporters.engines.helios.meshes import read_hvemesh
from levelsmith.exporters.glb.flattening import flattened
from levelsmith.exporters.level_files import levels_in
from levelsmith.exporters.syntax import JSON, SJSON, YAML

from ...odd_input import ODD_VALUES, mangled, with_odd_value
from ...other_editors import objects, tile_layer, tmx

ROOT = Path(__file__).parents[3]
FIXTURES = ROOT / "tests/fixtures"
seeds = st.integers(0, 2**32).map(Random)

LEVELS = {
    "version-1/levels/town.json": JSON,
    "engines/pvg/harbour.json": SJSON,
    "engines/babylon/workshop.scene.json": JSON,
    "engines/helios/Assets/Scenes/Main_Scene.hvescn": YAML,
}
EVERY_SECTION = """
start = "town"
space = { up = "z", handedness = "left", units_per_meter = 2 }
snap = { move = 1, rotate = 15, scale = 0.5, always = false }
grid = { tile = 2, size = [4, 4] }
camera = { offset = [0, 4, 5], fov = 60, preview = [64, 64] }
player = { radius = 1, speed = 2, slope = 30, turn = 90 }
walking.step = 1
checks.duplicate-level = "warning"
budgets = { entities = 9, gpu_memory = 1, kinds.door = 1 }
commands = { play = ["./game", "{file}"], windows.build = ["make"] }
tiles.mud = { color = "#102030", shape = "path", fields.depth = 2 }
level.fields.exit = { type = "ref", kinds = ["door"] }
components.Glow.fields.tint = { type = "color", default = [1, 0, 0] }
renames = [{ kind = "box", field = "a", value = "b", to = "c" }]
[kinds.box]
lift = 1
fields.size = { type = "vec3", role = "size", default = [1, 2, 3], min = 0 }
fields.foot = { type = "vec3", role = "offset", on_floor = true }
fields.reach = { type = "float", handle = "radius", min = 1, max = 9, wheel = 1, list = true }
fields.loot = { type = "enum", values = ["a", "b"], default = "b" }
[formats.own]
settings.exit = "meta.exit"
new_file.version = 1
[formats.own.lists.box]
match.type = "box"
when.loot = "a"
position = ["x", "y", "z"]
fields.size = { key = "half", factor = 0.5 }
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(FIXTURES, tmp_path_factory.mktemp("odd") / "fixtures")


def refusal_of(path):
    try:
        levels_in(path)
    except ReadError as error:
        return error
    return None


@pytest.mark.parametrize("name", LEVELS)
@settings(max_examples=40)
@given(random=seeds)
def test_every_command_takes_a_level_that_can_be_read(name, folder, random):
    syntax, good = LEVELS[name], folder / name
    odd, out = good.with_name(f"odd-{good.name}"), folder / "out"
    odd.write_bytes(syntax.dump(with_odd_value(syntax.parse(good.read_text("utf-8")).data, random)).encode())
    if error := refusal_of(odd):
        assert (error.file, bool(error.line)) == (odd, True), error
        return
    format = random.choice(["json", "yaml", "pvg", "babylon", "helios"])
    for command in (
        ["check", odd],
        ["diff", good, odd],
        ["merge", good, good, odd, "-o", out / odd.name],
        ["map", odd, "-o", out / "map.svg"],
        ["convert", odd, "-o", out, "--force", "--format", format],
    ):
        assert main(list(map(str, command))) in (0, 1), command


@pytest.mark.parametrize("name", ["Quarry.hveproject", "AssetRegistry.hvereg"])
@settings(max_examples=30)
@given(random=seeds)
def test_a_helios_project_is_checked_or_refused(name, folder, random):
    home = shutil.copytree(FIXTURES / "engines/helios", folder / "quarry", dirs_exist_ok=True)
    (home / name).write_bytes(YAML.dump(with_odd_value(YAML.parse((home / name).read_text()).data, random)).encode())
    assert main(["check", str(home / "Quarry.hveproject")]) in (0, 1, 2)


@settings(max_examples=200)
@given(random=seeds)
def test_a_project_is_refused_or_has_defaults_that_fit_in_any_space(random):
    data = with_odd_value(tomllib.loads(EVERY_SECTION), random, [value for value in ODD_VALUES if value is not None])
    text = tomlkit.dumps(data).encode()
    with suppress(ReadError):
        project = parse_project(Text.decode(mangled(text, random) if random.random() < 0.2 else text).content)
        for owner in (*project.kinds.values(), *project.components.values()):
            assert not any(spec.type_problem(spec.default) for spec in owner.fields.values())
        assert project.in_space(Space()).kinds.keys() == project.kinds.keys()


def test_the_project_that_is_damaged_above_is_sound():
    assert parse_project(EVERY_SECTION).kinds["box"].defaults["foot"] == [0, 0, -1.5]


texts = st.text('a"\\/*,]} \n')
documents = st.recursive(texts | st.integers(), lambda it: st.lists(it) | st.dictionaries(texts, it), max_leaves=8)


@given(documents, seeds)
def test_comments_and_last_commas_in_a_data_file_change_nothing(data, random):
    lines = json.dumps(data, indent=0).split("\n")
    for index, line in enumerate(lines[1:]):
        lines[index] += "," * (line[0] in "]}" and random.random() < 0.5)
    text = "".join(line + random.choice(["\n", ' // "a, /*\n', '/* ",\n] // */']) for line in lines)
    assert parse_data(text, ".json") == JSON.parse(text).data == data


@given(st.lists(st.text('a,;\t"# ', min_size=1).map(lambda it: f"x{it}x"), min_size=1), st.sampled_from(",;\t"))
def test_a_tables_quoted_cells_come_back_with_any_separator(names, separator):
    rows = [["cost", "id"], *(["1", '"{}"'.format(name.replace('"', '""'))] for name in names)]
    assert [row["id"] for row in parse_data("\n".join(map(separator.join, rows)), ".csv")] == names


@given(st.binary(max_size=12), st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"a\0b\0"]))
def test_any_bytes_are_refused_or_written_back_as_they_were(content, start):
    with suppress(ReadError):
        assert Text.decode(start + content).encode() == start + content


@settings(max_examples=100)
@given(random=seeds)
def test_a_mangled_tiled_map_is_read_or_refused_with_its_file(folder, random):
    things = objects('<object id="1" name="a" x="16" y="8"><polygon points="0,0 4,4 0,4"/></object>')
    path = tmx(tile_layer("1,2,0,\n0,1,1") + things, folder / "odd.tmx")
    path.write_bytes(mangled(path.read_bytes(), random))
    error = refusal_of(path)
    assert error is None or error.file == path


@settings(max_examples=100)
@given(random=seeds)
def test_a_damaged_model_is_measured_and_is_flattened_or_refused(folder, random):
    model, path = Glb.parse((FIXTURES / "version-1/levels/town.glb").read_bytes()), folder / "odd.glb"
    if random.random() < 0.2:
        content = mangled(model.to_bytes(), random)
    else:
        buffers = {"buffers": model.document.pop("buffers")}
        content = Glb(with_odd_value(model.document, random) | buffers, model.buffer).to_bytes()
    path.write_bytes(content)
    assert files_of(path)[0] == path
    assert cost_of_content(content, path).gpu_bytes >= 0
    with suppress(LevelError):
        assert flattened({path: content}, "odd")[0].startswith(b"glTF")


@given(random=seeds)
def test_a_mangled_helios_mesh_is_refused_or_has_every_vertex(folder, random):
    head = struct.pack("<8s16x3I", b"HLASSET\0", 1, 1, 0) + struct.pack("<3I", 0, 3, 3)
    (path := folder / "odd.hvemesh").write_bytes(mangled(head + bytes(3 * 48) + struct.pack("<3I", 0, 1, 2), random))
    with suppress(ReadError):
        points, triangles = read_hvemesh(path)
        assert all(index < len(points) for triangle in triangles for index in triangle)


@given(st.lists(st.sampled_from([*sorted(KEYS), "e"])))
def test_any_keys_type_a_number_or_nothing_yet(keys):
    typed = TypedNumber()
    for key in keys:
        typed = typed.after(key)
    assert typed.value == (float(typed.text) if any(map(str.isdigit, typed.text)) else None)
