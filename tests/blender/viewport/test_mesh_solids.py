"""Hull and mesh colliders: their file, solid kinds, collision layers, and how play and the checks take them."""

import json
import math
import shutil
from pathlib import Path

import bpy
import pytest
from mathutils import Vector

from levelsmith import api
from levelsmith.core.files.gltf import Glb
from levelsmith.core.play.body import Body
from levelsmith.core.play.stage import Stage
from levelsmith.core.project_file.loading import parse_project, project_for
from levelsmith.exporters.level_files import read_level_file
from levelsmith.exporters.project.checking import check_paths
from levelsmith.scene.play import session as sessions
from levelsmith.scene.sync.exporting import export_level

from ...own_meshes import arch, stairs
from ..helpers import (
    duplicate,
    import_file,
    instance,
    new_collection,
    open_blend,
    place,
    reopen,
    select,
    start_over,
    use_project,
)
from ..model_files import write_model

LEVEL, COLLISION = Path("levels/Scene.json"), Path("levels/Scene.collision.glb")
SPACES = ["", '[space]\nup = "z"\nhandedness = "left"\nunits_per_meter = 100', '[space]\nhandedness = "left"']
BARRELS = '[kinds.barrel]\nmodel = "barrel.gltf"\nsolid = "mesh"\n'
LAYERS = '[collision]\nlayers = ["world", "player", "shots"]\n'


def solid(name, shape, how="MESH", location=(0, 0, 0)):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(shape[0], (), shape[1])
    obj = bpy.data.objects.new(name, mesh)
    obj.location = location
    bpy.context.scene.collection.objects.link(obj)
    select(obj)
    bpy.ops.levelsmith.set_solid(how=how)
    return obj


def colliders(**options):
    export_level(bpy.context.scene, **options)
    return {it["name"]: it for it in json.loads(LEVEL.read_bytes())["entities"] if it["kind"] == "collider"}


def nodes(path=COLLISION):
    return {node["name"]: node for node in Glb.parse(path.read_bytes()).document["nodes"]}


def volume_of(collider):
    """It is above zero only if the triangles face outward."""
    glb = Glb.parse(COLLISION.read_bytes())
    [primitive] = glb.document["meshes"][nodes()[collider["id"]]["mesh"]]["primitives"]
    points = glb.rows(primitive["attributes"]["POSITION"])
    corners = [Vector(points[index]) for (index,) in glb.rows(primitive["indices"])]
    return sum(a.dot(b.cross(c)) for a, b, c in zip(corners[::3], corners[1::3], corners[2::3], strict=True)) / 6


def walk(stage, start, velocity, seconds=1):
    body = Body(stage, start)
    for _ in range(60 * seconds):
        body.advance(velocity, 1 / 60)
    return pytest.approx(body.feet, abs=0.01)


def stage_of_file():
    return Stage(read_level_file(LEVEL.absolute()).level, project_for(LEVEL.absolute()))


def problems():
    return [(it.problem.code, it.problem.finding.title) for it in check_paths([LEVEL]).problems]


def import_alone():
    start_over()
    import_file(LEVEL)


@pytest.mark.parametrize(("how", "volume"), [("MESH", 12 - 4.5), ("HULL", 12)])
def test_the_triangles_are_the_node_of_the_colliders_id(how, volume):
    use_project()
    obj = solid("Arch", arch(), how, (1, 2, 3))
    [collider] = colliders().values()
    assert (collider["position"], collider["fields"]["size"]) == ([1, 4.5, -2], [1, 3, 4])
    assert collider["fields"]["shape"] == how.lower()
    assert volume_of(collider) == pytest.approx(volume)

    before = COLLISION.read_bytes()
    obj.location, obj.rotation_euler = (7, 8, 9), (0.1, 0.2, 0.3)
    reopen()
    assert colliders()["Arch Collider"]["fields"] == collider["fields"]
    assert COLLISION.read_bytes() == before

    bpy.data.objects["Arch"].scale = (-2, 1, 1)
    assert volume_of(colliders()["Arch Collider"]) == pytest.approx(2 * volume)


@pytest.mark.parametrize("space", SPACES)
def test_the_player_walks_through_an_arch_and_up_stairs_that_are_read_from_files(space):
    use_project(space)
    solid("Arch", arch(), location=(-10, 0, 0))
    solid("Hull", arch(), "HULL", (-20, 0, 0))
    solid("Stairs", stairs())
    solid("Cliffs", stairs(rise=0.7), location=(10, 0, 0))
    solid("Sheet", ([(20, -2, 0), (20, 2, 0), (20, 2, 2), (20, -2, 2)], [(0, 1, 2, 3)]))
    points, faces = stairs()
    solid("Shell", (points, faces[1:-3]), location=(40, 0, 0))  # Only what is seen of it.
    solid("Turned", stairs(), location=(30, 0, 0)).rotation_euler.z = math.pi / 2
    colliders()
    stage = stage_of_file()
    assert walk(stage, (-12, 0, 0), (4, 0)) == (-8, 0, 0)
    assert walk(stage, (-12, 1.5, 0), (4, 0)) == (-10.75, 1.5, 0)
    assert walk(stage, (-22, 0, 0), (4, 0)) == (-20.75, 0, 0)
    assert walk(stage, (0, -1, 0), (0, 4)) == (0, 3, 2)
    assert walk(stage, (-3, 4, 0), (4, 0)) == (-1.25, 4, 0)
    assert walk(stage, (10, -1, 0), (0, 4)) == (10, -0.25, 0)
    assert walk(stage, (18, 0, 0), (4, 0)) == (19.75, 0, 0)
    assert walk(stage, (31, 0, 0), (-4, 0)) == (27, 0, 2)
    assert walk(stage, (40, -1, 0), (0, 4)) == (40, 3, 2)


