from pathlib import Path

import pytest
import yaml

from levelsmith.cli import main
from levelsmith.core.errors import LevelError, ReadError
from levelsmith.core.files.gltf import Glb
from levelsmith.core.geometry import rotations
from levelsmith.core.model.level import Entity
from levelsmith.core.project_file.loading import project_for
from levelsmith.exporters.engines.helios.project import handle_for
from levelsmith.exporters.level_files import read_level_file

from ....engine_scenes import OWN, changes, copy_of

QUARRY = OWN["helios"]
ENTITIES = {entity.id: entity for entity in read_level_file(QUARRY).level.entities}
TOWN_LEVELS = Path(__file__).parents[4] / "tests" / "town" / "levels"


def load(path):
    return yaml.safe_load(Path(path).read_bytes())


def test_scalars_are_typed_by_their_keys():
    assert list(ENTITIES) == ["Lookout", "on", "123", "Boulder", "Boulder#2", "Mine", "Miners"]
    assert (ENTITIES["Lookout"].fields["far"], ENTITIES["Lookout"].components["RenderLayers"]) == (1e10, {"mask": 8})
    assert rotations.rotate(ENTITIES["on"].rotation, (0, 0, -1)) == pytest.approx((0, -0.86603, -0.5), abs=1e-5)
    assert type(ENTITIES["Boulder"].components["RigidBody"]["mass"]) is float
    mine = ENTITIES["Mine"]
    assert (mine.kind, mine.scale, mine.fields) == ("door", (1, 1, 1), {"size": [1, 2, 0.5]})


def test_a_volumes_size_goes_into_its_collider_and_its_scale(edit):
    added = changes(QUARRY.read_text(), edit(QUARRY, "Mine", scale=(3, 1, 1)).text.content)[1::2]
    assert added == ["+scale: [3, 2, 0.5]", "+half_extents: [1.5, 1, 0.25]"]


def test_a_change_of_kind_changes_the_class(edit):
    assert "class: Quarry.Trigger" in edit(QUARRY, "Mine", kind="trigger").text.content


def test_a_new_scene_has_a_root_and_what_the_engine_needs(fresh):
    eye = Entity("a", "camera", "Eye", scale=(2, 2, 2), fields={"active": True, "ortho_height": 8})
    sheet = Entity("b", "collider", "Sheet", fields={"size": [2, 0.1, 2]})
    door = Entity("c", "door", "Gate", fields={"target": {"level": "cave", "entity": "Mouth"}})
    data, losses = fresh("helios", eye, sheet, door, path="Assets/Scenes/town.hvescn")
    root, eye, sheet, door = (entry["components"] for entry in data["scene"]["entities"])
    assert root["SceneRoot"] == {"scene_name": "town", "scene_path": "Scenes/town.hvescn"}
    assert (eye["Transform"]["scale"], eye["Camera"]["ortho_size"], eye["ActiveCamera"]) == ([1, 1, 1], 4, {})
    assert (sheet["RigidBody"]["body_type"], sheet["BoxCollider"]["half_extents"]) == ("Static", [1, 0.051, 1])
    assert (list(door), door["BoxCollider"]["flags"]) == (["Transform", "BoxCollider", "Script"], 1)
    assert [loss.split(":")[0] for loss in losses] == ['Collider "Sheet"', 'Door "Gate"']
    assert losses[1].endswith("can't express target")


@pytest.mark.parametrize(
    ("component", "error"),
    [
        ({"RigidBody": {"body_type": "static"}}, 'Did you mean "Static"'),
        ({"RenderLayers": {"mask": -1}}, "from 0 to 4294967295"),
        ({"AudioSource": {"flags": True}}, "whole number"),
        ({"AudioSource": {"volume": None}}, "a number"),
        ({"SphereCollider": {"offset": [0, 0]}}, "3 numbers"),
    ],
)
def test_what_the_engine_would_throw_on_or_misread_is_refused(component, error, edit):
    with pytest.raises(LevelError, match=f'Entity "Boulder": .*{error}'):
        edit(QUARRY, "Boulder#2", components=component)


@pytest.mark.parametrize(
    ("component", "warning"),
    [
        ({"RigidBody": {}}, "exactly one"),
        ({"BoxCollider": {}}, "without a RigidBody"),
        ({"RigidBody": {}, "BoxCollider": {"flags": 1}}, "is solid"),
        ({"RigidBody": {}, "BoxCollider": {"offset": [0, 1, 0]}}, "offset"),
        ({"RigidBody": {"mass": 0}, "BoxCollider": {}}, "mass"),
        ({"Health": {"max": 1}}, "skips the component Health"),
        ({"MeshRenderer": {"mesh_path": "Meshes/gone.glb"}}, "no such file"),
    ],
)
def test_what_the_engine_would_ignore_is_reported(component, warning, edit):
    assert [warning in loss for loss in edit(QUARRY, "Boulder#2", components=component).losses] == [True]


