"""The entity list, the content panel's operators and previews, and Replace Asset."""

import json
import struct
import wave
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.core.errors import ReadError
from levelsmith.core.files.assets import find_content
from levelsmith.operators.entity_list import current_listing
from levelsmith.scene.content import thumbnails
from levelsmith.scene.project import watching

from ..helpers import exported, import_level, place, select, use_project
from ..model_files import shown_size, write_model


def listed(search="", kind="", tag=""):
    state = bpy.context.window_manager.levelsmith_entities
    state.search, state.kind, state.tag = search, kind, tag
    bpy.context.view_layer.update()
    return [row.name for row in current_listing(bpy.context).shown]


@pytest.fixture
def town():
    rows = (("North Gate", "door", ["iron"]), ("south gate", "door", []), ("Ambush", "trigger", ["iron", "night"]))
    import_level(
        [{"id": name, "name": name, "kind": kind, "tags": tags, "position": [0, 0, 0]} for name, kind, tags in rows]
    )


def test_the_list_is_searched_and_filtered(town):
    assert listed() == ["Ambush", "North Gate", "south gate"]
    assert listed("GATE sou") == ["south gate"]
    assert listed("night") == listed(kind="trigger") == ["Ambush"]
    assert listed(tag="iron") == ["Ambush", "North Gate"]
    assert listed(kind="door", tag="iron") == ["North Gate"]


def test_the_list_follows_edits_but_is_not_rebuilt_for_a_move(town):
    listed()
    before = current_listing(bpy.context)
    bpy.data.objects["Ambush"].location.x = 3
    select(bpy.data.objects["Ambush"])
    listed()
    assert current_listing(bpy.context) is before
    bpy.data.objects["Ambush"].name = "Trap"
    assert listed() == ["North Gate", "south gate", "Trap"]
    bpy.ops.object.delete()
    assert listed() == ["North Gate", "south gate"]
    select(place("prop", "Barrel"))
    bpy.ops.levelsmith.make_prefab(name="Cellar")
    bpy.ops.levelsmith.place_prefab(prefab="Cellar")
    assert listed("cellar") == ["Barrel", "Barrel"]


@pytest.mark.parametrize("in_viewport", [False, True])
def test_the_listed_entities_are_selected_and_hidden_and_still_exported(town, in_viewport):
    viewport = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
    listed(kind="door")
    bpy.ops.levelsmith.listed_entities(action="SELECT")
    assert sorted(obj.name for obj in bpy.context.selected_objects) == ["North Gate", "south gate"]
    with bpy.context.temp_override(area=viewport if in_viewport else None):
        bpy.data.objects["North Gate"].hide_select = True
        select(bpy.data.objects["Ambush"])
        bpy.ops.levelsmith.listed_entities(action="HIDE")
    assert bpy.context.selected_objects == [bpy.data.objects["Ambush"]]
    bpy.ops.levelsmith.listed_entities(action="SHOW", row=1)
    assert sorted(obj.name for obj in bpy.context.visible_objects) == ["Ambush", "south gate"]
    assert len(exported()) == 3


def test_content_is_listed_by_type_and_notices_new_files():
    for name in ("b/Tree.GLB", "a/rock.obj", "sky.png", "hit.ogg", "notes.txt", ".git/x.png", "node_modules/y.png"):
        write_model(name)
    content = find_content(Path.cwd())
    assert content.paths == {"MODEL": ["a/rock.obj", "b/Tree.GLB"], "TEXTURE": ["sky.png"], "SOUND": ["hit.ogg"]}
    assert not content.is_stale
    Path("a").rename("c")
    assert content.is_stale


def test_a_model_is_placed_as_a_prop():
    use_project()
    write_model("models/tree.gltf", (1, 2, 3))
    bpy.ops.levelsmith.place_model(path="models/tree.gltf", location=(1, 2, 3))
    assert shown_size(bpy.context.object) == (1, 3, 2)
    tree = exported()["tree"]
    assert (tree["kind"], tree["position"], tree["fields"]) == ("prop", [1, 3, -2], {"model": "models/tree.gltf"})
    with pytest.raises(RuntimeError, match=r"gone\.glb: there is no such file"):
        bpy.ops.levelsmith.place_model(path="gone.glb")
    assert len(bpy.context.scene.objects) == 1


def test_a_file_is_added_to_a_list_field():
    use_project('[kinds.bell]\nfields.sounds = { type = "file", list = true, default = ["a.wav"] }\n')
    bell = place("bell")
    bpy.ops.levelsmith.use_asset(path="b.wav", field="sounds")
    assert api.get_field(bell, "sounds") == ["a.wav", "b.wav"]