def test_play_takes_the_triangles_of_a_level_that_was_never_exported():
    solid("Arch", arch())
    stage = sessions.start(bpy.context.scene, (-2, 0, 0)).game.stage
    sessions.stop()
    assert walk(stage, (-2, 0, 0), (4, 0)) == (2, 0, 0)
    assert walk(stage, (-2, 1.5, 0), (4, 0)) == (-0.75, 1.5, 0)


@pytest.mark.parametrize("space", SPACES[:2])
def test_the_checks_know_the_opening_from_the_pillar(space):
    use_project(space)
    points, faces = arch()
    solid("Arch", (points, [face for face in faces if any(points[at][2] for at in face)]))  # Open below, as in kits.
    solid("Stairs", stairs(), location=(10, 0, 0))
    place("player_start", "Under", (0, 0, 0))
    place("spawner", "Walled", (0, 1.5, 0))
    place("spawner", "Sunk", (10, 4, 1.8))
    colliders()
    found = [it for it in problems() if it[0] in ("inside-collider", "sunk-in-floor")]
    assert found == [("inside-collider", 'Spawner "Walled"'), ("sunk-in-floor", 'Spawner "Sunk"')]


def test_a_level_that_is_imported_alone_keeps_its_triangles():
    use_project()
    solid("Arch", arch())
    solid("Stairs", stairs(), "HULL")
    colliders()
    before = LEVEL.read_bytes(), COLLISION.read_bytes()
    import_alone()
    reopen("other.blend")
    COLLISION.unlink()
    colliders()
    assert (LEVEL.read_bytes(), COLLISION.read_bytes()) == before

    [copy] = duplicate(bpy.data.objects["Arch Collider"])
    api.set_field(copy, "size", [2, 3, 4])
    found = colliders()
    original, wider = (nodes()[found[name]["id"]] for name in ("Arch Collider", copy.name))
    assert (wider["mesh"], wider["scale"], "scale" in original) == (original["mesh"], [2, 1, 1], False)


def test_a_teammates_change_of_shape_is_neither_overwritten_nor_lost():
    use_project()
    solid("Arch", arch())
    colliders()
    reopen("mine.blend")
    bpy.data.objects["Arch"].data.vertices[3].co.z = 2.75  # Its bounds stay the same.
    Path("theirs").mkdir()
    export_level(bpy.context.scene, Path("theirs", LEVEL.name).absolute())
    open_blend("mine.blend")
    for path in (LEVEL, COLLISION):
        shutil.copy(Path("theirs", path.name), path)
    theirs = COLLISION.read_bytes()
    with pytest.raises(api.LevelError, match="changed on disk"):
        colliders()
    place("spawner", "Mine")
    bpy.ops.levelsmith.merge()
    assert volume_of(colliders()["Arch Collider"]) < 7.5
    assert COLLISION.read_bytes() == theirs


def test_a_model_of_that_name_from_elsewhere_is_not_overwritten():
    use_project()
    solid("Arch", arch())
    COLLISION.parent.mkdir(exist_ok=True)
    COLLISION.write_bytes(Glb({"asset": {"generator": "Other", "version": "2.0"}}).to_bytes())
    with pytest.raises(api.LevelError, match="Levelsmith did not make"):
        colliders()
    assert colliders(force=True)["Arch Collider"]["id"] in nodes()


def test_a_damaged_file_is_reported_and_kept():
    use_project()
    solid("Arch", arch())
    colliders()
    COLLISION.write_bytes(COLLISION.read_bytes()[:-40])
    assert ("missing-triangles", 'Collider "Arch Collider"') in problems()
    import_alone()
    with pytest.raises(api.LevelError, match=r"Scene\.collision\.glb can't be read"):
        colliders()


def test_a_collider_needs_a_node_of_its_own_even_if_another_has_its_triangles():
    use_project()
    solid("Arch", arch())
    colliders()
    one_side = COLLISION.read_bytes()
    solid("Twin", arch(), location=(9, 0, 0))
    both = colliders()
    assert both["Arch Collider"]["fields"]["shape_hash"] == both["Twin Collider"]["fields"]["shape_hash"]
    COLLISION.write_bytes(one_side)
    assert [title for code, title in problems() if code == "missing-triangles"] == ['Collider "Twin Collider"']
    import_alone()
    colliders()
    assert "missing-triangles" not in dict(problems())