def test_a_model_is_registered_once_and_checked(edit, tmp_path):
    scene = copy_of("helios", tmp_path)
    Path("Assets/cart.glb").write_bytes(Glb({"nodes": [{"mesh": 0, "translation": [0, 1, 0]}]}).to_bytes())
    output = edit(scene, "Boulder#2", fields={"model": "Assets/cart.glb"})
    assert ["ignores the transforms" in loss for loss in output.losses] == [True]
    ((path, registry),) = output.companions.items()
    assert yaml.safe_load(registry)["AssetRegistry"][2:] == [
        {"Handle": 2**64 - 1, "FilePath": "Scenes/Main_Scene.hvescn", "Type": "Scene"},
        {"Handle": handle_for("cart.glb", set()), "FilePath": "cart.glb", "Type": "MeshSource"},
    ]
    path.write_bytes(registry)
    assert edit(scene, "Boulder#2", fields={"model": "Assets/cart.glb"}).companions == {}


def test_a_model_outside_the_asset_folder_is_said_to_be_there(edit, tmp_path):
    scene = copy_of("helios", tmp_path)
    Path("levelsmith.toml").write_text('format = "helios"')
    Path("cart.glb").write_bytes(Glb({}).to_bytes())
    assert "only what is in Assets" in "".join(edit(scene, "Boulder#2", fields={"model": "cart.glb"}).losses)


def test_a_handle_is_never_given_twice():
    first = handle_for("a.glb", set())
    assert handle_for("a.glb", {first}) != first
    assert handle_for("Meshes/Cube.hvemesh", {100}) >= 1000


def test_a_scene_that_moves_within_a_project_gets_its_own_path():
    Path("Cave.hvescn").write_bytes(QUARRY.read_bytes())
    assert main(["convert", "Cave.hvescn", "-o", "game/Assets/Scenes", "--format", "helios"]) == 0
    root = load("game/Assets/Scenes/Cave.hvescn")["scene"]["entities"][0]
    assert root["components"]["SceneRoot"]["scene_path"] == "Scenes/Cave.hvescn"


def test_new_creates_a_project_and_convert_fills_it():
    assert main(["new", "Keep", "--preset", "helios"]) == 0
    assert main(["convert", str(TOWN_LEVELS / "house.json"), "-o", "Keep/Assets/Scenes", "--format", "helios"]) == 0
    assets = {asset["FilePath"]: asset["Handle"] for asset in load("Keep/AssetRegistry.hvereg")["AssetRegistry"]}
    assert load("Keep/Keep.hveproject")["StartingScene"] == assets["Scenes/Main_Scene.hvescn"]
    assert len(set(assets.values())) == len(assets)
    assert Path("Keep/Assets/Scenes/Main_Scene.hvescn").is_file()
    entries = load("Keep/Assets/Scenes/house.hvescn")["scene"]["entities"]
    meshes = [
        entry["components"]["MeshRenderer"]["mesh_path"] for entry in entries if entry["name"] == "Level Geometry"
    ]
    assert meshes
    for mesh in meshes:
        document = Glb.parse(Path("Keep/Assets", mesh).read_bytes()).document
        assert (mesh in assets, len(document["materials"])) == (True, 1)
        assert Path("Keep/Assets", mesh).with_name(document["images"][0]["uri"]).is_file()


def test_new_adopts_a_project_that_is_there(tmp_path):
    copy_of("helios", tmp_path)
    Path("Assets").rename("Content")
    Path("Quarry.hveproject").write_text("AssetPath: Content")
    assert main(["new", ".", "--preset", "helios"]) == 0
    project = project_for(tmp_path)
    assert (project.levels, project.start) == ("Content/Scenes", "Quarry")
    assert Path("Quarry.hveproject").read_text() == "AssetPath: Content"


def test_the_2024_layout_is_refused_but_its_stub_is_an_empty_scene():
    Path("old.hvescn").write_text("Scene: Old\nEntities:\n  - Entity: 5\n")
    with pytest.raises(ReadError, match="2024 Helios layout"):
        read_level_file(Path("old.hvescn"))
    Path("Main_Scene.hvescn").write_text("Scene:\n  Handle: 1\n  Name: Main_Scene\nEntities:\n  []")
    assert read_level_file(Path("Main_Scene.hvescn")).level.entities == []
    assert main(["convert", str(QUARRY), "-o", ".", "--format", "helios"]) == 0
    assert Path("Main_Scene.hvescn").read_bytes() == QUARRY.read_bytes()
