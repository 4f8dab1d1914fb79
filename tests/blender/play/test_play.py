"""What play reads from a scene, and what the console does with one."""

import math

import bpy
import pytest
from mathutils import Matrix

from levelsmith.core.console import log
from levelsmith.core.play.body import Body
from levelsmith.core.play.game import Controls
from levelsmith.scene import feedback
from levelsmith.scene.materials import plain_material
from levelsmith.scene.play import console
from levelsmith.scene.play import session as sessions
from levelsmith.scene.play.models import from_object

from ..helpers import add_cube, export, instance, new_collection, place, use_project

EAST = Controls(right=-1)


@pytest.fixture(autouse=True)
def _stopped_and_cleared():
    log.clear()
    yield
    sessions.stop()


def corners(placed):
    return sum(len(part.points) * len(matrices) for part, matrices in placed.items())


def test_the_player_climbs_the_art_but_not_what_is_editor_only():
    place("player_start", "Start", (0, 0, 0))
    bpy.ops.mesh.primitive_plane_add(size=10, rotation=(0, math.radians(-20), 0))
    bpy.context.object.scale = (2, 0.5, 3)
    add_cube("Guide", location=(4, 0, 0.7)).levelsmith_editor_only = True
    game = sessions.start(bpy.context.scene).game
    game.advance(1, EAST)
    assert game.body.feet == pytest.approx((4, 0, 4 * math.tan(math.radians(20))), abs=1e-3)


def draw_ramp():
    """It covers x from -1 to 1, and rises from the ground at y = 0 to a height of 2 at y = 4."""
    bpy.ops.levelsmith.draw_box(what="RAMP", corner=(-1, 0, 0), opposite=(1, 4, 2))
    return bpy.context.object


@pytest.mark.parametrize("state", ["drawn", "stretched", "closed"])
@pytest.mark.parametrize(
    ("start", "controls", "end"),
    [
        ((-3, 3, 0), EAST, (-1.25, 3, 0)),
        ((3, 3, 0), Controls(right=1), (1.25, 3, 0)),
        ((0, 6, 0), Controls(forward=1), (0, 4.25, 0)),
        ((0, -1, 0), Controls(forward=-1), (0, 3, 1.5)),
        ((-4, 0.5, 0), EAST, (0, 0.5, 0.25)),
    ],
    ids=["left side", "right side", "back", "up", "onto its low end"],
)
def test_a_ramp_has_sides(state, start, controls, end):
    use_project()
    ramp = draw_ramp()
    if state == "stretched":
        ramp.data.transform(Matrix.Diagonal((0.1, 2, 1, 1)))
        ramp.scale = (10, 0.5, 1)
    if state == "closed":
        bpy.ops.levelsmith.export()
        bpy.context.window.scene = bpy.data.scenes.new("Other")
        bpy.data.scenes.remove(bpy.data.scenes["Scene"])
    place("player_start", "Start", start)
    game = sessions.start(bpy.context.scene).game
    game.body = Body(game.stage_named("Scene"), start)
    for _ in range(20):
        game.advance(1 / 20, controls)
    assert game.body.feet == pytest.approx(end, abs=0.005)


def test_a_sloping_plank_can_be_passed_under():
    plank = add_cube(location=(0, 0, 2), rotation=(0.3, 0, 0))
    plank.scale = (1, 3, 0.05)
    bpy.ops.levelsmith.set_solid(how="SLOPE")
    game = sessions.start(bpy.context.scene, (-2, 0, 0)).game
    game.advance(1, EAST)
    assert game.body.feet == pytest.approx((2, 0, 0), abs=0.005)


def test_a_key_is_drawn_apart_from_the_art_and_the_props():
    from levelsmith import api

    door = place("door", "Gate", (9, 0, 1))
    for name in ("Key", "Crate"):
        prop = place("prop", name, (2, 0, 0.5))
        prop.instance_type, prop.instance_collection = "COLLECTION", new_collection(name, add_cube(), in_scene=False)
    instance(new_collection("Rock", add_cube(), add_cube(), in_scene=False), (0, 9, 0))
    api.set_field(door, "key", bpy.data.objects["Key"])
    session = sessions.start(bpy.context.scene, (0, 0, 0))
    [scenery] = session.sceneries.values()
    assert [corners(group) for group in (scenery.art, scenery.props, *scenery.keys.values())] == [72, 36, 36]
    session.game.advance(1, EAST)
    assert list(session.game.keys.values()) == ["Key"]


def test_a_level_file_with_a_broken_model_is_played_without_it(tmp_path):
    use_project()
    (tmp_path / "levels").mkdir()
    (tmp_path / "levels/cave.glb").write_bytes(b"glTF")
    (tmp_path / "levels/cave.json").write_text(
        '{"levelsmith": 1, "name": "cave", "settings": {"geometry": "cave.glb"}, "entities": []}'
    )
    place("player_start", "Start")
    assert sessions.start(bpy.context.scene).game.stage_named("cave").name == "cave"
    assert log.lines()[-1].text == f"A model is not drawn. {tmp_path / 'levels/cave.glb'}: it is not a plain .glb"


@pytest.mark.parametrize("text", ['Opened "Town Gate" twice', "hit: {id}.", "'Town Gate' is locked"])
def test_a_line_that_names_an_entity_selects_it(text):
    gate, _ = place("door", "Town Gate"), place("door", "Opened")
    log.add(text.format(id=gate["ls_id"]), channel="game")
    state = bpy.context.window_manager.levelsmith_console
    console.refresh(state)
    state.active = 0
    assert bpy.context.selected_objects == [gate]


def test_the_add_ons_own_messages_are_listed(tmp_path):
    place("door", "Gate")
    export(str(tmp_path / "level.json"))
    feedback.alert("Not saved", "The disk is full")
    bpy.ops.levelsmith.toggle_channel(channel="game")
    log.add("Hidden", channel="game")
    lines = console.refresh(bpy.context.window_manager.levelsmith_console).lines
    bpy.ops.levelsmith.toggle_channel(channel="game")
    assert (lines[0].level, lines[0].text) == ("error", "Not saved: The disk is full")
    assert lines[1].text == f'Exported "Scene" to {tmp_path / "level.json"}'
    assert any(line.level == "warn" and "Gate" in line.text for line in lines)
    bpy.ops.levelsmith.clear_console()
    assert log.lines() == []


def test_a_texture_is_drawn_through_the_node_that_tints_it():
    """That is how a model with a texture and a base colour is imported."""
    material = plain_material("Moss", (0, 1, 0), solid_view_color=(0, 1, 0))
    nodes, links = material.node_tree.nodes, material.node_tree.links
    texture, tint = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeMixRGB")
    texture.image = bpy.data.images.new("moss", 2, 2)
    links.new(texture.outputs["Color"], tint.inputs[1])
    links.new(tint.outputs[0], nodes["Principled BSDF"].inputs["Base Color"])
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.data.materials.append(material)

    assert [part.image for part in from_object(bpy.context.object)] == [("moss", None)]
