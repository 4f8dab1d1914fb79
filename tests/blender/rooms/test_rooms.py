"""Whole rooms, through their operators. In the default space, a game point (x, y, z) is Blender's (x, -z, y)."""

import zipfile
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.core.tiles.layer import Layer
from levelsmith.scene.tiles.file_form import read_layers

from ..helpers import add_cube, exported, hang, place, save, select, start_over, use_project
from ..model_files import shown_size, write_model

ops = bpy.ops.levelsmith
PROJECT = """
tiles.slab = { size = 4, role = "floor" }
tiles.lawn = { size = 4, role = "floor" }
tiles.rug = { size = 2, role = "floor" }
tiles.stone = { size = 4, role = "wall", on = "edge", shape = "wall" }
tiles.arch = { joins_as = "stone" }
[kinds.guard]
fields.route = { type = "vec3", role = "point", list = true }
fields.watches = { type = "vec3", role = "point" }
fields.post = { type = "vec3", role = "offset" }
"""


def tiles(*names):
    """Return the cells and edges that have one of these types, on any layer."""
    layers = map(Layer.read, read_layers(bpy.context.scene))
    found = ((it, spot, tile) for it in layers for spot, tile in (it.cells | it.edges).items())
    return {tuple(spot) for it, spot, tile in found if it.palette[tile.number - 1]["name"] in names}


def outline(i, j, width, depth):
    along_i = {(i + step, side, 0) for step in range(width) for side in (j, j + depth)}
    return along_i | {(side, j + step, 1) for step in range(depth) for side in (i, i + width)}


def positions():
    return {name: entity["position"] for name, entity in exported().items()}


@pytest.fixture
def room():
    """Two cells of 4 by one, with a rug, a doorway in its low side, a guard and a trigger; and a door outside."""
    use_project(PROJECT)
    bpy.context.scene.name = "keep"
    ops.paint_tiles(tile="slab", mode="RECTANGLE", start=(0, 0), end=(1, 0))
    ops.paint_tiles(tile="rug", start=(0, 0))
    ops.paint_tiles(tile="stone", mode="RECTANGLE", start=(0, 0), end=(1, 0))
    ops.paint_tiles(tile="arch", start=(0, 0), edge="LOW_J")
    guard, trap, far = place("guard", "Guard", (1, -1, 0)), place("trigger", "Trap", (6, -2, 1)), place("door", "Far")
    far.location = (-20, 0, 1)
    api.set_field(guard, "route", [[1, 0, 1], [7, 0, 3]])
    api.set_field(guard, "watches", [-20, 0, 0])
    api.set_field(guard, "post", [1, 0, 2])
    api.set_field(trap, "targets", [guard, far])
    ops.select_room(start=(0, 0), end=(1, 0))


@pytest.mark.parametrize(
    "edit",
    [
        lambda: [ops.turn_tiles() for _ in range(4)],
        lambda: [ops.move_room(by=by) for by in ((0, 1), (1, 1), (-1, -2))],
    ],
    ids=["turned", "moved"],
)
def test_a_room_that_passes_over_its_neighbour_leaves_it_whole(room, edit):
    ops.paint_tiles(tile="lawn", wall="stone", mode="ROOM", start=(0, 1), end=(2, 2))
    ops.paint_tiles(tile="rug", start=(1, 3))
    place("trigger", "Bystander", (2, -6, 1))

    def state():
        return [tiles(name) for name in ("slab", "lawn", "rug", "stone", "arch")], positions()

    before = state()
    edit()
    assert state() == before


def test_deleting_a_moved_room_uncovers_what_it_lay_on(room):
    ops.paint_tiles(tile="lawn", start=(5, 0))
    ops.move_room(by=(5, 0))
    assert tiles("lawn") == set()
    ops.delete_tiles()
    assert (tiles("lawn"), tiles("slab", "stone")) == ({(5, 0)}, set())


