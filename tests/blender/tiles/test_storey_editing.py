"""Going up and down storeys: what is hidden, how high a new one is, and the stairwell."""

import json
from pathlib import Path

import bpy
import pytest

from levelsmith.core.geometry.rays import Ray
from levelsmith.core.play.game import Controls
from levelsmith.core.tiles.pieces import SIDES
from levelsmith.exporters.project.checking import check_paths
from levelsmith.operators.tiles.base import active_canvas
from levelsmith.scene.play import session as sessions
from levelsmith.scene.tiles import storeys
from levelsmith.scene.tiles.aiming import Brush
from levelsmith.scene.viewport.surfaces import Surfaces

from ...example_kit import write_kit
from ..helpers import add_cube, export, place, reopen, use_project

ops = bpy.ops.levelsmith
NORTH = Controls(forward=-1)


@pytest.fixture(autouse=True)
def _stopped():
    yield
    sessions.stop()


def paint(tile, start, end=None, mode="BRUSH"):
    ops.paint_tiles(tile=tile, start=start, end=end or start, mode=mode)


def hidden():
    """Chunks are named after their layers."""
    bpy.context.view_layer.update()
    return sorted(obj.name.split(" ")[0] for obj in bpy.context.scene.objects if not obj.visible_get())


def heights():
    return [storey.height for storey in storeys.all_storeys(bpy.context.scene)]


def floor_at(height):
    """Return the filled cells of the layers at a height."""
    return {
        (layer["origin"][0] + i, layer["origin"][1] + j)
        for layer in export()["layers"]
        if layer["height"] == height
        for j, row in enumerate(layer["rows"])
        for i, number in enumerate(row)
        if number
    }


def house(stairs="plain_stairs"):
    """Cells of 3, with stairs on cell 1, 1 that climb to cell 1, 0."""
    ops.add_tile_layer(tile=3)
    paint("floor", (0, 0), (2, 2), "RECTANGLE")
    paint(stairs, (1, 1))
    ops.go_to_storey()
    paint("floor", (0, 0), (2, 2), "RECTANGLE")


def test_what_is_above_is_hidden_but_exported_and_the_users_own_hiding_stays():
    house()
    place("spawner", "Bat", (1, -1, 3))
    place("trigger", "Hall", (1, -1, 0)).scale.z = 4
    bpy.context.object.location.z = 4  # It stands on the ground, and reaches through the floor above.
    place("light", "Lamp", (1, -1, 0)).location.z = 2.8
    add_cube("Slab", location=(9, 0, 2.9)).scale.z = 0.1
    add_cube("Secret", location=(9, 0, 5)).hide_set(True)
    before = export()
    ops.go_to_storey(by=-1)
    assert hidden() == ["Bat", "Secret", "Slab", "ground"]
    assert export() == before
    reopen()
    bpy.context.scene.levelsmith_hide_above = False
    assert hidden() == ["Secret"]
    bpy.context.scene.levelsmith_hide_above = True
    assert len(hidden()) == 4
    ops.go_to_storey()
    assert hidden() == ["Secret"]


def test_an_empty_storey_changes_no_file_and_is_forgotten():
    house()
    before = export()
    ops.go_to_storey()
    assert heights() == [0, 3, 6]
    assert export() == before
    ops.go_to_storey(by=-3)
    assert (heights(), storeys.current(bpy.context.scene).label) == ([-3, 0, 3], "Cellar 1")
    ops.go_to_storey()
    assert heights() == [0, 3]


def test_a_storey_of_entities_alone_is_kept():
    place("player_start", "Start")
    ops.go_to_storey()
    place("spawner", "Bat", (0, 0, 3))
    ops.go_to_storey(by=-1)
    assert (heights(), hidden()) == ([0, 3], ["Bat"])


def test_pointing_lands_on_the_grid_of_a_storey_that_has_no_floor():
    house()
    ops.go_to_storey()
    bpy.context.view_layer.update()
    assert Surfaces(bpy.context).along(Ray((1, -1, 20), (0, 0, -1))).point == (1, -1, 6)
    ops.go_to_storey(by=-2)
    bpy.context.view_layer.update()
    assert Surfaces(bpy.context).along(Ray((1, -1, 20), (0, 0, -1))).point == (1, -1, 0)


def test_undo_goes_back_down():
    house()
    ops.go_to_storey(by=-1)
    bpy.ops.ed.undo_push()
    ops.go_to_storey()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert (storeys.current(bpy.context.scene).height, hidden()) == (0, ["ground"])