def test_the_file_follows_a_rename():
    use_project()
    solid("Arch", arch())
    colliders()
    bpy.ops.levelsmith.rename_level(name="keep")
    assert not COLLISION.exists()
    renamed = Path("levels/keep.collision.glb").read_bytes()
    export_level(bpy.context.scene)
    assert Path("levels/keep.collision.glb").read_bytes() == renamed


def test_every_entity_of_a_solid_kind_is_solid_unless_it_says_otherwise():
    write_model("barrel.gltf", (1, 2, 3))
    use_project(BARRELS)
    for number, name in enumerate(("A", "B", "Ghost")):
        place("barrel", name, (5 * number, 0, 0))
    bpy.ops.levelsmith.set_solid(how="NONE")
    found = colliders()
    assert {name: it["fields"]["size"] for name, it in found.items()} == {
        "A Collider": [1, 2, 3],
        "B Collider": [1, 2, 3],
    }
    assert [node["mesh"] for node in nodes().values()] == [0, 0]
    import_alone()
    assert sorted(obj.name for obj in bpy.context.scene.objects) == ["A", "B", "Ghost"]
    assert colliders() == found


def test_a_level_from_before_a_kind_was_solid_gets_its_colliders():
    write_model("barrel.gltf")
    use_project(BARRELS.replace('solid = "mesh"', ""))
    place("barrel", "A")
    assert not colliders()
    Path("levelsmith.toml").write_text(BARRELS, encoding="utf-8")
    import_alone()
    assert list(colliders()) == ["A Collider"]


def test_colliders_take_the_projects_layers():
    write_model("barrel.gltf")
    use_project(BARRELS + 'solid_layers = ["shots"]\n' + LAYERS)
    place("barrel", "Barrel")
    place("collider", "Drawn", (9, 0, 0))
    solid("Bare", arch())
    bpy.ops.levelsmith.set_solid_layer(layer="world", on=False)
    solid("Arch", arch(), "WALL")
    bpy.ops.levelsmith.set_solid_layer(layer="player")
    with pytest.raises(RuntimeError, match='"plaer" is not a collision layer'):
        bpy.ops.levelsmith.set_solid_layer(layer="plaer")
    reopen()
    assert {name: it["fields"]["layers"] for name, it in colliders().items()} == {
        "Barrel Collider": ["shots"],
        "Drawn": ["world"],
        "Bare Collider": [],
        "Arch Collider": ["world", "player"],
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BARRELS + 'solid_layers = ["shot"]\n' + LAYERS, '"shot" is not a collision layer'),
        ('[kinds.collider]\nsolid = "wall"', "solid already"),
        (BARRELS + '[kinds.collider]\nfields.shape = { type = "int" }', "field of their own"),
    ],
)
def test_a_kind_that_cannot_be_solid_is_refused(text, cause):
    with pytest.raises(api.LevelError, match=cause):
        parse_project(text)


@pytest.mark.parametrize(
    ("shape", "how", "expected"),
    [
        (([(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0)], [(0, 1, 2, 3)]), "HULL", "hull"),
        (([(0, 0, 0), (2, 0, 0)], []), "HULL", None),
        (([(0, 0, 0), (2, 0, 0), (0, 1, 1)], []), "MESH", None),
    ],
    ids=["flat", "a line", "no faces"],
)
def test_what_has_no_triangles_gives_a_box(shape, how, expected):
    use_project()
    solid("Thin", shape, how)
    assert colliders()["Thin Collider"]["fields"].get("shape") == expected
    assert COLLISION.exists() == bool(expected)


def test_a_solid_kind_gets_no_second_collider_from_an_engines_file():
    write_model("barrel.gltf")
    use_project('format = "babylon"\n' + BARRELS)
    place("barrel", "A")
    first = export_level(bpy.context.scene)
    start_over()
    import_file(first.path)
    assert export_level(bpy.context.scene).text == first.text


@pytest.mark.parametrize("format", ["babylon", "pvg"])
def test_an_engine_that_has_only_boxes_says_so(format):
    use_project(f'format = "{format}"')
    solid("Arch", arch())
    [loss] = [it for it in export_level(bpy.context.scene).warnings if "Arch Collider" in it]
    assert "shape" in loss
    assert "shape_hash" not in loss


def test_the_instances_of_a_prefab_share_one_mesh():
    use_project()
    prefab = new_collection("Gate", solid("Arch", arch()), in_scene=False)
    for x in (0, 10):
        instance(prefab, (x, 0, 0))
    colliders()
    assert [node["mesh"] for node in nodes().values()] == [0, 0]
    stage = stage_of_file()
    assert walk(stage, (8, 0, 0), (4, 0)) == (12, 0, 0)
    assert walk(stage, (8, 1.5, 0), (4, 0)) == (9.25, 1.5, 0)