def test_what_is_painted_in_a_moved_room_goes_along(room):
    ops.move_room(by=(5, 0))
    ops.paint_tiles(tile="lawn", start=(5, 0))
    ops.move_room(by=(0, 3))
    assert (tiles("lawn"), tiles("slab")) == ({(5, 3)}, {(6, 3)})


def test_a_move_takes_every_layer_and_what_stands_in_it_as_one_step(room):
    crate, terrain = add_cube("Crate", location=(3, -2, 1)), add_cube("Terrain", location=(4, -2, -50), size=100)
    before = positions()
    bpy.ops.ed.undo_push()
    ops.move_room(by=(3, 1))
    bpy.ops.ed.undo_push()
    assert (tiles("slab"), tiles("rug"), tiles("arch")) == ({(3, 1), (4, 1)}, {(6, 2)}, {(3, 1, 0)})
    assert tiles("stone", "arch") == outline(3, 1, 2, 1)
    assert positions() == {"Guard": [13, 0, 5], "Trap": [18, 1, 6], "Far": [-20, 1, 0]}
    fields = exported()["Guard"]["fields"]
    assert (fields["route"], fields["watches"]) == ([[13, 0, 5], [19, 0, 7]], [-20, 0, 0])
    assert (crate.location[:], terrain.location[:]) == ((15, -6, 1), (4, -2, -50))
    bpy.ops.ed.undo()
    assert (positions(), tiles("rug")) == (before, {(0, 0)})


def test_four_turns_change_nothing(room):
    before = exported(), tiles("stone"), tiles("rug")
    ops.turn_tiles()
    # Anticlockwise from above, the corner with the guard goes from low i and low j to low i and high j.
    assert (tiles("slab"), tiles("rug"), tiles("arch")) == ({(0, 0), (0, 1)}, {(0, 3)}, {(0, 1, 1)})
    assert positions()["Guard"] == [1, 0, 7]
    for _ in range(3):
        ops.turn_tiles()
    assert (exported(), tiles("stone"), tiles("rug")) == before


def test_a_mirror_gives_no_negative_scale(room):
    write_model("plank.gltf", (2, 1, 1))
    api.set_field(plank := place("prop", "Plank", (1, -2, 0)), "model", "plank.gltf")
    bpy.data.objects["Guard"].rotation_euler.z = 0.5
    hang(place("spawner", "Child", (2, -3, 0)), bpy.data.objects["Guard"])
    wedge = add_cube("Wedge", location=(2, -2, 1))
    wedge.data.vertices[0].co.x = -1.5
    ops.mirror_room()
    level = exported()
    assert all(entity["scale"] == [1, 1, 1] for entity in level.values())
    assert (level["Guard"]["position"], level["Child"]["position"]) == ([7, 0, 1], [6, 0, 3])
    assert bpy.data.objects["Guard"].rotation_euler.z == pytest.approx(-0.5)
    assert (level["Guard"]["fields"]["route"], level["Guard"]["fields"]["post"]) == ([[7, 0, 1], [1, 0, 3]], [-1, 0, 2])
    assert plank.location.x == 5  # It spanned 1 to 3, and now spans 5 to 7.
    assert (wedge.matrix_world @ wedge.data.vertices[0].co).x == pytest.approx(7.5)
    assert all(face.normal.dot(face.center) > 0 for face in wedge.data.polygons)
    assert (tiles("arch"), tiles("rug")) == ({(1, 0, 0)}, {(3, 0)})


def test_a_neighbour_keeps_the_wall_that_it_shared_but_a_lawn_does_not(room):
    ops.paint_tiles(tile="lawn", mode="RECTANGLE", start=(-3, 1), end=(5, 3))
    for tile in ("slab", "stone"):
        ops.paint_tiles(tile=tile, mode="RECTANGLE", start=(0, -2), end=(0, -1))
    ops.paint_tiles(tile="arch", start=(0, 0), edge="LOW_J")
    ops.move_room(by=(10, 0))
    assert tiles("stone", "arch") == outline(0, -2, 1, 2) | outline(10, 0, 2, 1)
    assert tiles("arch") == {(0, 0, 0), (10, 0, 0)}