def test_a_models_preview_has_its_colour_and_leaves_no_data():
    picture = thumbnails.of_model(write_model("red.gltf", (1, 1, 0)).absolute())
    drawn = picture[picture[..., 3] > 0]
    # Seen from the preview's angle the triangle has an area of 0.357, and its height of 1.163 fills nine tenths.
    assert len(drawn) / thumbnails.SIZE**2 == pytest.approx(0.357 * (0.9 / 1.163) ** 2, abs=0.02)
    assert drawn[:, 0].min() >= 0.4
    assert drawn[:, 1:3].max() == 0
    assert (len(bpy.data.objects), len(bpy.data.meshes), len(bpy.data.materials)) == (0, 0, 0)


def test_a_sounds_preview_is_its_loudness():
    pytest.importorskip("aud")
    with wave.open("a.wav", "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(struct.pack("<2h", 9000, -9000) * 2000 + bytes(8000))
    heights = thumbnails.of_sound(Path("a.wav").absolute())[..., 3].mean(axis=0)
    assert (heights[10], heights[-10]) == pytest.approx((0.7, 0), abs=0.02)
    Path("b.wav").write_text("noise")
    with pytest.raises(ReadError, match="as a sound"):
        thumbnails.of_sound(Path("b.wav").absolute())


PROJECT = '[kinds.chest]\nmodel = "old.gltf"  # the wooden one\nhelp = "old.gltf"\n'
CAVE = """{"levelsmith": 1, "id": "cave0001", "name": "cave", "entities": [
  {"id": "a", "kind": "prop", "position": [0, 0, 0], "fields": {"model": "old.gltf"}},
  {"id": "b", "kind": "prop", "position": [0, 0, 0], "fields": {"model": "sub/old.gltf"}},
  {"id": "c", "kind": "trigger", "position": [0, 0, 0], "fields": {"event": "old.gltf"}}
]}"""


@pytest.fixture
def game():
    write_model("old.gltf")
    write_model("new.gltf", (1, 2, 3))
    use_project(PROJECT)
    place("chest", "Chest")
    bpy.ops.levelsmith.place_model(path="old.gltf")
    bpy.ops.levelsmith.export()
    Path("levels/cave.json").write_text(CAVE)


def test_replace_asset_reaches_files_kinds_and_open_levels_and_is_undone(game):
    bpy.ops.ed.undo_push()
    bpy.ops.levelsmith.replace_asset(old="old.gltf", new=str(Path("new.gltf").absolute()))
    bpy.ops.ed.undo_push()
    assert Path("levelsmith.toml").read_text() == PROJECT.replace("old", "new", 1)
    assert Path("levels/cave.json").read_text() == CAVE.replace("old", "new", 1)
    fields = [entity["fields"] for entity in json.loads(Path("levels/Scene.json").read_text())["entities"]]
    assert {"model": "new.gltf"} in fields
    assert [shown_size(obj) for obj in bpy.context.scene.objects] == [(1, 3, 2)] * 2
    bpy.ops.ed.undo()
    assert (Path("levelsmith.toml").read_text(), Path("levels/cave.json").read_text()) == (PROJECT, CAVE)
    assert [shown_size(obj) for obj in bpy.context.scene.objects] == [(1, 1, 1)] * 2


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("old.gltf", "typo.gltf", "no file typo.gltf"),
        ("unused.gltf", "new.gltf", "Nothing in"),
        ("", "new.gltf", "both"),
    ],
)
def test_a_wrong_replacement_changes_nothing(game, old, new, cause):
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.levelsmith.replace_asset(old=old, new=new)
    assert (Path("levelsmith.toml").read_text(), Path("levels/cave.json").read_text()) == (PROJECT, CAVE)


def test_the_list_searches_and_sorts_values_in_the_whole_project():
    use_project('[kinds.enemy]\nfields.health = { type = "int", default = 60 }')
    troll = {"id": "t", "name": "Troll", "kind": "enemy", "position": [0, 0, 0], "fields": {"health": 200}}
    Path("levels").mkdir(exist_ok=True)
    Path("levels/cave.json").write_text(json.dumps({"levelsmith": 1, "name": "cave", "entities": [troll]}), "utf-8")
    guard, rat = place("enemy", "Guard"), place("enemy", "Rat", (2, 0, 0))
    assert listed("health>50") == ["Guard", "Rat"]
    api.set_field(rat, "health", 5)
    assert listed("health>50") == ["Guard"]

    state = bpy.context.window_manager.levelsmith_entities
    watching.look_at_files(bpy.context.scene)
    state.in_project, state.columns = True, "health"
    bpy.ops.levelsmith.sort_entities(column="health")
    assert listed("kind:enemy") == ["Rat", "Guard", "Troll"]
    bpy.ops.levelsmith.sort_entities(column="health")
    assert listed("health>50") == ["Troll", "Guard"]
    bpy.ops.levelsmith.listed_entities(action="SELECT")
    assert bpy.context.selected_objects == [guard]
    assert (listed("health>many"), "compares numbers" in current_listing(bpy.context).problem) == ([], True)