@pytest.mark.parametrize(
    ("tile", "height"),
    [
        ('role = "wall"\nmodel = { file = "wall.gltf.glb", scale = [1, 0.75, 1] }', 3),
        ('shape = "ramp"\nrise = 2.5', 2.5),
    ],
    ids=["walls", "stairs"],
)
def test_a_new_storey_is_as_high_as_the_kit(tmp_path, tile, height):
    write_kit(tmp_path, "wall")
    use_project(f"[tiles.own]\nsize = 4\n{tile}\n")
    paint("own", (0, 0))
    ops.go_to_storey()
    paint("floor", (1, 0))
    assert floor_at(height) == {(1, 0)}


def test_stairs_get_a_stairwell_whichever_is_painted_first():
    house()
    every = {(i, j) for i in range(3) for j in range(3)}
    assert floor_at(3) == every - {(1, 1)}
    paint("floor", (1, 1))
    assert floor_at(3) == every, "The brush paints where it is told to"
    ops.go_to_storey(by=-1)
    paint("plain_ramp", (2, 1))
    assert floor_at(3) == every - {(2, 1)}


@pytest.mark.parametrize("stairs", ["plain_stairs", "plain_ramp"])
def test_play_climbs_to_a_storey_that_is_hidden_and_draws_it(stairs):
    house(stairs)
    add_cube("Chest", location=(1, -1, 4))
    ops.go_to_storey(by=-1)
    session = sessions.start(bpy.context.scene, (4.5, -8, 0))
    [scenery] = session.sceneries.values()
    assert (len(scenery.art), hidden(), session.game.ceiling) == (1, ["Chest", "ground"], 3)
    for _ in range(8):
        session.game.advance(0.2, NORTH)
    assert session.game.body.feet == pytest.approx((4.5, -1.6, 3), abs=0.005)
    assert session.game.ceiling > 3


def test_play_reads_the_textures_of_a_level_that_is_not_open(tmp_path):
    write_kit(tmp_path, "barrel")
    use_project("[kinds.ghost]\n")
    things = [
        {
            "id": "barrel01",
            "kind": "prop",
            "name": "Barrel",
            "position": [0, 0, 0],
            "fields": {"model": "barrel.gltf.glb"},
        },
        {"id": "ghost001", "kind": "ghost", "name": "Ghost", "position": [2, 0, 0]},
    ]
    Path("levels").mkdir()
    Path("levels/cave.json").write_text(json.dumps({"levelsmith": 1, "name": "cave", "entities": things}))
    place("player_start", "Start")
    session = sessions.start(bpy.context.scene)
    session.game.stage_named("cave")
    [part] = session.sceneries["cave"].props
    assert part.image.rows[..., :3].std() > 0.05
    assert session.sceneries["cave"].bare == {"ghost001"}
    assert not bpy.data.images


def test_the_command_line_walks_up_a_kits_stairs(tmp_path):
    write_kit(tmp_path, "stairs")
    use_project('[tiles.steps]\nsize = 4\nrise = 4\nmodel = { file = "stairs.gltf.glb", offset = [0, 0, -2] }\n')
    ops.add_tile_layer(tile=4)
    paint("floor", (0, 2))
    paint("steps", (0, 1))
    ops.go_to_storey()
    paint("floor", (0, 0))
    place("player_start", "Start", (2, -10, 0))
    place("door", "Attic", (2, -1, 5))

    def is_reached():
        ops.export()
        return "unreachable-door" not in {it.problem.code for it in check_paths([tmp_path]).problems}

    assert is_reached()
    paint("floor", (0, 1))
    assert not is_reached()


@pytest.mark.parametrize("turns", range(4))
def test_the_brushs_arrow_points_up_the_stairs(turns):
    ops.paint_tiles(tile="plain_ramp", start=(0, 0), end=(0, 0), mode="BRUSH", turns=turns)
    x, y = SIDES[Brush("BRUSH", "plain_ramp", turns).arrow_side(active_canvas(bpy.context))]
    graph = bpy.context.evaluated_depsgraph_get()
    ahead, behind = (
        bpy.context.scene.ray_cast(graph, (0.5 + x * far, -0.5 + y * far, 5), (0, 0, -1))[1].z for far in (0.25, -0.25)
    )
    assert ahead - behind == pytest.approx(0.5, abs=0.01)