def test_a_wall_through_cells_is_shared_too():
    for start, end in (((0, 0), (3, 2)), ((3, 0), (6, 2))):
        ops.paint_tiles(tile="wall", mode="RECTANGLE", start=start, end=end)
    ops.paint_tiles(tile="floor", mode="LINE", start=(1, 1), end=(2, 1))
    ops.paint_tiles(tile="floor", mode="LINE", start=(4, 1), end=(5, 1))
    ops.select_room(start=(1, 1))
    ops.delete_tiles()
    assert tiles("wall") == {(i, j) for i in range(3, 7) for j in range(3)} - {(4, 1), (5, 1)}


def test_rooms_with_no_floor_share_walls_too():
    ops.paint_tiles(tile="edge_wall", mode="RECTANGLE", start=(0, 0), end=(1, 1))
    ops.paint_tiles(tile="edge_wall", mode="RECTANGLE", start=(2, 0), end=(3, 0))
    ops.select_room(start=(0, 0), end=(1, 1))
    ops.delete_tiles()
    assert tiles("edge_wall") == outline(2, 0, 2, 1)


def test_a_mirror_reverses_curves_and_outlines():
    path, zone = place("spline", "Rail", (2, -2, 0)), place("trigger", "Zone", (2, -2, 1))
    path.data.splines.clear()
    path.data.splines.new("POLY").points.add(1)
    path.data.splines[0].points[1].co = (1, 1, 0, 1)
    api.set_field(zone, "shape", "polygon")
    api.set_field(zone, "outline", [[-1, -1], [1, -1], [1, 1]])
    ops.select_room(start=(0, 0), end=(3, 3))
    ops.mirror_room()
    level = exported()
    assert [it["position"] for it in level["Rail"]["fields"]["curve"][0]["points"]] == [[0, 0, 0], [-1, 0, -1]]
    assert level["Zone"]["fields"]["outline"] == [[-1, 1], [-1, -1], [1, -1]]


def test_links_inside_follow_the_copy_and_links_out_are_kept(room):
    ops.copy_tiles()
    ops.place_room(cell=(0, 3))
    level = exported()
    targets = {name: [ref["entity"] for ref in level[name]["fields"]["targets"]] for name in ("Trap", "Trap.001")}
    assert targets["Trap"] == [level["Guard"]["id"], level["Far"]["id"]]
    assert targets["Trap.001"] == [level["Guard.001"]["id"], level["Far"]["id"]]
    assert level["Guard.001"]["id"] != level["Guard"]["id"]
    assert len(read_layers(bpy.context.scene)) == 2


def test_what_was_cut_comes_back_with_its_ids(room):
    before = exported()
    ops.delete_tiles(cut=True)
    assert (list(exported()), tiles("slab", "stone", "rug", "arch")) == (["Far"], set())
    ops.place_room(cell=(0, 0))
    assert exported() == before


def test_a_paste_into_another_file_makes_its_layers_and_brings_prefabs_and_art_once(room):
    write_model("plank.gltf", (2, 1, 1))
    api.set_field(place("prop", "Plank", (1, -2, 0)), "model", "plank.gltf")
    select(place("spawner", "Rats", (5, -1, 0)))
    ops.make_prefab(name="Nest")
    add_cube("Crate", location=(3, -2, 1)).data.materials.append(bpy.data.materials.new("Oak"))
    hang(bpy.data.objects["Crate"], bpy.data.objects["Far"])
    far = exported()["Far"]["id"]
    ops.copy_tiles()
    start_over()
    save("other.blend")
    ops.place_room(cell=(1, 0))
    ops.place_room(cell=(5, 0), turns=1)
    assert sorted(layer["tile"] for layer in read_layers(bpy.context.scene)) == [2, 4]
    assert tiles("slab") == {(1, 0), (2, 0), (5, 0), (5, 1)}
    level = exported("other.json")
    assert level["Trap"]["fields"]["targets"] == [
        {"level": "Scene", "entity": level["Guard"]["id"]},
        {"level": "keep", "entity": far},
    ]
    assert shown_size(bpy.data.objects["Plank"]) == (2, 1, 1)
    assert bpy.data.objects["Crate"].matrix_world.translation[:] == (7, -2, 1)
    assert [it.name for it in bpy.data.collections if it.name.startswith("Nest")] == ["Nest"]
    assert [it.name for it in bpy.data.materials if it.name.startswith("Oak")] == ["Oak"]
    assert not [obj for obj in bpy.data.objects if obj.name.startswith(("Far", "Rats."))]
    assert not bpy.data.libraries


def test_other_storeys_come_along_only_when_asked(room):
    ops.add_tile_layer(name="attic", height=4, tile=4)
    ops.paint_tiles(tile="lawn", start=(1, 0), layer="attic")
    place("spawner", "Bats", (6, -2, 4))
    ops.go_to_storey(by=-1)
    ops.copy_tiles()
    ops.place_room(cell=(0, 5))
    assert (tiles("lawn"), len(exported())) == ({(1, 0)}, 6)
    bpy.context.window_manager.levelsmith_rooms.scope = "ALL"
    ops.move_room(by=(1, 0))
    assert (tiles("lawn"), positions()["Bats"]) == ({(2, 0)}, [10, 4, 2])


def test_a_locked_layer_is_left_behind_and_refuses_a_paste_whole(room):
    ops.copy_tiles()
    rugs = next(it for it in bpy.data.collections if it.get("ls_tile") == 2)
    rugs.hide_select = True
    with pytest.raises(RuntimeError, match="is locked"):
        ops.place_room(cell=(5, 5))
    ops.move_room(by=(1, 0))
    assert (tiles("slab"), tiles("rug"), len(exported())) == ({(1, 0), (2, 0)}, {(0, 0)}, 3)


def test_a_paste_between_sizes_is_reported(capfd):
    ops.paint_tiles(tile="sand", start=(0, 0))
    ops.select_room(start=(0, 0), end=(0, 0))
    ops.copy_tiles()
    ops.add_tile_layer(name="coarse", tile=3)
    ops.place_room(cell=(2, 2))
    assert tiles("sand") == {(0, 0), (2, 2)}
    assert 'size 1, but those of layer "coarse" are of size 3' in capfd.readouterr().out


def test_a_stamp_is_a_file_that_another_level_places(room):
    ops.save_stamp(name="guard room")
    for name, cause in (("guard room", "already"), ("../up", "can't be a file's name")):
        with pytest.raises(RuntimeError, match=cause):
            ops.save_stamp(name=name)
    start_over()
    save("other.blend")
    ops.place_room(stamp="guard room", cell=(0, 0), mirror=True)
    assert (tiles("stone", "arch"), tiles("arch"), tiles("rug")) == (outline(0, 0, 2, 1), {(1, 0, 0)}, {(3, 0)})
    assert exported("other.json")["Guard"]["position"] == [7, 0, 1]
    ops.remove_stamp(stamp="guard room")
    assert not list(Path("stamps").iterdir())


@pytest.mark.parametrize(
    ("description", "cause"),
    [(None, "is damaged"), ('{"levelsmith": 1}', "is damaged"), ('{"levelsmith": 2}', "newer Levelsmith")],
)
def test_a_stamp_that_cannot_be_read_is_named(description, cause):
    use_project()
    Path("stamps").mkdir()
    Path("stamps/hall.stamp").write_text("version https://git-lfs", encoding="utf-8")
    if description:
        with zipfile.ZipFile("stamps/hall.stamp", "w") as archive:
            archive.writestr("room.json", description)
    with pytest.raises(RuntimeError, match=rf"hall\.stamp: .*{cause}"):
        ops.place_room(stamp="hall")
